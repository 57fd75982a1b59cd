#pragma once

#include <boost/test/unit_test.hpp>

#include "sim/runner/runner.hpp"

namespace replsim::test {

inline const std::filesystem::path root = REPLSIM_ROOT;

/// Runs the script on a source m and a replica s.
inline RunReport run_on_pair(const std::string& script, const std::string& format = "STATEMENT",
                             const std::string& replica_options = "") {
  return run_scenario("test.sql", ".defaults binlog_format=" + format + "\n.server m\n.server s " + replica_options +
                                      "\n.replicate m -> s\n" + script);
}

/// The first finding of that kind. The test ends if there is none.
inline Finding finding_of(const RunReport& report, FindingKind kind) {
  const auto found = std::ranges::find(report.findings, kind, &Finding::kind);
  BOOST_TEST_REQUIRE((found != report.findings.end()), "no " << name_of(kind) << " in: " << report.verdict());
  return *found;
}

/// Whether the script ran to its end, and nothing was found.
inline boost::test_tools::predicate_result is_sound(const RunReport& report) {
  boost::test_tools::predicate_result result(!report.refusal && report.findings.empty());
  result.message() << report.verdict();
  return result;
}

/// Runs a script with .expect lines on the pair, and fails the test with each that does not hold.
inline void check_holds(const std::string& script, const std::string& format = "STATEMENT") {
  const RunReport report = run_on_pair(script, format);
  for (const Check& check : report.checks) BOOST_TEST(check.failure.empty(), check.place.text << ": " << check.failure);
  BOOST_TEST(report.verdict().starts_with("AS EXPECTED"), report.verdict());
}

inline std::string detail_of(const Finding& finding, std::string_view label) {
  const auto found = std::ranges::find(finding.details, label, &std::pair<std::string, std::string>::first);
  return found == finding.details.end() ? "" : found->second;
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace replsim::test
