#include <nlohmann/json.hpp>
#include <oneapi/tbb/global_control.h>
#include <rapidcheck.h>

#include "sim/commands/policy/pattern_search.hpp"
#include "sim/commands/policy/trace_harness.hpp"
#include "tests/commands.hpp"

namespace replsim::test {
namespace {

using Json = nlohmann::json;

Json diff(const std::string& before, const std::string& after, const std::vector<std::string>& more = {}) {
  std::vector<std::string> arguments{"policy", "diff", before, after, "--json", "--depth", "2"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  const Ran ran = run(arguments);
  BOOST_TEST_REQUIRE(ran.status < 2, ran.err);
  Json result = Json::parse(ran.out);
  BOOST_TEST(ran.status == (result["regressions"].empty() ? 0 : 1));
  return result;
}

/// The rules or options that the group with that case blames.
std::string cause_of(const Json& groups, const std::string& name, const std::string& format) {
  std::vector<std::string> causes;
  for (const Json& group : groups) {
    if (std::count(group["cases"].begin(), group["cases"].end(), Json{{"name", name}, {"format", format}}) == 0)
      continue;
    for (const Json& cause : group["causes"]) causes.push_back(cause.value("rule", cause.value("option", "")));
  }
  return join(causes, " and ");
}

BOOST_FIXTURE_TEST_SUITE(policy_commands, Scratch)

BOOST_AUTO_TEST_CASE(diff_rediscovers_history) {
  BOOST_TEST(cause_of(diff("mysql-5.1.37", "mysql-5.1.40")["regressions"], "B M* T C", "ROW") ==
             "flush-early-failed-mixed-rows");
  BOOST_TEST(cause_of(diff("mysql-5.1.30", "mysql-5.1.37")["regressions"], "B N 2:U C", "ROW") ==
             "flush-early-nontrans-rows");
  const Json mended = diff("mysql-5.1.40", "mysql-5.1.41");
  BOOST_TEST(mended["regressions"].empty());
  BOOST_TEST(cause_of(mended["fixes"], "B M* T C", "ROW") == "flush-early-failed-mixed-rows");
  BOOST_TEST(cause_of(mended["fixes"], "B N 2:U C", "ROW") == "flush-early-nontrans-rows");
}

BOOST_AUTO_TEST_CASE(a_policy_against_itself_changes_nothing) {
  for (const Profile& profile : all_profiles()) {
    const std::string name(profile.name);
    BOOST_TEST(diff(name, name)["verdict"] == fmt::format("NO CHANGE from {0} to {0}", name));
  }
}

BOOST_AUTO_TEST_CASE(each_example_does_under_run_what_the_diff_says) {
  const Json result = diff("mysql-5.1.30", "mysql-5.1.41", {"--rule", "applier-undoes-expected-error=off"});
  for (const std::string list : {"regressions", "fixes"}) {
    BOOST_TEST(!result[list].empty());
    for (const Json& group : result[list]) {
      BOOST_TEST((run_scenario("new.sql", group["scenario"]).status() == ExitStatus::fault) == (list == "regressions"));
      BOOST_TEST((run_scenario("old.sql", group["old_scenario"]).status() == ExitStatus::fault) == (list == "fixes"));
    }
  }
}

BOOST_AUTO_TEST_CASE(policies_that_fix_their_formats_are_set_against_each_other) {
  const std::string rows = write("rows.toml", "extends = 'mysql-8.4'\n[options]\nbinlog_format = 'ROW'");
  const std::string text = write("text.toml", "extends = 'mysql-5.7'\n[options]\nbinlog_format = 'STATEMENT'");
  const std::string demo = root / "scenarios/demo.sql";
  const Json result = diff(rows, text, {demo, "--junit", path("diff.xml")});
  BOOST_TEST(result["formats"] == Json({"ROW -> STATEMENT"}));
  BOOST_TEST(cause_of(result["regressions"], demo, "ROW -> STATEMENT") == "binlog_format");
  BOOST_TEST(cause_of(result["changed_results"], "READ COMMITTED", "ROW -> STATEMENT") == "binlog_format");
  BOOST_TEST(contains(read_text(path("diff.xml")), "<failure"));
  BOOST_TEST(run({"policy", "diff", rows, text, write("bad.sql", "SELEC 1;")}).status == 2);
  BOOST_TEST(run({"policy", "diff", rows, text, "--depth", "99"}).status == 2);
}

BOOST_AUTO_TEST_CASE(a_rule_that_only_quietens_is_no_regression) {
  const Json result = diff("mysql-8.4", "mysql-8.4", {"--rule", "ordered-limit-is-safe=on"});
  BOOST_TEST(result["regressions"].empty());
  BOOST_TEST(cause_of(result["changed_warnings"], "LIMIT with ORDER BY", "STATEMENT") == "ordered-limit-is-safe");
  BOOST_TEST(cause_of(result["changed_warnings"], "LIMIT", "STATEMENT").empty());
  const Json rash = diff("mysql-8.4", "mysql-8.4", {"--rule", "unknown-unsafe-reasons=limit"});
  BOOST_TEST(cause_of(rash["regressions"], "LIMIT", "MIXED") == "unknown-unsafe-reasons");
}

BOOST_AUTO_TEST_CASE(any_two_profiles_can_be_compared) {
  for (const Profile& before : all_profiles()) {
    for (const Profile& after : all_profiles())
      BOOST_TEST(run({"policy", "diff", std::string(before.name), std::string(after.name), "--depth", "0", "--set",
                      "binlog_format=MIXED"})
                         .status < 2,
                 before.name << " to " << after.name);
  }
}

BOOST_AUTO_TEST_CASE(forgetting_any_unsafe_reason_shows) {
  for (const std::string_view reason : unsafe_reason_names()) {
    if (is_one_of(reason, {"auto-increment-not-first", "insert-delayed"})) continue;  // which 8.4 here never meets
    const Json result = diff("mysql-8.4", "mysql-8.4", {"--rule", fmt::format("unknown-unsafe-reasons={}", reason)});
    BOOST_TEST(result["verdict"].get<std::string>().find("NO CHANGE") == std::string::npos, reason);
  }
}

BOOST_AUTO_TEST_CASE(in_a_file_one_more_differing_row_is_a_regression) {
  const std::string script =
      "CREATE TABLE t (id INT PRIMARY KEY, v CHAR(36));\nreplica> INSERT INTO t VALUES (1, '');\n"
      "source> INSERT INTO t VALUES (2, UUID());";
  const std::string open = write("open.sql", script);
  const std::string pinned = write("pinned.sql", ".rule functions-thought-safe=rand\n" + script);
  const Json result = diff("mysql-8.4", "mysql-8.4", {open, pinned, "--rule", "functions-thought-safe=uuid"});
  BOOST_TEST(cause_of(result["regressions"], open, "MIXED") == "functions-thought-safe");
  BOOST_TEST(result["notes"].size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_change_gives_the_line_that_it_is_about) {
  const std::string own = write("own.sql", "CREATE TABLE t (v CHAR(36));\nINSERT INTO t VALUES (UUID());");
  const std::string changed = run({"policy", "diff", "mysql-8.4", "mysql-8.4", own, "--depth", "0", "--rule",
                                   "functions-thought-safe=uuid", "--set", "binlog_format=MIXED"})
                                  .out;
  BOOST_TEST(contains(changed, "Yours  " + own + ":2: INSERT INTO t VALUES (UUID());"), changed);
  const std::string upgraded = run({"policy", "diff", "mysql-5.7", "mysql-8.4", "--depth", "0"}).out;
  BOOST_TEST(contains(upgraded, "SKIP LOCKED;\n  Old    line 11 fails with 1064"), upgraded);
}

BOOST_AUTO_TEST_CASE(open_transactions_and_filters_are_no_faults) {
  for (const char* option : {"autocommit = 0", "replicate_ignore_db = 'test'"})
    BOOST_TEST(
        cause_of(diff("mysql-8.4", write("own.toml", std::string("[options]\n") + option))["regressions"], "T", "ROW")
            .empty(),
        option);
}

BOOST_AUTO_TEST_CASE(the_result_is_the_same_on_one_core) {
  const Json parallel = diff("mysql-5.1.30", "mysql-8.4");
  const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
  BOOST_TEST(diff("mysql-5.1.30", "mysql-8.4") == parallel);
}

BOOST_AUTO_TEST_CASE(every_shape_is_tried_once) {
  // 8 alone; 8, 8 * 9 and 8 * 8 * 10 bodies, each with two endings.
  BOOST_TEST(count_patterns(3) == 8U + 2 * (8 + 72 + 640));
  // Every pattern is logged differently under these two, but for those that log nothing: T* alone, and T and T* that
  // are all failed (3 committed) or rolled back (2 + 4 + 8).
  const std::vector<Contrast> contrasts{
      {{load_policy("mysql-8.4"), {"binlog_format=STATEMENT"}}, {load_policy("mysql-8.4"), {"binlog_format=ROW"}}}};
  Tally tally;
  for (Tally& piece : search_patterns(contrasts, 3, {}, {})) tally.add(std::move(piece.changes()));
  std::size_t changed = 0;
  for (const PolicyChange& change : tally.changes())
    changed += change.kind == ChangeKind::log || change.kind == ChangeKind::fix ? change.count : 0;
  BOOST_TEST(changed == count_patterns(3) - 1 - 3 - 14);
}

BOOST_AUTO_TEST_CASE(the_rig_agrees_with_run) {
  BOOST_TEST(rc::check([] {
    const std::string body =
        join(*rc::gen::resize(6, rc::gen::container<std::vector<std::string>>(
                                     rc::gen::element<std::string>("T", "N", "M", "W", "T*", "N*", "M*", "W*", "2:U"))),
             " ");
    const TransactionPattern pattern = parse_pattern("B " + body + *rc::gen::element<std::string>(" C", " R"));
    const Overrides overrides{
        load_policy(all_profiles()[*rc::gen::inRange<std::size_t>(0, all_profiles().size())].name),
        {"binlog_format=" + *rc::gen::element<std::string>("STATEMENT", "ROW", "MIXED")}};
    TraceHarness harness(overrides);
    MoveStatements statements;
    for (std::size_t at = 0; at < pattern.size(); ++at) harness.play(pattern[at], at, statements);
    const RunReport report = run_scenario("shape.sql", script_of(pattern), overrides);
    RC_ASSERT(harness.behaviour(pattern).faults == behaviour_of(report).value().faults);
    RC_ASSERT(harness.behaviour(pattern).log == notation_of(report.world.server(0).binlog, pattern, RowLetters::lower));
  }));
}

BOOST_AUTO_TEST_CASE(trace_names_the_deciding_rule_and_prints_its_scenario) {
  std::vector<std::string> arguments{"policy",       "trace", "b m* t x",         "--profile",
                                     "mysql-5.1.40", "--set", "binlog_format=ROW"};
  const Ran ran = run(arguments);
  BOOST_TEST(ran.out.starts_with("B M* T C\nDIVERGED"));
  BOOST_TEST(contains(ran.out, "flush-early-failed-mixed-rows=off"));
  BOOST_TEST(contains(ran.out, "If it were on, the log would be: B M* R B T C; no fault"));
  BOOST_TEST(contains(run({"policy", "trace", "B T C", "--json"}).out, R"("shape":"B T C")"));
  arguments.emplace_back("--sql");
  BOOST_TEST(run_scenario("shape.sql", run(arguments).out).verdict().starts_with("DIVERGED"));
  for (const char* pattern : {"", "B Q C", "B C*", "B 2:"})
    BOOST_TEST(run({"policy", "trace", pattern}).status == 2, pattern);
}

BOOST_AUTO_TEST_CASE(show_explains_profiles_and_rules) {
  BOOST_TEST(contains(run({"policy", "show", "mysql-5.1.40"}).out, "flush-early-nontrans-rows = off"));
  BOOST_TEST(contains(run({"policy", "show", "mysql-8.4", "--rule", "row-logging=off"}).out,
                      "row-logging = off  (changed from on)"));
  BOOST_TEST(
      contains(run({"policy", "show", "flush-early-nontrans-rows"}).out, "mysql-5.0, mysql-5.1.37, mysql-5.1.40"));
  BOOST_TEST(contains(run({"policy", "show", "mysql-5.1.4"}).err, "the nearest is mysql-5.1.40"));
  BOOST_TEST(Json::parse(run({"policy", "list", "--json"}).out)["rules"].size() == all_rules().size());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
