#pragma once

#include "model/storage/store.hpp"

namespace replsim {

/// Keys from `low` up to, but not including, `high`.
struct KeyRange {
  /// How the engine is asked for it, which decides what is locked at its edges.
  enum class Search : std::uint8_t { range, equal, unique };

  Key low;
  Key high = past({});
  Search search = Search::range;

  static KeyRange starting_with(const Key& prefix, bool is_unique = false) {
    return {prefix, past(prefix), is_unique ? Search::unique : Search::equal};
  }
};

/// Which version of each row a scan reads, and what it locks.
struct ReadMethod {
  using OnConflict = sql::OnLocked;

  const ReadView* read_view = nullptr;  // null to read the newest version
  std::optional<LockMode> lock;
  bool needs_row = true;             // false if a secondary index has all that is wanted
  bool engine_ends_range = false;    // by index condition pushdown, so that the row past the end is not fetched
  bool spares_gaps_of_rows = false;  // as a foreign key's check does: only a deleted entry has its gap locked
  OnConflict on_conflict = OnConflict::wait;
  /// For a semi-consistent read: a locked row is waited for only if its committed version passes this.
  const std::function<bool(const Row&)>* is_wanted = nullptr;
};

/// A walk over ranges of an index. It holds keys, not pointers, so that it can be copied with the world and goes on
/// correctly after the table has changed.
class Scan {
 public:
  struct Position {
    std::size_t range = 0;   // how many are done
    std::optional<Key> key;  // of the entry that it has reached in the next
    bool is_past_key = false;
    Key record_key;  // of the row last returned
  };

  Scan(std::size_t index, std::vector<KeyRange> ranges, bool backwards = false);

  struct [[nodiscard]] Read {
    Row row;  // empty at the end
    bool is_blocked = false;
  };
  /// After a wait, calling it again tries the same entry.
  Read next(Store& store, const Transaction& transaction, const Table& table, const ReadMethod& method);
  /// The row last returned is not wanted. Under READ COMMITTED that frees it.
  void reject_row(Store& store, const Transaction& transaction);

  /// Whether no key at all could lie in its ranges.
  bool is_empty() const {
    return std::ranges::all_of(ranges_, [](const KeyRange& range) { return range.low >= range.high; });
  }
  const Key& record_key() const { return at_.record_key; }
  const Position& position() const { return at_; }
  void seek(Position position) { at_ = std::move(position); }

 private:
  class LockingStep;
  Table::Entry next_entry(const Table& table) const;
  void end_range() { at_ = {at_.range + 1, std::nullopt, false, std::move(at_.record_key)}; }

  std::size_t index_;
  std::vector<KeyRange> ranges_;
  bool backwards_;
  Position at_;
  std::vector<RowLock> fresh_locks_;  // taken for the last row, under READ COMMITTED and without a wait
};

}  // namespace replsim
