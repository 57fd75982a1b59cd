#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/base/cow.hpp"

namespace replsim {

/// Which transaction last wrote each key. A transaction's sequence number is its position in the log, counted from 1.
class WritesetHistory {
 public:
  /// Records the keys, and returns the sequence number of the last earlier transaction that may have written one.
  std::uint32_t add(std::span<const std::uint64_t> keys, std::uint32_t sequence_number);
  /// Forgets every key, so that all later transactions depend on that one.
  void restart(std::uint32_t sequence_number);

 private:
  /// Of a hash table with open addressing.
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t writer = 0;  // 0 in an empty slot
  };

  static Slot& slot_for(std::vector<Slot>& slots, std::uint64_t key);
  void reserve(std::size_t keys);

  Cow<std::vector<Slot>> slots_;
  std::size_t size_ = 0;
  std::uint32_t start_ = 0;
};

}  // namespace replsim
