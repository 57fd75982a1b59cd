#pragma once

#include <functional>

#include <boost/container/small_vector.hpp>

#include "model/base/cow.hpp"
#include "model/storage/data_file.hpp"
#include "model/storage/key_map.hpp"
#include "model/storage/schema.hpp"

namespace replsim {

using TableId = std::uint32_t;
using TransactionId = std::uint32_t;
/// The writer of a version that every transaction sees.
inline constexpr TransactionId long_committed = 0;

struct Version {
  static constexpr std::uint16_t all_indexes = 0xFFFF;

  Row row;  // empty where the row is deleted or not yet inserted
  TransactionId writer = long_committed;
  std::uint16_t indexes = all_indexes;  // how many it has reached, while its writer waits at the next
};

/// One row through time. Non-transactional engines have only the newest version.
struct Record {
  Version newest;
  std::vector<Version> older;  // newest first
};

/// A change that lasted. These are what explanations are read from.
struct Change {
  Row before;
  Row after;
  Provenance cause;
};

/// The changes made while a table had one set of columns.
struct Era {
  SchemaPtr schema;
  AppendLog<Change> changes;
};

void write_state(StateWriter& out, std::span<const Value> row);

/// The rows of a table and its indexes. It knows nothing of transactions beyond who wrote each version.
///
/// A record's key is its place in storage order: the clustered key for InnoDB, or else a slot number. An entry of any
/// other index is that index's key followed by the record's. Entries exist for every version of a record, so a
/// reader checks that the entry belongs to the version it sees.
class Table {
 public:
  /// Stands for storage order where an index's position is expected.
  static constexpr std::size_t storage_order = ~std::size_t{0};

  struct Entry {
    const Key* key = nullptr;
    std::string_view record_key;
    const Record* record = nullptr;
    explicit operator bool() const { return key != nullptr; }
  };

  Table(TableId id, SchemaPtr schema);

  TableId id() const { return id_; }
  const TableSchema& schema() const { return *schema_; }
  const SchemaPtr& shared_schema() const { return schema_; }
  std::size_t record_count() const { return records_.size(); }
  /// For a new schema with the same columns and indexes.
  void redefine(SchemaPtr schema);
  /// For a new schema with the same columns and storage order. Older snapshots can use the indexes that were there.
  void reindex(SchemaPtr schema, TransactionId first_unseen);
  TransactionId built_at(std::size_t index) const {
    return index < built_at_.size() ? built_at_[index] : long_committed;
  }
  /// Empties the table for rows of another schema. Its history goes on.
  void reset(SchemaPtr schema, Provenance cause);

  /// `storage_order` for the clustered index, and otherwise the index itself.
  std::size_t physical(std::size_t index) const { return index == 0 && clustered_ ? storage_order : index; }
  const Record* find(std::string_view record_key) const { return records_.find(record_key); }
  Entry first_from(std::size_t index, std::string_view key) const;
  Entry first_after(std::size_t index, const Key& key) const { return first_from(index, key + '\0'); }
  Entry last_before(std::size_t index, std::string_view key) const;
  /// The newest version that has reached the index.
  static const Row& current_row(std::size_t index, const Record& record) {
    const bool has_reached = index == storage_order || index < record.newest.indexes || record.older.empty();
    return has_reached ? record.newest.row : record.older.front().row;
  }
  /// Whether the entry is the one that `row` has in the index.
  bool belongs_to(std::size_t index, const Entry& entry, const Row& row) const;
  template <typename Visitor>
  void for_each(Visitor&& visit) const {
    records_.for_each(visit);
  }

  /// Where a new row goes.
  Key place_for(const Row& row);
  /// For an empty table: new rows go from the start again.
  void truncate_file() { file_ = DataFile(*schema_); }
  /// Whether changing the row moves its record.
  bool moves(std::string_view record_key, const Row& changed) const;

  /// An entry that has come into an index, or gone from it.
  struct EntryChange {
    std::size_t index = storage_order;
    Key key;
    bool added = false;
  };
  using EntryChanges = boost::container::small_vector<EntryChange, 2>;

  /// Changes a record's versions and keeps the indexes in step. A record with no row in any version is removed.
  template <typename Edit>
  EntryChanges edit(const Key& record_key, Edit&& change) {
    Record& record = records_[record_key];
    const bool is_new = is_vacant(record);
    const std::vector<IndexEntry> before = entries_of(record_key, record);
    const Row old_row = record.newest.row;
    change(record);
    if (old_row && old_row.data() != record.newest.row.data()) note_replaced(record_key, old_row, record.newest.row);
    return finish_edit(record_key, record, before, is_new);
  }

  std::uint64_t next_auto_value() const { return next_auto_value_; }
  void set_next_auto_value(std::uint64_t value) { next_auto_value_ = value; }
  /// As the table option AUTO_INCREMENT does.
  void start_auto_values_at(std::uint64_t value);
  /// The highest value that was skipped by that option, or that a row has had and lost.
  std::uint64_t highest_lost_auto_value() const { return highest_lost_auto_value_; }
  /// Puts the counter just past the largest value that a row has.
  void recount_auto_value();
  /// Moves the counter past the row's value.
  void note_auto_value(std::span<const Value> row);

  /// How many rows a MEMORY table has room for.
  std::size_t capacity() const { return capacity_; }
  void set_capacity(std::size_t rows) { capacity_ = rows; }

  /// When its rows were last written anew, which leaves nothing for an older snapshot to read.
  struct Rebuilt {
    TransactionId first_unseen = long_committed;
    bool only_in_the_model = false;  // a server changes such a definition without touching the rows
  };
  Rebuilt rebuilt() const { return rebuilt_; }
  void set_rebuilt(Rebuilt rebuilt) { rebuilt_ = rebuilt; }

  void remember(Change change) { history_.back().changes.push_back(std::move(change)); }
  const std::vector<Era>& history() const { return history_; }
  /// Drops the changes of the steps before that one.
  void forget_history(StepId horizon);
  /// The statements that have defined it, the first one first.
  const std::vector<Provenance>& definitions() const { return definitions_; }

  /// In store_fingerprint.cpp.
  void write_state(StateWriter& out, const std::function<void(TransactionId)>& write_writer) const;

 private:
  using IndexEntry = std::pair<std::size_t, Key>;
  /// Each entry holds the length of the record key that ends it.
  using IndexTree = KeyMap<std::uint32_t>;

  Entry resolve(IndexTree::Entry entry) const;
  std::vector<IndexEntry> entries_of(const Key& record_key, const Record& record) const;
  static bool is_vacant(const Record& record) {
    return !record.newest.row && record.older.empty() && record.newest.writer == long_committed;
  }
  /// `row` is empty if the old one was deleted.
  void note_replaced(const Key& record_key, const Row& old_row, const Row& row);
  EntryChanges finish_edit(const Key& record_key, const Record& record, const std::vector<IndexEntry>& before,
                           bool is_new);

  TableId id_;
  SchemaPtr schema_;
  bool clustered_ = false;
  std::optional<std::size_t> auto_column_;
  KeyMap<Record> records_;
  std::vector<IndexTree> indexes_;
  DataFile file_;  // unless it is clustered
  std::uint64_t next_auto_value_ = 1;
  std::uint64_t highest_lost_auto_value_ = 0;
  std::size_t capacity_ = ~std::size_t{0};
  Rebuilt rebuilt_;
  std::vector<TransactionId> built_at_;  // for each index, if any is younger than the rows
  std::vector<Era> history_;
  std::vector<Provenance> definitions_;
};

}  // namespace replsim
