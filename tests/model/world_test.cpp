#include "model/sql/parse.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

StepResult submit(World& world, const std::string& sql, std::string_view connection = "c") {
  return world.apply(RunStatement{{0, connection}, sql::parse(sql::Text::of(sql), world.dialect({0, connection}))});
}

World world_after(std::initializer_list<const char*> statements) {
  World world;
  world.add_server("m", Configuration(1, Policy::named("mysql-8.4")));
  for (const char* sql : statements) BOOST_TEST((submit(world, sql).status() == StepResult::Status::done), sql);
  return world;
}

std::string run(World& world, const std::string& sql, std::string_view connection = "c") {
  const std::optional<Outcome> outcome = submit(world, sql, connection).outcome();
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

BOOST_AUTO_TEST_CASE(a_step_that_is_blocked_says_why) {
  World world =
      world_after({"CREATE TABLE t (id INT PRIMARY KEY)", "DO GET_LOCK('a', 0)", "BEGIN", "INSERT INTO t VALUES (1)"});
  BOOST_TEST((submit(world, "SELECT 1 / (SELECT id FROM t FOR UPDATE)", "row").wait_reason() == WaitReason::lock));
  BOOST_TEST((submit(world, "DROP TABLE t", "metadata").wait_reason() == WaitReason::lock));
  BOOST_TEST((submit(world, "DO GET_LOCK('a', 9)", "named").wait_reason() == WaitReason::function));
  BOOST_TEST((submit(world, "INSERT INTO t VALUES (1)").status() == StepResult::Status::failed));
  world.set_held({0, "c"}, true);
  BOOST_TEST((submit(world, "ROLLBACK").wait_reason() == WaitReason::held_rollback));
}

BOOST_AUTO_TEST_CASE(an_unsupported_statement_is_undone_alone) {
  World world = world_after(
      {"CREATE TABLE t (v INT)",
       "CREATE FUNCTION f(x INT) RETURNS INT DETERMINISTIC BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION RETURN 0; "
       "IF x = 3 THEN DO AES_ENCRYPT('a', 'b'); END IF; RETURN x; END",
       "BEGIN", "INSERT INTO t VALUES (1)"});
  BOOST_TEST((submit(world, "INSERT INTO t VALUES (f(2)), (f(3))").status() == StepResult::Status::unsupported));
  BOOST_TEST(run(world, "INSERT INTO t VALUES (f(4))").empty());
  BOOST_TEST(run(world, "COMMIT").empty());
  BOOST_TEST(run(world, "SELECT GROUP_CONCAT(v) FROM t", "other") == "1,4");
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
    BOOST_TEST(copy.perform(ResumeStatement{{0, "waiter"}}).has_value());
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

BOOST_AUTO_TEST_CASE(replicas_read_only_what_a_real_event_carries) {
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(root / "model/replication")) {
    const std::string text = read_text(entry.path());
    for (const char* banned : {"source_definition", "notes."})
      BOOST_TEST(!contains(text, banned), entry.path() << " has " << banned);
    ++files;
  }
  BOOST_TEST(files > 0U);
}

BOOST_AUTO_TEST_CASE(a_source_stamps_each_group_with_the_last_that_wrote_one_of_its_keys) {
  const World world =
      world_after({"CREATE TABLE t (id INT PRIMARY KEY, u INT UNIQUE)", "CREATE TABLE keyless (v INT)",
                   "INSERT INTO t VALUES (1, 1)", "INSERT INTO t VALUES (2, 2)", "DELETE FROM t WHERE id = 1",
                   "INSERT INTO keyless VALUES (1)", "INSERT INTO t VALUES (3, 1)", "INSERT INTO t VALUES (4, NULL)"});
  std::vector<std::uint32_t> stamps;
  for (std::uint32_t at = 0; at < world.server(0).binlog.groups.size(); ++at)
    stamps.push_back(world.group({0, at}).last_committed);
  BOOST_TEST(stamps == (std::vector<std::uint32_t>{0, 1, 2, 2, 3, 5, 5, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
