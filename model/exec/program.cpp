#include "model/exec/program.hpp"

#include "model/base/limits.hpp"
#include "model/base/text.hpp"
#include "model/exec/bound_expression.hpp"
#include "model/exec/definer.hpp"
#include "model/exec/logged_text.hpp"
#include "model/exec/read_journal.hpp"
#include "model/exec/statement.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

using Opcode = sql::Instruction::Kind;

/// Assignments to a routine's variables are strict under any strict mode.
Value as_variable(const Context& context, const Value& value, const Type& type, std::string_view name) {
  Diagnostics own{.strictness = strictness_of(context.settings().mode()) == Strictness::lenient ? Strictness::lenient
                                                                                                : Strictness::always};
  return assign(value, type, name,
                {own, context.settings().mode(), context.zone(), context.session.running.statement.now});
}

void assign_local(Context& context, std::size_t slot, const Value& value) {
  Activation& running = context.session.running.activations.back();
  running.locals[slot] =
      as_variable(context, value, running.routine->local_types[slot], running.routine->body->locals[slot].name);
}

bool matches(const sql::HandledCondition& handled, const Condition& condition, bool is_error) {
  const std::string_view state_class = condition.sqlstate().substr(0, 2);
  switch (handled.kind) {
    case sql::HandledCondition::Kind::number: return handled.number == condition.number();
    case sql::HandledCondition::Kind::sqlstate: return handled.sqlstate == condition.sqlstate();
    case sql::HandledCondition::Kind::warning: return state_class == "01" || !is_error;
    case sql::HandledCondition::Kind::not_found: return state_class == "02";
    case sql::HandledCondition::Kind::exception: break;
  }
  return is_error && state_class != "01" && state_class != "02";
}

/// The innermost block's, and within it the most specific.
const sql::Handler* find_handler(const sql::Program& program, std::size_t at, const Condition& condition,
                                 bool is_error) {
  const sql::Handler* best = nullptr;
  std::pair<std::size_t, sql::HandledCondition::Kind> best_rank;
  for (const sql::Handler& handler : program.handlers) {
    if (at < handler.scope_begin || at >= handler.scope_end) continue;
    for (const sql::HandledCondition& handled : handler.conditions) {
      const std::pair rank{handler.scope_end - handler.scope_begin, handled.kind};
      if (!matches(handled, condition, is_error) || (best != nullptr && rank >= best_rank)) continue;
      best = &handler;
      best_rank = rank;
    }
  }
  return best;
}

class ProgramFrame : public CopyableFrame<ProgramFrame> {
 public:
  ProgramFrame(Activation activation, sql::ObjectKind kind)
      : routine_(activation.routine),
        kind_(kind),
        pending_(std::move(activation)),
        cursors_(routine_->body->cursor_count) {}

  FramePtr resume(Context& context) override {
    if (pending_) enter(context);
    if (std::exchange(statement_running_, false) && !handle_warnings(context)) ++next_;
    const std::vector<sql::Instruction>& code = routine_->body->code;
    while (next_ < code.size()) {
      if (++context.session.running.routine_steps > limits::routine_steps)
        past_limit("steps in routines; does a loop never end?", limits::routine_steps);
      if (code[next_].kind == Opcode::run) return start_statement(context, code[next_].statement);
      step(context, code[next_]);
    }
    if (kind_ == sql::ObjectKind::function && !has_returned_) {
      fail(ErrorCode::function_did_not_return, "FUNCTION {} ended without RETURN", routine_->name.name);
    }
    Activation& own = context.session.running.activations.back();
    if (kind_ != sql::ObjectKind::function)
      context.session.running.returned = std::move(own.table ? own.new_row : own.locals);
    leave(context);
    return nullptr;
  }

  bool recover(Context& context, const Condition& error) override {
    statement_running_ = false;
    if (pending_) return false;
    // A deadlock ends the whole transaction, which only a procedure can outlive.
    const bool is_fatal = error.code == ErrorCode::interrupted || context.transaction.is_doomed;
    if (!is_fatal && start_handler(context, error, true)) return true;
    leave(context);
    return false;
  }

 private:
  struct Cursor {
    std::shared_ptr<const ResultSet> rows;  // null while closed
    std::size_t next = 0;
  };
  struct RunningHandler {
    const sql::Handler* handler;
    std::size_t continue_at;
  };
  /// What the caller gets back.
  struct Saved {
    SqlMode mode;
    Collation collation = Collation::binary;
    std::string database;
    std::int64_t last_insert_id = 0;
    std::uint64_t found_rows = 0;
    std::vector<SavepointMark> savepoints;
    std::size_t warnings = 0;
  };

  bool is_substatement() const { return kind_ != sql::ObjectKind::procedure; }

  void enter(Context& context) {
    Session& session = context.session;
    check_definer(context, *routine_, kind_, pending_->table.get());
    if (session.running.activations.size() == limits::call_depth)
      past_limit("routines and triggers inside each other", limits::call_depth);
    saved_ = {session.settings.mode(),
              session.settings.connection_collation(),
              std::exchange(session.database, routine_->name.database),
              session.settings.number(Variable::last_insert_id),
              session.found_rows,
              {},
              session.running.diagnostics.warnings.size()};
    session.settings.set(Variable::sql_mode, routine_->mode.bits());
    session.settings.set(Variable::collation_connection, routine_->connection_collation);
    if (is_substatement()) {
      ++session.running.substatement_depth;
      session.running.statement.ran_program = true;
      saved_.savepoints = std::exchange(session.transaction.savepoints, {});
    }
    session.running.activations.push_back(*std::exchange(pending_, std::nullopt));
  }

  void leave(Context& context) {
    Session& session = context.session;
    session.running.activations.pop_back();
    session.settings.set(Variable::sql_mode, saved_.mode.bits());
    session.settings.set(Variable::collation_connection, saved_.collation);
    session.database = std::move(saved_.database);
    if (!is_substatement()) return;
    --session.running.substatement_depth;
    session.settings.set(Variable::last_insert_id, saved_.last_insert_id);
    session.found_rows = saved_.found_rows;
    session.transaction.savepoints = std::move(saved_.savepoints);
    session.running.diagnostics.warnings.resize(std::min(saved_.warnings, session.running.diagnostics.warnings.size()));
  }

  /// Each statement starts with no warnings but the caller's, and those about logging, which the CALL reports.
  FramePtr start_statement(Context& context, const sql::StatementPtr& statement) {
    std::vector<Condition>& warnings = context.diagnostics().warnings;
    const auto own = warnings.begin() + static_cast<std::ptrdiff_t>(std::min(saved_.warnings, warnings.size()));
    warnings.erase(std::remove_if(own, warnings.end(),
                                  [](const Condition& one) { return one.code != ErrorCode::unsafe_statement; }),
                   warnings.end());
    warnings_seen_ = warnings.size();
    statement_running_ = true;
    return statement_frame(statement);
  }

  bool handle_warnings(Context& context) {
    const std::vector<Condition>& warnings = context.diagnostics().warnings;
    for (std::size_t at = warnings.size(); at > warnings_seen_; --at) {
      if (warnings[at - 1].code != ErrorCode::unsafe_statement && start_handler(context, warnings[at - 1], false))
        return true;
    }
    return false;
  }

  bool start_handler(Context& context, const Condition& condition, bool is_error) {
    const sql::Handler* handler = find_handler(*routine_->body, next_, condition, is_error);
    if (handler == nullptr) return false;
    std::vector<Condition>& handled = context.session.running.activations.back().handled;
    // An EXIT handler of an outer block abandons the handlers that are running inside it.
    while (handler->exits && !handlers_.empty() && handlers_.back().handler->body_begin >= handler->scope_begin &&
           handlers_.back().handler->body_end <= handler->scope_end) {
      handlers_.pop_back();
      handled.pop_back();
    }
    const sql::Instruction& failed = routine_->body->code[next_];
    handlers_.push_back({handler, is_error ? failed.continue_at : next_ + 1});
    handled.push_back(condition);
    next_ = handler->body_begin;
    return true;
  }

  Cursor& open_cursor(std::size_t index) {
    if (!cursors_[index].rows) fail(ErrorCode::cursor_not_open, "Cursor is not open");
    return cursors_[index];
  }

  void fetch(Context& context, const sql::Instruction& instruction) {
    Cursor& cursor = open_cursor(instruction.target);
    if (cursor.rows->columns.size() != instruction.slots.size())
      fail(ErrorCode::wrong_fetch_count, "Incorrect number of FETCH variables");
    if (cursor.next == cursor.rows->rows.size())
      fail(ErrorCode::no_data, "No data - zero rows fetched, selected, or processed");
    const Row row = cursor.rows->rows[cursor.next++];
    for (std::size_t at = 0; at < row.size(); ++at) assign_local(context, instruction.slots[at], row[at]);
  }

  void step(Context& context, const sql::Instruction& instruction) {
    Session& session = context.session;
    std::size_t following = next_ + 1;
    switch (instruction.kind) {
      case Opcode::run: broken("a statement runs in a frame of its own");
      case Opcode::jump: following = instruction.target; break;
      case Opcode::jump_unless:
        if (!is_true(session.running.returned.front(), session.running.diagnostics)) following = instruction.target;
        break;
      case Opcode::give_back:
        session.running.returned = {
            as_variable(context, session.running.returned.front(), routine_->result, routine_->name.name)};
        has_returned_ = true;
        following = routine_->body->code.size();
        break;
      case Opcode::open_cursor:
        if (cursors_[instruction.target].rows) fail(ErrorCode::cursor_already_open, "Cursor is already open");
        std::erase(session.running.routine_results, session.running.result.rows);
        cursors_[instruction.target] = {std::exchange(session.running.result.rows, nullptr)};
        break;
      case Opcode::fetch: fetch(context, instruction); break;
      case Opcode::close_cursor: open_cursor(instruction.target) = {}; break;
      case Opcode::discard_cursor: cursors_[instruction.target] = {}; break;
      case Opcode::leave_handler:
        following = handlers_.back().handler->exits ? instruction.target : handlers_.back().continue_at;
        handlers_.pop_back();
        session.running.activations.back().handled.pop_back();
        break;
      case Opcode::case_not_found: fail(ErrorCode::case_not_found, "Case not found for CASE statement");
    }
    next_ = following;
  }

  RoutinePtr routine_;
  sql::ObjectKind kind_;
  std::optional<Activation> pending_;  // until it is entered, and moves to the session
  std::vector<Cursor> cursors_;
  std::vector<RunningHandler> handlers_;
  Saved saved_;
  std::size_t next_ = 0;
  std::size_t warnings_seen_ = 0;
  bool statement_running_ = false;
  bool has_returned_ = false;
};

Activation activate(const Context& context, const RoutinePtr& routine, std::vector<Value> arguments) {
  for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
    arguments[slot] =
        as_variable(context, arguments[slot], routine->local_types[slot], routine->body->locals[slot].name);
  }
  arguments.resize(routine->local_types.size());
  return {routine, std::move(arguments)};
}

std::int64_t times_running(const Session& session, const RoutinePtr& routine) {
  return std::ranges::count(session.running.activations, routine, &Activation::routine);
}

/// The statement that stands in the log for a function's changes, when the caller is not logged itself.
sql::Text call_text(const Activation& call, const Context& context) {
  const Routine& function = *call.routine;
  std::vector<std::string> arguments;
  for (std::size_t slot = 0; slot < function.body->parameter_count; ++slot)
    arguments.push_back(logged_variable(call, slot, context));
  return sql::Text::of(fmt::format("SELECT {}.{}({})", quote_identifier(function.name.database),
                                   quote_identifier(function.name.name), join(arguments, ",")));
}

}  // namespace

FramePtr procedure_frame(const Context& context, const RoutinePtr& procedure, std::vector<Value> arguments) {
  if (times_running(context.session, procedure) > context.settings().number(Variable::max_sp_recursion_depth)) {
    fail(ErrorCode::recursion_limit, "Recursive limit (max_sp_recursion_depth) was exceeded for routine {}",
         procedure->name.name);
  }
  return std::make_unique<ProgramFrame>(activate(context, procedure, std::move(arguments)), sql::ObjectKind::procedure);
}

FramePtr trigger_frame(const RoutinePtr& trigger, SchemaPtr table, Row old_row, std::vector<Value> new_row) {
  return std::make_unique<ProgramFrame>(Activation{trigger, std::vector<Value>(trigger->local_types.size()),
                                                   std::move(table), std::move(old_row), std::move(new_row)},
                                        sql::ObjectKind::trigger);
}

Value call_function(Context& context, const RoutinePtr& function, std::vector<Value> arguments) {
  Session& session = context.session;
  if (session.is_blocked()) return {};
  if (times_running(session, function) > 0)
    fail(ErrorCode::recursive_function, "Recursive stored functions and triggers are not allowed.");
  const Settings& globals = context.server.globals;
  if (!function->is_declared_harmless() && globals.is_on(Variable::log_bin) &&
      !globals.is_on(Variable::trust_function_creators) && session.settings.format() == BinlogFormat::statement) {
    fail(ErrorCode::unsafe_routine,
         "This function has none of DETERMINISTIC, NO SQL, or READS SQL DATA in its declaration and binary logging is "
         "enabled");
  }
  const Activation call = activate(context, function, std::move(arguments));
  const bool stands_alone = !session.running.statement.changes_rows_itself && !session.in_substatement();
  const std::size_t changes_before = session.running.statement.changing_substatements;
  const auto start = [&] {
    if (stands_alone) session.running.statement.inputs = {};
    return std::make_unique<ProgramFrame>(call, sql::ObjectKind::function);
  };
  return journalled_call(context, start, [&](const std::optional<Condition>& error) {
    if (stands_alone && session.running.statement.changing_substatements > changes_before)
      context.log.ran(call_text(call, context), error ? error->code : ErrorCode::none);
    if (error) throw SqlError(*error);
    return function->result.kind == Type::Kind::timestamp
               ? timestamp_in_zone(session.running.returned.front(), session.settings.zone())
               : session.running.returned.front();
  });
}

void assign_to(Context& context, const sql::Expr& receiver, const Value& value) {
  if (const auto* variable = receiver.as<sql::UserVariable>())
    return write_user_variable(context.session, variable->name, value);
  if (const auto* local = receiver.as<sql::LocalVariable>()) return assign_local(context, local->slot, value);
  Activation& trigger = context.session.running.activations.back();
  const std::string& name = receiver.as<sql::TriggerColumn>()->name;
  const std::optional<std::size_t> column = trigger.table->find_column(name);
  if (!column) fail(ErrorCode::unknown_column, "Unknown column '{}' in 'NEW'", name);
  trigger.new_row[*column] = as_variable(context, value, trigger.table->columns[*column].type, name);
}

}  // namespace replsim
