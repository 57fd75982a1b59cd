#include "sim/mysqltest/test_writer.hpp"

#include "sim/io/output.hpp"
#include "sim/mysqltest/scenario_export.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/runner/runner.hpp"

namespace replsim::mysqltest {
namespace {

/// A standard include may not see a fault, such as one in an invisible column, or may see one that is none.
void check_shows_the_same(const std::string& test, const RunReport& scenario) {
  const Policy& policy = scenario.world.server(0).instance.policy;
  const RunReport report = run_test("the test", test, {NamedPolicy{std::string(policy.profile()), policy}}).report;
  const bool has_fault = scenario.lasting_fault() != nullptr;
  if (report.refusal || (report.status() == ExitStatus::fault) == has_fault) return;
  throw PlacedRefusal(Diagnostic{{scenario.file},
                                 has_fault
                                     ? "cannot be written as a test: no standard include would see its fault"
                                     : "cannot be written as a test: that would fail, though the scenario has no fault",
                                 has_fault ? "" : report.verdict()});
}

std::string cnf_for(const World& world) {
  std::string groups = "!include ../my.cnf\n";
  std::string environment = "\n[ENV]\n";
  for (ServerId id = 2; id < world.server_count(); ++id) {
    groups += fmt::format("\n[mysqld.{}]\n", id + 1);
    environment += fmt::format("SERVER_MYPORT_{0}= @mysqld.{0}.port\n", id + 1);
  }
  return groups + environment;
}

}  // namespace

void save_test(const std::filesystem::path& path, const std::string& name, const std::string& text,
               const Overrides& overrides) {
  if (is_test(name, text)) throw Refusal(fmt::format("{} is a test already", name));
  const Scenario scenario = scenario_from(name, text);
  const RunReport report = run_scenario(scenario, overrides);
  if (report.refusal) throw PlacedRefusal(*report.refusal);
  const std::string test = ScenarioExport(scenario, overrides, report).write();
  check_shows_the_same(test, report);
  if (report.world.server_count() > 2)
    save(std::filesystem::path(path).replace_extension(".cnf"),
         [&report](std::ostream& out) { out << cnf_for(report.world); });
  save(path, [&test](std::ostream& out) { out << test; });
}

}  // namespace replsim::mysqltest
