#include <rapidcheck.h>

#include "tests/support.hpp"

namespace replsim::test {
namespace {

const std::string table =
    "CREATE TABLE t (id INT PRIMARY KEY, v INT, KEY (v)); INSERT INTO t VALUES (2, 2), (4, 4), (6, 6);\n";

/// A statement of one of three connections, picked by a number. None is unsafe.
std::string locking_statement(std::uint16_t pick) {
  const std::string prompt = fmt::format("m/c{}> ", pick % 3);
  const int key = pick / 30 % 8;
  switch (pick / 3 % 10) {
    case 0:
    case 1: return prompt + "BEGIN;\n";
    case 2: return prompt + "COMMIT;\n";
    case 3: return prompt + "ROLLBACK;\n";
    case 4: return prompt + fmt::format("INSERT INTO t VALUES ({0}, {0});\n", key);
    case 5: return prompt + fmt::format("UPDATE t SET v = v + 1 WHERE id >= {};\n", key);
    case 6: return prompt + fmt::format("UPDATE t SET v = v * 2 % 7 WHERE v = {};\n", key);
    case 7: return prompt + fmt::format("DELETE FROM t WHERE v < {} AND v > 2;\n", key);
    case 8: return prompt + fmt::format("INSERT INTO t SELECT {}, COUNT(*) FROM t;\n", key);
    default: return prompt + fmt::format("SELECT * FROM t WHERE id = {} FOR UPDATE;\n", key);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(locks)

BOOST_AUTO_TEST_CASE(locks_make_statements_in_commit_order_give_the_same_rows) {
  BOOST_TEST(rc::check([](const std::vector<std::uint16_t>& picks, bool is_mariadb) {
    std::string script = (is_mariadb ? ".profile mariadb-10.11\n" : "") + table;
    for (const std::uint16_t pick : picks) script += locking_statement(pick);
    RC_ASSERT(contains(run_on_pair(script).verdict(), " s agrees with m"));
  }));
}

BOOST_AUTO_TEST_CASE(a_wait_ends_when_its_timeout_has_passed) {
  check_holds(table + R"(
    m/a> BEGIN; DELETE FROM t WHERE id = 2;
    m/b> UPDATE t SET v = 0;
    .expect error 1205
    m/c> SET innodb_lock_wait_timeout = 90; DELETE FROM t WHERE id = 2;
    .expect wait
    .expect no error
    .advance 50s
    m/a> ROLLBACK;
  )");
}

BOOST_AUTO_TEST_CASE(a_cycle_through_row_and_metadata_locks_is_left_to_time_out) {
  check_holds(table + R"(
    CREATE TABLE u (v INT);
    m/a> BEGIN; DELETE FROM t WHERE id = 2;
    m/b> BEGIN; SELECT * FROM u; DELETE FROM t WHERE id = 2;
    .expect error 1205
    m/c> DROP TABLE u;
    .expect wait
    m/a> SELECT * FROM u;
    .expect error 1146
  )");
}

BOOST_AUTO_TEST_CASE(an_applier_waits_for_a_client_and_gives_up_after_its_retries) {
  check_holds(table + R"(
    s/a> BEGIN; SELECT * FROM t FOR UPDATE;
    m> DELETE FROM t;
    .advance 9m
    .expect replica running
    .expect replica behind
    .advance 1m
    .expect replica stopped 1205
    s/a> COMMIT; START REPLICA;
    .expect consistent
  )");
}

BOOST_AUTO_TEST_CASE(a_connection_that_is_lost_while_it_waits_changes_nothing) {
  check_holds(table + R"(
    m/a> BEGIN; DELETE FROM t WHERE id = 6;
    m/b> UPDATE t SET v = 0;
    .expect error 2013
    .disconnect m/b
    m/a> COMMIT; SELECT v FROM t;
    .expect rows (2), (4)
  )");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
