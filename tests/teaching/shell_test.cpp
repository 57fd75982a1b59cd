// The shell with a script on its standard input. terminal_test.cpp has what needs a terminal.

#include <boost/algorithm/string/replace.hpp>

#include "sim/scenario/course.hpp"
#include "tests/commands.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

struct Typist {
  Finished type(std::string_view input, const std::string& arguments = "") const {
    scratch.write("typed", input);
    return run_shell_script(scratch.path(""), fmt::format("'{}' shell {} < typed", REPLSIM_PROGRAM, arguments));
  }

  /// That the parts come in this order.
  static void check(const Finished& finished, std::initializer_list<std::string_view> parts) {
    std::size_t at = 0;
    for (const std::string_view part : parts) {
      at = finished.out.find(part, at);
      BOOST_TEST_REQUIRE(at != std::string::npos, "no '" << part << "' where it should be in:\n" << finished.out);
      at += part.size();
    }
  }

  Scratch scratch;
};

constexpr std::string_view table =
    "CREATE TABLE t (id INT PRIMARY KEY, v CHAR(36));\nINSERT INTO t VALUES (1, 'é'), (20, NULL);\n";

BOOST_FIXTURE_TEST_SUITE(shell, Typist)

BOOST_AUTO_TEST_CASE(answers_look_like_the_clients) {
  const std::string input =
      fmt::format("{}replica> SELECT *\n  FROM t;\nSELECT * FROM t LIMIT 1\\G\nSELECT 1 \\c\nSELECT x", table);
  const Finished finished = type(input);
  BOOST_TEST(finished.out ==
             "Query OK, 0 rows affected\nQuery OK, 2 rows affected\n"
             "+----+------+\n| id | v    |\n+----+------+\n|  1 | é    |\n| 20 | NULL |\n+----+------+\n2 rows in set\n"
             "*************************** 1. row ***************************\nid: 1\n v: é\n1 row in set\n"
             "ERROR 1054: Unknown column 'x'\n");
  BOOST_TEST(finished.status == 0);
  BOOST_TEST(type("\xEF\xBB\xBF" + boost::replace_all_copy(input, "\n", "\r\n")).out == finished.out);
}

BOOST_AUTO_TEST_CASE(a_finding_is_announced_once_when_it_arises_and_undo_takes_it_back) {
  const std::string input = fmt::format("{}UPDATE t SET v = UUID();\nSELECT 'between';\n", table);
  const Finished diverged = type(input, "--set binlog_format=STATEMENT");
  check(diverged, {"Warning 1592", "divergence: test.t", "line 3: UPDATE", "between"});
  BOOST_TEST(diverged.out.rfind("divergence") == diverged.out.find("divergence"));
  BOOST_TEST(diverged.status == 1);
  const Finished undone = type(input + ".undo 2\n.diff\n", "--set binlog_format=STATEMENT");
  check(undone, {"Undone: 2 steps", "No fault is left", "Every replica agrees"});
  BOOST_TEST(undone.status == 0);
}

BOOST_AUTO_TEST_CASE(bad_input_changes_nothing) {
  const Finished finished = type(fmt::format(
      "{}BEGIN;\nDELETE FROM t WHERE id = 1;\nDELETE FROM t; SELEKT;\n.crash nobody\nnobody> SELECT 1;\n.defaults "
      "no_such=1\n"
      ".statsu\n.save /no/such/folder/x\n.undo x\nSELECT COUNT(*) AS kept FROM t;\nROLLBACK;\nSELECT COUNT(*) FROM t;",
      table));
  check(finished, {"input:5:16: syntax error", "unknown server nobody", "unknown server nobody", "no_such",
                   "did you mean .status?", "cannot write", "expected a count", "|    1 |", "|        2 |"});
  BOOST_TEST(finished.status == 2);
}

BOOST_AUTO_TEST_CASE(connections_wait_and_replication_is_stepped) {
  check(type(fmt::format(
            "{}.hold replica\n.connect source/a\nBEGIN;\nDELETE FROM t WHERE id = 1;\nsource/b> DELETE FROM t;\n"
            ".status\nsource/a> COMMIT;\n.why\n.step replica\nreplica> .log\nSELECT id FROM t;\n.diff\n",
            table)),
        {"Waiting", "connection a: in a transaction", "Delete_rows: test.t", "holds X test.t: id=1",
         "connection b: waits for a", "follows source (by position): held", "The wait is over for source/b> DELETE",
         "[commit-writes-cache]", "[rows-stay-rows", "| 20 |\n+----+\n1 row", "1 transaction behind"});
}

BOOST_AUTO_TEST_CASE(what_is_saved_plays_the_same) {
  check(
      type(".title Mine\n.server a\n.server b\n.replicate a -> b\n.note A remark\nCREATE TABLE t (v CHAR(36));\n"
           "DELIMITER //\nCREATE PROCEDURE p() BEGIN\n  INSERT INTO t VALUES (UUID());\nEND//\nDELIMITER ;\nnonsense;\n"
           "a/x> CALL p();\nDROP TABLE t;\n.undo\n.defaults binlog_format=STATEMENT\n.expect divergence t\n"
           ".save mine.sql\n.html mine.html\n"),
      {"started afresh", "divergence: test.t differs between a and b", "held: .expect", "Saved"});
  const RunReport again = run_file(scratch.path("mine.sql"));
  BOOST_TEST(again.verdict() == "AS EXPECTED: 1 check held over 3 statements");
  BOOST_TEST(again.title == "Mine");
  BOOST_TEST(contains(read_text(scratch.path("mine.html")), "A remark"));
}

BOOST_AUTO_TEST_CASE(undo_brings_back_the_default_pair) {
  check(type(".server a\n.undo\nCREATE TABLE t (a INT);\n.server c\n.replicate replica -> c\n.status\n"),
        {"source: mysql-8.4", "replica: ", "follows source", "c: ", "follows replica"});
}

BOOST_AUTO_TEST_CASE(a_file_is_run_and_can_then_be_stepped_through) {
  scratch.write(
      "x.sql",
      fmt::format("{}.note Now this\nreplica> DELETE FROM t;\nLOAD XML INFILE 'x' INTO TABLE t;\nSELECT 5;", table));
  check(type(".undo\n.next 2\n.list\n.continue\n.continue\n.skip\n.next\n.next\n.save x.sql\n", "x.sql"),
        {"divergence", "x.sql:5:1: not modelled", ".skip passes", "Undone: 3 steps", "source> INSERT",
         "=>    4  replica> DELETE", "-- Now this", "divergence", "not modelled", "| 5 |", "End of x.sql", "has ended",
         "would overwrite"});
}

BOOST_AUTO_TEST_CASE(each_lesson_can_be_stepped_through_and_saved) {
  for (const Topic& topic : std::span(course()).first(course().size() - 1)) {
    for (const Lesson& lesson : topic.lessons) {
      const std::string name(lesson.name);
      std::filesystem::remove(scratch.path("saved.sql"));
      const Finished finished = type(".next 3\n.status\n.why\n.undo\n.next 999\n.log\n.save saved.sql\n", name);
      BOOST_TEST(finished.status == 0, name << ": " << finished.out);
      BOOST_TEST(run_file(scratch.path("saved.sql")).verdict() == run_file(name).verdict(), name);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
