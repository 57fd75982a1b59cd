#pragma once

#include <functional>

#include "model/replication/mysqlbinlog_replay.hpp"

namespace replsim {

/// Reads mysqlbinlog's flags. `expand` replaces the ${...} in a value. Throws Refusal.
ReplayOptions parse_replay_flags(std::span<const std::string_view> flags,
                                 const std::function<std::string(std::string_view)>& expand);

}  // namespace replsim
