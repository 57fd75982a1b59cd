#include "model/cluster/resolve_statement.hpp"

#include "model/cluster/server_host.hpp"
#include "model/exec/prepared.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/system/mysql_tables.hpp"

namespace replsim {
namespace {

/// Its variables, and a trigger's rows, are all NULL.
Activation activation_of(const Routine& routine, const TableSchema* table) {
  const std::vector<Value> row(table != nullptr ? table->columns.size() : 0);
  return {.routine = {RoutinePtr{}, &routine},
          .locals = std::vector<Value>(routine.local_types.size()),
          .table = {SchemaPtr{}, table},
          .old_row = {row.begin(), row.end()},
          .new_row = row};
}

std::vector<Value> parameters_of(const sql::Statement& statement) {
  std::vector<Value> values;
  for (const sql::Placeholder& placeholder : statement.placeholders) {
    if (placeholder.is_parameter) values.push_back(placeholder.is_bare ? Value::integer(1) : Value::real(1));
  }
  return values;
}

}  // namespace

Annotations describe(const World& world, NameScope scope, const sql::Statement& statement) {
  Server server = world.server(0);
  server.instance.store = std::move(scope.definitions);
  Session session = server.new_session();
  session.database = std::move(scope.database);
  session.settings.set(Variable::sql_mode, 0);
  session.running.parameters = parameters_of(statement);
  if (scope.routine != nullptr)
    session.running.activations.push_back(activation_of(*scope.routine, scope.trigger_table));
  LogSession unlogged;
  SessionLog log(server.instance, session, unlogged, server.binlog);
  ServerHost host(server, world);
  Context context = log.context(host);
  Annotations annotations;
  context.annotations = &annotations;
  resolve_names(context, statement);
  return annotations;
}

std::vector<ResultColumn> describe_prepared(const World& world, ClientRef client, const sql::Statement& statement) {
  const Server& own = world.server(client.server);
  Server server(own.id, own.instance.name, own.configuration);
  server.instance = own.instance;
  server.instance.store.locks = {};
  server.instance.emptied_tables.clear();
  Session session = world.connection(client).session;
  session.running = {.statement = {.now = own.instance.clock}};
  for (const sql::Placeholder& placeholder : statement.placeholders)
    session.running.parameters.push_back(
        placeholder.is_bare ? Value::integer(1)
                            : Value::text("1", {session.settings.connection_collation(), Derivation::literal}));
  LogSession unlogged;
  SessionLog log(server.instance, session, unlogged, server.binlog);
  ServerHost host(server, world);
  Context context = log.context(host);
  if (uses_mysql_tables(statement, session)) install_mysql_tables(context);
  check_privileges(context, statement);
  if (const auto* select = statement.as<sql::SelectStatement>();
      select != nullptr && select->into.empty() && !select->file)
    return Binder(context).bind_query(*select->query)->columns;
  try {
    resolve_names(context, statement);
  } catch (const Refusal&) {  // the real parameters may be of types that are modelled
    return {};
  }
  return {};
}

}  // namespace replsim
