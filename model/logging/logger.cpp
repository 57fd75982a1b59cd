// Statements that change rows, as events.

#include "model/logging/logger.hpp"

#include "model/base/text.hpp"
#include "model/binlog/codec/group_encoder.hpp"
#include "model/binlog/codec/row_events.hpp"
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
    columns.before.push_back(kept_anyway || table.period || !table.has_primary_key() ||
                             std::ranges::count(table.indexes.front().parts, at, &IndexPart::column) > 0);
    columns.after.push_back(kept_anyway || written.empty() || written[at] || set_by_server);
  }
  return std::make_shared<const ImageColumns>(std::move(columns));
}

SessionNeeds session_needs(const Session& session, StatusNeeds needs) {
  const Settings& settings = session.settings;
  return {settings.connection_collation(),
          settings.as<Collation>(Variable::collation_server),
          settings.as<std::uint16_t>(Variable::auto_increment_increment),
          settings.as<std::uint16_t>(Variable::auto_increment_offset),
          settings.is_on(Variable::lc_time_names),
          needs,
          needs.has(StatusNeed::time_zone) ? settings.zone() : TimeZone{}};
}

/// MariaDB locks such a child table for writing, and so maps it, though it logs none of its rows.
bool may_change_children(const ForeignKey& key, const Facts& facts) {
  const auto acts = [](sql::ReferenceAction action) {
    return action == sql::ReferenceAction::cascade || action == sql::ReferenceAction::set_null;
  };
  return (facts.own_writes.has(RowOperation::update) && acts(key.on_update)) ||
         (facts.own_writes.has(RowOperation::erase) && acts(key.on_delete));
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
  return {format_in_force(server, session),
          session.isolation(),
          session.in_multi_statement_transaction(),
          log.has_cached_transaction(),
          session.settings.is_on(Variable::binlog_direct),
          server.globals.number(Variable::enforce_gtid_consistency) == 1,
          is_in_row_format(server, session, log),
          session.running.has_call_turned_to_rows};
}

void LogSession::adopt(const FormatChoice& choice) {
  logs_rows = choice.as_rows;
  unsafe_reasons = choice.unsafe_reasons;
  warned = choice.warned;
  ground = choice.ground;
}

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

bool Logger::keeps_group_whole() const {
  return session_.is_applier && state_.commit.relayed && state_.commit.relayed->is_transaction &&
         server_.policy.is_on(Rule::applier_keeps_groups_whole);
}

void Logger::open_statement() {
  const Facts& facts = session_.running.statement.facts;
  const bool is_filtered = format() == BinlogFormat::statement && !binlog_.filter.passes(session_.database);
  state_.adopt({});
  if (is_logging() && !is_filtered) {
    const LoggingState state = logging_state();
    state_.adopt(choose_format(facts, state, server_.policy));
    check_gtid_consistency(facts, state, state_.logs_rows);
  } else if (warns_though_unlogged(is_filtered)) {
    state_.warned = warned_reasons(facts, logging_state(), server_.policy);
  }
  state_.is_in_rows = is_in_row_format() || state_.logs_rows;
  session_.running.has_call_turned_to_rows |= state_.logs_rows && !session_.running.activations.empty();
}

void Logger::open_row_event() {
  commits_.check_not_spent();
  const bool is_statement_format = format() == BinlogFormat::statement;
  if (is_logging() && is_statement_format && !server_.policy.is_on(Rule::row_events_pass_statement_format)) {
    fail(ErrorCode::row_event_with_statement_format, "Cannot log a row event while binlog_format is STATEMENT");
  }
  session_.running.statement.is_row_event = state_.is_in_rows = true;
  session_.running.statement.facts.unsafe_reasons = {
      UnsafeReason::system_function};  // any unsafe reason makes MIXED choose rows
  if (!is_statement_format) open_statement();
  state_.is_in_rows = state_.logs_rows = is_logging();
  state_.ground = {FormatGround::Kind::applied_rows};
}

void Logger::changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written,
                         RowPartitions partitions) {
  if (!state_.logs_rows || table->temporary || !passes_filter(table->name.database)) return;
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
  TableMap map(table);
  const LogFormat layout = log_format();
  const std::uint32_t bytes = packed_row_bytes(map, {change.before, change.after}, columns.get(), layout);
  const std::uint64_t header_bytes = 11 + (table->columns.size() + 7) / 8 * (operation == RowOperation::update ? 2 : 1);
  const bool has_room = open != nullptr && header_bytes + open->row_bytes + bytes <=
                                               server_.globals.as<std::uint64_t>(Variable::binlog_row_event_max_size);
  if (has_room && open->table.maps(*table) && open->operation == operation && open->partitions == partitions &&
      same_columns(open->columns.get(), columns.get()) &&
      is_compressed(*open, layout) == is_compressed(bytes, layout)) {
    open->rows.push_back({change.before, change.after});
    open->row_bytes += bytes;
    return measure_newest(placement);
  }
  // A replica applies a cascade's rows before the change that caused them, and so cannot check them.
  const bool checks_keys =
      session_.settings.is_on(Variable::foreign_key_checks) && change.cause.agent != Agent::cascade;
  cache({session_.running.cause.step, placement,
         Rows{std::move(map),
              std::move(columns),
              open == nullptr ? preamble_for(*table) : nullptr,
              {{change.before, change.after}},
              operation,
              open == nullptr,
              checks_keys,
              session_.settings.is_on(Variable::unique_checks),
              logs_cascades(server_, session_),
              partitions,
              bytes}});
}

std::shared_ptr<const RowsPreamble> Logger::preamble_for(const TableSchema& table) const {
  const Settings& settings = session_.settings;
  const bool is_annotated =
      settings.is_on(Variable::binlog_rows_query) || settings.is_on(Variable::binlog_annotate_rows);
  const Facts& facts = session_.running.statement.facts;
  boost::container::small_vector<SchemaPtr, 4> tables;
  const auto add = [&](const SchemaPtr& other) {
    if (!other->temporary && binlog_.filter.passes(other->name.database) &&
        other->can_roll_back() == table.can_roll_back() && std::ranges::count(tables, other) == 0)
      tables.push_back(other);
  };
  for (const ObjectName& name : session_.running.statement.is_row_event ? std::span(session_.running.mapped_tables)
                                                                        : std::span<const ObjectName>{}) {
    if (const Table* mapped = server_.store.find_table(name)) add(mapped->shared_schema());
  }
  for (const TableUse& use : facts.tables) {
    if (use.written || use.is_read_for_update) add(use.schema);
  }
  for (std::size_t at = 0;
       !session_.running.statement.is_row_event && log_format().has_domain_gtids && at < tables.size(); ++at) {
    for (const Reference& reference : server_.store.references_to(tables[at]->name)) {
      if (may_change_children(*reference.key, facts)) add(server_.store.table(reference.child).shared_schema());
    }
  }
  if (!is_annotated && tables.size() <= 1) return nullptr;
  return std::make_shared<const RowsPreamble>(RowsPreamble{std::vector<TableMap>(tables.begin(), tables.end()),
                                                           is_annotated ? session_.running.text : sql::Text{}});
}

StatusNeeds Logger::status_needs() const {
  const StatementState& statement = session_.running.statement;
  StatusNeeds needs = state_.definition_needs;
  if (statement.inputs.time_zone.is_used) needs.add(StatusNeed::time_zone);
  if (statement.inputs.uses_microseconds) needs.add(StatusNeed::microseconds);
  const bool is_update = statement.facts.own_writes == EnumSet<RowOperation>{RowOperation::update};
  if (!statement.ran_program &&
      (statement.facts.own_forms.has(sql::Form::multi_update) || (is_update && log_format().has_commit_timestamps)))
    needs.add(StatusNeed::update_map);
  const auto is_parent = [this](const TableUse& use) { return !server_.store.references_to(use.schema->name).empty(); };
  // The tables behind MySQL 8's system views have foreign keys too.
  const bool reads_dictionary = statement.facts.reads_system_view && log_format().has_commit_timestamps;
  if (statement.changes_rows_itself && !statement.is_row_event &&
      (reads_dictionary || std::ranges::any_of(statement.facts.tables, is_parent)))
    needs.add(StatusNeed::referenced_table);
  return needs;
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
  if (state_.logs_rows) {
    if (error != ErrorCode::none) return;
    check_room(Placement::at_statement_end);
    return check_room(Placement::with_transaction);
  }
  // A failed statement that can be undone in full is as if it never ran.
  if (error != ErrorCode::none && statement.unsafe_rollback_flags.empty()) {
    // But the file of a LOAD DATA is in the statement cache already, and is logged with an event that discards it.
    std::vector<Event> none;
    if (statement.inputs.file && !targets_transactional() && is_logging() && passes_filter(session_.database))
      commits_.flush(none, Group::Ending::commit);
    return;
  }
  const std::optional<Condition> promoted = warn_if_unsafe(text);
  const bool fails_now = promoted && error == ErrorCode::none;
  if (is_logging() && passes_filter(session_.database))
    log_change(running_statement(text, fails_now ? promoted->code : error), targets_transactional());
  if (fails_now) throw SqlError(*promoted);
}

std::shared_ptr<Query> Logger::make_query(const sql::Text& text) const {
  auto query = std::make_shared<Query>(Query{text, session_.database, session_.running.statement.now});
  query->invoker = session_.invoker;
  std::ranges::transform(logged_variables, query->variables.begin(),
                         [this](Variable variable) { return session_.settings.number(variable); });
  static_assert(logged_variables.back() == Variable::original_server_version);
  query->variables.back() = std::min<std::int64_t>(query->variables.back(), server_.policy.dialect().version);
  query->inputs.time_zone = session_.running.statement.inputs.time_zone;
  query->needs = status_needs();
  query->is_marked_alone =
      session_.running.marks_statement_alone && session_.settings.is_on(Variable::skip_replication);
  return query;
}

std::shared_ptr<Query> Logger::running_statement(const sql::Text& text, ErrorCode error) const {
  const Facts& facts = session_.running.statement.facts;
  std::shared_ptr<Query> query = make_query(text);
  query->inputs = session_.running.statement.inputs;
  query->error = error;
  query->notes.unsafe_reasons = state_.unsafe_reasons;
  query->needs.add(StatusNeed::databases);
  query->notes.used_engine_transaction =
      session_.running.statement.used_engine_transaction || session_.running.statement.matched_transactional;
  query->notes.culprits = facts.culprits;
  query->notes.has_window = facts.has_window;
  query->notes.reads_system_view = facts.reads_system_view;
  query->notes.was_warned_of = !state_.warned.empty();
  for (const TableUse& table : facts.tables) {
    query->add_table(table.schema);
    query->notes.writes_permanent_table |= table.written && !table.schema->temporary;
  }
  query->update_map = facts.update_map;
  query->has_lost_update_map = facts.own_forms.has(sql::Form::multi_update) && session_.running.statement.ran_program;
  if (!server_.policy.is_on(Rule::temp_like_and_truncate_are_thread_specific))
    query->is_thread_specific =
        facts.names_connection || std::ranges::any_of(query->notes.tables, &TableSchema::temporary);
  return query;
}

std::vector<Event>& Logger::cache_for(Placement placement) {
  return placement == Placement::at_statement_end ? state_.statement_cache : state_.transaction_cache;
}

void Logger::cache(Event event) {
  const Placement placement = event.placement;
  event.ground = state_.ground;
  state_.is_enlisted = true;
  session_.transaction.has_used_tables |= session_.in_multi_statement_transaction();
  if (cache_for(placement).empty()) state_.commit.begun_with = session_needs(session_, status_needs());
  cache_for(placement).push_back(std::move(event));
  measure_newest(placement);
}

void Logger::forget_statement() {
  state_.adopt({});
  state_.filling.reset();
  state_.definition_needs = {};
  state_.overflow = Overflow::none;
}

std::string Logger::savepoint_key(const std::string& name) const {
  return fmt::format("{} {}", session_.running.substatement_depth, lower(name));
}

/// A savepoint inside a statement is logged only after some of that statement's own rows.
void Logger::set_savepoint(const std::string& name) {
  state_.savepoints.erase(savepoint_key(name));
  const bool has_rows = state_.logs_rows && state_.transaction_cache.size() > state_.statement_start;
  if (!state_.is_enlisted || (session_.in_substatement() && !has_rows)) return;
  if (session_.in_substatement() && server_.policy.is_on(Rule::single_transaction_cache))
    not_modelled("a savepoint in a function or trigger, with a single cache");
  const std::size_t statement_start = state_.statement_start;
  state_.savepoints.emplace(savepoint_key(name), log_savepoint(name));
  if (session_.in_substatement()) state_.statement_start = statement_start;
}

void Logger::roll_back_to(const std::string& savepoint) {
  const auto found = state_.savepoints.find(savepoint_key(savepoint));
  const auto position = found == state_.savepoints.end() ? std::nullopt : std::optional(found->second);
  if (!session_.in_substatement()) return roll_back_cache(savepoint, position);
  if (!state_.logs_rows) return;
  const bool is_irreversible = state_.must_log_rollback || (server_.policy.is_on(Rule::rollback_logged_by_format) &&
                                                            !session_.transaction.unsafe_rollback_flags.empty());
  if (is_irreversible)
    not_modelled("ROLLBACK TO in a function or trigger, as rows, after a change that cannot be undone");
  state_.transaction_cache.resize(position.value_or(state_.statement_start));
  state_.has_bare_table_map &= !state_.transaction_cache.empty();
}

void Logger::settle(const XaRecord& transaction, bool commits) {
  const bool is_foreign = transaction.is_detached && !transaction.is_rolled_back && !session_.is_applier &&
                          server_.policy.is_on(Rule::xa_is_logged_without_events);
  if (!is_logging() || !(transaction.is_logged || is_foreign)) return;
  if (transaction.is_read_only_for_log && !transaction.is_detached) return;
  const std::string text = fmt::format("XA {} {}", commits ? "COMMIT" : "ROLLBACK", transaction.xid.to_string());
  std::vector<Event> events{{session_.running.cause.step, Placement::at_once, make_query(sql::Text::of(text))}};
  commits_.flush(events, Group::Ending::none);
}

void Logger::flush_whole_group() {
  if (!keeps_group_whole()) return;
  state_.commit.relayed->is_transaction = false;
  commit();
}

}  // namespace replsim
