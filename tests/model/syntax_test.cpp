#include <rapidcheck.h>

#include "model/base/text.hpp"
#include "model/sql/parse.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

Diagnostic refusal_of(std::string script) {
  const RunReport report = run_scenario("test.sql", std::move(script));
  BOOST_TEST_REQUIRE(report.refusal.has_value(), report.verdict());
  return *report.refusal;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(syntax)

BOOST_AUTO_TEST_CASE(an_error_has_its_place_and_a_suggestion) {
  const Diagnostic error = refusal_of("SELECT 1;\n\nSELECT 'é' AS a\n  FORM t;");
  BOOST_TEST(error.place.line == 4U);
  BOOST_TEST(error.place.column == 3U);
  BOOST_TEST(error.place.text == "  FORM t;");
  BOOST_TEST(error.hint == "did you mean FROM?");
  BOOST_TEST(refusal_of("SELECT CONCTA('a');").hint == "did you mean concat?");
  BOOST_TEST(refusal_of("SET binlog_fromat = ROW;").hint == "did you mean binlog_format?");
}

BOOST_AUTO_TEST_CASE(what_is_not_covered_is_refused_by_name) {
  for (const auto& [sql, name] : std::vector<std::pair<std::string, std::string>>{
           {"SELECT ST_Area(POINT(1, 1))", "the function ST_AREA()"},
           {"SELECT MATCH (a) AGAINST ('b')", "full-text search"},
           {"SET completion_type = 1", "completion_type = 1"},
           {"CREATE TABLE t (a INT) ENGINE=ARCHIVE", "storage engine ARCHIVE"}}) {
    BOOST_TEST(refusal_of(sql).message == "not modelled: " + name);
  }
}

BOOST_AUTO_TEST_CASE(a_tree_of_the_wrong_shape_is_never_built) {
  for (const char* sql : {"SELECT COLLATE(1, @a)", "SELECT TIMESTAMPDIFF(DAY_HOUR, '2020-01-01', '2020-01-02')",
                          "CREATE PROCEDURE p(x INT) SELECT 1 LIMIT x.y",
                          "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.a.b = 1"})
    BOOST_TEST(refusal_of(sql).message.starts_with("syntax error"), sql);
  BOOST_TEST(refusal_of("SELECT `:=`(1, 2)").message == "not modelled: a function named `:=`");
}

BOOST_AUTO_TEST_CASE(a_short_statement_cannot_grow_into_a_huge_tree) {
  std::string ordered = "1";
  std::string listed = "1";
  std::string tables = "WITH t0 AS (SELECT 1)";
  std::string sums = "1";
  for (int level = 0; level < 30; ++level) {
    ordered = fmt::format("({}, 1) < (1, 1)", ordered);
    listed = fmt::format("({}, 1) IN ((1, 1), (2, 2))", listed);
    tables += fmt::format(", t{0} AS (SELECT 1 FROM t{1} a, t{1} b)", level + 1, level);
    sums = fmt::format("({})", sums);
    for (int term = 0; term < 30; ++term) sums += " + 1";
  }
  for (const std::string& sql : {"SELECT " + ordered, "SELECT " + listed, tables + " SELECT 1 FROM t30"})
    BOOST_TEST(contains(refusal_of(sql).message, "repeat this much"));
  BOOST_TEST(contains(refusal_of("SELECT " + sums).message, "levels of nesting"));
}

BOOST_AUTO_TEST_CASE(show_lists_what_is_like_its_pattern) {
  const auto shown = [](const std::string& script) {
    const RunReport report = run_on_pair(script);
    BOOST_TEST_REQUIRE(!report.refusal, report.verdict());
    std::vector<std::string> cells;
    for (const Row& row : report.steps.back().details->rows->rows) {
      for (const Value& value : row) cells.push_back(value.to_string());
    }
    return join(cells, " ");
  };
  BOOST_TEST(shown("CREATE TABLE a_1 (v INT); CREATE TABLE ab1 (v INT); SHOW TABLES LIKE 'a\\_%';") == "a_1");
  BOOST_TEST(shown("CREATE DATABASE shop; SHOW DATABASES LIKE 'sh%';") == "shop");
  BOOST_TEST(shown("SET binlog_format = ROW; SHOW VARIABLES LIKE 'BINLOG_F%';") == "binlog_format ROW");
  BOOST_TEST(shown("SET binlog_format = ROW; SHOW GLOBAL VARIABLES LIKE 'binlog_f%';") == "binlog_format STATEMENT");
  BOOST_TEST(shown("SHOW VARIABLES LIKE 'log_slave_updates';") == "log_slave_updates ON");
  BOOST_TEST(contains(shown("SHOW VARIABLES;"), "autocommit ON"));
}

BOOST_AUTO_TEST_CASE(quoted_text_reads_back_as_it_was) {
  BOOST_TEST(rc::check([](const std::string& text) {
    const auto value = sql::parse_stored_expression(sql::Text::of(quote_string(text)), {});
    const auto name = sql::parse_stored_expression(sql::Text::of(quote_identifier(text)), {});
    return value->expression.as<sql::Literal>()->text == text && name->expression.as<sql::ColumnRef>()->name == text;
  }));
}

BOOST_AUTO_TEST_CASE(any_soup_of_tokens_runs_or_is_refused) {
  const std::vector<std::string_view> words = split(
      "SELECT FROM t ( ) , * a 1 'x' = + NULL WHERE JOIN ON AS IN NOT @v COUNT UNION ORDER BY LIMIT SET VALUES", ' ');
  BOOST_TEST(rc::check([&words](const std::vector<std::uint8_t>& picks) {
    std::string sql = "CREATE TABLE t (a INT); SELECT";
    for (const std::uint8_t pick : std::span(picks).first(std::min<std::size_t>(picks.size(), 7)))
      sql.append(" ").append(words[pick % words.size()]);
    return run_scenario("test.sql", sql).status() != ExitStatus::fault;
  }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
