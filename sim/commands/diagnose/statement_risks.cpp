#include "sim/commands/diagnose/statement_risks.hpp"

#include <algorithm>

#include "model/sql/parse.hpp"

namespace replsim::incident {
namespace {

bool has_statements(const Transaction& transaction) { return transaction.server->log[transaction.index].has_dml; }

std::span<const TableChange> changes_at(const ChangesByStep& changes, StepId step) {
  const auto found = changes.find(step);
  return found == changes.end() ? std::span<const TableChange>{} : found->second;
}

bool is_same_row(const Row& one, const Row& other) { return std::ranges::equal(one, other, &Value::is_identical); }

bool are_same_changes(std::span<const TableChange> one, std::span<const TableChange> other) {
  return std::ranges::equal(one, other, [](const TableChange& a, const TableChange& b) {
    return is_same_row(a.change.before, b.change.before) && is_same_row(a.change.after, b.change.after);
  });
}

/// A MyISAM write takes effect at once, but inside a transaction it may be logged only at the end.
class Reordering {
 public:
  explicit Reordering(const LinkReplay& replay) : replay_(replay), history_(replay.history) {}

  struct Move {
    StepId step = 0;
    StepId before = 0;
  };

  /// With `is_certain`, those whose times show it. Otherwise those too that share a second with the nearest earlier
  /// one.
  std::vector<Move> moves(bool is_certain) const {
    constexpr std::size_t farthest = 1000;
    const std::vector<StepId>& order = history_.on_source;
    std::vector<Move> found;
    for (std::size_t at = 0; at < order.size(); ++at) {
      const Transaction& late = history_[order[at]];
      const std::set<TableId> tables = irreversible_tables(order[at]);
      if (tables.empty() || !has_statements(late) || !may_be_held(*late.group)) continue;
      std::optional<StepId> first;
      for (std::size_t back = at;
           back-- > 0 && at - back < farthest && history_[order[back]].thread_id != late.thread_id;) {
        const Microseconds start = history_[order[back]].group->time;
        const bool is_earlier = is_certain ? last_second_of(*late.group) < start : late.group->time <= start;
        if (is_earlier && std::ranges::any_of(irreversible_tables(order[back]),
                                              [&tables](TableId id) { return tables.contains(id); }))
          first = order[back];
        if (first && !is_certain) break;
      }
      if (first) found.push_back({order[at], *first});
    }
    return found;
  }

  static std::vector<StepId> moved(std::vector<StepId> order, std::span<const Move> moves) {
    for (const Move& move : moves) {
      const auto from = std::ranges::find(order, move.step);
      if (const auto to = std::ranges::find(order, move.before); to < from) std::rotate(to, from, from + 1);
    }
    return order;
  }

 private:
  static bool may_be_held(const Group& group) {
    return group.events.size() > 1 || group.ending == Group::Ending::rollback || group.has_xid_event;
  }

  /// The second in which the last of its statements ended.
  static Microseconds last_second_of(const Group& group) {
    Microseconds last = 0;
    for (const Event& event : group.events) {
      if (const Query* query = event.query())
        last = std::max(last, (query->time / one_second + query->exec_seconds) * one_second);
    }
    return last;
  }

  std::set<TableId> irreversible_tables(StepId step) const {
    std::set<TableId> tables;
    for (const TableChange& change : changes_at(replay_.source_changes, step)) {
      if (!change.schema->is_transactional()) tables.insert(change.table);
    }
    return tables;
  }

  const LinkReplay& replay_;
  const History& history_;
};

class RiskFinder {
 public:
  RiskFinder(LinkReplay& replay, std::vector<std::string>& doubts)
      : replay_(replay), history_(replay.history), doubts_(doubts) {}

  StatementRisks find() && {
    if (std::ranges::none_of(history_.on_source, [this](StepId step) { return has_statements(history_[step]); }))
      return {.twin = replay_.source};
    reorder();
    risks_.twin = replay_.play_source({}, model_twin);
    find_unsafe();
    doubt_limits();
    return std::move(risks_);
  }

 private:
  Replayed play_in_order(std::span<const StepId> order) const {
    Replayed server{replay_.baseline.world, model_source};
    replay_.play(server, order);
    return server;
  }

  /// Says so if a source that the logs cannot tell from this one has other rows.
  void doubt_if_other(const Replayed& other, const std::string& reason) {
    std::vector<std::string> names;
    for (const TableDifference& difference : differences_between(replay_.source.store(), other.store())) {
      names.push_back(difference.name.qualified());
      replay_.uncertain.insert(difference.name);
      risks_.open_tables.insert(difference.name);
    }
    if (names.empty()) return;
    doubts_.push_back(fmt::format("{} may differ: {}", join(names, " and "), reason));
    risks_.other_source = other;
  }

  void reorder() {
    const Reordering reordering(replay_);
    const std::vector<Reordering::Move> certain = reordering.moves(true);
    const std::vector<Reordering::Move> possible = reordering.moves(false);
    const std::vector<StepId> logged = history_.on_source;
    for (const Reordering::Move& move : certain) risks_.reordered.push_back(move.step);
    if (!certain.empty()) {
      replay_.history.on_source = Reordering::moved(logged, certain);
      replay_.source = replay_.play_source({});
      replay_.source_changes = changes_in(replay_.source.store());
    }
    const auto open = std::ranges::find_if(possible, [this](const Reordering::Move& move) {
      return std::ranges::count(risks_.reordered, move.step) == 0;
    });
    if (open == possible.end()) return;
    doubt_if_other(play_in_order(Reordering::moved(history_.on_source, possible)),
                   fmt::format("the transaction at {} changed a non-transactional table, and may have done so before "
                               "the one at {}, which the replica applied first; "
                               "their times are too close to tell",
                               history_[open->step].position(), history_[open->before].position()));
  }

  /// Most statements that change other rows on the twin do so only because its rows differ already. So each is run
  /// again from the source's rows.
  void find_unsafe() {
    constexpr std::size_t most_tried = 500;
    const ChangesByStep on_twin = changes_in(risks_.twin.store());
    Replayed source{replay_.baseline.world, model_source};
    std::span<const StepId> rest = history_.on_source;
    for (std::size_t tried = 0; tried < most_tried; ++tried) {
      const auto next = std::ranges::find_if(rest, [&](StepId step) {
        return has_statements(history_[step]) &&
               !are_same_changes(changes_at(replay_.source_changes, step), changes_at(on_twin, step));
      });
      if (next == rest.end()) return;
      replay_.play(source, {rest.begin(), next});
      Replayed twin{source.world, model_twin};
      twin.world.put_data(model_twin, source.store());
      for (Replayed* server : {&source, &twin}) replay_.play(*server, {next, 1});
      if (!differences_between(source.store(), twin.store()).empty()) risks_.unsafe.push_back(*next);
      rest = {next + 1, rest.end()};
    }
  }

  bool has_limit(StepId step) const {
    const sql::Dialect& dialect = replay_.source.world.server(model_source).instance.policy.dialect();
    return has_statements(history_[step]) &&
           std::ranges::any_of(history_[step].group->events, [&dialect](const Event& event) {
             try {
               return event.query() != nullptr && sql::parse(event.query()->text, dialect)->mentions.limits > 0;
             } catch (const Refusal&) {
               return false;
             }
           });
  }

  /// Which rows a LIMIT takes depends on each server's plan, unless an ORDER BY settles it.
  void doubt_limits() {
    std::vector<StepId> limited;
    std::ranges::copy_if(history_.on_source, std::back_inserter(limited),
                         [this](StepId step) { return has_limit(step); });
    if (limited.empty()) return;
    Replayed other{replay_.baseline.world, model_source};
    std::span<const StepId> rest = history_.on_source;
    for (const StepId step : limited) {
      const auto next = std::ranges::find(rest, step);
      replay_.play(other, {rest.begin(), next});
      other.world.set_reading_backwards(model_source, true);
      replay_.play(other, {next, 1});
      other.world.set_reading_backwards(model_source, false);
      rest = {next + 1, rest.end()};
    }
    replay_.play(other, rest);
    const ChangesByStep changes = changes_in(other.store());
    const auto first = std::ranges::find_if(limited, [&](StepId step) {
      return !are_same_changes(changes_at(replay_.source_changes, step), changes_at(changes, step));
    });
    if (first != limited.end())
      doubt_if_other(other, fmt::format("the statement at {} has a LIMIT that may pick different rows on each server",
                                        history_[*first].position()));
  }

  LinkReplay& replay_;
  const History& history_;
  std::vector<std::string>& doubts_;
  StatementRisks risks_;
};

}  // namespace

StatementRisks find_statement_risks(LinkReplay& replay, std::vector<std::string>& doubts) {
  return RiskFinder(replay, doubts).find();
}

}  // namespace replsim::incident
