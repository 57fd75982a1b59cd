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

BOOST_AUTO_TEST_CASE(a_timestamp_with_implied_attributes_is_unknown) {
  const Scratch scratch;
  for (const std::string ddl : {"CREATE TABLE t (id INT, a TIMESTAMP);\n", "CREATE TABLE t (a TIMESTAMP NOT NULL);\n",
                                "ALTER TABLE note ADD a TIMESTAMP(3) DEFAULT CURRENT_TIMESTAMP(3);\n"}) {
    const Audited audited = upgraded(scratch, ddl);
    BOOST_TEST(audited.status == 3, ddl);
    BOOST_TEST(contains(audited["TABLE"]["target"]["why"].get<std::string>(), "TIMESTAMP column a"), ddl);
    BOOST_TEST(upgraded(scratch, ddl, {"--set", "explicit_defaults_for_timestamp=OFF"}).status == 0, ddl);
  }
  BOOST_TEST(
      upgraded(scratch, "CREATE TABLE t (a TIMESTAMP NULL, b TIMESTAMP NOT NULL DEFAULT NOW(), timestamp INT);\n")
          .status == 0);
}

BOOST_AUTO_TEST_CASE(a_limit_on_groups_that_are_no_longer_sorted_is_unknown) {
  const Scratch scratch;
  const std::string groups = "SELECT kind FROM item GROUP BY kind";
  for (const std::string& sql : {groups + " LIMIT 1;\n", "SELECT (" + groups + " LIMIT 1) ORDER BY 1;\n",
                                 "CREATE VIEW v AS " + groups + " LIMIT 1;\nSELECT * FROM v;\n"}) {
    const Audited audited = upgraded(scratch, sql);
    BOOST_TEST(audited.status == 3, sql);
    for (const nlohmann::json& digest : audited.json["statements"])
      BOOST_TEST(contains(digest["target"]["why"].get<std::string>(), "GROUP BY does not sort on mysql-8.4"), sql);
  }
  for (const std::string& sql : {groups + ";\n", groups + " ORDER BY kind LIMIT 1;\n",
                                 "SELECT id FROM item WHERE kind IN (" + groups + ") LIMIT 1;\n"}) {
    const Audited audited = upgraded(scratch, sql);
    BOOST_TEST((audited.status == 0 && audited.notes("results and their order are not compared")), sql);
  }
  BOOST_TEST(upgraded(scratch, groups + " LIMIT 1;\n", {}, "mariadb-10.11").status == 0);
}

BOOST_AUTO_TEST_CASE(a_bad_date_in_a_write_is_not_taken_for_a_new_failure) {
  const Scratch scratch;
  const std::string update = "UPDATE item SET price = price + 1 WHERE made <> '';\n";
  const Audited strict = upgraded(scratch, update);
  const nlohmann::json& target = strict["UPDATE"]["target"];
  BOOST_TEST((strict.status == 3 && target["error"].is_null() && target["stops_replica"] == false));
  BOOST_TEST(contains(target["why"].get<std::string>(), "mysql-5.7 can reject it too"));
  BOOST_TEST(upgraded(scratch, "SET sql_mode = '';\n" + update)["UPDATE"]["target"]["error"] == 1525);
}

BOOST_AUTO_TEST_CASE(the_report_leads_with_the_failures_and_names_what_was_removed) {
  const Scratch scratch;
  const std::string log = scratch.write("log.sql", "SELECT 1;\nSELECT \\N;\nSELECT ENCODE(name, 'k') FROM item;\n");
  const std::string out =
      run({"audit", "--profile", "mysql-5.7", "--target", "mysql-8.4", "--schema", upgrade_sample / "schema.sql", log})
          .out;
  BOOST_TEST(out.starts_with("2 failures with mysql-8.4, 0 diverging or unknown; on mysql-5.7: 0 real risks"), out);
  BOOST_TEST(contains(out, "  on     mysql-5.7: unknown"), out);
  BOOST_TEST(contains(out, "has no \\N; use NULL"), out);
  BOOST_TEST((contains(out, "the built-in function ENCODE()") && !contains(out, "--routines")), out);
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
