// Why an applier stopped, and why definitions differ.

#include "sim/check/causes.hpp"

#include "model/base/text.hpp"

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

/// An earlier difference in the event's tables, as a clause and a fix.
std::optional<Cause> earlier_cause(const Link& link, const Event& event, bool of_rows) {
  for (const ObjectName& name : tables_of(event)) {
    const Table* source = link.source.instance.store.find_table(name);
    const Table* replica = link.replica.instance.store.find_table(name);
    const auto parting = of_rows && source != nullptr && replica != nullptr
                             ? TablePair(link, *source, *replica).parting()
                             : std::nullopt;
    if (parting && parting->step < event.step) {
      Cause cause = explain_parting(link, *source, *replica, *parting);
      cause.why = fmt::format("{} has differed since {}. {}", name.qualified(), link.line_of(parting->step), cause.why);
      return cause;
    }
    const std::optional<DefinitionChange> change = suspect_definition(link, name);
    if (std::optional<Cause> cause = change && change->cause.step != event.step
                                         ? explain_one_sided(link, change->cause, change->on_source)
                                         : std::nullopt) {
      cause->why = fmt::format("{} has been defined differently since {}. {}", name.qualified(),
                               link.line_of(change->cause.step), cause->why);
      return cause;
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

std::vector<ObjectName> tables_of(const Event& event) {
  if (event.rows() != nullptr) return {event.rows()->table->name};
  std::vector<ObjectName> names;
  for (const SchemaPtr& table : event.query()->tables) names.push_back(table->name);
  return names;
}

bool uses_table(const Event& event, const ObjectName& table) { return std::ranges::count(tables_of(event), table) > 0; }

Logged find_event(const Server& server, StepId step, const ObjectName& table) {
  Logged first;
  for (std::size_t at = 0; at < server.binlog.groups.size(); ++at) {
    const Group& group = *server.binlog.groups[at];
    for (const Event& event : group.events) {
      if (event.step == step && uses_table(event, table)) return {&group, &event, at};
      if (event.step == step && !first) first = {&group, &event, at};
    }
  }
  return first;
}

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
  const bool of_rows = error.code == ErrorCode::key_not_found || error.code == ErrorCode::duplicate_entry ||
                       error.code == ErrorCode::inconsistent_error || error.code == ErrorCode::no_referenced_row ||
                       error.code == ErrorCode::row_is_referenced;
  const std::optional<Cause> earlier = earlier_cause(link, event, of_rows);
  Cause cause = (earlier ? earlier : lost_object(link, event, error.code))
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

DefinitionChange last_unshared_change(const Link& link, const ObjectName& name, const Provenance& on_source,
                                      const Provenance& on_replica) {
  const auto history = [&name](const Server& server, const Provenance& latest) {
    const Table* table = server.instance.store.find_table(name);
    return table != nullptr ? table->definitions() : std::vector{latest};
  };
  std::optional<DefinitionChange> found;
  for (const bool source_side : {true, false}) {
    for (const Provenance& cause : source_side ? history(link.source, on_source) : history(link.replica, on_replica)) {
      if ((!found || cause.step > found->cause.step) && explain_one_sided(link, cause, source_side))
        found = {cause, source_side};
    }
  }
  return found.value_or(DefinitionChange{on_source, true});
}

DefinitionChange why_missing(const Link& link, const ObjectName& name, const Provenance& defined,
                             bool exists_on_source) {
  const std::map<ObjectName, Provenance>& dropped =
      (exists_on_source ? link.replica : link.source).instance.store.catalog().dropped;
  if (const auto drop = dropped.find(name);
      drop != dropped.end() && explain_one_sided(link, drop->second, !exists_on_source)) {
    if (drop->second.step > defined.step || !explain_one_sided(link, defined, exists_on_source))
      return {drop->second, !exists_on_source};
  }
  const Table* table = (exists_on_source ? link.source : link.replica).instance.store.find_table(name);
  return {table != nullptr && explain_one_sided(link, table->definitions().front(), exists_on_source)
              ? table->definitions().front()
              : defined,
          exists_on_source};
}

Cause explain_definition(const Link& link, const DefinitionChange& change) {
  const std::optional<Cause> known = explain_one_sided(link, change.cause, change.on_source);
  return (known || change.on_source ? known : explain_ahead(link, change.cause))
      .value_or(Cause{"definition-run-again",
                      "The replica ran the same statement, but what it leaves unsaid, such as the engine or collation, "
                      "came from the replica's own defaults.",
                      "Name them in the statement, or give both servers the same defaults."});
}

}  // namespace replsim
