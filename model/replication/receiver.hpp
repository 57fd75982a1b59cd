#pragma once

#include "model/replication/channel.hpp"

/// The two ends of a replication connection: where a replica asks to start, and what its source then sends.
namespace replsim {

/// A server, as the other end sees it.
struct Peer {
  const Instance& server;
  const Binlog& binlog;
};

/// Starts the channel's dump thread on its source, or stops its receiver with the reason why not.
void connect(Channel& channel, const Peer& source, const Peer& replica);
/// Whether the replica's release can read every event that the source's may write.
bool reads_whole_log(const Policy& replica, const Policy& source);
/// Whether the source has reset its log under the dump thread, which then waits for ever.
bool is_stranded(const Channel& channel, const Binlog& source);
bool has_more(const DumpThread& dump_thread, const Binlog& source);
/// Passes one group, or the end of a file, to the relay log.
void fetch_next(Channel& channel, const Peer& source, const Peer& replica, UnappliedEvents& unapplied_events);

/// Empties the relay log. The receiver will go on from where the applier is.
void discard_relay_log(Channel& channel, UnappliedEvents& unapplied_events);
/// How many groups the source has logged that the replica is still to apply.
std::size_t groups_behind(const Channel& channel, const Peer& source, const Peer& replica);

}  // namespace replsim
