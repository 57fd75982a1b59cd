#pragma once

#include "sim/commands/failover/fleet.hpp"

namespace replsim {

/// A server that lacks what its connected replica has received from it was only sampled earlier. This gives it those
/// transactions, and notes so.
void remove_skew(Fleet& fleet);

}  // namespace replsim
