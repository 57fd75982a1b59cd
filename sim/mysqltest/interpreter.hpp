#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "sim/mysqltest/test_driver.hpp"

namespace replsim::mysqltest {

/// Performs a test's commands. It throws TestFailure, TestSkipped or Refusal where the test does not run to its end.
class Interpreter {
 public:
  Interpreter(TestDriver& test, TestTree& tree) : test_(test), tree_(tree) {}

  void run(const Script& script);
  /// Of the command that is running, or that was when it threw.
  Place place() const { return stack_.back().script->place_of(*stack_.back().command); }
  /// The line of the test that led there, if that is in an included file.
  std::optional<Place> outer_place() const;

 private:
  using Handler = void (*)(Interpreter&, const Command&);

  struct Frame {
    const Script* script = nullptr;
    const Command* command = nullptr;
  };

  static const std::map<std::string_view, Handler>& handlers();
  void perform(const Command& command);
  /// Sets the variables that show the state of mysqltest.
  void show_state();
  bool switch_mode(const Command& command);
  TestValue expand(const Command& command) { return test_.variables.expand(command.argument); }
  std::vector<std::string> words_of(const Command& command, std::size_t least, std::size_t most);

  // Values and conditions: interpreter_values.cpp.
  TestValue evaluate(TestValue text);
  TestValue query_value(std::string_view call);
  bool is_met(std::string_view condition);
  void let(const Command& command);
  void count(const Command& command, std::int64_t by);
  void calculate(const Command& command);

  // Queries and connections: interpreter_queries.cpp.
  void send(const TestValue& query, const Command& command);
  void reap();
  void query(const TestValue& text, const Command& command);
  void query_laid_out(const Command& command, bool vertical);
  void query_unexpanded(const Command& command);
  void connect(const Command& command);
  void select(const std::string& name);
  void disconnect(const Command& command);
  void change_user(const Command& command);
  void sync_with_master(const Command& command);
  void sync_slave_with_master(const Command& command);
  void shut_down(const Command& command);
  void sleep(const Command& command);

  // Files: interpreter_files.cpp.
  void source(const Command& command);
  void write_file(const Command& command);
  void write_line(const Command& command);
  void copy_file(const Command& command);
  void cat_file(const Command& command);
  void diff_files(const Command& command);
  /// A command on files fails with error 1, which --error may allow.
  void judge_file_command(bool has_worked, const std::string& failure);

  TestDriver& test_;
  TestTree& tree_;
  std::vector<Frame> stack_;
  std::deque<Script> made_scripts_;  // from files that the test has written
  std::size_t commands_ = 0;
  bool has_exited_ = false;
  std::optional<Modes> modes_to_restore_;  // after the next command, as ONCE asks
  bool sends_next_ = false;                // after a `send` without a query
};

}  // namespace replsim::mysqltest
