#include "model/exec/system/show.hpp"

#include "model/base/text.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/system/checksum.hpp"
#include "model/exec/system/explain.hpp"
#include "model/exec/system/grant_tables.hpp"
#include "model/exec/system/show_create.hpp"
#include "model/exec/system/system_view.hpp"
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

using ShowSubject = sql::Show::Subject;

/// A SHOW statement that lists rows of a table of information_schema.
struct Listing {
  ShowSubject subject;
  std::string_view table;
  std::string_view database_column;  // if it lists what one database holds
  std::string_view name_column;      // that LIKE matches, and that it is sorted by
  std::string_view headings;         // as HEADING=COLUMN. One whose column the release lacks is left out.
};

constexpr auto listings = std::to_array<Listing>({
    {ShowSubject::databases, "schemata", "", "schema_name", "Database=schema_name"},
    {ShowSubject::tables, "tables", "table_schema", "table_name", "Tables_in_=table_name,Table_type=table_type"},
    {ShowSubject::table_status, "tables", "table_schema", "table_name",
     "Name=table_name,Engine=engine,Version=version,Row_format=row_format,Rows=table_rows,Avg_row_length=avg_row_"
     "length,Data_length=data_length,Max_data_length=max_data_length,Index_length=index_length,Data_free=data_free,"
     "Auto_increment=auto_increment,Create_time=create_time,Update_time=update_time,Check_time=check_time,Collation="
     "table_collation,Checksum=checksum,Create_options=create_options,Comment=table_comment,Max_index_length=max_index_"
     "length,Temporary=temporary"},
    {ShowSubject::columns, "columns", "", "column_name",
     "Field=column_name,Type=column_type,Collation=collation_name,Null=is_nullable,Key=column_key,Default=column_"
     "default,Extra=extra,Privileges=privileges,Comment=column_comment"},
    {ShowSubject::indexes, "statistics", "", "index_name",
     "Table=table_name,Non_unique=non_unique,Key_name=index_name,Seq_in_index=seq_in_index,Column_name=column_name,"
     "Collation=collation,Cardinality=cardinality,Sub_part=sub_part,Packed=packed,Null=nullable,Index_type=index_type,"
     "Comment=comment,Index_comment=index_comment,Visible=is_visible,Expression=expression,Ignored=ignored"},
    {ShowSubject::triggers, "triggers", "trigger_schema", "event_object_table",
     "Trigger=trigger_name,Event=event_manipulation,Table=event_object_table,Statement=action_statement,Timing=action_"
     "timing,Created=created,sql_mode=sql_mode,Definer=definer,character_set_client=character_set_client,collation_"
     "connection=collation_connection,Database Collation=database_collation"},
    {ShowSubject::events, "events", "event_schema", "event_name",
     "Db=event_schema,Name=event_name,Definer=definer,Time zone=time_zone,Type=event_type,Execute "
     "at=execute_at,Interval value=interval_value,Interval "
     "field=interval_field,Starts=starts,Ends=ends,Status=status,Originator=originator,character_set_client=character_"
     "set_client,collation_connection=collation_connection,Database Collation=database_collation"},
    {ShowSubject::procedures, "routines", "", "routine_name",
     "Db=routine_schema,Name=routine_name,Type=routine_type,Definer=definer,Modified=last_altered,Created=created,"
     "Security_type=security_type,Comment=routine_comment,character_set_client=character_set_client,collation_"
     "connection=collation_connection,Database Collation=database_collation"},
    {ShowSubject::engines, "engines", "", "engine",
     "Engine=engine,Support=support,Comment=comment,Transactions=transactions,XA=xa,Savepoints=savepoints"},
    {ShowSubject::collations, "collations", "", "collation_name",
     "Collation=collation_name,Charset=character_set_name,Id=id,Default=is_default,Compiled=is_compiled,Sortlen="
     "sortlen,Pad_attribute=pad_attribute"},
    {ShowSubject::character_sets, "character_sets", "", "character_set_name",
     "Charset=character_set_name,Description=description,Default collation=default_collate_name,Maxlen=maxlen"},
    {ShowSubject::plugins, "plugins", "", "plugin_name",
     "Name=plugin_name,Status=plugin_status,Type=plugin_type,Library=plugin_library,License=plugin_license"},
    {ShowSubject::processes, "processlist", "", "id",
     "Id=id,User=user,Host=host,db=db,Command=command,Time=time,State=state,Info=info,Progress=progress"},
});

std::vector<Fields> listed_rows(Context& context, const sql::Show& show, const Listing& listing,
                                const SystemView& view) {
  if (show.subject == ShowSubject::columns) return column_rows(context, context.resolve(show.name), true);
  if (show.subject == ShowSubject::indexes) {
    const Table* table = context.find_table(context.resolve(show.name));
    if (table == nullptr) column_rows(context, context.resolve(show.name), true);  // which fails unless it is a view
    return table == nullptr ? std::vector<Fields>{} : index_rows(table->schema());
  }
  const std::string database = listing.database_column.empty() ? "" : context.resolve(show.name).database;
  if (!database.empty() && !is_system_database(database)) context.database(database);
  const std::string_view kind = show.subject == ShowSubject::functions  ? "FUNCTION"
                                : show.subject == ShowSubject::packages ? "PACKAGE"
                                                                        : "PROCEDURE";
  std::vector<Fields> rows = rows_of(view, context);
  std::erase_if(rows, [&](const Fields& row) {
    return (!database.empty() && field_of(row, listing.database_column).as_text() != database) ||
           (listing.table == "routines" && field_of(row, "routine_type").as_text() != kind);
  });
  std::ranges::stable_sort(rows, {}, [&listing](const Fields& row) {
    const Value name = field_of(row, listing.name_column);
    return std::string(name.as_text());
  });
  return rows;
}

ResultSet show_listing(Context& context, const sql::Show& show, const Listing& listing) {
  const Policy& policy = context.server.policy;
  const SystemView& view = *find_system_view({"information_schema", std::string(listing.table)}, policy);
  const std::vector<std::string> unmodelled = unmodelled_columns(view, policy);
  const bool is_brief = !show.is_full && (show.subject == ShowSubject::tables || show.subject == ShowSubject::columns);
  ResultSet result;
  std::vector<std::string_view> sources;
  std::vector<std::string> unknown;
  for (const std::string_view pair : split(listing.headings, ',')) {
    const std::string_view heading = pair.substr(0, pair.find('='));
    const std::string_view source = pair.substr(heading.size() + 1);
    if (std::ranges::count(system_columns(view.name, policy), source) == 0 ||
        (is_brief && is_one_of(heading, {"Table_type", "Collation", "Privileges", "Comment"})))
      continue;
    result.columns.emplace_back(heading);
    sources.push_back(source);
    if (std::ranges::count(unmodelled, upper(source)) > 0) unknown.emplace_back(heading);
  }
  if (show.subject == ShowSubject::tables) result.columns.front() += context.resolve(show.name).database;
  if (show.like && show.subject <= ShowSubject::tables) result.columns.front() += fmt::format(" ({})", *show.like);
  const bool heeds_case = listing.table == "tables" || listing.table == "schemata" || listing.table == "triggers";
  for (const Fields& row : listed_rows(context, show, listing, view)) {
    const std::string name = field_of(row, listing.name_column).to_string();
    if (show.like && !(heeds_case ? is_like(name, *show.like) : is_like(lower(name), lower(*show.like)))) continue;
    std::vector<Value> values;
    values.reserve(sources.size());
    for (const std::string_view source : sources) values.push_back(field_of(row, source));
    result.rows.push_back(Row::moved_from(values));
  }
  note_unmodelled_columns(context, unknown);
  return result;
}

/// Strict mode leaves these as notes.
bool is_note(ErrorCode code) {
  using enum ErrorCode;
  return std::ranges::count(std::array{database_exists, cannot_drop_database, table_exists, unknown_table,
                                       does_not_exist, routine_exists, no_such_trigger, ErrorCode{1592}},
                            code) > 0;
}

ResultSet show_warnings(const Context& context, bool only_errors) {
  const std::vector<Condition>& conditions = context.session.previous_warnings;
  ResultSet result{{"Level", "Code", "Message"}};
  for (const Condition& one : conditions) {
    const bool is_error = context.session.has_failed && &one == &conditions.back();
    std::array values{Value::system_text(is_error            ? "Error"
                                         : is_note(one.code) ? "Note"
                                                             : "Warning"),
                      Value::integer(one.number()), Value::system_text(one.message)};
    if (is_error || !only_errors) result.rows.push_back(Row::moved_from(values));
  }
  return result;
}

/// A real server has hundreds more, so a pattern that matches none of the model's is refused.
ResultSet show_status(const Context& context, const sql::Show& show) {
  const std::string pattern = lower(show.like.value_or("%"));
  ResultSet result{{"Variable_name", "Value"}};
  bool is_known = pattern.starts_with("wsrep");
  for (const auto& [name, cell] : context.host.status_variables(context.session.id)) {
    if (!is_like(lower(name), pattern)) continue;
    is_known = true;
    if (!cell.value.is_null()) result.rows.push_back(text_row({name, cell.value.to_string()}));
  }
  if (!is_known) not_modelled("the status variable " + pattern);
  return result;
}

ResultSet show_grants(const Context& context, const AccountName& name) {
  const Accounts& accounts = context.store().catalog().accounts;
  if (!accounts.contains(name))
    fail(ErrorCode::no_such_grant, "There is no such grant defined for user '{}' on host '{}'", name.user, name.host);
  ResultSet result{{fmt::format("Grants for {}@{}", name.user, name.host)}};
  for (const std::string& statement : grant_statements(name, accounts.at(name), context.server.policy))
    result.rows.push_back(text_row({statement}));
  return result;
}

ResultSet examine_tables(const Context& context, const sql::Show& show) {
  const bool sums = show.subject == ShowSubject::checksums;
  ResultSet result{sums ? std::vector<std::string>{"Table", "Checksum"}
                        : std::vector<std::string>{"Table", "Op", "Msg_type", "Msg_text"}};
  for (const ObjectName& given : show.tables) {
    const ObjectName name = context.resolve(given);
    const Table* table = context.find_table(name);
    const bool is_view = context.store().catalog().find(&Database::views, name.database, name.name) != nullptr;
    if (sums) {
      std::array values{Value::system_text(name.qualified()),
                        table == nullptr ? Value{} : Value::unsigned_integer(table_checksum(context, *table))};
      result.rows.push_back(Row::moved_from(values));
    } else if (table != nullptr || is_view) {
      result.rows.push_back(text_row({name.qualified(), "check", "status", "OK"}));
    } else {
      result.rows.push_back(
          text_row({name.qualified(), "check", "Error", fmt::format("Table '{}' doesn't exist", name.qualified())}));
      result.rows.push_back(text_row({name.qualified(), "check", "status", "Operation failed"}));
    }
  }
  return result;
}

/// The WHERE of a SHOW reads its headings as columns.
void keep_matching(Context& context, const sql::Expr& where, ResultSet& result) {
  QueryPlan plan{.body = RowGenerator{}};
  for (std::size_t at = 0; at < result.columns.size(); ++at) {
    const bool is_number =
        std::ranges::any_of(result.rows, [at](const Row& row) { return row[at].kind() == Value::Kind::integer; });
    plan.columns.push_back(
        {result.columns[at], is_number ? Type::integer() : Type::text(Value::system_text("").rules(), 65'535)});
  }
  Block block;
  Scope scope{block};
  add_planned(std::make_shared<const QueryPlan>(std::move(plan)), {}, {}, scope);
  const Node condition = Binder(context).bind(where, scope);
  std::erase_if(result.rows, [&](const Row& row) { return !holds(condition, {context, std::array{row.data()}}); });
}

/// Nothing where the model does not know it.
std::optional<std::string> shown_value(const Context& context, const Inventory::Variable& own,
                                       sql::VariableScope scope) {
  using enum VariableInfo::Domain;
  const VariableInfo& variable = variable_named(own.name);
  if (variable.domain == unmodelled ||
      ((variable.domain == harmless || variable.domain == environment) && own.initial.empty()))
    return std::nullopt;
  if (own.name == "gtid_executed") scope = sql::VariableScope::global;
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
  return exact.empty() && !context.server.served ? translated : exact;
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

ResultSet unfiltered_rows(Context& context, const sql::Show& show) {
  const auto* listing = std::ranges::find(
      listings,
      show.subject == ShowSubject::functions || show.subject == ShowSubject::packages ? ShowSubject::procedures
                                                                                      : show.subject,
      &Listing::subject);
  if (listing != listings.end()) return show_listing(context, show, *listing);
  switch (show.subject) {
    case ShowSubject::variables: return show_variables(context, show);
    case ShowSubject::status: return show_status(context, show);
    case ShowSubject::warnings:
    case ShowSubject::errors: return show_warnings(context, show.subject == ShowSubject::errors);
    case ShowSubject::plan: return explain(context, *show.query);
    case ShowSubject::grants: return show_grants(context, show.account);
    case ShowSubject::checksums:
    case ShowSubject::checks: return examine_tables(context, show);
    default: return show_create(context, show);
  }
}

}  // namespace

ResultSet show_rows(Context& context, const sql::Show& show) {
  ResultSet result = unfiltered_rows(context, show);
  if (show.where) keep_matching(context, *show.where, result);
  return result;
}

}  // namespace replsim
