#include "model/sql/parse.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

std::string run(World& world, const std::string& sql, std::string_view connection = "c") {
  const std::optional<Outcome> outcome =
      world.execute({0, connection}, sql::parse(sql::Text::of(sql), world.dialect({0, connection})), 0);
  if (!outcome) return "waits";
  return outcome->result.rows ? outcome->result.rows->rows.at(0)[0].to_string() : outcome->error.message;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(world)

BOOST_AUTO_TEST_CASE(a_copy_goes_its_own_way_even_in_mid_transaction) {
  World original;
  original.add_server("m", Configuration(1, Policy::named("mysql-8.4")));
  for (const char* sql : {"CREATE TABLE t (v INT)", "INSERT INTO t VALUES (1)", "BEGIN", "UPDATE t SET v = 2"})
    BOOST_TEST(run(original, sql).empty());
  World copy = original;
  run(copy, "ROLLBACK");
  run(original, "COMMIT");
  BOOST_TEST(run(copy, "SELECT v FROM t") == "1");
  BOOST_TEST(run(original, "SELECT v FROM t") == "2");
  BOOST_TEST(original.server(0).binlog.groups.size() == copy.server(0).binlog.groups.size() + 1);
}

BOOST_AUTO_TEST_CASE(a_copy_has_its_own_statement_waiting_in_mid_scan) {
  World original;
  original.add_server("m", Configuration(1, Policy::named("mysql-8.4")));
  for (const char* sql : {"CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1), (2, 1)", "BEGIN",
                          "UPDATE t SET v = 5 WHERE id = 2"})
    BOOST_TEST(run(original, sql).empty());
  BOOST_TEST(run(original, "UPDATE t SET v = v * 10", "waiter") == "waits");
  for (const auto& [end, sum] : {std::pair{"COMMIT", "60"}, {"ROLLBACK", "20"}}) {
    World copy = original;
    run(copy, end);
    BOOST_TEST(copy.resume({0, "waiter"}).has_value());
    BOOST_TEST(run(copy, "SELECT SUM(v) FROM t") == sum);
  }
}

BOOST_AUTO_TEST_CASE(the_model_has_no_io_clock_thread_or_upward_include) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / "model")) {
    const std::string text = entry.is_regular_file() ? read_text(entry.path()) : "";
    for (const char* banned :
         {"stream>", "<random>", "<thread>", "<filesystem>", "tbb", "_clock::now", "\"sim/", "\"reports/"}) {
      BOOST_TEST(!contains(text, banned), entry.path() << " has " << banned);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
