#pragma once

#include "model/exec/settings.hpp"
#include "model/sql/xid.hpp"

/// The server's side of a transaction. The engine's side, with the undo log, is the store's `Transaction`.
namespace replsim {

/// What a rollback cannot undo.
enum class UnsafeRollbackFlag : std::uint8_t { changed_nontransactional, created_temporary, dropped_temporary };
using UnsafeRollbackFlags = EnumSet<UnsafeRollbackFlag>;

struct SavepointMark {
  std::string name;
  std::size_t changes = 0;
};

enum class XaState : std::uint8_t { active, idle, prepared, rollback_only };

struct XaBranch {
  sql::Xid xid;
  XaState state = XaState::active;
};

struct TransactionState {
  bool begun = false;                  // by BEGIN, not by autocommit being off
  bool has_used_tables = false;        // of an engine that takes part in transactions, or the log
  bool has_tried_to_write = false;     // a row of a transactional table
  std::optional<Isolation> isolation;  // where it is not the session's
  std::optional<bool> read_only;       // likewise
  UnsafeRollbackFlags unsafe_rollback_flags;
  std::vector<SavepointMark> savepoints;
  std::optional<XaBranch> xa;
  std::optional<std::size_t> bulk_insert_start;  // in the undo log, while only inserts have followed
};

}  // namespace replsim
