#include "model/storage/scan.hpp"

namespace replsim {

Scan::Scan(std::size_t index, std::vector<KeyRange> ranges, bool backwards)
    : index_(index), ranges_(std::move(ranges)), backwards_(backwards) {
  if (!backwards) std::ranges::reverse(ranges_);
}

/// Locks the range with the gaps on both sides, out to the neighbouring entries.
void Scan::lock_gaps(Transaction& transaction, const Table& table, const KeyRange& range) const {
  const Table::Entry before = table.last_before(index_, range.low);
  const Table::Entry after = table.first_from(index_, range.high);
  transaction.locks.lock_gap(table.id(), index_, before ? *before.key : Key{}, after ? *after.key : past({}));
}

Row Scan::next(const Store& store, Transaction& transaction, const Table& table, const ReadMethod& method) {
  const bool versioned = table.schema().is_transactional();
  while (!ranges_.empty()) {
    KeyRange& range = ranges_.back();
    const Table::Entry entry = backwards_ ? table.last_before(index_, range.high) : table.first_from(index_, range.low);
    const bool inside = entry && *entry.key >= range.low && *entry.key < range.high;
    const bool unique_hit = range.is_unique && inside && table.belongs_to(index_, entry, entry.record->newest.row);
    if (versioned && method.locks_gaps && !range_entered_ && !unique_hit) lock_gaps(transaction, table, range);
    range_entered_ = inside;
    if (!inside) {
      ranges_.pop_back();
      continue;
    }
    if (method.lock) store.lock_record(transaction, table, entry, *method.lock);
    const Row& row = versioned && method.snapshot != nullptr
                         ? Store::visible_row(*entry.record, *method.snapshot, transaction.id)
                         : entry.record->newest.row;
    const bool found = table.belongs_to(index_, entry, row);
    if (found && range.is_unique) {
      ranges_.pop_back();
      range_entered_ = false;
    } else if (backwards_) {
      range.high = *entry.key;
    } else {
      range.low.assign(*entry.key).push_back('\0');
    }
    if (found) {
      record_key_ = entry.record_key;
      return row;
    }
  }
  return {};
}

}  // namespace replsim
