#pragma once

#include "sim/commands/failover/fleet_logs.hpp"

namespace replsim {

/// Where a follower must start in a candidate's binary log.
struct FollowerStart {
  enum class Kind : std::uint8_t { found, ahead, unknown };

  Kind kind = Kind::unknown;
  LogCoordinates position;  // if it was found
  std::string reason;       // if it was not
};

/// Finds, in the candidate's log, the last transaction that the follower has applied. The follower's own log says which
/// that is, or else the old source's does.
FollowerStart find_start(const Fleet& fleet, const FleetLogs& logs, ServerId follower, ServerId candidate);
/// The transactions in a replica's log that it made itself.
std::vector<std::size_t> own_transactions_in(const ServerLog& log);

}  // namespace replsim
