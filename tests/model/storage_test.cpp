#include <rapidcheck.h>

#include "model/storage/key_map.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

using Plain = std::map<Key, int>;

bool agrees(const KeyMap<int>& tree, const Plain& plain, const Key& probe) {
  Plain listed;
  tree.for_each([&listed](const Key& key, int value) { listed[key] = value; });
  const auto from = plain.lower_bound(probe);
  const auto first = tree.first_from(probe);
  const auto last = tree.last_before(probe);
  return listed == plain && tree.size() == plain.size() &&
         (from == plain.end() ? !first : first && *first.key == from->first) &&
         (from == plain.begin() ? !last : last && *last.key == std::prev(from)->first);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(storage)

BOOST_AUTO_TEST_CASE(the_tree_is_a_map_and_its_copies_stay_as_they_were) {
  BOOST_TEST(rc::check([](const std::vector<std::pair<std::uint16_t, bool>>& runs) {
    KeyMap<int> tree;
    Plain plain;
    for (const auto& [start, adds] : std::span(runs).first(std::min<std::size_t>(runs.size(), 6))) {
      const KeyMap<int> copy = tree;
      const Plain before = plain;
      for (int number = start % 900; number < start % 900 + 300; ++number) {
        const Key key = std::to_string(number);
        if (adds) {
          tree[key] = plain[key] = start;
        } else {
          tree.erase(key);
          plain.erase(key);
        }
      }
      RC_ASSERT(agrees(tree, plain, std::to_string(start)) && agrees(copy, before, "5"));
    }
  }));
}

BOOST_AUTO_TEST_CASE(a_snapshot_keeps_old_rows_in_every_index) {
  const RunReport report = run_on_pair(R"(
    m/w> CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k));
    m/w> INSERT INTO t VALUES (1, 10), (2, 20);
    m/r> START TRANSACTION WITH CONSISTENT SNAPSHOT;
    m/w> UPDATE t SET k = 11 WHERE id = 1;
    m/w> UPDATE t SET k = 12 WHERE id = 1;
    m/w> DELETE FROM t WHERE id = 2;
    m/w> INSERT INTO t VALUES (2, 5);
    m/r> SELECT id, k FROM t WHERE k > 0;
    .expect rows (1, 10), (2, 20)
    m/r> COMMIT;
    m/r> SELECT id, k FROM t WHERE k > 0;
    .expect rows (2, 5), (1, 12)
  )");
  BOOST_TEST(report.verdict() == "AS EXPECTED: 2 checks held over 10 statements");
}

BOOST_AUTO_TEST_CASE(a_constraint_that_comes_with_a_new_name_is_checked_against_the_rows) {
  check_holds(R"(
    CREATE TABLE p (a INT PRIMARY KEY);
    CREATE TABLE t (a INT, KEY (a));
    INSERT INTO t VALUES (1);
    ALTER TABLE t RENAME u, ADD CHECK (a > 5);
    .expect error 3819
    m/r> START TRANSACTION WITH CONSISTENT SNAPSHOT;
    m/w> DELETE FROM t;
    m/w> ALTER TABLE t RENAME u, ADD FOREIGN KEY (a) REFERENCES p (a);
    .expect no error
  )");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
