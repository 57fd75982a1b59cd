#pragma once

#include <exception>
#include <string>
#include <vector>

#include "model/storage/table.hpp"

namespace replsim {

enum class LockMode : std::uint8_t { shared, exclusive };

/// How a table is held as a whole, by use in a transaction, by LOCK TABLES, or to change its definition.
enum class TableHold : std::uint8_t { reading, writing, locked_for_read, exclusive };

/// Thrown where a real server would make the statement wait. Nothing has been changed by the step that throws it.
class LockWait : public std::exception {
 public:
  explicit LockWait(std::string table) : table_(std::move(table)) {}
  const std::string& table() const { return table_; }
  const char* what() const noexcept override { return "lock wait"; }

 private:
  std::string table_;
};

/// The locks of one transaction. A row that it has changed is locked by that version alone.
class LockSet {
 public:
  void lock_record(TableId table, std::string_view record_key, LockMode mode) {
    records_.push_back({table, mode, Key(record_key)});
  }
  /// Keeps others from inserting strictly between two keys of an index.
  void lock_gap(TableId table, std::size_t index, Key after, Key before) {
    gaps_.push_back({table, index, std::move(after), std::move(before)});
  }
  void hold_table(TableId table, TableHold hold);
  /// Ends everything but LOCK TABLES.
  void release();
  /// Keeps what is held of tables now until `unlock_tables`.
  void pin_tables() { pinned_ = tables_; }
  void unlock_tables() { pinned_.clear(); }

  bool blocks_record(TableId table, std::string_view record_key, LockMode mode) const;
  bool blocks_insert(TableId table, std::size_t index, std::string_view key) const;
  bool blocks_table(TableId table, TableHold hold) const;
  bool has_gaps() const { return !gaps_.empty(); }

 private:
  struct RecordLock {
    TableId table;
    LockMode mode;
    Key key;
  };
  struct GapLock {
    TableId table;
    std::size_t index;
    Key after;
    Key before;
  };
  using TableLock = std::pair<TableId, TableHold>;

  std::vector<RecordLock> records_;
  std::vector<GapLock> gaps_;
  std::vector<TableLock> tables_;
  std::vector<TableLock> pinned_;
};

}  // namespace replsim
