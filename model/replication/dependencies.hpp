#pragma once

#include "model/replication/channel.hpp"

namespace replsim {

/// Whether that entry of the relay log depends on none of the unfinished ones before it.
bool is_independent(const Channel& channel, std::size_t at);

}  // namespace replsim
