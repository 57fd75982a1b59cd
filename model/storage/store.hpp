#pragma once

#include <deque>
#include <functional>
#include <map>

#include <boost/container/flat_map.hpp>

#include "model/storage/catalog.hpp"
#include "model/storage/constraint_index.hpp"
#include "model/storage/locks.hpp"

namespace replsim {

/// What a consistent read sees: the transactions that had committed when it was taken.
struct ReadView {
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

/// A change to a row that has passed some of its table's indexes, and waits at the next.
struct HalfWrite {
  Key place;
  std::size_t changes = 0;  // in the undo log before it
  std::size_t stage = 0;
};

/// A session's work in the engines since it last committed or rolled back.
struct Transaction {
  SessionId session = 0;
  TransactionId id = long_committed;  // until it writes to InnoDB
  std::optional<ReadView> read_view;
  std::vector<Undo> undo;
  std::optional<HalfWrite> half_write;
  std::optional<TableId> created;           // by CREATE TABLE ... START TRANSACTION, and lost in a rollback
  std::vector<TableId> scanned_partitions;  // partitioned tables in which it has locked a range
  bool changed_nontransactional = false;    // which spares it in a deadlock
  bool is_doomed = false;                   // as a deadlock's victim, to be rolled back whole
  bool is_detached = false;                 // a prepared XA transaction without a session, which outlasts a restart
};

/// A foreign key, with the table that has it.
struct Reference {
  TableId child = 0;
  const ForeignKey* key = nullptr;
};

/// The data of one server: its tables, and the transactions that are changing them.
class Store {
 public:
  LockTable locks;
  const Catalog& catalog() const { return *catalog_; }
  Catalog& edit_catalog() { return catalog_.edit(); }

  const Table& table(TableId id) const { return tables_.at(id); }
  Table& table(TableId id);
  bool has_table(TableId id) const { return tables_.contains(id); }
  const Table* find_table(const ObjectName& name) const;
  /// The caller gives it a name.
  Table& add_table(const SchemaPtr& schema);
  void remove_table(TableId id) { tables_.erase(id); }
  /// Empties the table for rows of another schema.
  void rebuild(Table& table, SchemaPtr schema, Provenance cause);
  void reindex(Table& table, SchemaPtr schema) { table.reindex(std::move(schema), ++next_transaction_); }
  const std::map<TableId, Table>& tables() const { return tables_; }

  /// For after a table has got, or renamed, a foreign key or check.
  void index_constraints(const Table& table);
  std::vector<Reference> references_to(const ObjectName& parent) const;
  const ConstraintIndex& constraints() const { return *constraints_; }

  /// From now until `end_atomic_ddl`, keeps the names, and each table as it was before its first change.
  void begin_atomic_ddl() { before_ddl_ = BeforeDdl{catalog_, to_purge_}; }
  void end_atomic_ddl() { before_ddl_.reset(); }
  /// Puts those back. Returns whether such DDL had begun.
  bool undo_atomic_ddl();
  /// Gives its transactional tables the rows that an earlier copy had committed. Returns the steps whose changes are
  /// lost.
  std::vector<StepId> go_back_to(Store earlier);

  Transaction& transaction(SessionId session);
  void forget_session(SessionId session);
  /// Gives the transaction, with its locks, to a session that has none.
  void hand_over(SessionId from, SessionId to);
  /// What a backup leaves: no transaction, lock or temporary table. With `keeps_detached`, what a restart does.
  void forget_sessions(bool keeps_detached = false);
  ReadView open_read_view() const;

  /// The version that the snapshot sees, or that the reader wrote itself. Empty if there is none.
  static const Row& visible_row(const Record& record, const ReadView& read_view, TransactionId reader);
  /// The table's rows as a new transaction would see them, in storage order.
  std::vector<Row> committed_rows(const Table& table) const;

  /// Tries to lock an index entry, or the supremum if `entry` is empty, without waiting. An uncommitted change holds an
  /// implicit lock on the entry, which is first made explicit, unless the release exempts the transaction's own rows.
  LockTable::Grant try_lock_entry(const Transaction& transaction, const Table& table, const RowLockKind& kind,
                                  const Table::Entry& entry);
  /// These return false if the transaction must wait for another.
  [[nodiscard]] bool lock_entry(const Transaction& transaction, const Table& table, const RowLockKind& kind,
                                const Table::Entry& entry);
  [[nodiscard]] bool lock_row(const Transaction& transaction, const Table& table, const Key& record_key);
  /// Whether another transaction has locked a range of that partitioned table or, with `or_rows`, changed a row of it.
  bool has_other_user(SessionId session, TableId table, bool or_rows) const;
  /// For a session that has just begun to wait: dooms a victim for each cycle that this closes.
  void break_deadlocks(SessionId session);

  /// A row other than `self` that has the same key in a unique index, and that index.
  struct Duplicate {
    std::size_t index = 0;
    Key record_key;
    Row row;
  };
  /// Takes no lock.
  static std::optional<Duplicate> find_duplicate(const Table& table, std::span<const Value> row,
                                                 std::string_view self = {});

  struct WriteChecks {
    LockMode duplicate_lock = LockMode::shared;  // exclusive if the statement goes on to overwrite the duplicate
    std::function<bool(std::size_t index)> before_index;  // returns false if it must wait
  };
  /// The row has been written unless either is set.
  struct [[nodiscard]] WriteResult {
    std::optional<Duplicate> duplicate;
    bool is_blocked = false;

    bool is_written() const { return !duplicate && !is_blocked; }
  };
  /// Inserts (no `before`), updates, or deletes (no `after`) a row that the caller has locked, unless a unique key
  /// forbids it. After a wait, the same call goes on from where it was.
  WriteResult try_write(Transaction& transaction, Table& table, const Key& record_key, const Change& change,
                        const WriteChecks& checks);
  /// Without checks or waits.
  void write(Transaction& transaction, Table& table, const Key& record_key, const Change& change);

  void commit(Transaction& transaction);
  void roll_back(Transaction& transaction);
  /// Undoes all but the first `kept` changes. Locks stay.
  void roll_back_to(Transaction& transaction, std::size_t kept);

  /// Undoes all but the first `kept` changes, without leaving locks on the index entries that they inserted. Use it
  /// when a foreign key action must wait, since InnoDB would not have inserted those entries yet.
  void take_back(Transaction& transaction, std::size_t kept) {
    undo_to(transaction, kept, LockHandover::to_neighbours);
  }
  /// Counts every write to a row, lasting or not.
  std::uint64_t changes_made() const { return changes_made_; }
  /// Removes the deleted rows and old versions that no snapshot needs.
  void purge();

  /// Writes everything but the catalog.
  void write_state(StateWriter& out) const;

 private:
  class IndexWrites;
  /// Says whether an undo passes the locks on removed index entries to the next entry, as gap locks. It is `none` when
  /// a row change that waited part-way is undone only to be redone at once.
  enum class LockHandover : std::uint8_t { none, to_neighbours };

  std::optional<SessionId> implicit_holder(const Table& table, std::size_t index, const Table::Entry& entry) const;
  std::pair<bool, std::size_t> weight_of(SessionId session) const;
  std::size_t most_uncounted_locks(SessionId session) const;
  /// Of several that weigh the same, the first.
  SessionId choose_victim(std::span<const SessionId> candidates) const;
  void hand_over_locks(const Table& table, const Table::EntryChanges& changes);
  void put_row(Transaction& transaction, Table& table, const Key& record_key, const Key& place, const Change& change,
               std::uint16_t indexes = Version::all_indexes);
  void put(Transaction& transaction, Table& table, const Key& record_key, Change change, std::uint16_t indexes);
  void lock_inserted_entries(SessionId session, const Undo& undo);
  void undo_to(Transaction& transaction, std::size_t kept, LockHandover handover);
  void drop_unseen_versions(Record& record) const;
  void finish(Transaction& transaction);

  Cow<Catalog> catalog_;
  std::map<TableId, Table> tables_;
  std::map<SessionId, Transaction> transactions_;
  boost::container::flat_map<TransactionId, SessionId> writers_;  // those of them that have an id
  /// A committed version, behind which are some that only snapshots still need.
  struct Purgeable {
    TableId table = 0;
    TransactionId writer = long_committed;
    Key record_key;
  };
  std::deque<Purgeable> to_purge_;  // in order of commit
  struct BeforeDdl {
    Cow<Catalog> catalog;
    std::deque<Purgeable> to_purge;
    std::map<TableId, Table> tables;
  };
  std::optional<BeforeDdl> before_ddl_;
  Cow<ConstraintIndex> constraints_;
  std::uint64_t changes_made_ = 0;
  TableId next_table_ = 1;
  TransactionId next_transaction_ = 1;
};

}  // namespace replsim
