#include "sim/commands/diagnose/cause_search.hpp"

#include <algorithm>
#include <ranges>

namespace replsim::incident {
namespace {

/// Of the transactions that are each left out alone, for one fault.
constexpr std::size_t most_trials = 12;

bool is_change_of(const TableChange& change, const TableDifference& difference) {
  return change.schema->name == difference.name || change.schema->name == difference.source->name;
}
bool defines(const TableChange& change) { return !change.change.before && !change.change.after; }

}  // namespace

bool bears_on(const TableChange& change, const TableDifference& difference) {
  if (!is_change_of(change, difference)) return false;
  return defines(change) ? !difference.alterations.empty()
                         : std::ranges::any_of(change.keys(), [&](const Key& key) { return difference.has_row(key); });
}

CauseSearch::CauseSearch(const LinkReplay& replay, const StatementRisks& risks) : replay_(replay), risks_(risks) {
  std::ranges::copy_if(replay.history.in_order, std::back_inserter(deviations_),
                       [&replay](StepId step) { return replay.history[step].role != Transaction::Role::shared; });
  const auto is_kept = [&replay](const TableChange& change) {
    return replay.filter.keeps(replay.filter.rewritten(change.schema->name));
  };
  std::ranges::copy_if(replay.history.in_order, std::back_inserter(filtered_), [&](StepId step) {
    return replay.history[step].role == Transaction::Role::shared && !replay.replica_changes.contains(step) &&
           has_change(step, is_kept) && is_filtered(*replay.history[step].group, replay.filter, replay.source.store());
  });
}

bool CauseSearch::has_change(StepId step, const IsInvolved& is_involved) const {
  const ChangesByStep& changes =
      replay_.history[step].role == Transaction::Role::local ? replay_.replica_changes : replay_.source_changes;
  const auto found = changes.find(step);
  return found != changes.end() && std::ranges::any_of(found->second, is_involved);
}

std::vector<TableDifference> CauseSearch::differences_without(const Undone& undone) const {
  const bool changes_source = std::ranges::any_of(replay_.history.on_source, [&](StepId step) {
    return undone.contains(step) && replay_.history[step].role != Transaction::Role::skipped;
  });
  return replay_.compare(changes_source ? replay_.play_source(undone) : replay_.source, replay_.play_replica(undone));
}

/// Looks for the deviation with which the fault comes, when all those after it are left out.
std::optional<CauseSearch::Found> CauseSearch::bisect(const IsGone& is_gone) const {
  const auto is_gone_from = [&](std::size_t first) {
    return is_gone({deviations_.begin() + static_cast<std::ptrdiff_t>(first), deviations_.end()});
  };
  if (deviations_.empty() || !is_gone_from(0)) return std::nullopt;
  std::size_t gone = 0;
  for (std::size_t present = deviations_.size(); gone + 1 < present;)
    (is_gone_from((gone + present) / 2) ? gone : present) = (gone + present) / 2;
  return Found{deviations_[gone], is_gone({deviations_[gone]})};
}

std::optional<CauseSearch::Found> CauseSearch::find(const IsGone& is_gone, const IsInvolved& is_involved) const {
  std::size_t trials = 0;
  const auto is_cause = [&](StepId step) { return trials++ < most_trials && is_gone({step}); };
  for (auto step = deviations_.rbegin(); step != deviations_.rend(); ++step) {
    if (has_change(*step, is_involved) && is_cause(*step)) return Found{*step};
  }
  if (const std::optional<Found> found = bisect(is_gone)) return found;
  std::vector<StepId> statements;
  for (const std::vector<StepId>* steps : {&filtered_, &risks_.reordered, &risks_.unsafe})
    statements.insert(statements.end(), steps->begin(), steps->end());
  std::stable_partition(statements.begin(), statements.end(),
                        [&](StepId step) { return has_change(step, is_involved); });
  trials = 0;
  const auto found = std::ranges::find_if(statements, is_cause);
  return found == statements.end() ? std::nullopt : std::optional(Found{*found});
}

std::optional<CauseSearch::Found> CauseSearch::find_for(const TableDifference& difference) const {
  TableDifference part = difference;
  part.rows.resize(difference.alterations.empty() ? 1 : 0);
  const auto note_first_row = [&](const TableChange& change) {
    if (defines(change) || !bears_on(change, difference)) return false;
    const std::vector<Key> keys = change.keys();
    part.rows.front().key = difference.has_row(keys.front()) ? keys.front() : keys.back();
    return true;
  };
  for (const std::vector<StepId>* steps : {&deviations_, &filtered_, &risks_.reordered, &risks_.unsafe}) {
    if (part.rows.empty() || std::ranges::any_of(*steps, [&](StepId step) { return has_change(step, note_first_row); }))
      break;
  }
  const auto is_gone = [&](const Undone& undone) {
    return std::ranges::none_of(differences_without(undone), [&part](const TableDifference& other) {
      return other.name == part.name &&
             (part.rows.empty() ? !other.alterations.empty() : !other.replica || other.has_row(part.rows.front().key));
    });
  };
  return find(is_gone, [&part](const TableChange& change) { return bears_on(change, part); });
}

IncidentCause CauseSearch::describe(Found found, std::string_view outcome) const {
  const Transaction& transaction = replay_.history[found.step];
  const bool is_skipped = transaction.role == Transaction::Role::skipped;
  const CauseKind kind =
      transaction.role == Transaction::Role::local
          ? (transaction.server->log[transaction.index].has_ddl ? CauseKind::local_ddl : CauseKind::local_write)
      : is_skipped                                           ? CauseKind::skipped_transaction
      : std::ranges::count(filtered_, found.step) > 0        ? CauseKind::filtered_statement
      : std::ranges::count(risks_.reordered, found.step) > 0 ? CauseKind::reordering
                                                             : CauseKind::unsafe_statement;
  IncidentCause cause{kind, transaction.server->name, transaction.describe(), replay_.show_changes(found.step)};
  cause.proof = fmt::format("When the logs are replayed {}{}, {}.",
                            is_skipped ? "with this transaction applied" : "without this transaction",
                            found.is_alone ? "" : ", and with no later local write or skip", outcome);
  if (kind == CauseKind::unsafe_statement)
    cause.proof +=
        " It produces different rows on two servers that start with the same data. The generated values shown are the "
        "simulator's, not the real ones.";
  if (kind == CauseKind::filtered_statement)
    cause.proof += fmt::format(
        " The replica's filter ({}) judges a statement by its default database and the tables that it names.",
        join(replay_.link.status.filters, ", "));
  if (kind == CauseKind::reordering)
    cause.proof += " It changed a non-transactional table before a transaction that the replica applied first.";
  return cause;
}

}  // namespace replsim::incident
