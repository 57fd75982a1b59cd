// Finding a step's events, and why definitions differ.

#include "sim/check/causes.hpp"

#include "model/policy/rules.hpp"

namespace replsim {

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

std::vector<StepId> steps_logged_on(const Server& server, const ObjectName& table) {
  std::vector<StepId> steps;
  for (std::size_t at = server.binlog.restored_at; at < server.binlog.groups.size(); ++at) {
    for (const Event& event : server.binlog.groups[at]->events) {
      if (uses_table(event, table) && (steps.empty() || steps.back() != event.step)) steps.push_back(event.step);
    }
  }
  return steps;
}

std::optional<Cause> explain_rewrite(const Link& link, const ObjectName& table) {
  const std::string& database = link.channel.applier.filter.rewritten(table.database);
  if (database == table.database) return std::nullopt;
  return Cause{"rewrite-db",
               fmt::format("replicate_rewrite_db turns {} into {} in row events and as the current database, but not "
                           "where a statement spells the name out.",
                           table.database, database),
               fmt::format("USE {} and leave table names unqualified, and set binlog_format to ROW.", table.database)};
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
  const Logged logged = find_event(link.source, change.cause.step, {});
  if (!known && logged && logged.event->query() != nullptr && logged.event->query()->tables.empty() &&
      !link.source.instance.policy.is_on(Rule::create_procedure_keeps_sql_mode))
    return {"create-procedure-keeps-sql-mode",
            "The definition was logged with an empty sql_mode, so the replica read it in another way.",
            "Create it again on the replica under the right sql_mode, or use MySQL 5.1.33 or later."};
  return (known || change.on_source ? known : explain_ahead(link, change.cause))
      .value_or(Cause{"definition-run-again",
                      "The replica ran the same statement, but what it leaves unsaid, such as the engine or collation, "
                      "came from the replica's own defaults.",
                      "Name them in the statement, or give both servers the same defaults."});
}

}  // namespace replsim
