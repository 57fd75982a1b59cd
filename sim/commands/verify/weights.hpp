#pragma once

#include <string>

#include "sim/commands/verify/real/server_pool.hpp"

namespace replsim {

/// Asks a server of the pool's first installation for the collation's weight of every character, and gives the text
/// of a file of model/value/weights/.
std::string take_weights(real::ServerPool& pool, Collation collation);

}  // namespace replsim
