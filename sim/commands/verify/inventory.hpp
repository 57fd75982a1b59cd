#pragma once

#include <string>

#include "sim/commands/verify/real/server_pool.hpp"

namespace replsim {

/// Asks a server of the pool's first installation what it has, and gives the text of a file of model/inventory/.
std::string take_inventory(real::ServerPool& pool);

}  // namespace replsim
