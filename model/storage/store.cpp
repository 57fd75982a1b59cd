#include "model/storage/store.hpp"

namespace replsim {
namespace {

const Row no_row;

}  // namespace

template <typename Predicate>
bool Store::any_other(const Transaction& transaction, Predicate matches) const {
  return std::ranges::any_of(
      transactions_, [&](const auto& other) { return other.first != transaction.session && matches(other.second); });
}

const Table* Store::find_table(const ObjectName& name) const {
  const TableId* id = catalog_->find(&Database::tables, name.database, name.name);
  return id == nullptr ? nullptr : &table(*id);
}

Table& Store::add_table(SchemaPtr schema) {
  const TableId id = next_table_++;
  return tables_.try_emplace(id, id, std::move(schema)).first->second;
}

void Store::rebuild(Table& table, SchemaPtr schema, Provenance cause) {
  std::erase_if(to_purge_, [&table](const std::pair<TableId, Key>& entry) { return entry.first == table.id(); });
  table.reset(std::move(schema), cause);
  table.set_rebuilt_at(++next_transaction_);
}

void Store::restore_definitions(const Store& earlier) {
  catalog_ = earlier.catalog_;
  tables_ = earlier.tables_;
  to_purge_ = earlier.to_purge_;
}

Transaction& Store::transaction(SessionId session) {
  Transaction& found = transactions_[session];
  found.session = session;
  return found;
}

Snapshot Store::take_snapshot() const {
  Snapshot snapshot{next_transaction_};
  for (const auto& [session, transaction] : transactions_) {
    if (transaction.id != long_committed) snapshot.active.push_back(transaction.id);
  }
  return snapshot;
}

const Row& Store::visible_row(const Record& record, const Snapshot& snapshot, TransactionId reader) {
  if (record.newest.writer == reader || snapshot.sees(record.newest.writer)) return record.newest.row;
  const auto version =
      std::ranges::find_if(record.older, [&](const Version& one) { return snapshot.sees(one.writer); });
  return version == record.older.end() ? no_row : version->row;
}

std::vector<Row> Store::committed_rows(const Table& table) const {
  const Snapshot snapshot = take_snapshot();
  std::vector<Row> rows;
  rows.reserve(table.record_count());
  table.for_each([&](const Key&, const Record& record) {
    if (const Row& row = visible_row(record, snapshot, long_committed)) rows.push_back(row);
  });
  return rows;
}

void Store::hold_table(Transaction& transaction, const Table& table, TableHold hold) const {
  if (any_other(transaction, [&](const Transaction& other) { return other.locks.blocks_table(table.id(), hold); })) {
    throw LockWait(table.schema().name.qualified());
  }
  transaction.locks.hold_table(table.id(), hold);
}

bool Store::is_locked(const Transaction& transaction, const Table& table, const Table::Entry& entry,
                      LockMode mode) const {
  const TransactionId writer = entry.record->newest.writer;
  return any_other(transaction, [&](const Transaction& other) {
    return (writer != long_committed && other.id == writer) ||
           other.locks.blocks_record(table.id(), entry.record_key, mode);
  });
}

void Store::lock_record(Transaction& transaction, const Table& table, const Table::Entry& entry, LockMode mode) const {
  if (!table.schema().is_transactional()) return;
  if (is_locked(transaction, table, entry, mode)) throw LockWait(table.schema().name.qualified());
  transaction.locks.lock_record(table.id(), entry.record_key, mode);
}

std::optional<Store::Duplicate> Store::find_duplicate(Transaction& transaction, const Table& table,
                                                      std::span<const Value> row, std::string_view self) const {
  const std::vector<Index>& indexes = table.schema().indexes;
  for (std::size_t index = 0; index < indexes.size() && indexes[index].is_unique(); ++index) {
    if (indexes[index].has_null(row)) continue;
    const Key key = indexes[index].key_of(row);
    const std::size_t physical = table.physical(index);
    if (physical == Table::storage_order && key == self) continue;
    for (auto entry = table.first_from(physical, key); entry && entry.key->starts_with(key);
         entry = table.first_from(physical, *entry.key + '\0')) {
      if (entry.record_key == self) continue;
      lock_record(transaction, table, entry, LockMode::shared);
      const Row& current = entry.record->newest.row;
      if (table.belongs_to(physical, entry, current)) return Duplicate{index, Key(entry.record_key), current};
    }
  }
  return std::nullopt;
}

void Store::check_gaps(const Transaction& transaction, const Table& table, const Key& record_key,
                       const Change& change) const {
  const bool blocked = any_other(transaction, [&](const Transaction& other) {
    if (!other.locks.has_gaps()) return false;
    if (!change.before && other.locks.blocks_insert(table.id(), Table::storage_order, record_key)) return true;
    for (std::size_t index = 0; index < table.schema().indexes.size(); ++index) {
      const Index& definition = table.schema().indexes[index];
      const Key key = definition.key_of(change.after);
      if (change.before && definition.key_of(change.before) == key) continue;
      if (other.locks.blocks_insert(table.id(), index, key + record_key)) return true;
    }
    return false;
  });
  if (blocked) throw LockWait(table.schema().name.qualified());
}

void Store::write(Transaction& transaction, Table& table, const Key& record_key, Change change) {
  if (table.schema().engine == Engine::blackhole) return;
  const Row after = change.after;
  const bool relocates = after && (!change.before || table.moves(record_key, after));
  const Key place = relocates ? table.place_for(after) : record_key;
  if (after) {
    check_gaps(transaction, table, place, relocates ? Change{{}, after} : change);
    table.note_auto_value(after);
  }
  if (relocates && change.before)
    put(transaction, table, record_key, {}, {std::exchange(change.before, {}), {}, change.cause});
  put(transaction, table, place, after, std::move(change));
}

void Store::put(Transaction& transaction, Table& table, const Key& record_key, const Row& row, Change change) {
  if (!table.schema().is_transactional()) {
    table.edit(record_key, [&row](Record& record) { record.newest.row = row; });
    table.remember(std::move(change));
    return;
  }
  if (transaction.id == long_committed) transaction.id = next_transaction_++;
  Undo& undo = transaction.undo.emplace_back(Undo{table.id(), record_key, std::move(change)});
  table.edit(record_key, [&](Record& record) {
    undo.added_version = record.newest.writer != transaction.id;
    if (undo.added_version && (record.newest.row || !record.older.empty())) {
      record.older.insert(record.older.begin(), std::move(record.newest));
      drop_unseen_versions(record);
    }
    record.newest = {row, transaction.id};
  });
}

/// Keeps the last committed version, and the one that each open snapshot sees.
void Store::drop_unseen_versions(Record& record) const {
  std::vector<Version>& older = record.older;
  for (std::size_t at = older.size() - 1; at > 0; --at) {
    const bool needed = std::ranges::any_of(transactions_, [&](const auto& other) {
      const std::optional<Snapshot>& snapshot = other.second.snapshot;
      return snapshot && snapshot->sees(older[at].writer) && !snapshot->sees(older[at - 1].writer);
    });
    if (!needed) older.erase(older.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

void Store::commit(Transaction& transaction) {
  for (Undo& undo : transaction.undo) {
    if (!has_table(undo.table)) continue;  // a temporary table, dropped since
    table(undo.table).remember(std::move(undo.change));
    if (undo.added_version) to_purge_.emplace_back(undo.table, std::move(undo.record_key));
  }
  finish(transaction);
}

void Store::roll_back(Transaction& transaction) {
  roll_back_to(transaction, 0);
  finish(transaction);
}

void Store::roll_back_to(Transaction& transaction, std::size_t kept) {
  for (; transaction.undo.size() > kept; transaction.undo.pop_back()) {
    const Undo& undo = transaction.undo.back();
    if (!has_table(undo.table)) continue;
    table(undo.table).edit(undo.record_key, [&undo](Record& record) {
      if (!undo.added_version) {
        record.newest.row = undo.change.before;
      } else if (record.older.empty()) {
        record.newest = {};
      } else {
        record.newest = std::move(record.older.front());
        record.older.erase(record.older.begin());
      }
    });
  }
}

void Store::finish(Transaction& transaction) {
  transaction.id = long_committed;
  transaction.snapshot.reset();
  transaction.undo.clear();
  transaction.locks.release();
  if (to_purge_.empty() || any_other(transaction, [](const Transaction& other) { return other.snapshot.has_value(); }))
    return;
  const Snapshot now = take_snapshot();
  std::erase_if(to_purge_, [&](const std::pair<TableId, Key>& entry) {
    if (!has_table(entry.first)) return true;
    bool purged = false;
    table(entry.first).edit(entry.second, [&](Record& record) {
      purged = now.sees(record.newest.writer);
      if (purged) record = {{std::move(record.newest.row), long_committed}};
    });
    return purged;
  });
}

}  // namespace replsim
