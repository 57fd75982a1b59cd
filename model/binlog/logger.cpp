// Statements that change rows, the two caches, and the ends of transactions.

#include "model/binlog/logger.hpp"

#include "model/base/text.hpp"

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

LoggingState Logger::logging_state() const {
  return {session_.settings.format(),
          session_.isolation(),
          session_.in_multi_statement_transaction(),
          !state_.transaction_cache.empty(),
          session_.settings.is_on(Variable::binlog_direct),
          server_.globals.number(Variable::enforce_gtid_consistency) == 1};
}

void Logger::open_statement() {
  state_.choice =
      is_logging() ? choose_format(session_.statement.facts, logging_state(), server_.policy) : FormatChoice{};
}

void Logger::open_row_event() {
  if (is_logging() && session_.settings.format() == BinlogFormat::statement) {
    fail(ErrorCode::row_event_with_statement_format, "Cannot log a row event while binlog_format is STATEMENT");
  }
  session_.statement.facts.hazards = {Hazard::system_function};  // any hazard makes MIXED choose rows
  open_statement();
}

void Logger::changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written) {
  if (!state_.choice.as_rows || table->temporary) return;
  const bool transactional = table->can_roll_back();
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
  } else if (is_transactional) {
    placement = Placement::with_transaction;
  } else if (state.has_cached_transaction && !state.direct) {
    placement = Placement::held_behind_transactional;
  }
  if (placement != Placement::at_statement_end && !session_.statement.residues.empty()) state_.must_log_rollback = true;
  cache({session_.cause.step, placement, std::move(query)});
}

void Logger::cache(Event event) {
  state_.is_enlisted = true;
  (event.placement == Placement::at_statement_end ? state_.statement_cache : state_.transaction_cache)
      .push_back(std::move(event));
}

void Logger::write_alone(QueryPtr query) {
  std::vector<Event> events{{session_.cause.step, Placement::at_once, std::move(query)}};
  write(events, Group::Ending::none);
}

void Logger::write(std::vector<Event>& events, Group::Ending ending) {
  Group group{.ending = ending, .ended_at = session_.cause.step, .time = server_.clock};
  group.server_id = state_.relayed ? state_.relayed->server_id : server_.globals.as<std::uint32_t>(Variable::server_id);
  if (server_.globals.is_on(Variable::gtid_mode)) {
    group.gtid = state_.relayed ? state_.relayed->gtid : binlog_.executed.next_for(server_.uuid);
    if (!group.gtid || binlog_.executed.contains(*group.gtid))
      not_modelled("one GTID's group becoming two on a replica");
    binlog_.executed.add(*group.gtid);
  }
  group.events.assign(std::make_move_iterator(events.begin()), std::make_move_iterator(events.end()));
  events.clear();
  binlog_.groups.push_back(std::make_shared<const Group>(std::move(group)));
}

void Logger::close_statement(bool succeeded) {
  if (!state_.statement_cache.empty()) write(state_.statement_cache, Group::Ending::commit);
  const Residues left = session_.statement.residues;
  const bool must_keep = left.intersects({Residue::created_temporary, Residue::dropped_temporary}) ||
                         (!left.empty() && !state_.choice.as_rows);
  if (!succeeded && !must_keep) state_.transaction_cache.resize(state_.statement_start);
  state_.statement_start = state_.transaction_cache.size();
  state_.choice = {};
  state_.filling.reset();
}

void Logger::forget_transaction() {
  state_.transaction_cache.clear();
  state_.statement_start = 0;
  state_.is_enlisted = false;
  state_.must_log_rollback = false;
}

void Logger::commit() {
  if (!state_.transaction_cache.empty()) write(state_.transaction_cache, Group::Ending::commit);
  forget_transaction();
}

void Logger::roll_back() {
  if (state_.must_log_rollback && !state_.transaction_cache.empty())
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
  if (!savepoint.log_position) return roll_back();
  if (state_.must_log_rollback) {
    cache({session_.cause.step, Placement::with_transaction,
           make_query(sql::Text::of("ROLLBACK TO " + quote_identifier(savepoint.name)))});
  } else {
    state_.transaction_cache.resize(*savepoint.log_position);
  }
  state_.statement_start = state_.transaction_cache.size();
}

void Logger::finish_relayed_group() {
  const std::optional<Gtid>& gtid = state_.relayed->gtid;
  if (gtid && !binlog_.executed.contains(*gtid)) {
    std::vector<Event> none;
    if (is_logging()) write(none, Group::Ending::commit);
    binlog_.executed.add(*gtid);
    if (!server_.globals.is_on(Variable::log_bin)) binlog_.purged.add(*gtid);
  }
  state_.relayed.reset();
}

}  // namespace replsim
