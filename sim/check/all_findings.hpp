#pragma once

#include "model/cluster/topology.hpp"
#include "sim/check/replication_link.hpp"

/// Everything that is wrong with a world, or that keeps part of it from being judged.
namespace replsim {

struct Survey {
  std::vector<Finding> findings;
  std::vector<std::pair<ServerId, ServerId>> compared;  // sources and replicas
};

Survey survey(const Scenario& scenario, const World& world, const std::optional<Loop>& loop);

/// In server_ids.cpp.
Finding describe_loop(const Scenario& scenario, const World& world, const Loop& loop);
std::vector<Finding> check_dropped_events(const Scenario& scenario, const World& world, const Server& replica);
/// In gtids.cpp. `rehearses` says whether to try promoting the server.
std::optional<Finding> check_errant_gtids(const Scenario& scenario, const World& world, const Topology& topology,
                                          const Server& replica, bool rehearses);
std::vector<Finding> check_reused_gtids(const Scenario& scenario, const World& world);
/// In scheduled_events.cpp.
std::vector<Finding> check_scheduled_events(const Scenario& scenario, const World& world, const Server& server);

/// In lost_writes.cpp.
std::vector<Finding> check_lost_writes(const Scenario& scenario, const World& world);

/// In served_fleet.cpp: orphans, and more or fewer writable servers than one. They are faults once the fleet is judged.
std::vector<Finding> check_served_fleet(const Scenario& scenario, const World& world, const Topology& topology);

/// In mysqlbinlog_replay.cpp.
Finding describe_failed_replay(const Scenario& scenario, StepId step, const Outcome& outcome);

/// Points the finding at the transaction's first event: it sets the event's name and the scenario line that caused it.
/// For an empty transaction, it sets only the line that ended it.
void blame(Finding& finding, const Scenario& scenario, const Group& group);

}  // namespace replsim
