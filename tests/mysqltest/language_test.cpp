#include <boost/test/unit_test.hpp>

#include "sim/mysqltest/test_run.hpp"
#include "tests/mysqltest/support.hpp"

namespace replsim::test {
namespace {

std::string printed_by(std::string_view text, const std::string& profile = "mariadb-10.11") {
  const RunReport report = run_test_text(fmt::format("--disable_query_log\n{}\n", text), profile);
  BOOST_TEST_REQUIRE(report.verdict().starts_with("PASSED"), report.verdict());
  return report.test->output;
}

/// As "LINE: MESSAGE".
std::string refusal_of_test(std::string_view text) {
  const RunReport report = run_test_text(text);
  return report.refusal ? fmt::format("{}: {}", report.refusal->place.line, report.refusal->message) : report.verdict();
}

BOOST_AUTO_TEST_SUITE(mysqltest_language)

BOOST_AUTO_TEST_CASE(variables_loops_and_conditions) {
  BOOST_TEST(printed_by("let $i= 3;\nwhile ($i) {\n if ($i != 2)\n {\n echo $I;\n }\n dec $i;\n}") == "3\n1\n");
  BOOST_TEST(printed_by("--let $a= `SELECT 1 + 1, NULL, 'x'`\n--echo [$a] \\$a") == "[2\t\tx] $a\n");
  BOOST_TEST(printed_by("--let $n= 2\n--let $v_2= two\n--let $v= \\$v_$n\n--echo $v") == "two\n");
  BOOST_TEST(printed_by("--let $a= query_get_value(SELECT 7 AS n, n, 1)\n--let $b= query_get_value(\"SELECT 7 AS n\", "
                        "n, 2)\n--echo $a $b") == "7 No such row\n");
  BOOST_TEST(printed_by("if (!`SELECT 0`) {\n--echo yes\n}\n--echo <$HOME>") == "yes\n<>\n");
  BOOST_TEST(
      printed_by("--let $a= 7\n--expr $b= $a * 2\n--assert($b == 14)\n--let $e= convert_error(ER_DUP_ENTRY)\n--echo $e",
                 "mysql-8.4") == "1062\n");
}

BOOST_AUTO_TEST_CASE(delimiters_and_quotes) {
  BOOST_TEST(
      printed_by(
          "delimiter |;\nCREATE PROCEDURE p() BEGIN SELECT ';|' AS a; SELECT 2 AS b; END|\ndelimiter ;|\nCALL p();") ==
      "a\n;|\nb\n2\n");
  BOOST_TEST(printed_by("--disable_query_log\r\nSELECT\r\n   1 AS a;\r\n") == "a\n1\n");
}

BOOST_AUTO_TEST_CASE(results_are_shaped) {
  BOOST_TEST(
      printed_by(
          "--replace_column 1 #\n--replace_result b B\n--replace_regex /(x+)y/<\\1>/\nSELECT 1 AS a, 'xxy b' AS c;") ==
      "a\tc\n#\t<xx> B\n");
  BOOST_TEST(printed_by("--sorted_result\nSELECT 2 AS a UNION SELECT 1;\nquery_vertical SELECT 3 AS c;") ==
             "a\n1\n2\nc\t3\n");
  BOOST_TEST(printed_by("--disable_result_log ONCE\nSELECT 1;\nSELECT 2;") == "2\n2\n");
  BOOST_TEST(printed_by("let $a= 1 ;\n--replace_result 1 2\n--echo <$a>") == "<1 >\n");
}

BOOST_AUTO_TEST_CASE(errors_must_be_those_that_are_expected) {
  BOOST_TEST(
      printed_by(
          "--error 0,ER_NO_SUCH_TABLE\nSELECT * FROM t;\n--echo $mysql_errname\n--error S42S02,1\nSELECT * FROM t;") ==
      "ER_NO_SUCH_TABLE\nGot one of the listed errors\n");
  BOOST_TEST(contains(run_test_text("--error 1062\nSELECT 1;").verdict(),
                      "FAILED: line 2: the statement succeeded, but the test expects error 1062"));
  BOOST_TEST(contains(run_test_text("SELECT * FROM t;").verdict(),
                      "FAILED: line 1: the statement failed with error 1146 (ER_NO_SUCH_TABLE)"));
  BOOST_TEST(refusal_of_test("--error ER_NOPE\nSELECT 1;") == "1: mariadb-10.11 has no error named ER_NOPE");
  BOOST_TEST(run_test_text("--error 1050,0\nSELECT 1;").verdict().starts_with("FAILED"));
  BOOST_TEST(run_test_text("--error 1146\nsend SELECT * FROM t;\nreap;").verdict().starts_with("FAILED: line 3"));
}

BOOST_AUTO_TEST_CASE(a_sent_statement_waits_until_it_is_reaped) {
  const std::string locked =
      "CREATE TABLE t (a INT PRIMARY KEY) ENGINE=InnoDB;\nBEGIN;\nINSERT INTO t VALUES (1);\nconnect "
      "(b,localhost,root,,);\nsend INSERT INTO t VALUES (1);\n";
  BOOST_TEST(contains(printed_by(locked + "connection default;\nCOMMIT;\nconnection b;\n--error ER_DUP_ENTRY\nreap;"),
                      "ERROR 23000"));
  BOOST_TEST(contains(printed_by(locked + "--error ER_LOCK_WAIT_TIMEOUT\nreap;"), "ERROR HY000"));
}

BOOST_AUTO_TEST_CASE(files_stay_in_memory) {
  const Scratch scratch;
  const std::string path = scratch.path("rows.txt");
  BOOST_TEST(
      printed_by(fmt::format(
          "--write_file {0}\n1\n2\nEOF\nCREATE TABLE t (a INT);\nLOAD DATA INFILE '{0}' INTO TABLE t;\n--remove_file "
          "{0}\n"
          "SELECT SUM(a) FROM t INTO OUTFILE '{0}';\n--cat_file {0}\n--remove_file {0}\n--error 1\n--file_exists {0}",
          path)) == "3\n");
  BOOST_TEST(!std::filesystem::exists(path));
  BOOST_TEST(contains(refusal_of_test("--source /etc/passwd\n"), "outside the scenario's folder"));
  BOOST_TEST(contains(run_test_text("--cat_file /etc/passwd\n").verdict(), "outside the scenario's folder"));
}

BOOST_AUTO_TEST_CASE(what_is_not_modelled_is_refused_by_name) {
  BOOST_TEST(refusal_of_test("SELECT 1;\n--exec touch x\n") == "2: not modelled: the command exec");
  BOOST_TEST(refusal_of_test("system touch x;") == "1: not modelled: the command system");
  BOOST_TEST(refusal_of_test("perl;\nprint 'it''s';\nEOF\n") == "1: not modelled: the command perl");
  BOOST_TEST(refusal_of_test("SET @@GLOBAL.debug_dbug= '+d,x';") == "1: not modelled: debug points (debug_dbug)");
  BOOST_TEST(refusal_of_test("SET DEBUG_SYNC= 'now SIGNAL a';") == "1: not modelled: debug points (debug_sync)");
  BOOST_TEST(refusal_of_test("while (1) {\nSELECT 1;") == "1: this block has no closing }");
  BOOST_TEST(refusal_of_test("-- a comment\n") == "1: unknown command --a");
  BOOST_TEST(contains(refusal_of_test("--let $wait_condition= SELECT COUNT(*) FROM information_schema.processlist "
                                      "WHERE state = 'x'\n--source include/wait_condition.inc\n"),
                      "2: not modelled exactly: processlist"));
}

BOOST_AUTO_TEST_CASE(loops_includes_and_values_have_limits) {
  BOOST_TEST(contains(refusal_of_test("while (1) {\n}"), "more than 1000000 commands"));
  BOOST_TEST(contains(refusal_of_test("--write_file a\n--source a\nEOF\n--source a\n"), "more than 16 includes"));
  BOOST_TEST(
      contains(refusal_of_test("let $a= xxxxxxxx;\nwhile (1) {\nlet $a= $a$a$a$a;\n}"), "bytes in a test's value"));
}

BOOST_AUTO_TEST_CASE(pasted_text_is_known_by_its_commands) {
  BOOST_TEST(mysqltest::is_test("stdin", "{code:sql}\n--source include/master-slave.inc\nSELECT 1;\n{code}\n"));
  BOOST_TEST(mysqltest::is_test("report.txt", "CREATE TABLE t (a INT);\n--error ER_DUP_ENTRY\nSELECT 1;"));
  BOOST_TEST(!mysqltest::is_test(
      "a.sql", "-- source of the data\n-- error ER_DUP_ENTRY is likely\nsource schema.sql;\nSELECT 1;"));
  BOOST_TEST(mysqltest::is_test("report.txt", "--error 1146\nSELECT 1;"));
  BOOST_TEST(!mysqltest::is_test("a.sql", ".server m\n--source include/master-slave.inc\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
