#include "model/cluster/server_fingerprint.hpp"

namespace replsim {
namespace {

void write_variables(StateWriter& out, const auto& variables) {
  out.add(variables.size());
  for (const auto& [name, value] : variables) {
    out.add(name);
    value.write_state(out);
  }
}

void write_event(StateWriter& out, const Event& event) {
  out.add(event.step, event.placement, event.body.index());
  if (const Query* query = event.query()) {
    const Inputs& inputs = query->inputs;
    out.add(query->text.view, query->database, query->variables, query->error, inputs.last_insert_id, inputs.insert_id,
            inputs.random);
    return write_variables(out, inputs.user_variables);
  }
  const Rows& rows = *event.rows();
  out.add(rows.table.name().database, rows.table.name().name, rows.table.source_definition().defined.step,
          rows.operation, rows.starts_statement, rows.rows.size());
  for (const Rows::Images& images : rows.rows) {
    write_state(out, images.before);
    write_state(out, images.after);
  }
}

void write_events(StateWriter& out, std::span<const Event> events) {
  out.add(events.size());
  for (const Event& event : events) write_event(out, event);
}

void write_session(StateWriter& out, const Session& session, const LogSession& log) {
  const TransactionState& transaction = session.transaction;
  out.add(session.id, session.running.has_call_turned_to_rows, session.database, session.found_rows, session.row_count,
          session.running.diagnostics.warnings.size(), session.rollback_hold, session.temporary_tables.size(),
          transaction.begun, transaction.has_used_tables, transaction.isolation, transaction.read_only,
          transaction.unsafe_rollback_flags, transaction.bulk_insert_start, transaction.savepoints.size());
  for (const SavepointMark& mark : transaction.savepoints) out.add(mark.name, mark.changes);
  out.add(transaction.xa.has_value(), session.last_sequence_values.size(), log.savepoints.size());
  if (transaction.xa) out.add(transaction.xa->state, transaction.has_tried_to_write);
  for (const auto& [sequence, value] : session.last_sequence_values) out.add(sequence, value);
  for (const auto& [name, position] : log.savepoints) out.add(name, position);
  session.settings.write_state(out);
  write_variables(out, session.user_variables);
  out.add(log.is_enlisted, log.has_bare_table_map, log.must_log_rollback, log.has_cached_temporary_change,
          log.is_in_rows, log.commit.next.state, log.commit.next.anonymous, log.single.mark,
          log.single.has_earlier_statement, log.single.keeps_log, log.single.has_incident);
  write_events(out, log.statement_cache);
  write_events(out, log.transaction_cache);
}

bool is_described(const Connection& client) {
  const Session& session = client.session;
  if (client.ack_wait) return !client.ack_wait->outcome.result.rows && client.ack_wait->outcome.warnings.empty();
  const auto is_read = [](const Journal::Entry& entry) { return std::holds_alternative<Journal::Read>(entry); };
  return !client.is_busy() || (client.running.is_at_start() && session.running.statement.subqueries.empty() &&
                               std::ranges::all_of(session.running.journal.entries, is_read));
}

void write_wait(StateWriter& out, const Connection& client) {
  out.add(client.ack_wait.has_value(), client.session.running.journal.entries.size());
  if (const std::optional<AckWait>& wait = client.ack_wait)
    out.add(wait->groups, wait->outcome.error.code, wait->outcome.result.affected, client.log.commit.stage);
  for (const Journal::Entry& entry : client.session.running.journal.entries) {
    const auto* read = std::get_if<Journal::Read>(&entry);
    if (read == nullptr) continue;
    out.add(read->position.range, read->position.key, read->position.is_past_key, read->position.record_key,
            read->row.has_value());
    if (read->row) write_state(out, *read->row);
  }
}

void write_position(StateWriter& out, const LogPosition& position) { out.add(position.file, position.offset); }

void write_channel(StateWriter& out, const Channel& channel) {
  const Receiver& receiver = channel.receiver;
  const Applier& applier = channel.applier;
  out.add(receiver.running, receiver.held, receiver.dump_thread.has_value(), receiver.error.code,
          channel.relay_log.size(), applier.running, applier.held, applier.events_to_skip, applier.stop.has_value());
  write_position(out, receiver.position);
  out.add(channel.has_lost_position);
  if (receiver.dump_thread) write_position(out, receiver.dump_thread->saved);
  write_position(out, applier.position);
  for (const Worker& worker : applier.workers) {
    out.add(worker.playback.has_value(), worker.failure.has_value());
    write_session(out, worker.session, worker.log);
  }
  if (!channel.relay_log.empty()) out.add(channel.relay_log.front().retries);
  if (!applier.is_parallel()) return;
  for (const RelayEntry& entry : channel.relay_log) out.add(entry.worker, entry.is_applied, entry.retries);
}

}  // namespace

bool is_plain(const sql::Statement& statement) {
  if (const auto* set = statement.as<sql::Set>()) {
    return std::ranges::all_of(set->assignments, [](const sql::SetVariable& assignment) {
      const auto* variable = assignment.target.as<sql::SystemVariable>();
      return variable == nullptr || (variable->scope != sql::VariableScope::global && variable->name != "gtid_next");
    });
  }
  const auto* select = statement.as<sql::SelectStatement>();
  return statement.as<sql::Insert>() != nullptr || statement.as<sql::Update>() != nullptr ||
         statement.as<sql::Delete>() != nullptr || (select != nullptr && !select->file) ||
         statement.as<sql::Evaluate>() != nullptr || statement.as<sql::Begin>() != nullptr ||
         statement.as<sql::EndTransaction>() != nullptr || statement.as<sql::Savepoint>() != nullptr ||
         statement.as<sql::Use>() != nullptr;
}

bool has_hidden_waits(const Server& server) {
  return std::ranges::any_of(server.channels, &Applier::is_waiting, &Channel::applier) ||
         !std::ranges::all_of(server.connections, [](const auto& entry) { return is_described(entry.second); });
}

void write_state(StateWriter& out, const Server& server) {
  const Instance& instance = server.instance;
  out.add(server.is_running, server.next_session, server.unapplied_events.size(), server.binlog.omissions.size(),
          instance.entropy, instance.has_read_in_open_order, instance.identifiers_issued, instance.error_log.size(),
          instance.named_locks.size(), instance.emptied_tables.size(), server.connections.size(),
          server.channels.size());
  for (const auto& [name, holder] : instance.named_locks) out.add(name, holder.first, holder.second);
  for (const TableId table : instance.emptied_tables) out.add(table);
  out.add(instance.next_sequence_values.size(), instance.time_zones.size(), instance.files.size());
  for (const auto& [sequence, value] : instance.next_sequence_values) out.add(sequence, value);
  instance.globals.write_state(out);
  instance.store.write_state(out);
  write_position(out, server.binlog.end());
  out.add(server.binlog.synced, server.binlog.has_semi_sync_timed_out, server.flushed != nullptr);
  if (server.flushed) server.flushed->write_state(out);
  for (const auto& [name, connection] : server.connections) {
    out.add(name, connection.is_busy());
    if (connection.is_busy()) write_wait(out, connection);
    write_session(out, connection.session, connection.log);
  }
  for (const Channel& channel : server.channels) write_channel(out, channel);
}

void write_state(StateWriter& out, const Group& group) {
  out.add(group.ending, group.is_marked_for_skip, group.is_incident, group.database);
  write_events(out, group.events);
}

}  // namespace replsim
