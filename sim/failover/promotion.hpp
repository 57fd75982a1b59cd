#pragma once

#include "model/cluster/world.hpp"

namespace replsim {

/// What became of a server that was pointed at the promoted one.
struct Attachment {
  bool is_modelled = true;
  Condition refusal;
  Condition stop;           // of its applier
  Condition later_refusal;  // once the new source is written to
  bool gets_writes = false;
  GtidSet executed;

  bool fares_like(const Attachment& other) const;
};

/// Promotes the candidate in a copy of the world, and points the followers at it. Gives an entry for each server.
std::vector<Attachment> promote(World world, ServerId candidate, std::span<const ServerId> followers);

}  // namespace replsim
