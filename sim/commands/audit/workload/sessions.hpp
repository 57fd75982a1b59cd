#pragma once

#include <unordered_map>

#include "sim/commands/audit/logs/log_sink.hpp"
#include "sim/commands/audit/workload/transaction_flow.hpp"
#include "sim/commands/audit/workload/user_variables.hpp"

/// What the audit remembers of a server's connections, and of its global settings, as it reads one kind of log.
namespace replsim::audit {

/// An order that does not depend on addresses.
struct BySettings {
  bool operator()(const SessionSettings* a, const SessionSettings* b) const { return a->number < b->number; }
};

struct LoggedSession {
  std::string database;
  const SessionSettings* settings = nullptr;
  /// What it may have instead: if it connected before a SET GLOBAL, if a SET failed, or if its file does not continue
  /// the one before. Its statements are judged under each.
  std::set<const SessionSettings*, BySettings> other_settings;
  const SessionSettings* after_transaction = nullptr;  // SET TRANSACTION lasts for one
  bool has_begun = false;
  bool may_have_temporary_table = false;
  std::uint64_t transactional_write = 0;  // the line of its transaction's first, or 0
  std::uint64_t last_used = 0;
  UserVariables variables;
  std::map<std::string, std::string> prepared;  // by name in lower case, where the log does not show what EXECUTE runs

  TransactionState transaction(const SessionSettings& under) const;
  void end_transaction();
};

class Sessions {
 public:
  explicit Sessions(SettingsTable& table) : table_(table), global_(table.initial()) {}

  /// Opens it on first use.
  LoggedSession& operator[](ConnectionId connection);
  void follow(ConnectionId connection, SessionEvent event);
  void follow(ServerEvent event);
  /// The next file may continue this one, as after a rotation, or be of another time or server.
  void end_file();

  /// For a SET that names a setting. Throws Refusal if it is not modelled.
  void set(LoggedSession& session, std::string_view sql, const VariableUse& use, bool may_not_have_run);
  /// For text that may have set any of the settings that it names.
  void forget_named(LoggedSession& session, std::string_view sql);
  SettingsState state_of(const LoggedSession& session) const { return {session.settings, global_}; }

 private:
  void set_global(const SessionSettings* global);
  void restart();

  SettingsTable& table_;
  std::unordered_map<ConnectionId, LoggedSession> open_;
  std::uint64_t uses_ = 0;
  const SessionSettings* global_;
  const SessionSettings* other_global_ = nullptr;  // as `LoggedSession::other_settings`
  /// For each SET GLOBAL: the highest connection seen by then, and the settings before it.
  std::map<ConnectionId, const SessionSettings*> earlier_globals_;
  ConnectionId highest_ = 0;
  bool has_reopened_log_ = false;
};

}  // namespace replsim::audit
