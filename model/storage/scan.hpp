#pragma once

#include "model/storage/store.hpp"

namespace replsim {

/// Keys from `low` up to, but not including, `high`.
struct KeyRange {
  Key low;
  Key high = past({});
  bool is_unique = false;  // a whole unique key, so that finding its row locks no gap

  static KeyRange starting_with(const Key& prefix, bool is_unique = false) { return {prefix, past(prefix), is_unique}; }
};

/// Which version of each row a scan reads, and what it locks.
struct ReadMethod {
  const Snapshot* snapshot = nullptr;  // null to read the newest version
  std::optional<LockMode> lock;
  bool locks_gaps = false;
};

/// A position in a walk over ranges of an index. It holds keys, not pointers, so that it can be copied with the
/// world and goes on correctly after the table has changed.
class Scan {
 public:
  Scan(std::size_t index, std::vector<KeyRange> ranges, bool backwards = false);

  /// The next row, or an empty one at the end. After a LockWait, calling it again tries the same row.
  Row next(const Store& store, Transaction& transaction, const Table& table, const ReadMethod& method);
  /// Whether no key at all could lie in what is left to read.
  bool is_empty() const {
    return std::ranges::all_of(ranges_, [](const KeyRange& range) { return range.low >= range.high; });
  }
  /// Of the row last returned.
  const Key& record_key() const { return record_key_; }

 private:
  void lock_gaps(Transaction& transaction, const Table& table, const KeyRange& range) const;

  std::size_t index_;
  std::vector<KeyRange> ranges_;  // what is left to read, the next one last
  bool backwards_;
  bool range_entered_ = false;
  Key record_key_;
};

}  // namespace replsim
