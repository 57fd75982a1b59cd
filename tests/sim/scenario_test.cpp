#include <sstream>

#include "reports/run/json.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

std::string json_of(std::string script) {
  std::ostringstream out;
  write_json(out, run_scenario("test.sql", std::move(script)));
  return out.str();
}

/// Whether the .expect holds after the script.
bool holds(const std::string& script, const std::string& expectation) {
  const RunReport report =
      run_on_pair("CREATE TABLE t (id INT PRIMARY KEY, v TEXT);" + script + "\n.expect " + expectation);
  BOOST_TEST_REQUIRE(!report.checks.empty(), report.verdict());
  return report.checks.front().failure.empty();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(scenario_language)

BOOST_AUTO_TEST_CASE(files_as_people_save_them_give_the_same_result) {
  const std::string clean =
      json_of(".defaults binlog_format=STATEMENT\nCREATE TABLE t (v TEXT);\nINSERT INTO t VALUES ('a\nb');\n");
  BOOST_TEST(json_of(".DEFAULTS Binlog-Format=statement\r\nCREATE TABLE t (v TEXT);\r\nINSERT INTO t "
                     "VALUES ('a\r\nb')") == clean);
  const RunReport pasted =
      run_scenario("test.sql",
                   "mysql> CREATE TABLE t\n    -> (v INT);\nQuery OK, 0 rows affected (0.01 sec)\n\n"
                   "MariaDB [test]> SELECT 7\\G\n****** 1. row ******\n7: 7\n1 row in set (0.00 sec)\n\nmysql> use "
                   "test\nDatabase changed\n");
  BOOST_TEST(pasted.verdict() == "OK: replica agrees with source after 3 statements");
}

BOOST_AUTO_TEST_CASE(each_expectation_can_hold_fail_and_be_negated) {
  const std::string unsafe = "INSERT INTO t VALUES (1, UUID());";
  const std::string stop = "s> INSERT INTO t VALUES (1, 'a'); m> INSERT INTO t VALUES (1, 'b');";
  for (const auto& [script, truth, falsehood] : std::vector<std::array<std::string, 3>>{
           {unsafe, "divergence t on s", "divergence test.other"},
           {unsafe, "warning 1592", "warning 1196"},
           {unsafe, "affected 1", "affected 2"},
           {unsafe, "unsafe-statement", "consistent"},
           {unsafe, "binlog 'CREATE TABLE', 'BEGIN | INSERT | COMMIT' on m s", "binlog 'BEGIN | Write_rows | COMMIT'"},
           {"DROP TABLE nope;", "error 1051", "error 1146"},
           {"SELECT -1.50, 'on', NULL;", "rows (-1.50, 'on', NULL)", "rows (-1.5, 'on', NULL)"},
           {"BEGIN; DELETE FROM t; m/b> DROP TABLE t;", "wait", "error"},
           {stop, "replica stopped 1062", "replica stopped 1032"},
           {"s> STOP REPLICA; m> DELETE FROM t;", "replica behind on s", "replica running"}}) {
    BOOST_TEST(holds(script, truth), truth);
    BOOST_TEST(!holds(script, "no " + truth), truth);
    BOOST_TEST(!holds(script, falsehood), falsehood);
    BOOST_TEST(holds(script, "no " + falsehood), falsehood);
  }
}

BOOST_AUTO_TEST_CASE(with_any_expect_what_is_not_expected_fails) {
  const auto status = [](const std::string& script) {
    return static_cast<int>(run_on_pair("CREATE TABLE t (v TEXT);" + script).status());
  };
  BOOST_TEST(status("DROP TABLE nope;") == 0);
  BOOST_TEST(status("DROP TABLE nope;\n.expect consistent") == 1);
  BOOST_TEST(status("DROP TABLE nope;\n.expect error 1051") == 0);
  BOOST_TEST(status("INSERT INTO t VALUES (UUID());\n.expect divergence when binlog_format=ROW") == 1);
  BOOST_TEST(status("INSERT INTO t VALUES (UUID());\n.expect divergence when profile=mysql-8.4 s.binlog_format!=row") ==
             0);
}

BOOST_AUTO_TEST_CASE(bad_directives_are_refused_at_their_line) {
  for (const char* line : {".sever m",
                           ".replicate source -> nowhere",
                           "nowhere> SELECT 1;",
                           ".defaults binlog_format=ROWS",
                           ".expect divergance",
                           ".include missing.sql",
                           ".expect consistent when binlog_format=ROWS",
                           ".profile mysql-9",
                           ".profile missing.toml",
                           ".rule row-loging=off",
                           ".rule row-logging=maybe",
                           ".replay source -> replica binlog.000007",
                           ".replicate source -> replica",
                           ".replicate source -> source",
                           ".start source",
                           ".cut replica -> source",
                           ".hold source",
                           ".advance soon",
                           ".rewind never",
                           ".restore never replica",
                           ".replay source -> replica --databse=d",
                           "CHANGE MASTER TO MASTER_HOST = 'nowhere';"}) {
    const RunReport report = run_scenario("test.sql", std::string("SELECT 1;\n") + line);
    BOOST_TEST_REQUIRE(report.refusal.has_value(), line);
    BOOST_TEST(report.refusal->place.line == 2U, line);
  }
}

BOOST_AUTO_TEST_CASE(real_dumps_load_and_diverge_only_under_statement) {
  const std::string mysql = ".include " + (root / "tests/data/shop-mysql-8.4.sql").string();
  const std::string mariadb = ".include " + (root / "tests/data/shop-mariadb-10.11.sql").string();
  for (const std::string& load : {mysql + " on m s", mariadb}) {
    const std::string script = load + "\nUPDATE customers SET api_token = UUID();";
    BOOST_TEST(contains(run_on_pair(script, "ROW").verdict(), "OK: s agrees"));
    BOOST_TEST(contains(run_on_pair(script, "MIXED").verdict(), "OK: s agrees"));
    const RunReport report = run_on_pair(script);
    BOOST_TEST(report.error_count == 0U);
    BOOST_TEST(contains(finding_of(report, FindingKind::divergence).place->text, "UUID()"));
  }
  BOOST_TEST(finding_of(run_on_pair(mysql), FindingKind::schema_difference).cause.rule == "sql-log-bin-off");
}

BOOST_AUTO_TEST_SUITE_END()

// In these, a second thread parses or applies. `./dev races` runs them under ThreadSanitizer.
BOOST_AUTO_TEST_SUITE(background)

BOOST_AUTO_TEST_CASE(a_long_script_is_read_under_the_mode_of_the_moment) {
  std::string script;
  for (int filler = 0; filler < 5000; ++filler) script += "DO 1;\n";
  script += "SET sql_mode = PIPES_AS_CONCAT;\nSELECT 1 || 2;\n.expect rows (12)\n";
  BOOST_TEST(run_scenario("test.sql", script).verdict() == "AS EXPECTED: 1 check held over 5002 statements");
  BOOST_TEST(run_scenario("test.sql", script + "SELEC 1;").refusal.value().place.line == 5004U);
}

BOOST_AUTO_TEST_CASE(replicas_that_apply_in_batches_end_where_they_would_have) {
  std::string script =
      ".server r\n.replicate s -> r\nCREATE TABLE t (id INT PRIMARY KEY);\ns> INSERT INTO t VALUES (18000);\n";
  for (int id = 1; id <= 34000; ++id) script += fmt::format("m> INSERT INTO t VALUES ({});\n", id);
  const RunReport report = run_on_pair(script + "r> SELECT COUNT(*) FROM t;\n.expect rows (18000)", "ROW");
  BOOST_TEST(report.checks.at(0).failure.empty());
  BOOST_TEST(finding_of(report, FindingKind::replication_stopped).place->text == "m> INSERT INTO t VALUES (18000);");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(scenarios)

BOOST_AUTO_TEST_CASE(each_holds_in_every_format) {
  for (const auto& entry : std::filesystem::directory_iterator(root / "tests/scenarios")) {
    for (const std::string format : {"STATEMENT", "ROW", "MIXED"}) {
      const std::string verdict = run_file(entry.path(), {.options = {"binlog_format=" + format}}).verdict();
      BOOST_TEST(verdict.starts_with("AS EXPECTED"), entry.path() << " under " << format << ": " << verdict);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
