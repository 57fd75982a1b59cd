#pragma once

#include "model/cluster/server.hpp"
#include "model/replication/applier.hpp"

/// The statements that manage a server's log and its channels.
namespace replsim {

void administer(Server& server, const Network& network, const ApplierHome& home, Context& context,
                const sql::Administration& statement);

Condition lost_gaps_error();
/// As START REPLICA does.
void start_threads(Server& server, Channel& channel, const sql::ControlReplica& control);
/// A channel whose threads are stopped, and that will start from the source's oldest log.
Channel& add_channel(Server& server, std::string name, ServerId source);
/// Raises 3077 for a named channel on a server that keeps its positions in files.
void check_can_add_channel(const Server& server, std::string_view name);

/// In status.cpp.
ResultSet show_replica_status(const Server& server, const Network& network, std::span<Channel* const> channels,
                              const sql::Administration& statement);
ResultSet show_replicas(const Server& server, const Network& network, const sql::ShowReplication& show);
ResultSet show_log(const Server& server, const sql::ShowReplication& show);

}  // namespace replsim
