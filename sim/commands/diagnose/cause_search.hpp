#pragma once

#include <functional>

#include "sim/commands/diagnose/statement_risks.hpp"

namespace replsim::incident {

/// Finds the transaction behind a fault, by replaying without it.
class CauseSearch {
 public:
  /// Whether the fault is gone from a replay without those transactions.
  using IsGone = std::function<bool(const Undone&)>;
  using IsInvolved = std::function<bool(const TableChange&)>;

  struct Found {
    StepId step = 0;
    bool is_alone = true;  // or else the fault goes only when the later local and skipped transactions go too
  };

  CauseSearch(const LinkReplay& replay, const StatementRisks& risks);

  /// `is_involved` says which changes to suspect first.
  std::optional<Found> find(const IsGone& is_gone, const IsInvolved& is_involved) const;
  /// Of the table's definition if that differs, or else of the row that was the first to be changed on one side alone.
  std::optional<Found> find_for(const TableDifference& difference) const;
  /// `outcome` says what the replay without it showed.
  IncidentCause describe(Found found, std::string_view outcome) const;

  std::vector<TableDifference> differences_without(const Undone& undone) const;
  /// The local and skipped transactions, in order.
  const std::vector<StepId>& deviations() const { return deviations_; }
  bool has_change(StepId step, const IsInvolved& is_involved) const;

 private:
  std::optional<Found> bisect(const IsGone& is_gone) const;

  const LinkReplay& replay_;
  const StatementRisks& risks_;
  std::vector<StepId> deviations_;
  std::vector<StepId> filtered_;  // statements that the replica left out, though they changed a table that it keeps
};

/// Whether the change is to the definition or a row that differs.
bool bears_on(const TableChange& change, const TableDifference& difference);

}  // namespace replsim::incident
