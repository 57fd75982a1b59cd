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
  setenv("REPLSIM_RECORDINGS", path.c_str(), 1);
  FILE* pipe = popen("xz -dc \"$REPLSIM_RECORDINGS\"", "r");
  BOOST_TEST_REQUIRE(pipe != nullptr);
  std::string text;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) text += static_cast<char>(byte);
  BOOST_TEST_REQUIRE(pclose(pipe) == 0);
  return text;
}

/// Servers rewrite the text of definitions, so a statement counts only by its verb and kind of object.
std::string shape_of(const std::string& event) {
  static const std::regex comment(R"(/\*M?!\d*|\*/|/\*[^]*?\*/)");
  static const std::regex word(R"(\w+)");
  static const std::regex object(R"(\b(TEMPORARY|TABLE|DATABASE|INDEX|TRIGGER|VIEW|PROCEDURE|FUNCTION|EVENT)\b)");
  if (!event.starts_with("Query: ")) return event;
  std::string text = upper(event.substr(7, 200));
  if (contains(text, "/*")) text = std::regex_replace(text, comment, " ");
  std::smatch verb;
  std::smatch kind;
  std::regex_search(text, verb, word);
  if (is_one_of(verb.str(), {"CREATE", "DROP", "ALTER"})) std::regex_search(text, kind, object);
  return "Query: " + verb.str() + (kind.empty() ? "" : ' ' + kind.str());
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
  if (!server["running"]) return "not running";
  for (Json& group : server["binlog"]) {
    for (Json& event : group["events"]) event = shape_of(event);
  }
  for (Json& table : server["tables"]) table["rows"] = sorted(masked(table["columns"], table["rows"]));
  server["channels"] = sorted(server["channels"]);
  server.erase("error_log");
  return server;
}

/// For each table, the groups of servers that hold the same rows, random values included.
Json agreement(const Json& servers) {
  std::map<std::string, std::map<Json, std::set<std::string>>> holders;
  for (const auto& server : servers.items()) {
    const Json tables = server.value().value("tables", Json::object());
    for (const auto& table : tables.items()) holders[table.key()][sorted(table.value()["rows"])].insert(server.key());
  }
  Json groups;
  for (const auto& [table, by_rows] : holders) {
    for (const auto& entry : by_rows) groups[table].push_back(entry.second);
    groups[table] = sorted(groups[table]);
  }
  return groups;
}

/// All that is compared of a result.
Json facts_of(const Json& result, const Json& recorded) {
  if (result["loop"]) return "loop";
  Json facts{{"agreement", agreement(result["servers"])}};
  for (std::size_t at = 0; at < result["steps"].size(); ++at)
    facts["steps"].push_back(
        step_facts(result["steps"][at], at < recorded["steps"].size() ? recorded["steps"][at] : Json()));
  for (const auto& server : result["servers"].items()) facts["servers"][server.key()] = server_facts(server.value());
  return facts;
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

void check_recording(const Json& recording, bool is_known_to_differ) {
  const RunReport report = run_scenario("recording.sql", recording["scenario"]);
  BOOST_TEST_REQUIRE(!report.refusal, report.verdict());
  std::ostringstream out;
  write_json(out, report);
  const Json& real = recording["recorded"];
  const Json difference = Json::diff(facts_of(Json::parse(out.str()), real), facts_of(real, real));
  BOOST_TEST(difference.empty() != is_known_to_differ, difference.dump());
  if (difference.empty() && !report.loops) check_findings(recording, report);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(recordings)

BOOST_AUTO_TEST_CASE(the_model_does_what_real_servers_did_but_for_the_known_differences) {
  const std::filesystem::path folder = root / "tests/recordings";
  const std::string known = Sources::read(folder / "known-differences.txt");
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".xz") continue;
    const std::string lines = decompress(entry.path());
    for (const std::string_view line : split(trim(lines), '\n')) {
      const Json recording = Json::parse(line);
      const std::string name = recording["name"];
      BOOST_TEST_CONTEXT(name) { check_recording(recording, contains(known, '\n' + name + '\n')); }
      ++count;
    }
  }
  BOOST_TEST(count > 5000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
