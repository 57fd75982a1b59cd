#pragma once

#include "sim/commands/diagnose/statement_risks.hpp"

namespace replsim::incident {

/// Statements that give a replica its source's definitions and rows, as they were at the position that it has applied
/// to.
struct Repair {
  std::vector<std::string> on_replica;  // for a session that logs nothing
  /// For values that only the source has, since a statement made them up or the dump may have lost a part of them.
  /// Replication carries these to the replica.
  std::vector<std::string> on_source;
  std::vector<std::string> gaps;  // what it leaves unrepaired, and why
  LogCoordinates position;        // in the source's log; the replica's status may show an earlier one

  bool empty() const { return on_replica.empty() && on_source.empty(); }
};

/// What the servers hold now, as far as the model can tell.
struct RepairStart {
  Replayed source;
  Replayed twin;
  Replayed replica;
  std::vector<std::string> obstacles;  // DDL that clears the way for the statement that failed
  std::vector<std::string> clearance;  // statements to run first
  bool is_assumed = false;             // so that the replica may have rows that it is taken to lack
  std::set<ObjectName> open_tables;    // uncertain only in the cells that the twin has otherwise
};

Repair plan_repair(const LinkReplay& replay, const RepairStart& start);
/// The settings under which literals are stored as they are written, and nothing is logged or cascades.
std::vector<std::string> unlogged_session();

}  // namespace replsim::incident
