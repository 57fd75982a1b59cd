#pragma once

#include <map>

#include "sim/commands/failover/fleet.hpp"
#include "sim/logs/server_files.hpp"

namespace replsim {

/// The binary logs that were given for a fleet's members.
class FleetLogs {
 public:
  /// Throws Refusal.
  FleetLogs(const Fleet& fleet, std::span<const ServerFiles> files);

  bool empty() const { return logs_.empty(); }
  /// Null if none of that member's was given.
  const ServerLog* of(ServerId id) const { return logs_.contains(id) ? &logs_.at(id) : nullptr; }
  /// Each damaged or missing file.
  std::vector<std::string> defects() const;
  /// Where each of the first few of those transactions of a member is, and what it did.
  std::vector<std::string> describe(ServerId id, const std::vector<std::size_t>& indexes) const;
  /// Likewise for those GTIDs, as `TransactionOrigins` has them, from the log of a member that has them.
  std::vector<std::string> describe(const GtidSet& gtids) const;

 private:
  const Fleet& fleet_;
  std::map<ServerId, ServerLog> logs_;
};

}  // namespace replsim
