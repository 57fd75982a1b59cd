#include "tests/commands.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

const std::filesystem::path fault_samples = root / "tests/data/faults/run";
const std::string keyed = "CREATE TABLE t (id INT PRIMARY KEY, n INT);\nINSERT INTO t VALUES (1, 1);\n";
const std::string daily = "CREATE EVENT e ON SCHEDULE EVERY 1 DAY STARTS NOW() + INTERVAL 1 HOUR DO DELETE FROM t;\n";

Cause cause_of_stop(const RunReport& report) { return finding_of(report, FindingKind::replication_stopped).cause; }
Cause cause_of_divergence(const RunReport& report) { return finding_of(report, FindingKind::divergence).cause; }

/// The replica is loaded after `change`, and started from before it.
RunReport seeded_late(const std::string& change, const std::string& rows) {
  return run_scenario(
      "test.sql",
      ".defaults binlog_format=STATEMENT\n.server m\n.server s\n" + keyed + ".mark noted m\n" + change +
          "\ns> SET sql_log_bin = 0;\ns> CREATE TABLE t (id INT PRIMARY KEY, n INT);\ns> INSERT INTO t VALUES " + rows +
          ";\ns> CHANGE MASTER TO MASTER_HOST = 'm', MASTER_LOG_FILE = '${noted.file}', MASTER_LOG_POS = "
          "${noted.pos};\ns> START REPLICA;");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(findings)

BOOST_AUTO_TEST_CASE(a_scheduled_event_fires_as_time_passes) {
  BOOST_TEST(cause_of_divergence(run_file(fault_samples / "event-fires.sql")).rule == "system-function");
  const RunReport both = run_file(fault_samples / "event-on-both.sql");
  BOOST_TEST(finding_of(both, FindingKind::replication_stopped).error == 1032);
  BOOST_TEST(cause_of_stop(both).rule == "event-runs-on-replica");
  BOOST_TEST(finding_of(both, FindingKind::scheduled_event).cause.rule == "event-runs-on-both");
}

BOOST_AUTO_TEST_CASE(an_event_runs_nowhere_after_a_failover_until_it_is_enabled) {
  const std::string failed_over = ".defaults gtid_mode=ON\n" + keyed + daily + ".failover m\n";
  const Finding idle = finding_of(run_on_pair(failed_over), FindingKind::scheduled_event);
  BOOST_TEST(idle.cause.fix == "On s, run ALTER EVENT `test`.`e` ENABLE.");
  BOOST_TEST(is_sound(run_on_pair(failed_over + "s> ALTER EVENT `test`.`e` ENABLE;")));
  BOOST_TEST(is_sound(run_on_pair(keyed + daily)));
}

BOOST_AUTO_TEST_CASE(an_idle_connection_loses_its_transaction) {
  const RunReport report = run_file(fault_samples / "idle-timeout.sql");
  BOOST_TEST_REQUIRE(report.steps.back().details != nullptr);
  BOOST_TEST(report.steps.back().details->error.number() == 4031);
  BOOST_TEST(report.world.server(0).instance.store.find_table({"test", "t"})->record_count() == 0U);
}

BOOST_AUTO_TEST_CASE(stock_workers_race_and_shrinking_keeps_the_race) {
  const Ran ran = run({"explore", fault_samples / "four-workers.sql"});
  BOOST_TEST((ran.status == 1 && contains(ran.out, "VIOLATED") && contains(ran.out, "DELETE FROM t") &&
              contains(ran.out, "workers-raced")),
             ran.out);
  BOOST_TEST(run({"explore", fault_samples / "four-workers.sql", "--set", "replica_parallel_workers=0"}).status == 0);
}

BOOST_AUTO_TEST_CASE(a_long_script_is_shrunk) {
  std::string script = read_text(fault_samples / "four-workers.sql");
  std::string filler = "m> CREATE TABLE other (id INT PRIMARY KEY);\n";
  for (int id = 0; id < 600; ++id) filler += fmt::format("m> INSERT INTO other VALUES ({});\n", id);
  script.insert(script.find("m> CREATE TABLE t"), filler);
  const Scratch scratch;
  const Ran ran = run({"explore", scratch.write("long.sql", script), "--counterexample", scratch.path("short.sql")});
  BOOST_TEST_REQUIRE(ran.status == 1, ran.err);
  BOOST_TEST(!contains(read_text(scratch.path("short.sql")), "other"));
}

BOOST_AUTO_TEST_CASE(a_start_position_older_than_the_dump_is_named) {
  BOOST_TEST(cause_of_stop(seeded_late("INSERT INTO t VALUES (2, 2);", "(1, 1), (2, 2)")).rule ==
             "start-position-older-than-dump");
  BOOST_TEST(cause_of_divergence(seeded_late("UPDATE t SET n = n + 1;", "(1, 2)")).rule ==
             "start-position-older-than-dump");
}

BOOST_AUTO_TEST_CASE(a_replicas_triggers_miss_row_events) {
  const std::string rebuild = keyed +
                              "s> CREATE TABLE c LIKE t;\ns> CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW INSERT "
                              "INTO c VALUES (NEW.id, NEW.n);\ns> INSERT INTO c SELECT * FROM t;\n"
                              "m> INSERT INTO t VALUES (2, 2);\ns> RENAME TABLE t TO old, c TO t;\ns> DROP TABLE old;";
  BOOST_TEST(cause_of_divergence(run_on_pair(rebuild, "ROW")).rule == "replica-triggers-not-fired");
}

BOOST_AUTO_TEST_CASE(a_table_filter_meets_a_rename) {
  const std::string swap = keyed + "CREATE TABLE c LIKE t;\nINSERT INTO c VALUES (2, 2);\n";
  BOOST_TEST(
      cause_of_stop(run_on_pair(swap + "RENAME TABLE t TO old, c TO t;", "ROW", "replicate_do_table=test.t")).rule ==
      "filter-meets-rename");
  BOOST_TEST(cause_of_divergence(
                 run_on_pair(swap + "RENAME TABLE t TO old, c TO t;", "ROW", "replicate_ignore_table=test.old,test.c"))
                 .rule == "filter-meets-rename");
}

BOOST_AUTO_TEST_CASE(a_differing_default_character_set_is_named) {
  const RunReport report = run_on_pair(".profile mysql-5.7\nCREATE TABLE t (c CHAR(9));\nINSERT INTO t VALUES ('a');",
                                       "ROW", "character_set_server=utf8mb4");
  BOOST_TEST(cause_of_stop(report).rule == "default-character-set-differs");
}

BOOST_AUTO_TEST_CASE(signedness_in_a_conversion_is_named_with_a_fix_that_works) {
  const std::string widened =
      "CREATE TABLE t (n INT UNSIGNED);\ns> ALTER TABLE t MODIFY n BIGINT UNSIGNED;\nm> INSERT INTO t VALUES "
      "(3000000000);";
  const Cause cause = cause_of_divergence(run_on_pair(widened, "ROW", "replica_type_conversions=ALL_NON_LOSSY"));
  BOOST_TEST((cause.rule == "signedness-not-logged" && contains(cause.fix, "ALL_UNSIGNED")));
  BOOST_TEST(
      std::ranges::count(run_on_pair(widened, "ROW", "replica_type_conversions=ALL_NON_LOSSY,ALL_UNSIGNED").findings,
                         FindingKind::divergence, &Finding::kind) == 0);
}

BOOST_AUTO_TEST_CASE(a_cloned_uuid_a_limit_and_an_account_are_named) {
  BOOST_TEST(contains(cause_of_stop(run_on_pair(keyed, "ROW", "server_uuid=00000000-0000-0000-0000-000000000001")).fix,
                      "auto.cnf"));
  BOOST_TEST(contains(cause_of_stop(run_on_pair("CREATE TABLE t (v TEXT);\nINSERT INTO t VALUES (REPEAT('x', 5000));",
                                                "STATEMENT", "max_allowed_packet=4096"))
                          .why,
                      "max_allowed_packet"));
  BOOST_TEST(cause_of_stop(run_on_pair("s> CREATE USER u;\nm> CREATE USER u;")).rule == "account-made-on-replica");
  BOOST_TEST(
      cause_of_stop(
          run_on_pair(keyed +
                      "SET sql_log_bin = 0;\nCREATE USER u;\nGRANT ALL ON *.* TO u;\nSET sql_log_bin = 1;\nCREATE "
                      "DEFINER = u TRIGGER g BEFORE DELETE ON t FOR EACH ROW SET @a = 1;\nDELETE FROM t;"))
          .rule == "account-missing-on-replica");
}

BOOST_AUTO_TEST_CASE(a_cause_that_was_not_established_is_not_made_up) {
  const Cause cause = cause_of_divergence(run_on_pair(
      "CREATE TABLE t (v TEXT);\nINSERT INTO t VALUES (WEEK('2024-12-30'));", "STATEMENT", "default_week_format=3"));
  BOOST_TEST((contains(cause.why, "The cause was not found") && contains(cause.why, "default_week_format")), cause.why);
}

BOOST_AUTO_TEST_CASE(differing_partitions_are_a_difference_in_the_schema) {
  const RunReport report = run_on_pair(
      "CREATE TABLE t (id INT) PARTITION BY LIST (id) (PARTITION a VALUES IN (1));\ns> ALTER TABLE t ADD PARTITION "
      "(PARTITION b VALUES IN (2));");
  BOOST_TEST(finding_of(report, FindingKind::schema_difference).is_fault);
}

BOOST_AUTO_TEST_CASE(a_fix_is_in_the_words_of_its_release) {
  const std::string conflict = keyed + "s> INSERT INTO t VALUES (2, 2);\nm> INSERT INTO t VALUES (2, 2);";
  BOOST_TEST(contains(cause_of_stop(run_on_pair(".profile mysql-5.7\n" + conflict)).fix, "START SLAVE"));
  BOOST_TEST(contains(cause_of_stop(run_on_pair(conflict)).fix, "START REPLICA"));
  BOOST_TEST(!contains(cause_of_stop(run_on_pair(".profile mariadb-10.11\n" + conflict)).fix, "super_read_only"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
