#pragma once

#include <map>

#include "model/exec/running_statement.hpp"
#include "model/exec/settings.hpp"
#include "model/storage/accounts.hpp"

/// The state of one connection, as plain data: what lasts until it closes, its transaction, and its running statement.
namespace replsim {

struct PreparedStatement {
  sql::StatementPtr statement;
  std::string database;  // that was current when it was prepared, and is again while it runs
};

/// A ROLLBACK frees its locks before it is logged, and a connection can be held between the two.
enum class RollbackHold : std::uint8_t { none, wanted, reached };

/// Who is at the other end of a connection that was opened over the protocol.
struct Login {
  AccountName account;
  std::uint16_t port = 0;  // the client's
};

struct Session {
  Session(SessionId session_id, Settings initial) : id(session_id), settings(std::move(initial)) {
    settings.set(Variable::pseudo_thread_id, id);
  }

  /// Temporary tables belong to a thread id, so that one applier keeps those of many source sessions apart.
  using TemporaryName = std::pair<std::int64_t, ObjectName>;
  TemporaryName temporary_name(ObjectName name) const {
    return {settings.number(Variable::pseudo_thread_id), std::move(name)};
  }

  bool in_multi_statement_transaction() const { return transaction.begun || !settings.is_on(Variable::autocommit); }
  bool in_active_transaction() const { return transaction.begun || transaction.has_used_tables; }
  bool in_substatement() const { return running.substatement_depth > 0; }
  bool is_blocked() const { return running.wait != WaitReason::none; }
  Isolation isolation() const {
    return transaction.isolation.value_or(settings.as<Isolation>(Variable::transaction_isolation));
  }

  SessionId id;
  Settings settings;
  bool is_applier = false;
  bool is_privileged = true;
  std::shared_ptr<const Login> login;  // null for a scenario's own connection, which is root's
  /// That of the login, or for an applier, that of the event's client. Null for root.
  std::shared_ptr<const AccountName> invoker;
  bool holds_global_read_lock = false;
  RollbackHold rollback_hold = RollbackHold::none;
  std::string database;
  std::map<std::string, Value, std::less<>> user_variables;
  std::string format_description;  // the event that the last BINLOG statement with one had
  std::map<std::string, PreparedStatement, std::less<>> prepared;
  std::map<TemporaryName, TableId> temporary_tables;
  std::map<TableId, std::int64_t> last_sequence_values;
  std::vector<sql::LockTables::Item> locked_tables;
  TransactionState transaction;
  std::uint64_t found_rows = 0;
  std::int64_t row_count = -1;
  std::vector<Condition> previous_warnings;
  bool has_failed = false;  // its last statement, whose error is then the last of those
  RunningStatement running;
};

}  // namespace replsim
