#include "sim/commands/audit/schema/extract.hpp"

#include <regex>

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim::audit {

const ExtractedTable* Extract::find_table(const ObjectName& name) const {
  const auto found = tables.find(name);
  return found == tables.end() ? nullptr : &found->second;
}

const View* Extract::find_view(const ObjectName& name) const {
  const auto found = std::ranges::find_if(views, [&name](const auto& view) { return view->name == name; });
  return found == views.end() ? nullptr : found->get();
}

const Routine* Extract::find_function(const ObjectName& name, const std::string& database) const {
  auto found = functions.find(resolved({name.database, lower(name.name)}, database));
  if (found == functions.end())
    found =
        std::ranges::find_if(functions, [&name](const auto& entry) { return same_word(entry.first.name, name.name); });
  return found == functions.end() ? nullptr : found->second.get();
}

const Routine& Extract::procedure(const ObjectName& name, const std::string& database) const {
  return *procedures.at(resolved({name.database, lower(name.name)}, database));
}

Store Extract::definitions() const {
  Store store;
  std::map<std::string, Database, std::less<>>& databases = store.edit_catalog().databases;
  for (const auto& [name, table] : tables)
    databases[name.database].tables[name.name] = store.add_table(table.schema).id();
  for (const auto& view : views) databases[view->name.database].views[view->name.name] = view;
  for (const auto& [name, routine] : functions) databases[name.database].functions[name.name] = routine;
  for (const auto& [name, routine] : procedures) databases[name.database].procedures[name.name] = routine;
  return store;
}

bool Extract::may_write(const Routine& routine) const {
  std::vector<const Routine*> reached{&routine};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const sql::Mentions& mentions = reached[next]->body->mentions;
    const auto writes = [](const sql::TableMention& table) { return !table.writes.empty(); };
    if (!mentions.procedures.empty() || std::ranges::any_of(mentions.tables, writes)) return true;
    for (const ObjectName& name : mentions.functions) {
      const Routine* called = find_function(name, reached[next]->name.database);
      if (called != nullptr && std::ranges::count(reached, called) == 0) reached.push_back(called);
    }
  }
  return false;
}

bool Extract::writes_transactional() const {
  return std::ranges::any_of(tables, [](const auto& entry) {
    return !entry.second.writes.empty() && entry.second.schema->is_transactional();
  });
}

std::string loading_settings(const Extract& extract) {
  std::set<std::string> settings;
  for (const auto& [name, table] : extract.tables) {
    if (!table.schema->foreign_keys.empty()) settings.insert("foreign_key_checks = 0");
    if (describe_table(*table.schema, "").find("0000-00-00") != std::string::npos) settings.insert("sql_mode = ''");
  }
  return settings.empty() ? "" : "SET " + join(std::vector(settings.begin(), settings.end()), ", ");
}

std::string create_table_text(const TableSchema& schema, bool is_temporary, const Policy& policy) {
  const auto adapt = [&policy](Collation& collation) {
    if (!policy.is_on(Rule::unicode_9_collations) && name_of(collation).starts_with("utf8mb4_0900_"))
      collation = is_case_sensitive(collation) ? Collation::utf8mb4_bin : Collation::utf8mb4_unicode_520_ci;
  };
  TableSchema made = schema;
  adapt(made.collation);
  for (Column& column : made.columns) adapt(column.type.rules.collation);
  made.temporary = is_temporary;
  return describe_table(made, quote_identifier(schema.name.name));
}

namespace {

/// The audit knows no accounts, and a program whose DEFINER is missing does not run.
std::string without_definer(std::string_view definition) {
  constexpr std::size_t head_bytes = 400;
  static const std::regex clause(
      R"(DEFINER\s*=\s*(CURRENT_USER(\(\))?|(`[^`]*`|'[^']*'|"[^"]*"|[\w.$]+)(\s*@\s*(`[^`]*`|'[^']*'|"[^"]*"|[\w.%-]+))?) ?)",
      std::regex::icase);
  const std::string head(definition.substr(0, head_bytes));
  return std::regex_replace(head, clause, "", std::regex_constants::format_first_only)
      .append(definition.substr(head.size()));
}

}  // namespace

std::vector<DefiningStatement> program_definitions(const Extract& extract) {
  std::vector<DefiningStatement> statements;
  const auto add = [&statements](const RoutinePtr& routine) {
    statements.push_back({routine->name.database, without_definer(routine->text.view), true});
  };
  for (const auto& entry : extract.functions) add(entry.second);
  for (const auto& entry : extract.procedures) add(entry.second);
  for (const auto& view : extract.views) statements.push_back({view->home, without_definer(view->text.view)});
  for (const auto& entry : extract.tables) {
    for (const Trigger& trigger : entry.second.schema->triggers) add(trigger.routine);
  }
  return statements;
}

}  // namespace replsim::audit
