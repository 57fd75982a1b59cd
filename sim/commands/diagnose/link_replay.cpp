#include "sim/commands/diagnose/link_replay.hpp"

#include <algorithm>

namespace replsim::incident {
namespace {

RowPair::Cells cells_of(const NamedRow& row, std::span<const std::string> columns) {
  RowPair::Cells cells;
  for (const std::string& name : columns) {
    const std::optional<std::size_t> at = row.schema->find_column(name);
    cells.push_back(at && row.cells[*at] ? row.cells[*at]->to_literal() : "?");
  }
  return cells;
}

/// No two servers read their clocks in the same microsecond. The twin's is also in another second.
Microseconds clock_for(const Transaction& transaction, ServerId id) {
  if (id == model_source) return transaction.source_clock;
  return id == model_replica
             ? transaction.replica_clock + (transaction.replica_clock == transaction.source_clock ? 1000 : 0)
             : transaction.source_clock + one_second + 123'456;
}

}  // namespace

LinkReplay::LinkReplay(const GivenLink& own_link, const Lineup& own_lineup, Baseline own_baseline)
    : link(own_link),
      lineup(own_lineup),
      baseline(std::move(own_baseline)),
      history(read_history(link, lineup, baseline)),
      filter(replica_filter(baseline.world)) {
  InferredRows shown(baseline, history);
  if (baseline.has_rows) dump_losses = DumpLosses(baseline.world, shown);
  if (!baseline.has_rows || history.is_sliced) {
    inferred = std::move(shown);
    inferred.put_into(baseline.world);
  }
  for (StepId step = 1; step <= history.transactions.size(); ++step) {
    if (!history[step].unsupported.empty()) unmodelled[step] = history[step].unsupported;
  }
  source = play_source({});
  replica = play_replica({});
  source_changes = changes_in(source.store());
  replica_changes = changes_in(replica.store());
  if (!settle_skips()) return;
  replica = play_replica({});
  replica_changes = changes_in(replica.store());
}

/// A replica under ROW logs nothing for a statement that changes no row, so only the replay shows which it skipped.
/// Without GTIDs, its rows are known only to be those of one of the statements of the same second.
bool LinkReplay::settle_skips() {
  struct Second {
    std::vector<StepId> absent;   // that changed rows
    std::vector<StepId> guessed;  // whose copies were chosen by their order
    std::size_t idle = 0;         // of those, that changed no row and so cannot have had a copy
  };
  std::map<std::uint64_t, Second> seconds;
  for (const StepId step : history.in_order) {
    const Transaction& one = history[step];
    if (!one.may_be_skipped && !one.is_altered) continue;
    const GroupSummary& summary = one.server->log[one.index];
    const auto changes = replica_changes.find(step);
    const bool is_idle =
        changes == replica_changes.end() ||
        std::ranges::all_of(changes->second, [](const TableChange& change) { return change.schema->temporary; });
    Second& second = seconds[summary.identity];
    if (one.may_be_skipped && !is_idle) second.absent.push_back(step);
    if (one.is_altered && summary.has_dml) second.guessed.push_back(step);
    if (one.is_altered && summary.has_dml && is_idle) ++second.idle;
  }
  bool has_skips = false;
  for (const auto& [identity, second] : seconds) {
    if (second.absent.size() <= second.idle) continue;
    for (const std::vector<StepId>* steps : {&second.absent, &second.guessed}) {
      if (!second.guessed.empty()) perhaps_skipped.insert(steps->begin(), steps->end());
    }
    if (!second.guessed.empty()) continue;
    for (const StepId step : second.absent) history.transactions[step - 1].role = Transaction::Role::skipped;
    has_skips = true;
  }
  return has_skips;
}

/// A refusal spoils the world, so the replay goes back to a copy that it makes now and then.
void LinkReplay::play(Replayed& server, std::span<const StepId> steps) const {
  constexpr std::size_t steps_between_copies = 256;
  while (!steps.empty()) {
    const std::span<const StepId> some = steps.first(std::min(steps.size(), steps_between_copies));
    World before = server.world;
    StepId running = 0;
    try {
      for (const StepId step : some) {
        if (unmodelled.contains(running = step)) continue;
        const OutsideGroup group{history[step].group, clock_for(history[step], server.id),
                                 history[step].role == Transaction::Role::local, true, history[step].run()};
        for (const UnappliedEvent& event : server.world.apply_outside(server.id, group)) {
          if (event.error.code != ErrorCode::none && event.kind != UnappliedEvent::Kind::skipped_as_idempotent)
            server.errors.try_emplace(step, event.error);
        }
      }
      steps = steps.subspan(some.size());
    } catch (const Refusal& refusal) {
      unmodelled[running] = refusal.what();
      server.world = std::move(before);
    }
  }
}

Replayed LinkReplay::play_source(const Undone& undone, ServerId id) const {
  std::vector<StepId> steps = history.on_source;
  std::erase_if(steps,
                [&](StepId step) { return undone.contains(step) && history[step].role != Transaction::Role::skipped; });
  Replayed server{baseline.world, id};
  play(server, steps);
  return server;
}

Replayed LinkReplay::play_replica(const Undone& undone, std::size_t left_out) const {
  std::vector<StepId> steps(history.in_order.begin(), history.in_order.end() - static_cast<std::ptrdiff_t>(left_out));
  std::erase_if(
      steps, [&](StepId step) { return undone.contains(step) != (history[step].role == Transaction::Role::skipped); });
  Replayed server{baseline.world, model_replica};
  play(server, steps);
  return server;
}

std::optional<UnappliedEvent> LinkReplay::attempt(Replayed& server, const GroupPtr& group) const {
  const Transaction& transaction = history[group->ended_at];
  const std::vector<UnappliedEvent> events = server.world.apply_outside(
      server.id, {.group = group, .clock = clock_for(transaction, server.id), .run = transaction.run()});
  if (events.empty() || events.back().kind != UnappliedEvent::Kind::stopped) return std::nullopt;
  return events.back();
}

RowPair LinkReplay::show(TableId table, const std::optional<NamedRow>& first,
                         const std::optional<NamedRow>& second) const {
  const TableSchema& schema = *(first ? first : second).value().schema;
  RowPair pair{schema.name.qualified()};
  for (std::size_t at = 0; at < schema.columns.size(); ++at) {
    if (schema.columns[at].is_hidden() || (first && second && !second->schema->find_column(schema.columns[at].name)))
      continue;
    pair.columns.push_back(schema.columns[at].name);
    pair.is_key.push_back(is_in_key(schema, at));
  }
  if (first) pair.first = cells_of(inferred.known_part(table, *first), pair.columns);
  if (second) pair.second = cells_of(inferred.known_part(table, *second), pair.columns);
  return pair;
}

Few<RowPair> LinkReplay::show_changes(StepId step) const {
  const ChangesByStep& all = history[step].role == Transaction::Role::local ? replica_changes : source_changes;
  Few<RowPair> rows;
  const auto found = all.find(step);
  if (found == all.end()) return rows;
  std::vector<TableChange> changes = found->second;
  std::ranges::stable_sort(changes, {}, [](const TableChange& one) { return one.change.cause.agent; });
  for (const TableChange& one : changes) {
    const auto named = [&one](const Row& row) {
      return row ? std::optional(NamedRow::of(one.schema, row)) : std::nullopt;
    };
    if (one.change.before || one.change.after)
      offer(rows, most_rows_shown, [&] { return show(one.table, named(one.change.before), named(one.change.after)); });
  }
  return rows;
}

}  // namespace replsim::incident
