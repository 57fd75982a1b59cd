#include "model/exec/statement.hpp"

#include "model/base/overloaded.hpp"
#include "model/base/text.hpp"
#include "model/exec/ddl/execute_ddl.hpp"
#include "model/exec/dml/plan_cache.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/logged_text.hpp"
#include "model/exec/prepared.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/program.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/read_journal.hpp"
#include "model/exec/simple_statements.hpp"
#include "model/exec/system/mysql_tables.hpp"
#include "model/exec/variables.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

RoutinePtr find_procedure(const Context& context, const sql::CallProcedure& call) {
  const ObjectName name = context.resolve(call.name);
  const RoutinePtr* procedure = context.store().catalog().find(&Database::procedures, name.database, lower(name.name));
  if (procedure == nullptr) check_not_only_in_proc_table(context.store(), name);
  if (procedure == nullptr) fail(ErrorCode::does_not_exist, "PROCEDURE {} does not exist", name.qualified());
  if ((*procedure)->body->parameter_count != call.arguments.size()) {
    fail(ErrorCode::wrong_argument_count, "Incorrect number of arguments for PROCEDURE {}", name.qualified());
  }
  return *procedure;
}

std::vector<Value> evaluate_arguments(Context& context, const sql::CallProcedure& call, const Routine& procedure) {
  std::vector<Value> arguments;
  for (const sql::Expr& argument : call.arguments) {
    const sql::Local::Mode mode = procedure.body->locals[arguments.size()].mode;
    const bool receives = argument.as<sql::UserVariable>() != nullptr || argument.as<sql::LocalVariable>() != nullptr ||
                          argument.as<sql::TriggerColumn>() != nullptr;
    if (mode != sql::Local::Mode::in && !receives)
      fail(ErrorCode::out_argument_not_variable, "OUT or INOUT argument is not a variable");
    arguments.push_back(mode == sql::Local::Mode::out ? Value{} : Binder(context).evaluate_alone(argument));
  }
  return arguments;
}

/// A client is sent the rows of every query in a procedure.
void keep_routine_result(Session& session) {
  RunningStatement& running = session.running;
  if (session.login && !running.activations.empty() && running.result.rows &&
      (running.routine_results.empty() || running.routine_results.back() != running.result.rows))
    running.routine_results.push_back(running.result.rows);
}

class StatementFrame : public CopyableFrame<StatementFrame> {
 public:
  explicit StatementFrame(sql::StatementPtr statement) : statement_(std::move(statement)) {}

  FramePtr resume(Context& context) override {
    if (phase_ == Phase::arrived) {
      if (context.transaction.created && statement_->as<sql::EndTransaction>() == nullptr)
        fail(ErrorCode::statement_after_atomic_create,
             "Only COMMIT or ROLLBACK can follow CREATE TABLE ... START TRANSACTION");
      if (!context.session.in_substatement() && !context.committer.admits(*statement_)) return nullptr;
      if (uses_mysql_tables(*statement_, context.session)) install_mysql_tables(context);
      if (!context.session.in_substatement()) context.session.running.text = statement_->text;
      check_privileges(context, *statement_);
      context.session.running.awaits_events = calls_waiting_function(statement_->mentions, context.server);
      phase_ = Phase::admitted;
    }
    if (phase_ != Phase::started) {
      FramePtr body = start(context);
      if (context.is_blocked()) return nullptr;
      phase_ = Phase::started;
      if (body) return body;
    }
    restore_settings(context);
    keep_routine_result(context.session);
    if (procedure_) return_arguments(context);
    if (changes_rows_) {
      context.session.row_count = static_cast<std::int64_t>(context.session.running.result.affected);
      if (!context.session.in_substatement() || statement_->as<sql::Insert>() == nullptr)
        context.session.running.affected_so_far += context.session.running.result.affected;
      report_run(context, ErrorCode::none);
    }
    bracket_.close(context, true);
    return nullptr;
  }

  bool recover(Context& context, const Condition& error) override {
    if (changes_rows_ && context.session.running.statement.facts.unsafe_reasons.has(UnsafeReason::insert_delayed))
      not_modelled("an INSERT DELAYED that fails");
    if (changes_rows_) report_run(context, error.code);
    context.session.row_count = -1;
    bracket_.close(context, error.code == context.session.running.kept_error);
    restore_settings(context);
    if (context.session.in_substatement()) return false;
    if (context.transaction.is_doomed) roll_back(context);
    if (!context.session.in_active_transaction()) context.committer.give_up();
    return false;
  }

 private:
  /// A wait can bring `start` round again, so it notes how far it has got.
  enum class Phase : std::uint8_t { arrived, admitted, opened, announced, started };

  void open(Context& context, Strictness strictness) {
    if (phase_ != Phase::admitted) return;
    bracket_.open(context, strictness);
    phase_ = Phase::opened;
  }

  void restore_settings(Context& context) {
    if (outer_database_) context.session.database = *std::exchange(outer_database_, std::nullopt);
    if (outer_settings_)
      restore_after_statement(context, statement_->as<sql::SetStatement>()->settings,
                              *std::exchange(outer_settings_, nullptr));
  }
  void report_run(Context& context, ErrorCode error) {
    changes_rows_ = false;
    if (context.session.in_substatement()) {
      ++context.session.running.statement.changing_substatements;
    } else {
      context.log.ran(logged_text(*statement_, context), error);
    }
  }

  /// Runs a statement that has no frame of its own. Returns false if it must wait.
  template <typename Body>
  bool read(Context& context, const sql::Mentions& mentions, Body body) {
    open(context, Strictness::lenient);
    if (phase_ == Phase::opened && !bracket_.announce(context, mentions)) return false;
    phase_ = Phase::announced;
    return restartable(context, body);
  }

  FramePtr start_change(Context& context, bool ignore) {
    open(context, ignore ? Strictness::lenient : strictness_of(context.settings().mode()));
    FramePtr frame;
    changes_rows_ = restartable(context, [&] {
      const std::shared_ptr<const ChangePlan> plan = context.server.plans->plan_for(context, statement_);
      if (plan && bracket_.announce(context, plan->mentions, plan->written, statement_.get()))
        frame = plan->frame->clone();
    });
    return frame;
  }

  FramePtr start_with_settings(Context& context, const sql::SetStatement& scoped) {
    auto before = std::make_shared<const Settings>(context.settings());
    if (!restartable(context, [&] { set_for_statement(context, scoped.settings); })) return nullptr;
    outer_settings_ = std::move(before);
    return statement_frame(scoped.statement);
  }

  FramePtr start_prepared(Context& context, const sql::Execute& execute) {
    if (const Facts facts = gather_facts(context, statement_->mentions, {});
        facts.calls_stored_function || !statement_->mentions.tables.empty())
      not_modelled("a subquery or stored function in EXECUTE");
    PreparedStatement prepared = prepared_to_execute(context, execute);
    if (prepared.database != context.session.database)
      outer_database_ = std::exchange(context.session.database, prepared.database);
    return statement_frame(std::move(prepared.statement));
  }

  FramePtr start_call(Context& context, const sql::CallProcedure& call) {
    const RoutinePtr procedure = find_procedure(context, call);
    sql::Mentions in_arguments = statement_->mentions;
    in_arguments.procedures.clear();  // the body's statements are logged one by one
    std::vector<Value> arguments;
    if (!read(context, in_arguments, [&] { arguments = evaluate_arguments(context, call, *procedure); }))
      return nullptr;
    bracket_.close(context, true);
    FramePtr body = procedure_frame(context, procedure, std::move(arguments));
    procedure_ = procedure;
    return body;
  }

  void return_arguments(Context& context) const {
    const std::vector<sql::Expr>& arguments = statement_->as<sql::CallProcedure>()->arguments;
    const std::vector<Value> locals = std::move(context.session.running.returned);
    for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
      if (procedure_->body->locals[slot].mode != sql::Local::Mode::in)
        assign_to(context, arguments[slot], locals[slot]);
    }
    Session& session = context.session;
    session.running.result.affected = context.server.policy.is_on(Rule::call_sums_affected_rows)
                                          ? session.running.affected_so_far
                                          : static_cast<std::uint64_t>(std::max<std::int64_t>(session.row_count, 0));
  }

  void evaluate_all(Context& context, const sql::Evaluate& evaluation) {
    const bool is_done = read(context, statement_->mentions, [&] {
      std::vector<Value> values;
      for (const sql::Expr& expression : evaluation.expressions)
        values.push_back(Binder(context).evaluate_alone(expression));
      context.session.running.returned = std::move(values);
    });
    if (is_done) context.session.running.result.affected = 0;
  }

  void set(Context& context, const sql::Set& assignments) {
    if (!read(context, statement_->mentions, [&] { run_set(context, assignments); })) return;
    context.session.running.result.affected = 0;
    if (assignments.assignments.front().target.as<sql::LocalVariable>() == nullptr) context.session.row_count = 0;
  }

  /// Gives the frame that does the rest, if the statement is not over yet.
  FramePtr start(Context& context) {
    FramePtr body;
    std::visit(Overloaded{
                   [&](const sql::Insert& insert) { body = start_change(context, insert.ignore); },
                   [&](const sql::Update& update) { body = start_change(context, update.ignore); },
                   [&](const sql::Delete& erase) { body = start_change(context, erase.ignore); },
                   [&](const sql::CallProcedure& call) { body = start_call(context, call); },
                   [&](const sql::Execute& execute) { body = start_prepared(context, execute); },
                   [&](const sql::DefinitionPtr&) { body = definition_frame(statement_); },
                   [&](const sql::Evaluate& evaluation) { evaluate_all(context, evaluation); },
                   [&](const sql::Set& assignments) { set(context, assignments); },
                   [&](const sql::SelectStatement& select) {
                     read(context, statement_->mentions, [&] { run_select(context, select); });
                   },
                   [&](const sql::SetStatement& scoped) { body = start_with_settings(context, scoped); },
                   [&](const sql::GetDiagnostics& get) { get_diagnostics(context, get); },
                   [&](const sql::BinlogEvents& events) { body = context.host.play_events(context, events); },
                   [&](const auto& simple) {
                     run_simple(context, simple);
                     if (!context.is_blocked()) context.session.row_count = 0;
                   },
               },
               statement_->node);
    return body;
  }

  sql::StatementPtr statement_;
  StatementBracket bracket_;
  RoutinePtr procedure_;
  std::shared_ptr<const Settings> outer_settings_;  // from before SET STATEMENT
  std::optional<std::string> outer_database_;       // from before EXECUTE
  Phase phase_ = Phase::arrived;
  bool changes_rows_ = false;
};

}  // namespace

void start_step(Session& session, Provenance cause) {
  session.running.cause = cause;
  session.previous_warnings = std::exchange(session.running.diagnostics, {}).warnings;
  if (!session.in_multi_statement_transaction()) session.transaction.unsafe_rollback_flags = {};
  session.running.notes.clear();
  session.running.logged_file.reset();
  session.running.result = {};
  session.running.routine_results.clear();
  session.running.local_file.reset();
  session.running.sleeps = 0;
  session.running.kept_error = ErrorCode::none;
  session.running.routine_steps = 0;
  session.running.rows_examined = 0;
  session.running.affected_so_far = 0;
  session.running.has_call_turned_to_rows = false;
  session.running.journal = {};
  session.running.wait = WaitReason::none;
}

FramePtr statement_frame(sql::StatementPtr statement) { return std::make_unique<StatementFrame>(std::move(statement)); }

}  // namespace replsim
