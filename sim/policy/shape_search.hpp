#pragma once

#include "sim/policy/tally.hpp"
#include "sim/run/runner.hpp"

namespace replsim {

inline constexpr std::size_t deepest_search = 7;

/// Each statement alone, and every transaction of up to `depth` statements, one of which may be a second connection's.
std::size_t count_shapes(std::size_t depth);

/// Runs each of those under both sides of each contrast, on all cores. The shortest come first, whatever the number of
/// cores. `progress` may be called from any thread.
Tally search_shapes(std::span<const Contrast> contrasts, std::size_t depth, const Progress& progress);

}  // namespace replsim
