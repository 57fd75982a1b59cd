#include "tests/support.hpp"

namespace replsim::test {

BOOST_AUTO_TEST_SUITE(directives)

BOOST_AUTO_TEST_CASE(a_held_thread_looks_healthy_and_moves_a_transaction_at_a_time) {
  check_holds(R"(
    CREATE TABLE t (v INT);
    .hold s applier
    INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); INSERT INTO t VALUES (3);
    .expect replica running
    .expect behind
    .step s applier 2
    s> SELECT v FROM t;
    .expect rows (1), (2)
    .release s
    .expect consistent
  )");
}

BOOST_AUTO_TEST_CASE(a_cut_link_keeps_what_was_received_and_resumes_when_healed) {
  check_holds(R"(
    CREATE TABLE t (v INT);
    .hold s applier
    INSERT INTO t VALUES (1);
    .cut m -> s
    INSERT INTO t VALUES (2);
    .release s
    s> SELECT v FROM t;
    .expect rows (1)
    .expect no replication-stopped
    .heal m -> s
    .expect consistent
  )");
}

BOOST_AUTO_TEST_CASE(a_clean_stop_logs_what_a_crash_loses) {
  const std::string script =
      "CREATE TABLE t (v INT); CREATE TABLE n (v INT) ENGINE=MyISAM;\n"
      "BEGIN; INSERT INTO t VALUES (1); INSERT INTO n VALUES (1);\n";
  check_holds(script + ".stop m\nSELECT 1;\n.expect error 2003\n.start m\n.expect consistent");
  BOOST_TEST(finding_of(run_on_pair(script + ".crash m\n.start m"), FindingKind::divergence).cause.rule ==
             "lost-in-crash");
}

BOOST_AUTO_TEST_CASE(a_restart_keeps_its_new_options_and_forgets_set_global) {
  check_holds(R"(
    .restart s binlog_format=MIXED
    s> SET GLOBAL auto_increment_offset = 2;
    .restart s
    s> SELECT @@binlog_format, @@auto_increment_offset;
    .expect rows ('MIXED', 1)
  )");
  BOOST_TEST(contains(run_on_pair(".restart s profile=mysql-5.7").verdict(), "not modelled: opening the data"));
}

BOOST_AUTO_TEST_CASE(a_backup_has_what_was_committed_and_joins_where_it_was_taken) {
  for (const std::string setup : {".defaults gtid_mode=ON", ".profile mariadb-10.11"}) {
    check_holds(setup + R"(
      .server fresh
      CREATE TABLE t (v INT); INSERT INTO t VALUES (1);
      m/a> BEGIN; INSERT INTO t VALUES (2);
      .backup nightly m
      m/a> COMMIT;
      .restore nightly fresh
      fresh> SELECT v FROM t;
      .expect rows (1)
      .replicate m -> fresh
      .expect consistent
    )");
  }
}

BOOST_AUTO_TEST_CASE(a_rewind_brings_back_open_transactions_too) {
  check_holds(R"(
    CREATE TABLE t (v INT); BEGIN; INSERT INTO t VALUES (1);
    .checkpoint open
    ROLLBACK; DROP TABLE t;
    .rewind open
    COMMIT;
    s> SELECT v FROM t;
    .expect rows (1)
  )");
}

BOOST_AUTO_TEST_CASE(read_only_binds_only_the_unprivileged_until_it_is_super) {
  check_holds(R"(
    CREATE TABLE t (v INT);
    .unprivileged s/app
    s> SET GLOBAL read_only = ON; DELETE FROM t;
    .expect no error
    s/app> DELETE FROM t;
    .expect error 1290
    s> SET GLOBAL super_read_only = ON; DELETE FROM t;
    .expect error 1290
    m> INSERT INTO t VALUES (1);
    .expect consistent
  )");
}

BOOST_AUTO_TEST_CASE(a_wait_for_gtids_outlasts_a_delay_or_times_out) {
  check_holds(R"(
    .defaults gtid_mode=ON
    s> STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 60; START REPLICA;
    m> CREATE TABLE t (v INT);
    s> SELECT WAIT_FOR_EXECUTED_GTID_SET('${m.gtids}', 30);
    .expect rows (1)
    s> SELECT WAIT_FOR_EXECUTED_GTID_SET('${m.gtids}', 40);
    .expect rows (0)
  )");
}

BOOST_AUTO_TEST_CASE(replica_status_shows_a_stop) {
  const RunReport report = run_on_pair("s> CREATE TABLE t (v INT); m> CREATE TABLE t (v INT); s> SHOW REPLICA STATUS;");
  const ResultSet& status = *report.steps.back().details->rows;
  const auto field = [&status](const std::string& name) {
    return status.rows.at(0)[static_cast<std::size_t>(std::ranges::find(status.columns, name) - status.columns.begin())]
        .to_string();
  };
  BOOST_TEST(field("Replica_IO_Running") == "Yes");
  BOOST_TEST(field("Replica_SQL_Running") == "No");
  BOOST_TEST(field("Last_SQL_Errno") == "1050");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
