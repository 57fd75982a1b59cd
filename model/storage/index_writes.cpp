// A change to an InnoDB row goes index by index. At each it can meet a duplicate, a foreign key or another's lock.

#include "model/storage/store.hpp"

namespace replsim {

std::optional<SessionId> Store::implicit_holder(const Table& table, std::size_t index,
                                                const Table::Entry& entry) const {
  const Record& record = *entry.record;
  if (record.newest.writer == long_committed) return std::nullopt;
  const auto writer = writers_.find(record.newest.writer);
  if (writer == writers_.end()) return std::nullopt;
  // A secondary entry is locked only if the change added or removed it.
  const bool is_untouched = index != Table::storage_order && !record.older.empty() &&
                            table.belongs_to(index, entry, Table::current_row(index, record)) &&
                            table.belongs_to(index, entry, record.older.front().row);
  return is_untouched ? std::nullopt : std::optional(writer->second);
}

LockTable::Grant Store::try_lock_entry(const Transaction& transaction, const Table& table, const RowLockKind& kind,
                                       const Table::Entry& entry) {
  if (const std::optional<SessionId> holder = entry ? implicit_holder(table, kind.index, entry) : std::nullopt) {
    if (*holder != transaction.session || !locks.rules.own_rows_need_no_lock) {
      locks.make_explicit(*holder, table.id(), kind.index, *entry.key);
    } else if (kind.span == LockSpan::record) {
      return LockTable::Grant::had_it;
    }
  }
  return locks.try_lock(transaction.session, kind, entry ? std::string_view(*entry.key) : supremum);
}

bool Store::lock_entry(const Transaction& transaction, const Table& table, const RowLockKind& kind,
                       const Table::Entry& entry) {
  return try_lock_entry(transaction, table, kind, entry) != LockTable::Grant::busy ||
         locks.lock(transaction.session, kind, *entry.key);
}

bool Store::lock_row(const Transaction& transaction, const Table& table, const Key& record_key) {
  return !table.schema().is_transactional() ||
         lock_entry(transaction, table, {table.id(), Table::storage_order, LockMode::exclusive},
                    {&record_key, record_key, table.find(record_key)});
}

std::optional<Store::Duplicate> Store::find_duplicate(const Table& table, std::span<const Value> row,
                                                      std::string_view self) {
  const std::vector<Index>& indexes = table.schema().indexes;
  for (std::size_t index = 0; index < indexes.size() && indexes[index].is_unique(); ++index) {
    if (indexes[index].has_null(row)) continue;
    const Key key = indexes[index].key_of(row);
    const std::size_t physical = table.physical(index);
    for (auto entry = table.first_from(physical, key); entry && entry.key->starts_with(key);
         entry = table.first_after(physical, *entry.key)) {
      if (entry.record_key != self && table.belongs_to(physical, entry, entry.record->newest.row))
        return Duplicate{index, Key(entry.record_key), entry.record->newest.row};
    }
  }
  return std::nullopt;
}

class Store::IndexWrites {
 public:
  IndexWrites(Store& store, Transaction& transaction, Table& table, const Key& record_key, const Change& change,
              const WriteChecks& checks)
      : store_(store),
        transaction_(transaction),
        table_(table),
        record_key_(record_key),
        change_(change),
        checks_(checks) {}

  WriteResult run() {
    take_up();
    WriteResult result;
    try {
      while (progress_.stage <= table_.schema().indexes.size() && (result = check_stage()).is_written())
        ++progress_.stage;
      if (result.duplicate && locks_unique_gaps() && !lock_later_unique_keys()) result = blocked();
    } catch (const SqlError&) {
      give_up();
      throw;
    }
    if (result.is_blocked) {
      write_so_far();
      transaction_.half_write = std::move(progress_);
    } else if (result.duplicate) {
      give_up();
    } else {
      store_.put_row(transaction_, table_, record_key_, progress_.place, change_);
    }
    return result;
  }

 private:
  static WriteResult blocked() { return {.is_blocked = true}; }

  void take_up() {
    if (transaction_.half_write) {
      progress_ = *std::exchange(transaction_.half_write, std::nullopt);
      store_.undo_to(transaction_, progress_.changes, LockHandover::none);
    } else {
      const bool relocates = change_.after && (!change_.before || table_.moves(record_key_, change_.after));
      progress_ = {relocates ? table_.place_for(change_.after) : record_key_, transaction_.undo.size()};
    }
    store_.locks.intend(transaction_.session, table_.id(), LockMode::exclusive);
  }

  bool relocates() const { return !change_.before || progress_.place != record_key_; }

  /// Others can run into the entries that are made already.
  void write_so_far() {
    if (progress_.stage == 0) return;
    store_.put_row(transaction_, table_, record_key_, progress_.place, change_,
                   static_cast<std::uint16_t>(progress_.stage - 1));
  }

  void give_up() {
    write_so_far();
    store_.roll_back_to(transaction_, progress_.changes);
  }

  /// Stage 0 is the clustered index, and stage n the nth index of the schema.
  WriteResult check_stage() {
    if (progress_.stage == 0) return change_.after && relocates() ? enter_clustered() : WriteResult{};
    const std::size_t index = progress_.stage - 1;
    const Index& definition = table_.schema().indexes[index];
    if (table_.physical(index) == Table::storage_order || !is_ordered(definition.kind)) return {};
    const Key old_key = change_.before ? definition.key_of(change_.before) + record_key_ : Key{};
    const Key new_values = change_.after ? definition.key_of(change_.after) : Key{};
    const Key new_key = change_.after ? new_values + progress_.place : Key{};
    if (old_key == new_key) return {};
    if (change_.before && !pass(index, LockSpan::record, old_key)) return blocked();
    if (!change_.after) return {};
    if (checks_.before_index && !checks_.before_index(index)) return blocked();
    if (definition.is_unique() && !definition.has_null(change_.after)) {
      if (WriteResult result = check_unique(index, new_values); !result.is_written()) return result;
    }
    return {.is_blocked = !enter(index, new_key, table_.first_from(index, new_key))};
  }

  WriteResult enter_clustered() {
    if (checks_.before_index && table_.schema().is_clustered() && !checks_.before_index(0)) return blocked();
    const Table::Entry next = table_.first_from(Table::storage_order, progress_.place);
    if (next && *next.key == progress_.place) {
      const bool with_gap = store_.locks.rules.key_check_locks_gap && store_.locks.of(transaction_.session).locks_gaps;
      if (!lock(Table::storage_order, with_gap ? LockSpan::next_key : LockSpan::record, next)) return blocked();
      if (next.record->newest.row) return {Duplicate{0, progress_.place, next.record->newest.row}};
    }
    return {.is_blocked = !enter(Table::storage_order, progress_.place, next)};
  }

  /// If any entry has the values, even a deleted one, all such entries are locked, and the one after.
  WriteResult check_unique(std::size_t index, const Key& values) {
    Table::Entry entry = table_.first_from(index, values);
    if (!entry || !entry.key->starts_with(values))
      return {.is_blocked = locks_unique_gaps() && !lock(index, LockSpan::gap, entry)};
    for (; entry && entry.key->starts_with(values); entry = table_.first_after(index, *entry.key)) {
      if (!lock(index, LockSpan::next_key, entry)) return blocked();
      const Row& row = Table::current_row(index, *entry.record);
      if ((!change_.before || entry.record_key != record_key_) && table_.belongs_to(index, entry, row))
        return {Duplicate{index, Key(entry.record_key), row}};
    }
    return {.is_blocked = !lock(index, LockSpan::next_key, entry)};
  }

  bool locks_unique_gaps() const {
    return checks_.duplicate_lock == LockMode::exclusive && store_.locks.rules.upsert_locks_unique_gaps &&
           store_.locks.of(transaction_.session).locks_gaps;
  }

  // The rest return false if the transaction must wait.
  bool lock_later_unique_keys() {
    const std::vector<Index>& indexes = table_.schema().indexes;
    for (std::size_t index = progress_.stage; index < indexes.size() && indexes[index].is_unique(); ++index) {
      if (table_.physical(index) == Table::storage_order || indexes[index].has_null(change_.after)) continue;
      if (check_unique(index, indexes[index].key_of(change_.after)).is_blocked) return false;
    }
    return true;
  }

  /// A deleted entry with the same key is reused, so no gap is entered.
  bool enter(std::size_t index, const Key& key, const Table::Entry& next) {
    if (next && *next.key == key) return pass(index, LockSpan::record, key);
    return pass(index, LockSpan::insert_intention, next ? std::string_view(*next.key) : supremum);
  }

  bool lock(std::size_t index, LockSpan span, const Table::Entry& entry) {
    return store_.lock_entry(transaction_, table_, {table_.id(), index, checks_.duplicate_lock, span}, entry);
  }
  bool pass(std::size_t index, LockSpan span, std::string_view key) {
    return store_.locks.pass(transaction_.session, {table_.id(), index, LockMode::exclusive, span}, key);
  }

  Store& store_;
  Transaction& transaction_;
  Table& table_;
  const Key& record_key_;
  const Change& change_;
  const WriteChecks& checks_;
  HalfWrite progress_;
};

Store::WriteResult Store::try_write(Transaction& transaction, Table& table, const Key& record_key, const Change& change,
                                    const WriteChecks& checks) {
  if (table.schema().is_transactional())
    return IndexWrites(*this, transaction, table, record_key, change, checks).run();
  std::optional<Duplicate> duplicate =
      change.after ? find_duplicate(table, change.after, change.before ? record_key : std::string_view{})
                   : std::nullopt;
  if (!duplicate) write(transaction, table, record_key, change);
  return {std::move(duplicate)};
}

}  // namespace replsim
