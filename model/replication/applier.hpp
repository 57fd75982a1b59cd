#pragma once

#include "model/replication/worker.hpp"

/// The applier hands the relay log's entries to its workers. With one worker it takes them in order. With more, a
/// transaction that is independent of those before it can start before they end, and unless commit order is preserved
/// can commit first, which leaves a gap.
namespace replsim {

/// By when any delay is over.
inline constexpr Microseconds end_of_time = std::numeric_limits<Microseconds>::max();

/// The server's options, with the channel's own filters in their place.
Settings filter_options(const Channel& channel, const Instance& server);
/// Gives the workers the settings and filters that newly started ones take from the server.
void start_applier(Channel& channel, Instance& server);
/// Fills any gaps, and rolls back the groups that are waiting.
void stop_applier(Channel& channel, const ApplierHome& home);
/// Applies transactions until the multi-threaded applier has no gaps, ignoring SOURCE_DELAY. It does nothing unless the
/// applier is running, and returns early if an error stops it.
void fill_gaps(Channel& channel, const ApplierHome& home);

/// The unfinished entries that workers have or can be given now, oldest first.
std::vector<std::size_t> entries_with_workers(const Channel& channel);
/// The entry that it could work on now. `worker` counts those entries from 1; 0 is the first that can move.
std::optional<std::size_t> entry_to_apply(const Channel& channel, const Peer& replica, Microseconds now,
                                          std::size_t worker);
/// On an error it rolls the group back, keeps it, and stops. If it must wait, it goes on from there next time.
void apply_entry(Channel& channel, std::size_t at, const ApplierHome& home);

/// The server's replicate-* options, with those that the channel has of its own.
ReplicaFilter filter_of(const Channel& channel, const Instance& server);

}  // namespace replsim
