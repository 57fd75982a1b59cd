#include "model/exec/prepared.hpp"

#include "model/base/overloaded.hpp"
#include "model/base/text.hpp"
#include "model/exec/dml/dml.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/system/mysql_tables.hpp"
#include "model/sql/parse.hpp"

namespace replsim {
namespace {

const PreparedStatement& find_prepared(const Session& session, const std::string& name) {
  const auto found = session.prepared.find(name);
  if (found == session.prepared.end())
    fail(ErrorCode::unknown_prepared_statement, "Unknown prepared statement handler ({})", name);
  return found->second;
}

void check_may_prepare(const Session& session) {
  if (session.in_substatement()) not_modelled("PREPARE in a function or trigger");
}

sql::StatementPtr prepare_text(Context& context, const sql::Expr& text) {
  sql::StatementPtr statement =
      sql::parse_prepared(sql::Text::of(Binder(context).evaluate_alone(text).to_string()), context.dialect());
  if (statement->as<sql::Prepare>() != nullptr || statement->as<sql::Execute>() != nullptr ||
      statement->as<sql::Use>() != nullptr || statement->as<sql::LockTables>() != nullptr) {
    fail(ErrorCode::not_preparable, "This command is not supported in the prepared statement protocol yet");
  }
  if (statement->mentions.forms.has(sql::Form::load_data)) not_modelled("a prepared LOAD DATA");
  if (uses_mysql_tables(*statement, context.session)) install_mysql_tables(context);
  for (const sql::TableMention& table : statement->mentions.tables) {
    const ObjectName name = context.resolve(table.name);
    if (is_system_database(name.database)) continue;
    if (context.find_table(name) == nullptr && !context.database(name.database).views.contains(name.name)) {
      fail(ErrorCode::no_such_table, "Table '{}' doesn't exist", name.qualified());
    }
  }
  return statement;
}

/// A server resolves a statement's names when it is prepared. Binding takes locks, so it is done on a copy.
void check_names(const Context& context, const sql::Statement& statement) {
  Instance server = context.server;
  server.store.locks = {};
  server.emptied_tables.clear();
  Session session = context.session;
  session.running.statement = {.now = server.clock};

  session.running.parameters.assign(statement.placeholders.size(), Value::integer(1));
  Context copy{
      server,      session, server.store.transaction(session.id), context.log, context.log_status, context.committer,
      context.host};
  resolve_names(copy, statement);
}

}  // namespace

void resolve_names(Context& context, const sql::Statement& statement) {
  context.session.is_privileged = true;
  context.server.globals.set(Variable::read_only, 0);
  context.session.transaction.read_only = false;
  context.settings().set(Variable::sql_safe_updates, 0);
  context.server.globals.set(Variable::super_read_only, 0);
  Block block;
  Scope scope{block};
  const auto bind = [&](const sql::Expr& expression) { Binder(context).bind(expression, scope); };
  std::visit(
      Overloaded{
          [&](const sql::Insert& insert) { bind_change(context, insert); },
          [&](const sql::Update& update) { bind_change(context, update); },
          [&](const sql::Delete& erase) { bind_change(context, erase); },
          [&](const sql::SelectStatement& select) {
            const std::size_t columns = Binder(context).bind_query(*select.query)->columns.size();
            if (!select.into.empty() && select.into.size() != columns)
              not_modelled("PREPARE of a SELECT ... INTO with the wrong number of variables");
          },
          [&](const sql::Evaluate& evaluation) { std::ranges::for_each(evaluation.expressions, bind); },
          [&](const sql::Set& set) {
            for (const sql::SetVariable& assignment : set.assignments) {
              if (assignment.target.as<sql::SystemVariable>() == nullptr) bind(assignment.value);
            }
          },
          [&](const sql::CallProcedure& call) {
            const ObjectName name = context.resolve(call.name);
            if (context.store().catalog().find(&Database::procedures, name.database, lower(name.name)) == nullptr)
              not_modelled("PREPARE of a CALL of a procedure that does not exist");
            std::ranges::for_each(call.arguments, bind);
          },
          [&](const sql::DefinitionPtr& definition) {
            const auto* create = std::get_if<sql::CreateTable>(&definition->node);
            if (create != nullptr && create->query) Binder(context).bind_query(*create->query);
          },
          [](const auto&) {},
      },
      statement.node);
}

void run_prepare(Context& context, const sql::Prepare& prepare) {
  Session& session = context.session;
  check_may_prepare(session);
  if (!prepare.text) find_prepared(session, prepare.name);
  session.prepared.erase(prepare.name);
  if (prepare.text &&
      context.host.prepared_statements() >= context.server.globals.as<std::size_t>(Variable::max_prepared_stmt_count))
    fail(ErrorCode::too_many_prepared_statements, "Can't create more than max_prepared_stmt_count statements");
  if (!prepare.text) return;
  sql::StatementPtr statement = prepare_text(context, *prepare.text);
  check_names(context, *statement);
  session.prepared[prepare.name] = {std::move(statement), session.database};
}

PreparedStatement prepared_to_execute(Context& context, const sql::Execute& execute) {
  if (execute.text) check_may_prepare(context.session);
  PreparedStatement prepared = execute.text
                                   ? PreparedStatement{prepare_text(context, *execute.text), context.session.database}
                                   : find_prepared(context.session, execute.name);
  if (prepared.statement->placeholders.size() != execute.arguments.size())
    fail(ErrorCode::wrong_arguments, "Incorrect arguments to EXECUTE");
  context.session.running.parameters.clear();
  for (const sql::Expr& argument : execute.arguments) {
    const Value value = Binder(context).evaluate_alone(argument);
    context.session.running.parameters.push_back(
        value.kind() == Value::Kind::text ? value.with_rules({value.rules().collation, Derivation::literal}) : value);
  }
  return prepared;
}

}  // namespace replsim
