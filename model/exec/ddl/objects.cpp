#include "model/exec/ddl/objects.hpp"

#include "model/base/text.hpp"
#include "model/exec/ddl/tables.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/exec/system/grant_tables.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using Kind = sql::ObjectKind;

bool has_trigger(const TableSchema& schema, const std::string& name) {
  return std::ranges::any_of(schema.triggers,
                             [&name](const Trigger& trigger) { return same_word(trigger.routine->name.name, name); });
}

/// Where DROP is not atomic, the tables and views that can go are gone by the time it fails, and that is logged.
void check_no_outside_children(Context& context, const std::string& name, const Database& database) {
  const auto has_outside_child = [&](const auto& table) {
    return std::ranges::any_of(context.store().references_to({name, table.first}), [&](const Reference& reference) {
      return context.store().table(reference.child).schema().name.database != name;
    });
  };
  if (!context.settings().is_on(Variable::foreign_key_checks) ||
      std::ranges::none_of(database.tables, has_outside_child))
    return;
  if (!context.server.policy.is_on(Rule::drop_is_atomic)) {
    ddl::TablesDropped dropped{.if_exists = true};
    for (const auto& table : database.tables) {
      if (has_outside_child(table)) continue;
      remove_table(context, table.second);
      dropped.permanent.push_back({name, table.first});
    }
    for (const auto& view : std::exchange(edit_database(context, name).views, {}))
      dropped.permanent.push_back({name, view.first});
    const std::string current = std::exchange(context.session.database, name);
    context.log.notify(dropped);
    context.session.database = current;
  }
  fail(ErrorCode::table_is_referenced, "Cannot drop a table of '{}' that a foreign key in another database refers to",
       name);
}

void adopt_characteristics(Routine& routine, const sql::Characteristics& given) {
  routine.is_deterministic = given.is_deterministic.value_or(routine.is_deterministic);
  routine.access = given.access.value_or(routine.access);
  routine.runs_as_invoker = given.runs_as_invoker.value_or(routine.runs_as_invoker);
  routine.comment = given.comment.value_or(routine.comment);
}

void check_is_loggable(const Context& context, Kind kind, const Routine& routine) {
  const Settings& globals = context.server.globals;
  if (kind == Kind::function && !routine.is_declared_harmless() && globals.is_on(Variable::log_bin) &&
      !globals.is_on(Variable::trust_function_creators)) {
    fail(ErrorCode::unsafe_routine,
         "This function has none of DETERMINISTIC, NO SQL, or READS SQL DATA in its declaration and binary logging is "
         "enabled");
  }
}

/// As automatic_sp_privileges has it.
void grant_to_creator(Context& context, Kind kind, const ObjectName& name) {
  using On = sql::GrantLevel::Kind;
  const AccountName* creator = context.session.invoker.get();
  const Accounts& accounts = context.store().catalog().accounts;
  const auto has = [&](std::string_view privilege) { return has_privilege(context.server, *creator, privilege, name); };
  if (creator == nullptr || !accounts.contains(*creator) || (has("execute") && has("alter routine"))) return;
  const Accounts before = accounts;
  context.store()
      .edit_catalog()
      .accounts.at(*creator)
      .grants[{kind == Kind::function ? On::function : On::procedure, name}]
      .insert({"execute", "alter routine"});
  write_grant_tables(context.server, before, context.cause());
}

bool drop_database(Context& context, const std::string& name) {
  if (name == "mysql" && context.server.policy.value(Rule::dictionary) == "mysql-8")
    fail(ErrorCode::system_schema_is_closed, "Access to system schema 'mysql' is rejected.");
  const Database* database = context.store().catalog().find_database(name);
  if (database == nullptr) return false;
  const Database doomed = *database;
  for (const auto& entry : doomed.tables) {
    if (!context.hold_table(context.store().table(entry.second), TableHold::exclusive)) return false;
  }
  if (std::ranges::any_of(context.server.files, [&name](const auto& file) {
        return ('/' + file.first.substr(0, file.first.rfind('/') + 1)).ends_with('/' + name + '/');
      }))
    not_modelled("dropping a database in whose folder SELECT ... INTO has left a file");
  check_no_outside_children(context, name, doomed);
  context.session.running.result.affected = doomed.tables.size() + doomed.views.size();
  for (const auto& entry : doomed.tables) remove_table(context, entry.second);
  context.store().edit_catalog().databases.erase(name);
  if (context.session.database == name) context.session.database.clear();
  return true;
}

bool drop_trigger(Context& context, const ObjectName& name) {
  Table* table = table_with_trigger(context, name);
  if (table == nullptr || !context.hold_table(*table, TableHold::exclusive)) return false;
  edit_schema(*table, [&](TableSchema& schema) {
    std::erase_if(schema.triggers,
                  [&name](const Trigger& trigger) { return same_word(trigger.routine->name.name, name.name); });
    schema.defined = context.cause();
  });
  return true;
}

/// The privileges on a routine go with it, though not with its database.
bool drop_routine(Context& context, Kind kind, const ObjectName& name) {
  using On = sql::GrantLevel::Kind;
  Database& database = edit_database(context, name.database);
  if ((kind == Kind::function ? database.functions : database.procedures).erase(name.name) == 0) return false;
  for (auto& entry : context.store().edit_catalog().accounts)
    entry.second.grants.erase({kind == Kind::function ? On::function : On::procedure, name});
  return true;
}

/// Returns false if there is no such object, or if the session is blocked.
bool drop_object(Context& context, Kind kind, const ObjectName& name) {
  if (kind == Kind::database) return drop_database(context, name.database);
  if (context.store().catalog().find_database(name.database) == nullptr) return false;
  if (kind == Kind::trigger) return drop_trigger(context, name);
  Database& database = edit_database(context, name.database);
  if (kind == Kind::event) return database.events.erase(lower(name.name)) > 0;
  if (kind != Kind::view) return drop_routine(context, kind, {name.database, lower(name.name)});
  if (database.tables.contains(name.name)) fail(ErrorCode::wrong_object, "'{}' is not VIEW", name.qualified());
  return database.views.erase(name.name) > 0;
}

ErrorCode missing_code(Kind kind) {
  switch (kind) {
    case Kind::database: return ErrorCode::cannot_drop_database;
    case Kind::view: return ErrorCode::unknown_view;
    case Kind::trigger: return ErrorCode::no_such_trigger;
    case Kind::event: return ErrorCode::no_such_event;
    default: return ErrorCode::does_not_exist;
  }
}

/// Where DROP is not atomic, the views that are there go all the same, and the statement is logged with its error.
void check_views_exist(Context& context, const sql::DropObjects& drop, const sql::Text& text) {
  std::vector<ObjectName> views;
  std::optional<ObjectName> missing;
  for (const ObjectName& given : drop.names) {
    const ObjectName name = context.resolve(given);
    if (context.store().catalog().find(&Database::views, name.database, name.name) != nullptr) {
      views.push_back(name);
    } else if (context.store().find_table(name) == nullptr) {
      missing = name;
    }
  }
  if (!missing) return;
  if (!views.empty() && !context.server.policy.is_on(Rule::drop_is_atomic)) {
    for (const ObjectName& name : views) drop_object(context, Kind::view, name);
    context.log.notify(ddl::Done{text, context.server.policy.shown({ErrorCode::unknown_view}).code});
  }
  fail(ErrorCode::unknown_view, "'{}' does not exist", missing->name);
}

std::shared_ptr<const ResultSet> maintenance_report(const Context& context, const sql::Maintenance& maintenance) {
  ResultSet report{{"Table", "Op", "Msg_type", "Msg_text"}};
  for (const ObjectName& given : maintenance.tables) {
    const ObjectName name = context.resolve(given);
    const auto add = [&](std::string_view type, std::string_view text) {
      std::array values{Value::system_text(name.qualified()), Value::system_text(maintenance.operation),
                        Value::system_text(type), Value::system_text(text)};
      report.rows.push_back(Row::moved_from(values));
    };
    const Table* table = context.find_table(name);
    const bool is_innodb = table != nullptr && table->schema().engine == Engine::innodb;
    if (table == nullptr) add("Error", fmt::format("Table '{}' doesn't exist", name.qualified()));
    if (is_innodb && maintenance.operation == "optimize")
      add("note", "Table does not support optimize, doing recreate + analyze instead");
    is_innodb&& maintenance.operation == "repair"
        ? add("note", "The storage engine for the table doesn't support repair")
        : add("status", table == nullptr ? "Operation failed" : "OK");
  }
  return std::make_shared<const ResultSet>(std::move(report));
}

}  // namespace

Database& edit_database(Context& context, const std::string& name) {
  context.database(name);
  return context.store().edit_catalog().databases.at(name);
}

void fail_unless(Context& context, bool tolerated, ErrorCode code, std::string message) {
  if (!tolerated) throw SqlError({code, std::move(message)});
  context.diagnostics().warn(code, std::move(message));
}

Type variable_type(const Context& context, const sql::TypeSpec& spec, Collation collation) {
  const bool is_json_alias = spec.name == "json" && context.server.policy.is_on(Rule::json_is_text);
  return is_json_alias ? resolve_type(context, {.name = "longtext", .collation = "utf8mb4_bin"}, collation)
                       : resolve_type(context, spec, collation);
}

Routine make_routine(const Context& context, const ObjectName& name, const std::shared_ptr<const sql::Program>& body,
                     const sql::Text& text, const AccountName& definer) {
  Routine routine{.name = name,
                  .text = text,
                  .body = body,
                  .mode = context.settings().mode(),
                  .connection_collation = context.settings().connection_collation(),
                  .defined = context.cause(),
                  .definer = definer};
  const Collation collation = context.database(name.database).collation;
  for (const sql::Local& local : body->locals)
    routine.local_types.push_back(local.type ? variable_type(context, *local.type, collation) : Type{});
  return routine;
}

Table* table_with_trigger(const Context& context, const ObjectName& trigger) {
  for (const auto& entry : context.database(trigger.database).tables) {
    Table& table = context.store().table(entry.second);
    if (has_trigger(table.schema(), trigger.name)) return &table;
  }
  return nullptr;
}

void define(Context& context, const sql::CreateDatabase& create, const sql::Text& text) {
  if (create.replaces && !drop_database(context, create.name) && context.is_blocked()) return;
  const Database database{
      resolve_collation(context, create.text, context.settings().as<Collation>(Variable::collation_server)),
      context.cause()};
  const bool is_new = context.store().edit_catalog().databases.emplace(create.name, database).second;
  if (!is_new) {
    fail_unless(context, create.if_not_exists || context.forgives_definitions(), ErrorCode::database_exists,
                fmt::format("Can't create database '{}'; database exists", create.name));
  }
  context.session.running.result.affected =
      is_new || context.server.policy.is_on(Rule::existing_database_counts) ? 1 : 0;
  context.log.notify(ddl::DatabaseChanged{create.name, text});
}

void define(Context& context, const sql::AlterDatabase& alter, const sql::Text& text) {
  const std::string name = context.resolve({alter.name}).database;
  Database& database = edit_database(context, name);
  database.collation = resolve_collation(context, alter.text, database.collation);
  context.session.running.result.affected = 1;
  context.log.notify(ddl::DatabaseChanged{name, text});
}

void define(Context& context, const sql::CreateView& create, const sql::Text& text, const AccountName& definer) {
  const ObjectName name = context.resolve(create.name);
  const QueryPlanPtr plan = Binder(context).bind_query(*create.query);
  if (context.is_blocked()) return;
  for (const TableId id : context.session.running.statement.open_tables) {
    if (context.store().table(id).schema().temporary)
      fail(ErrorCode::view_selects_temporary, "View's SELECT refers to a temporary table");
  }
  const Database& database = context.database(name.database);
  if (create.if_not_exists && (database.views.contains(name.name) || database.tables.contains(name.name)))
    return context.log.notify(ddl::Done{text});
  if (create.mode == sql::CreateView::Mode::create) check_name_free(context, name);
  if (database.tables.contains(name.name)) fail(ErrorCode::wrong_object, "'{}' is not VIEW", name.qualified());
  if (create.mode == sql::CreateView::Mode::alter && !database.views.contains(name.name))
    fail(ErrorCode::no_such_table, "Table '{}' doesn't exist", name.qualified());
  if (!create.columns.empty() && create.columns.size() != plan->columns.size())
    fail(ErrorCode::view_column_count, "The column list and SELECT differ in length");
  View view{name,
            context.session.database.empty() ? name.database : context.session.database,
            text,
            create,
            create.columns,
            {},
            context.cause(),
            definer};
  if (create.mode == sql::CreateView::Mode::alter && !create.runs_as_invoker)
    view.definition.runs_as_invoker = database.views.at(name.name)->definition.runs_as_invoker;
  for (const ResultColumn& column : plan->columns) view.selected.push_back(column.name);
  for (std::size_t at = 0; create.columns.empty() && at < plan->columns.size(); ++at) {
    const std::string& column = plan->columns[at].name;
    if (std::ranges::any_of(view.columns, [&column](const std::string& other) { return same_word(other, column); }))
      fail(ErrorCode::duplicate_column, "Duplicate column name '{}'", column);
    view.columns.push_back(column);
  }
  edit_database(context, name.database).views[name.name] = std::make_shared<const View>(std::move(view));
  context.log.notify(ddl::Done{text});
}

void define(Context& context, const sql::CreateTrigger& create, const sql::Text& text, const AccountName& definer) {
  const ObjectName name = context.resolve(create.name);
  Table& table = context.open_table(
      {create.table.database.empty() ? name.database : create.table.database, create.table.name}, TableHold::exclusive);
  if (context.is_blocked()) return;
  if (table.schema().temporary)
    fail(ErrorCode::trigger_on_view_or_temporary, "Trigger's '{}' is view or temporary table", create.table.name);
  if (table.schema().name.database != name.database)
    fail(ErrorCode::trigger_in_wrong_schema, "Trigger in wrong schema");
  for (const std::string& column : create.body->trigger_columns) {
    if (!table.schema().find_column(column))
      fail(ErrorCode::unknown_column, "Unknown column '{}' in the trigger's row", column);
  }
  if (create.replaces && has_trigger(table.schema(), name.name)) drop_trigger(context, name);
  if (table_with_trigger(context, name) != nullptr) {
    fail_unless(context, create.if_not_exists, ErrorCode::trigger_exists, "Trigger already exists");
    return context.log.notify(ddl::Done{text});
  }
  edit_schema(table, [&](TableSchema& schema) {
    auto place = std::ranges::find_if(schema.triggers, [&create](const Trigger& other) {
      return other.timing == create.timing && other.operation == create.operation &&
             same_word(other.routine->name.name, create.neighbour);
    });
    if (place == schema.triggers.end() && !create.neighbour.empty())
      fail(ErrorCode::no_such_referenced_trigger, "Referenced trigger '{}' does not exist", create.neighbour);
    if (place != schema.triggers.end() && !create.precedes) ++place;
    schema.triggers.insert(place,
                           {create.timing, create.operation,
                            std::make_shared<const Routine>(make_routine(context, name, create.body, text, definer))});
    schema.defined = context.cause();
  });
  context.log.notify(ddl::Done{text});
}

void define(Context& context, const sql::CreateRoutine& create, const sql::Text& text, const AccountName& definer) {
  const ObjectName name = context.resolve(create.name);
  Routine routine = make_routine(context, name, create.body, text, definer);
  if (create.returns)
    routine.result = variable_type(context, *create.returns, context.database(name.database).collation);

  routine.parameters = create.parameters;
  adopt_characteristics(routine, create.characteristics);
  check_is_loggable(context, create.kind, routine);
  Database& database = edit_database(context, name.database);
  auto& routines = create.kind == Kind::function ? database.functions : database.procedures;
  if (create.replaces) routines.erase(lower(name.name));
  if (!routines.emplace(lower(name.name), std::make_shared<const Routine>(std::move(routine))).second) {
    fail_unless(context, create.if_not_exists, ErrorCode::routine_exists,
                fmt::format("Routine {} already exists", name.name));
  }
  grant_to_creator(context, create.kind, {name.database, lower(name.name)});
  // A server writes its table of routines under an empty sql_mode, and once logged from there.
  const std::int64_t mode = context.settings().number(Variable::sql_mode);
  if (!context.server.policy.is_on(Rule::create_procedure_keeps_sql_mode))
    context.settings().set(Variable::sql_mode, 0);
  context.log.notify(ddl::Done{text});
  context.settings().set(Variable::sql_mode, mode);
}

void define(Context& context, const sql::AlterRoutine& alter, const sql::Text& text) {
  const ObjectName name = context.resolve(alter.name);
  const auto routines = alter.kind == Kind::function ? &Database::functions : &Database::procedures;
  const RoutinePtr* old = context.store().catalog().find(routines, name.database, lower(name.name));
  if (old == nullptr)
    fail(ErrorCode::does_not_exist, "{} {} does not exist", alter.kind == Kind::function ? "FUNCTION" : "PROCEDURE",
         name.qualified());
  Routine routine = **old;
  adopt_characteristics(routine, alter.characteristics);
  if (alter.characteristics.access) check_is_loggable(context, alter.kind, routine);
  (edit_database(context, name.database).*routines)[lower(name.name)] =
      std::make_shared<const Routine>(std::move(routine));
  context.log.notify(ddl::Done{text});
}

void define(Context& context, const sql::DropObjects& drop, const sql::Text& text) {
  if (drop.kind == Kind::view && !drop.if_exists) check_views_exist(context, drop, text);
  for (const ObjectName& given : drop.names) {
    const ObjectName name = drop.kind == Kind::database ? ObjectName{given.name} : context.resolve(given);
    if (drop_object(context, drop.kind, name)) {
      context.store().edit_catalog().dropped[distinct_name(drop.kind, name)] = context.cause();
    } else if (context.is_blocked()) {
      return;
    } else {
      const bool is_forgiven = drop.kind == Kind::database && context.forgives_definitions();
      fail_unless(context, drop.if_exists || is_forgiven, missing_code(drop.kind),
                  fmt::format("'{}' does not exist", given.name));
    }
  }
  if (drop.kind == Kind::database) return context.log.notify(ddl::DatabaseChanged{drop.names.front().name, text});
  context.log.notify(ddl::Done{text});
}

void define(Context& context, const sql::Maintenance& maintenance, const sql::Text& text) {
  for (const ObjectName& given : maintenance.tables) {
    Table* table = context.find_table(context.resolve(given));
    const TableHold hold = maintenance.operation == "analyze" ? TableHold::reading : TableHold::exclusive;
    if (table != nullptr && !context.hold_table(*table, hold)) return;
    if (table == nullptr || maintenance.operation != "optimize" || table->schema().engine != Engine::myisam) continue;
    // OPTIMIZE closes the holes that deletes left in a MyISAM table.
    rewrite_table(context, *table, table->shared_schema(), context.store().committed_rows(*table));
  }
  if (!maintenance.tables.empty() && context.session.login)
    context.session.running.result.rows = maintenance_report(context, maintenance);
  if (maintenance.reloads_accounts) read_grant_tables(context.server, context.cause());
  if (maintenance.rotates_log) context.host.rotate_log();
  const bool is_local = maintenance.rotates_relay_log && !context.server.policy.is_on(Rule::flush_relay_logs_is_logged);
  if (maintenance.logged && !is_local) context.log.notify(ddl::Done{text});
}

}  // namespace replsim
