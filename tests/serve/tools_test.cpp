#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "sim/io/input_file.hpp"
#include "tests/commands.hpp"
#include "tests/process.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

/// `./dev` puts MySQL 8.4 there, where it can.
std::filesystem::path mysql_folder() {
  const char* named = std::getenv("REPLSIM_MYSQL");
  return named != nullptr ? named : root / "build" / "mysql-8.4";
}

boost::test_tools::assertion_result has_mysql(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(std::filesystem::exists(mysql_folder() / "bin" / "mysqld"));
  result.message() << "MySQL 8.4 is not in " << mysql_folder();
  return result;
}

/// The script has the program as `replsim`, the folder of the tools' scripts as $tools, and the example as $example.
Finished in_shell(const Scratch& scratch, const std::string& script) {
  return run_shell_script(scratch.path(""),
                          fmt::format("replsim() {{ '{}' \"$@\"; }}; tools='{}'; example='{}'; mysql='{}'\n{}",
                                      REPLSIM_PROGRAM, (root / "tests/serve/tools").string(),
                                      (root / "docs/examples/failover").string(), mysql_folder().string(), script));
}

/// The tool must succeed and leave a sound fleet, and the saved session must run to the same verdict.
void check_tool(std::string_view profile, std::string_view command) {
  const Scratch scratch;
  const Finished served = in_shell(
      scratch, fmt::format("replsim serve $tools/fleet.sql --profile {} --save saved.sql -- {}", profile, command));
  BOOST_TEST_REQUIRE(served.status == 0, served.out);
  const Ran again = run({"run", scratch.path("saved.sql")});
  const std::string_view verdict = split(again.out, '\n').front();
  BOOST_TEST((verdict.starts_with("OK: ") && contains(served.out, verdict)), again.out << again.err << served.out);
}

BOOST_AUTO_TEST_SUITE(tools)

BOOST_AUTO_TEST_CASE(pymysql) {
  for (const char* profile : {"mysql-8.4", "mariadb-10.11"}) check_tool(profile, "/usr/bin/python3 $tools/driver.py");
}

BOOST_AUTO_TEST_CASE(mariadb_client_and_dump) {
  check_tool("mariadb-10.11", "bash $tools/dump.sh mariadb mariadb-dump --master-data=2 --gtid");
}

BOOST_AUTO_TEST_CASE(mysql_client_and_dump, *boost::unit_test::precondition(has_mysql)) {
  check_tool("mysql-8.4",
             "bash $tools/dump.sh $mysql/bin/mysql $mysql/bin/mysqldump --source-data=2 --set-gtid-purged=OFF");
}

BOOST_AUTO_TEST_CASE(percona_toolkit) {
  for (const char* profile : {"mysql-5.7", "mariadb-10.11"}) check_tool(profile, "bash $tools/toolkit.sh");
}

BOOST_AUTO_TEST_CASE(mha_switchover) { check_tool("mysql-5.7", "bash $tools/mha.sh"); }

BOOST_AUTO_TEST_CASE(real_mariadb_replica) { check_tool("mariadb-10.11", "bash $tools/real_replica.sh /usr"); }

BOOST_AUTO_TEST_CASE(real_mysql_replica, *boost::unit_test::precondition(has_mysql)) {
  check_tool("mysql-8.4", "bash $tools/real_replica.sh $mysql");
}

BOOST_AUTO_TEST_CASE(trials_tell_the_naive_script_from_the_careful_one) {
  const Scratch scratch;
  const Finished naive =
      in_shell(scratch, "replsim serve $example/fleet.sql --trials 10 --json --save harm.sql -- $example/naive.sh");
  BOOST_TEST_REQUIRE(naive.status == 1, naive.out);
  const auto report = nlohmann::json::parse(naive.out);
  BOOST_TEST(report["state"].size() == 1U);
  BOOST_TEST(report["run"]["findings"][0]["kind"] == "lost-write");
  BOOST_TEST(run({"run", scratch.path("harm.sql")}).out.starts_with(report["run"]["verdict"].get<std::string>()));
  const Finished careful = in_shell(scratch, "replsim serve $example/fleet.sql --trials 20 -- $example/careful.sh");
  BOOST_TEST(careful.status == 0, careful.out);
}

/// Making the old primary read-only is not enough, since its replica may not have caught up.
BOOST_AUTO_TEST_CASE(trials_keep_writing_while_a_switchover_runs) {
  const Scratch scratch;
  scratch.write(
      "pair.sql",
      ".defaults gtid_mode=ON\n.server m\n.server a read_only=ON replicate_do_db=test\n.replicate m -> a\nm> DO 0;\n");
  scratch.write(
      "hasty.sh",
      "on() { mariadb --defaults-file=$REPLSIM_OPTION_FILE --defaults-group-suffix=_$1 -e \"$2\"; }\n"
      "on m 'SET GLOBAL super_read_only = ON'\non a 'STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF'\n");
  const Finished served = in_shell(scratch, "replsim serve pair.sql --trials 10 -- bash hasty.sh");
  BOOST_TEST((served.status == 1 && contains(served.out, "lost-write")), served.out);
}

/// With workers, that state means only that each transaction has been handed to one.
BOOST_AUTO_TEST_CASE(a_coordinator_has_read_all_relay_log_before_its_workers_commit) {
  const Scratch scratch;
  scratch.write("held.sql", "CREATE TABLE t (id INT PRIMARY KEY);\n.hold replica applier\nINSERT INTO t VALUES (1);\n");
  scratch.write(
      "state.sh",
      "mariadb --defaults-file=$REPLSIM_OPTION_FILE --defaults-group-suffix=_replica -e 'SHOW REPLICA STATUS'\n");
  for (const int workers : {0, 4}) {
    const Finished served = in_shell(
        scratch, fmt::format("replsim serve held.sql --set replica_parallel_workers={} -- bash state.sh", workers));
    BOOST_TEST(contains(served.out, workers == 0 ? "Reading event from the relay log" : "has read all relay log"),
               served.out);
  }
}

BOOST_AUTO_TEST_CASE(a_command_that_fails_or_hangs_is_a_fault) {
  const Scratch scratch;
  BOOST_TEST(contains(in_shell(scratch, "replsim serve $example/fleet.sql --trials 1 -- false").out,
                      "The command itself failed: false exited with status 1."));
  for (const auto& [command, verdict] :
       {std::pair{"-- false", "COMMAND FAILED: false exited with status 1"},
        {"--timeout 1 -- sleep 600", "COMMAND FAILED: sleep had not ended after 1 second"}}) {
    const Finished served = in_shell(scratch, fmt::format("replsim serve {}", command));
    BOOST_TEST((served.status == 1 && served.out.starts_with(verdict)), served.out);
  }
  BOOST_TEST(in_shell(scratch, "replsim serve -- no-such-program").status == 2);
  BOOST_TEST(in_shell(scratch, "replsim serve --save nowhere/x.sql -- touch ran; test -e ran").status == 1);
}

BOOST_AUTO_TEST_CASE(it_announces_faults_and_reports_on_an_interrupt) {
  const Scratch scratch;
  const Finished served = in_shell(scratch, fmt::format(R"sh(
    mkfifo typed printed
    '{}' serve --json --set binlog_format=STATEMENT --save saved.sql --html page.html --junit junit.xml <typed >printed 2>answers &
    exec 3>typed 4<printed
    read -r addresses <&4
    options=$(grep -oP '"option_file":"\K[^"]+' <<<"$addresses")
    echo "$addresses"; stat -c %a "$options"
    mariadb --defaults-file="$options" test -e "CREATE USER u IDENTIFIED BY 'my-secret'; CREATE TABLE t (v TEXT)"
    echo "source> INSERT INTO t VALUES (UUID());" >&3
    read -r finding <&4; echo "$finding"
    kill -INT $!; cat <&4; wait $!; echo $?; test ! -e "$options")sh",
                                                        REPLSIM_PROGRAM));
  BOOST_TEST_REQUIRE(served.status == 0, served.out);
  const std::vector<std::string_view> lines = split(served.out, '\n');
  const auto addresses = nlohmann::json::parse(lines.at(0));
  BOOST_TEST(addresses["servers"]["replica"]["host"] == "127.0.0.1");
  BOOST_TEST(lines.at(1) == "600");
  BOOST_TEST(nlohmann::json::parse(lines.at(2))["finding"]["kind"] == "divergence");
  BOOST_TEST(lines.at(4) == "1");
  const auto again = nlohmann::json::parse(run({"run", "--json", scratch.path("saved.sql")}).out)["findings"][0];
  const auto found = nlohmann::json::parse(lines.at(3))["findings"][0];
  for (const char* field : {"kind", "summary", "line"}) BOOST_TEST(again.at(field) == found.at(field));
  for (const char* name : {"saved.sql", "page.html", "junit.xml"}) {
    const std::string text = read_text(scratch.path(name));
    BOOST_TEST((contains(text, "UUID()") && !contains(text, "my-secret") &&
                !contains(text, addresses["password"].get<std::string>())),
               name);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace

}  // namespace replsim::test
