#pragma once

#include "sim/commands/diagnose/link_replay.hpp"

namespace replsim::incident {

/// The source's statements that a replica may run with another result.
struct StatementRisks {
  std::vector<StepId> unsafe;     // each gives two results from the same rows, in the order of the log
  std::vector<StepId> reordered;  // each ran before a transaction that was logged before it
  /// The source as it would be with other clocks and random values. A cell that differs there is not known.
  Replayed twin;
  /// A source that the logs cannot tell from the replayed one, with the tables in which it has other rows.
  std::optional<Replayed> other_source;
  std::set<ObjectName> open_tables;
};

/// Puts the source's transactions into the order in which they ran, where their times show that to be another than the
/// log's. What the logs cannot settle adds a doubt.
StatementRisks find_statement_risks(LinkReplay& replay, std::vector<std::string>& doubts);

}  // namespace replsim::incident
