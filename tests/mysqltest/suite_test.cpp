#include <boost/test/unit_test.hpp>

#include "sim/io/input_file.hpp"
#include "tests/mysqltest/support.hpp"

namespace replsim::test {
namespace {

const std::string own_suite = (root / "tests/mysqltest/suite").string();

std::string verdict_with_result(const std::string& test, const std::string& result) {
  const Scratch scratch;
  scratch.write("a.result", result);
  return run_file(scratch.write("a.test", test), on_release("mariadb-10.11", {"binlog_format=STATEMENT"})).verdict();
}

BOOST_AUTO_TEST_SUITE(mysqltest_suite)

BOOST_AUTO_TEST_CASE(rows_are_compared_with_the_result_in_any_order) {
  const std::string test = "SELECT 1 AS a UNION SELECT 2;\nSHOW PROCESSLIST;\nSELECT 3 AS b;\n";
  const auto result = [](std::string_view rows, std::string_view end) {
    return fmt::format("SELECT 1 AS a UNION SELECT 2;\na\n{}SHOW PROCESSLIST;\nanything\nSELECT 3 AS b;\nb\n{}", rows,
                       end);
  };
  BOOST_TEST(verdict_with_result(test, result("2\n1\n", "3\n")) == "PASSED, and agrees with its .result");
  BOOST_TEST(verdict_with_result(test, result("1\n4\n", "3\n")) ==
             R"(FAILED: line 1: the output has "2" where line 4 of a.result has "4")");
  for (const auto& [rows, end] :
       {std::pair{"1\n", "3\n"}, {"1\n2\n5\n", "3\n"}, {"1\n2\n", "4\n"}, {"1\n2\n", "3\n3\n"}, {"1\n2\n", ""}})
    BOOST_TEST(verdict_with_result(test, result(rows, end)).starts_with("FAILED"), rows << end);
}

BOOST_AUTO_TEST_CASE(events_and_unsafe_warnings_are_compared) {
  const std::string test =
      "--source include/have_log_bin.inc\n--disable_query_log\nCREATE TABLE t (a INT);\nDELETE FROM t LIMIT "
      "1;\n--source include/show_binlog_events.inc\n";
  const std::string warning = "Warnings:\nNote\t1592\tother words\n";
  const auto events = [](std::string_view verb) {
    std::string text = "Log_name\tPos\tEvent_type\tServer_id\tEnd_log_pos\tInfo\n";
    for (const std::string& event :
         {std::string("Gtid\t#\t#\tGTID"), std::string("Query\t#\t#\tuse `test`; CREATE TABLE\nt"),
          std::string("Gtid\t#\t#\tBEGIN"), fmt::format("Query\t#\t#\t{} x", verb), std::string("Query\t#\t#\tCOMMIT")})
      text += fmt::format("master-bin.000001\t#\t{}\n", event);
    return text;
  };
  BOOST_TEST(verdict_with_result(test, warning + events("delete")).starts_with("PASSED"));
  BOOST_TEST(verdict_with_result(test, events("delete")).starts_with("FAILED"));
  BOOST_TEST(verdict_with_result(test, warning + events("update")).starts_with("FAILED"));
  BOOST_TEST(verdict_with_result(test, warning + events("delete") + "master-bin.000001\t#\tGtid\t#\t#\tGTID\n")
                 .starts_with("FAILED"));
}

BOOST_AUTO_TEST_CASE(files_beside_a_test_give_its_options) {
  const Scratch scratch;
  scratch.write("a-slave.opt",
                "--replicate-ignore-table=test.t --loose-no-such-option \"--replicate-rewrite-db=x->y\"\n");
  scratch.write("a.cnf", "!include ../my.cnf\n[mysqld.1]\nauto-increment-increment= 5\n");
  scratch.write("a.combinations", "[strict]\n--sql-mode=STRICT_ALL_TABLES\n[lax]\nsql-mode=\n");
  scratch.write("own.inc", "--assert(`SELECT @@auto_increment_increment = 5`)\nCREATE TABLE t (a INT);\n");
  const std::string test =
      scratch.write("a.test",
                    "--source include/have_binlog_format_row.inc\n--source include/master-slave.inc\n--source "
                    "own.inc\n--sync_slave_with_master\n--error ER_NO_SUCH_TABLE\nSELECT * FROM t;\n");
  BOOST_TEST(run_file(test, on_release("mariadb-10.11")).verdict() == "PASSED in strict+row, lax+row");
  scratch.write("a-master.opt", "--no-such-option\n");
  BOOST_TEST(run_file(test).refusal.value().place.file == scratch.path("a-master.opt"));
}

BOOST_AUTO_TEST_CASE(a_folder_gives_a_line_for_each_test_and_a_tally) {
  const Scratch scratch;
  for (const auto& [name, text] :
       {std::pair{"a", "SELECT 1;"}, {"b", "--exec x"}, {"c", "--exec y"}, {"d", "--die no"}})
    scratch.write(std::string(name) + ".test", text);
  scratch.write("disabled.def", "d : it fails\n");
  const Ran ran = run({"run", scratch.path("")});
  BOOST_TEST(ran.status == 2);
  BOOST_TEST(contains(ran.out, "b.test: REFUSED: not modelled: the command exec, line 1\n"));
  BOOST_TEST(
      ran.out.ends_with("    2  not modelled: the command exec\n\n4 tests: 1 passed, 0 failed, 1 skipped, 2 refused\n"),
      ran.out);
  BOOST_TEST(run({"run", scratch.path("d.test"), scratch.path("b.test")}).status == 1);
}

BOOST_AUTO_TEST_CASE(policy_diff_lists_the_tests_that_change) {
  const Ran ran = run({"policy", "diff", "mariadb-10.11", "mariadb-10.11", own_suite, "--depth", "1", "--rule",
                       "unknown-unsafe-reasons=system-function"});
  BOOST_TEST(contains(ran.out, "uuid_in_mixed.test: changed results under MIXED, regression under MIXED\n"),
             ran.out << ran.err);
  BOOST_TEST(!contains(ran.out, "skip_duplicate.test"));
}

BOOST_AUTO_TEST_CASE(a_suppression_on_one_server_is_no_divergence) {
  const Ran ran = run({"run", own_suite + "/t/skip_duplicate.test", "--profile", "mariadb-10.11"});
  BOOST_TEST((ran.out.starts_with("PASSED") && !contains(ran.out, "divergence")), ran.out);
  const Scratch scratch;
  const std::string test = scratch.write(
      "one.test", std::string(on_pair) + "connection slave;\nSET sql_log_bin = 0;\nCALL mtr.add_suppression('x');\n");
  const Ran explored = run({"explore", test, "--profile", "mariadb-10.11"});
  BOOST_TEST(explored.status == 0, explored.out << explored.err);
}

BOOST_AUTO_TEST_CASE(every_command_takes_a_test) {
  const Scratch scratch;
  const std::string test = own_suite + "/t/skip_duplicate.test";
  const std::string open_test = scratch.write(
      "open.test", std::string(on_pair) + "CREATE TABLE t (a INT PRIMARY KEY);\nINSERT INTO t VALUES (1);\n");
  for (std::vector<std::string> command :
       std::vector<std::vector<std::string>>{{"run", test, "--html", scratch.path("a.html")},
                                             {"explore", open_test},
                                             {"failover", open_test},
                                             {"serve", open_test, "--", "true"}}) {
    command.insert(command.begin() + 1, {"--profile", "mariadb-10.11"});
    const Ran ran = run(command);
    BOOST_TEST((ran.status == 0 || ran.status == 1), command.front() << ran.out << ran.err);
  }
  BOOST_TEST(contains(read_text(scratch.path("a.html")), "INSERT INTO t VALUES (3)"));
  BOOST_TEST(run({"matrix", test, "--profiles", "mariadb-10.11,mysql-8.4"}).out.starts_with("OK: 2 ok"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
