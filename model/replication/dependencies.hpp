#pragma once

#include "model/replication/channel.hpp"

namespace replsim {

/// Whether that entry of the relay log depends on none of the unfinished ones before it. `store` is the replica's, and
/// stands in for the source's in saying which tables have foreign keys to them.
bool is_independent(const Channel& channel, std::size_t at);

}  // namespace replsim
