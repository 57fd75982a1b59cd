#pragma once

#include "model/exec/context.hpp"

/// The last step of every change, whoever makes it: keys, foreign keys, the engine, and word to the log.
namespace replsim {

/// Inserts (no `before`), updates, or deletes (no `after`) one row. Gives the row in the way, if a unique key forbids
/// it. If it blocks the session, the same call goes on later.
Store::WriteResult try_write_row(Context& context, Table& table, const Key& record_key, Row before, Row after,
                                 const ColumnSet& written, LockMode duplicate_lock = LockMode::shared);

/// Likewise, but the row of a system-versioned table is written as it is, and leaves no history.
Store::WriteResult try_write_as_given(Context& context, Table& table, const Key& record_key, Row before, Row after,
                                      const ColumnSet& written, LockMode duplicate_lock = LockMode::shared);
/// Whether an update that gives those columns values leaves a history row, even if the values stay the same.
bool leaves_history(const TableSchema& schema, const ColumnSet& written);
[[noreturn]] void fail_duplicate(const TableSchema& schema, const Store::Duplicate& duplicate);

/// Returns whether REPLACE may update the conflicting row instead of deleting it and inserting: the conflict is on the
/// table's last unique key, and no foreign key references the table. This does not check for triggers.
bool can_replace_in_place(const Store& store, const TableSchema& schema, const Store::Duplicate& duplicate);

/// With unique_checks and foreign_key_checks off, some releases fill an empty table without undo records for its rows.
/// Returns whether this insert does so. The failure of any insert then undoes all since, though the log keeps it.
bool begin_bulk_insert(Context& context, const Table& table);
bool same_row(std::span<const Value> a, std::span<const Value> b);

}  // namespace replsim
