#include "model/replication/group_playback.hpp"

#include "model/exec/bound_expression.hpp"
#include "model/exec/statement.hpp"
#include "model/exec/system/time_zones.hpp"
#include "model/exec/xa.hpp"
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
    context.session.invoker = query.invoker;
    return sql::parse(query.text, context.dialect());
  } catch (const Refusal& refusal) {
    if (!refusal.is_syntax_error()) throw;
    fail(ErrorCode::parse_error, "{}", refusal.what());
  }
}

/// An applier fails at an event whose session had a collation or a time zone that its own server lacks.
void check_session_needs(Context& context, const SessionNeeds& needs) {
  for (const Collation collation : {needs.connection_collation, needs.server_collation}) {
    if (context.session.is_applier && is_unicode_9(collation) &&
        !context.server.policy.is_on(Rule::unicode_9_collations))
      fail(ErrorCode::charset_not_compiled,
           "The source's session had the collation {}, which is not a compiled character set here", name_of(collation));
  }
  if (needs.time_zone.named()) context.settings().set_zone(require_time_zone(context.server, needs.time_zone.name()));
}

void adopt_variables(Context& context, const Query& query) {
  Settings& settings = context.settings();
  for (const Variable variable : logged_variables) {
    const std::int64_t value = query.variable(variable);
    if (variable != Variable::time_zone)
      settings.set(variable, value == Settings::unset ? context.server.globals.number(variable) : value);
  }
  if (const std::int64_t zone = query.variable(Variable::time_zone); !TimeZone::is_named_code(zone))
    settings.set(Variable::time_zone, zone);
  settings.set(Variable::generate_primary_key, false);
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
  session.running.logged_file = query.inputs.file;
  session.running.is_undone_at_end =
      session.is_applier && (query.error == ErrorCode::lock_wait_timeout || query.error == ErrorCode::deadlock);
}

}  // namespace

bool controls_transaction(const sql::Statement& statement) { return statement.as<sql::Savepoint>() != nullptr; }

void Playback::begin(Context& context, PlaybackRules& rules) const {
  context.settings().set(Variable::skip_replication, group_->is_marked_for_skip);
  context.settings().set(Variable::skip_parallel_replication, !group_->allows_parallel);
  if (!group_->format.has_domain_gtids) check_session_needs(context, group_->begun_with);
  if (group_->xid) return run_xa(context, {sql::Xa::Verb::start, *group_->xid});
  if (group_->ending != Group::Ending::none && rules.keeps_ends(*group_)) begin_transaction(context, {});
}

/// A prepared transaction leaves the session at once, which goes on with the next group.
void Playback::end(Context& context, PlaybackRules& rules) const {
  using Verb = sql::Xa::Verb;
  const Group::Ending ending = group_->ending;
  if (!group_->xid) return end_transaction(context, {ending != Group::Ending::rollback});
  if (!may_commit(context)) return;
  rules.check_xa_end(context, *group_);
  run_xa(context, {Verb::end, *group_->xid});
  if (ending == Group::Ending::commit) return run_xa(context, {Verb::commit, *group_->xid, sql::Xa::Option::one_phase});
  run_xa(context, {ending == Group::Ending::prepare ? Verb::prepare : Verb::roll_back, *group_->xid});
  leave_xa(context.server, context.session);
}

Execution Playback::resume(Context& context, PlaybackRules& rules) {
  Execution run;
  try {
    if (!std::exchange(has_begun_, true)) begin(context, rules);
  } catch (const SqlError& failure) {
    run = Execution::ended(context.server.policy.shown(failure.condition()));
  }
  if (context.is_blocked()) return Execution::blocked();
  if (run.is_done()) run = run_events(context, rules);
  if (run.is_done()) run = commit_in_turn(context, rules);
  if (run.has_failed()) {
    context.committer.give_up();
    leave_xa(context.server, context.session);
    roll_back(context);
  }
  return run;
}

Execution Playback::run_events(Context& context, PlaybackRules& rules) {
  for (; at_ < group_->events.size(); ++at_) {
    const Query* query = group_->events[at_].query();
    Execution run = query != nullptr ? run_query(context, rules, *query) : run_rows(context, rules);
    if (!run.is_done()) return run;
  }
  return {};
}

Execution Playback::commit_in_turn(Context& context, PlaybackRules& rules) {
  context.session.running.cause.step = group_->ended_at;
  try {
    context.store().locks.raise_interruption(context.session.id);
    if (rules.must_await_turn()) {
      context.session.running.wait = WaitReason::commit_order;
    } else {
      end(context, rules);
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
    adopt_variables(context, query);
    sql::StatementPtr statement;
    try {
      check_session_needs(
          context, {.connection_collation = context.settings().connection_collation(),
                    .server_collation = context.settings().as<Collation>(Variable::collation_server),
                    .time_zone = query.inputs.time_zone.named ? TimeZone(query.inputs.time_zone.named) : TimeZone{}});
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
  // Rows are never meant for a temporary table, so none may hide a table of the same name.
  if (context.session.is_applier && !context.session.temporary_tables.empty())
    context.settings().set(Variable::pseudo_thread_id, 0);
  rows_ = RowStatement{at_};
  const RowsPreamble* preamble = events[at_].rows()->preamble.get();
  context.session.running.text = preamble != nullptr ? preamble->text : sql::Text{};
  context.session.running.mapped_tables.clear();
  for (const TableMap& table : preamble != nullptr ? std::span(preamble->tables) : std::span<const TableMap>{})
    context.session.running.mapped_tables.push_back(table.name());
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
