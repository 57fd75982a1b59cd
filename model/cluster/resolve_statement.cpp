#include "model/cluster/resolve_statement.hpp"

#include "model/cluster/server_host.hpp"
#include "model/exec/prepared.hpp"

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

}  // namespace replsim
