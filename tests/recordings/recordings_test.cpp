// Holds the model against what real servers did. docs/fidelity.md says what is compared.

#include <cstdio>
#include <set>

#include "model/base/text.hpp"
#include "sim/commands/verify/comparison.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

std::string decompress(const std::filesystem::path& path) {
  setenv("REPLSIM_RECORDINGS", path.c_str(), 1);
  FILE* pipe = popen("xz -dc \"$REPLSIM_RECORDINGS\"", "r");
  BOOST_TEST_REQUIRE(pipe != nullptr);
  std::string text;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) text += static_cast<char>(byte);
  BOOST_TEST_REQUIRE(pclose(pipe) == 0);
  return text;
}

Json sorted(Json rows) {
  std::sort(rows.begin(), rows.end());
  return rows;
}

bool has_finding(const RunReport& report, FindingKind kind, const std::string& server, const std::string& table = {}) {
  return std::ranges::any_of(report.findings, [&](const Finding& found) {
    return found.kind == kind && !found.is_resolved && found.servers.back() == server &&
           (table.empty() || found.table == table);
  });
}

/// A stop is always reported, and on a plain pair a divergence is reported just where the rows differ.
void check_findings(const Json& recording, const RunReport& report) {
  const Json& servers = recording["recorded"]["servers"];
  bool has_stopped = false;
  for (const auto& server : servers.items()) {
    for (const Json& channel : server.value().value("channels", Json::array())) {
      const int io_errno = channel["io_errno"];
      if (channel["sql_errno"] == 0 && (io_errno == 0 || io_errno == 2003)) continue;
      BOOST_TEST(has_finding(report, FindingKind::replication_stopped, server.key()));
      has_stopped = true;
    }
  }
  const std::string name = recording["name"];
  if (has_stopped ||
      !is_one_of(split(name, '/')[0], {"drift", "indexes", "locks", "mix", "sql", "temp", "types", "unsafe"}))
    return;
  BOOST_TEST(!has_finding(report, FindingKind::replication_stopped, "s"));
  for (const auto& table : servers["m"]["tables"].items()) {
    const Json copy = servers["s"]["tables"].value(table.key(), Json());
    if (copy.is_null() || copy["columns"] != table.value()["columns"]) continue;
    BOOST_TEST(has_finding(report, FindingKind::divergence, "s", table.key()) ==
                   (sorted(copy["rows"]) != sorted(table.value()["rows"])),
               table.key());
  }
}

/// What known-differences.txt says after the recording's name; empty if it is not listed.
std::string_view known_difference(std::string_view known, const std::string& name) {
  for (const std::string_view line : split(known, '\n')) {
    if (line.substr(0, line.find(' ')) == name) return trim(line.substr(name.size()));
  }
  return {};
}

/// As known-differences.txt states it: how bad, how many, and the first.
std::string summary_of(const Comparison& comparison) {
  if (comparison.discrepancies.empty()) return {};
  const Discrepancy& first = comparison.discrepancies.front();
  return fmt::format("in {}, {} from {}: {}", comparison.is_wrong_verdict ? "the verdict" : "details",
                     comparison.discrepancies.size(), first.place, first.kind);
}

void check_recording(const Json& recording, std::string_view known) {
  const Overrides overrides{.options = recording.value("options", std::vector<std::string>{})};
  const RunReport report = run_scenario("recording.sql", recording["scenario"], overrides);
  if (known.starts_with("not modelled")) {
    BOOST_TEST((report.refusal && report.refusal->message.starts_with(known)), report.verdict());
    return;
  }
  BOOST_TEST(!report.refusal, report.verdict());
  if (report.refusal) return;
  const Comparison comparison =
      compare_with(recording["recorded"], report, scenario_from("recording.sql", recording["scenario"]), overrides);
  for (const Discrepancy& one : comparison.discrepancies)
    BOOST_TEST_INFO(one.place << ' ' << one.kind << ": real " << one.real << ", model " << one.model);
  BOOST_TEST(summary_of(comparison) == known);
  if (comparison.discrepancies.empty() && !report.loops) check_findings(recording, report);
}

const std::filesystem::path folder = root / "tests/recordings";

void check_family(const std::string& family, std::size_t count) {
  const std::string known = read_text(folder / "known-differences.txt");
  const std::string lines = decompress(folder / (family + ".jsonl.xz"));
  std::set<std::string, std::less<>> names;
  for (const std::string_view line : split(trim(lines), '\n')) {
    const Json recording = Json::parse(line);
    const std::string name = recording["name"];
    BOOST_TEST(names.insert(name).second, name << " is there twice");
    BOOST_TEST_CONTEXT(name) { check_recording(recording, known_difference(known, name)); }
  }
  BOOST_TEST(names.size() == count);
  for (const std::string_view line : split(known, '\n')) {
    if (line.starts_with(family + '/'))
      BOOST_TEST(names.contains(line.substr(0, line.find(' '))), line << " names no recording");
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(recordings)

BOOST_AUTO_TEST_CASE(contention) { check_family("contention", 600); }
BOOST_AUTO_TEST_CASE(conversions) { check_family("conversions", 201); }
BOOST_AUTO_TEST_CASE(crossed) { check_family("crossed", 1865); }
BOOST_AUTO_TEST_CASE(drift) { check_family("drift", 235); }
BOOST_AUTO_TEST_CASE(expressions) { check_family("expressions", 303); }
BOOST_AUTO_TEST_CASE(failover) { check_family("failover", 268); }
BOOST_AUTO_TEST_CASE(features) { check_family("features", 135); }
BOOST_AUTO_TEST_CASE(field) { check_family("field", 67); }
BOOST_AUTO_TEST_CASE(filters) { check_family("filters", 189); }
BOOST_AUTO_TEST_CASE(gaps) { check_family("gaps", 25); }
BOOST_AUTO_TEST_CASE(generated) { check_family("generated", 184); }
BOOST_AUTO_TEST_CASE(history) { check_family("history", 183); }
BOOST_AUTO_TEST_CASE(indexes) { check_family("indexes", 180); }
BOOST_AUTO_TEST_CASE(lessons) { check_family("lessons", 143); }
BOOST_AUTO_TEST_CASE(locks) { check_family("locks", 365); }
BOOST_AUTO_TEST_CASE(mix) { check_family("mix", 1000); }
BOOST_AUTO_TEST_CASE(options) { check_family("options", 84); }
BOOST_AUTO_TEST_CASE(probes) { check_family("probes", 380); }
BOOST_AUTO_TEST_CASE(replay) { check_family("replay", 175); }
BOOST_AUTO_TEST_CASE(reports) { check_family("reports", 30); }
BOOST_AUTO_TEST_CASE(ring) { check_family("ring", 179); }
BOOST_AUTO_TEST_CASE(sql) { check_family("sql", 271); }
BOOST_AUTO_TEST_CASE(surface) { check_family("surface", 141); }
BOOST_AUTO_TEST_CASE(temp) { check_family("temp", 263); }
BOOST_AUTO_TEST_CASE(types) { check_family("types", 301); }
BOOST_AUTO_TEST_CASE(unsafe) { check_family("unsafe", 526); }
BOOST_AUTO_TEST_CASE(versions) { check_family("versions", 40); }
BOOST_AUTO_TEST_CASE(workers) { check_family("workers", 118); }

BOOST_AUTO_TEST_CASE(each_family_has_a_case) {
  namespace framework = boost::unit_test::framework;
  const auto& suite = framework::get<boost::unit_test::test_suite>(framework::current_test_case().p_parent_id);
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".xz")
      BOOST_TEST(suite.get(entry.path().stem().stem().string()) != boost::unit_test::INV_TEST_UNIT_ID, entry.path());
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
