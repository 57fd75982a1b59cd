#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/mysqltest/connections.hpp"
#include "sim/mysqltest/expected_errors.hpp"
#include "sim/mysqltest/replacements.hpp"
#include "sim/mysqltest/test_output.hpp"

namespace replsim::mysqltest {

/// Ends a run whose own conditions are not met.
struct TestSkipped {
  std::string reason;
};

/// What the enable_ and disable_ commands switch.
struct Modes {
  bool query_log = true;
  bool result_log = true;
  bool warnings = true;
  bool abort_on_error = true;
  bool column_names = true;
  bool info = false;
  bool metadata = false;
  bool vertical = false;
};

/// What earlier commands have said about the next one.
struct NextCommand {
  ExpectedErrors errors;
  Replacements replacements;
  bool lowercases = false;
  bool sorts = false;
  std::string uncompared;  // a way of shaping it that is not modelled
};

struct LogPlace {
  std::string file;
  std::string position;
};

/// The state of mysqltest itself, which its commands and the standard includes share.
class TestDriver {
 public:
  TestDriver(TestFleet& test_fleet, const TestTree& tree, const std::map<std::string, std::string>& environment);

  const Policy& policy() const { return fleet.policy(); }
  /// The statement, which is written for MariaDB and older MySQL, in the words of this release.
  std::string in_dialect(std::string statement) const;

  /// Runs it on the current connection, prints nothing, and fails the test if it fails.
  Reply require(const std::string& query, TextForm form = TextForm::sent);
  /// Whether the first value that it gives is true.
  bool holds(const TestValue& query);
  /// Fails the test unless `next` allows the reply's error, or its lack of one.
  void judge(const Reply& reply);
  /// Notes that what the test does from here on may depend on the value.
  const std::string& rely_on(const TestValue& value);
  /// Names the last inexact value that was relied on, so that a failure may not be a real server's.
  const std::string& doubt() const { return doubt_; }

  // In reply_printer.cpp.
  void print_text(const TestValue& text);
  /// Without the replacements.
  void echo(const TestValue& text);
  void print(const Reply& reply);
  /// As show_binlog_events.inc does, without the positions.
  void print_events(const Reply& reply);

  /// Of the current connection's binary log.
  LogPlace log_end();
  /// Has the current connection wait for its applier to get there.
  void sync_with(const LogPlace& place, const std::optional<std::string>& channel = {});

  /// mysql-test-run starts a server that has stopped once the last line of its .expect file says "restart".
  void obey_expect_files();
  void start_server(ServerId server, std::string_view arguments);

  TestFleet& fleet;
  TestFiles files;
  Connections connections;
  Variables variables;
  TestOutput output;
  Modes modes;
  NextCommand next;
  LogPlace saved_place;
  std::map<ServerId, ServerId> sources;                 // of each replica, as the topology was last given
  std::vector<std::pair<Modes, std::string>> includes;  // the modes and connection at each begin_include_file.inc

 private:
  void set_standard_variables();
  void create_suppressions(ServerId server);
  void print_table(const Reply& reply, const TextTable& table);
  void print_event(const TextTable::Cells& event);
  std::string shaped_cell(const TextTable::Cells& row, std::size_t column) const;

  std::string doubt_;
};

}  // namespace replsim::mysqltest
