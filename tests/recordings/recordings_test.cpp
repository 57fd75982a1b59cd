// Holds the model against what real servers did. docs/fidelity.md says what is compared.

#include <cstdio>
#include <regex>
#include <sstream>

#include <nlohmann/json.hpp>

#include "model/base/text.hpp"
#include "reports/json.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

using Json = nlohmann::json;

std::string decompress(const std::filesystem::path& path) {
  const std::string command = "cd \"$REPLSIM_RECORDINGS\" && xz -dc " + path.filename().string();
  setenv("REPLSIM_RECORDINGS", path.parent_path().c_str(), 1);
  FILE* pipe = popen(command.c_str(), "r");
  BOOST_TEST_REQUIRE(pipe != nullptr);
  std::string text;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) text += static_cast<char>(byte);
  BOOST_TEST_REQUIRE(pclose(pipe) == 0);
  return text;
}

/// Servers rewrite the text of definitions, so a statement counts only by its verb and kind of object.
std::string shape_of(const std::string& event) {
  static const std::regex definition(
      R"(^Query: (CREATE|DROP|ALTER)\b[^]*?\b(TEMPORARY|TABLE|DATABASE|INDEX|TRIGGER|VIEW|PROCEDURE|FUNCTION|EVENT)\b)");
  const std::string text =
      upper(event.substr(0, 200)).replace(0, std::min<std::size_t>(event.size(), 5), event.substr(0, 5));
  if (std::smatch match; std::regex_search(text, match, definition)) return match.str(1) + ' ' + match.str(2);
  return event.starts_with("Query: ") ? text.substr(0, text.find(' ', 7)) : event;
}

/// A column named nd or nd_* holds random or clock values, of which only NULL can be compared.
Json masked(const Json& columns, Json rows) {
  for (Json& row : rows) {
    for (std::size_t at = 0; at < std::min(row.size(), columns.size()); ++at) {
      const std::string name = columns[at];
      if ((name == "nd" || name.starts_with("nd_")) && !row[at].is_null()) row[at] = "*";
    }
  }
  return rows;
}

Json sorted(Json rows) {
  std::sort(rows.begin(), rows.end());
  return rows;
}

Json step_facts(const Json& step, const Json& recorded) {
  std::set<int> warnings = step["warnings"];
  std::erase_if(warnings, [](int code) { return code != 1196 && code != 1592 && code != 1751 && code != 1752; });
  Json facts{{"line", step["line"]}, {"error", step["error"]}, {"waited", step["waited"]}, {"warnings", warnings}};
  if (recorded.contains("affected")) facts["affected"] = step.value("affected", Json());
  if (recorded.contains("rows")) facts["rows"] = masked(recorded["columns"], step.value("rows", Json()));
  return facts;
}

Json server_facts(Json server) {
  for (Json& group : server["binlog"]) {
    for (Json& event : group["events"]) event = shape_of(event);
  }
  for (Json& table : server["tables"]) table["rows"] = sorted(masked(table["columns"], table["rows"]));
  return server;
}

/// The tables that both servers have, with the same columns but other rows.
std::set<std::string> differing_tables(const Json& servers) {
  std::set<std::string> names;
  for (const auto& table : servers["m"]["tables"].items()) {
    const Json other = servers["s"]["tables"].value(table.key(), Json());
    if (!other.is_null() && other["columns"] == table.value()["columns"] &&
        sorted(other["rows"]) != sorted(table.value()["rows"]))
      names.insert(table.key());
  }
  return names;
}

void check_findings(const Json& real, const RunReport& report) {
  const bool stopped = real["s"]["channels"][0]["sql_errno"] != 0;
  const auto is_stop = [](const Finding& found) {
    return found.kind == FindingKind::replication_stopped && !found.is_resolved;
  };
  BOOST_TEST(std::ranges::any_of(report.findings, is_stop) == stopped);
  if (stopped) return;
  if (real["m"]["tables"] == real["s"]["tables"])
    BOOST_TEST(std::ranges::count(report.findings, FindingKind::divergence, &Finding::kind) == 0);
  for (const std::string& table : differing_tables(real)) {
    BOOST_TEST(std::ranges::any_of(report.findings,
                                   [&table](const Finding& found) {
                                     return found.kind == FindingKind::divergence && found.table == table;
                                   }),
               table);
  }
}

void check_recording(const Json& recording) {
  const RunReport report = run_scenario("recording.sql", recording["scenario"]);
  BOOST_TEST_REQUIRE(!report.refusal, report.verdict());
  std::ostringstream out;
  write_json(out, report);
  const Json ours = Json::parse(out.str());
  const Json& real = recording["recorded"];
  BOOST_TEST_REQUIRE(ours["steps"].size() == real["steps"].size());
  for (std::size_t at = 0; at < real["steps"].size(); ++at) {
    BOOST_TEST(step_facts(ours["steps"][at], real["steps"][at]).dump() ==
               step_facts(real["steps"][at], real["steps"][at]).dump());
  }
  for (const char* server : {"m", "s"})
    BOOST_TEST(Json::diff(server_facts(ours["servers"][server]), server_facts(real["servers"][server])).dump() == "[]");
  BOOST_TEST(differing_tables(ours["servers"]) == differing_tables(real["servers"]));
  check_findings(real["servers"], report);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(recordings)

BOOST_AUTO_TEST_CASE(the_model_does_what_real_servers_did) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(root / "tests/recordings")) {
    const std::string lines = entry.path().extension() == ".xz" ? decompress(entry.path()) : "";
    for (const std::string_view line : split(trim(lines), '\n')) {
      const Json recording = Json::parse(line);
      BOOST_TEST_CONTEXT(recording["name"]) { check_recording(recording); }
      ++count;
    }
  }
  BOOST_TEST(count >= 600U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
