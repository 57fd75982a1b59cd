#include <boost/test/unit_test.hpp>

#include "tests/support.hpp"

namespace replsim::test {
namespace {

constexpr std::string_view fleet_text = R"(.defaults gtid_mode=ON
.server m
.server a read_only=ON
.server b read_only=ON
.replicate m -> a
.replicate m -> b
m> CREATE TABLE t (id INT PRIMARY KEY);
.serve ports=1,2,3 password=pw
)";

constexpr std::string_view promote_a = "a> STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF;\n";

std::string point_at(std::string_view replica, int port, std::string_view more = "") {
  return fmt::format(
      "{}> STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = {}, "
      "SOURCE_AUTO_POSITION = 1{}; START REPLICA;\n",
      replica, port, more);
}

/// The rule of each fault.
template <typename... Parts>
std::string faults_after(const Parts&... parts) {
  std::string text(fleet_text);
  ((text += parts), ...);
  const RunReport report = run_scenario("test.sql", text);
  BOOST_TEST_REQUIRE((!report.refusal && report.error_count == 0), report.verdict() << text);
  std::vector<std::string> rules;
  for (const Finding& finding : report.findings) {
    if (finding.is_fault)
      rules.push_back(finding.cause.rule + (finding.error != 0 ? fmt::format(":{}", finding.error) : ""));
  }
  return join(rules, " ");
}

BOOST_AUTO_TEST_SUITE(judgement)

BOOST_AUTO_TEST_CASE(sound_failovers_and_switchovers_pass) {
  BOOST_TEST(faults_after(".judge\n") == "");
  BOOST_TEST(faults_after(".crash m\n", promote_a, point_at("b", 2), ".judge\n") == "");
  BOOST_TEST(faults_after("m> SET GLOBAL read_only = ON;\n", promote_a, point_at("b", 2),
                          point_at("m", 2, ", SOURCE_USER = 'root', SOURCE_PASSWORD = 'pw'"),
                          "a> INSERT INTO t VALUES (1);\n.judge\n") == "");
  BOOST_TEST(faults_after(
                 "a> SET GLOBAL read_only = OFF; SET GLOBAL read_only = ON;\nm> INSERT INTO t VALUES (1);\n.judge\n") ==
             "");
}

BOOST_AUTO_TEST_CASE(each_slip_of_a_script_is_named) {
  BOOST_TEST(faults_after(".crash m\n.judge\n") == "follows-dead-source follows-dead-source");
  BOOST_TEST(faults_after(".crash m\n", promote_a, ".judge\n") == "follows-dead-source");
  BOOST_TEST(faults_after(".crash m\n", promote_a, point_at("b", 9), ".judge\n") == "unknown-source");
  BOOST_TEST(faults_after(".crash m\n", promote_a, point_at("b", 2), "b> STOP REPLICA;\n.judge\n") == "left-stopped");
  BOOST_TEST(faults_after(".crash m\na> STOP REPLICA;\n", point_at("b", 2), ".judge\n") == "primary-read-only");
  BOOST_TEST(faults_after(promote_a, point_at("b", 2), ".judge\n") == "split-brain");
  BOOST_TEST(faults_after(promote_a, point_at("b", 2), "m> INSERT INTO t VALUES (1); SET GLOBAL read_only = ON;\n") ==
             "old-primary-not-fenced");
  BOOST_TEST(faults_after(".hold a applier\nm> INSERT INTO t VALUES (1);\n.crash m\n", promote_a) ==
             "promoted-without-draining");
}

BOOST_AUTO_TEST_CASE(a_receiver_logs_in_as_a_client_does) {
  const std::string account = "m> CREATE USER repl IDENTIFIED BY 'right';\n";
  const auto as_repl = [](std::string_view password) {
    return point_at("a", 1, fmt::format(", SOURCE_USER = 'repl', SOURCE_PASSWORD = '{}'", password));
  };
  BOOST_TEST(faults_after(account, as_repl("wrong")) == "receiver-refused:1045");
  BOOST_TEST(faults_after(account, as_repl("right")) == "receiver-refused:13120");
  BOOST_TEST(faults_after(account, as_repl("right"), "m> GRANT REPLICATION SLAVE ON *.* TO repl;\n.advance 60s\n") ==
             "");
  BOOST_TEST(faults_after("a> STOP REPLICA; RESET REPLICA ALL;\n", point_at("a", 1)) == "receiver-refused:13117");
}

BOOST_AUTO_TEST_CASE(a_trim_keeps_what_a_replica_needs_and_what_was_found) {
  const std::string trims = ".trim\nm> INSERT INTO t VALUES (8);\n.trim\nm> INSERT INTO t VALUES (9);\n.trim\n";
  BOOST_TEST(faults_after("a> STOP REPLICA;\nm> INSERT INTO t VALUES (1);\n", trims, "a> START REPLICA;\n") == "");
  const std::string drift = "a> SET sql_log_bin = 0; INSERT INTO t VALUES (1);\n";
  BOOST_TEST(faults_after(drift, trims) == faults_after(drift));
  const std::string loss = fmt::format(".cut m -> a\n.cut m -> b\nm> INSERT INTO t VALUES (1);\n.crash m\n{}{}",
                                       promote_a, point_at("b", 2));
  BOOST_TEST(faults_after(loss, ".trim\na> INSERT INTO t VALUES (2);\n.trim\n.trim\n") == "asynchronous-replication");
}

BOOST_AUTO_TEST_CASE(half_a_transaction_moves_only_the_read_position) {
  const RunReport report = run_scenario(
      "test.sql", std::string(fleet_text) +
                      ".hold a receiver\nm> INSERT INTO t VALUES (1);\n.step a half\na> SHOW REPLICA STATUS;");
  const ResultSet& status = *report.steps.back().details->rows;
  const auto column = [&status](std::string_view name) {
    return status.rows.at(0)[static_cast<std::size_t>(std::ranges::find(status.columns, name) - status.columns.begin())]
        .to_string();
  };
  BOOST_TEST(std::stoi(column("Read_Source_Log_Pos")) > std::stoi(column("Exec_Source_Log_Pos")));
  BOOST_TEST(column("Retrieved_Gtid_Set") == column("Executed_Gtid_Set"));
  BOOST_TEST(column("Source_Port") == "1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace

}  // namespace replsim::test
