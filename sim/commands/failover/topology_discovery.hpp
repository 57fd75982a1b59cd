#pragma once

#include "sim/commands/failover/fleet.hpp"

namespace replsim {

/// Works out who follows whom. `source` names the primary, where that is not plain. Throws Refusal.
Fleet assemble(Statuses statuses, const std::string& source);

}  // namespace replsim
