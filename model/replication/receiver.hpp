#pragma once

#include "model/replication/channel.hpp"
#include "model/replication/dump_thread.hpp"

/// The replica's end of a replication connection: where it asks to start, and what it keeps of what it is sent.
namespace replsim {

/// Starts the channel's dump thread on its source, or stops its receiver with the reason why not.
void connect(Channel& channel, const Peer& source, const Peer& replica);
void stop_receiver(Receiver& receiver, Condition error);

/// Whether the replica passes over the group for having its own server_id.
bool is_own_group(const Group& group, const Channel& channel, const Peer& replica);

/// Whether the replica's release can read every event that the source's may write.
bool reads_whole_log(const Policy& replica, const Policy& source);
/// Whether the source has reset its log under the dump thread, which then waits for ever.
bool is_stranded(const Channel& channel, const Binlog& source);

/// Passes one group, or the end of a file, to the relay log.
void fetch_next(Channel& channel, const Peer& source, const Peer& replica, UnappliedEvents& unapplied_events);

/// Takes the first half of the next group's events. Returns whether a group comes next.
bool fetch_half(Channel& channel, const Binlog& source);

/// Empties the relay log. The receiver will go on from where the applier is.
void discard_relay_log(Channel& channel, UnappliedEvents& unapplied_events);
/// How many groups the source has logged that the replica is still to apply.
std::size_t groups_behind(const Channel& channel, const Peer& source, const Peer& replica);

}  // namespace replsim
