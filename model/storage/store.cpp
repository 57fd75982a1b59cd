#include "model/storage/store.hpp"

namespace replsim {
namespace {

const Row no_row;

}  // namespace

const Table* Store::find_table(const ObjectName& name) const {
  const TableId* id = catalog_->find(&Database::tables, name.database, name.name);
  return id == nullptr ? nullptr : &table(*id);
}

Table& Store::add_table(const SchemaPtr& schema) {
  const TableId id = next_table_++;
  Table& table = tables_.try_emplace(id, id, schema).first->second;
  table.set_rebuilt({++next_transaction_});
  return table;
}

void Store::rebuild(Table& table, SchemaPtr schema, Provenance cause) {
  std::erase_if(to_purge_, [&table](const Purgeable& entry) { return entry.table == table.id(); });
  table.reset(std::move(schema), cause);
  table.set_rebuilt({++next_transaction_});
}

Table& Store::table(TableId id) {
  Table& found = tables_.at(id);
  if (before_ddl_) before_ddl_->tables.try_emplace(id, found);
  return found;
}

bool Store::undo_atomic_ddl() {
  if (!before_ddl_) return false;
  catalog_ = before_ddl_->catalog;
  to_purge_ = std::move(before_ddl_->to_purge);
  for (auto& [id, table] : before_ddl_->tables) tables_.at(id) = std::move(table);
  end_atomic_ddl();
  return true;
}

void Store::index_constraints(const Table& table) {
  if (!table.schema().foreign_keys.empty() || !table.schema().checks.empty()) constraints_.edit().add(table);
}

std::vector<Reference> Store::references_to(const ObjectName& parent) const {
  std::vector<Reference> references;
  for (const TableId id : constraints_->children_of(parent)) {
    if (!has_table(id)) continue;
    for (const ForeignKey& key : table(id).schema().foreign_keys) {
      if (key.parent == parent) references.push_back({id, &key});
    }
  }
  return references;
}

std::vector<StepId> Store::go_back_to(Store earlier) {
  earlier.forget_sessions();
  std::vector<StepId> lost;
  for (auto& [id, table] : tables_) {
    if (!table.schema().is_transactional()) continue;
    if (!earlier.has_table(id) || earlier.table(id).history().size() != table.history().size() ||
        earlier.table(id).shared_schema() != table.shared_schema())
      not_modelled("losing a definition that was not flushed");
    const AppendLog<Change>& changes = table.history().back().changes;
    for (std::size_t at = earlier.table(id).history().back().changes.size(); at < changes.size(); ++at)
      lost.push_back(changes[at].cause.step);
    table = earlier.table(id);
  }
  return lost;
}

Transaction& Store::transaction(SessionId session) {
  Transaction& found = transactions_[session];
  found.session = session;
  return found;
}

void Store::forget_session(SessionId session) {
  writers_.erase(transaction(session).id);
  transactions_.erase(session);
  locks.forget(session);
}

void Store::hand_over(SessionId from, SessionId to) {
  Transaction& taken = transaction(to) = std::exchange(transaction(from), {.session = from});
  taken.session = to;
  if (taken.id != long_committed) writers_[taken.id] = to;
  locks.hand_over(from, to);
}

void Store::forget_sessions(bool keeps_detached) {
  std::vector<SessionId> sessions;
  for (const auto& [session, own] : transactions_) {
    if (!keeps_detached || !own.is_detached) sessions.push_back(session);
  }
  for (const SessionId session : sessions) {
    roll_back(transaction(session));
    forget_session(session);
  }
  // A recovered transaction holds only the rows that it has changed.
  for (const auto& entry : transactions_)
    locks.release_rows(entry.first, [](const RowLockKind&, std::string_view) { return true; });
  std::erase_if(tables_, [](const auto& entry) { return entry.second.schema().temporary; });
  purge();
}

bool Store::has_other_user(SessionId session, TableId table, bool or_rows) const {
  return std::ranges::any_of(transactions_, [&](const auto& entry) {
    const Transaction& other = entry.second;
    return entry.first != session && (std::ranges::count(other.scanned_partitions, table) > 0 ||
                                      (or_rows && std::ranges::count(other.undo, table, &Undo::table) > 0));
  });
}

ReadView Store::open_read_view() const {
  ReadView read_view{next_transaction_};
  for (const auto& writer : writers_) read_view.active.push_back(writer.first);
  return read_view;
}

const Row& Store::visible_row(const Record& record, const ReadView& read_view, TransactionId reader) {
  if (record.newest.writer == reader || read_view.sees(record.newest.writer)) return record.newest.row;
  const auto version =
      std::ranges::find_if(record.older, [&](const Version& one) { return read_view.sees(one.writer); });
  return version == record.older.end() ? no_row : version->row;
}

std::vector<Row> Store::committed_rows(const Table& table) const {
  const ReadView read_view = open_read_view();
  std::vector<Row> rows;
  rows.reserve(table.record_count());
  table.for_each([&](const Key&, const Record& record) {
    if (const Row& row = visible_row(record, read_view, long_committed)) rows.push_back(row);
  });
  return rows;
}

void Store::write(Transaction& transaction, Table& table, const Key& record_key, const Change& change) {
  if (table.schema().engine == Engine::blackhole) return;
  const bool relocates = change.after && (!change.before || table.moves(record_key, change.after));
  put_row(transaction, table, record_key, relocates ? table.place_for(change.after) : record_key, change);
}

void Store::put_row(Transaction& transaction, Table& table, const Key& record_key, const Key& place,
                    const Change& change, std::uint16_t indexes) {
  ++changes_made_;
  if (change.after && indexes == Version::all_indexes) table.note_auto_value(change.after);
  if (!change.before || place == record_key) return put(transaction, table, place, change, indexes);
  put(transaction, table, record_key, {change.before, {}, change.cause}, indexes);
  put(transaction, table, place, {{}, change.after, change.cause}, indexes);
}

void Store::put(Transaction& transaction, Table& table, const Key& record_key, Change change, std::uint16_t indexes) {
  if (!table.schema().is_transactional()) {
    table.edit(record_key, [&change](Record& record) { record.newest.row = change.after; });
    table.remember(std::move(change));

    return;
  }
  if (transaction.id == long_committed) writers_.emplace(transaction.id = next_transaction_++, transaction.session);
  Undo& undo = transaction.undo.emplace_back(Undo{table.id(), record_key, std::move(change)});
  hand_over_locks(table, table.edit(record_key, [&](Record& record) {
    undo.added_version = record.newest.writer != transaction.id;
    if (undo.added_version && (record.newest.row || !record.older.empty())) {
      record.older.insert(record.older.begin(), std::move(record.newest));
      drop_unseen_versions(record);
    }
    record.newest = {undo.change.after, transaction.id, indexes};
  }));
}

void Store::hand_over_locks(const Table& table, const Table::EntryChanges& changes) {
  for (const auto& [index, key, added] : changes) {
    if (!locks.has_row_locks(table.id(), index)) continue;
    const Table::Entry next = table.first_after(index, key);
    (locks.*(added ? &LockTable::entry_added : &LockTable::entry_removed))(
        table.id(), index, key, next ? std::string_view(*next.key) : supremum);
  }
}

/// Keeps the last committed version, and the one that each open snapshot sees.
void Store::drop_unseen_versions(Record& record) const {
  std::vector<Version>& older = record.older;
  for (std::size_t at = older.size() - 1; at > 0; --at) {
    const bool needed = std::ranges::any_of(transactions_, [&](const auto& other) {
      const std::optional<ReadView>& read_view = other.second.read_view;
      return read_view && read_view->sees(older[at].writer) && !read_view->sees(older[at - 1].writer);
    });
    if (!needed) older.erase(older.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

void Store::commit(Transaction& transaction) {
  for (Undo& undo : transaction.undo) {
    if (!has_table(undo.table)) continue;  // a temporary table, dropped since
    table(undo.table).remember(std::move(undo.change));
    if (undo.added_version) to_purge_.push_back({undo.table, transaction.id, std::move(undo.record_key)});
  }
  finish(transaction);
}

void Store::roll_back(Transaction& transaction) {
  undo_to(transaction, 0, LockHandover::to_neighbours);
  if (transaction.created && has_table(*transaction.created)) {
    const ObjectName& name = table(*transaction.created).schema().name;
    edit_catalog().databases.at(name.database).tables.erase(name.name);
    remove_table(*transaction.created);
  }
  finish(transaction);
}

/// Each lock becomes one on a gap when its entry is removed.
void Store::lock_inserted_entries(SessionId session, const Undo& undo) {
  const Table& own = table(undo.table);
  locks.make_explicit(session, undo.table, Table::storage_order, undo.record_key);
  for (std::size_t index = 0; index < own.schema().indexes.size(); ++index) {
    const Index& definition = own.schema().indexes[index];
    if (own.physical(index) == Table::storage_order || !is_ordered(definition.kind)) continue;
    const Key key = definition.key_of(undo.change.after) + undo.record_key;
    if (const Table::Entry entry = own.first_from(index, key); entry && *entry.key == key)
      locks.make_explicit(session, undo.table, index, key);
  }
}

void Store::roll_back_to(Transaction& transaction, std::size_t kept) {
  const bool keeps_gaps = locks.rules.undone_insert_locks_gap && locks.of(transaction.session).locks_gaps;
  for (std::size_t at = kept; keeps_gaps && at < transaction.undo.size(); ++at) {
    const Undo& undo = transaction.undo[at];
    if (!undo.change.before && has_table(undo.table)) lock_inserted_entries(transaction.session, undo);
  }
  undo_to(transaction, kept, LockHandover::to_neighbours);
}

void Store::undo_to(Transaction& transaction, std::size_t kept, LockHandover handover) {
  for (; transaction.undo.size() > kept; transaction.undo.pop_back()) {
    const Undo& undo = transaction.undo.back();
    if (!has_table(undo.table)) continue;
    const Table::EntryChanges changes = table(undo.table).edit(undo.record_key, [&undo](Record& record) {
      if (!undo.added_version) {
        record.newest = {undo.change.before, record.newest.writer};
      } else if (record.older.empty()) {
        record.newest = {};
      } else {
        record.newest = std::move(record.older.front());
        record.older.erase(record.older.begin());
      }
    });
    if (handover == LockHandover::to_neighbours) hand_over_locks(table(undo.table), changes);
  }
}

void Store::finish(Transaction& transaction) {
  writers_.erase(transaction.id);
  transaction.undo.clear();
  transaction = {.session = transaction.session, .undo = std::move(transaction.undo)};
  locks.release(transaction.session, ObjectLock::Duration::transaction);
  // Those who were waiting wake before the purge thread does.
  if (!locks.is_contended(transaction.session)) purge();
}

void Store::purge() {
  if (to_purge_.empty()) return;
  const ReadView now = open_read_view();
  const auto is_seen_by_all = [&](TransactionId writer) {
    return now.sees(writer) && std::ranges::all_of(transactions_, [writer](const auto& one) {
             return !one.second.read_view || one.second.read_view->sees(writer);
           });
  };
  while (!to_purge_.empty() && is_seen_by_all(to_purge_.front().writer)) {
    const Purgeable entry = std::move(to_purge_.front());
    to_purge_.pop_front();
    if (!has_table(entry.table)) continue;
    hand_over_locks(table(entry.table), table(entry.table).edit(entry.record_key, [&entry](Record& record) {
      if (record.newest.writer == entry.writer) record = {{std::move(record.newest.row)}};
      const auto own = std::ranges::find(record.older, entry.writer, &Version::writer);
      if (own == record.older.end()) return;
      own->writer = long_committed;
      record.older.erase(own + 1, record.older.end());
    }));
  }
}

}  // namespace replsim
