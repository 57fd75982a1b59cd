// What has reached the disk. A crash of the process loses only what InnoDB kept in its own buffer; a power loss, all
// that was not synced. Each is taken at its worst.

#include "model/cluster/server.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// innodb_flush_log_at_trx_commit
enum class RedoFlush : std::uint8_t { each_second, synced_at_commit, written_at_commit };

RedoFlush redo_flush(const Instance& server) { return server.globals.as<RedoFlush>(Variable::flush_log_at_commit); }

/// Whether a replica's relay log and both of its positions reach the disk with every event.
bool syncs_positions(const Settings& globals) {
  return globals.number(Variable::sync_relay_log) == 1 && globals.number(Variable::sync_source_info) == 1 &&
         (globals.is_on(Variable::relay_log_info_in_table) || globals.number(Variable::sync_relay_log_info) == 1);
}

}  // namespace

void Server::before_commits() {
  if (redo_flush(instance) == RedoFlush::synced_at_commit) return flush_engine();
  if (!flushed) flushed = std::make_shared<const Store>(instance.store);
}

void Server::flush_engine() {
  flushed.reset();
  unflushed_for = 0;
  applied_when_flushed = applied_steps.size();
}

void Server::flush_after(Microseconds duration) {
  constexpr Microseconds write_back_delay = 30 * one_second;  // Linux's, for a file that nobody syncs
  // Real time passes in small steps, which add up.
  unflushed_for = (instance.served && flushed ? unflushed_for : 0) + duration;
  unsynced_for = (instance.served && binlog.synced < binlog.groups.size() ? unsynced_for : 0) + duration;
  if (unflushed_for >= std::max<std::int64_t>(instance.globals.number(Variable::flush_log_at_timeout), 1) * one_second)
    flush_engine();
  if (unsynced_for >= write_back_delay) {
    binlog.sync();
    unsynced_for = 0;
  }
}

/// Recovery commits a prepared transaction if the log has it.
void Server::recover_prepared(std::size_t surviving_groups) {
  for (auto& [name, connection] : connections) {
    if (connection.is_busy()) unanswered.insert(connection.session.running.cause.step);
    if (connection.ack_wait && connection.ack_wait->groups <= surviving_groups) finish_commit(connection);
  }
}

void Server::lose_unflushed(Halt how) {
  const bool loses_redo =
      how != Halt::clean && (redo_flush(instance) == RedoFlush::each_second ||
                             (how == Halt::power_loss && redo_flush(instance) == RedoFlush::written_at_commit));
  if (!instance.xa_transactions.empty() &&
      (loses_redo || (how == Halt::power_loss && binlog.synced < binlog.groups.size())))
    not_modelled("losing unflushed work while an XA transaction is prepared", {},
                 "set sync_binlog=1 and innodb_flush_log_at_trx_commit=1");
  if (loses_redo && applied_steps.size() > applied_when_flushed)
    not_modelled("losing what a replica has applied but not flushed", {}, "set innodb_flush_log_at_trx_commit=1 there");
  for (const StepId step : loses_redo&& flushed ? instance.store.go_back_to(*flushed) : std::vector<StepId>{})
    binlog.omissions.push_back({step, Omission::Reason::unflushed_commit});
  flush_engine();
  if (how != Halt::power_loss) return;
  GtidSet in_engine;
  for (std::size_t at = binlog.synced; at < binlog.groups.size(); ++at) {
    const Group& group = *binlog.groups[at];
    for (const Event& event : group.events) binlog.omissions.push_back({event.step, Omission::Reason::unsynced_log});
    if (group.gtid() != nullptr && !loses_redo && group.is_transactional && !unanswered.contains(group.ended_at) &&
        instance.policy.is_on(Rule::engine_keeps_gtids))
      in_engine.add(*group.gtid());
  }
  binlog.lose_unsynced();
  binlog.executed.add(in_engine);
  binlog.purged.add(in_engine);
  for (Channel& channel : channels) {
    channel.has_lost_position = channel.positioning == sql::Positioning::by_file && !syncs_positions(instance.globals);
    if (instance.globals.number(Variable::sync_relay_log) == 1) continue;
    channel.has_lost_gaps |= channel.has_gaps_to_fill();
    discard_relay_log(channel, unapplied_events);
  }
}

}  // namespace replsim
