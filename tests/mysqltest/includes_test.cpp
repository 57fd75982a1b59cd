#include <boost/test/unit_test.hpp>

#include "sim/io/input_file.hpp"
#include "tests/mysqltest/support.hpp"

namespace replsim::test {
namespace {

std::string verdict_on_pair(std::string_view text, const std::string& profile = "mariadb-10.11") {
  return run_test_text(fmt::format("{}{}\n", on_pair, text), profile).verdict();
}

constexpr std::string_view uuid_test =
    "CREATE TABLE t (a CHAR(36));\nINSERT INTO t VALUES (UUID());\n--sync_slave_with_master\n";
constexpr std::string_view diff_of_t = "--let $diff_tables= master:t, slave:t\n--source include/diff_tables.inc\n";

BOOST_AUTO_TEST_SUITE(mysqltest_includes)

BOOST_AUTO_TEST_CASE(a_test_runs_in_each_format_that_it_allows) {
  for (const char* profile : {"mariadb-10.11", "mysql-5.7", "mysql-8.0", "mysql-8.4", "mysql-9.6"}) {
    BOOST_TEST(verdict_on_pair("--source include/rpl_end.inc", profile) == "PASSED in row, stmt, mix");
    BOOST_TEST(verdict_on_pair(fmt::format("{}{}", uuid_test, diff_of_t), profile)
                   .starts_with("FAILED in stmt: line 6: master:t differs from slave:t"));
  }
  BOOST_TEST(verdict_on_pair(fmt::format("--source include/have_binlog_format_mixed_or_row.inc\n{}{}", uuid_test,
                                         diff_of_t)) == "PASSED in row, mix");
}

BOOST_AUTO_TEST_CASE(a_fault_that_the_test_does_not_check_is_shown_and_no_failure) {
  BOOST_TEST(verdict_on_pair(fmt::format("--source include/have_binlog_format_statement.inc\n{}", uuid_test)) ==
             "PASSED in stmt; at its end, test.t differs between server_1 and server_2 in 1 row");
  BOOST_TEST(contains(verdict_on_pair(uuid_test), "PASSED in row, stmt, mix; at its end in stmt, test.t differs"));
}

BOOST_AUTO_TEST_CASE(a_stop_fails_the_test_unless_it_is_awaited) {
  const std::string stop =
      "--connection slave\nCREATE TABLE t (a INT PRIMARY KEY);\nINSERT INTO t VALUES (1);\n--connection master\nCREATE "
      "TABLE IF NOT EXISTS t (a INT PRIMARY KEY);\nINSERT INTO t VALUES (1);\n";
  const std::string await =
      "--connection slave\n--let $slave_sql_errno= {}\n--source include/wait_for_slave_sql_error.inc";
  BOOST_TEST(contains(verdict_on_pair(stop + "--sync_slave_with_master"), "since its applier stopped with error 1062"));
  BOOST_TEST(contains(verdict_on_pair(stop + "--source include/rpl_end.inc"), "Last_SQL_Errno is 1062 on server_2"));
  BOOST_TEST(contains(verdict_on_pair(stop + "--connection slave\n--source include/stop_slave.inc"),
                      "Last_SQL_Errno is 1062 on server_2"));
  BOOST_TEST(verdict_on_pair(stop + fmt::format(fmt::runtime(await), "1032,1062")).starts_with("PASSED"));
  BOOST_TEST(contains(verdict_on_pair(stop + fmt::format(fmt::runtime(await), "1032")),
                      "has error 1062, but the test expects 1032"));
  BOOST_TEST(contains(verdict_on_pair(fmt::format(fmt::runtime(await), "1062")), "timed out on server_2"));
}

BOOST_AUTO_TEST_CASE(tables_are_compared_as_they_are_stored) {
  BOOST_TEST(contains(
      verdict_on_pair(fmt::format("CREATE TABLE t (a TEXT CHARSET utf8mb4);\nINSERT INTO t VALUES (_utf8mb4 "
                                  "X'E4B8AD');\n--sync_slave_with_master\nUPDATE t SET a = _utf8mb4 X'E69687';\n{}",
                                  diff_of_t)),
      "master:t differs from slave:t"));
}

BOOST_AUTO_TEST_CASE(a_condition_that_never_holds_is_only_printed) {
  const std::string wait = "--let $wait_condition= SELECT 0\n--source include/wait_condition";
  BOOST_TEST(run_test_text(wait + ".inc").test.value().output == "Timeout in wait_condition.inc for SELECT 0\n");
  BOOST_TEST(run_test_text(wait + "_or_abort.inc", "mysql-8.4").verdict().starts_with("FAILED"));
}

BOOST_AUTO_TEST_CASE(a_pasted_topology_gets_its_servers) {
  const RunReport report = run_test_text(
      "--let $rpl_topology= 1->2->3\n--source include/rpl/init.inc\nCREATE TABLE t (a INT);\nINSERT INTO t VALUES "
      "(1);\n--source include/rpl/sync.inc\n"
      "--let $assert_text= It came\n--let $assert_cond= [server_3: SELECT COUNT(*) FROM t] = 1\n--source "
      "include/assert.inc\n--source include/rpl/deinit.inc\n",
      "mysql-8.4");
  BOOST_TEST(report.verdict() == "PASSED in row, stmt, mix");
  BOOST_TEST(report.world.server_count() == 3);
}

BOOST_AUTO_TEST_CASE(the_options_of_a_restart_last_until_the_next) {
  const std::string restart =
      "--let $rpl_server_number= 2\n--let $rpl_server_parameters= {}\n--source "
      "include/rpl_restart_server.inc\n--connection slave\n--assert(`SELECT @@read_only = {}`)\n";
  BOOST_TEST(
      verdict_on_pair(fmt::format(fmt::runtime(restart), "--read-only", 1) + fmt::format(fmt::runtime(restart), "", 0))
          .starts_with("PASSED"));
}

BOOST_AUTO_TEST_CASE(its_own_conditions_skip_it) {
  const Scratch scratch;
  const Ran ran = run({"run", scratch.write("a.test", "--source include/have_debug.inc\n--exec x\n"), "--junit",
                       scratch.path("a.xml")});
  BOOST_TEST((ran.status == 3 && ran.out == "SKIPPED: it needs a debug build\n"), ran.out);
  BOOST_TEST(contains(read_text(scratch.path("a.xml")), "<skipped"));
  BOOST_TEST(run_test_text("if (`SELECT 1`) {\n--skip Needs more\n}").verdict() == "SKIPPED: Needs more");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
