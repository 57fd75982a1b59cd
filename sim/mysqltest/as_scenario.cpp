#include <algorithm>

#include "model/base/text.hpp"
#include "sim/io/placed_refusal.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/runner/server_setup.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim::mysqltest {
namespace {

/// A scenario's connections are root's, and begin in the database test.
std::string login_lines(const Scenario& scenario, StepId id) {
  const LogIn& login = *directive_of<LogIn>(scenario.steps[id]);
  const std::string prompt = fmt::format("{}/{}> ", login.client.server, login.client.connection);
  if (login.request.user != "root")
    throw PlacedRefusal(Diagnostic{scenario.place_of(id),
                                   "not modelled by this command: a test that connects as another user than root"});
  const std::string& database = login.request.database;
  return fmt::format("{}SET NAMES {};\n", prompt, name_of(charset_of(login.request.collation.value()))) +
         (database.empty() || database == "test" ? "" : fmt::format("{}USE {};\n", prompt, quote_identifier(database)));
}

std::string lines_of(const Scenario& scenario, StepId id) {
  const Step& step = scenario.steps[id];
  if (directive_of<Serve>(step) != nullptr) return {};
  if (directive_of<LogIn>(step) != nullptr) return login_lines(scenario, id);
  return exact_script_of(scenario, step);
}

}  // namespace

std::string scenario_name(const std::string& name, std::string_view text) {
  return is_test(name, text) ? "the steps of " + name : name;
}

std::string as_scenario(const std::string& name, std::string text, const Overrides& overrides) {
  if (!is_test(name, text)) return text;
  const TestRun run = run_test(name, text, overrides);
  if (run.report.refusal) throw PlacedRefusal(*run.report.refusal);
  if (run.report.is_skipped())
    throw PlacedRefusal(Diagnostic{{name}, "the test is skipped: " + run.report.test->skipped});
  std::string scenario = setup_text(run.scenario, overrides);
  for (StepId id = 0; id < run.scenario.steps.size(); ++id) scenario += lines_of(run.scenario, id);
  return scenario;
}

}  // namespace replsim::mysqltest
