#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "model/base/fingerprint.hpp"

namespace replsim {

/// A set of fingerprints that threads share. It takes 21 to 43 bytes for each.
class VisitedSet {
 public:
  /// Returns whether it is new.
  bool insert(Fingerprint fingerprint);
  std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  /// Open addressing, in which all zeros is an empty slot.
  struct alignas(64) Shard {
    std::mutex mutex;
    std::vector<Fingerprint> slots;
    std::size_t size = 0;
  };
  void grow(Shard& shard);

  std::array<Shard, 64> shards_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace replsim
