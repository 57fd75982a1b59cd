#pragma once

#include <map>

#include "model/storage/catalog.hpp"
#include "model/storage/locks.hpp"

namespace replsim {

using SessionId = std::uint32_t;

/// What a consistent read sees: the transactions that had committed when it was taken.
struct Snapshot {
  TransactionId first_unseen = 0;
  std::vector<TransactionId> active;

  bool sees(TransactionId writer) const {
    return writer < first_unseen && std::ranges::find(active, writer) == active.end();
  }
};

struct Undo {
  TableId table = 0;
  Key record_key;
  Change change;
  bool added_version = false;  // false where the transaction overwrote its own
};

/// A session's work in the engines since it last committed or rolled back.
struct Transaction {
  SessionId session = 0;
  TransactionId id = long_committed;  // until it writes to InnoDB
  std::optional<Snapshot> snapshot;
  std::vector<Undo> undo;
  LockSet locks;
};

/// The data of one server: its tables, and the transactions that are changing them.
class Store {
 public:
  const Catalog& catalog() const { return *catalog_; }
  Catalog& edit_catalog() { return catalog_.edit(); }

  const Table& table(TableId id) const { return tables_.at(id); }
  Table& table(TableId id) { return tables_.at(id); }
  bool has_table(TableId id) const { return tables_.contains(id); }
  const Table* find_table(const ObjectName& name) const;
  /// The caller gives it a name.
  Table& add_table(SchemaPtr schema);
  void remove_table(TableId id) { tables_.erase(id); }
  /// Empties the table for rows of another schema.
  void rebuild(Table& table, SchemaPtr schema, Provenance cause);
  const std::map<TableId, Table>& tables() const { return tables_; }

  /// Takes back the tables and names of an earlier copy, leaving transactions as they are.
  void restore_definitions(const Store& earlier);

  Transaction& transaction(SessionId session);
  void forget_session(SessionId session) { transactions_.erase(session); }
  Snapshot take_snapshot() const;

  /// The version that the snapshot sees, or that the reader wrote itself. Empty if there is none.
  static const Row& visible_row(const Record& record, const Snapshot& snapshot, TransactionId reader);
  /// The table's rows as a new transaction would see them, in storage order.
  std::vector<Row> committed_rows(const Table& table) const;

  /// These throw LockWait where another transaction is in the way.
  void hold_table(Transaction& transaction, const Table& table, TableHold hold) const;
  void lock_record(Transaction& transaction, const Table& table, const Table::Entry& entry, LockMode mode) const;
  bool is_locked(const Transaction& transaction, const Table& table, const Table::Entry& entry, LockMode mode) const;

  /// A row other than `self` that has the same key in a unique index, and that index.
  struct Duplicate {
    std::size_t index = 0;
    Key record_key;
    Row row;
  };
  std::optional<Duplicate> find_duplicate(Transaction& transaction, const Table& table, std::span<const Value> row,
                                          std::string_view self = {}) const;

  /// Inserts (no `before`), updates, or deletes (no `after`). The caller has checked keys and locked the row.
  void write(Transaction& transaction, Table& table, const Key& record_key, Change change);

  void commit(Transaction& transaction);
  void roll_back(Transaction& transaction);
  /// Undoes all but the first `kept` changes. Locks stay.
  void roll_back_to(Transaction& transaction, std::size_t kept);

 private:
  template <typename Predicate>
  bool any_other(const Transaction& transaction, Predicate matches) const;
  void check_gaps(const Transaction& transaction, const Table& table, const Key& record_key,
                  const Change& change) const;
  void put(Transaction& transaction, Table& table, const Key& record_key, const Row& row, Change change);
  void drop_unseen_versions(Record& record) const;
  void finish(Transaction& transaction);

  Cow<Catalog> catalog_;
  std::map<TableId, Table> tables_;
  std::map<SessionId, Transaction> transactions_;
  std::vector<std::pair<TableId, Key>> to_purge_;  // records with versions that only snapshots still need
  TableId next_table_ = 1;
  TransactionId next_transaction_ = 1;
};

}  // namespace replsim
