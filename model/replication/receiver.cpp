#include "model/replication/receiver.hpp"

#include "model/binlog/codec/group_encoder.hpp"
#include "model/exec/ddl/accounts.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using sql::Positioning;

bool has_domains(const Peer& peer) { return peer.server.policy.is_on(Rule::domain_gtids); }

/// A receiver logs in as a client does, and so needs the plugin of the account that it uses.
void check_login(const Channel& channel, const Instance& source, const Instance& replica) {
  const Accounts& accounts = source.store.catalog().accounts;
  const auto own =
      std::ranges::find_if(accounts, [&channel](const auto& entry) { return entry.first.user == channel.user; });
  const std::string plugin =
      own == accounts.end() || own->second.plugin.empty() ? default_plugin(source.globals) : own->second.plugin;
  if (plugin == "caching_sha2_password" &&
      replica.policy.inventory().find(Inventory::Section::plugins, plugin) == nullptr)
    fail(ErrorCode::auth_plugin_missing,
         "The account {} has the authentication plugin {}, which this release cannot load", channel.user, plugin);
}

void check_compatible(const Channel& channel, const Peer& source, const Peer& replica) {
  const Settings& theirs = source.server.globals;
  const Settings& ours = replica.server.globals;
  // A replica of the same product takes the events of the next generation one by one, until it meets one that stops it.
  const bool is_rollback = source.server.policy.product() == replica.server.policy.product() &&
                           has_variable(replica.server.policy, "gtid_mode");
  if (!reads_whole_log(replica.server.policy, source.server.policy) && !is_rollback)
    not_modelled(
        fmt::format("replication from {} to {}", source.server.policy.profile(), replica.server.policy.profile()));
  check_login(channel, source.server, replica.server);
  if (theirs.number(Variable::server_id) == ours.number(Variable::server_id) &&
      !ours.is_on(Variable::replicate_same_server_id))
    fail(ErrorCode::receiver_fatal, "The source and the replica have the same server_id");
  if (source.server.policy.is_on(Rule::replicas_are_known_by_uuid) &&
      replica.server.policy.is_on(Rule::replicas_are_known_by_uuid) && source.server.uuid == replica.server.uuid)
    fail(ErrorCode::receiver_fatal, ErrorCause::same_server_uuid,
         "The source and the replica have the same server_uuid");
  const auto [lower, higher] = std::minmax({theirs.gtid_mode(), ours.gtid_mode()});
  if (!has_domains(replica) &&
      (higher == GtidMode::on
           ? lower < GtidMode::on_permissive && (lower == GtidMode::off || ours.gtid_mode() == GtidMode::on)
           : higher == GtidMode::on_permissive && ours.gtid_mode() == GtidMode::off))
    fail(ErrorCode::receiver_fatal, "The source's gtid_mode does not fit the replica's");
  if (channel.positioning == Positioning::auto_position && theirs.gtid_mode() != GtidMode::on)
    fail(ErrorCode::receiver_fatal, "Auto-positioning needs gtid_mode=ON on the source");
}

/// Under UNTIL master_gtid_pos, a replica may be ahead of its source in a domain from which it wants nothing more.
DomainPosition start_position(const Channel& channel, const Binlog& source) {
  DomainPosition position = channel.receiver.received;
  const std::optional<StopCondition>& until = channel.applier.until;
  if (!until || !channel.applier.running || until->kind != sql::Until::Kind::domain_position) return position;
  for (const auto& [domain, latest] : source.domains.latest().by_domain) {
    const DomainGtid* own = position.find(domain);
    const DomainGtid* last = until->domains.find(domain);
    if (own != nullptr && own->sequence > latest.sequence && (last == nullptr || last->sequence <= own->sequence))
      position.set(latest);
  }
  return position;
}

DumpRequest request_of(const Channel& channel, const Peer& source, const Peer& replica) {
  if (channel.positioning == Positioning::auto_position) {
    GtidSet has = replica.binlog.executed;
    has.add(channel.receiver.retrieved);
    return has;
  }
  const Settings& globals = replica.server.globals;
  if (channel.uses_domains() && has_domains(source))
    return DomainRequest{start_position(channel, source.binlog), globals.is_on(Variable::gtid_strict_mode),
                         globals.is_on(Variable::gtid_ignore_duplicates)};
  return FileRequest{channel.log_base, channel.receiver.position};
}

bool is_sent(DumpThread& dump_thread, const Group& group, const Channel& channel, const Peer& source,
             const Peer& replica) {
  if (const DomainGtid* gtid = group.domain_gtid()) return !is_before_start(dump_thread, *gtid, source.binlog);
  if (has_domains(replica)) return true;
  const GtidMode mode = replica.server.globals.gtid_mode();
  if (group.gtid() == nullptr ? mode == GtidMode::on || channel.positioning == Positioning::auto_position
                              : mode == GtidMode::off) {
    fail(ErrorCode::source_log_unreadable,
         "The source's log has a transaction {} a GTID, which the replica's gtid_mode forbids",
         group.gtid() == nullptr ? "without" : "with");
  }
  return group.gtid() == nullptr || !dump_thread.unwanted.contains(*group.gtid());
}

/// A replica reads an event of up to binlog_row_event_max_size whatever its limit.
void check_fits_packet(const Group& group, const Settings& replica) {
  const auto limit = std::max(replica.as<std::uint64_t>(Variable::replica_max_allowed_packet),
                              replica.as<std::uint64_t>(Variable::binlog_row_event_max_size));
  const auto is_too_large = [limit](const Event& event) { return payload_bytes(event) > limit; };
  if (std::ranges::any_of(group.events, is_too_large))
    not_modelled("an event that is larger than replica_max_allowed_packet");
}

/// Of an opaque group, a replica is sent only the transactions that it lacks.
GroupPtr wanted_part(const GroupPtr& group, const DumpThread& dump_thread) {
  GtidSet wanted = group->gtid() != nullptr ? group->stands_for.without(dump_thread.unwanted) : GtidSet{};
  if (wanted.empty()) return group;
  auto part = std::make_shared<Group>(*group);
  part->id = wanted.first().value();
  part->stands_for = std::move(wanted);
  return part;
}

/// A semi-synchronous MariaDB replica in strict mode takes its own transactions if they are newer than its log, so that
/// a former primary regains what its recovery cut off.
bool takes_back(const Group& group, const Channel& channel, const Peer& replica) {
  const DomainGtid* gtid = group.domain_gtid();
  const Settings& globals = replica.server.globals;
  if (gtid == nullptr || !channel.uses_domains() || !globals.is_on(Variable::semi_sync_replica) ||
      !globals.is_on(Variable::gtid_strict_mode))
    return false;
  const DomainGtid* latest = replica.binlog.domains.latest().find(gtid->domain);
  return latest == nullptr || latest->sequence < gtid->sequence;
}

std::optional<UnappliedEvent::Kind> reason_to_discard(const Group& group, const Channel& channel, const Peer& replica) {
  if (is_own_group(group, channel, replica)) return UnappliedEvent::Kind::own_server_id;
  if (std::ranges::count(channel.ignored_ids, group.server_id) > 0) return UnappliedEvent::Kind::ignored_server_id;
  return std::nullopt;
}

/// The GTID of a discarded group counts as applied only if nothing later in its domain arrives first.
void forget_discarded(RelayLog& relay_log, std::uint32_t domain) {
  for (auto entry = relay_log.rbegin(); entry != relay_log.rend() && entry->kind != RelayEntry::Kind::group; ++entry) {
    if (entry->group && entry->group->domain_gtid() != nullptr && entry->group->domain_gtid()->domain == domain)
      *entry = {RelayEntry::Kind::position, nullptr, {}, entry->end};
  }
}

void save_position(Receiver& receiver) {
  receiver.dump_thread->saved = receiver.position;
  receiver.dump_thread->saved_group = receiver.dump_thread->next_group;
}

void move_to(Channel& channel, const Binlog& log) {
  Receiver& receiver = channel.receiver;
  const LogFile& file = *log.find_file(receiver.dump_thread->file);
  receiver.position = {file.number, log.offset_of(file, receiver.dump_thread->next_group)};
  const bool has_restarted = receiver.meets_restart(file.run);
  if (!has_restarted && !channel.relay_log.empty() && channel.relay_log.back().kind == RelayEntry::Kind::position)
    channel.relay_log.pop_back();
  channel.relay_log.push_back(
      {has_restarted ? RelayEntry::Kind::source_restart : RelayEntry::Kind::position, nullptr, {}, receiver.position});
}

}  // namespace

void stop_receiver(Receiver& receiver, Condition error) {
  receiver.error = std::move(error);
  receiver.running = false;
  receiver.dump_thread.reset();
}

void connect(Channel& channel, const Peer& source, const Peer& replica) {
  try {
    check_compatible(channel, source, replica);
    channel.receiver.dump_thread = start_dump_thread(request_of(channel, source, replica), source);
  } catch (const SqlError& error) {
    return stop_receiver(channel.receiver, replica.server.policy.shown(error.condition()));
  }
  channel.receiver.error = {};
  channel.receiver.acknowledges = replica.server.globals.is_on(Variable::semi_sync_replica);
  channel.receiver.source_id = source.server.globals.as<std::uint32_t>(Variable::server_id);
  channel.log_base = source.binlog.base_name;
  move_to(channel, source.binlog);
  save_position(channel.receiver);
}

bool is_own_group(const Group& group, const Channel& channel, const Peer& replica) {
  const Settings& globals = replica.server.globals;
  return group.server_id == globals.number(Variable::server_id) && !globals.is_on(Variable::replicate_same_server_id) &&
         !takes_back(group, channel, replica);
}

bool reads_whole_log(const Policy& replica, const Policy& source) {
  return source.number(Rule::log_generation) <= replica.number(Rule::newest_log_read);
}

bool is_stranded(const Channel& channel, const Binlog& source) {
  return channel.receiver.dump_thread && channel.receiver.dump_thread->resets != source.resets;
}

void fetch_next(Channel& channel, const Peer& source, const Peer& replica, UnappliedEvents& unapplied_events) {
  Receiver& receiver = channel.receiver;
  DumpThread& dump_thread = *receiver.dump_thread;
  receiver.partial_bytes = 0;
  if (dump_thread.next_group == source.binlog.end_of(*source.binlog.find_file(dump_thread.file))) {
    dump_thread.next_group = source.binlog.find_file(++dump_thread.file)->first_group;
    move_to(channel, source.binlog);
    return save_position(receiver);
  }
  const GroupRef origin{channel.source, static_cast<std::uint32_t>(dump_thread.next_group)};
  const GroupPtr group = wanted_part(source.binlog.groups[dump_thread.next_group++], dump_thread);
  try {
    if (!is_sent(dump_thread, *group, channel, source, replica)) return move_to(channel, source.binlog);
  } catch (const SqlError& error) {
    return stop_receiver(receiver, replica.server.policy.shown(error.condition()));
  }
  check_fits_packet(*group, replica.server.globals);
  receiver.position = {dump_thread.file, group->end_offset};
  const std::optional<UnappliedEvent::Kind> reason = reason_to_discard(*group, channel, replica);
  if (reason) unapplied_events.push_back({*reason, {}, group, origin});
  if (!reason && group->gtid() != nullptr) receiver.retrieved.add(*group->gtid());
  if (!reason) receiver.retrieved.add(group->stands_for);
  if (group->domain_gtid() != nullptr) receiver.received.set(*group->domain_gtid());
  if (group->domain_gtid() != nullptr && !reason) forget_discarded(channel.relay_log, group->domain_gtid()->domain);
  channel.relay_log.push_back(
      {reason ? RelayEntry::Kind::discarded : RelayEntry::Kind::group, group, origin, receiver.position});
}

bool fetch_half(Channel& channel, const Binlog& source) {
  const std::optional<DumpThread>& dump_thread = channel.receiver.dump_thread;
  if (!dump_thread || !has_more(*dump_thread, source) ||
      dump_thread->next_group == source.end_of(*source.find_file(dump_thread->file)))
    return false;
  const std::vector<FileEvent> events = file_events(*source.groups[dump_thread->next_group]);
  channel.receiver.partial_bytes = 0;
  for (const FileEvent& event : std::span(events).first(events.size() / 2))
    channel.receiver.partial_bytes += event.bytes;
  return true;
}

void discard_relay_log(Channel& channel, UnappliedEvents& unapplied_events) {
  for (const RelayEntry& entry : channel.relay_log) {
    if (entry.kind == RelayEntry::Kind::group && !entry.is_applied)
      unapplied_events.push_back({UnappliedEvent::Kind::relay_log_discarded, {}, entry.group, entry.origin});
  }
  channel.relay_log.clear();
  channel.receiver.retrieved = {};
  channel.receiver.partial_bytes = 0;
  channel.receiver.position = channel.applier.position;
  if (channel.applier.position.file == 0) channel.log_base.clear();
}

std::size_t groups_behind(const Channel& channel, const Peer& source, const Peer& replica) {
  const auto queued = [](const Channel& one) {
    return static_cast<std::size_t>(std::ranges::count_if(one.relay_log, [](const RelayEntry& entry) {
      return entry.kind == RelayEntry::Kind::group && !entry.is_applied;
    }));
  };
  if (channel.receiver.dump_thread && !has_more(*channel.receiver.dump_thread, source.binlog)) return queued(channel);
  Channel trial = channel;
  if (!trial.receiver.dump_thread) connect(trial, source, replica);
  if (!trial.receiver.dump_thread) return queued(channel) + 1;  // it would be refused, so it has not got all
  for (UnappliedEvents unused; trial.receiver.dump_thread && has_more(*trial.receiver.dump_thread, source.binlog);)
    fetch_next(trial, source, replica, unused);
  return queued(trial);
}

}  // namespace replsim
