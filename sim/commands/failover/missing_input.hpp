#pragma once

#include "reports/failover/report.hpp"
#include "sim/commands/failover/fleet.hpp"

/// What the input leaves out, and the queries that would tell.
namespace replsim {

struct Gaps {
  std::vector<Unknown> unknowns;     // that bear on every candidate
  bool hides_following = false;      // whether it could attach to another
  bool hides_serving = false;        // whether another could attach to it
  std::optional<Unknown> log_start;  // which matters only if a follower needs something of it
  bool hides_logging = false;        // whether it logs what it applies
};

Gaps gaps_of(const Fleet& fleet, ServerId id);
/// Read-only statements whose output leaves no gaps.
std::string collection_sql(bool is_mariadb);

}  // namespace replsim
