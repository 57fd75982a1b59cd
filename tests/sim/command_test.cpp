#include <fstream>

#include "tests/commands.hpp"

namespace replsim::test {
namespace {

std::string demo() { return root / "scenarios/demo.sql"; }

}  // namespace

BOOST_AUTO_TEST_SUITE(commands)

BOOST_AUTO_TEST_CASE(the_readme_shows_what_the_demo_prints) {
  const Ran ran = run({"run", demo()});
  BOOST_TEST(ran.status == 1);
  BOOST_TEST(ran.out.starts_with("DIVERGED"));
  BOOST_TEST(contains(read_text(root / "README.md"), ran.out), ran.out);
}

BOOST_AUTO_TEST_CASE(all_being_well_takes_one_line) {
  const Ran ran = run({"run", "--set", "binlog_format=ROW", demo()});
  BOOST_TEST(ran.status == 0);
  BOOST_TEST(ran.out == "OK: replica agrees with source after 3 statements\n");
  BOOST_TEST(contains(run({"run", demo()}, true).out, "\x1b["));
}

BOOST_AUTO_TEST_CASE(bad_arguments_exit_2) {
  BOOST_TEST(run({}).status == 2);
  BOOST_TEST(run({"run", demo(), "--profile", "mysql-3"}).status == 2);
  BOOST_TEST(contains(run({"run", demo(), "--set", "binlog_formt=ROW"}).err, "did you mean binlog_format?"));
  BOOST_TEST(run({"run", demo(), "--junit", "/no/such/folder/out.xml"}).status == 2);
}

BOOST_AUTO_TEST_CASE(the_binlog_reads_like_mysqlbinlog) {
  BOOST_TEST(contains(run({"run", demo(), "--binlog"}).out, "UPDATE users SET token = UUID()\n/*!*/;"));
  BOOST_TEST(contains(run({"run", demo(), "--binlog", "--set", "binlog_format=ROW"}).out,
                      "### INSERT INTO `test`.`users`\n### SET\n###   @1=1\n###   @2=NULL"));
}

BOOST_AUTO_TEST_CASE(several_files_come_in_order_and_their_text_stays_text) {
  const std::filesystem::path hostile = std::filesystem::current_path() / "hostile.sql";
  const std::filesystem::path junit = std::filesystem::current_path() / "hostile.xml";
  std::ofstream(hostile) << "CREATE TABLE t (v TEXT);\nreplica> INSERT INTO t VALUES ('<b>&\x1b[2J');";
  const Ran ran = run({"run", hostile, "missing.sql", demo(), "--junit", junit});
  BOOST_TEST(ran.status == 2);
  BOOST_TEST(ran.out.find("hostile.sql: DIVERGED") < ran.out.find("demo.sql: DIVERGED"));
  BOOST_TEST(!contains(ran.out, "\x1b"));
  const std::string xml = read_text(junit);
  BOOST_TEST(contains(xml, R"(tests="3" failures="2" errors="1")"));
  BOOST_TEST(contains(xml, "&lt;b&gt;&amp;\\x1B"));
  std::filesystem::remove(hostile);
  std::filesystem::remove(junit);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
