// Why an applier stopped.

#include "model/base/text.hpp"
#include "sim/check/causes.hpp"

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
    const auto parting = is_about_rows(code) && source != nullptr && replica != nullptr
                             ? TablePair(link, *source, *replica).parting()
                             : std::nullopt;
    if (parting && parting->step < event.step) {
      Cause cause = explain_parting(link, *source, *replica, *parting);
      cause.why = fmt::format("{} has differed since {}. {}", name.qualified(), link.line_of(parting->step), cause.why);
      return cause;
    }
    const std::optional<DefinitionChange> change = suspect_definition(link, name);
    if (!change || change->cause.step == event.step) continue;
    if (std::optional<Cause> cause = code == ErrorCode::replica_conversion_failed
                                         ? explain_definition(link, *change)
                                         : explain_one_sided(link, change->cause, change->on_source)) {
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
                   fmt::format("Filters keep {} from {}, but let this statement through: they judge it by the database "
                               "that was current, or by the tables that it changes.",
                               name.qualified(), link.replica_name()),
                   "Filter with replicate_wild_do_table or replicate_wild_ignore_table, and log rows."};
    }
    if (std::optional<Cause> rewrite = is_missing ? explain_rewrite(link, name) : std::nullopt) return rewrite;
    if (code == ErrorCode::table_exists && copy != nullptr) {
      return Cause{"table-exists",
                   fmt::format("{} has had that table since {}.", link.replica_name(),
                               link.line_of(copy->definitions().front().step)),
                   "If it was seeded with this data, set the position or GTIDs that go with it. Otherwise drop the "
                   "table there."};
    }
  }
  return std::nullopt;
}

/// A write to the same table that the replica has, and that the source had not had when it logged the event. One that
/// a mere replica made beforehand is plain drift, and is explained as that.
std::optional<Cause> conflicting_write(const Link& link, const Event& event) {
  const bool in_ring = Topology(link.world).share_a_ring(link.source.id, link.replica.id);
  for (const ObjectName& name : tables_of(event)) {
    std::vector<StepId> before = steps_logged_on(link.source, name);
    before.erase(std::ranges::find(before, event.step), before.end());
    std::ranges::sort(before);
    for (const StepId step : steps_logged_on(link.replica, name)) {
      if (std::ranges::binary_search(before, step) || step == event.step || (step < event.step && !in_ring)) continue;
      return Cause{
          "writes-crossed",
          fmt::format("{} changed {} at {} too, which {} had not had by then. Replication does not merge writes that "
                      "are made on different servers.",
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
  if (code == ErrorCode::no_such_table && std::ranges::any_of(query->tables, &TableSchema::temporary)) {
    return Cause{
        "temporary-table-lost",
        "It uses a temporary table, and a replica has those only in its applier, until it restarts or is reset.",
        "Set binlog_format to ROW, or restart a replica only while it has no temporary table open."};
  }
  const Database* database = link.replica.instance.store.catalog().find_database(query->database);
  if (code != ErrorCode::database_exists || database == nullptr) return std::nullopt;
  return Cause{
      "database-exists",
      fmt::format("{} has had that database since {}.", link.replica_name(), link.line_of(database->defined.step)),
      "Skip the transaction; under GTIDs, by committing an empty one in its name."};
}

std::string_view describe_stop(const Event& event, ErrorCode code) {
  if (code == ErrorCode::key_not_found)
    return "A row event changes a row that it finds by its key, or without one by all its columns, and the replica has "
           "no such row.";
  if (code == ErrorCode::duplicate_entry) return "The replica already has a row with that key.";
  if (code == ErrorCode::replica_conversion_failed)
    return "Row events match columns by position, and the types at that position differ.";
  if (code == ErrorCode::inconsistent_error)
    return "A statement that failed part-way on the source is logged with its error, and must fail in the same way on "
           "the replica.";
  return event.query() != nullptr ? "The replica ran the statement again, and there it failed."
                                  : "The replica could not apply the row event.";
}

}  // namespace

Cause explain_stop(const Link& link, const Event& event, const Condition& error) {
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
  if (std::optional<Cause> repeated = explain_repeat(link, event.step, 1)) return *repeated;
  std::optional<Cause> known =
      is_about_rows(error.code) ? conflicting_write(link, event) : misplaced_table(link, event, error.code);
  if (!known) known = earlier_cause(link, event, error.code);
  Cause cause = (known ? known : lost_object(link, event, error.code))
                    .value_or(Cause{"applier-error",
                                    {},
                                    fmt::format("Give {} the rows, definitions and settings that the statement had on "
                                                "{}; most session variables are not logged.",
                                                link.replica_name(), link.source_name())});
  cause.why = trim(fmt::format("{} {}", describe_stop(event, error.code), cause.why));
  if (error.code == ErrorCode::replica_conversion_failed)
    cause.fix = "Give the column the same type on both servers, or allow the conversion in replica_type_conversions.";
  cause.fix += ' ' + resume;
  return cause;
}

}  // namespace replsim
