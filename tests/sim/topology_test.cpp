#include <sstream>

#include "reports/dot.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

std::string ring_of(int servers) {
  std::string declarations;
  std::string chain;
  for (int at = 0; at < servers; ++at) {
    declarations += fmt::format(".server r{}\n", at);
    chain += fmt::format("r{} -> ", at);
  }
  return declarations + ".replicate " + chain + "r0\n";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(topologies)

BOOST_AUTO_TEST_CASE(long_work_round_a_ring_is_not_a_loop) {
  std::string script = ring_of(5) + "CREATE TABLE t (v INT);\n.hold r1\n";
  for (int at = 0; at < 800; ++at) script += fmt::format("r{}> INSERT INTO t VALUES ({});\n", at % 5, at);
  BOOST_TEST(run_scenario("test.sql", script + ".release r1").verdict().starts_with("OK: every replica agrees"));
}

BOOST_AUTO_TEST_CASE(a_loop_names_its_cycle_and_reaches_no_verdict_on_what_it_feeds) {
  const RunReport report = run_scenario("test.sql", ".defaults binlog_format=STATEMENT\n" + ring_of(3) + R"(
    .server outside
    .replicate outside -> r1 channel=extra
    outside> CREATE TABLE IF NOT EXISTS t (v BIGINT); INSERT INTO t VALUES (1);
  )");
  const Finding loop = finding_of(report, FindingKind::loop);
  BOOST_TEST(detail_of(loop, "cycle") == "r0 -> r1 -> r2 -> r0");
  BOOST_TEST(loop.cause.rule == "origin-outside-ring");
  BOOST_TEST(contains(loop.cause.fix, "IGNORE_SERVER_IDS = (4)"));
  BOOST_TEST(report.findings.size() == 1U);
}

BOOST_AUTO_TEST_CASE(gtids_end_what_server_ids_would_not) {
  const std::string script =
      ring_of(2) + ".hold r0\nCREATE DATABASE IF NOT EXISTS d; SET GLOBAL server_id = 9;\n.release r0";
  BOOST_TEST(run_scenario("test.sql", script).loops);
  BOOST_TEST(is_sound(run_scenario("test.sql", script, {.options = {"gtid_mode=ON"}})));
}

BOOST_AUTO_TEST_CASE(a_replica_of_two_sources_holds_the_rows_of_both) {
  const std::string script = R"(
    .server other
    .replicate other -> s channel=second
    m> CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1);
    other> CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY); INSERT INTO t VALUES (2);
  )";
  BOOST_TEST(is_sound(run_on_pair(script)));
  BOOST_TEST(
      finding_of(run_on_pair(script + "s> DELETE FROM t WHERE id = 2;"), FindingKind::divergence).servers.front() ==
      "other");
}

BOOST_AUTO_TEST_CASE(past_a_blackhole_relay_a_replica_is_held_against_the_origin) {
  const std::string script =
      ".server leaf\n.replicate s -> leaf\nCREATE TABLE t (v TEXT);\n"
      "s> SET sql_log_bin = 0; ALTER TABLE t ENGINE=BLACKHOLE;\n";
  BOOST_TEST(is_sound(run_on_pair(script + "m> INSERT INTO t VALUES ('a');")));
  const Finding finding =
      finding_of(run_on_pair(script + "m> INSERT INTO t VALUES (UUID());"), FindingKind::divergence);
  BOOST_TEST(finding.servers == std::vector<std::string>({"m", "leaf"}));
}

BOOST_AUTO_TEST_CASE(filters_and_other_writers_are_named_as_causes) {
  const auto rule = [](const std::string& script, const std::string& options, FindingKind kind) {
    return finding_of(run_on_pair("CREATE DATABASE a; CREATE DATABASE b;" + script, "STATEMENT", options), kind)
        .cause.rule;
  };
  BOOST_TEST(rule("CREATE TABLE a.t (v INT);", "replicate_ignore_db=a", FindingKind::replication_stopped) ==
             "replication-filter");
  BOOST_TEST(rule("CREATE TABLE a.t (v INT);", "replicate_rewrite_db=a->b", FindingKind::schema_difference) ==
             "rewrite-db");
  BOOST_TEST(rule("s> CREATE TABLE t (v INT); m> CREATE TABLE t (v INT);", "", FindingKind::replication_stopped) ==
             "table-exists");
  BOOST_TEST(rule("\n.replicate s -> m\nCREATE TABLE t (id SERIAL);\n.hold m\ns> INSERT INTO t VALUES (); m> INSERT "
                  "INTO t VALUES ();",
                  "", FindingKind::replication_stopped) == "writes-crossed");
}

BOOST_AUTO_TEST_CASE(the_drawing_puts_findings_on_links_and_keeps_text_as_text) {
  const std::array reports{run_on_pair("CREATE TABLE `a\"&\\` (v TEXT); INSERT INTO `a\"&\\` VALUES (UUID());")};
  std::ostringstream out;
  write_dot(out, reports);
  BOOST_TEST(contains(out.str(), R"(0->1 [label="file position\ndivergence: test.a\"&amp;\\", color=red)"), out.str());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
