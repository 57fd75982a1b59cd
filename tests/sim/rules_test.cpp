#include "model/base/text.hpp"
#include "reports/run/json.hpp"
#include "sim/scenario/rule_setting.hpp"
#include "tests/commands.hpp"

namespace replsim::test {
namespace {

/// All that the servers did, without what the .expect lines made of it.
std::string result_of(RunReport report) {
  report.checks.clear();
  report.notes.clear();
  report.findings.clear();
  std::ostringstream out;
  write_json(out, report);
  return out.str();
}

std::set<std::string> values_of(const RuleInfo& rule) {
  const std::vector<std::string_view> choices = rule.choices();
  std::set<std::string> values(choices.begin(), choices.end());
  for (const Profile& profile : all_profiles()) values.emplace(Policy::named(profile.name).value(rule.id));
  return values;
}

/// The log and, after a !, that the replica differs.
std::string traced(const std::string& shape, const std::string& format, const std::vector<std::string>& policy) {
  std::vector<std::string> arguments{"policy", "trace", shape, "--set", "binlog_format=" + format};
  arguments.insert(arguments.end(), policy.begin(), policy.end());
  const Ran ran = run(arguments);
  return ran.out.substr(0, ran.out.find('\n')) + (ran.status == 0 ? "" : " !");
}

bool warns(const std::string& statement) {
  const RunReport report = run_on_pair(
      ".rule ordered-limit-is-safe=on\nCREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, b INT NOT NULL, n INT "
      "UNIQUE, "
      "s VARCHAR(9) UNIQUE, v INT, UNIQUE (a, b));\nCREATE TABLE u (v INT);\n" +
      statement + ";\n.expect warning 1592");
  BOOST_TEST_REQUIRE(report.checks.size() == 1U, statement << ": " << report.verdict());
  return report.checks.front().failure.empty();
}

BOOST_AUTO_TEST_SUITE(rules)

BOOST_AUTO_TEST_CASE(each_has_a_scenario_whose_result_it_decides) {
  for (const RuleInfo& rule : all_rules()) {
    const std::string path = root / "scenarios/rules" / (std::string(rule.name) + ".sql");
    const RunReport as_written = run_file(path);
    BOOST_TEST(as_written.verdict().starts_with("AS EXPECTED"), path << ": " << as_written.verdict());
    const std::string text = read_text(path);
    const bool tells_both_sides = std::ranges::any_of(split(text, '\n'), [&rule](std::string_view line) {
      return line.starts_with(".expect") && contains(line, std::string(rule.name) + "=off");
    });
    bool has_changed = false;
    for (const std::string& value : values_of(rule)) {
      const RunReport switched = run_file(path, {.rules = {rule_setting(rule, value)}});
      has_changed |= result_of(switched) != result_of(as_written);
      if (tells_both_sides) BOOST_TEST(switched.verdict().starts_with("AS EXPECTED"), path << " with " << value);
    }
    BOOST_TEST(has_changed, path << " gives the same result whatever the rule is");
  }
}

BOOST_AUTO_TEST_CASE(the_reference_is_that_of_the_table) {
  BOOST_TEST((run({"policy", "list", "--markdown"}).out == read_text(root / "docs/rules.md")),
             "run: build/replsim policy list --markdown > docs/rules.md");
}

/// What real servers logged. 5.1.31 and 5.1.38 have no profile, so they show that the rules work apart.
BOOST_AUTO_TEST_CASE(the_single_cache_logs_what_six_releases_did) {
  const std::array<std::vector<std::string>, 6> releases{{
      {"--profile", "mysql-5.1.30"},
      {"--profile", "mysql-5.1.30", "--rule", "first-mixed-statement-waits-for-commit=on", "--rule",
       "failed-statement-rows-discarded=on", "--rule", "flush-early-nontrans-rows=off"},
      {"--profile", "mysql-5.1.37"},
      {"--profile", "mysql-5.1.37", "--rule", "failed-statement-keeps-transaction=on", "--rule",
       "flush-early-failed-mixed-rows=off"},
      {"--profile", "mysql-5.1.40"},
      {"--profile", "mysql-5.1.41"},
  }};
  // An = is the same as the release before.
  for (const std::string_view row : {
           "STATEMENT|B N N T C|N N B T C|=|=|=|=|=",
           "STATEMENT|B N N T R|N N B T R|=|=|=|=|=",
           "STATEMENT|B T N R|B T N R|=|=|=|=|=",
           "STATEMENT|B M T R|B M C B T R !|B M T R|=|=|=|=",
           "STATEMENT|B W T R|W B T R !|=|=|=|B W T R|=",
           "STATEMENT|W*|W* !|=|=|=|B W* R|=",
           "STATEMENT|B M* T C|B M* R B T C|=|=|B M* T C !|B M* T C|=",
           "STATEMENT|B T M* C|B T M* C !|=|B T M* R !|B T M* C !|B T M* C|=",
           "STATEMENT|B T N* T C|B T N* T C|=|B T N* R B T C !|B T N* T C|=|=",
           "ROW|N|B N C|=|=|=|=|=",
           "ROW|N*|B N* R|=|=|=|=|=",
           "ROW|B N N T C|B N C B N C B T C|B N N T C|=|=|=|B N C B N C B T C",
           "ROW|B N N T R|B N C B N C B T R|B N N T R|=|=|=|B N C B N C B T R",
           "ROW|B T N R|B T N R|=|=|=|=|=",
           "ROW|B M T R|B M C B T R !|B M T R|=|=|=|=",
           "ROW|B N* T C|B N* R B T C|=|=|B N* T C|=|B N* R B T C",
           "ROW|B M* T C|B M* R B T C|=|=|B M* T C !|=|B M* R B T C",
           "ROW|B T M* C|B T M* C !|B T M* R !|=|B T M* C !|=|=",
           "ROW|B T N* T C|B T N* T C|=|B T N* R B T C !|B T N* T C|=|=",
           "ROW|B T T* C|B T T* C !|B T C|=|=|=|=",
       }) {
    const std::vector<std::string_view> cells = split(row, '|');
    std::string_view wanted;
    for (std::size_t at = 0; at < releases.size(); ++at) {
      wanted = cells[at + 2] == "=" ? wanted : cells[at + 2];
      BOOST_TEST_CONTEXT(row << ", release " << at) {
        BOOST_TEST(traced(std::string(cells[1]), std::string(cells[0]), releases[at]) == wanted);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_limit_is_safe_only_where_its_rows_are_fixed) {
  for (const char* statement :
       {"DELETE FROM t ORDER BY v, id DESC LIMIT 1", "DELETE FROM t WHERE a = 1 ORDER BY b LIMIT 1",
        "DELETE FROM t WHERE v > 0 AND 1 = n LIMIT 1", "DELETE FROM t WHERE s = 'a' LIMIT 1",
        "INSERT INTO u SELECT v FROM t ORDER BY id LIMIT 2"})
    BOOST_TEST(!warns(statement), statement);
  for (const char* statement :
       {"DELETE FROM t ORDER BY a LIMIT 1", "DELETE FROM t ORDER BY n LIMIT 1", "DELETE FROM t WHERE s = 0 LIMIT 1",
        "DELETE FROM t WHERE id = 1 OR v = 1 LIMIT 1", "DELETE FROM t WHERE id = v LIMIT 1",
        "DELETE FROM t WHERE n <=> NULL LIMIT 1", "INSERT INTO u SELECT v AS id FROM t ORDER BY id LIMIT 1",
        "UPDATE t SET v = (SELECT v FROM u LIMIT 1) ORDER BY id LIMIT 1"})
    BOOST_TEST(warns(statement), statement);
}

BOOST_AUTO_TEST_CASE(what_has_no_effect_or_evidence_is_said_to_have_none) {
  const std::string demo = root / "scenarios/demo.sql";
  BOOST_TEST(contains(run({"run", demo, "--rule", "flush-early-nontrans-rows=off"}).out,
                      "no effect unless single-transaction-cache is on"));
  BOOST_TEST(contains(run({"run", demo, "--profile", "mysql-5.0"}).out, "mysql-5.0 is unverified"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
