// What a server keeps and loses when it stops and starts, and what a backup holds.

#include "model/base/text.hpp"
#include "model/cluster/administration.hpp"
#include "model/cluster/server_host.hpp"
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

void recount(Table& table) {
  table.set_next_auto_value(1);
  table.for_each([&table](const Key&, const Record& record) {
    if (record.newest.row) table.note_auto_value(record.newest.row);
  });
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
  instance.store.locks.rules = lock_rules(policy);
  for_each_table(instance.store, [&](Table& table) {
    if (table.schema().engine == Engine::memory) instance.emptied_tables.insert(table.id());
    if (table.schema().is_transactional() && !policy.is_on(Rule::counter_survives_restart)) recount(table);
  });
  binlog.base_name = globals.text("log_bin_basename");
  binlog.header_bytes = static_cast<std::uint64_t>(policy.number(Rule::log_header_bytes));
  binlog.filter = DatabaseFilter::from(globals, policy, "binlog");
  ++binlog.run;
  if (globals.is_on(Variable::log_bin)) {
    binlog.rotate(instance.clock);
  } else {
    binlog.purge_to(binlog.end().file + 1);
  }
  is_running = true;
  for (Channel& channel : channels) {
    if (globals.is_on(Variable::relay_log_recovery)) recover_relay_log(channel, network);
    if (channel.has_lost_gaps) {
      channel.receiver.error = lost_gaps_error();
    } else if (!globals.is_on(Variable::skip_replica_start)) {
      start_threads(*this, channel, {});
    }
  }
}

/// The old relay log is trusted only to fill gaps.
void Server::recover_relay_log(Channel& channel, const Network& network) {
  if (channel.has_gaps_to_fill()) {
    ServerHost host(*this, network);
    start_applier(channel, instance);
    fill_gaps(channel, host.applier_home());
    if (!std::exchange(channel.applier.running, false)) not_modelled("an error while relay_log_recovery fills gaps");
  }
  discard_relay_log(channel, incidents);
}

void Server::halt(StepId step, Halt how) {
  recover_prepared(how == Halt::power_loss ? binlog.synced : binlog.groups.size());
  for (const auto& entry : connections) {
    for (const Event& event : entry.second.log.transaction_cache)
      binlog.omissions.push_back({event.step, Omission::Reason::crash});
  }
  connections.clear();
  instance.store.forget_sessions();
  lose_unflushed(how);
  has_semi_sync_timed_out = false;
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
    channel.receiver.running = false;
    channel.receiver.stream.reset();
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
  channels.clear();
  applied_steps = {};
  flush_engine();
  restored_through = backup.taken_at;
  ++link_changes;
  binlog.reset(1, instance.clock);
  binlog.files.clear();
  binlog.restored_at = binlog.groups.size();
  binlog.executed = binlog.purged = backup.gtids;
  binlog.applied = backup.position;
  for (const auto& entry : backup.position.by_domain) binlog.domains.count_past(entry.second);
}

}  // namespace replsim
