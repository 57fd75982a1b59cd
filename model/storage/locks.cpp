#include "model/storage/locks.hpp"

namespace replsim {
namespace {

bool conflict(TableHold a, TableHold b) {
  const auto [weaker, stronger] = std::minmax(a, b);
  return stronger == TableHold::exclusive || (stronger == TableHold::locked_for_read && weaker == TableHold::writing);
}

}  // namespace

void LockSet::hold_table(TableId table, TableHold hold) {
  if (std::ranges::find(tables_, TableLock{table, hold}) == tables_.end()) tables_.emplace_back(table, hold);
}

void LockSet::release() {
  records_.clear();
  gaps_.clear();
  tables_.clear();
}

bool LockSet::blocks_record(TableId table, std::string_view record_key, LockMode mode) const {
  return std::ranges::any_of(records_, [&](const RecordLock& lock) {
    return lock.table == table && (mode == LockMode::exclusive || lock.mode == LockMode::exclusive) &&
           lock.key == record_key;
  });
}

bool LockSet::blocks_insert(TableId table, std::size_t index, std::string_view key) const {
  return std::ranges::any_of(gaps_, [&](const GapLock& gap) {
    return gap.table == table && gap.index == index && gap.after < key && key < gap.before;
  });
}

bool LockSet::blocks_table(TableId table, TableHold hold) const {
  const auto blocks = [&](const TableLock& lock) { return lock.first == table && conflict(lock.second, hold); };
  return std::ranges::any_of(tables_, blocks) || std::ranges::any_of(pinned_, blocks);
}

}  // namespace replsim
