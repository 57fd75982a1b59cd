// Findings that definitions differ: databases, tables, views and routines.

#include "model/base/text.hpp"
#include "model/exec/system/mysql_tables.hpp"
#include "sim/check/causes.hpp"

namespace replsim {
namespace {

/// With the modes that change what its text means.
std::string text_of(const Routine& routine) {
  std::string text;
  for (const Mode mode : {Mode::ansi_quotes, Mode::pipes_as_concat, Mode::no_backslash_escapes}) {
    if (routine.mode.has(mode)) text += fmt::format("/* {} */ ", mode_names[static_cast<std::size_t>(mode)]);
  }
  return text.append(routine.text.view);
}

struct Definition {
  std::string_view kind;
  Provenance defined;
  std::set<std::string> parts;
  std::set<std::string> plain_indexes;  // these change speed and row order, but no result by themselves
  std::string password_hash;            // which is compared, but never shown
};
using Definitions = std::map<ObjectName, Definition>;

Definition describe(const TableSchema& table) {
  Definition definition{"table", table.defined, {fmt::format("ENGINE={}", name_of(table.engine))}};
  if (table.period) definition.parts.insert("WITH SYSTEM VERSIONING");
  for (const Column& column : table.columns) {
    if (!column.is_hidden()) definition.parts.insert(describe_column(column, default_collation(Charset::utf8mb4)));
  }
  for (const Index& index : table.indexes)
    (index.is_unique() ? definition.parts : definition.plain_indexes).insert(describe_index(index, table));
  for (const ForeignKey& key : table.foreign_keys) definition.parts.insert(describe_foreign_key(key, table));
  for (const sql::CheckDefinition& check : table.checks) definition.parts.insert(describe_check(check));
  for (const Trigger& trigger : table.triggers) definition.parts.emplace(trigger.routine->text.view);
  if (table.partitioning) {
    definition.parts.insert(describe_method(*table.partitioning));
    for (const Partition& partition : table.partitioning->partitions)
      definition.parts.insert(describe_partition(*table.partitioning, partition));
  }
  return definition;
}

/// Whether it is enabled is each server's own matter, which `check_scheduled_events` judges.
Definition describe(const ScheduledEvent& event) {
  const std::string schedule = event.every_months > 0 ? fmt::format("EVERY {} MONTH", event.every_months)
                               : event.every_span > 0 ? fmt::format("EVERY {} SECOND", event.every_span / one_second)
                                                      : "ONCE";
  return {"event", event.defined, {schedule, "DO " + text_of(*event.routine)}};
}

std::string shown(const sql::GrantLevel& level) {
  const auto or_all = [](const std::string& name) { return name.empty() ? "*" : name; };
  return or_all(level.name.database) + '.' + or_all(level.name.name);
}

Definition describe(const Account& account) {
  Definition definition{"account", account.defined, {}, {}, account.hash};
  if (account.is_locked) definition.parts.insert("ACCOUNT LOCK");
  for (const AccountName& role : account.roles) definition.parts.insert("GRANT " + role.quoted());
  for (const auto& [level, privileges] : account.grants) {
    for (const std::string& privilege : privileges)
      definition.parts.insert(fmt::format("GRANT {} ON {}", upper(privilege), shown(level)));
  }
  return definition;
}

Definitions definitions_of(const Store& store) {
  Definitions all;
  for (const auto& [name, database] : store.catalog().databases) {
    all[{name}] = {"database", database.defined, {fmt::format("COLLATE {}", name_of(database.collation))}};
    for (const auto& table : database.tables) all[{name, table.first}] = describe(store.table(table.second).schema());
    for (const auto& view : database.views)
      all[{name, view.first}] = {"view", view.second->defined, {std::string(view.second->text.view)}};
    for (const auto& routine : database.functions)
      all[distinct_name(sql::ObjectKind::function, {name, routine.first})] = {
          "function", routine.second->defined, {text_of(*routine.second)}};
    for (const auto& routine : database.procedures)
      all[distinct_name(sql::ObjectKind::procedure, {name, routine.first})] = {
          "procedure", routine.second->defined, {text_of(*routine.second)}};
    for (const auto& event : database.events)
      all[distinct_name(sql::ObjectKind::event, {name, event.first})] = describe(event.second);
  }
  std::erase_if(all, [](const auto& entry) { return is_servers_own(entry.first); });
  for (const auto& [name, account] : store.catalog().accounts) all[distinct_name(name)] = describe(account);
  return all;
}

std::string shown(const ObjectName& name) {
  if (name.name.empty()) return name.database;
  if (name.database.empty()) return name.name;
  return name.database + '.' + name.name.substr(0, name.name.find('\0'));
}

/// Row events go by position, so the order of the columns is part of a table's definition.
void note_column_order(const Link& link, const ObjectName& name, Definition& ours, Definition& theirs) {
  const Table* source = link.source.instance.store.find_table(name);
  const Table* replica = link.replica.instance.store.find_table(link.counterpart(name).value_or(name));
  if (source == nullptr || replica == nullptr) return;
  const auto order = [](const TableSchema& table, const TableSchema& other) {
    std::vector<std::string> names;
    for (const Column& column : table.columns) {
      if (other.find_column(column.name)) names.push_back(lower(column.name));
    }
    return "order: " + join(names, ", ");
  };
  ours.parts.insert(order(source->schema(), replica->schema()));
  theirs.parts.insert(order(replica->schema(), source->schema()));
}

Difference difference_of(Definition ours, Definition theirs) {
  ours.parts.merge(ours.plain_indexes);
  theirs.parts.merge(theirs.plain_indexes);
  Difference difference{{""}};
  std::size_t row = 0;
  for (const std::string& part : ours.parts) {
    if (!theirs.parts.contains(part)) difference.pairs.push_back({Difference::Cells{part}});
  }
  for (const std::string& part : theirs.parts) {
    if (ours.parts.contains(part)) continue;
    if (row == difference.pairs.size()) difference.pairs.emplace_back();
    difference.pairs[row++].replica = Difference::Cells{part};
  }
  difference.total = difference.pairs.size();
  return difference;
}

void blame(const Link& link, Finding& finding, const ObjectName& name, const DefinitionChange& change) {
  finding.place = link.scenario.place_of(change.cause.step);
  const std::optional<Cause> rewrite =
      explain_one_sided(link, change.cause, change.on_source) ? std::nullopt : explain_rewrite(link, name);
  finding.cause = rewrite.value_or(explain_definition(link, name, change));
  excuse_if_marked(finding);
}

std::optional<Finding> compare(const Link& link, const ObjectName& name, Definition ours, Definition theirs) {
  note_column_order(link, name, ours, theirs);
  if (ours.password_hash != theirs.password_hash) theirs.parts.insert("another password");
  // A relay keeps no rows on purpose.
  if (link.is_relayed(name)) {
    for (Definition* side : {&ours, &theirs})
      std::erase_if(side->parts, [](const std::string& part) { return part.starts_with("ENGINE="); });
  }
  if (ours.parts == theirs.parts && ours.plain_indexes == theirs.plain_indexes) return std::nullopt;
  Finding finding = link.finding(FindingKind::schema_difference, shown(name), {});
  const bool differs = ours.parts != theirs.parts && ours.kind != "database";
  finding.is_fault = differs && ours.kind != "account";
  const std::string_view how = differs                   ? "is defined differently"
                               : ours.kind == "database" ? "has a different default collation"
                                                         : "has different non-unique indexes";
  finding.summary =
      fmt::format("{} {} {} on {} than on {}", ours.kind, shown(name), how, link.replica_name(), link.source_name());
  finding.difference = difference_of(ours, theirs);
  if (ours.kind == "database") {
    finding.cause = {"different-defaults", "Tables that name no collation take their database's.",
                     "Give both servers the same character_set_server."};
  } else {
    blame(link, finding, name, last_unshared_change(link, name, ours.defined, theirs.defined));
  }
  return finding;
}

Finding missing(const Link& link, const ObjectName& name, const Definition& definition, bool on_source) {
  const Server& lacking = on_source ? link.replica : link.source;
  const ObjectName wanted = on_source && !name.database.empty() ? link.counterpart(name).value_or(name) : name;
  Finding finding = link.finding(
      FindingKind::schema_difference, shown(name),
      fmt::format("{} lacks {} {}, which {} has{}", lacking.instance.name, definition.kind, shown(wanted),
                  on_source ? link.source_name() : link.replica_name(), wanted == name ? "" : " as " + shown(name)));
  finding.is_fault = definition.kind != "account";
  blame(link, finding, name, why_missing(link, name, definition.defined, on_source));
  return finding;
}

/// What the object is called on the replica, unless a filter is there to keep it off.
std::optional<ObjectName> counterpart(const Link& link, const ObjectName& name, const Definition& definition) {
  if (is_one_of(definition.kind, {"table", "view"})) return link.counterpart(name);
  if (definition.kind == "account") return link.counterpart({"mysql", "user"}) ? std::optional(name) : std::nullopt;
  const ReplicaFilter& filter = link.channel.applier.filter;
  const std::string& database = filter.rewritten(name.database);
  const bool passes = link.source.binlog.filter.passes(name.database) &&
                      (name.name.empty() ? filter.passes_definition_of(database) : filter.passes_database(database));
  return !passes ? std::nullopt : name.name.empty() ? std::optional(name) : ObjectName{database, name.name};
}

/// The replica's objects that some source accounts for.
std::set<ObjectName> accounted_for(const Link& link) {
  std::set<ObjectName> names;
  for (const Channel& channel : link.replica.channels) {
    const Link other{link.scenario, link.world, link.replica, channel};
    for (const auto& [name, definition] : definitions_of(other.source.instance.store))
      names.insert({name, counterpart(other, name, definition).value_or(name)});
  }
  return names;
}

}  // namespace

bool is_defined_alike(const Link& link, const ObjectName& name) {
  const Table* source = link.source.instance.store.find_table(name);
  const Table* replica = link.replica.instance.store.find_table(name);
  if (source == nullptr || replica == nullptr) return source == replica;
  Definition ours = describe(source->schema());
  Definition theirs = describe(replica->schema());
  note_column_order(link, name, ours, theirs);
  return ours.parts == theirs.parts;
}

std::vector<Finding> check_schemas(const Link& link) {
  const Definitions ours = definitions_of(link.source.instance.store);
  const Definitions theirs = definitions_of(link.replica.instance.store);
  std::vector<Finding> findings;
  for (const auto& [name, definition] : ours) {
    const std::optional<ObjectName> copy = counterpart(link, name, definition);
    const auto other = copy ? theirs.find(*copy) : theirs.end();
    if (other != theirs.end()) {
      if (std::optional<Finding> finding = compare(link, name, definition, other->second))
        findings.push_back(std::move(*finding));
    } else if (copy && (!name.name.empty() || link.channel.applier.filter.rewritten(name.database) == name.database)) {
      findings.push_back(missing(link, name, definition, true));
    }
  }
  if (&link.channel != &link.replica.channels.front()) return findings;
  const std::set<ObjectName> expected = accounted_for(link);
  for (const auto& [name, definition] : theirs) {
    const bool is_rewritten_to =
        name.name.empty() && std::ranges::count(expected, name.database, &ObjectName::database) > 0;
    if (!expected.contains(name) && !is_rewritten_to && counterpart(link, name, definition))
      findings.push_back(missing(link, name, definition, false));
  }
  return findings;
}

}  // namespace replsim
