#include "sim/commands/diagnose/recovery.hpp"

#include <algorithm>

#include "sim/commands/diagnose/definition_repair.hpp"
#include "sim/commands/failover/admin_statements.hpp"

namespace replsim::incident {
namespace {

class RecoveryTrials {
 public:
  RecoveryTrials(const LinkReplay& replay, const StatementRisks& risks, const StopAnalysis* stop)
      : replay_(replay),
        history_(replay.history),
        stop_(stop),
        now_{replay.source, risks.twin, replay.replica},
        name_(replay.link.replica->name) {
    // Copying the cells that may differ from the source is right whichever of the two the real one is.
    if (risks.other_source && risks.unsafe.empty() && stop == nullptr)
      now_ = {.source = *risks.other_source,
              .twin = replay.source,
              .replica = replay.replica,
              .open_tables = risks.open_tables};
  }

  Recovery run(const Repair& upstream) && {
    if (stop_ != nullptr && !reach_stop()) return std::move(recovery_);
    if (stop_ != nullptr) try_skip();
    follow_upstream(upstream);
    if (stop_ != nullptr && stop_->cause && stop_->cause->kind == CauseKind::local_ddl) now_.obstacles = obstacles();
    if (!now_.obstacles.empty() || !replay_.compare(now_.source, now_.replica).empty()) try_repair();
    return std::move(recovery_);
  }

 private:
  struct Result {
    std::string text;
    bool is_sound = false;
  };

  std::vector<std::string> obstacles() const {
    const Transaction& failed = history_[history_.pending.front()];
    if (!failed.server->log[failed.index].has_ddl) return {};
    return clear_way_for(*failed.group, now_.source.store(), now_.replica.store());
  }

  /// Runs them as a client would, or else without checks, as whoever made the change must then have done.
  static void assume(Replayed& server, std::span<const std::string> statements) {
    for (const std::string& statement : statements) {
      if (run_statements(server.world, server.id,
                         std::array<std::string, 2>{"SET sql_log_bin = 0, time_zone = '+00:00'", statement})) {
        std::vector<std::string> unchecked = unlogged_session();
        unchecked.push_back(statement);
        run_statements(server.world, server.id, unchecked);
      }
    }
  }

  /// Leaves the replica as the failed transaction has, which on a non-transactional table is half done. Returns false
  /// if the model cannot be brought to fail as the real replica did.
  bool reach_stop() {
    if (!stop_->assumed.empty()) {
      const bool is_on_replica = stop_->cause.value().server == name_;
      assume(is_on_replica ? now_.replica : now_.source, stop_->assumed);
      if (!is_on_replica) assume(now_.twin, stop_->assumed);
      now_.clearance = stop_->clearance;
      now_.is_assumed = is_on_replica;
    }
    if (!stop_->stop.is_reproduced && stop_->assumed.empty()) {
      recovery_.choices.push_back(
          {"None", fmt::format("No recovery could be tested, because the replay does not reproduce the error. The "
                               "error log of {0} has the full message. If it is about a row, compare that row on {0} "
                               "and {1}, correct it on {0} under sql_log_bin=0, start {0} again, and then compare "
                               "table checksums. If the data of {0} cannot be trusted, rebuild it from a new dump.",
                               name_, replay_.link.source->name)});
      return false;
    }
    Replayed attempted = now_.replica;
    if (replay_.attempt(attempted, history_[history_.pending.front()].group)) {
      now_.replica = std::move(attempted);
      return true;
    }
    if (stop_->stop.is_reproduced) {
      const Result result = catch_up(now_.replica, history_.pending, {});
      recovery_.choices.push_back(
          {"Start",
           fmt::format("{} has been changed since it stopped. If it is started again, {}", name_, result.text),
           result.is_sound,
           {Wording(member_).start()}});
    }
    return false;
  }

  /// Applies those transactions, and then any statements that are run on the source, and compares the two.
  Result catch_up(Replayed replica, std::span<const StepId> steps, std::span<const std::string> on_source) const {
    Replayed source = now_.source;
    replay_.play(source, history_.pending);
    for (const StepId step : steps) {
      const Transaction& next = history_[step];
      if (!next.unsupported.empty()) throw Refusal(next.unsupported);
      const std::optional<UnappliedEvent> failure = replay_.attempt(replica, next.group);
      // What the dump lacks fails on the model's source too.
      if (failure && (!source.errors.contains(step) || !tables_named_by(*next.group, now_.source.store()).empty()))
        return {fmt::format("it stops {}at {}, with error {}: {}.", stop_ != nullptr ? "again " : "", next.position(),
                            failure->error.number(), failure->error.message)};
    }

    const std::size_t logged = source.world.server(model_source).binlog.groups.size();
    if (const std::optional<std::string> failure = run_statements(source.world, model_source, on_source))
      return {"the source refuses its part: " + *failure};
    const AppendLog<GroupPtr>& groups = source.world.server(model_source).binlog.groups;
    for (std::size_t at = logged; at < groups.size(); ++at)
      replica.world.apply_outside(model_replica, {playable(*groups[at], client_step), groups[at]->time});
    std::vector<std::string> tables;
    for (const TableDifference& difference : replay_.compare(source, replica))
      tables.push_back(difference.rows.empty() ? "the definition of " + difference.name.qualified()
                                               : fmt::format("{} of {}", count_of(difference.rows.size(), "row"),
                                                             difference.name.qualified()));
    const std::string applied = steps.empty() ? "it has nothing more to apply"
                                : history_.is_sliced
                                    ? "it applies the rest of the log"
                                    : fmt::format("it applies the remaining {}", count_of(steps.size(), "transaction"));
    if (!tables.empty()) return {fmt::format("{}, but differs from the source in {}.", applied, join(tables, ", "))};
    return {fmt::format("{}, and ends up with the same {}.", applied,
                        replay_.baseline.has_rows ? "tables as the source"
                                                  : "rows as the source, as far as the logs show them"),
            true};
  }

  void try_skip() {
    const Transaction& failed = history_[history_.pending.front()];
    const Result result = catch_up(now_.replica, std::span(history_.pending).subspan(1), {});
    const Wording sql(member_);
    const std::optional<GtidSet> gtid =
        replay_.link.replica->release.is_mariadb ? std::nullopt : GtidSet::parse(failed.gtid);
    std::vector<std::string> statements{sql.stop()};
    std::ranges::move(gtid && !gtid->empty() ? sql.inject(*gtid, {}) : sql.skip_one(), std::back_inserter(statements));
    statements.push_back(sql.start());
    recovery_.choices.push_back({"Skip",
                                 fmt::format("{} loses this transaction, which {}. {}{}", name_,
                                             failed.describe().summary, opening(), result.text),
                                 result.is_sound, std::move(statements)});
  }

  std::string opening() const {
    return stop_ != nullptr && !stop_->assumed.empty() ? "If the change that was not logged went no further, "
                                                       : "Then ";
  }

  /// What is not logged on the source does not reach this replica, which so needs the same.
  void follow_upstream(const Repair& upstream) {
    if (upstream.on_replica.empty()) return;
    if (!history_.pending.empty()) {
      recovery_.choices.push_back(
          {"Wait",
           fmt::format(
               "{0} needs the repair of {1} too, but has yet to apply all of {1}'s log. Diagnose it again once it has.",
               name_, replay_.link.source->name)});
      return;
    }
    for (Replayed* server : {&now_.source, &now_.twin}) run_statements(server->world, server->id, upstream.on_replica);
    is_downstream_ = true;
  }

  void try_repair() {
    Repair repair = plan_repair(replay_, now_);
    const std::string gaps =
        repair.gaps.empty() ? "" : fmt::format(" This repair is incomplete: {}.", join(repair.gaps, "; "));
    if (repair.empty()) {
      if (!repair.gaps.empty())
        recovery_.choices.push_back(
            {"Repair", fmt::format("No repair can be written, because {}. Compare those tables on the two servers, and "
                                   "copy from the source only what differs.",
                                   join(repair.gaps, "; "))});
      return;
    }
    Replayed replica = now_.replica;
    if (const std::optional<std::string> failure = run_statements(replica.world, model_replica, repair.on_replica)) {
      recovery_.choices.push_back(
          {"Repair", fmt::format("No repair was written, because it fails in the simulator ({}).", *failure)});
      return;
    }
    const Result result = catch_up(std::move(replica), history_.pending, repair.on_source);
    const std::string& source = replay_.link.source->name;
    const std::string where = repair.on_source.empty()    ? "on " + name_ + ", without logging it"
                              : repair.on_replica.empty() ? "on " + source + ", which alone has the values"
                                                          : fmt::format("on {} and on {}", name_, source);
    recovery_.choices.push_back(
        {"Repair",
         fmt::format("Run the SQL that --repairs writes {}{}. {}{}{}", where,
                     is_downstream_ ? ", before the repair of " + source : "", opening(), result.text, gaps),
         result.is_sound && repair.gaps.empty()});
    recovery_.repair = std::move(repair);
  }

  const LinkReplay& replay_;
  const History& history_;
  const StopAnalysis* stop_;
  RepairStart now_;
  const std::string& name_;
  Member member_ = replay_.link.member();
  Recovery recovery_;
  bool is_downstream_ = false;
};

}  // namespace

Recovery try_recoveries(const LinkReplay& replay, const StatementRisks& risks, const StopAnalysis* stop,
                        const Repair& upstream) {
  try {
    return RecoveryTrials(replay, risks, stop).run(upstream);
  } catch (const Refusal& refusal) {
    return {{{"None", fmt::format("No recovery could be tested, because a later transaction uses something that is {}.",
                                  refusal.what())}}};
  }
}

}  // namespace replsim::incident
