#pragma once

#include "sim/commands/diagnose/cause_search.hpp"

namespace replsim::incident {

struct StopAnalysis {
  ReplicaStop stop;
  std::optional<IncidentCause> cause;
  std::optional<StepId> cause_step;
  std::optional<TableId> table;  // of the rows that it stopped at, on the source
  /// For a change that was not logged: statements that would have had the same effect, on the server of the cause.
  std::vector<std::string> assumed;
  /// Statements that clear the way on the replica whatever that change was, beyond those that undo `assumed`.
  std::vector<std::string> clearance;
};

/// What a replica's status says of its error, before any replay. Nothing if neither of its threads has one.
std::optional<ReplicaStop> stop_in(const SourceLink& status);
/// For a replica whose applier has stopped at the first of the pending transactions.
StopAnalysis analyse_stop(const LinkReplay& replay, const StatementRisks& risks, const CauseSearch& search,
                          std::vector<std::string>& doubts);

}  // namespace replsim::incident
