// The scenario language, and behind it the whole model and the reports of a run.

#include <sstream>

#include "model/base/text.hpp"
#include "reports/run/json.hpp"
#include "reports/run/text.hpp"
#include "sim/runner/runner.hpp"
#include "tests/fuzz/target.hpp"

void replsim::fuzz::read(std::string_view input) {
  if (lower(input).find(".include") != std::string::npos) return;  // which would read this machine's files
  const RunReport report = run_scenario("input.sql", std::string(input));
  std::ostringstream out;
  write_json(out, report);
  if (!report.refusal) write_report(out, report, {});
}
