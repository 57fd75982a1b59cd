#pragma once

#include <unordered_map>

#include "sim/audit/logs/log_sink.hpp"
#include "sim/audit/schema/sandbox.hpp"

/// What the audit remembers of each connection of a log.
namespace replsim::audit {

/// The variables that a session has set and that bear on logging. Equal ones are one object.
struct SessionSettings {
  using Values = std::map<std::string, std::string>;
  /// By user variable: the setting that was copied into it, and its value then.
  using Saved = std::map<std::string, std::pair<Variable, std::string>>;

  Values values;  // as literals; empty for one that is not modelled, or not known
  Saved saved;
  sql::Dialect dialect;
  bool autocommit = true;

  /// The SET that gives them; empty if there are none.
  std::string statement() const;
  /// Those that can change a result, and that neither the log nor the model has.
  std::vector<std::string> unmodelled() const;
  /// Those that were set from a user variable whose value the audit has not followed.
  std::vector<std::string> unknown() const;
};
using SessionSettingsPtr = std::shared_ptr<const SessionSettings>;

struct LoggedSession {
  std::string database;
  const SessionSettingsPtr* settings = nullptr;
  const SessionSettingsPtr* after_transaction = nullptr;  // SET TRANSACTION lasts for one
  bool has_begun = false;
  std::uint64_t transactional_write = 0;  // the line of its transaction's first, or 0
  std::uint64_t last_used = 0;

  bool in_transaction() const { return has_begun || !(*settings)->autocommit; }
  void end_transaction();
};

class Sessions {
 public:
  explicit Sessions(const Setup& setup);

  /// Opens it on first use.
  LoggedSession& operator[](ConnectionId connection);
  void close(ConnectionId connection) { open_.erase(connection); }
  void close_all() { open_.clear(); }

  /// Whether a SET of that shape can change what is remembered.
  static bool follows(std::string_view shape);
  void set(LoggedSession& session, std::string_view sql);

 private:
  struct Change {
    const SessionSettingsPtr* settings = nullptr;
    bool lasts_one_transaction = false;
  };

  /// `before` is one of `known_`, so the answer can be remembered.
  Change change_of(const SessionSettings& before, std::string_view sql);
  Change work_out(const SessionSettings& before, std::string_view sql);
  const SessionSettingsPtr* intern(SessionSettings settings, Sandbox& sandbox);

  Setup setup_;
  std::unordered_map<ConnectionId, LoggedSession> open_;
  std::uint64_t uses_ = 0;
  std::map<std::pair<SessionSettings::Values, SessionSettings::Saved>, SessionSettingsPtr> known_;
  std::map<const SessionSettings*, std::map<std::string, Change, std::less<>>> changes_;
  const SessionSettingsPtr* initial_;
};

}  // namespace replsim::audit
