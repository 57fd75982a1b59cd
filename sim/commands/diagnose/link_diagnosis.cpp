#include "sim/commands/diagnose/link_diagnosis.hpp"

#include <algorithm>

#include "sim/commands/diagnose/replay_doubts.hpp"
#include "sim/commands/diagnose/reproduction.hpp"

namespace replsim::incident {
namespace {

class LinkDiagnoser {
 public:
  LinkDiagnoser(const LinkTask& task, const Lineup& lineup, IncidentReport& report)
      : task_(task),
        report_(report),
        replay_(task.link, lineup, task.baselines.for_link(task.link, lineup)),
        risks_(find_statement_risks(replay_, report.doubts)),
        search_(replay_, risks_),
        findings_{{task.link.replica->name, task.link.source->name}} {}

  LinkFindings diagnose() && {
    review_replay(replay_, report_.doubts, report_.notes);
    const std::optional<StopAnalysis> stop =
        replay_.lineup.has_stop ? std::optional(analyse_stop(replay_, risks_, search_, report_.doubts)) : std::nullopt;
    diagnosis_.stop = stop ? stop->stop : stop_in(task_.link.status);
    if (stop && stop->cause_step) causes_.insert(*stop->cause_step);
    differences_ = replay_.compare(replay_.source, replay_.replica);
    for (const TableDifference& difference : differences_) explain(difference);
    doubt_made_up_values();
    diagnosis_.cause = stop ? stop->cause : diagnosis_.stop ? std::nullopt : first_cause_;
    list_one_sided();
    describe_extent();
    Recovery recovery = try_recoveries(replay_, risks_, stop ? &*stop : nullptr, task_.upstream);
    diagnosis_.choices = std::move(recovery.choices);
    findings_.repair = std::move(recovery.repair);
    if (!findings_.repair.on_replica.empty())
      report_.notes.emplace_back(
          "A repair is not logged, so a later diagnosis cannot confirm it, and may report the same differences. To "
          "confirm it, compare CHECKSUM TABLE on both servers once the replica has caught up.");
    if (task_.wants_scenario && diagnosis_.cause)
      findings_.scenario =
          reproduction_of(replay_, stop ? stop->cause_step.value_or(0) : first_cause_step_, stop ? &*stop : nullptr);
    return std::move(findings_);
  }

 private:
  void explain(const TableDifference& difference) {
    constexpr std::size_t most_explained = 10;
    const std::string name = difference.name.qualified();
    if (replay_.is_uncertain(difference.source->name))
      return report_.doubts.push_back(
          fmt::format("{} may differ between {} and {}", name, diagnosis_.source, diagnosis_.replica));
    TableDrift& drift = diagnosis_.differences.emplace_back(TableDrift{name, difference.alterations});
    const auto named = [](const SchemaPtr& schema, const Row& row) {
      return row ? std::optional(NamedRow::of(schema, row)) : std::nullopt;
    };
    for (const RowDifference& row : difference.rows)
      offer(drift.rows, most_rows_shown, [&] {
        return replay_.show(difference.id, named(difference.source, row.source),
                            named(difference.replica, row.replica));
      });
    if (diagnosis_.differences.size() > most_explained) return;
    TableDifference of_rows = difference;
    of_rows.alterations.clear();
    if (!of_rows.rows.empty()) drift.row_cause = find_cause(of_rows);
    drift.cause = difference.alterations.empty() ? drift.row_cause : find_cause(difference);
  }

  /// Also keeps the earliest of the causes that it has found.
  std::optional<IncidentCause> find_cause(const TableDifference& difference) {
    const std::optional<CauseSearch::Found> found = search_.find_for(difference);
    if (!found) return std::nullopt;
    IncidentCause cause = search_.describe(
        *found, fmt::format("{} of {} is the same on both servers",
                            difference.alterations.empty() ? "the first row to differ" : "the definition",
                            difference.name.qualified()));
    causes_.insert(found->step);
    const std::vector<StepId>& order = replay_.history.in_order;
    if (!first_cause_ || std::ranges::find(order, found->step) < std::ranges::find(order, first_cause_step_)) {
      first_cause_ = cause;
      first_cause_step_ = found->step;
    }
    return cause;
  }

  /// An unsafe statement that left the same rows in the model, as SYSDATE() does within one second, may not really
  /// have.
  void doubt_made_up_values() {
    for (const TableDifference& difference : differences_between(replay_.source.store(), risks_.twin.store())) {
      const auto step = std::ranges::find_if(risks_.unsafe, [&](StepId one) {
        return search_.has_change(one,
                                  [&difference](const TableChange& change) { return change.table == difference.id; });
      });
      if (replay_.filter.keeps(replay_.filter.rewritten(difference.name)) &&
          std::ranges::count(differences_, difference.id, &TableDifference::id) == 0)
        report_.doubts.push_back(fmt::format(
            "{} may differ, since it has values that an unsafe statement generated{}", difference.name.qualified(),
            step == risks_.unsafe.end() ? "" : ", at " + replay_.history[*step].position()));
    }
  }

  bool changes_differing_rows(StepId step) const {
    return search_.has_change(step, [this](const TableChange& change) {
      return std::ranges::any_of(differences_, [&](const TableDifference& difference) {
        return !replay_.is_uncertain(difference.source->name) && bears_on(change, difference);
      });
    });
  }

  bool is_replayed_for_sure(StepId step) const {
    const Transaction& one = replay_.history[step];
    const bool has_all_rows = replay_.baseline.has_rows && !replay_.history.is_sliced;
    const std::set<ObjectName> tables = tables_named_by(*one.group, replay_.source.store());
    return !replay_.unmodelled.contains(step) && !replay_.replica.errors.contains(step) &&
           (has_all_rows || tables.empty() || !one.server->log[one.index].has_dml) &&
           std::ranges::none_of(tables, [this](const ObjectName& name) { return replay_.is_uncertain(name); });
  }

  /// Those that touch nothing that differs are left out together, which must change nothing.
  Undone harmless_deviations() const {
    Undone harmless;
    std::ranges::copy_if(search_.deviations(), std::inserter(harmless, harmless.end()), [this](StepId step) {
      return !causes_.contains(step) && !changes_differing_rows(step) && is_replayed_for_sure(step);
    });
    const auto is_same = [](const TableDifference& one, const TableDifference& other) {
      return one.name == other.name && one.alterations == other.alterations &&
             std::ranges::equal(one.rows, other.rows, {}, &RowDifference::key, &RowDifference::key);
    };
    return harmless.empty() || std::ranges::equal(search_.differences_without(harmless), differences_, is_same)
               ? harmless
               : Undone{};
  }

  void list_one_sided() {
    constexpr std::size_t most_listed = 20;
    using Effect = OneSidedTransaction::Effect;
    const Undone without_effect = harmless_deviations();
    std::vector<std::pair<OneSidedTransaction::Effect, StepId>> listed;
    for (const StepId step : search_.deviations()) {
      // In a ring, a write that has reached the source is on both.
      if (replay_.history[step].role == Transaction::Role::local && replay_.source_changes.contains(step) &&
          !causes_.contains(step))
        continue;
      listed.emplace_back(causes_.contains(step)          ? Effect::cause
                          : without_effect.contains(step) ? Effect::harmless
                          : changes_differing_rows(step)  ? Effect::changes_differing_rows
                                                          : Effect::unknown,
                          step);
    }
    if (listed.size() > most_listed)
      std::ranges::stable_sort(listed, {}, [](const auto& entry) {
        return entry.first == Effect::harmless ? 2 : entry.first == Effect::cause ? 0 : 1;
      });
    for (const auto& entry : listed) {
      const Transaction& one = replay_.history[entry.second];
      offer(diagnosis_.one_sided, most_listed, [&] {
        return OneSidedTransaction{one.describe(), one.role == Transaction::Role::skipped, entry.first};
      });
    }
    const auto is_ddl = [this](StepId step) {
      return replay_.history[step].server->log[replay_.history[step].index].has_ddl;
    };
    if (std::ranges::any_of(without_effect, is_ddl))
      report_.notes.emplace_back(
          "Non-unique indexes, and objects that only the replica has, are not compared. A repair leaves them as they "
          "are, unless they are in the way of the statement that failed.");
    const auto is_listed_errant = [this](const auto& entry) { return is_errant(replay_.history[entry.second]); };
    note_errant(static_cast<std::size_t>(std::ranges::count_if(listed, is_listed_errant)));
  }

  bool is_errant(const Transaction& one) const {
    if (one.role != Transaction::Role::local || one.gtid.empty()) return false;
    const std::optional<GtidSet>& on_source = task_.link.source->status.executed;
    const std::optional<GtidSet> gtid = GtidSet::parse(one.gtid);
    return !on_source || !gtid || !on_source->contains(*gtid);
  }

  void note_errant(std::size_t count) {
    if (count == 0) return;
    const std::string remedy =
        task_.link.replica->release.is_mariadb
            ? ""
            : fmt::format(
                  " If {} is promoted, its replicas may fetch such a transaction, even one that a repair has undone. "
                  "To prevent that, commit an empty transaction under each errant GTID on the primary.",
                  diagnosis_.replica);
    report_.notes.push_back(
        fmt::format("{} will still have {} after any repair.{} Run replsim failover to see how a promotion would go.",
                    diagnosis_.replica, count_of(count, "errant GTID"), remedy));
  }

  void describe_extent() {
    const ServerLog& log = task_.link.source->log;
    const std::size_t end = replay_.lineup.applied_end;
    const std::size_t first = std::min(replay_.baseline.first, end);
    diagnosis_.compared = fmt::format("{} was compared with {} over {}, from {} to {}.", diagnosis_.replica,
                                      diagnosis_.source, count_of(end - first, "transaction"),
                                      log.start_of(first).to_string(), log.start_of(end).to_string());
    if (end < log.size())
      diagnosis_.compared += fmt::format(" It has yet to apply {}.", count_of(log.size() - end, "more transaction"));
    if (replay_.baseline.has_rows)
      diagnosis_.compared +=
          " Both servers are assumed to have matched the dump at the start. A change that was not logged can be seen "
          "only if a later transaction runs into it, or with a table checksum.";
    if (!diagnosis_.stop &&
        (!task_.link.status.is_applying || task_.link.status.receiver != SourceLink::Receiver::connected))
      report_.notes.push_back(fmt::format(
          "{} is not replicating, though neither of its threads has stopped with an error.", diagnosis_.replica));
  }

  const LinkTask& task_;
  IncidentReport& report_;
  LinkReplay replay_;
  StatementRisks risks_;
  CauseSearch search_;
  LinkFindings findings_;
  ReplicaDiagnosis& diagnosis_ = findings_.diagnosis;
  std::vector<TableDifference> differences_;
  std::set<StepId> causes_;
  std::optional<IncidentCause> first_cause_;  // of a difference
  StepId first_cause_step_ = 0;
};

}  // namespace

LinkFindings diagnose_link(const LinkTask& task, IncidentReport& report) {
  const GivenLink& link = task.link;
  const Lineup lineup = line_up(link, report.doubts, report.notes);
  const bool has_several_sources = link.replica->status.links.size() > 1;
  if (has_several_sources)
    report.doubts.push_back(fmt::format(
        "{} has several sources, and what one did to the tables of another is not modelled", link.replica->name));
  if (!link.source->log.description())
    return {{.replica = link.replica->name, .source = link.source->name, .stop = stop_in(link.status)}};
  return LinkDiagnoser(task, lineup, report).diagnose();
}

}  // namespace replsim::incident
