// Statements that change rows, the two caches, and the ends of transactions.

#include "model/binlog/logger.hpp"

#include "model/base/text.hpp"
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

bool same_columns(const ImageColumns* a, const ImageColumns* b) {
  return a == b || (a != nullptr && b != nullptr && a->after == b->after);
}

}  // namespace

bool Logger::is_logging() const {
  return server_.globals.is_on(Variable::log_bin) && session_.settings.is_on(Variable::sql_log_bin);
}

bool Logger::passes_filter(std::string_view database) {
  if (binlog_.filter.passes(database)) return true;
  const AppendLog<Omission>& omissions = binlog_.omissions;
  if (omissions.size() == 0 || omissions[omissions.size() - 1].step != session_.cause.step)
    binlog_.omissions.push_back({session_.cause.step});
  return false;
}

LoggingState Logger::logging_state() const {
  return {session_.settings.format(),
          session_.isolation(),
          session_.in_multi_statement_transaction(),
          !state_.transaction_cache.empty(),
          session_.settings.is_on(Variable::binlog_direct),
          server_.globals.number(Variable::enforce_gtid_consistency) == 1,
          is_in_row_format()};
}

bool Logger::is_in_row_format() const {
  const bool is_pinned = !session_.temporary_tables.empty() && server_.policy.is_on(Rule::temporary_tables_pin_format);
  return session_.settings.format() == BinlogFormat::row || (is_pinned && state_.is_in_rows);
}

bool Logger::keeps_group_whole() const {
  return session_.is_applier && state_.relayed && state_.relayed->is_transaction &&
         server_.policy.is_on(Rule::applier_keeps_groups_whole);
}

void Logger::open_statement() {
  const bool is_filtered =
      session_.settings.format() == BinlogFormat::statement && !binlog_.filter.passes(session_.database);
  state_.choice = is_logging() && !is_filtered
                      ? choose_format(session_.statement.facts, logging_state(), server_.policy)
                      : FormatChoice{};
  state_.is_in_rows = is_in_row_format() || state_.choice.as_rows;
}

void Logger::open_row_event() {
  check_not_spent();
  const bool is_statement_format = session_.settings.format() == BinlogFormat::statement;
  if (is_logging() && is_statement_format && !server_.policy.is_on(Rule::row_events_pass_statement_format)) {
    fail(ErrorCode::row_event_with_statement_format, "Cannot log a row event while binlog_format is STATEMENT");
  }
  session_.statement.facts.hazards = {Hazard::system_function};  // any hazard makes MIXED choose rows
  if (!is_statement_format) open_statement();
  state_.is_in_rows = state_.choice.as_rows = is_logging();
}

void Logger::changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written) {
  if (!state_.choice.as_rows || table->temporary || !passes_filter(table->name.database)) return;
  const bool transactional = table->can_roll_back() || keeps_group_whole() ||
                             (state_.filling && server_.policy.is_on(Rule::create_select_is_one_group));
  std::vector<Event>& events = transactional ? state_.transaction_cache : state_.statement_cache;
  const RowOperation operation = !change.before ? RowOperation::insert
                                 : change.after ? RowOperation::update
                                                : RowOperation::erase;
  auto columns = image_columns(*table, session_.settings.as<RowImage>(Variable::binlog_row_image), change, written);
  Rows* open =
      events.size() > (transactional ? state_.statement_start : 0) ? std::get_if<Rows>(&events.back().body) : nullptr;
  if (open != nullptr && open->table == table && open->operation == operation &&
      same_columns(open->columns.get(), columns.get())) {
    open->rows.push_back({change.before, change.after});
    return;
  }
  cache({session_.cause.step, transactional ? Placement::with_transaction : Placement::at_statement_end,
         Rows{table,
              std::move(columns),
              {{change.before, change.after}},
              operation,
              open == nullptr,
              session_.settings.is_on(Variable::foreign_key_checks)}});
}

void Logger::ran(const sql::Text& text, ErrorCode error) {
  const StatementState& statement = session_.statement;
  if (statement.matches_nothing) return;
  // A failed statement that can be undone in full is as if it never ran.
  if (!is_logging() || state_.choice.as_rows || (error != ErrorCode::none && statement.residues.empty())) return;
  if (!passes_filter(session_.database)) return;
  const Touches touches = touches_of(statement.facts.tables);
  const bool targets_transactional = statement.changes_rows_itself
                                         ? statement.facts.tables.front().schema->can_roll_back()
                                         : touches.intersects({Touch::writes_t, Touch::writes_temporary_t});
  cache_query(running_statement(text, error), targets_transactional || statement.changed_transactional);
}

std::shared_ptr<Query> Logger::make_query(const sql::Text& text) const {
  auto query = std::make_shared<Query>(Query{text, session_.database, session_.statement.now});
  std::ranges::transform(logged_variables, query->variables.begin(),
                         [this](Variable variable) { return session_.settings.number(variable); });
  return query;
}

QueryPtr Logger::running_statement(const sql::Text& text, ErrorCode error) {
  const Facts& facts = session_.statement.facts;
  const std::shared_ptr<Query> query = make_query(text);
  query->inputs = session_.statement.inputs;
  query->error = error;
  query->hazards = state_.choice.hazards;
  query->culprits = facts.culprits;
  for (const TableUse& table : facts.tables) query->tables.push_back(table.schema);
  for (const Hazard hazard : query->hazards.members()) {
    session_.diagnostics.warn(
        ErrorCode::unsafe_statement,
        fmt::format("Unsafe statement written to the binary log as a statement: {}.", describe(hazard)));
  }
  return query;
}

void Logger::cache_query(QueryPtr query, bool is_transactional) {
  const LoggingState state = logging_state();
  const Touches touches = touches_of(session_.statement.facts.tables);
  Placement placement = Placement::at_statement_end;
  if (mixes_unsafely(touches, state)) {
    placement = Placement::held_as_mixed;
  } else if (is_transactional || keeps_group_whole()) {
    placement = Placement::with_transaction;
  } else if (state.has_cached_transaction && !state.direct) {
    placement = Placement::held_behind_transactional;
  }
  if (placement != Placement::at_statement_end && !session_.statement.residues.empty()) state_.must_log_rollback = true;
  if (placement != Placement::at_statement_end && touches.has(Touch::writes_temporary_n) &&
      !session_.statement.residues.empty())
    state_.has_cached_temporary_change = true;
  cache({session_.cause.step, placement, std::move(query)});
}

void Logger::cache(Event event) {
  state_.is_enlisted = true;
  (event.placement == Placement::at_statement_end ? state_.statement_cache : state_.transaction_cache)
      .push_back(std::move(event));
}

void Logger::write_alone(QueryPtr query) {
  if (!passes_filter(query->database)) return;
  if (keeps_group_whole()) {
    cache({session_.cause.step, Placement::with_transaction, std::move(query)});
    state_.statement_start = state_.transaction_cache.size();
    return;
  }
  std::vector<Event> events{{session_.cause.step, Placement::at_once, std::move(query)}};
  write(events, Group::Ending::none);
}

void Logger::write(std::vector<Event>& events, Group::Ending ending) {
  const Relayed relayed = state_.relayed.value_or(Relayed{});
  Group group{.id = take_id(),
              .server_id = server_id(),
              .ending = ending,
              .is_marked_for_skip = session_.settings.is_on(Variable::skip_replication),
              .has_old_row_events = server_.policy.is_on(Rule::writes_old_row_events),
              .ended_at = session_.cause.step,
              .trail = relayed.trail,
              .time = server_.clock,
              .committed_at = relayed.committed_at.value_or(server_.world_time)};
  group.events.assign(std::make_move_iterator(events.begin()), std::make_move_iterator(events.end()));
  events.clear();
  binlog_.append(std::move(group));
}

bool Logger::must_keep_failed_statement() const {
  const Residues left = session_.statement.residues;
  if (left.intersects({Residue::created_temporary, Residue::dropped_temporary})) return true;
  if (!server_.policy.is_on(Rule::rollback_logged_by_format)) return !left.empty() && !state_.choice.as_rows;
  if (!session_.in_multi_statement_transaction()) return must_log_rollback();
  const BinlogFormat format = session_.settings.format();
  return session_.transaction.residues.intersects({Residue::created_temporary, Residue::dropped_temporary}) ||
         (format == BinlogFormat::statement ? !left.empty()
                                            : format == BinlogFormat::mixed && state_.has_cached_temporary_change);
}

bool Logger::must_log_rollback() const {
  if (!server_.policy.is_on(Rule::rollback_logged_by_format)) return state_.must_log_rollback;
  const Residues left = session_.transaction.residues;
  const BinlogFormat format = session_.settings.format();
  const bool stands_alone = !session_.in_multi_statement_transaction();
  return left.intersects({Residue::created_temporary, Residue::dropped_temporary}) ||
         (format == BinlogFormat::statement ? !left.empty()
                                            : format == BinlogFormat::mixed && (state_.has_cached_temporary_change ||
                                                                                (stands_alone && !left.empty())));
}

void Logger::close_statement(bool succeeded) {
  std::vector<Event>& own = state_.statement_cache;
  const bool joins_commit = succeeded && !session_.in_multi_statement_transaction() &&
                            !state_.transaction_cache.empty() &&
                            server_.policy.is_on(Rule::mixed_statement_is_one_group);
  if (joins_commit) state_.transaction_cache.insert(state_.transaction_cache.begin(), own.begin(), own.end());
  if (!joins_commit && !own.empty()) write(own, Group::Ending::commit);
  own.clear();
  if (!succeeded && !must_keep_failed_statement()) state_.transaction_cache.resize(state_.statement_start);
  state_.statement_start = state_.transaction_cache.size();
  state_.choice = {};
  state_.filling.reset();
}

void Logger::forget_transaction() {
  state_.transaction_cache.clear();
  state_.statement_start = 0;
  state_.is_enlisted = false;
  state_.must_log_rollback = false;
  state_.has_cached_temporary_change = false;
}

void Logger::commit() {
  if (keeps_group_whole()) return;
  if (!state_.transaction_cache.empty()) write(state_.transaction_cache, Group::Ending::commit);
  forget_transaction();
}

void Logger::roll_back() {
  // An applier that fails will try the same GTID again.
  const bool is_retried =
      session_.is_applier && state_.next.state == NextGtid::State::owned && state_.relayed->has_failed;

  if (must_log_rollback() && !state_.transaction_cache.empty() && !is_retried)
    write(state_.transaction_cache, Group::Ending::rollback);
  forget_transaction();
}

std::optional<std::size_t> Logger::set_savepoint(const std::string& name) {
  if (!state_.is_enlisted) return std::nullopt;
  if (session_.in_substatement()) not_modelled("a savepoint in a function or trigger");
  cache({session_.cause.step, Placement::with_transaction,
         make_query(sql::Text::of("SAVEPOINT " + quote_identifier(name)))});
  state_.statement_start = state_.transaction_cache.size();
  return state_.statement_start;
}

void Logger::roll_back_to(const SavepointMark& savepoint) {
  // A savepoint from before the first event is not in the log, so all that is there ends.
  const bool left_something =
      server_.policy.is_on(Rule::rollback_logged_by_format) && !session_.transaction.residues.empty();
  if (!savepoint.log_position) {
    if (left_something && !state_.transaction_cache.empty()) write(state_.transaction_cache, Group::Ending::rollback);
    return roll_back();
  }
  if (state_.must_log_rollback || left_something) {
    cache({session_.cause.step, Placement::with_transaction,
           make_query(sql::Text::of("ROLLBACK TO " + quote_identifier(savepoint.name)))});
  } else {
    state_.transaction_cache.resize(*savepoint.log_position);
  }
  state_.statement_start = state_.transaction_cache.size();
}

}  // namespace replsim
