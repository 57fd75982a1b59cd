#include "tests/support.hpp"

namespace replsim::test {
namespace {

const std::string trio =
    ".defaults gtid_mode=ON\n.server m\n.server s1\n.server s2\n.replicate m -> s1\n.replicate m -> s2\nCREATE TABLE t "
    "(id INT PRIMARY KEY);\n";
const std::string workers =
    ".server m\n.server s replica_parallel_workers=2\n.replicate m -> s\nCREATE TABLE t (id INT PRIMARY KEY, v INT);\n";
const std::string unordered = ".defaults replica_preserve_commit_order=OFF\n";

/// The causes of the faults, or the refusal, or the checks that failed.
std::string outcome(const std::string& script) {
  const RunReport report = run_scenario("x.sql", script);
  if (report.refusal) return report.refusal->message;
  std::vector<std::string> parts;
  for (const Finding& finding : report.findings) {
    if (finding.is_fault) parts.push_back(finding.cause.rule);
  }
  for (const Check& check : report.checks) {
    if (!check.failure.empty()) parts.push_back(check.failure);
  }
  return join(parts, ", ");
}

BOOST_AUTO_TEST_SUITE(durability)

BOOST_AUTO_TEST_CASE(a_write_can_be_lost_in_a_second_failover) {
  const std::string first = trio + ".hold s2 receiver\nINSERT INTO t VALUES (1);\n.failover m\n";
  BOOST_TEST(outcome(first + ".failover s1") == "lost-in-second-failover");
  BOOST_TEST(outcome(first + ".release s2 receiver\n.failover s1") == "");
}

BOOST_AUTO_TEST_CASE(a_relay_log_that_was_discarded_earlier_cannot_be_drained) {
  BOOST_TEST(outcome(trio + ".stop s2\ns1> STOP REPLICA SQL_THREAD;\nm> INSERT INTO t VALUES (1);\ns1> STOP REPLICA;\n"
                            "CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 5;\n.failover m drain") ==
             "relay-log-discarded");
}

BOOST_AUTO_TEST_CASE(a_drain_gets_past_a_stop_or_a_delay_but_not_an_error_or_a_lock) {
  const std::string insert = "m> INSERT INTO t VALUES (1);\n.stop s2\n.failover m drain";
  const std::string stop = trio + "s1> STOP REPLICA SQL_THREAD;\n";
  BOOST_TEST(outcome(stop + insert) == "");
  BOOST_TEST(outcome(stop + "CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 60;\nSTART REPLICA;\n" + insert) == "");
  BOOST_TEST(contains(outcome(trio + ".hold s2\ns1> SET sql_log_bin = 0;\nINSERT INTO t VALUES (1);\n" + insert),
                      "promoted-with-stopped-applier"));
  BOOST_TEST(contains(outcome(trio + "s1> LOCK TABLES t READ;\n" + insert), "not modelled"));
}

BOOST_AUTO_TEST_CASE(a_dead_source_in_a_pair_is_not_blamed_for_writing) {
  BOOST_TEST(contains(outcome(".defaults gtid_mode=ON\n.server m\n.server s\n.replicate m -> s -> m\n.hold s\nCREATE "
                              "TABLE t (v INT);\n.failover m"),
                      "former-source"));
}

BOOST_AUTO_TEST_CASE(a_source_does_not_miss_the_drop_of_its_own_lost_temporary_table) {
  BOOST_TEST(outcome(".defaults binlog_format=STATEMENT\n.server m\n.server s\n.replicate m -> s -> m\nCREATE "
                     "TEMPORARY TABLE x (v INT);\n.crash m\n.start m") == "");
}

BOOST_AUTO_TEST_CASE(stop_replica_fills_gaps_first) {
  BOOST_TEST(
      outcome(unordered + workers +
              ".hold s applier\nINSERT INTO t VALUES (1, 0);\nINSERT INTO t VALUES (2, 0);\nINSERT INTO t VALUES (3, "
              "0);\n.step s worker=2\n"
              "s> SELECT id FROM t;\n.expect rows (2)\nSTOP REPLICA;\nSELECT id FROM t;\n.expect rows (1), (2)") == "");
}

BOOST_AUTO_TEST_CASE(a_worker_that_waits_for_its_turn_gives_way_to_an_earlier_one) {
  // Without its primary key, the replica locks every row that it scans.
  BOOST_TEST(
      outcome(
          workers +
          "INSERT INTO t VALUES (1, 0), (2, 0);\ns> SET sql_log_bin = 0;\nALTER TABLE t DROP PRIMARY KEY;\n.hold s "
          "applier\n"
          "m> UPDATE t SET v = 1 WHERE id = 1;\nUPDATE t SET v = 2 WHERE id = 2;\n.step s worker=2\n.step s worker=1\n"
          "s> SELECT SUM(v) FROM t;\n.expect rows (0)\n.release s\nSELECT v FROM t;\n.expect rows (1), (2)\nALTER "
          "TABLE t ADD PRIMARY KEY (id);") == "");
}

BOOST_AUTO_TEST_CASE(workers_share_temporary_tables) {
  BOOST_TEST(outcome(unordered + ".defaults binlog_format=STATEMENT\n" + workers +
                     "INSERT INTO t VALUES (1, 0);\nm/a> CREATE TEMPORARY TABLE x (v INT);\ns> BEGIN;\nSELECT * FROM t "
                     "WHERE id = 1 FOR UPDATE;\n"
                     "m/a> BEGIN;\nINSERT INTO x VALUES (5);\nINSERT INTO t SELECT v, v FROM x;\nm> UPDATE t SET v = 1 "
                     "WHERE id = 1;\nm/a> COMMIT;\n"
                     "s/b> SELECT id, v FROM t;\n.expect rows (1, 0), (5, 5)") == "");
}

BOOST_AUTO_TEST_CASE(mariadbs_workers_keep_commit_order_only_within_a_domain) {
  const auto story = [](int domain) {
    return fmt::format(
        ".profile mariadb-10.11\n{}INSERT INTO t VALUES (1, 0);\ns/a> BEGIN;\nSELECT id FROM t WHERE id = 1 FOR "
        "UPDATE;\n"
        "m> UPDATE t SET v = 1 WHERE id = 1;\nSET gtid_domain_id = {};\nINSERT INTO t VALUES (2, 0);\n"
        "s> SELECT COUNT(*) FROM t;\n",
        workers, domain);
  };
  BOOST_TEST(outcome(story(0) + ".expect rows (1)") == "");
  BOOST_TEST(outcome(story(1) + ".expect rows (2)") == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
