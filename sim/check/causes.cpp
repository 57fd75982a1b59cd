// Causes that rows, definitions and stops have in common.

#include "sim/check/causes.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

std::optional<Cause> explain_skip(const Link& link, StepId step) {
  const AppendLog<Incident>& incidents = link.channel.incidents;
  const std::string repair = fmt::format("Copy what it missed from {}", link.source_name());
  for (std::size_t at = 0; at < incidents.size(); ++at) {
    const Incident& incident = incidents[at];
    const std::vector<Event>& events = incident.group->events;
    if (incident.kind == Incident::Kind::skipped_by_counter) {
      if (std::ranges::count(events, step, &Event::step) == 0) continue;
      return Cause{
          "skip-counter",
          fmt::format("{} skipped this statement's whole transaction, because sql_replica_skip_counter was set.",
                      link.replica_name()),
          repair + ". Repair the cause of a stop rather than skip it."};
    }
    if (events[incident.event].step != step) continue;
    const bool listed = incident.kind == Incident::Kind::skipped_error;
    const std::string_view option = listed ? "replica_skip_errors" : "replica_exec_mode=IDEMPOTENT";
    return Cause{listed ? "skip-errors" : "idempotent",
                 fmt::format("On {} this met error {} ({}), and {} made it go on without the change.",
                             link.replica_name(), incident.error.number(), incident.error.message, option),
                 fmt::format("{}, and run without {}.", repair, option)};
  }
  return std::nullopt;
}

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

std::optional<Cause> explain_one_sided(const Link& link, const Provenance& cause, bool on_source) {
  const std::string& source = link.source_name();
  const std::string& replica = link.replica_name();
  if (!on_source) {
    if (cause.is_replicated()) return std::nullopt;
    return Cause{
        "write-on-replica",
        fmt::format("This was run on {} itself, and a replica's own changes never reach its source.", replica),
        fmt::format(
            "Undo it on {}, and make changes on {}. super_read_only=ON keeps clients from writing to a replica.",
            replica, source)};
  }
  if (cause.route == Route::unlogged_client) {
    return Cause{
        "sql-log-bin-off",
        fmt::format("This ran on {} with sql_log_bin off, so it was not logged and {} never saw it.", source, replica),
        fmt::format("Run it on {} too (for a dump: .include FILE on {} {}), or leave sql_log_bin on.", replica, source,
                    replica)};
  }
  if (std::optional<Cause> skipped = explain_skip(link, cause.step)) return skipped;
  if (cause.is_replicated() && !link.source.instance.globals.is_on(Variable::log_replica_updates)) {
    return Cause{
        "log-replica-updates-off",
        fmt::format("{} got this from its own source, and with log_replica_updates off it does not pass that on.",
                    source),
        fmt::format("Set log_replica_updates=ON on {}.", source)};
  }
  const Logged logged = find_event(link.source, cause.step, {});
  if (logged && logged.position < link.channel.first_group) {
    return Cause{"before-replication-began",
                 fmt::format("This was logged before {} began to follow {}.", replica, source),
                 fmt::format("Load the same data on {} first, or put .replicate earlier.", replica)};
  }
  return std::nullopt;
}

Cause explain_stop(const Link& link, const Event& event, const Condition& error) {
  const std::string resume = fmt::format("Then run START REPLICA on {}.", link.replica_name());
  if (error.code == ErrorCode::row_event_with_statement_format) {
    return {"row-event-under-statement-format",
            "A replica that logs what it applies cannot turn a row event back into a statement.",
            fmt::format("Set binlog_format to ROW or MIXED on {}. {}", link.replica_name(), resume)};
  }
  const bool of_rows = error.code == ErrorCode::key_not_found || error.code == ErrorCode::duplicate_entry ||
                       error.code == ErrorCode::inconsistent_error || error.code == ErrorCode::no_referenced_row ||
                       error.code == ErrorCode::row_is_referenced;
  Cause cause = earlier_cause(link, event, of_rows)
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
  return explain_one_sided(link, change.cause, change.on_source)
      .value_or(Cause{"definition-run-again",
                      "The replica ran the same statement, but what it leaves unsaid, such as the engine or collation, "
                      "came from the replica's own defaults.",
                      "Name them in the statement, or give both servers the same defaults."});
}

}  // namespace replsim
