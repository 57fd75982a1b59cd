#include "model/base/text.hpp"
#include "tests/audit/audit.hpp"

namespace replsim::test {
namespace {

const std::filesystem::path upgrade_sample = root / "tests/data/upgrade";

Audited upgraded(const Scratch& scratch, std::string_view log, std::vector<std::string> more = {},
                 const std::string& target = "mysql-8.4") {
  if (std::ranges::count(more, "--schema") == 0) more.insert(more.end(), {"--schema", upgrade_sample / "schema.sql"});
  more.insert(more.end(), {"--profile", "mysql-5.7", "--target", target, scratch.write("log.sql", log)});
  return audit_files(std::move(more));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(upgrades)

BOOST_AUTO_TEST_CASE(a_statement_gets_the_error_that_the_real_release_gave) {
  const Scratch scratch;
  const std::string lines = read_text(upgrade_sample / "truth.jsonl");
  std::size_t unknown = 0;
  for (const std::string_view line : split(trim(lines), '\n')) {
    const nlohmann::json truth = nlohmann::json::parse(line);
    for (const std::string release : {"mysql-8.0", "mysql-8.4", "mysql-9.6"}) {
      const nlohmann::json target =
          upgraded(scratch, truth["sql"].get<std::string>() + ";\n", {}, release).json["statements"][0]["target"];
      BOOST_TEST((target["error"].is_null() ? 0 : target["error"].get<int>()) == truth["errors"][release].get<int>(),
                 release << ' ' << line);
      unknown += target["error"].is_null() && target["verdict"] == "unknown" ? 1U : 0U;
    }
  }
  BOOST_TEST(unknown == 1U);  // AUTO_INCREMENT on a FLOAT, which 8.0 accepts and the model does not run
}

BOOST_AUTO_TEST_CASE(a_later_run_of_a_shape_fails_by_its_literal) {
  const Scratch scratch;
  const Audited audited =
      upgraded(scratch,
               "SELECT id FROM item WHERE made = '2020-01-01';\nSELECT id FROM item WHERE made = '';\nSELECT id FROM "
               "item WHERE name REGEXP 'a';\nSELECT id FROM item WHERE name REGEXP '[[:<:]]a';\n");
  BOOST_TEST((audited["made ="]["target"]["error"] == 1525 && audited["made ="]["target"]["line"] == 2));
  BOOST_TEST(audited["REGEXP"]["target"]["error"] == 3685);
}

BOOST_AUTO_TEST_CASE(a_failure_is_found_behind_a_key_a_constant_or_a_prepare) {
  const Scratch scratch;
  const Audited audited = upgraded(scratch,
                                   "ALTER TABLE note ADD KEY (item_id);\nALTER TABLE item ADD FOREIGN KEY (id) "
                                   "REFERENCES note (item_id);\nPREPARE q FROM 'SELECT @@tx_isolation';\n"
                                   "SELECT id FROM item WHERE made >= CONCAT('2020-02', '-31');\nSELECT id FROM item "
                                   "WHERE name REGEXP ':-)';\nCREATE TABLE c (n INT CHECK (n > 0));\n");
  BOOST_TEST(audited["FOREIGN KEY"]["target"]["error"] == 6125);
  BOOST_TEST(contains(audited.json.dump(), "no variable tx_isolation"));
  BOOST_TEST(audited["CONCAT"]["target"]["error"] == 1525);
  BOOST_TEST(audited["REGEXP"]["target"]["error"] == 3691);
  BOOST_TEST(audited["CHECK"]["target"]["verdict"] == "unknown");
}

BOOST_AUTO_TEST_CASE(only_what_is_logged_as_text_stops_the_new_replica) {
  const Scratch scratch;
  const std::string log = "UPDATE item SET name = LEFT(PASSWORD(name), 9) WHERE id = 1;\nSELECT @@tx_isolation;\n";
  BOOST_TEST(upgraded(scratch, log)["UPDATE"]["target"]["stops_replica"] == true);
  BOOST_TEST(upgraded(scratch, log)["SELECT"]["target"]["stops_replica"] == false);
  const nlohmann::json as_rows = upgraded(scratch, log, {"--set", "binlog_format=ROW"})["UPDATE"]["target"];
  BOOST_TEST((as_rows["error"] == 1064 && as_rows["stops_replica"] == false));
}

BOOST_AUTO_TEST_CASE(a_set_that_fails_leaves_later_statements_judged) {
  const Scratch scratch;
  const Audited audited = upgraded(scratch, "SET sql_mode = 'NO_AUTO_CREATE_USER';\nDELETE FROM note WHERE id = 1;\n");
  BOOST_TEST(audited["SET"]["target"]["error"] == 1231);
  BOOST_TEST(audited["DELETE"]["target"]["verdict"] == "safe");
}

BOOST_AUTO_TEST_CASE(the_schema_and_the_option_file_are_checked_too) {
  const Scratch scratch;
  const Audited audited =
      upgraded(scratch, "SELECT 1;\n",
               {"--schema",
                scratch.write(
                    "schema.sql",
                    "CREATE TABLE fine (id INT);\nCREATE TABLE t (rank INT);\nCREATE VIEW v AS SELECT ENCRYPT('a');\n"),
                scratch.write("my.cnf",
                              "[mysqld]\nmax_connections = 200\nquery_cache_size = 0\nloose-log-warnings = 2\nsql_mode "
                              "= NO_AUTO_CREATE_USER\n")});
  std::vector<std::string> places;
  for (const nlohmann::json& problem : audited.json["target_problems"])
    places.push_back(fmt::format("{}:{}", std::filesystem::path(problem["file"].get<std::string>()).filename().string(),
                                 problem["line"].get<int>()));
  BOOST_TEST(join(places, " ") == "schema.sql:2 schema.sql:3 my.cnf:3 my.cnf:5");
  BOOST_TEST(audited.status == 1);
}

BOOST_AUTO_TEST_CASE(the_body_of_a_scheduled_event_is_judged) {
  const Scratch scratch;
  const std::string schema =
      scratch.write("schema.sql",
                    "CREATE TABLE t (id INT PRIMARY KEY, token CHAR(36));\nCREATE DEFINER = `app`@`%` EVENT rotate ON "
                    "SCHEDULE EVERY 1 DAY DO UPDATE t SET token = UUID();\n");
  const Audited audited = audit_files(
      {"--schema", schema,
       scratch.write("log.sql", "CREATE EVENT tidy ON SCHEDULE EVERY 1 DAY DO DELETE FROM t WHERE id = 1;\n")});
  BOOST_TEST((audited.verdict("event rotate") == "diverges" && audited["event rotate"]["line"] == 2));
  check_reproduces(audited["event rotate"]);
  BOOST_TEST(audited.verdict("event tidy") == "safe");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
