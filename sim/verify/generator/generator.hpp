#pragma once

#include "sim/scenario/release.hpp"

namespace replsim {

/// A random scenario for those releases, which combines several areas of replication. With several releases of MySQL
/// it may be a chain of them, oldest first.
std::string generated_scenario(std::span<const Release> releases, std::uint64_t seed, std::uint64_t number);

}  // namespace replsim
