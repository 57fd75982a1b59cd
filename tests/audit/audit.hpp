#pragma once

#include <nlohmann/json.hpp>

#include "tests/commands.hpp"

namespace replsim::test {

inline const std::string forum = root / "tests/audit/forum.sql";

struct Audited {
  int status = 0;
  nlohmann::json json;

  /// The digest whose example has the text. The test ends if there is none.
  const nlohmann::json& operator[](std::string_view text) const {
    const nlohmann::json& digests = json.at("statements");
    const auto found = std::find_if(digests.begin(), digests.end(), [text](const nlohmann::json& digest) {
      return contains(digest.at("example").get<std::string>(), text);
    });
    BOOST_TEST_REQUIRE((found != digests.end()), "no shape has " << text << " in " << json.dump().substr(0, 2000));
    return *found;
  }
  std::string verdict(std::string_view text) const { return (*this)[text].at("verdict"); }
  std::string why(std::string_view text) const { return (*this)[text].at("why"); }
  bool notes(std::string_view text) const { return contains(json.at("notes").dump(), text); }
};

inline Audited audit_files(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"audit", "--json"});
  const Ran ran = run(std::move(arguments));
  BOOST_TEST_REQUIRE(ran.err == "");
  return {ran.status, nlohmann::json::parse(ran.out)};
}

/// Against the forum's schema.
inline Audited audit_log(const Scratch& scratch, std::string_view log, std::vector<std::string> more = {}) {
  more.insert(more.end(), {"--schema", forum, scratch.write("log", log)});
  return audit_files(std::move(more));
}

inline void check_reproduces(const nlohmann::json& judgement) {
  const RunReport report = run_scenario("witness.sql", judgement.at("witness").at("scenario"));
  BOOST_TEST(report.error_count == 0U);
  BOOST_TEST(std::ranges::any_of(report.findings,
                                 [](const Finding& finding) {
                                   return finding.kind == FindingKind::divergence ||
                                          finding.kind == FindingKind::replication_stopped;
                                 }),
             report.title << ": " << report.verdict());
}

}  // namespace replsim::test
