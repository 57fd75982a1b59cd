#pragma once

#include "model/replication/receiver.hpp"

namespace replsim {

/// What an applier works with, beside its channel.
struct ApplierHome {
  Instance& server;
  Binlog& binlog;
  Incidents& incidents;
  AppendLog<StepId>& applied_steps;
  Host& host;
};

/// Gives the applier the settings and filters that a newly started one takes from the server.
void start_applier(Channel& channel, Instance& server);
/// Rolls back the group that it is waiting in, if there is one.
void stop_applier(Channel& channel, const ApplierHome& home);
/// Whether it has something that it could do now.
bool can_apply(const Channel& channel, const Peer& replica, Microseconds now);
/// Applies or skips the first entry of the relay log. On an error it rolls the group back, keeps it, and stops. If it
/// must wait for a lock, it goes on from there next time.
void apply_next(Channel& channel, const ApplierHome& home);
void drop_applier_temporary_tables(Channel& channel, const ApplierHome& home, bool is_logged);

/// The server's replicate-* options, with those that the channel has of its own.
ReplicaFilter filter_of(const Channel& channel, const Instance& server);

}  // namespace replsim
