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

std::optional<Cause> explain_defaults(const Link& link, const ObjectName& name) {
  const Table* source = link.source.instance.store.find_table(name);
  const Table* replica = link.replica.instance.store.find_table(name);
  if (source == nullptr || replica == nullptr || !replica->definitions().front().is_replicated() ||
      !std::ranges::equal(source->definitions(), replica->definitions(), {}, &Provenance::step, &Provenance::step))
    return std::nullopt;
  const TableSchema& ours = source->schema();
  const TableSchema& theirs = replica->schema();
  const auto became = [&](std::string_view what, std::string_view here, std::string_view there) {
    return fmt::format(
        "The statement that defined {} names no {}, so each server took its own default: {} on {}, and {} on {}.",
        name.qualified(), what, here, link.source_name(), there, link.replica_name());
  };
  if (ours.collation != theirs.collation)
    return Cause{
        "default-character-set-differs",
        became("character set or collation", name_of(ours.collation), name_of(theirs.collation)),
        fmt::format("On {}, run ALTER TABLE {} CONVERT TO CHARACTER SET {} COLLATE {} with sql_log_bin=0. Give the "
                    "database the same default on both servers, and both the same character_set_server.",
                    link.replica_name(), quoted(name), name_of(charset_of(ours.collation)), name_of(ours.collation))};
  if (ours.engine != theirs.engine)
    return Cause{"definition-run-again", became("engine", name_of(ours.engine), name_of(theirs.engine)),
                 "Name the engine in the statement, or give both servers the same default_storage_engine."};
  return std::nullopt;
}

Cause explain_definition(const Link& link, const ObjectName& name, const DefinitionChange& change) {
  const std::optional<Cause> known = explain_one_sided(link, change.cause, change.on_source);
  const Logged logged = link.log_of(link.source).find_event(change.cause.step, {});
  if (!known && logged && logged.event->query() != nullptr && logged.event->query()->notes.tables.empty() &&
      !link.source.instance.policy.is_on(Rule::create_procedure_keeps_sql_mode))
    return {"create-procedure-keeps-sql-mode",
            "The DDL was logged with an empty sql_mode, so the replica parsed it differently.",
            "Create it again on the replica under the right sql_mode, or use MySQL 5.1.33 or later."};
  return (known || change.on_source ? known : explain_ahead(link, change.cause))
      .value_or(
          explain_defaults(link, name)
              .value_or(Cause{
                  "definition-run-again",
                  "The replica ran the same DDL, with a different result. " + no_cause_established(link),
                  "Spell out in the statement what it leaves to defaults, or give both servers the same settings."}));
}

}  // namespace replsim
