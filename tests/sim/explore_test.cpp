#include <nlohmann/json.hpp>
#include <oneapi/tbb/global_control.h>
#include <rapidcheck.h>

#include "sim/commands/explore/search.hpp"
#include "sim/commands/explore/space.hpp"
#include "sim/commands/policy/trace_harness.hpp"
#include "tests/commands.hpp"

namespace replsim::test {
namespace {

using Json = nlohmann::json;

const std::string two_replicas =
    ".defaults gtid_mode=ON\n.server m\n.server s1\n.server s2\n.replicate m -> s1\n.replicate m -> s2\n"
    "CREATE TABLE t (id INT PRIMARY KEY);\n";
const std::string two_inserts = ".concurrent\nm/a> INSERT INTO t VALUES (1);\nm/b> INSERT INTO t VALUES (2);\n.end\n";
const std::string semi_sync = ".defaults rpl_semi_sync_source_enabled=ON rpl_semi_sync_replica_enabled=ON\n";

struct Explore : Scratch {
  /// "holds" or "inconclusive", or the cause of the violation, which `run` must find in the counterexample too.
  std::string answer(const std::string& script, std::vector<std::string> flags = {}) const {
    // The answer must not depend on the speed of the build or the machine.
    if (std::ranges::count(flags, "--time") == 0) flags.insert(flags.end(), {"--time", "86400"});
    flags.insert(flags.begin(), {"explore", write("x.sql", script), "--json", "--counterexample", path("found.sql")});
    const Ran ran = run(flags);
    BOOST_TEST_REQUIRE(ran.status != 2, ran.err);
    const Json result = Json::parse(ran.out);
    if (ran.status != 1) return result["result"];
    BOOST_TEST(run_file(path("found.sql")).verdict() == result["run"]["verdict"]);
    return result["findings"].empty() ? "a check" : result["findings"][0]["rule"];
  }
};

/// Notes how each schedule ends, and calls none a violation, so that the search goes on.
struct OutcomeSpace {
  using State = ScheduleSpace::State;
  using Action = ScheduleSpace::Action;

  std::vector<Action> actions(const State& state) const { return space->actions(state); }
  void apply(State& state, Action action) const { space->apply(state, action); }
  static Fingerprint fingerprint(const State& state) { return state.identity; }
  bool is_violation(const State& state) const {
    if (state.is_void) return false;
    RunReport report = space->judge(state).run;
    report.steps.clear();
    const Behaviour behaviour = behaviour_of(report).value();
    const std::lock_guard lock(mutex);
    outcomes.insert(join(behaviour.faults, ",") + behaviour.results);
    return false;
  }

  std::unique_ptr<ScheduleSpace> space;
  std::mutex& mutex;
  std::set<std::string>& outcomes;
};

std::set<std::string> outcomes_of(const std::string& script, const Variation& variation) {
  Scenario scenario;
  read_scenario(scenario, "x.sql", script);
  const Program program(scenario, run_scenario(scenario, {}).world, {});
  const Overrides overrides;
  OpenOrders open_orders(program.servers.size());
  std::mutex mutex;
  std::set<std::string> outcomes;
  const SpaceMaker<OutcomeSpace> make = [&] {
    return std::make_unique<OutcomeSpace>(
        OutcomeSpace{std::make_unique<ScheduleSpace>(program, overrides, variation, open_orders), mutex, outcomes});
  };
  Search(make, {variation.merges, variation.merges}).run(make()->space->start());
  return outcomes;
}

std::string random_connection(const std::string& prompt, std::size_t most) {
  const auto statement =
      rc::gen::element<std::string>("UPDATE t SET v = v + 1 WHERE id = 1", "UPDATE t SET v = v * 3",
                                    "UPDATE n SET v = v * 2", "UPDATE n SET v = v + 5", "INSERT INTO t VALUES (2, 7)",
                                    "DELETE FROM t WHERE id = 1", "UPDATE n SET v = (SELECT MAX(v) FROM t)",
                                    "SET @x = (SELECT MAX(v) FROM t)", "UPDATE n SET v = @x", "TRUNCATE TABLE n");
  const std::string end = most > 1 ? *rc::gen::element<std::string>("", "COMMIT", "ROLLBACK") : "";
  std::string text = end.empty() ? "" : prompt + "> BEGIN;\n";
  for (std::size_t count = *rc::gen::inRange<std::size_t>(1, most + 1); count > 0; --count)
    text += prompt + "> " + *statement + ";\n";
  return end.empty() ? text : text + prompt + "> " + end + ";\n";
}

BOOST_FIXTURE_TEST_SUITE(explorations, Explore)

BOOST_AUTO_TEST_CASE(a_race_is_found_just_where_real_servers_had_one) {
  const std::string lines = read_text(root / "tests/data/races.jsonl");
  for (const std::string_view line : split(trim(lines), '\n')) {
    const Json race = Json::parse(line);
    const bool is_faulty = race["faulty_orders"].get<int>() > 0;
    BOOST_TEST((answer(race["scenario"]) != "holds") == is_faulty, race["name"]);
    if (is_faulty) BOOST_TEST(!contains(read_text(path("found.sql")), ".hold"), race["name"]);
  }
}

BOOST_AUTO_TEST_CASE(the_reduced_parallel_search_finds_the_outcomes_of_a_plain_one) {
  BOOST_TEST(rc::check([] {
    const bool uses_replica = *rc::gen::arbitrary<bool>();
    const std::string script = fmt::format(
        ".defaults binlog_format={}\nCREATE TABLE t (id INT PRIMARY KEY, v INT);\nCREATE TABLE n (v INT) "
        "ENGINE=MyISAM;\n"
        "INSERT INTO t VALUES (1, 1);\nINSERT INTO n VALUES (1);\n{}{}",
        *rc::gen::element<std::string>("STATEMENT", "ROW"), random_connection("source/a", 2),
        random_connection(uses_replica ? "replica/b" : "source/b", *rc::gen::inRange<std::size_t>(0, 8) == 0 ? 2 : 1));
    RC_ASSERT(outcomes_of(script, {}) == outcomes_of(script, {.reduces = false, .merges = false}));
  }));
}

BOOST_AUTO_TEST_CASE(workers_are_left_unordered_only_where_their_order_cannot_matter) {
  std::size_t unordered = 0;
  BOOST_TEST(rc::check([&unordered] {
    std::string script = fmt::format(
        "CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE={};\nINSERT INTO t VALUES (1, 1), (2, 2);\nreplica> "
        "{};\n.concurrent\n",
        *rc::gen::element<std::string>("InnoDB", "InnoDB", "MyISAM"),
        *rc::gen::element<std::string>("DO 0", "DO 0", "ALTER TABLE t ADD UNIQUE (v)", "ALTER TABLE t ADD KEY (v)",
                                       "ALTER TABLE t ENGINE=MyISAM", "DELETE FROM t WHERE id = 2"));
    for (const std::string_view connection : {"a", "a", "b"})
      script += fmt::format(
          "source/{}> {};\n", connection,
          *rc::gen::element<std::string>("UPDATE t SET v = 3 WHERE id = 1", "UPDATE t SET v = 1 WHERE id = 2",
                                         "INSERT INTO t VALUES (3, 2)", "DELETE FROM t WHERE id = 2"));
    script += ".end\n";
    try {
      const std::set<std::string> outcomes = outcomes_of(script, {.assumes_workers_commute = true});
      RC_ASSERT(outcomes == outcomes_of(script, {.reduces = false}));
      ++unordered;
    } catch (const ScheduleSpace::WorkerOrderMatters&) {
      RC_TAG("ordered");
    }
  }));
  BOOST_TEST(unordered > 0U);
}

BOOST_AUTO_TEST_CASE(workers_race_on_a_unique_key_that_only_the_replica_has) {
  const std::string script =
      "CREATE TABLE t (id INT PRIMARY KEY, v INT);\nINSERT INTO t VALUES (1, 1), (2, 2);\n"
      "replica> SET sql_log_bin = 0;\nreplica> ALTER TABLE t ADD UNIQUE (v);\n.concurrent\n"
      "source/a> UPDATE t SET v = 3 WHERE id = 1;\nsource/a> UPDATE t SET v = 1 WHERE id = 2;\n.end\n"
      ".expect replica running\n.expect schema-difference";
  BOOST_TEST(answer(script) != "holds");
  BOOST_TEST(answer(script, {"--set", "replica_parallel_workers=1"}) == "holds");
}

BOOST_AUTO_TEST_CASE(limit_needs_an_order) {
  const std::string rows =
      ".defaults binlog_format=STATEMENT\nCREATE TABLE t (id INT PRIMARY KEY, v INT, KEY (v));\nINSERT INTO t VALUES "
      "(1, 0), (2, 0);\n";
  BOOST_TEST(answer(rows + "UPDATE t SET v = 1 LIMIT 1;") == "limit");
  BOOST_TEST(answer(rows + "UPDATE t SET v = 1 ORDER BY v LIMIT 1;") == "limit");
  BOOST_TEST(answer(rows + "UPDATE t SET v = 1 ORDER BY id LIMIT 1;") == "holds");
  BOOST_TEST(answer(rows + "UPDATE t SET v = 1 LIMIT 1;", {"--no-row-order"}) == "holds");
}

BOOST_AUTO_TEST_CASE(a_failover_loses_writes_unless_all_of_it_is_right) {
  BOOST_TEST(answer(two_replicas + two_inserts + ".crash m\n.failover m") == "asynchronous-replication");
  BOOST_TEST(answer(semi_sync + two_replicas + two_inserts + ".crash m\n.failover m most-received drain") == "holds");
  BOOST_TEST(answer(semi_sync + two_replicas + two_inserts + ".failover m most-applied") ==
             "promoted-replica-was-behind");
  BOOST_TEST(answer(semi_sync + two_replicas + two_inserts + ".failover m no-drain") != "holds");
  BOOST_TEST(answer(two_replicas + two_inserts, {"--faults", "crash", "--failover", "most-received"}) ==
             "asynchronous-replication");
  BOOST_TEST(answer(semi_sync + two_replicas + two_inserts,
                    {"--faults", "crash", "--failover", "most-received,drain", "--no-row-order"}) == "holds");
}

BOOST_AUTO_TEST_CASE(a_power_loss_needs_a_synced_log) {
  const std::string script =
      ".defaults relay_log_recovery=ON\nCREATE TABLE t (id INT PRIMARY KEY);\nINSERT INTO t VALUES (1);";
  BOOST_TEST(answer(script, {"--faults", "powerloss", "--set", "sync_binlog=0"}) == "replica-ahead-of-source");
  BOOST_TEST(answer(script, {"--faults", "powerloss,crash,disconnect"}) == "holds");
}

BOOST_AUTO_TEST_CASE(lag_breaks_a_read_of_ones_own_write) {
  const std::string script =
      "CREATE TABLE t (id INT);\n.note Set up.\n.expect consistent\nINSERT INTO t VALUES (1);\nreplica> SELECT "
      "COUNT(*) FROM t;\n.expect rows (1)";
  BOOST_TEST(answer(script) == "a check");
  BOOST_TEST(answer(script, {"--no-timing"}) == "holds");
}

BOOST_AUTO_TEST_CASE(a_logged_rollback_can_be_overtaken) {
  const std::string script =
      ".defaults binlog_format=STATEMENT\nCREATE TABLE t (v INT);\nCREATE TABLE n (v INT) ENGINE=MyISAM;\nINSERT INTO "
      "t VALUES (1);\n"
      "INSERT INTO n VALUES (1);\nsource/a> BEGIN;\nsource/a> UPDATE t SET v = v + 1;\nsource/a> UPDATE n SET v = "
      "(SELECT v FROM t);\nsource/a> ROLLBACK;\nsource/b> UPDATE t SET v = 7;";
  BOOST_TEST(answer(script, {"--no-rollback-race"}) == "holds");
  BOOST_TEST(answer(script) == "held-in-transaction-cache");
}

BOOST_AUTO_TEST_CASE(a_statement_that_a_fault_takes_is_no_violation) {
  const std::string script = semi_sync + two_replicas +
                             ".concurrent\nINSERT INTO t VALUES (1);\n.expect affected 1\nINSERT INTO t VALUES "
                             "(2);\n.end\n.expect no lost-write";
  BOOST_TEST(answer(script, {"--faults", "crash,disconnect", "--failover", "most-received"}) == "holds");
  BOOST_TEST(answer(script, {"--faults", "crash", "--failover", "most-applied"}) == "promoted-replica-was-behind");
}

BOOST_AUTO_TEST_CASE(a_client_that_loses_its_connection_gives_up_its_transaction_and_sets_up_the_next) {
  const std::string script =
      "CREATE DATABASE bank;\nUSE bank;\nCREATE TABLE a (id INT PRIMARY KEY, v INT);\nINSERT INTO a VALUES (1, 5), (2, "
      "5);\n"
      ".concurrent\nBEGIN;\nUPDATE a SET v = v - 1 WHERE id = 1;\nUPDATE a SET v = v + 1 WHERE id = 2;\nCOMMIT;\n.end\n"
      "SELECT SUM(v) FROM a;\n.expect rows (10)";
  BOOST_TEST(answer(script, {"--faults", "crash,disconnect"}) == "holds");
  BOOST_TEST(answer(script, {"--faults", "disconnect", "--set", "default_storage_engine=MyISAM"}) == "a check");
}

BOOST_AUTO_TEST_CASE(a_commit_whose_client_has_gone_was_never_acknowledged) {
  BOOST_TEST(answer(semi_sync + two_replicas + two_inserts + ".failover m", {"--faults", "disconnect"}) == "holds");
}

BOOST_AUTO_TEST_CASE(the_searchs_failover_takes_the_place_of_the_scripts) {
  BOOST_TEST(answer(semi_sync + two_replicas + two_inserts + ".crash m\n.failover m",
                    {"--faults", "crash", "--failover", "drain"}) == "holds");
}

BOOST_AUTO_TEST_CASE(a_channel_that_sql_makes_lags_too) {
  BOOST_TEST(answer(".defaults gtid_mode=ON\n.server m\n.server s\ns> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'm', "
                    "SOURCE_AUTO_POSITION = 1;\n"
                    "START REPLICA;\nm> CREATE TABLE t (id INT);\n.failover m") == "asynchronous-replication");
}

BOOST_AUTO_TEST_CASE(statements_that_wait_past_their_block_are_ordered_too) {
  const std::string script =
      "CREATE TABLE t (v INT);\nCREATE TABLE n (v INT);\nINSERT INTO t VALUES (0);\nINSERT INTO n VALUES "
      "(1);\nsource/l> LOCK TABLES t WRITE;\n.concurrent\n"
      "source/a> SELECT v FROM t;\nsource/a> UPDATE n SET v = v + 1;\nsource/b> SELECT v FROM t;\nsource/b> UPDATE n "
      "SET v = v * 10;\n.end\n"
      "source/l> UNLOCK TABLES;\nsource/l> SELECT v FROM n;\n.expect rows (20)";
  BOOST_TEST(answer(script) == "a check");
  BOOST_TEST(answer(script, {"--no-orders"}) == "holds");
}

BOOST_AUTO_TEST_CASE(a_wait_for_replication_cures_a_stale_read_if_it_is_for_the_right_thing) {
  const auto script = [](const std::string& number) {
    return two_replicas + "INSERT INTO t VALUES (1);\ns1> SELECT WAIT_FOR_EXECUTED_GTID_SET('${m.uuid}:" + number +
           "', 10);\n.expect rows (0)\nSELECT * FROM t;\n.expect rows (1)";
  };
  BOOST_TEST(answer(script("2"), {"--no-row-order"}) == "holds");
  BOOST_TEST(answer(script("1")) == "a check");
}

BOOST_AUTO_TEST_CASE(a_long_cut_makes_semi_sync_asynchronous) {
  const std::string script = semi_sync +
                             ".defaults gtid_mode=ON\nCREATE TABLE t (id INT PRIMARY KEY);\n.concurrent\nINSERT INTO t "
                             "VALUES (1);\n.end\n.failover source";
  BOOST_TEST(answer(script) == "holds");
  BOOST_TEST(answer(script, {"--faults", "cut"}) == "semi-sync-timed-out");
  BOOST_TEST(answer(semi_sync + two_replicas + ".cut m -> s1\n.cut m -> s2\n" + two_inserts + ".failover m") ==
             "semi-sync-timed-out");
  BOOST_TEST(answer(script, {"--faults", "cut", "--set", "rpl_semi_sync_source_timeout=4294967295"}) == "holds");
}

BOOST_AUTO_TEST_CASE(a_wrong_clock_shows_what_a_second_of_lag_hides) {
  const std::string table = ".defaults binlog_format=STATEMENT\nCREATE TABLE t (d DATE);\n";
  BOOST_TEST(answer(table + "INSERT INTO t VALUES (DATE(SYSDATE()));") == "system-function");
  BOOST_TEST(answer(table + "INSERT INTO t VALUES (DATE(SYSDATE()));", {"--no-clock"}) == "holds");
  BOOST_TEST(answer(table + "INSERT INTO t VALUES (DATE(NOW()));\nSELECT SYSDATE();") == "holds");
}

BOOST_AUTO_TEST_CASE(the_clock_varies_even_if_only_a_merged_schedule_reads_it) {
  BOOST_TEST(answer(".defaults binlog_format=STATEMENT\n.server m\n.server s\n.replicate m -> s\n"
                    "CREATE TABLE t (id INT PRIMARY KEY, f INT, due DATETIME);\nINSERT INTO t VALUES (1, 0, "
                    "'2027-06-01');\n.concurrent\n"
                    "m/a> DELETE FROM t WHERE f = 1 AND due < SYSDATE();\nm/a> UPDATE t SET f = 0;\nm/b> UPDATE t SET "
                    "f = 1;\n.end") == "system-function");
}

const std::string parallel_pair =
    ".server m\n.server s\n.replicate m -> s\nCREATE TABLE t (id INT PRIMARY KEY);\n.concurrent\nINSERT INTO t VALUES "
    "(1);\nINSERT INTO t VALUES (2);\n";

BOOST_AUTO_TEST_CASE(workers_show_a_state_that_the_source_never_had_unless_they_keep_order) {
  const std::string script = ".defaults replica_parallel_workers=2\n" + parallel_pair +
                             "s> SELECT COALESCE(MIN(id), 1) FROM t;\n.expect rows (1)\n.end";
  BOOST_TEST(answer(script) == "holds");
  BOOST_TEST(answer(script, {"--set", "replica_preserve_commit_order=OFF"}) == "a check");
  BOOST_TEST(answer(script, {"--set", "replica_preserve_commit_order=OFF", "--profile", "mysql-8.0"}) == "holds");
}

BOOST_AUTO_TEST_CASE(gaps_survive_a_crash_but_a_power_loss_needs_gtids) {
  const std::string script =
      ".defaults replica_parallel_workers=2 replica_preserve_commit_order=OFF relay_log_recovery=ON\n" + parallel_pair +
      ".end";
  BOOST_TEST(answer(script, {"--faults", "crash"}) == "holds");
  BOOST_TEST(answer(script, {"--faults", "powerloss"}) == "gaps-lost-with-relay-log");
  BOOST_TEST(answer(script, {"--faults", "powerloss", "--set", "gtid_mode=ON"}) == "holds");
}

BOOST_AUTO_TEST_CASE(flags_that_would_mislead_or_destroy_are_refused) {
  const std::string script = write("x.sql", two_replicas + two_inserts + ".failover m");
  BOOST_TEST(run({"explore", script, "--faults", "cut", "--failover", "drain"}).status == 2);
  BOOST_TEST(run({"explore", script, "--counterexample", script}).status == 2);
  BOOST_TEST(read_text(script).ends_with(".failover m"));
}

BOOST_AUTO_TEST_CASE(a_fault_that_finds_replicas_caught_up_is_named_among_the_bounds) {
  BOOST_TEST(
      contains(run({"explore", write("x.sql", two_replicas + two_inserts + ".mark here m\n.failover m"), "--json"}).out,
               "caught up by the fault on line 13"));
}

BOOST_AUTO_TEST_CASE(what_the_searchs_own_step_cannot_do_is_reported_against_the_file) {
  const std::string script =
      two_replicas +
      ".concurrent\nm/a> INSERT INTO t VALUES (1);\ns1/b> FLUSH TABLES WITH READ LOCK;\ns1/b> UNLOCK TABLES;\n.end";
  const Ran ran = run({"explore", write("x.sql", semi_sync + script), "--faults", "crash", "--failover", "drain"});
  BOOST_TEST((ran.status == 2 && contains(ran.err, "x.sql: not modelled")), ran.err);
}

BOOST_AUTO_TEST_CASE(a_checkpoint_is_refused) {
  const Ran ran = run({"explore", write("x.sql", "DO 1;\n.checkpoint a")});
  BOOST_TEST((ran.status == 2 && contains(ran.err, "x.sql:2") && contains(ran.err, "not modelled")), ran.err);
}

BOOST_AUTO_TEST_CASE(a_sample_or_a_budget_is_inconclusive) {
  BOOST_TEST(answer(two_replicas + two_inserts, {"--random", "20", "--seed", "3"}) == "inconclusive");
  BOOST_TEST(answer(two_replicas + two_inserts, {"--time", "0.000001"}) == "inconclusive");
}

BOOST_AUTO_TEST_CASE(the_report_is_the_same_on_one_core) {
  const std::string lossy = two_replicas + two_inserts + ".failover m";
  const std::string safe = semi_sync + lossy;
  for (const std::string& script : {lossy, safe}) {
    const std::string parallel = run({"explore", write("x.sql", script)}).out;
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    BOOST_TEST(run({"explore", path("x.sql")}).out == parallel);
  }
}

BOOST_AUTO_TEST_CASE(a_shortened_schedule_blames_the_line_that_the_whole_one_does) {
  const std::string script =
      ".defaults gtid_mode=ON\nreplica> SET sql_log_bin = 0;\nCREATE DATABASE own;\nCREATE TABLE own.t (a INT);\n"
      "replica/b> INSERT INTO own.t VALUES (1);";
  const std::string report = run({"explore", write("errant.sql", script)}).out;
  BOOST_TEST(contains(report, "Where  line 5: "), report);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
