#include "sim/mysqltest/test_writer.hpp"

#include "sim/io/output.hpp"
#include "sim/mysqltest/scenario_export.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/runner/runner.hpp"

namespace replsim::mysqltest {
namespace {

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
  if (report.world.server_count() > 2)
    save(std::filesystem::path(path).replace_extension(".cnf"),
         [&report](std::ostream& out) { out << cnf_for(report.world); });
  save(path, [&test](std::ostream& out) { out << test; });
}

}  // namespace replsim::mysqltest
