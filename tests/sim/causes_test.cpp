#include "tests/support.hpp"

namespace replsim::test {
namespace {

const std::string table = "CREATE TABLE t (id INT PRIMARY KEY);\n";

std::string rule_of(const RunReport& report, FindingKind kind) { return finding_of(report, kind).cause.rule; }
std::string stop_of(const std::string& script) {
  return rule_of(run_on_pair(script, "ROW"), FindingKind::replication_stopped);
}

BOOST_AUTO_TEST_SUITE(findings)

BOOST_AUTO_TEST_CASE(a_stop_is_explained_though_its_event_would_have_made_both_sides_equal) {
  BOOST_TEST(stop_of(table + "s> INSERT INTO t VALUES (1);\nm> INSERT INTO t VALUES (1);") == "write-on-replica");
  BOOST_TEST(stop_of(table + "s> CREATE INDEX i ON t (id);\nm> CREATE INDEX i ON t (id);") == "write-on-replica");
  BOOST_TEST(stop_of(table + "SET sql_log_bin = 0;\nINSERT INTO t VALUES (1);\nSET sql_log_bin = 1;\nDELETE FROM t;") ==
             "sql-log-bin-off");
  BOOST_TEST(stop_of("CREATE TABLE h (id INT) ENGINE=MEMORY;\nINSERT INTO h VALUES (1);\n.restart s\nm> DELETE FROM h "
                     "WHERE id = 1;") == "memory-table-emptied");
}

BOOST_AUTO_TEST_CASE(two_sources_that_collide_are_not_taken_for_a_failover) {
  const RunReport report =
      run_scenario("test.sql",
                   ".server a\n.server b\n.server s\n.replicate a -> s channel=a\n.replicate b -> s channel=b\n"
                   "a> CREATE TABLE t (id INT PRIMARY KEY);\nb> CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY);\n"
                   "a> INSERT INTO t VALUES (1);\nb> INSERT INTO t VALUES (1);");
  BOOST_TEST(rule_of(report, FindingKind::replication_stopped) == "sources-share-table");
}

BOOST_AUTO_TEST_CASE(a_former_sources_last_commit_is_no_write_on_a_replica) {
  const RunReport report =
      run_on_pair(".defaults gtid_mode=ON\n" + table +
                  "s> STOP REPLICA;\ns> RESET REPLICA ALL;\nm> INSERT INTO t VALUES (1);\n"
                  "m> CHANGE REPLICATION SOURCE TO SOURCE_HOST = 's', SOURCE_AUTO_POSITION = 1;\nm> START REPLICA;");
  BOOST_TEST(rule_of(report, FindingKind::divergence) == "written-before-repointing");
}

BOOST_AUTO_TEST_CASE(a_fault_of_the_single_cache_names_the_rule_that_it_lacks) {
  for (const std::string rule :
       {"first-mixed-statement-waits-for-commit", "failed-statement-rows-discarded", "mixed-statement-uses-cache",
        "failed-statement-keeps-transaction", "flush-early-failed-mixed-rows", "applier-undoes-expected-error",
        "filters-spare-transaction-ends", "truncate-is-always-a-statement"})
    BOOST_TEST(rule_of(run_file(root / "scenarios/rules" / (rule + ".sql")), FindingKind::divergence) == rule);
}

BOOST_AUTO_TEST_CASE(a_replay_takes_its_positions_in_the_files_that_it_names) {
  const RunReport report = run_scenario(
      "test.sql",
      ".server m\n.server x\n" + table +
          "FLUSH LOGS;\nINSERT INTO t VALUES (1);\n.backup b m\nINSERT INTO t VALUES (2);\n.mark good m\nDROP TABLE "
          "t;\nFLUSH LOGS;\n"
          ".restore b x\n.replay m -> x --start-position=${b.pos} --stop-position=${good.pos} ${b.file} ${good.file}\n"
          "x> SELECT id FROM t;\n.expect rows (1), (2)");
  BOOST_TEST(report.verdict().starts_with("AS EXPECTED"), report.verdict());
}

BOOST_AUTO_TEST_CASE(what_no_server_warns_of_is_named) {
  const auto cause = [](const std::string& script) {
    return rule_of(run_on_pair(table + "CREATE TABLE r (id INT, n INT);\n" + script), FindingKind::divergence);
  };
  BOOST_TEST(cause("INSERT INTO t VALUES (1), (2);\n.order s reversed\n"
                   "INSERT INTO r SELECT id, ROW_NUMBER() OVER () FROM t;") == "window-ties");
  BOOST_TEST(cause("s> CREATE INDEX i ON t (id);\nm> INSERT INTO r SELECT 1, COUNT(*) FROM "
                   "information_schema.statistics WHERE table_schema = 'test';") == "reads-system-table");
}

BOOST_AUTO_TEST_CASE(an_option_of_the_replica_is_named) {
  BOOST_TEST(rule_of(run_scenario("test.sql",
                                  ".server m lower_case_table_names=1\n.server s\n.replicate m -> s\nCREATE TABLE "
                                  "Orders (id INT);\nINSERT INTO Orders VALUES (1);"),
                     FindingKind::replication_stopped) == "name-case-differs");
  BOOST_TEST(
      rule_of(
          run_on_pair(
              ".profile mariadb-10.11\n" + table +
                  "s> CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.id = 2;\nm> INSERT INTO t VALUES (1);",
              "ROW", "slave_run_triggers_for_rbr=YES"),
          FindingKind::divergence) == "replica-runs-triggers");
}

BOOST_AUTO_TEST_CASE(a_transaction_that_is_left_prepared_is_noted) {
  const std::string prepared = table + "XA START 'x';\nINSERT INTO t VALUES (1);\nXA END 'x';\nXA PREPARE 'x';\n";
  BOOST_TEST(contains(run_on_pair(prepared, "ROW").notes.at(1).text, "is still prepared on s"));
  BOOST_TEST(run_on_pair(prepared + "XA COMMIT 'x';", "ROW").notes.empty());
}

BOOST_AUTO_TEST_CASE(a_comma_in_a_filter_is_noted) {
  BOOST_TEST(
      contains(run_on_pair("DO 1;", "ROW", "replicate_do_db=a,b").notes.at(0).text, "my.cnf would read one name"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
