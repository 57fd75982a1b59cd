#include "model/binlog/writeset_history.hpp"

#include <algorithm>
#include <bit>

namespace replsim {

WritesetHistory::Slot& WritesetHistory::slot_for(std::vector<Slot>& slots, std::uint64_t key) {
  std::size_t at = key & (slots.size() - 1);
  while (slots[at].writer != 0 && slots[at].key != key) at = (at + 1) & (slots.size() - 1);
  return slots[at];
}

void WritesetHistory::reserve(std::size_t keys) {
  if (2 * keys < slots_->size()) return;
  std::vector<Slot> larger(std::bit_ceil(2 * keys + 1));
  for (const Slot& slot : *slots_) {
    if (slot.writer != 0) slot_for(larger, slot.key) = slot;
  }
  slots_ = Cow(std::move(larger));
}

std::uint32_t WritesetHistory::add(std::span<const std::uint64_t> keys, std::uint32_t sequence_number) {
  constexpr std::size_t capacity = 25'000;  // binlog_transaction_dependency_history_size
  const bool fits = size_ + keys.size() <= capacity;
  reserve(size_ + (fits ? keys.size() : 0));
  std::vector<Slot>& slots = slots_.edit();
  std::uint32_t last_conflict = start_;
  for (const std::uint64_t key : keys) {
    Slot& slot = slot_for(slots, key);
    if (slot.writer < sequence_number) last_conflict = std::max(last_conflict, slot.writer);
    if (!fits) continue;
    size_ += slot.writer == 0 ? 1 : 0;
    slot = {key, sequence_number};
  }
  if (!fits) restart(sequence_number);
  return last_conflict;
}

void WritesetHistory::restart(std::uint32_t sequence_number) {
  if (size_ > 0) slots_ = {};
  size_ = 0;
  start_ = sequence_number;
}

}  // namespace replsim
