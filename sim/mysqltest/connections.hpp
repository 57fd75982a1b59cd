#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/mysqltest/test_files.hpp"
#include "sim/mysqltest/variables.hpp"

namespace replsim::mysqltest {

/// Ends a run in which the servers did not do what the test demands.
struct TestFailure {
  std::string message;
};

/// A result as a client receives it.
struct TextTable {
  using Cells = std::vector<std::optional<std::string>>;
  std::vector<std::string> columns;
  std::vector<Cells> rows;
};

/// What came of one query, which may be several statements.
struct Reply {
  struct Part {
    std::optional<TextTable> table;
    std::uint64_t affected = 0;
    std::vector<Condition> warnings;
  };

  std::string query;
  std::vector<Part> parts;
  Condition error;
  std::string inexact;  // as in TestValue

  /// Null unless its first statement gave rows.
  const TextTable* table() const { return parts.empty() || !parts.front().table ? nullptr : &*parts.front().table; }
  /// As `query_get_value` gives it. Rows count from 1. A status column may be named in either vocabulary.
  TestValue cell(std::string_view column, std::size_t row = 1) const;
  /// As backticks give it: the first row, with tabs between its values.
  TestValue first_row() const;
};

/// The model keeps such a variable as it is given, where a server may round, bound or sort it.
bool is_kept_as_given(const VariableInfo& variable);

/// Text is sent in the client's character set, which may lose what tells two values apart.
enum class TextForm : std::uint8_t { sent, stored };

struct Credentials {
  ServerId server = 0;
  std::string user = "root";
  std::string password;
  std::optional<std::string> database;  // without one it is test, if the user may use that
};

/// A test's named connections, one of which is current.
class Connections {
 public:
  Connections(TestFleet& fleet, const TestFiles& files) : fleet_(fleet), files_(files) {}

  /// It becomes the current one. Raises the server's error.
  void connect(const std::string& name, const Credentials& credentials);
  void disconnect(const std::string& name);
  bool has(const std::string& name) const { return open_.contains(name); }
  void select(const std::string& name);
  const std::string& current() const { return current_; }
  const Credentials& credentials() const { return open_.at(checked(current_)).credentials; }
  ServerId server() const { return credentials().server; }

  /// Whether the current one logs in again by itself, once its server has closed it.
  void set_reconnecting(bool reconnects) { own().reconnects = reconnects; }
  /// Logs in again if it has been closed. Returns whether it is open then.
  bool revive(const std::string& name);
  bool is_alive() { return fleet_.connection(own().client) != nullptr; }

  void send(TestValue query);
  /// Waits for the query that was sent.
  Reply reap(TextForm form = TextForm::sent);
  Reply execute(TestValue query, TextForm form = TextForm::sent);

 private:
  struct Open {
    Credentials credentials;
    TestFleet::ClientId client = 0;
    bool reconnects = false;
    std::optional<TestValue> sent;
    std::vector<StepId> steps;
    Microseconds sent_at = 0;
  };

  const std::string& checked(const std::string& name) const;
  Open& own() { return open_.at(checked(current_)); }
  TestFleet::ClientId log_in(const std::string& name, const Credentials& credentials);
  Microseconds sleep_left(const Open& connection) const;
  std::shared_ptr<const std::string> file_for(std::string_view query) const;

  TestFleet& fleet_;
  const TestFiles& files_;
  std::map<std::string, Open> open_;
  std::string current_;
};

}  // namespace replsim::mysqltest
