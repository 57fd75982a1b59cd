#pragma once

#include <set>

#include "model/cluster/world.hpp"

namespace replsim {

/// What became of a server that is to follow the promoted one.
struct Attachment {
  bool is_modelled = true;
  bool has_stayed = false;  // with the source that it had
  Condition refusal;
  Condition stop;           // of its applier
  Condition later_refusal;  // once the new source is written to
  bool gets_writes = false;
  GtidSet executed;

  bool fares_like(const Attachment& other) const;
};

/// Promotes the candidate in a copy of the world, and points the followers at it, except those of `staying` that get
/// its writes where they are. Each follower must come after its source. Gives an entry for each server.
std::vector<Attachment> promote(const World& world, ServerId candidate, std::span<const ServerId> followers,
                                std::set<ServerId> staying);

}  // namespace replsim
