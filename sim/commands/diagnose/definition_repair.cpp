#include "sim/commands/diagnose/definition_repair.hpp"

#include <algorithm>

#include "model/sql/scanner.hpp"
#include "sim/commands/diagnose/model_servers.hpp"

namespace replsim::incident {
namespace {

std::string create_of(const Trigger& trigger, const ObjectName& table) {
  constexpr std::array operations{"INSERT", "UPDATE", "DELETE"};
  const Routine& routine = *trigger.routine;
  return fmt::format("CREATE DEFINER = {} TRIGGER {} {} {} ON {} FOR EACH ROW {}", routine.definer.quoted(),
                     quoted({table.database, routine.name.name}),
                     trigger.timing == sql::TriggerTiming::before ? "BEFORE" : "AFTER",
                     operations[static_cast<std::size_t>(trigger.operation)], quoted(table), routine.body->text);
}

std::string names_of(SqlMode mode) {
  std::vector<std::string> names;
  for (const Mode one : mode.members()) names.emplace_back(mode_names[static_cast<std::size_t>(one)]);
  return join(names, ",");
}

std::map<std::string, std::string> plain_indexes_of(const TableSchema& table) {
  std::map<std::string, std::string> indexes;
  for (const Index& index : table.indexes) {
    if (!index.is_unique()) indexes[describe_index(index, table)] = index.name;
  }
  return indexes;
}

/// Only for the indexes that the statement names, since a replica may have others on purpose.
std::vector<std::string> index_clauses(const TableSchema& source, const TableSchema& replica,
                                       const std::set<std::string>& words) {
  const std::map<std::string, std::string> wanted = plain_indexes_of(source);
  const std::map<std::string, std::string> present = plain_indexes_of(replica);
  std::vector<std::string> clauses;
  for (const auto& [definition, name] : present) {
    if (!wanted.contains(definition) && words.contains(lower(name)))
      clauses.push_back("DROP INDEX " + quote_identifier(name));
  }
  for (const auto& [definition, name] : wanted) {
    if (!present.contains(definition) && words.contains(lower(name))) clauses.push_back("ADD " + definition);
  }
  return clauses;
}

bool has_table_or_view(const Store& store, const ObjectName& name) {
  return store.find_table(name) != nullptr ||
         store.catalog().find(&Database::views, name.database, name.name) != nullptr;
}

}  // namespace

std::vector<std::string> create_triggers(const TableSchema& table, const ObjectName& name) {
  std::vector<std::string> statements;
  for (const Trigger& trigger : table.triggers) {
    statements.push_back(fmt::format("SET sql_mode = {}, collation_connection = {}",
                                     quote_string(names_of(trigger.routine->mode)),
                                     quote_string(name_of(trigger.routine->connection_collation))));
    statements.push_back(create_of(trigger, name));
  }
  return statements;
}

void restore_definition(const TableDifference& table, const Store& source, const Store& replica,
                        DefinitionRepair& repair) {
  const Database& database = source.catalog().databases.at(table.source->name.database);
  const std::string create =
      fmt::format("CREATE DATABASE {} COLLATE {}", quote_identifier(table.name.database), name_of(database.collation));
  if (!replica.catalog().databases.contains(table.name.database) &&
      std::ranges::count(repair.statements, create) == 0) {
    repair.statements.push_back(create);
    if (database.views.size() + database.procedures.size() + database.functions.size() + database.events.size() > 0)
      repair.gaps.push_back(
          fmt::format("the views, routines and events of {} are not created again", table.name.database));
  }
  std::ranges::copy(table.alterations, std::back_inserter(repair.statements));
}

std::vector<std::string> clear_way_for(const Group& ddl, const Store& source, const Store& replica) {
  const Query* query = ddl.events.empty() ? nullptr : ddl.events.front().query();
  if (query == nullptr) return {};
  const std::vector<sql::Lexeme> lexemes = sql::scan_code(query->text.view);
  std::set<std::string> words;
  std::set<ObjectName> names;
  for (std::size_t at = 0; at < lexemes.size(); ++at) {
    if (lexemes[at].kind == sql::Lexeme::Kind::string) continue;
    words.insert(lower(lexemes[at].bare()));
    const bool is_qualified = at >= 2 && lexemes[at - 1].is(".");
    names.insert(
        {is_qualified ? std::string(lexemes[at - 2].bare()) : query->database, std::string(lexemes[at].bare())});
  }
  std::vector<std::string> statements;
  for (const ObjectName& name : names) {
    if (has_table_or_view(replica, name) && !has_table_or_view(source, name))
      statements.push_back(
          fmt::format("RENAME TABLE {} TO {}", quoted(name), quoted({name.database, name.name + "_local"})));
    const Table* own = source.find_table(name);
    const Table* other = replica.find_table(name);
    const std::vector<std::string> clauses = own != nullptr && other != nullptr
                                                 ? index_clauses(own->schema(), other->schema(), words)
                                                 : std::vector<std::string>{};
    if (!clauses.empty()) statements.push_back(fmt::format("ALTER TABLE {} {}", quoted(name), join(clauses, ", ")));
  }
  return statements;
}

}  // namespace replsim::incident
