// Statements that change rows, as events.

#include "model/binlog/logger.hpp"

#include "model/base/text.hpp"
#include "model/binlog/layout.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

bool is_large(const Column& column) {
  return column.type.kind == Type::Kind::long_text || column.type.kind == Type::Kind::json;
}

/// Null under binlog_row_image=FULL.
std::shared_ptr<const ImageColumns> image_columns(const TableSchema& table, RowImage image, const Change& change,
                                                  const ColumnSet& written) {
  if (image == RowImage::full) return nullptr;
  ImageColumns columns;
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    const Column& column = table.columns[at];
    const bool kept_anyway = image == RowImage::noblob && !is_large(column);
    const bool set_by_server =
        column.generated ||
        (change.before ? change.after && !change.before[at].is_identical(change.after[at])
                       : column.auto_increment || column.default_expression || !table.triggers.empty());
    columns.before.push_back(kept_anyway || !table.has_primary_key() ||
                             std::ranges::count(table.indexes.front().parts, at, &IndexPart::column) > 0);
    columns.after.push_back(kept_anyway || written.empty() || written[at] || set_by_server);
  }
  return std::make_shared<const ImageColumns>(std::move(columns));
}

BinlogFormat format_of(const Instance& server, const Session& session) {
  return server.policy.is_on(Rule::row_logging) ? session.settings.format() : BinlogFormat::statement;
}

/// Keys do not show what a statement changes, or what a change to a parent row cascades to.
bool tracks_by_writeset(const Instance& server, const Group& group) {
  return (server.policy.is_on(Rule::dependencies_by_writeset) || server.globals.is_on(Variable::tracks_writesets)) &&
         std::ranges::all_of(group.events, [&server](const Event& event) {
           return event.rows() != nullptr && server.store.references_to(event.rows()->table->name).empty();
         });
}

bool same_columns(const ImageColumns* a, const ImageColumns* b) {
  return a == b || (a != nullptr && b != nullptr && a->after == b->after);
}

}  // namespace

std::unique_ptr<Logger> make_logger(const LoggerHome& home) {
  return home.server.policy.is_on(Rule::single_transaction_cache) ? make_single_cache_logger(home)
                                                                  : make_two_cache_logger(home);
}

LoggingState logging_state_of(const Instance& server, const Session& session, const LogSession& log) {
  const BinlogFormat format = format_of(server, session);
  const bool is_pinned = !session.temporary_tables.empty() && server.policy.is_on(Rule::temporary_tables_pin_format);
  return {format,
          session.isolation(),
          session.in_multi_statement_transaction(),
          log.has_cached_transaction(),
          session.settings.is_on(Variable::binlog_direct),
          server.globals.number(Variable::enforce_gtid_consistency) == 1,
          format == BinlogFormat::row || (is_pinned && log.is_in_rows),
          session.running.has_call_turned_to_rows};
}

BinlogFormat Logger::format() const { return format_of(server_, session_); }

bool Logger::is_logging() const {
  return server_.globals.is_on(Variable::log_bin) && session_.settings.is_on(Variable::sql_log_bin);
}

bool Logger::passes_filter(std::string_view database) {
  if (binlog_.filter.passes(database)) return true;
  const AppendLog<Omission>& omissions = binlog_.omissions;
  if (omissions.size() == 0 || omissions[omissions.size() - 1].step != session_.running.cause.step)
    binlog_.omissions.push_back({session_.running.cause.step});
  return false;
}

bool Logger::is_in_row_format() const { return logging_state().is_in_rows; }

bool Logger::keeps_group_whole() const {
  return session_.is_applier && state_.relayed && state_.relayed->is_transaction &&
         server_.policy.is_on(Rule::applier_keeps_groups_whole);
}

void Logger::open_statement() {
  const Facts& facts = session_.running.statement.facts;
  const bool is_filtered = format() == BinlogFormat::statement && !binlog_.filter.passes(session_.database);
  state_.choice = {};
  if (is_logging() && !is_filtered) {
    const LoggingState state = logging_state();
    state_.choice = choose_format(facts, state, server_.policy);
    check_gtid_consistency(facts, state, state_.choice.as_rows);
  } else if (warns_though_unlogged(is_filtered)) {
    state_.choice.warned = warned_reasons(facts, logging_state(), server_.policy);
  }
  state_.is_in_rows = is_in_row_format() || state_.choice.as_rows;
  session_.running.has_call_turned_to_rows |= state_.choice.as_rows && !session_.running.activations.empty();
}

void Logger::open_row_event() {
  check_not_spent();
  const bool is_statement_format = format() == BinlogFormat::statement;
  if (is_logging() && is_statement_format && !server_.policy.is_on(Rule::row_events_pass_statement_format)) {
    fail(ErrorCode::row_event_with_statement_format, "Cannot log a row event while binlog_format is STATEMENT");
  }
  session_.running.statement.is_row_event = state_.is_in_rows = true;
  session_.running.statement.facts.unsafe_reasons = {
      UnsafeReason::system_function};  // any unsafe reason makes MIXED choose rows
  if (!is_statement_format) open_statement();
  state_.is_in_rows = state_.choice.as_rows = is_logging();
  state_.choice.ground = {FormatGround::Kind::applied_rows};
}

void Logger::changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written,
                         RowPartitions partitions) {
  if (!state_.choice.as_rows || table->temporary || !passes_filter(table->name.database)) return;
  const Placement placement = place_rows(*table);
  const bool transactional = placement != Placement::at_statement_end;
  std::vector<Event>& events = cache_for(placement);
  check_room(placement);  // a row is written out only when the next comes
  const RowOperation operation = !change.before ? RowOperation::insert
                                 : change.after ? RowOperation::update
                                                : RowOperation::erase;
  auto columns = image_columns(*table, session_.settings.as<RowImage>(Variable::binlog_row_image), change, written);
  Rows* open =
      events.size() > (transactional ? state_.statement_start : 0) ? std::get_if<Rows>(&events.back().body) : nullptr;
  if (open != nullptr && open->table == table && open->operation == operation && open->partitions == partitions &&
      same_columns(open->columns.get(), columns.get())) {
    open->rows.push_back({change.before, change.after});
    return measure_newest(placement);
  }
  cache({session_.running.cause.step, placement,
         Rows{table,
              std::move(columns),
              {{change.before, change.after}},
              operation,
              open == nullptr,
              session_.settings.is_on(Variable::foreign_key_checks),
              partitions}});
}

bool Logger::targets_transactional() const {
  const StatementState& statement = session_.running.statement;
  if (statement.facts.own_forms.has(sql::Form::multi_update) &&
      server_.policy.is_on(Rule::multi_update_placed_by_changes))
    return statement.changed_transactional;
  return statement.changes_rows_itself
             ? statement.facts.tables.front().schema->can_roll_back()
             : touches_of(statement.facts.tables).intersects({Touch::writes_t, Touch::writes_temporary_t});
}

void Logger::ran(const sql::Text& text, ErrorCode error) {
  const StatementState& statement = session_.running.statement;
  if (statement.matches_nothing) return;
  if (state_.choice.as_rows) {
    if (error != ErrorCode::none) return;
    check_room(Placement::at_statement_end);
    return check_room(Placement::with_transaction);
  }
  // A failed statement that can be undone in full is as if it never ran.
  if (error != ErrorCode::none && statement.unsafe_rollback_flags.empty()) return;
  const std::optional<Condition> promoted = warn_if_unsafe(text);
  const bool fails_now = promoted && error == ErrorCode::none;
  if (is_logging() && passes_filter(session_.database))
    log_change(running_statement(text, fails_now ? promoted->code : error), targets_transactional());
  if (fails_now) throw SqlError(*promoted);
}

std::shared_ptr<Query> Logger::make_query(const sql::Text& text) const {
  auto query = std::make_shared<Query>(Query{text, session_.database, session_.running.statement.now});
  std::ranges::transform(logged_variables, query->variables.begin(),
                         [this](Variable variable) { return session_.settings.number(variable); });
  query->is_marked_alone =
      session_.running.marks_statement_alone && session_.settings.is_on(Variable::skip_replication);
  return query;
}

std::shared_ptr<Query> Logger::running_statement(const sql::Text& text, ErrorCode error) const {
  const Facts& facts = session_.running.statement.facts;
  std::shared_ptr<Query> query = make_query(text);
  query->inputs = session_.running.statement.inputs;
  query->error = error;
  query->unsafe_reasons = state_.choice.unsafe_reasons;
  query->culprits = facts.culprits;
  for (const TableUse& table : facts.tables) {
    query->tables.push_back(table.schema);
    query->writes_permanent_table |= table.written && !table.schema->temporary;
  }
  query->own_targets = facts.own_targets;
  query->has_lost_update_map = facts.own_forms.has(sql::Form::multi_update) && session_.running.statement.ran_program;
  query->was_warned_of = !state_.choice.warned.empty();
  if (!server_.policy.is_on(Rule::temp_like_and_truncate_are_thread_specific))
    query->is_thread_specific = facts.names_connection || std::ranges::any_of(query->tables, &TableSchema::temporary);
  return query;
}

std::vector<Event>& Logger::cache_for(Placement placement) {
  return placement == Placement::at_statement_end ? state_.statement_cache : state_.transaction_cache;
}

void Logger::cache(Event event) {
  const Placement placement = event.placement;
  event.ground = state_.choice.ground;
  state_.is_enlisted = true;
  session_.transaction.has_used_tables |= session_.in_multi_statement_transaction();
  cache_for(placement).push_back(std::move(event));
  measure_newest(placement);
}

void Logger::forget_statement() {
  state_.choice = {};
  state_.filling.reset();
  state_.overflow = Overflow::none;
}

Group Logger::open_group(Group::Ending ending) {
  const Relayed relayed = state_.relayed.value_or(Relayed{});
  return {
      .id = take_id(),
      .server_id = server_id(),
      .variables_server_id = server_.policy.is_on(Rule::user_variables_carry_own_id) ? own_server_id() : server_id(),
      .ending = ending,
      .is_marked_for_skip =
          session_.settings.is_on(Variable::skip_replication) && !session_.running.marks_statement_alone,
      .has_gtid_event = server_.policy.is_on(Rule::gtid_events),
      .has_old_row_events = server_.policy.is_on(Rule::writes_old_row_events),
      .last_committed = std::exchange(state_.last_committed, std::nullopt)
                            .value_or(static_cast<std::uint32_t>(binlog_.groups.size())),
      .ended_at = session_.running.cause.step,
      .trail = relayed.trail,
      .time = server_.clock,
      .committed_at = relayed.committed_at.value_or(server_.world_time),
      .database = session_.database};
}

void Logger::write(std::vector<Event>& events, Group::Ending ending) {
  Group group = open_group(ending);
  group.events.assign(std::make_move_iterator(events.begin()), std::make_move_iterator(events.end()));
  events.clear();
  group.has_writeset = tracks_by_writeset(server_, group);
  if (server_.globals.is_on(Variable::log_bin_compress)) {
    const auto least = server_.globals.as<std::uint64_t>(Variable::log_bin_compress_min_len);
    group.has_compressed_events =
        std::ranges::any_of(group.events, [least](const Event& event) { return payload_bytes(event) >= least; });
  }
  binlog_.append(std::move(group), server_.globals.as<std::size_t>(Variable::sync_binlog));
}

}  // namespace replsim
