#pragma once

#include "reports/merge/shard.hpp"
#include "sim/commands/policy/change_tally.hpp"
#include "sim/runner/runner.hpp"

namespace replsim {

inline constexpr std::size_t deepest_search = 7;

/// Each statement alone, and every transaction of up to `depth` statements, one of which may be a second connection's.
std::size_t count_patterns(std::size_t depth);

/// Runs the shard's share of those under both sides of each contrast, on all cores. Gives a tally for each piece of the
/// whole search, the shortest patterns first, whatever the number of cores. `progress` may be called from any thread.
std::vector<Tally> search_patterns(std::span<const Contrast> contrasts, std::size_t depth, Shard shard,
                                   const Progress& progress);

}  // namespace replsim
