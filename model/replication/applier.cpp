#include "model/replication/applier.hpp"

#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "model/replication/dependencies.hpp"

namespace replsim {
namespace {

/// replica_checkpoint_group: how far workers can get ahead of the oldest unfinished transaction.
constexpr std::size_t most_ahead = 512;

bool has_reached_until(const Channel& channel, const Binlog& binlog) {
  using Kind = sql::Until::Kind;
  if (!channel.applier.until || channel.applier.is_waiting()) return false;
  const StopCondition& until = *channel.applier.until;
  const Group* next = channel.relay_log.empty() ? nullptr : channel.relay_log.front().group.get();
  switch (until.kind) {
    case Kind::position: return !channel.applier.position.is_before(until.position);
    case Kind::after_gtids: return binlog.executed.contains(until.gtids);
    case Kind::domain_position: return binlog.applied.has_reached(until.domains);
    case Kind::after_gaps: return !channel.has_gaps_to_fill();
    case Kind::before_gtids: break;
  }
  return binlog.executed.intersects(until.gtids) ||
         (next != nullptr && next->gtid() != nullptr && until.gtids.contains(*next->gtid()));
}

/// UNTIL master_gtid_pos takes nothing from a domain that it does not list, or past where it has one end.
bool is_beyond_until(const Channel& channel, const Group& group) {
  const std::optional<StopCondition>& until = channel.applier.until;
  if (!until || until->kind != sql::Until::Kind::domain_position || group.domain_gtid() == nullptr) return false;
  const DomainGtid* last = until->domains.find(group.domain_gtid()->domain);
  return last == nullptr || last->sequence < group.domain_gtid()->sequence;
}

bool can_start(const Channel& channel, const RelayEntry& entry, const Binlog& binlog, Microseconds now) {
  if (entry.kind != RelayEntry::Kind::group) return true;
  if (channel.delay > 0 && now < entry.group->committed_at + channel.delay) return false;
  return entry.group->gtid() == nullptr || !binlog.owned.contains(*entry.group->gtid());
}

/// Whether a worker that waits for its turn to commit has a lock that an earlier one waits for. It must then give way.
bool blocks_earlier_worker(const Channel& channel, std::size_t at, const LockTable& locks) {
  const std::vector<Worker>& workers = channel.applier.workers;
  const SessionId own = workers[*channel.relay_log[at].worker].session.id;
  return std::any_of(channel.relay_log.begin(), channel.relay_log.begin() + static_cast<std::ptrdiff_t>(at),
                     [&](const RelayEntry& earlier) {
                       return earlier.worker && commits_before(channel, earlier, channel.relay_log[at]) &&
                              std::ranges::count(locks.blockers(workers[*earlier.worker].session.id), own) > 0;
                     });
}

bool awaits_turn(const Worker& worker) { return worker.playback && worker.playback->is_ready_to_commit(); }

bool can_move(const Channel& channel, std::size_t at, const Peer& replica, Microseconds now) {
  const RelayEntry& entry = channel.relay_log[at];
  const LockTable& locks = replica.server.store.locks;
  // A deadlock's victim pauses before it tries again, so those that its rollback woke go first.
  if (!entry.worker)
    return (entry.retries == 0 || locks.woken().empty()) && can_start(channel, entry, replica.binlog, now);
  const Worker& worker = channel.applier.workers[*entry.worker];
  if (worker.failure) return at == 0;
  if (locks.find(worker.session.id)->waiting) return false;
  return !awaits_turn(worker) || has_turn(channel, at) || blocks_earlier_worker(channel, at, locks);
}

/// The applier's position passes an entry only once all before it are applied.
void pass_applied_entries(Channel& channel) {
  for (RelayLog& log = channel.relay_log; !log.empty() && log.front().is_applied; log.pop_front())
    channel.applier.position = log.front().end;
}

void roll_back_workers(Channel& channel, const ApplierHome& home) {
  LockTable& locks = home.server.store.locks;
  for (std::size_t at = std::min(most_ahead, channel.relay_log.size()); at-- > 0;) {
    channel.relay_log[at].retries = 0;
    const std::optional<std::size_t> number = std::exchange(channel.relay_log[at].worker, std::nullopt);
    if (!number) continue;
    Worker& worker = channel.applier.workers[*number];
    if (!worker.session.transaction.unsafe_rollback_flags.empty())
      not_modelled("stopping an applier half-way through a group that cannot be rolled back");
    locks.interrupt(worker.session.id, Interruption::killed);
    if (worker.playback) work_on(channel, at, worker, home);
    locks.of(worker.session.id).interruption = Interruption::none;
    worker.failure.reset();
  }
}

/// A failure stops the applier once the workers that have earlier transactions are done.
void stop_with_failure(Channel& channel, const ApplierHome& home) {
  Applier& applier = channel.applier;
  const UnappliedEvent& stop = *(applier.stop = applier.workers[*channel.relay_log.front().worker].failure);
  home.server.error_log.push_back({stop.group->ended_at,
                                   ErrorLogLine::Level::error,
                                   {stop.error.code, "The applier stopped: " + stop.error.message}});
  roll_back_workers(channel, home);
  applier.running = false;
}

/// Returns whether the group is done with.
bool apply_group(Channel& channel, std::size_t at, const ApplierHome& home) {
  std::vector<Worker>& workers = channel.applier.workers;
  RelayEntry& entry = channel.relay_log[at];
  if (!entry.worker)
    entry.worker = static_cast<std::size_t>(std::ranges::find_if(workers, &Worker::is_idle) - workers.begin());
  Worker& worker = workers[channel.applier.latest_worker = *entry.worker];
  if (awaits_turn(worker) && !has_turn(channel, at))
    home.server.store.locks.interrupt(worker.session.id, Interruption::deadlock);
  const WorkerProgress progress = worker.failure ? WorkerProgress::failed : work_on(channel, at, worker, home);
  if (worker.is_idle()) entry.worker.reset();
  if (progress == WorkerProgress::failed && at == 0) stop_with_failure(channel, home);
  return progress == WorkerProgress::done;
}

/// Those that are written CHANNEL:ITEM for this channel or, if there are none, those that name no channel.
std::string filter_items_for(const Channel& channel, std::string_view list) {
  std::vector<std::string> own;
  std::vector<std::string> shared;
  for (const std::string_view item : split(list, ',')) {
    const std::size_t colon = item.find(':');
    if (colon == std::string_view::npos) {
      shared.emplace_back(item);
    } else if (same_word(trim(item.substr(0, colon)), channel.name)) {
      own.emplace_back(item.substr(colon + 1));
    }
  }
  return join(own.empty() ? shared : own, ",");
}

void check_parallelism(const Applier& applier, const Policy& policy) {
  if (!policy.is_on(Rule::workers_follow_logical_clock) && !applier.mode)
    not_modelled(fmt::format("parallel appliers on {}", policy.profile()));
  if (applier.keeps_commit_order && applier.splits_by_database)
    not_modelled("replica_preserve_commit_order with replica_parallel_type=DATABASE", {},
                 "a server refuses to start its applier so");
}

}  // namespace

Settings filter_options(const Channel& channel, const Instance& server) {
  Settings options = server.globals;
  for (const std::string& name : options.named_settings()) {
    const VariableInfo& variable = variable_named(name);
    if (variable.domain == VariableInfo::Domain::list && name.starts_with("replicate_"))
      options.write(variable, Value::system_text(filter_items_for(channel, options.text(name))));
  }
  for (const auto& [name, value] : channel.own_filters) options.write(variable_named(name), Value::system_text(value));
  return options;
}

ReplicaFilter filter_of(const Channel& channel, const Instance& server) {
  return {filter_options(channel, server), server.policy};
}

void start_applier(Channel& channel, Instance& server) {
  Applier& applier = channel.applier;
  applier.events_to_skip =
      std::max(server.globals.number(Variable::replica_skip_counter), std::exchange(channel.own_skip_counter, 0));
  server.globals.set(Variable::replica_skip_counter, 0);
  applier.filter = filter_of(channel, server);
  applier.keeps_commit_order = server.globals.is_on(Variable::preserve_commit_order);
  applier.splits_by_database = server.globals.is_on(Variable::parallel_by_database);
  applier.mode = has_variable(server.policy, "slave_parallel_mode")
                     ? std::optional(server.globals.as<ParallelMode>(Variable::parallel_mode))
                     : std::nullopt;
  if (applier.is_parallel()) check_parallelism(applier, server.policy);
  for (Worker& worker : applier.workers) {
    Settings& settings = worker.session.settings = server.globals;
    settings.set(Variable::autocommit, true);
    settings.set(Variable::sql_log_bin, server.globals.is_on(Variable::log_replica_updates));
    worker.session.is_applier = true;
    worker.session.user_variables.clear();
    worker.log.is_in_rows = false;
  }
  applier.running = true;
  applier.until.reset();
  applier.stop.reset();
}

void fill_gaps(Channel& channel, const ApplierHome& home) {
  while (channel.applier.running && channel.has_gaps()) {
    const std::optional<std::size_t> entry = entry_to_apply(channel, {home.server, home.binlog}, end_of_time, 0);
    if (!entry) not_modelled("waiting for a worker to fill a gap while it waits for a lock");
    apply_entry(channel, *entry, home);
  }
}

void stop_applier(Channel& channel, const ApplierHome& home) {
  if (!channel.applier.until) fill_gaps(channel, home);
  roll_back_workers(channel, home);
  channel.applier.running = false;
}

std::vector<std::size_t> entries_with_workers(const Channel& channel) {
  const Applier& applier = channel.applier;
  auto idle = static_cast<std::size_t>(std::ranges::count_if(applier.workers, &Worker::is_idle));
  bool hands_out = !applier.until && applier.events_to_skip <= 0;
  std::vector<std::size_t> entries;
  for (std::size_t at = 0; at < std::min(most_ahead, channel.relay_log.size()); ++at) {
    const RelayEntry& entry = channel.relay_log[at];
    if (entry.is_applied) continue;
    if (entry.worker) {
      entries.push_back(at);
      hands_out &= !applier.workers[*entry.worker].failure;
    } else if (at == 0 || (hands_out && idle > 0 && is_independent(channel, at))) {
      entries.push_back(at);
      --idle;
    } else {
      // By database or domain, it joins a worker's queue. By logical clock, nothing behind it is handed out.
      hands_out &= applier.splits_by_database || applier.mode;
    }
    hands_out &= entry.kind == RelayEntry::Kind::group;
  }
  return entries;
}

std::optional<std::size_t> entry_to_apply(const Channel& channel, const Peer& replica, Microseconds now,
                                          std::size_t worker) {
  if (!channel.applier.running) return std::nullopt;
  if (worker <= 1 && (has_reached_until(channel, replica.binlog) ||
                      (!channel.relay_log.empty() && can_move(channel, 0, replica, now))))
    return 0;
  if (!channel.applier.is_parallel()) return std::nullopt;
  const std::vector<std::size_t> entries = entries_with_workers(channel);
  for (std::size_t rank = 1; rank < entries.size(); ++rank) {
    if ((worker == 0 || worker == rank + 1) && can_move(channel, entries[rank], replica, now)) return entries[rank];
  }
  return std::nullopt;
}

void apply_entry(Channel& channel, std::size_t at, const ApplierHome& home) {
  if (has_reached_until(channel, home.binlog)) {
    if (channel.applier.until->kind == sql::Until::Kind::domain_position)
      channel.receiver = {.held = channel.receiver.held, .position = channel.applier.position};
    return stop_applier(channel, home);
  }
  RelayEntry& entry = channel.relay_log[at];
  const bool is_wanted = !entry.group || !is_beyond_until(channel, *entry.group);
  if (entry.kind == RelayEntry::Kind::source_restart)
    drop_applier_temporary_tables(channel, home, home.server.policy.is_on(Rule::applier_logs_lost_temporaries));
  if (entry.kind == RelayEntry::Kind::group && is_wanted && !apply_group(channel, at, home)) return;
  const DomainGtid* gtid = entry.group && is_wanted ? entry.group->domain_gtid() : nullptr;
  if (gtid != nullptr && home.server.policy.is_on(Rule::domain_gtids) && !is_ignored_duplicate(*entry.group, home)) {
    home.binlog.applied.set(*gtid);
    home.binlog.domains.count_past(*gtid);
  }
  entry.is_applied = true;
  pass_applied_entries(channel);
}

}  // namespace replsim
