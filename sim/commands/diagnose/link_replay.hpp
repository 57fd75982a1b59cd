#pragma once

#include <set>

#include "reports/diagnose/report.hpp"
#include "sim/commands/diagnose/differences.hpp"
#include "sim/commands/diagnose/dump_losses.hpp"
#include "sim/commands/diagnose/inferred_rows.hpp"

namespace replsim::incident {

/// Transactions to replay without: a local one is left out, a skipped one is applied, and a shared one is left out on
/// both servers.
using Undone = std::set<StepId>;

/// One server after a replay.
struct Replayed {
  World world;
  ServerId id = model_source;
  std::map<StepId, Condition> errors;  // the first of each transaction; the replay goes on past them

  const Store& store() const { return store_of(world, id); }
};

/// The history of one link, replayed in the model as it happened, and open to being replayed otherwise.
class LinkReplay {
 public:
  LinkReplay(const GivenLink& own_link, const Lineup& own_lineup, Baseline own_baseline);

  /// Goes on from where that server is.
  void play(Replayed& server, std::span<const StepId> steps) const;
  Replayed play_source(const Undone& undone, ServerId id = model_source) const;
  /// Without the last few of the replica's transactions.
  Replayed play_replica(const Undone& undone, std::size_t left_out = 0) const;
  /// Applies a group as an applier would. Gives what it stopped at, if it did. Throws Refusal.
  std::optional<UnappliedEvent> attempt(Replayed& server, const GroupPtr& group) const;
  std::vector<TableDifference> compare(const Replayed& one, const Replayed& other) const {
    return differences_between(one.store(), other.store(), filter);
  }

  /// For the report, with "?" in the cells that are not known.
  RowPair show(TableId table, const std::optional<NamedRow>& first, const std::optional<NamedRow>& second) const;
  /// The rows that a transaction changed, on a server that applied it.
  Few<RowPair> show_changes(StepId step) const;
  bool is_uncertain(const ObjectName& table) const { return is_all_uncertain || uncertain.contains(table); }

  const GivenLink& link;
  const Lineup& lineup;
  Baseline baseline;
  History history;
  InferredRows inferred;
  DumpLosses dump_losses;
  ReplicaFilter filter;
  /// The transactions that the model has refused, and why. Every replay leaves them out.
  mutable std::map<StepId, std::string> unmodelled;

  Replayed source;
  Replayed replica;
  ChangesByStep source_changes;
  ChangesByStep replica_changes;
  /// The tables whose rows in the model may not be those of the real servers.
  std::set<ObjectName> uncertain;
  bool is_all_uncertain = false;
  /// The replica skipped some of these, and its log does not show which.
  std::set<StepId> perhaps_skipped;

 private:
  /// Returns whether it found any.
  bool settle_skips();
};

inline constexpr std::size_t most_rows_shown = 5;

}  // namespace replsim::incident
