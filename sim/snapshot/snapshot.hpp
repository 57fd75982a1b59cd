#pragma once

#include "sim/check/all_findings.hpp"
#include "sim/snapshot/detail_limits.hpp"

/// Turns a world into what a page or the shell shows of it. Like the checkers, this only reads.
namespace replsim {

/// A world with the survey of it.
struct Sight {
  const Scenario& scenario;
  const World& world;
  const Survey& survey;
  Detail detail;
};

/// Of many servers, tables or rows, it keeps those that a fault is about.
Snapshot snapshot_of(const Sight& sight);

/// In binlog_view.cpp.
EventSnapshot snapshot_of(const Event& event, const Policy& policy, const Detail& detail);
Few<GroupSnapshot> log_of(const Server& server, const Detail& detail);
/// In tables.cpp.
Few<TableSnapshot> tables_of(const Server& server, const Sight& sight);
/// In connections.cpp. An applier is among them while it waits or holds something.
Few<ConnectionSnapshot> connections_of(const Server& server, const Detail& detail);
/// In logging_decisions.cpp: what was logged, cached, left out or passed over between the two worlds.
Few<Decision> decisions_between(const World& before, const Sight& after, StepId step);

}  // namespace replsim
