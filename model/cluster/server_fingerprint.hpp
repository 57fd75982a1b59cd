#pragma once

#include "model/cluster/server.hpp"

/// What a server contributes to a fingerprint: all that *plain* statements and applied transactions can change, and
/// that can affect what happens next. It leaves out definitions, the frames of a statement that waits in mid-work,
/// clocks and provenance. So whoever runs anything else must add to the fingerprint the state that it ran in.
namespace replsim {

/// Whether it changes only rows, locks, transactions and its session's variables.
bool is_plain(const sql::Statement& statement);

/// Adds the server's state to a fingerprint, except the transactions in its binary log. The log only grows, so the
/// caller hashes each transaction once, with the overload below.
void write_state(StateWriter& out, const Server& server);
/// Leaves out its GTID and server_id.
void write_state(StateWriter& out, const Group& group);
/// Whether something is waiting with state in its frames, which `write_state` cannot see.
bool has_hidden_waits(const Server& server);

}  // namespace replsim
