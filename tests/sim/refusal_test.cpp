// Where an outcome depends on what the model does not have, it gives no verdict. Each case has a twin that it answers.

#include "tests/commands.hpp"

namespace replsim::test {
namespace {

void check_refuses(const std::string& start, const std::string& refused, std::string_view reason,
                   const std::string& twin) {
  const RunReport report = run_scenario("test.sql", start + refused);
  BOOST_TEST((report.refusal && contains(report.refusal->message, reason)), refused << ": " << report.verdict());
  const RunReport answered = run_scenario("test.sql", start + twin);
  BOOST_TEST(answered.verdict().starts_with("AS EXPECTED"), twin << ": " << answered.verdict());
}

std::string deadlock_among(int rows) {
  std::string script = "INSERT INTO t VALUES (0, '')";
  for (int id = 1; id < rows; ++id) script += fmt::format(", ({}, REPEAT('x', 200))", id);
  return script + fmt::format(
                      ";\nsource/a> BEGIN; UPDATE t SET v = 'a' WHERE id IN (0, {0});\n"
                      "source/b> BEGIN; UPDATE t SET v = 'b' WHERE id IN (1, 2);\n"
                      "source/b> UPDATE t SET v = 'b' WHERE id = 0;\nsource/a> UPDATE t SET v = 'a' WHERE id = 1;\n"
                      ".expect error 1213\nsource/b> COMMIT;",
                      rows - 1);
}

BOOST_AUTO_TEST_SUITE(refusals)

BOOST_AUTO_TEST_CASE(a_deadlock_whose_victim_depends_on_pages) {
  check_refuses(".profile mysql-5.7\nCREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(200));\n", deadlock_among(500),
                "which transaction a deadlock rolls back", deadlock_among(20));
}

BOOST_AUTO_TEST_CASE(a_value_that_a_derived_column_may_not_take) {
  const std::string start =
      "CREATE TABLE t (i INT NOT NULL, s VARCHAR(10) NOT NULL);\n"
      "CREATE TABLE u SELECT -i AS n, REPLACE(s, 'a', 'bb') AS r, UNIX_TIMESTAMP() AS at FROM t;\n";
  for (const char* values : {"3000000000, '', 1", "1, 'eleven long', 1", "1, '', NULL", "1, '', DEFAULT"})
    check_refuses(start, fmt::format("INSERT INTO u VALUES ({});", values), "CREATE ... SELECT derived",
                  "INSERT INTO u VALUES (5, 'short', 1);\n.expect affected 1");
}

BOOST_AUTO_TEST_CASE(the_counter_of_partitions_whose_highest_value_is_gone) {
  check_refuses(
      ".profile mariadb-10.11\nCREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS "
      "2;\n"
      "INSERT INTO t VALUES (1), (2), (3), (4);\n",
      "DELETE FROM t WHERE id = 3; ALTER TABLE t TRUNCATE PARTITION p0;", "AUTO_INCREMENT counter",
      "DELETE FROM t WHERE id = 1; ALTER TABLE t TRUNCATE PARTITION p0; INSERT INTO t VALUES ();\n"
      "SELECT MAX(id) FROM t;\n.expect rows (4)");
}

BOOST_AUTO_TEST_CASE(a_hole_in_a_partitioned_myisam_table) {
  check_refuses(
      ".profile mariadb-10.11\nCREATE TABLE t (id INT) ENGINE=MyISAM PARTITION BY HASH (id) PARTITIONS 2;\n"
      "INSERT INTO t VALUES (1), (2);\n",
      "DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (4);", "where a new row goes",
      "INSERT INTO t VALUES (4);\n.expect affected 1");
}

BOOST_AUTO_TEST_CASE(gtid_next_after_an_anonymous_statement_that_logged_nothing) {
  check_refuses("CREATE TABLE t (v INT); SET gtid_next = ANONYMOUS; DELETE FROM t;\n", "SET gtid_next = AUTOMATIC;",
                "after ANONYMOUS", "COMMIT; SET gtid_next = AUTOMATIC;\n.expect no error");
}

BOOST_AUTO_TEST_CASE(a_position_that_may_be_inside_a_real_log) {
  const std::string change = "CHANGE MASTER TO MASTER_LOG_FILE = 'binlog.000001', MASTER_LOG_POS = ";
  check_refuses("CREATE TABLE t (v INT);\nreplica> STOP REPLICA;\n", change + "700;", "position 700",
                change + "900000; START REPLICA;\n.expect replica stopped");
}

BOOST_AUTO_TEST_CASE(the_json_type_of_a_stored_fraction) {
  check_refuses("CREATE TABLE t (j JSON); INSERT INTO t VALUES (JSON_ARRAY(1.5));\n",
                "SELECT JSON_TYPE(j->'$[0]') FROM t;", "JSON_TYPE()",
                "SELECT JSON_TYPE('1.5');\n.expect rows ('DOUBLE')");
}

BOOST_AUTO_TEST_CASE(a_json_string_that_may_be_a_date) {
  check_refuses("CREATE TABLE t (j JSON); INSERT INTO t VALUES (JSON_ARRAY(DATE '2026-01-02'));\n",
                "SELECT j->'$[0]' = '2026-01-02' FROM t;", "may be a date or time",
                "SELECT j->>'$[0]' = '2026-01-02' FROM t;\n.expect rows (1)");
}

BOOST_AUTO_TEST_CASE(parameters_and_variables_whose_type_releases_change) {
  check_refuses("PREPARE p FROM 'SELECT 1 LIMIT ?';\n", "SET @n = '1'; EXECUTE p USING @n;", "LIMIT",
                "SET @n = 1; EXECUTE p USING @n;\n.expect rows (1)");
  check_refuses("CREATE TABLE t (n BIGINT, d DATE);\n",
                "CREATE PROCEDURE p(x DATE) INSERT INTO t (n) VALUES (x); CALL p('2026-01-02');", "DATE variable",
                "CREATE PROCEDURE p(x DATE) INSERT INTO t (d) VALUES (x); CALL p('2026-01-02');\n.expect affected 1");
}

BOOST_AUTO_TEST_CASE(connections_past_a_limit_that_has_been_set) {
  std::string crowd;
  for (int at = 0; at < 200; ++at) crowd += fmt::format("source/c{}> DO 1;\n", at);
  check_refuses("", "SET GLOBAL max_connections = 151;\n" + crowd, "max_connections",
                crowd + "SELECT @@max_connections;\n.expect rows (151)");
}

BOOST_AUTO_TEST_CASE(a_wait_in_the_condition_of_a_semi_consistent_read) {
  const std::string update =
      "source/b> UPDATE t SET v = 3 WHERE v = (SELECT v FROM u WHERE id = t.id FOR UPDATE);\nsource/a> COMMIT;\n"
      "source/b> SELECT SUM(v) FROM t;\n.expect rows (5)";
  check_refuses(
      ".defaults transaction_isolation=READ-COMMITTED\nCREATE TABLE t (id INT PRIMARY KEY, v INT); CREATE TABLE u LIKE "
      "t;\n"
      "INSERT INTO t VALUES (1, 1), (2, 2); INSERT INTO u VALUES (1, 1);\nsource/a> BEGIN; SELECT * FROM t WHERE id = "
      "1 FOR UPDATE;\n",
      "SELECT * FROM u FOR UPDATE;\n" + update, "semi-consistent", update);
}

BOOST_AUTO_TEST_CASE(a_filter_with_commas_in_an_option_file) {
  const Scratch scratch;
  const auto server_with = [&scratch](const std::string& name, const std::string& options) {
    return ".server m config=" + scratch.write(name, "[mysqld]\n" + options) + "\nDO 1;\n.expect no error";
  };
  check_refuses("", server_with("one.cnf", "binlog-do-db=a,b\n"), "one name with a comma",
                server_with("two.cnf", "binlog-do-db=a\nbinlog-do-db=b\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
