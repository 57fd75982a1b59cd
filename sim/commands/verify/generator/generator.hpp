#pragma once

#include <array>

#include "sim/scenario/release.hpp"

namespace replsim {

/// What generated scenarios are about. A `mixed` one combines several areas of replication, and with several releases
/// of MySQL may be a chain of them, oldest first. The others are described in sweeps.hpp.
enum class Sweep : std::uint8_t { mixed, functions, conversions, unsafe };
inline constexpr auto sweep_names = std::to_array<std::string_view>({"mixed", "functions", "conversions", "unsafe"});

/// A random scenario for those releases. The same arguments give the same text everywhere.
std::string generated_scenario(std::span<const Release> releases, Sweep sweep, std::uint64_t seed,
                               std::uint64_t number);

}  // namespace replsim
