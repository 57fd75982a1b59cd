#include <boost/test/unit_test.hpp>

#include "sim/io/input_file.hpp"
#include "tests/mysqltest/support.hpp"

namespace replsim::test {
namespace {

/// The verdict on the test that the scenario is written as, or else why it is not written.
std::string verdict_of_export(const std::string& scenario, const std::string& profile = "mariadb-10.11") {
  const Scratch scratch;
  const Ran ran = run({"run", scratch.write("a.sql", scenario), "--profile", profile, "--mtr", scratch.path("a.test")});
  if (!std::filesystem::exists(scratch.path("a.test"))) return ran.err;
  return run_file(scratch.path("a.test"), on_release(profile)).verdict();
}

BOOST_AUTO_TEST_SUITE(mysqltest_export)

BOOST_AUTO_TEST_CASE(the_test_fails_just_where_the_scenario_has_a_fault) {
  const std::string tokens = "CREATE TABLE t (a CHAR(36));\nINSERT INTO t VALUES (UUID());\n";
  const std::string stop =
      "CREATE TABLE t (a INT PRIMARY KEY);\nreplica> SET sql_log_bin = 0; INSERT INTO t VALUES (1);\nsource> INSERT "
      "INTO t VALUES (1);\n";
  for (const char* profile : {"mariadb-10.11", "mysql-5.7", "mysql-8.4"}) {
    BOOST_TEST(contains(verdict_of_export(".defaults binlog_format=STATEMENT\n" + tokens, profile),
                        "server_1:test.t differs from server_2:test.t"));
    BOOST_TEST(verdict_of_export(".defaults binlog_format=ROW\n" + tokens, profile) == "PASSED in row");
    BOOST_TEST(contains(verdict_of_export(stop, profile), "Last_SQL_Errno is 1062 on server_2"));
  }
}

BOOST_AUTO_TEST_CASE(the_plugins_that_it_needs_are_asked_for) {
  const Scratch scratch;
  run({"run", "missing-partition", "--profile", "mariadb-10.11", "--mtr", scratch.path("a.test")});
  const std::string text = read_text(scratch.path("a.test"));
  BOOST_TEST((contains(text, "include/have_partition.inc") && !contains(text, "have_blackhole")), text);
}

BOOST_AUTO_TEST_CASE(waits_errors_options_restarts_and_files_are_written) {
  const std::string scenario = R"(.defaults binlog_format=ROW local_infile=ON
.server a
.server b replicate_ignore_db=x
.server c read_only=ON
.replicate a -> b -> c
.file rows.txt
7
.end
a> CREATE TABLE t (id INT PRIMARY KEY, note TEXT);
a/one> BEGIN; INSERT INTO t VALUES (1, 'costs $5; it''s \\ |');
a/two> INSERT INTO t VALUES (1, NULL);
a/one> COMMIT;
LOAD DATA INFILE 'rows.txt' INTO TABLE t (id);
.restart b
.mark m a
c> STOP REPLICA;
CHANGE MASTER TO MASTER_HOST = 'a', MASTER_LOG_FILE = '${m.file}', MASTER_LOG_POS = ${m.pos};
START REPLICA;
a> INSERT INTO t VALUES (2, NULL);
)";
  for (const char* profile : {"mariadb-10.11", "mysql-8.4"})
    BOOST_TEST(verdict_of_export(scenario, profile).starts_with("PASSED in row"), verdict_of_export(scenario, profile));
}

BOOST_AUTO_TEST_CASE(a_step_that_mysqltest_lacks_is_named) {
  BOOST_TEST(contains(verdict_of_export("SELECT 1;\n.cut source -> replica\n"),
                      "a.sql:2:1: cannot be written as a test: mysqltest has nothing like .cut"));
  BOOST_TEST(contains(verdict_of_export("SELECT 1;\n.powerloss source\n"), "a.sql:2:1: cannot be written as a test"));
  BOOST_TEST(contains(verdict_of_export("SELECT 1 /* it's */ + 2;\n"), "would not read this statement"));
  BOOST_TEST(contains(verdict_of_export(".defaults binlog_format=STATEMENT\nCREATE TABLE t (a INT, b TEXT "
                                        "INVISIBLE);\nINSERT INTO t (b) VALUES (UUID());\n"),
                      "no standard include would see its fault"));
}

BOOST_AUTO_TEST_CASE(counterexamples_and_traces_are_written) {
  const Scratch scratch;
  const std::string test = scratch.path("a.test");
  const auto check = [&](std::vector<std::string> command, const std::string& profile) {
    command.insert(command.end(), {"--mtr", test});
    const Ran ran = run(command);
    BOOST_TEST_REQUIRE(std::filesystem::exists(test), ran.err);
    BOOST_TEST(run_file(test, on_release(profile)).verdict().starts_with("FAILED"), read_text(test));
    std::filesystem::remove(test);
  };
  check({"explore", (root / "tests/scenarios/counter-in-myisam.sql").string(), "--set", "binlog_format=STATEMENT"},
        "mysql-8.4");
  check({"policy", "trace", "B T N 2:U C", "--profile", "mysql-8.4", "--set", "binlog_format=STATEMENT"}, "mysql-8.4");
  check({"policy", "diff", "mysql-5.1.37", "mysql-5.1.40", "--depth", "3"}, "mysql-5.1.40");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
