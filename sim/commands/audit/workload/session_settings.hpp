#pragma once

#include "sim/commands/audit/schema/sandbox.hpp"

/// The settings that decide how a session's statements are logged, and what a SET does to them.
namespace replsim::audit {

/// Those that a log has changed from the audited setup's. Equal ones are one object.
struct SessionSettings {
  std::map<std::string, std::string> literals;
  /// They were set to a value that the log does not show.
  std::set<std::string> unknown;
  /// They can change a result, and neither the binary log nor the model has them.
  std::set<std::string> unmodelled;
  sql::Dialect dialect;
  bool autocommit = true;
  std::size_t number = 0;  // in order of first use

  /// The SET that gives a session the literals; empty if there are none.
  std::string statement() const;
};

/// The settings of a session, and the global ones that a new connection would copy.
struct SettingsState {
  const SessionSettings* session = nullptr;
  const SessionSettings* global = nullptr;
};

struct UserValue {
  std::string literal;
  /// The name of the system variable whose unchanged value this holds, as after SET @old = @@binlog_format, or empty.
  /// Restoring the variable from it removes the session's override instead of fixing a value, so that later statements
  /// are still judged under each binlog format.
  std::string copy_of;
};
/// By name. A variable whose value is not known has no entry.
using UserValues = std::map<std::string, UserValue>;

struct SetResult {
  SettingsState after;
  bool lasts_one_transaction = false;
  UserValues assigned;
  bool may_fail = false;  // it also sets a variable that the model does not know, and the server may not either
};

/// What a server looks at before it lets a session change how it logs.
enum class Obstacle : std::uint8_t { none, temporary_table, transaction };

/// Whether the text names any setting that is followed. It is in lower case.
bool names_logging_setting(std::string_view text);

/// Whether it is a SET that assigns to one.
bool sets_logging_setting(const sql::Statement& statement);

/// Runs SET statements in the model, and remembers what each did. It owns every `SessionSettings`.
class SettingsTable {
 public:
  explicit SettingsTable(const Setup& setup);

  const SessionSettings* initial() const { return initial_; }
  /// `inputs` are the user variables that it reads. Throws Refusal if the statement is not modelled.
  SetResult run(std::string_view sql, SettingsState before, Obstacle obstacle, const UserValues& inputs);
  /// For text that may have set any of the settings that it names.
  SettingsState forget_named(std::string_view sql, SettingsState before);

 private:
  class Evaluation;

  const SessionSettings* intern(SessionSettings settings);

  Setup setup_;
  std::map<std::tuple<std::map<std::string, std::string>, std::set<std::string>, std::set<std::string>>,
           SessionSettings>
      known_;
  std::map<std::tuple<const SessionSettings*, const SessionSettings*, Obstacle>,
           std::map<std::string, SetResult, std::less<>>>
      results_;
  const SessionSettings* initial_;
};

}  // namespace replsim::audit
