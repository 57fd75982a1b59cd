#include "model/exec/show.hpp"

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "model/exec/variables.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

Row text_row(std::initializer_list<std::string_view> texts) {
  std::vector<Value> values;
  for (const std::string_view text : texts) values.push_back(Value::system_text(text));
  return Row::moved_from(values);
}

ResultSet list_names(std::string heading, const std::set<std::string>& names, const sql::Show& show) {
  ResultSet result{{show.like ? fmt::format("{} ({})", heading, *show.like) : std::move(heading)}};
  for (const std::string& name : names) {
    if (!show.like || is_like(name, *show.like)) result.rows.push_back(text_row({name}));
  }
  return result;
}

ResultSet show_databases(const Context& context, const sql::Show& show) {
  std::set<std::string> names;
  for (const auto& database : context.store().catalog().databases) names.insert(database.first);
  return list_names("Database", names, show);
}

ResultSet show_tables(const Context& context, const sql::Show& show) {
  const std::string database = context.resolve(show.name).database;
  std::set<std::string> names;
  for (const auto& table : context.database(database).tables) names.insert(table.first);
  for (const auto& view : context.database(database).views) names.insert(view.first);
  return list_names("Tables_in_" + database, names, show);
}

ResultSet show_warnings(const Context& context) {
  ResultSet result{{"Code", "Message"}};
  for (const Condition& warning : context.session.previous_warnings)
    result.rows.push_back(text_row({std::to_string(warning.number()), warning.message}));
  return result;
}

ResultSet show_create_table(const Context& context, const ObjectName& name) {
  const Table* table = context.find_table(name);
  if (table == nullptr) fail(ErrorCode::no_such_table, "Table '{}' doesn't exist", name.qualified());
  return {{"Table", "Create Table"},
          {text_row({name.name, describe_table(table->schema(), quote_identifier(name.name))})}};
}

/// Nothing where the model does not know it.
std::optional<std::string> shown_value(const Context& context, const Inventory::Variable& own,
                                       sql::VariableScope scope) {
  using enum VariableInfo::Domain;
  const VariableInfo& variable = variable_named(own.name);
  if (variable.domain == unmodelled ||
      ((variable.domain == harmless || variable.domain == environment) && own.initial.empty()))
    return std::nullopt;
  const Value value = read_system_variable(context, {scope, std::string(own.name)}, {});
  const bool is_switch =
      value.kind() == Value::Kind::integer && (variable.domain == boolean || is_one_of(own.initial, {"ON", "OFF"}));
  return value.is_null() ? "" : !is_switch ? value.to_string() : value.as_integer() != 0 ? "ON" : "OFF";
}

/// A pattern in the other vocabulary finds the release's own names.
std::vector<Inventory::Variable> variables_like(const Context& context, const sql::Show& show) {
  const Policy& policy = context.server.policy;
  const std::string pattern = lower(show.like.value_or("%"));
  std::vector<Inventory::Variable> exact;
  std::vector<Inventory::Variable> translated;
  for (const Inventory::Entry& entry : policy.inventory().entries(Inventory::Section::variables)) {
    const Inventory::Variable own = *policy.inventory().variable(entry.name);
    const std::string spelling = modern_spelling(own.name);
    if (!own.is_variable() || policy.lists(Rule::missing_variables, spelling)) continue;
    if (!is_like(spelling, modern_spelling(pattern)) && !is_like(own.name, pattern)) continue;
    if (show.scope == sql::VariableScope::global &&
        (!own.is_global || variable_named(spelling).scope == VariableInfo::Scope::session))
      continue;
    (is_like(own.name, pattern) ? exact : translated).push_back(own);
  }
  return exact.empty() ? translated : exact;
}

ResultSet show_variables(const Context& context, const sql::Show& show) {
  const std::vector<Inventory::Variable> variables = variables_like(context, show);
  ResultSet result{{"Variable_name", "Value"}};
  for (const Inventory::Variable& own : variables) {
    if (const std::optional<std::string> value = shown_value(context, own, show.scope))
      result.rows.push_back(text_row({own.name, *value}));
  }
  if (result.rows.empty() && !variables.empty()) not_modelled(fmt::format("the value of {}", variables.front().name));
  return result;
}

}  // namespace

ResultSet show_rows(const Context& context, const sql::Show& show) {
  switch (show.subject) {
    case sql::Show::Subject::databases: return show_databases(context, show);
    case sql::Show::Subject::tables: return show_tables(context, show);
    case sql::Show::Subject::warnings: return show_warnings(context);
    case sql::Show::Subject::create_table: return show_create_table(context, context.resolve(show.name));
    case sql::Show::Subject::variables: return show_variables(context, show);
  }
  broken("SHOW has a subject");
}

}  // namespace replsim
