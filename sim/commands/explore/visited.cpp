#include "sim/commands/explore/visited.hpp"

#include <algorithm>

namespace replsim {
namespace {

Fingerprint& slot_for(std::vector<Fingerprint>& slots, Fingerprint fingerprint) {
  std::size_t at = fingerprint.low & (slots.size() - 1);
  while (slots[at] != fingerprint && slots[at] != Fingerprint{}) at = (at + 1) & (slots.size() - 1);
  return slots[at];
}

}  // namespace

void VisitedSet::grow(Shard& shard) {
  std::vector<Fingerprint> larger(std::max<std::size_t>(2 * shard.slots.size(), 8));
  for (const Fingerprint known : shard.slots) slot_for(larger, known) = known;
  bytes_ += (larger.size() - shard.slots.size()) * sizeof(Fingerprint);
  shard.slots = std::move(larger);
}

bool VisitedSet::insert(Fingerprint fingerprint) {
  Shard& shard = shards_[fingerprint.high % shards_.size()];
  fingerprint.high |= 1U;  // so that it is never taken for an empty slot
  const std::lock_guard lock(shard.mutex);
  if (4 * (shard.size + 1) > 3 * shard.slots.size()) grow(shard);
  Fingerprint& slot = slot_for(shard.slots, fingerprint);
  if (slot == fingerprint) return false;
  slot = fingerprint;
  ++shard.size;
  return true;
}

}  // namespace replsim
