#include "model/commit/pipeline.hpp"

#include "model/binlog/codec/group_encoder.hpp"
#include "model/commit/writeset.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

bool is_transactional_event(const Event& event) {
  return event.rows() != nullptr ? event.rows()->table.source_definition().is_transactional()
                                 : std::ranges::all_of(event.query()->notes.tables, &TableSchema::is_transactional);
}

bool changes_transactional_table(const Event& event) {
  if (event.rows() != nullptr) return is_transactional_event(event);
  return event.placement != Placement::at_statement_end && event.query()->notes.used_engine_transaction;
}

/// Aria cannot take part in a two-phase commit.
bool uses_aria(const Event& event) {
  return event.rows() != nullptr
             ? event.rows()->table.source_definition().engine == Engine::aria
             : std::ranges::count(event.query()->notes.tables, Engine::aria, &TableSchema::engine) > 0;
}

/// MySQL compresses only transactions of row events that could be rolled back.
bool can_be_payload(const Group& group) {
  return group.ending != Group::Ending::none && group.is_transactional && !group.events.empty() &&
         std::ranges::all_of(group.events, [](const Event& event) { return event.rows() != nullptr; });
}

}  // namespace

LogFormat log_format_in_force(const Settings& globals, const Binlog& binlog) {
  LogFormat format = binlog.files.back().author.format;
  format.row_metadata = globals.as<RowMetadata>(Variable::binlog_row_metadata);
  if (globals.is_on(Variable::log_bin_compress))
    format.compresses_from = globals.as<std::uint16_t>(Variable::log_bin_compress_min_len);
  return format;
}

bool awaits_acknowledgements(const Instance& server, const Binlog& binlog) {
  return server.globals.is_on(Variable::semi_sync_source) && !binlog.has_semi_sync_timed_out;
}

Group CommitPipeline::open_group(Group::Ending ending) {
  const Relayed relayed = state_.relayed.value_or(Relayed{});
  return {
      .id = take_id(),
      .server_id = server_id(),
      .variables_server_id = server_.policy.is_on(Rule::user_variables_carry_own_id) ? own_server_id() : server_id(),
      .ending = ending,
      .is_marked_for_skip =
          session_.settings.is_on(Variable::skip_replication) && !session_.running.marks_statement_alone,
      .format = log_format_in_force(server_.globals, binlog_),
      .last_committed = std::exchange(state_.last_committed, std::nullopt)
                            .value_or(static_cast<std::uint32_t>(binlog_.groups.size())),
      .ended_at = session_.running.cause.step,
      .trail = relayed.trail,
      .time = server_.clock,
      .committed_at = relayed.committed_at.value_or(server_.world_time),
      .relay_lag = server_.clock - relayed.began_at.value_or(server_.clock),
      .database = session_.database};
}

void CommitPipeline::stamp_dependencies(Group& group) {
  const auto sequence_number = static_cast<std::uint32_t>(binlog_.groups.size() + 1);
  const bool tracks_writesets =
      server_.policy.is_on(Rule::dependencies_by_writeset) || server_.globals.is_on(Variable::tracks_writesets);
  const std::optional<Writeset> writeset = tracks_writesets ? writeset_of(group, server_.store) : std::nullopt;
  if (!writeset) return binlog_.writesets.restart(sequence_number);
  const std::uint32_t last_conflict = binlog_.writesets.add(writeset->keys, sequence_number);
  if (!writeset->has_missing_keys) group.last_committed = std::min(group.last_committed, last_conflict);
}

void CommitPipeline::flush(std::vector<Event>& events, Group::Ending ending, const sql::Xid* xid) {
  Group group = open_group(ending);
  if (xid != nullptr) group.xid = std::make_shared<const sql::Xid>(*xid);
  if (ending != Group::Ending::none) group.begun_with = state_.begun_with;
  group.events.assign(std::make_move_iterator(events.begin()), std::make_move_iterator(events.end()));
  events.clear();
  group.allows_parallel = !session_.settings.is_on(Variable::skip_parallel_replication);
  group.is_transactional = std::ranges::all_of(group.events, is_transactional_event);
  // MariaDB's applier updates the InnoDB table mysql.gtid_slave_pos in the same transaction.
  group.has_xid_event =
      std::ranges::any_of(group.events, changes_transactional_table) ||
      (session_.is_applier && group.format.has_domain_gtids && std::ranges::none_of(group.events, uses_aria));
  group.has_compressed_events = has_compressed_events(group);
  if (session_.settings.is_on(Variable::binlog_compression) && can_be_payload(group))
    group.format.zstd_level = session_.settings.as<std::uint8_t>(Variable::binlog_compression_level);
  stamp_dependencies(group);
  binlog_.append(std::move(group));
  sync(server_.globals.as<std::size_t>(Variable::sync_binlog));
}

void CommitPipeline::flush_incident() {
  Group group = open_group(Group::Ending::none);
  group.is_incident = true;
  binlog_.append(std::move(group));
  binlog_.writesets.restart(static_cast<std::uint32_t>(binlog_.groups.size()));
  sync(1);
}

void CommitPipeline::sync(std::size_t period) {
  if (period > 0 && binlog_.groups.size() - binlog_.synced >= period) binlog_.sync();
}

void CommitPipeline::commit_in_engine(bool may_wait) {
  state_.stage = CommitStage::acknowledge;
  const bool waits = may_wait && !state_.relayed && awaits_acknowledgements(server_, binlog_) &&
                     !server_.globals.is_on(Variable::semi_sync_after_commit);
  if (!waits) finish();
}

void CommitPipeline::finish() {
  if (std::exchange(state_.stage, CommitStage::prepare) == CommitStage::acknowledge)
    server_.store.commit(server_.store.transaction(session_.id));
}

}  // namespace replsim
