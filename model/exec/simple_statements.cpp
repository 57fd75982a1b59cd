#include "model/exec/simple_statements.hpp"

#include "model/base/text.hpp"
#include "model/exec/dml/data_file.hpp"
#include "model/exec/prepared.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/program.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/query/select.hpp"
#include "model/exec/system/show.hpp"
#include "model/exec/transaction.hpp"
#include "model/exec/xa.hpp"
#include "model/sql/parse.hpp"

namespace replsim {
namespace {

void select_into(Context& context, std::span<const sql::Expr> receivers, std::span<const Row> rows) {
  if (rows.empty())
    context.diagnostics().warn(ErrorCode::no_data, "No data - zero rows fetched, selected, or processed");
  for (std::size_t at = 0; at < receivers.size() && !rows.empty(); ++at)
    assign_to(context, receivers[at], rows.front()[at]);
  if (rows.size() > 1) fail(ErrorCode::too_many_rows, "Result consisted of more than one row");
  context.session.running.result.affected = rows.size();
  context.session.row_count = std::ssize(rows);
}

const Condition* condition_being_handled(const Session& session) {
  return session.running.activations.empty() || session.running.activations.back().handled.empty()
             ? nullptr
             : &session.running.activations.back().handled.back();
}

}  // namespace

void run_select(Context& context, const sql::SelectStatement& select) {
  Session& session = context.session;
  const bool locks = session.isolation() == Isolation::serializable && session.in_multi_statement_transaction();
  const QueryPlanPtr plan =
      Binder(context, locks ? std::optional(LockMode::shared) : std::nullopt).bind_query(*select.query);
  if (!select.into.empty() && select.into.size() != plan->columns.size()) {
    fail(ErrorCode::different_column_counts, "The used SELECT statements have a different number of columns");
  }
  std::uint64_t found = 0;
  ResultSet result{
      {}, run_query(*plan, context, nullptr, {.found_rows = select.query->counts_found_rows ? &found : nullptr})};
  if (context.is_blocked()) return;
  const auto* simple = std::get_if<SelectPlan>(&plan->body);
  session.found_rows = select.query->counts_found_rows
                           ? found
                           : result.rows.size() + (simple != nullptr && !result.rows.empty() ? simple->offset : 0);
  if (!select.into.empty() && simple != nullptr && simple->join.sources.empty() && !select.query->counts_found_rows &&
      !context.server.policy.is_on(Rule::tableless_select_into_finds_a_row))
    session.found_rows = 0;
  if (select.file) {
    write_data_file(context, *select.file, result.rows);
    session.running.result.affected = result.rows.size();
    session.row_count = std::ssize(result.rows);
    return;
  }
  if (!select.into.empty()) return select_into(context, select.into, result.rows);
  for (const ResultColumn& column : plan->columns) result.columns.push_back(column.name);
  if (session.login) result.metadata = plan->columns;
  session.running.result.rows = std::make_shared<const ResultSet>(std::move(result));

  session.row_count = -1;
}

void get_diagnostics(Context& context, const sql::GetDiagnostics& get) {
  using Item = sql::GetDiagnostics::Item;
  const Condition* condition = condition_being_handled(context.session);
  for (const auto& [receiver, item] : get.items) {
    if (item != Item::row_count && condition == nullptr)
      not_modelled("GET DIAGNOSTICS of a condition outside a handler", receiver.source);
    assign_to(context, receiver,
              item == Item::row_count ? Value::integer(context.session.row_count)
              : item == Item::number  ? Value::integer(1)
              : item == Item::error_number
                  ? Value::integer(condition->number())
                  : Value::system_text(item == Item::sqlstate ? condition->sqlstate() : condition->message));
  }
}

void run_simple(Context& /*context*/, const sql::Empty& /*empty*/) {}

void run_simple(Context& /*context*/, const sql::SyntaxError& error) {
  fail(ErrorCode::parse_error, "{}", error.message);
}

void run_simple(Context& context, const sql::Use& use) {
  if (!is_system_database(use.database)) context.database(use.database);
  context.session.database = use.database;
}

void run_simple(Context& context, const sql::Begin& begin) { begin_transaction(context, begin); }
void run_simple(Context& context, const sql::EndTransaction& end) { end_transaction(context, end); }
void run_simple(Context& context, const sql::Savepoint& savepoint) { run_savepoint(context, savepoint); }
void run_simple(Context& context, const sql::Xa& statement) { run_xa(context, statement); }
void run_simple(Context& context, const sql::LockTables& lock) { lock_tables(context, lock); }

void run_simple(Context& context, const sql::Prepare& prepare) { run_prepare(context, prepare); }

void run_simple(Context& context, const sql::Signal& signal) {
  const Condition* handled = condition_being_handled(context.session);
  if (signal.resignal && handled == nullptr)
    fail(ErrorCode::resignal_without_handler, "RESIGNAL when handler not active");
  const bool is_warning = signal.sqlstate.starts_with("01");
  const ErrorCode usual = is_warning                          ? ErrorCode::signal_warning
                          : signal.sqlstate.starts_with("02") ? ErrorCode::signal_not_found
                                                              : ErrorCode::signal_exception;
  Condition condition = signal.sqlstate.empty() && handled != nullptr
                            ? *handled
                            : Condition{usual, "Unhandled user-defined condition", signal.sqlstate};
  condition.signalled_state = std::string(condition.sqlstate());
  if (signal.message) condition.message = Binder(context).evaluate_alone(*signal.message).to_string();
  if (signal.number) {
    const WideInteger number = to_integer(Binder(context).evaluate_alone(*signal.number), context.diagnostics());
    if (number < 1 || number > 65535)
      fail(ErrorCode::wrong_value_for_variable, "Variable 'MYSQL_ERRNO' can't be set to that value");
    condition.code = static_cast<ErrorCode>(number);
  }
  if (!is_warning) throw SqlError(std::move(condition));
  context.diagnostics().warnings.push_back(std::move(condition));
}

void run_simple(Context& context, const sql::AdministrationPtr& statement) {
  require_privilege_for(context, *statement);
  if (context.session.in_substatement()) not_modelled("administration of replication in a function or trigger");
  const auto* control = std::get_if<sql::ControlReplica>(&statement->node);
  if (control != nullptr && !control->start &&
      (context.session.in_active_transaction() || !context.session.locked_tables.empty())) {
    fail(ErrorCode::locked_or_active_transaction,
         "Can't execute the given command because you have active locked tables or an active transaction");
  }
  const bool commits = !std::holds_alternative<sql::ShowReplication>(statement->node) &&
                       !std::holds_alternative<sql::Kill>(statement->node);
  if (commits && !commit_implicitly(context)) return;
  context.host.administer(context, *statement);
}

void run_simple(Context& context, const sql::Show& show) {
  if (show.subject == sql::Show::Subject::checks && !commit_implicitly(context)) return;
  context.session.running.result.rows = std::make_shared<const ResultSet>(show_rows(context, show));
}

}  // namespace replsim
