#pragma once

#include "model/cluster/server.hpp"

/// A server's threads, as SHOW PROCESSLIST and SHOW STATUS have them.
namespace replsim {

struct Address {
  std::string host;
  std::uint32_t port = 3306;
};

/// A server that is not served goes by its name.
Address address_of(const Instance& server);
/// Where the channel looks for its source.
Address address_of(const Channel& channel, const Instance& source);

/// Apart from the ids of sessions, which simulated replicas do not use up.
constexpr SessionId dump_thread_id(ServerId replica) { return 900'000 + replica; }

/// Simulated and real.
std::vector<ConnectedReplica> all_followers(const Server& server, const Network& network);

/// In the release's own words, as the process list and the replica's status have them.
std::string receiver_state_text(const Instance& server, const Channel& channel);
std::string applier_state_text(const Instance& server, const Channel& channel);

std::vector<Fields> process_rows(const Server& server, const Network& network);
Fields status_counters(const Server& server, const Network& network, SessionId session);

}  // namespace replsim
