// Holds the model against what real servers did. docs/fidelity.md says what is compared.

#include <cstdio>

#include "model/base/text.hpp"
#include "sim/verify/comparison.hpp"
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
/// What known-differences.txt says after the recording's name; nothing if it is not listed.
std::optional<std::string_view> known_difference(std::string_view known, const std::string& name) {
  for (const std::string_view line : split(known, '\n')) {
    if (line.substr(0, line.find(' ')) == name) return trim(line.substr(name.size()));
  }
  return std::nullopt;
}

void check_recording(const Json& recording, std::optional<std::string_view> known) {
  const Overrides overrides{.options = recording.value("options", std::vector<std::string>{})};
  const RunReport report = run_scenario("recording.sql", recording["scenario"], overrides);
  if (known && known->starts_with("not modelled")) {
    BOOST_TEST((report.refusal && report.refusal->message.starts_with(*known)), report.verdict());
    return;
  }
  BOOST_TEST(!report.refusal, report.verdict());
  if (report.refusal) return;
  const Comparison comparison =
      compare_with(recording["recorded"], report, scenario_from("recording.sql", recording["scenario"]), overrides);
  const std::vector<Discrepancy>& discrepancies = comparison.discrepancies;
  const Discrepancy first = discrepancies.empty() ? Discrepancy{} : discrepancies.front();
  BOOST_TEST(discrepancies.empty() != known.has_value(),
             first.place << ' ' << first.kind << ": real " << first.real << ", model " << first.model);
  if (known == "in details") BOOST_TEST(!comparison.is_wrong_verdict);
  if (discrepancies.empty() && !report.loops) check_findings(recording, report);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(recordings)

BOOST_AUTO_TEST_CASE(the_model_does_what_real_servers_did_but_for_the_known_differences) {
  const std::filesystem::path folder = root / "tests/recordings";
  const std::string known = read_text(folder / "known-differences.txt");
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".xz") continue;
    const std::string lines = decompress(entry.path());
    for (const std::string_view line : split(trim(lines), '\n')) {
      const Json recording = Json::parse(line);
      const std::string name = recording["name"];
      BOOST_TEST_CONTEXT(name) { check_recording(recording, known_difference(known, name)); }
      ++count;
    }
  }
  BOOST_TEST(count > 7500U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
