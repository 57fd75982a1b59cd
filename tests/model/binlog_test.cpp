#include <rapidcheck.h>

#include "tests/support.hpp"

namespace replsim::test {
namespace {

/// A statement on an InnoDB or MyISAM table, or the start or end of a transaction, picked by a number.
std::string random_statement(std::uint16_t pick) {
  const std::string table = pick % 2 == 0 ? "t" : "n";
  const int id = pick / 32 % 5;
  switch (pick / 2 % 9) {
    case 0: return "BEGIN;";
    case 1: return "COMMIT;";
    case 2: return "ROLLBACK;";
    case 3: return fmt::format("INSERT INTO {} VALUES ({}, UUID()), ({}, 'x');", table, id + 5, id);
    case 4: return fmt::format("REPLACE INTO {} VALUES ({}, SYSDATE(6));", table, id);
    case 5: return fmt::format("UPDATE {} SET id = id + 1 WHERE id >= {};", table, id);
    case 6: return fmt::format("DELETE FROM {} LIMIT 1;", table);
    case 7: return fmt::format("INSERT IGNORE INTO {} SELECT * FROM {};", table, table == "t" ? "n" : "t");
    default: return table == "t" ? "SAVEPOINT p;" : "ROLLBACK TO p;";
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(binlog)

BOOST_AUTO_TEST_CASE(row_logging_keeps_any_workload_consistent) {
  BOOST_TEST(rc::check([](const std::vector<std::uint16_t>& picks) {
    std::string script =
        "CREATE TABLE t (id INT PRIMARY KEY, v TEXT); CREATE TABLE n (id INT PRIMARY KEY, v TEXT) ENGINE=MyISAM;";
    for (const std::uint16_t pick : picks) script += random_statement(pick);
    const RunReport report = run_on_pair(script, "ROW");
    RC_ASSERT(contains(report.verdict(), " s agrees with m"));
  }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
