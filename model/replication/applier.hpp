#pragma once

#include "model/replication/channel.hpp"

namespace replsim {

/// Gives the applier the settings that a newly started one takes from the server.
void start_applier(Channel& channel, Instance& server);

/// Applies or skips the first group of the relay log. On an error it rolls the group back, keeps it, and stops.
void apply_next_group(Channel& channel, Instance& server, Binlog& binlog, Host& host);

/// Whether replica_skip_errors lists the error.
bool skips_error(const Settings& globals, ErrorCode code);

}  // namespace replsim
