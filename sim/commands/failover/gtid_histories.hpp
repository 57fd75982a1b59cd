#pragma once

#include "model/cluster/gtid_only_groups.hpp"
#include "sim/commands/failover/fleet.hpp"

/// Each member's transactions, as opaque groups for the model.
namespace replsim {

/// What to take for true of logs where the input does not say. An answer is known if each gives the same.
enum class Assumption : std::uint8_t { logs_kept, logs_purged, updates_not_logged };

struct GtidHistory {
  OpaqueLog log;
  std::vector<Group> relay_log;
  GtidSet executed;
  GtidSet pending;            // in its relay log
  bool logs_updates = false;  // as shown, or else as assumed
};

bool logs_updates(const Member& member, Assumption assumption);

std::vector<GtidHistory> gtid_histories_of(const Fleet& fleet, Assumption assumption);
/// For MariaDB.
std::vector<GtidHistory> domain_histories_of(const Fleet& fleet, Assumption assumption);

}  // namespace replsim
