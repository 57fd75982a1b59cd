// What a server keeps and loses when it stops and starts, and what a backup holds.

#include "model/base/text.hpp"
#include "model/cluster/administration.hpp"
#include "model/cluster/server_host.hpp"
#include "model/exec/ddl/events.hpp"
#include "model/exec/ddl/storage_limits.hpp"
#include "model/exec/dml/plan_cache.hpp"
#include "model/exec/system/grant_tables.hpp"
#include "model/exec/system/time_zones.hpp"
#include "model/exec/xa.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

LockRules lock_rules(const Policy& policy) {
  return {policy.is_on(Rule::range_ends_at_gap),           policy.is_on(Rule::unique_hit_locks_gap),
          policy.is_on(Rule::next_key_reuses_record_lock), policy.is_on(Rule::upgrade_passes_waiters),
          policy.is_on(Rule::own_rows_need_no_lock),       policy.is_on(Rule::undone_insert_locks_gap),
          policy.is_on(Rule::key_check_locks_gap),         policy.is_on(Rule::upsert_locks_unique_gaps),
          policy.is_on(Rule::victim_from_whole_cycle)};
}

void check_can_open(const Policy& writer, const Policy& reader) {
  if (!reader.opens_data_of(writer))
    not_modelled(fmt::format("opening the data of {} with {}", writer.profile(), reader.profile()));
}

template <typename Visit>
void for_each_table(Store& store, Visit visit) {
  for (const auto& entry : store.tables()) visit(store.table(entry.first));
}

/// After a crash the receiver asks again for all that came after the position it last saved, though its relay log has
/// that.
void rewind_receiver(Channel& channel, const Instance& server) {
  constexpr std::size_t events_in_small_group = 5;
  const std::optional<DumpThread>& dump_thread = channel.receiver.dump_thread;
  const auto period = server.globals.as<std::size_t>(Variable::sync_source_info);
  if (!dump_thread || channel.positioning != sql::Positioning::by_file || period == 1 ||
      !server.policy.is_on(Rule::crash_rewinds_receiver))
    return;
  if (period > 0 && (dump_thread->next_group - dump_thread->saved_group) * events_in_small_group >= period &&
      !server.globals.is_on(Variable::relay_log_recovery))
    not_modelled("after which event a crashed replica had last saved its position", {}, "set relay_log_recovery=ON");
  channel.receiver.position = dump_thread->saved;
}

}  // namespace

void Server::start(const Configuration& configured, const Network& network) {
  check_can_open(instance.policy, configured.policy);
  configuration = configured;
  const Policy& policy = instance.policy = configured.policy;
  Settings& globals = instance.globals = configured.options;
  for (const auto& [name, value] : instance.persisted) globals.write(variable_named(name), value);
  if (globals.gtid_mode() == GtidMode::on) globals.set(Variable::enforce_gtid_consistency, 1);
  instance.uuid = lower(globals.text("server_uuid"));
  instance.data_files = configured.data_files;
  instance.started_at = instance.world_time;
  if (instance.served) show_address();
  instance.time_zones.clear();
  if (const TimeZone wanted = globals.zone(); wanted.named()) {
    const std::optional<TimeZone> zone = find_time_zone(instance, wanted.name());
    if (!zone)
      throw Refusal(fmt::format("{} cannot start with the time zone {}, which its mysql.time_zone tables lack",
                                instance.name, wanted.name()),
                    {}, "give an offset such as '+00:00', or fill the tables and then .restart it with this option");
    globals.set_zone(*zone);
  }
  read_grant_tables(instance, {.route = Route::restart});
  instance.store.locks.rules = lock_rules(policy);
  instance.plans = std::make_shared<PlanCache>();
  for_each_table(instance.store, [&](Table& table) {
    if (table.schema().engine == Engine::memory) instance.emptied_tables.insert(table.id());
    size_memory_table(table, globals, policy);
    if (table.schema().is_transactional() && !policy.is_on(Rule::counter_survives_restart)) table.recount_auto_value();
  });
  if (!binlog.files.empty() && globals.is_on(Variable::log_bin) && binlog.base_name != globals.text("log_bin_basename"))
    not_modelled("a restart with another name for the binary log");
  binlog.base_name = globals.text("log_bin_basename");

  binlog.filter = DatabaseFilter::from(globals, policy, "binlog");
  ++binlog.run;
  if (globals.is_on(Variable::log_bin)) {
    binlog.rotate(instance);
  } else {
    binlog.purge_to(binlog.end().file + 1);
  }
  is_running = true;
  expire_logs(network);
  reschedule_events(instance);
  for (Channel& channel : channels) {
    if (globals.is_on(Variable::relay_log_recovery)) recover_relay_log(channel, network);
    if (std::exchange(channel.has_lost_position, false) && !globals.is_on(Variable::relay_log_recovery) &&
        !channel.has_lost_gaps)
      not_modelled("where a replica that follows by file position resumes after a power loss", {},
                   "start it with relay_log_recovery=ON, or use GTIDs");
    if (channel.has_lost_gaps) {
      channel.receiver.error = lost_gaps_error();
    } else if (!globals.is_on(Variable::skip_replica_start)) {
      start_threads(*this, channel, {});
    }
  }
}

void Server::rotate_log(const Network& network) {
  if (binlog.files.empty()) return;
  binlog.rotate(instance);
  expire_logs(network);
}

void Server::rotate_full_log(const Network& network) {
  if (binlog.end().offset >= instance.globals.as<std::uint64_t>(Variable::max_binlog_size)) rotate_log(network);
}

/// A file that a connected replica is still reading stays.
void Server::expire_logs(const Network& network) {
  const Microseconds age = instance.globals.number(Variable::binlog_expire_seconds) * one_second;
  if (binlog.files.empty() || age == 0 || !instance.globals.is_on(Variable::binlog_expire_auto_purge)) return;
  const auto kept = std::find_if(binlog.files.begin(), binlog.files.end() - 1,
                                 [&](const LogFile& file) { return file.last_written >= instance.clock - age; });
  if (kept == binlog.files.begin()) return;
  binlog.purge_to(std::min(kept->number, network.oldest_file_in_use(id).value_or(kept->number)));
  binlog.expired_through = binlog.first_kept();
}

/// The old relay log is trusted only to fill gaps.
void Server::recover_relay_log(Channel& channel, const Network& network) {
  if (channel.has_gaps_to_fill()) {
    ServerHost host(*this, network);
    start_applier(channel, instance);
    fill_gaps(channel, host.applier_home());
    if (!std::exchange(channel.applier.running, false)) not_modelled("an error while relay_log_recovery fills gaps");
  }
  discard_relay_log(channel, unapplied_events);
}

void Server::halt(StepId step, Halt how) {
  recover_prepared(how == Halt::power_loss ? binlog.synced : binlog.groups.size());
  for (const auto& entry : connections) {
    for (const Event& event : entry.second.log.transaction_cache)
      binlog.omissions.push_back({event.step, Omission::Reason::crash});
  }
  for (auto& entry : connections) leave_xa(instance, entry.second.session);
  for (Channel& channel : channels) {
    for (Worker& worker : channel.applier.workers) leave_xa(instance, worker.session);
  }
  for (auto& entry : instance.xa_transactions) entry.second.unsafe_rollback_flags = {};
  connections.clear();
  lock_waiters.clear();
  other_waiters.clear();
  killed.clear();
  is_shutting_down = false;
  instance.store.forget_sessions(true);
  instance.next_sequence_values.clear();
  lose_unflushed(how);
  if (how == Halt::clean && !binlog.files.empty()) binlog.files.back().has_stop_event = true;
  binlog.has_semi_sync_timed_out = false;
  instance.named_locks.clear();
  instance.event_waits.clear();
  binlog.owned.clear();
  for_each_table(instance.store, [&](Table& table) {
    if (table.schema().engine == Engine::memory)
      instance.store.rebuild(table, table.shared_schema(), {step, Route::restart});
  });
  for (Channel& channel : channels) {
    channel.applier = {
        .held = channel.applier.held, .position = channel.applier.position, .filter = channel.applier.filter};
    set_workers(channel.applier, 1);
    for (RelayEntry& entry : channel.relay_log) entry.worker.reset();
    channel.own_filters.clear();
    if (how != Halt::clean) rewind_receiver(channel, instance);
    channel.receiver.running = false;
    channel.receiver.dump_thread.reset();
    channel.receiver.error = {};
  }
  is_running = false;
}

Backup Server::back_up(StepId step) const {
  Backup backup{instance.policy, instance.store, binlog.executed, binlog.applied, step};
  backup.store.forget_sessions();
  for (const auto& entry : binlog.domains.latest().by_domain) backup.position.set(entry.second);
  return backup;
}

void Server::restore(const Backup& backup) {
  check_can_open(backup.policy, instance.policy);
  instance.store = backup.store;
  instance.emptied_tables.clear();
  instance.xa_transactions.clear();
  channels.clear();
  hostless_channels.clear();
  applied_steps = {};
  flush_engine();
  restored_through = backup.taken_at;
  ++link_changes;
  binlog.reset(1, instance);
  binlog.files.clear();
  binlog.restored_at = binlog.groups.size();
  binlog.executed = binlog.purged = backup.gtids;
  binlog.applied = backup.position;
  for (const auto& entry : backup.position.by_domain) binlog.domains.count_past(entry.second);
}

}  // namespace replsim
