// Why an object is defined differently on two servers, or is missing on one.

#include "model/policy/rules.hpp"
#include "sim/check/causes.hpp"

namespace replsim {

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
