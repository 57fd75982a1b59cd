#include "model/replication/changed_tables.hpp"

#include "model/base/overloaded.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

std::vector<ObjectName> defined_tables(const sql::Definition& definition) {
  using Names = std::vector<ObjectName>;
  if (definition.concerns_accounts())
    return {{"mysql", "user"},
            {"mysql", "db"},
            {"mysql", "tables_priv"},
            {"mysql", "columns_priv"},
            {"mysql", "procs_priv"}};
  return std::visit(
      Overloaded{
          [](const sql::CreateTable& create) { return Names{create.name}; },
          [](const sql::AlterTable& alter) {
            const bool exchanges = alter.partition_change && !alter.partition_change->other_table.name.empty();
            return exchanges ? Names{alter.name, alter.partition_change->other_table} : Names{alter.name};
          },
          [](const sql::Truncate& truncate) { return Names{truncate.name}; },
          [](const sql::DefineSequence& sequence) { return Names{sequence.name}; },
          [](const sql::CreateView& view) { return Names{view.name}; },
          [](const sql::CreateTrigger& trigger) {
            return Names{
                {trigger.table.database.empty() ? trigger.name.database : trigger.table.database, trigger.table.name}};
          },
          [](const sql::DropTables& drop) { return drop.temporary && drop.if_exists ? Names{} : drop.names; },
          [](const sql::DropObjects& drop) { return drop.kind == sql::ObjectKind::view ? drop.names : Names{}; },
          [](const sql::Maintenance& maintenance) { return maintenance.tables; },
          [](const sql::RenameTables& rename) {
            Names names;
            for (const auto& [from, to] : rename.pairs) names.insert(names.end(), {from, to});
            return names;
          },
          [](const auto&) { return Names{}; },
      },
      definition.node);
}

/// The tables that the text itself changes.
std::vector<sql::TableMention> targets_of(const sql::Statement& statement, const Query& query) {
  std::vector<sql::TableMention> targets;
  const std::vector<sql::TableMention>& tables = statement.mentions.tables;
  for (std::size_t at = 0; at < tables.size(); ++at) {
    if (!tables[at].writes.empty() && (at >= query.update_map.size() || query.update_map[at]))
      targets.push_back(tables[at]);
  }
  return targets;
}

}  // namespace

std::vector<ObjectName> granted_tables(const Context& context, const sql::Statement& statement) {
  const auto* definition = statement.as<sql::DefinitionPtr>();
  const auto* change = definition != nullptr ? std::get_if<sql::ChangeGrants>(&(*definition)->node) : nullptr;
  if (change == nullptr || !change->level || change->level->kind != sql::GrantLevel::Kind::table) return {};
  const ObjectName& name = change->level->name;
  return {{name.database.empty() ? context.session.database : name.database, name.name}};
}

std::vector<ObjectName> changed_tables(const Context& context, const sql::Statement& statement, const Query& query) {
  std::vector<ObjectName> names;
  if (const auto* definition = statement.as<sql::DefinitionPtr>()) {
    names = defined_tables(**definition);
  } else if (!query.has_lost_update_map || !context.server.policy.is_on(Rule::unmapped_update_passes_filters)) {
    const std::vector<sql::TableMention> targets = targets_of(statement, query);
    for (const sql::TableMention& table : targets) names.push_back(table.name);
    const Facts facts = query.has_lost_update_map ? gather_facts(context, statement.mentions, targets) : Facts{};
    for (const TableUse& use : facts.tables) {
      if (use.written) names.push_back(use.schema->name);
    }
  }
  for (ObjectName& name : names) name.database = name.database.empty() ? context.session.database : name.database;
  return names;
}

}  // namespace replsim
