#include "model/sql/parse.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

std::string run(World& world, const std::string& sql) {
  const Outcome outcome = world.execute(0, "c", sql::parse(sql::Text::of(sql), world.dialect(0, "c")), 0);
  return outcome.result.rows ? outcome.result.rows->rows.at(0)[0].to_string() : outcome.error.message;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(world)

BOOST_AUTO_TEST_CASE(a_copy_goes_its_own_way_even_in_mid_transaction) {
  World original;
  original.add_server(Server("m", 1, Policy::named("mysql-8.4")));
  for (const char* sql : {"CREATE TABLE t (v INT)", "INSERT INTO t VALUES (1)", "BEGIN", "UPDATE t SET v = 2"})
    BOOST_TEST(run(original, sql).empty());
  World copy = original;
  run(copy, "ROLLBACK");
  run(original, "COMMIT");
  BOOST_TEST(run(copy, "SELECT v FROM t") == "1");
  BOOST_TEST(run(original, "SELECT v FROM t") == "2");
  BOOST_TEST(original.server(0).binlog.groups.size() == copy.server(0).binlog.groups.size() + 1);
}

BOOST_AUTO_TEST_CASE(the_model_has_no_io_clock_thread_or_upward_include) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / "model")) {
    const std::string text = entry.is_regular_file() ? Sources::read(entry.path()) : "";
    for (const char* banned :
         {"stream>", "<random>", "<thread>", "<filesystem>", "tbb", "_clock::now", "\"sim/", "\"reports/"}) {
      BOOST_TEST(!contains(text, banned), entry.path() << " has " << banned);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
