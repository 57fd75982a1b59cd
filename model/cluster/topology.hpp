#pragma once

#include "model/cluster/world.hpp"

namespace replsim {

/// The servers with each source before its replicas. Nothing if the links form a cycle.
std::optional<std::vector<ServerId>> downstream_order(const World& world);

}  // namespace replsim
