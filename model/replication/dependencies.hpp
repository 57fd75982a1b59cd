#pragma once

#include "model/replication/channel.hpp"

namespace replsim {

/// Whether that entry of the relay log depends on none of the unfinished ones before it.
bool is_independent(const Channel& channel, std::size_t at);

/// Whether every transaction that must commit before that entry has.
bool has_turn(const Channel& channel, std::size_t at);
/// Whether the first must commit before the second, which comes later in the relay log.
bool commits_before(const Channel& channel, const RelayEntry& earlier, const RelayEntry& later);

}  // namespace replsim
