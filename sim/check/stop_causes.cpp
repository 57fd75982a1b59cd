// Why an applier stopped.

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "sim/check/causes.hpp"
#include "sim/check/statement_kind.hpp"

namespace replsim {
namespace {

/// The change to the table's definition that one server may have made alone.
std::optional<DefinitionChange> suspect_definition(const Link& link, const ObjectName& name) {
  const Table* source = link.source.instance.store.find_table(name);
  const Table* replica = link.replica.instance.store.find_table(name);
  if (source == nullptr && replica == nullptr) return std::nullopt;
  if (source == nullptr || replica == nullptr)
    return why_missing(link, name, (source != nullptr ? source : replica)->schema().defined, source != nullptr);
  return last_unshared_change(link, name, source->schema().defined, replica->schema().defined);
}

bool is_about_rows(ErrorCode code) {
  return code == ErrorCode::key_not_found || code == ErrorCode::duplicate_entry ||
         code == ErrorCode::inconsistent_error || code == ErrorCode::no_referenced_row ||
         code == ErrorCode::row_is_referenced;
}

/// An earlier difference in the event's tables, as a clause and a fix.
std::optional<Cause> earlier_cause(const Link& link, const Event& event, ErrorCode code) {
  for (const ObjectName& name : tables_of(event)) {
    const Table* source = link.source.instance.store.find_table(name);
    const Table* replica = link.replica.instance.store.find_table(name);
    std::optional<TablePair::DivergencePoint> divergence;
    if (is_about_rows(code) && source != nullptr && replica != nullptr) {
      const TablePair pair(link, *source, *replica);
      divergence = pair.divergence_before(event.step);
      if (!divergence && code != ErrorCode::key_not_found) divergence = pair.divergence();
    }
    if (divergence && divergence->step < event.step) {
      Cause cause = explain_divergence(link, *source, *replica, *divergence);
      cause.why =
          fmt::format("{} has differed since {}. {}", name.qualified(), link.line_of(divergence->step), cause.why);
      return cause;
    }
    const std::optional<DefinitionChange> change =
        is_about_rows(code) && is_defined_alike(link, name) ? std::nullopt : suspect_definition(link, name);
    if (!change || change->cause.step == event.step) continue;
    if (std::optional<Cause> defaults = explain_defaults(link, name)) return defaults;
    if (std::optional<Cause> cause = explain_one_sided(link, change->cause, change->on_source)) {
      cause->why = fmt::format("{} has been defined differently since {}. {}", name.qualified(),
                               link.line_of(change->cause.step), cause->why);
      return cause;
    }
  }
  return std::nullopt;
}

/// The source's tables that the event uses or creates.
std::vector<ObjectName> tables_needed(const Link& link, const Event& event) {
  std::vector<ObjectName> names = tables_of(event);
  for (const auto& entry : link.source.instance.store.tables()) {
    if (entry.second.definitions().front().step == event.step) names.push_back(entry.second.schema().name);
  }
  return names;
}

/// A table that is not where the statement looks for it, or is there already.
std::optional<Cause> misplaced_table(const Link& link, const Event& event, ErrorCode code) {
  const bool is_missing = code == ErrorCode::no_such_table || code == ErrorCode::unknown_database;
  for (const ObjectName& name : tables_needed(link, event)) {
    const Table* copy = link.replica.instance.store.find_table(name);
    if (is_missing && !link.counterpart(name)) {
      return Cause{"replication-filter",
                   fmt::format("Replication filters exclude {} from {}, but they let this statement through, because "
                               "they check only its current database or the tables that it changes.",
                               name.qualified(), link.replica_name()),
                   "Filter with replicate_wild_do_table or replicate_wild_ignore_table, and set binlog_format to ROW."};
    }
    if (std::optional<Cause> rewrite = is_missing ? explain_rewrite(link, name) : std::nullopt) return rewrite;
    if (code == ErrorCode::table_exists && copy != nullptr) {
      return Cause{"table-exists",
                   fmt::format("{} has had that table since {}.", link.replica_name(),
                               link.line_of(copy->definitions().front().step)),
                   "If it was loaded from a backup with this data, set the position or GTIDs that match that data. "
                   "Otherwise drop the table there."};
    }
  }
  return std::nullopt;
}

/// A write to the same table that the replica has, and that the source had not had when it logged the event. One that
/// a mere replica made beforehand is plain drift, and is explained as that.
std::optional<Cause> conflicting_write(const Link& link, const Event& event) {
  const bool in_ring = Topology(link.world).share_a_ring(link.source.id, link.replica.id);
  for (const ObjectName& name : tables_of(event)) {
    std::vector<StepId> before = link.log_of(link.source).steps_logged_on(name);
    before.erase(std::ranges::find(before, event.step), before.end());
    std::ranges::sort(before);
    for (const StepId step : link.log_of(link.replica).steps_logged_on(name)) {
      if (std::ranges::binary_search(before, step) || step == event.step || (step < event.step && !in_ring)) continue;
      return Cause{
          "writes-crossed",
          fmt::format("{} changed {} at {} too, a change that {} had not yet received. Replication does not merge "
                      "writes that are made on different servers.",
                      link.replica_name(), name.qualified(), link.line_of(step), link.source_name()),
          "Repair the row. Write to any one row on one server only, and give each its own auto_increment_offset."};
    }
  }
  return std::nullopt;
}

/// A temporary table that a restart took, or a database that the replica already has.
std::optional<Cause> lost_object(const Link& link, const Event& event, ErrorCode code) {
  const Query* query = event.query();
  if (query == nullptr) return std::nullopt;
  if (code == ErrorCode::no_such_table && std::ranges::any_of(query->notes.tables, &TableSchema::temporary)) {
    const std::vector<StepId> earlier = link.log_of(link.source).steps_logged_on(query->notes.tables.front()->name);
    if (link.source.instance.policy.is_on(Rule::truncate_temporary_always_logged) && !earlier.empty() &&
        earlier.front() == event.step && statement_kind(query->text.view).starts_with("TRUNCATE"))
      return Cause{
          "truncate-temporary-always-logged",
          "Rows were being logged, so the replica never had this temporary table, yet its TRUNCATE was logged.",
          "Use DELETE, and skip this event."};
    return Cause{"temporary-table-lost",
                 "It uses a temporary table, and a replica keeps those only in its applier's session, so they are lost "
                 "when it restarts or is reset.",
                 "Set binlog_format to ROW, or restart a replica only while it has no temporary table open."};
  }
  const Database* database = link.replica.instance.store.catalog().find_database(query->database);
  if (code != ErrorCode::database_exists || database == nullptr) return std::nullopt;
  return Cause{
      "database-exists",
      fmt::format("{} has had that database since {}.", link.replica_name(), link.line_of(database->defined.step)),
      "Skip the transaction; under GTIDs, by committing an empty transaction with its GTID."};
}

/// The log itself says that it lacks something, or the replica's engine cannot take it.
std::optional<Cause> explain_gap(const Link& link, const Event& event) {
  const std::string repair = fmt::format("Copy the table from {} again, skip the event, and run START REPLICA on {}.",
                                         link.source_name(), link.replica_name());
  if (link.channel.applier.stop->group->is_incident)
    return Cause{"cache-overflow",
                 "The statement changed a non-transactional table, but its events outgrew their cache. The source "
                 "logged an incident in their place.",
                 repair + " Raise the cache's limit."};
  if (event.query() != nullptr && event.query()->error == ErrorCode::interrupted)
    return Cause{"killed-statement",
                 "The statement was killed after it had changed a non-transactional table. It is logged with error "
                 "1317, and a replica cannot know how far to run it.",
                 repair + " Under binlog_format=ROW the rows that it did change are logged."};
  const Table* copy =
      event.rows() != nullptr ? link.replica.instance.store.find_table(event.rows()->table.name()) : nullptr;
  if (copy == nullptr || copy->schema().engine != Engine::blackhole ||
      link.replica.instance.policy.is_on(Rule::blackhole_accepts_row_events))
    return std::nullopt;
  return Cause{"blackhole-accepts-row-events", "The table is BLACKHOLE on the replica, which cannot take row events.",
               "Use MySQL 5.1.29 or later there, or log statements."};
}

/// The worker that failed had got ahead of a transaction on the same table.
std::optional<Cause> overtaken_by_worker(const Link& link, const Event& event) {
  for (const GroupPtr& group : link.channel.applier.stop->overtaken) {
    for (const ObjectName& name : tables_of(event)) {
      const auto earlier =
          std::ranges::find_if(group->events, [&name](const Event& one) { return uses_table(one, name); });
      if (earlier == group->events.end()) continue;
      return Cause{
          "workers-raced",
          fmt::format("A worker applied this before another had committed {}, which also changes {}. The source saw no "
                      "conflict between the two, and so let them run in parallel.",
                      link.line_of(earlier->step), name.qualified()),
          "Give the table the same unique and foreign keys on both servers, or set replica_parallel_workers=1."};
    }
  }
  return std::nullopt;
}

/// How the replica was seeded, and its own scheduled events.
std::optional<Cause> replicas_own_doing(const Link& link, const Event& event, ErrorCode code) {
  if (!is_about_rows(code) && code != ErrorCode::table_exists) return std::nullopt;
  for (const ObjectName& name : tables_needed(link, event)) {
    if (std::optional<Cause> own = explain_own_event(link, name)) return own;
    if (std::optional<Cause> early = explain_early_start(link, name, event.step)) return early;
  }
  return std::nullopt;
}

/// As the model names it, where a release shows it under a number of its own.
ErrorCode model_code(const Link& link, const Condition& error) {
  const bool is_conversion =
      link.replica.instance.policy.shown({ErrorCode::replica_conversion_failed}).code == error.code;
  return is_conversion ? ErrorCode::replica_conversion_failed : error.code;
}

std::string_view describe_stop(const Event& event, ErrorCode code) {
  if (code == ErrorCode::key_not_found)
    return "A row event looks up its row by key, or by all columns if the table has no key, and the replica has no "
           "such row.";
  if (code == ErrorCode::duplicate_entry) return "The replica already has a row with that key.";
  if (code == ErrorCode::replica_conversion_failed)
    return "Row events match columns by position, and the types at that position differ.";
  if (code == ErrorCode::no_partition_for_value) return "None of the replica's partitions takes the row.";
  if (code == ErrorCode::no_such_definer)
    return "A trigger, view or routine runs as its DEFINER, who must exist on the replica too.";
  if (code == ErrorCode::inconsistent_error)
    return "A statement that failed part-way on the source is logged with its error, and must fail in the same way on "
           "the replica.";
  return event.query() != nullptr ? "The replica ran the statement again, and there it failed."
                                  : "The replica could not apply the row event.";
}

}  // namespace

Cause explain_stop(const Link& link, const Event& event, const Condition& error) {
  if (std::optional<Cause> gap = explain_gap(link, event)) return *gap;
  const std::string resume = fmt::format("Then run START REPLICA on {}.", link.replica_name());
  if (error.code == ErrorCode::row_event_with_statement_format) {
    return {"row-event-under-statement-format",
            "A replica that logs what it applies cannot turn a row event back into a statement.",
            fmt::format("Set binlog_format to ROW or MIXED on {}. {}", link.replica_name(), resume)};
  }
  if (error.code == ErrorCode::out_of_order_gtid) {
    return {"gtid-strict-mode",
            fmt::format("{} has already logged that sequence number in that domain, so two servers have written there "
                        "independently.",
                        link.replica_name()),
            fmt::format("Rebuild {} from {}, and give each server that takes writes its own gtid_domain_id.",
                        link.replica_name(), link.source_name())};
  }
  if (error.code == ErrorCode::lock_wait_timeout)
    return {"applier-lock-wait",
            "A connection on the replica held a lock that the applier needed, through all its retries.",
            "End that transaction. " + resume};
  const ErrorCode code = model_code(link, error);
  std::optional<Cause> known = replicas_own_doing(link, event, code);
  if (std::optional<Cause> repeated = known ? std::nullopt : explain_repeat(link, event.step, 1)) return *repeated;
  if (!known && is_about_rows(code)) known = overtaken_by_worker(link, event);
  if (!known) known = explain_by_error(link, event, error);
  if (!known) known = is_about_rows(code) ? conflicting_write(link, event) : misplaced_table(link, event, code);
  if (!known && is_about_rows(code)) known = explain_overtaking(link, event);
  if (!known) known = earlier_cause(link, event, code);
  if (!known) known = lost_object(link, event, code);
  Cause cause = known.value_or(Cause{"applier-error", no_cause_established(link),
                                     fmt::format("Give {} the rows, table definitions and settings that the statement "
                                                 "had on {}; most session variables are not logged.",
                                                 link.replica_name(), link.source_name())});
  cause.why = fmt::format("{} {}", describe_stop(event, code), cause.why);
  if (code == ErrorCode::replica_conversion_failed && cause.rule != "default-character-set-differs")
    cause.fix =
        "Give the column the same type on both servers. replica_type_conversions can allow another length or width, "
        "but does not convert between character sets.";
  cause.fix += ' ' + resume;
  return cause;
}

}  // namespace replsim
