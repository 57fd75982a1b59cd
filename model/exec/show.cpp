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

/// The model knows the value of one that it acts on, but for options such as filters, which are no variables.
bool can_show(const Context& context, const VariableInfo& variable, sql::VariableScope scope) {
  using enum VariableInfo::Domain;
  return variable.domain != inert && variable.domain != fixed && variable.domain != list &&
         !context.server.policy.lists(Rule::missing_variables, variable.name) &&
         (scope != sql::VariableScope::global || variable.scope != VariableInfo::Scope::session);
}

ResultSet show_variables(const Context& context, const sql::Show& show) {
  const std::string pattern = modern_spelling(show.like.value_or("%"));
  std::map<std::string_view, std::string> values;
  for (const VariableInfo& variable : all_variables()) {
    if (!is_like(variable.name, pattern) || !can_show(context, variable, show.scope)) continue;
    const Value value = read_system_variable(context, {show.scope, std::string(variable.name)}, {});
    values[variable.name] = value.is_null()                                    ? ""
                            : variable.domain != VariableInfo::Domain::boolean ? value.to_string()
                            : value.as_integer() != 0                          ? "ON"
                                                                               : "OFF";
  }
  if (values.empty()) not_modelled(fmt::format("any variable like {}", quote_string(*show.like)));
  ResultSet result{{"Variable_name", "Value"}};
  for (const auto& [name, value] : values) result.rows.push_back(text_row({name, value}));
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
