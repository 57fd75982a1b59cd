#include "model/replication/group_playback.hpp"

#include "model/exec/bound_expression.hpp"
#include "model/exec/statement.hpp"
#include "model/sql/parse.hpp"

namespace replsim {
namespace {

Route route_of(const Context& context, const Event& event) {
  if (!context.session.is_applier)
    return context.settings().is_on(Variable::sql_log_bin) ? Route::replay : Route::unlogged_replay;
  return event.query() != nullptr ? Route::statement_event : Route::row_event;
}

/// Its source took the text, so a syntax error is a difference between releases, such as a new reserved word.
sql::StatementPtr parse_logged(const Query& query, const Context& context) {
  try {
    return sql::parse(query.text, context.dialect());
  } catch (const Refusal& refusal) {
    if (!refusal.is_syntax_error()) throw;
    fail(ErrorCode::parse_error, "{}", refusal.what());
  }
}

void adopt_context(Session& session, const Query& query) {
  Settings& settings = session.settings;
  settings.set(Variable::timestamp, query.time);
  settings.set(Variable::insert_id, query.inputs.insert_id.value_or(0));
  if (query.inputs.last_insert_id) settings.set(Variable::last_insert_id, *query.inputs.last_insert_id);
  if (query.inputs.random) {
    settings.set(Variable::rand_seed1, query.inputs.random->seed1);
    settings.set(Variable::rand_seed2, query.inputs.random->seed2);
  }
  for (const auto& [name, value] : query.inputs.user_variables) write_user_variable(session, name, value);
}

}  // namespace

bool controls_transaction(const sql::Statement& statement) { return statement.as<sql::Savepoint>() != nullptr; }

Execution Playback::resume(Context& context, PlaybackRules& rules) {
  if (!std::exchange(has_begun_, true)) {
    context.settings().set(Variable::skip_replication, group_->is_marked_for_skip);
    if (group_->ending != Group::Ending::none && rules.keeps_ends(*group_)) begin_transaction(context, {});
    if (context.is_blocked()) return Execution::blocked();
  }
  Execution run;
  while (run.is_done() && at_ < group_->events.size()) {
    const Query* query = group_->events[at_].query();
    run = query != nullptr ? run_query(context, rules, *query) : run_rows(context, rules);
    if (run.is_done()) ++at_;
  }
  if (run.is_done()) run = commit_in_turn(context, rules);
  if (run.has_failed()) {
    context.committer.give_up();
    roll_back(context);
  }
  return run;
}

Execution Playback::commit_in_turn(Context& context, const PlaybackRules& rules) {
  context.session.running.cause.step = group_->ended_at;
  try {
    context.store().locks.raise_interruption(context.session.id);
    if (rules.must_await_turn()) {
      context.session.running.wait = WaitReason::commit_order;
    } else {
      end_transaction(context, {group_->ending != Group::Ending::rollback});
    }
  } catch (const SqlError& failure) {
    at_ = std::max<std::size_t>(at_, 1) - 1;
    return Execution::ended(failure.condition());
  }
  return context.is_blocked() ? Execution::blocked() : Execution{};
}

Execution Playback::run_query(Context& context, PlaybackRules& rules, const Query& query) {
  if (statement_.empty()) {
    start_step(context.session, {group_->events[at_].step, route_of(context, group_->events[at_])});
    for (const Variable variable : logged_variables) context.settings().set(variable, query.variable(variable));
    sql::StatementPtr statement;
    try {
      statement = parse_logged(query, context);
      if (!rules.enter(context, query, *statement, at_)) return {};
    } catch (const SqlError& error) {
      return Execution::ended(rules.judge(query, error.condition(), at_));
    }
    adopt_context(context.session, query);
    statement_.push(statement_frame(std::move(statement)));
  }
  Execution run = statement_.run(context);
  return run.is_blocked() ? std::move(run) : Execution::ended(rules.judge(query, run.error, at_));
}

void Playback::open_rows(Context& context, PlaybackRules& rules) {
  const std::vector<Event>& events = group_->events;
  start_step(context.session, {events[at_].step, route_of(context, events[at_])});
  context.settings().set(Variable::timestamp, group_->time);
  rows_ = RowStatement{at_};
  for (std::size_t at = at_;
       at < events.size() && events[at].rows() != nullptr && (at == at_ || !events[at].rows()->starts_statement); ++at)
    rows_->tables.push_back(rules.table_for(*events[at].rows(), at));
  rows_->bracket.open(context, Strictness::lenient);
}

/// The row events of one statement are applied as one statement. Leaves `at_` on the last one that it reached.
Execution Playback::run_rows(Context& context, PlaybackRules& rules) {
  if (!rows_) open_rows(context, rules);
  RowStatement& rows = *rows_;
  const std::size_t end = rows.first + rows.tables.size();
  std::optional<Condition> error;
  try {
    if (!rows.has_tables &&
        !open_tables_for(context, std::span(group_->events).subspan(rows.first, rows.tables.size()), rows.tables))
      return Execution::blocked();
    const auto tolerates = [&](const Condition& failure) { return rules.tolerates_row(failure, at_); };
    for (rows.has_tables = true; at_ < end; ++at_, rows.progress = {}) {
      const std::optional<ObjectName>& table = rows.tables[at_ - rows.first];
      if (table && !apply_rows(context, *group_->events[at_].rows(), *table, rows.progress, tolerates))
        return Execution::blocked();
    }
  } catch (const SqlError& failure) {
    error = context.server.policy.shown(failure.condition());
  }
  rows.bracket.close(context, !error);
  if (!error && !context.session.in_multi_statement_transaction()) commit(context);
  rows_.reset();
  if (error && !rules.tolerates_statement(*error, at_)) return Execution::ended(std::move(error));
  at_ = end - 1;
  return {};
}

}  // namespace replsim
