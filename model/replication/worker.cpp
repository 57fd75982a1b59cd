#include "model/replication/worker.hpp"

#include "model/base/text.hpp"
#include "model/binlog/codec/group_encoder.hpp"
#include "model/exec/ddl/objects.hpp"
#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "model/replication/changed_tables.hpp"
#include "model/replication/dependencies.hpp"
#include "model/replication/receiver.hpp"

namespace replsim {
namespace {

bool skips_error(const Instance& server, ErrorCode code) {
  static constexpr std::array ddl_exist_errors{1007, 1008, 1050, 1051, 1054, 1060, 1061, 1068, 1091, 1146};
  const std::string list = server.globals.text("replica_skip_errors");
  const bool knows_group = server.policy.is_on(Rule::ddl_exist_errors_can_be_skipped);
  return std::ranges::any_of(split(list, ','), [&](std::string_view item) {
    return same_word(trim(item), "all") || parse_integer(trim(item)) == static_cast<int>(code) ||
           (knows_group && same_word(trim(item), "ddl_exist_errors") &&
            std::ranges::count(ddl_exist_errors, static_cast<int>(code)) > 0);
  });
}

bool is_about_locks(ErrorCode code) { return code == ErrorCode::deadlock || code == ErrorCode::lock_wait_timeout; }

const sql::DropObjects* drop_of_trigger(const sql::Statement& statement) {
  const auto* definition = statement.as<sql::DefinitionPtr>();
  const auto* drop = definition != nullptr ? std::get_if<sql::DropObjects>(&(*definition)->node) : nullptr;
  return drop != nullptr && drop->kind == sql::ObjectKind::trigger ? drop : nullptr;
}

class ApplierRules final : public PlaybackRules {
 public:
  ApplierRules(const Channel& channel, std::size_t entry, const ApplierHome& home)
      : entry_(channel.relay_log[entry]),
        filter_(channel.applier.filter),
        home_(home),
        primary_key_check_(channel.primary_key_check),
        is_behind_others_(!has_turn(channel, entry)) {}

  bool must_await_turn() const override { return is_behind_others_; }

  bool keeps_ends(const Group& group) override {
    return home_.server.policy.is_on(Rule::filters_spare_transaction_ends) ||
           filter_.passes_database(filter_.rewritten(group.database));
  }

  void check_xa_end(const Context& context, const Group& group) override {
    const std::string_view treatment = home_.server.policy.value(Rule::xa_under_filters);
    if (treatment == "filters-end" && !filter_.passes_database(filter_.rewritten(group.database)))
      fail(ErrorCode::xa_wrong_state,
           "XAER_RMFAIL: the transaction is still ACTIVE, since a filter has dropped its XA END");
    // A server takes any transaction that has reached neither an engine nor the log for a filtered one.
    if (treatment == "stops-if-emptied" && group.ending == Group::Ending::prepare &&
        !context.session.transaction.has_tried_to_write && !context.log_status.is_enlisted)
      fail(ErrorCode::xa_with_filters, "The use of replication filters with XA transactions is not supported");
  }

  bool enter(Context& context, const Query& query, const sql::Statement& statement, std::size_t event) override {
    const std::string& database = context.session.database = filter_.rewritten(query.database);
    // A trigger is filtered by its table. One that is not here is taken to have been filtered when it was made.
    if (const sql::DropObjects* drop = drop_of_trigger(statement)) {
      const Table* table = table_with_trigger(context, context.resolve(drop->names.front()));
      if (table == nullptr && !(drop->if_exists && context.forgives_definitions())) return false;
      if (table != nullptr && !filter_.passes_tables(std::array{table->schema().name}))
        return !note(UnappliedEvent::Kind::filtered, {}, event);
    }
    const bool is_spared_xa =
        statement.as<sql::Xa>() != nullptr && home_.server.policy.value(Rule::xa_under_filters) == "stops-if-emptied";
    const bool passes =
        filter_.empty() || controls_transaction(statement) || is_spared_xa ||
        (query.defines_database
             ? filter_.passes_definition_of(database)
             : filter_.passes_database(database) && filter_.passes_tables(changed_tables(context, statement, query)) &&
                   filter_.passes_tables(granted_tables(context, statement)));
    if (!passes && query.defines_database && filter_.passes_database(database) &&
        !home_.server.policy.is_on(Rule::filtered_databases_keep_gtids))
      context.committer.give_up_gtid();
    if (!passes) return !note(UnappliedEvent::Kind::filtered, {}, event);
    if (query.is_marked_alone && home_.server.globals.is_on(Variable::replicate_marked_events))
      return !note(UnappliedEvent::Kind::marked_for_skip, {}, event);
    // Nothing says how far it had got.
    if (query.error == ErrorCode::interrupted)
      fail(ErrorCode::error_on_source, "The statement was killed part-way on the source, so it was not run");
    if (!home_.server.policy.is_on(Rule::applier_undoes_expected_error))
      context.session.running.kept_error = query.error;
    apply_primary_key_check(context.settings());
    return true;
  }

  std::optional<ObjectName> table_for(const Rows& rows, std::size_t event) override {
    ObjectName name = filter_.rewritten(rows.table.name());
    if (filter_.keeps(name)) return name;
    note(UnappliedEvent::Kind::filtered, {}, event);
    return std::nullopt;
  }

  /// A statement must end as it did on the source: with the same error, or none.
  std::optional<Condition> judge(const Query& query, const Condition& outcome, std::size_t event) override {
    if (outcome.code == ErrorCode::error_on_source) return outcome;
    if (outcome.code == query.error || (outcome.code != ErrorCode::none && tolerates_statement(outcome, event)))
      return std::nullopt;
    if (query.error == ErrorCode::none || is_about_locks(outcome.code)) return outcome;
    if (is_about_locks(query.error) || skips_error(home_.server, query.error)) return std::nullopt;
    const bool reports_own =
        outcome.code != ErrorCode::none && home_.server.policy.is_on(Rule::other_error_is_reported);
    return home_.server.policy.shown(
        {reports_own ? outcome.code : ErrorCode::inconsistent_error,
         fmt::format("The statement ended with error {} on the source, but with {} on the replica",
                     static_cast<int>(query.error),
                     outcome.code == ErrorCode::none ? "none" : std::to_string(outcome.number()))});
  }

  bool tolerates_row(const Condition& error, std::size_t event) override {
    if (home_.server.globals.is_on(Variable::replica_exec_mode))
      return note(UnappliedEvent::Kind::skipped_as_idempotent, error, event);
    return tolerates_statement(error, event);
  }

  bool tolerates_statement(const Condition& error, std::size_t event) override {
    return error.code != ErrorCode::interrupted && skips_error(home_.server, error.code) &&
           note(UnappliedEvent::Kind::skipped_error, error, event);
  }

 private:
  void apply_primary_key_check(Settings& settings) const {
    using enum sql::PrimaryKeyCheck;
    if (primary_key_check_ != stream) settings.set(Variable::require_primary_key, primary_key_check_ == on);
    settings.set(Variable::generate_primary_key, primary_key_check_ == generate);
  }

  bool note(UnappliedEvent::Kind kind, const Condition& error, std::size_t event) {
    home_.unapplied_events.push_back({kind, error, entry_.group, entry_.origin, event});
    return true;
  }

  const RelayEntry& entry_;
  const ReplicaFilter& filter_;
  const ApplierHome& home_;
  sql::PrimaryKeyCheck primary_key_check_;
  bool is_behind_others_;
};

/// A channel's temporary tables are for all its workers. The first keeps them, and lends them to the one that runs.
class TemporaryTableLoan {
 public:
  TemporaryTableLoan(Worker& keeper, Worker& borrower) : keeper_(keeper), borrower_(borrower) { swap(); }
  TemporaryTableLoan(const TemporaryTableLoan&) = delete;
  TemporaryTableLoan& operator=(const TemporaryTableLoan&) = delete;
  ~TemporaryTableLoan() { swap(); }

 private:
  void swap() {
    keeper_.session.temporary_tables.swap(borrower_.session.temporary_tables);
    keeper_.log.logged_temporary_tables.swap(borrower_.log.logged_temporary_tables);
  }

  Worker& keeper_;
  Worker& borrower_;
};

class GroupApplier {
 public:
  GroupApplier(Channel& channel, Worker& worker, const ApplierHome& home)
      : channel_(channel),
        applier_(channel.applier),
        worker_(worker),
        loan_(applier_.workers.front(), worker),
        home_(home),
        log_(home.server, worker.session, worker.log, home.binlog),
        context_(log_.context(home.host)) {}

  WorkerProgress run(std::size_t at) {
    RelayEntry& entry = channel_.relay_log[at];
    const bool awaited_turn = worker_.playback && worker_.playback->is_ready_to_commit();
    std::optional<Condition> error;
    try {
      if (!worker_.playback) {
        if (const std::optional<UnappliedEvent::Kind> reason = reason_to_skip(*entry.group)) {
          home_.unapplied_events.push_back({*reason, {}, entry.group, entry.origin});
          return WorkerProgress::done;
        }
        if (entry.group->is_opaque()) return take_opaque(*entry.group);
        entry.is_speculative = channel_.applier.mode && !has_turn(channel_, at);
        begin(entry);
      }
      ApplierRules rules(channel_, at, home_);
      worker_.session.running.wait = WaitReason::none;
      home_.server.store.locks.note_running(worker_.session.id);
      Execution run = worker_.playback->resume(context_, rules);
      if (run.is_blocked()) {
        home_.server.store.break_deadlocks(worker_.session.id);
        return WorkerProgress::waiting;
      }
      if (run.has_failed()) error = std::move(run.error);
    } catch (const SqlError& failure) {
      error = home_.server.policy.shown(failure.condition());
    }
    log_.end_relayed_group(!error);
    const std::size_t event = worker_.playback ? worker_.playback->event() : 0;
    worker_.playback.reset();
    if (!error) {
      note_applied(*entry.group);
      return WorkerProgress::done;
    }
    if (error->code == ErrorCode::interrupted) return WorkerProgress::undone;
    if (entry.is_speculative && channel_.applier.mode >= ParallelMode::optimistic) {
      entry.must_run_in_turn = true;
      return WorkerProgress::undone;
    }
    if (error->code == ErrorCode::deadlock &&
        entry.retries < home_.server.globals.number(Variable::replica_transaction_retries)) {
      if (!awaited_turn) ++entry.retries;
      return WorkerProgress::undone;
    }
    if (error->code == ErrorCode::error_on_source) error = home_.server.policy.shown(*error);
    worker_.failure = {UnappliedEvent::Kind::stopped, *error, entry.group, entry.origin, event};
    for (auto earlier = channel_.relay_log.begin(); &*earlier != &entry; ++earlier) {
      if (earlier->kind == RelayEntry::Kind::group && !earlier->is_applied)
        worker_.failure->overtaken.push_back(earlier->group);
    }
    return WorkerProgress::failed;
  }

  void drop_temporary_tables(bool is_logged) {
    Settings& settings = worker_.session.settings;
    const bool logs = settings.is_on(Variable::sql_log_bin);
    settings.set(Variable::sql_log_bin, logs && is_logged);
    log_.commits().begin_relayed_group({.server_id = channel_.receiver.source_id, .keeps_gtid = false}, {});
    replsim::drop_temporary_tables(context_);
    log_.end_relayed_group(true);
    settings.set(Variable::sql_log_bin, logs);
  }

 private:
  std::optional<UnappliedEvent::Kind> reason_to_skip(const Group& group) {
    const Settings& globals = home_.server.globals;
    const Gtid* gtid = home_.server.policy.is_on(Rule::domain_gtids) ? nullptr : group.gtid();
    if (is_own_group(group, channel_, {home_.server, home_.binlog})) return UnappliedEvent::Kind::own_server_id;
    if (group.is_marked_for_skip && globals.is_on(Variable::replicate_marked_events))
      return UnappliedEvent::Kind::marked_for_skip;
    if (gtid != nullptr && home_.binlog.executed.contains(*gtid)) return UnappliedEvent::Kind::gtid_executed;
    if (is_ignored_duplicate(group, home_)) return UnappliedEvent::Kind::gtid_executed;
    // The counter counts events, but a group is never cut in two. It has no effect on groups with a MySQL GTID.
    if (applier_.events_to_skip <= 0 || gtid != nullptr) return std::nullopt;
    applier_.events_to_skip -= std::ssize(file_events(group));
    return UnappliedEvent::Kind::skipped_by_counter;
  }

  void note_applied(const Group& group) const {
    for (std::size_t at = 0; at < group.events.size(); ++at) {
      if (at == 0 || group.events[at].step != group.events[at - 1].step)
        home_.applied_steps.push_back(group.events[at].step);
    }
  }

  /// It has no events to run, and no trail.
  WorkerProgress take_opaque(const Group& group) const {
    if (const DomainGtid* gtid = group.domain_gtid())
      check_sequence(home_.server, home_.binlog, gtid->domain, gtid->sequence);
    home_.binlog.add_opaque(group, home_.server.globals.is_on(Variable::log_replica_updates));
    return WorkerProgress::done;
  }

  void begin(const RelayEntry& entry) {
    const Group& group = *entry.group;
    const bool has_rows = std::ranges::any_of(group.events, [](const Event& event) { return event.rows() != nullptr; });
    if (has_rows && group.format.has_old_row_events && !home_.server.policy.is_on(Rule::reads_old_row_events))
      fail(ErrorCode::relay_log_unreadable,
           "Relay log read failure: the source's row events are in a layout that this release cannot read");
    if (group.gtid() != nullptr && group.gtid()->source.find(':') != std::string::npos &&
        !home_.server.policy.is_on(Rule::tagged_gtids))
      fail(ErrorCode::relay_log_unreadable, ErrorCause::tagged_gtid,
           "Relay log read failure: this release cannot read a GTID with a tag");
    if (group.has_compressed_events && !has_variable(home_.server.policy, "log_bin_compress"))
      fail(ErrorCode::relay_log_unreadable, ErrorCause::compressed_events,
           "Relay log read failure: the source's events are compressed by log_bin_compress");
    if (group.is_incident && !skips_error(home_.server, ErrorCode{1590}))
      fail(ErrorCode::replica_incident, "The incident LOST_EVENTS occurred on the source");
    home_.server.clock = std::max(home_.server.clock, group.time + channel_.least_lag);
    home_.server.store.purge();
    log_.commits().begin_relayed_group({.server_id = group.server_id,
                                        .trail = {entry.origin, group.trail.hops + 1},
                                        .committed_at = group.committed_at,
                                        .began_at = group.began_at(),
                                        .is_transaction = group.ending != Group::Ending::none},
                                       group.id);
    worker_.playback.emplace(entry.group);
  }

  Channel& channel_;
  Applier& applier_;
  Worker& worker_;
  TemporaryTableLoan loan_;
  const ApplierHome& home_;
  SessionLog log_;
  Context context_;
};

}  // namespace

WorkerProgress work_on(Channel& channel, std::size_t entry, Worker& worker, const ApplierHome& home) {
  return GroupApplier(channel, worker, home).run(entry);
}

void drop_applier_temporary_tables(Channel& channel, const ApplierHome& home, bool is_logged) {
  GroupApplier(channel, channel.applier.workers.front(), home).drop_temporary_tables(is_logged);
}

bool is_ignored_duplicate(const Group& group, const ApplierHome& home) {
  const DomainGtid* gtid = group.domain_gtid();
  if (gtid == nullptr || !home.server.globals.is_on(Variable::gtid_ignore_duplicates)) return false;
  const DomainGtid* applied = home.binlog.applied.find(gtid->domain);
  return applied != nullptr && applied->sequence >= gtid->sequence;
}

}  // namespace replsim
