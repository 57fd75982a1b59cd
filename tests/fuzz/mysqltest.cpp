// The mysqltest language, and behind it the standard includes and the comparison with a .result.
#include <sstream>

#include "reports/run/json.hpp"
#include "reports/run/text.hpp"
#include "sim/mysqltest/test_output.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "tests/fuzz/target.hpp"

/// The test's folder does not exist, so it can read no file of this machine.
void replsim::fuzz::read(std::string_view input) {
  const RunReport report = mysqltest::run_test("/nonexistent/a/b/c/d/e/f/input.test", std::string(input), {}).report;
  std::ostringstream out;
  write_json(out, report);
  if (report.refusal) return;
  write_report(out, report, {});
  const mysqltest::Script script{"input.test", {{}}};
  mysqltest::TestOutput output;
  output.move_to(script, script.commands.front());
  output.add(mysqltest::OutputPiece::Kind::rows, {}, report.test->output);
  output.add(mysqltest::OutputPiece::Kind::event, {}, input);
  mysqltest::compare_with_result(output, "input.result", input);
}
