#include "sim/mysqltest/test_driver.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "sim/scenario/release.hpp"
#include "sim/scenario/rewording.hpp"

namespace replsim::mysqltest {
namespace {

/// The model has failed the statement for want of something that mysql-test-run installs, or perhaps of its syntax.
void refuse_if_beyond_model(const Condition& error) {
  if (error.code == ErrorCode::parse_error)
    throw Refusal(error.message, {}, "if the test is for another release, give its --profile");
  if (error.code == ErrorCode::option_prevents_statement &&
      error.message.find("no file of its host") != std::string::npos)
    throw Refusal("there is no such file to load", {}, "the test can make it with write_file");
  if (error.code == ErrorCode::unknown_time_zone) not_modelled("the time zone tables that mysql-test-run loads");
}

}  // namespace

TestDriver::TestDriver(TestFleet& test_fleet, const TestTree& tree,
                       const std::map<std::string, std::string>& environment)
    : fleet(test_fleet), files(tree, fleet), connections(fleet, files) {
  set_standard_variables();
  for (const auto& [name, value] : environment) variables.set(name, value);
  for (ServerId id = 0; id < fleet.world().server_count(); ++id) create_suppressions(id);
  connections.connect("default", {});
}

/// A socket is named by its server's port.
void TestDriver::set_standard_variables() {
  for (ServerId id = 0; id < fleet.world().server_count(); ++id) {
    for (const std::string_view kind : {"MYPORT", "MYSOCK"}) {
      variables.set(fmt::format("SERVER_{}_{}", kind, id + 1), std::to_string(port_of(id)));
      if (id < 2) variables.set(fmt::format("{}_{}", id == 0 ? "MASTER" : "SLAVE", kind), std::to_string(port_of(id)));
    }
  }
  variables.set("MYSQLTEST_VARDIR", std::string(TestFiles::var_folder));
  variables.set("MYSQL_TMP_DIR", fmt::format("{}/tmp", TestFiles::var_folder));
  variables.set("MYSQL_TEST_DIR", std::string(TestFiles::tree_folder));
  for (const std::string_view name :
       {"PS_PROTOCOL", "SP_PROTOCOL", "VIEW_PROTOCOL", "CURSOR_PROTOCOL", "VALGRIND_TEST", "mysql_errno"})
    variables.set(name, "0");
}

/// Tests call mtr.add_suppression for the messages that they expect in the error log, and the call is replicated.
void TestDriver::create_suppressions(ServerId server) {
  const bool is_mariadb = Release::of(policy()).is_mariadb;
  connections.connect("mtr", {server});
  for (const std::string& statement :
       {std::string("SET sql_log_bin = 0"), std::string("CREATE DATABASE mtr"), std::string("USE mtr"),
        fmt::format("CREATE TABLE test_suppressions (pattern VARCHAR(255)) ENGINE={}",
                    is_mariadb ? "MyISAM" : "InnoDB"),
        std::string("CREATE PROCEDURE add_suppression(pattern VARCHAR(255)) INSERT INTO test_suppressions (pattern) "
                    "VALUES (pattern)")})
    require(statement);
  connections.disconnect("mtr");
}

std::string TestDriver::in_dialect(std::string statement) const {
  const Release release = Release::of(policy());
  if (!release.says_source()) return statement;
  const auto rename = [&statement](const char* old_words, const char* new_words) {
    boost::algorithm::replace_all(statement, old_words, new_words);
  };
  if (has_only_new_words(policy())) {
    rename("RESET MASTER", "RESET BINARY LOGS AND GTIDS");
    rename("SHOW MASTER STATUS", "SHOW BINARY LOG STATUS");
  }
  rename("CHANGE MASTER", "CHANGE REPLICATION SOURCE");
  rename("MASTER_", "SOURCE_");
  rename("SLAVE", "REPLICA");
  return statement;
}

Reply TestDriver::require(const std::string& query, TextForm form) {
  Reply reply = connections.execute({query}, form);
  if (reply.error.code == ErrorCode::none) return reply;
  refuse_if_beyond_model(reply.error);
  throw TestFailure{fmt::format("{} failed on {} with error {}: {}", query, server_name(connections.server()),
                                error_text(reply.error.number(), policy()), reply.error.message)};
}

bool TestDriver::holds(const TestValue& query) { return is_true(rely_on(require(rely_on(query)).first_row())); }

void TestDriver::judge(const Reply& reply) {
  const Condition& error = reply.error;
  variables.set("mysql_errno", std::to_string(error.number()));
  variables.set("mysql_errname", std::string(error_name(error.number(), policy())));
  if (next.errors.allows(error)) return;
  refuse_if_beyond_model(error);
  if (next.errors.empty() && !modes.abort_on_error) return;
  const std::string expected =
      next.errors.empty() ? "" : fmt::format(", but the test expects error {}", next.errors.text());
  if (error.code == ErrorCode::none) throw TestFailure{"the statement succeeded" + expected};
  throw TestFailure{fmt::format("the statement failed with error {}{}: {}", error_text(error.number(), policy()),
                                expected, error.message)};
}

const std::string& TestDriver::rely_on(const TestValue& value) {
  if (!value.inexact.empty()) doubt_ = value.inexact;
  return value.text;
}

LogPlace TestDriver::log_end() {
  const Reply status = require(in_dialect("SHOW MASTER STATUS"));
  if (status.table()->rows.empty()) throw TestFailure{server_name(connections.server()) + " has no binary log"};
  return {status.cell("File").text, status.cell("Position").text};
}

void TestDriver::sync_with(const LogPlace& place, const std::optional<std::string>& channel) {
  if (place.file.empty()) throw Refusal("no position has been saved", {}, "save_master_pos saves one");
  const std::string result =
      require(fmt::format("SELECT {}({}, {}, 300{})", in_dialect("MASTER_POS_WAIT"), quote_string(place.file),
                          place.position, channel ? ", " + quote_string(*channel) : ""))
          .first_row()
          .text;
  if (!result.empty() && result != "-1") return;
  const ServerId replica = connections.server();
  std::string why = result.empty() ? "its applier is not running" : "it timed out";
  for (const Channel& own : fleet.world().server(replica).channels) {
    if (own.receiver.error.code != ErrorCode::none)
      why = fmt::format("its receiver has error {}: {}", own.receiver.error.number(), own.receiver.error.message);
    if (own.applier.stop)
      why = fmt::format("its applier stopped with error {}: {}", own.applier.stop->error.number(),
                        own.applier.stop->error.message);
  }
  throw TestFailure{fmt::format("{} did not catch up with its source, since {}", server_name(replica), why)};
}

void TestDriver::obey_expect_files() {
  constexpr std::string_view restart = "restart";
  for (ServerId id = 0; id < fleet.world().server_count(); ++id) {
    if (fleet.world().server(id).is_running) continue;
    const std::string path = fmt::format("{}/tmp/mysqld.{}.expect", TestFiles::var_folder, id + 1);
    const std::shared_ptr<const std::string> text = files.read(path);
    const std::string_view all = text ? trim(*text) : "";
    const std::string_view line = all.substr(all.rfind('\n') + 1);
    if (!line.starts_with(restart)) continue;
    start_server(id, line.substr(std::min(line.find(':'), line.size() - 1) + 1));
    files.remove(path);
  }
}

void TestDriver::start_server(ServerId server, std::string_view arguments) {
  fleet.start(server, server_arguments(arguments, policy()));
}

}  // namespace replsim::mysqltest
