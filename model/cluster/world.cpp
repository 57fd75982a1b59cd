#include "model/cluster/world.hpp"

#include "model/base/text.hpp"
#include "model/cluster/administration.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

constexpr Microseconds time_per_statement = 1000;
constexpr Microseconds connect_retry = 60 * one_second;

}  // namespace

Server& World::edit(ServerId id) {
  Server& host = servers_[id].edit();
  ++host.revision;
  host.instance.world_time = clock_;
  return host;
}

ServerId World::add_server(std::string name, const Configuration& configuration) {
  const ServerId id = server_count();
  names_.edit()[lower(name)] = id;
  servers_.emplace_back(Server(id, std::move(name), configuration));
  step(StartServer{id, std::make_shared<const Configuration>(configuration)});
  return id;
}

ServerId World::server_named(std::string_view name) const {
  constexpr std::size_t most_listed = 20;
  if (const auto found = names_->find(lower(name)); found != names_->end()) return found->second;
  std::vector<std::string> names;
  for (ServerId id = 0; id < server_count() && id < most_listed; ++id) names.push_back(name_of(id));
  throw Refusal(fmt::format("unknown server {}", name), name,
                "the servers are: " + join(names, ", ") + (server_count() > most_listed ? "..." : ""));
}

bool World::has_log_offset(std::uint64_t offset) const {
  for (ServerId id = 0; id < server_count(); ++id) {
    const Binlog& log = server(id).binlog;
    for (std::size_t at = 0; at < log.groups.size(); ++at) {
      if (log.groups[at]->end_offset == offset) return true;
    }
  }
  return false;
}

std::optional<std::uint32_t> World::oldest_file_in_use(ServerId id) const {
  std::optional<std::uint32_t> oldest;
  for (const Cow<Server>& replica : servers_) {
    for (const Channel& channel : replica->channels) {
      if (channel.source != id || !channel.receiver.dump_thread || is_stranded(channel, server(id).binlog)) continue;
      oldest = std::min(oldest.value_or(channel.receiver.dump_thread->file), channel.receiver.dump_thread->file);
    }
  }
  return oldest;
}

void World::link(ServerId source, ServerId replica, std::string channel, bool by_file, StepId step) {
  Server& host = edit(replica);
  try {
    check_can_add_channel(host, channel);
  } catch (const SqlError& error) {
    throw Refusal(
        fmt::format("{} answers with error {}: {}", host.instance.name, error.condition().number(), error.what()));
  }
  Channel& added = add_channel(host, std::move(channel), source);
  added.pointed_at = step;
  added.user = "root";
  added.password.reset();
  if (by_file || (!added.uses_domains() && host.instance.globals.gtid_mode() != GtidMode::on)) {
    added.positioning = sql::Positioning::by_file;
    added.log_base = server(source).binlog.base_name;
    added.receiver.position = added.applier.position = server(source).binlog.end();
  } else if (!added.uses_domains()) {
    added.positioning = sql::Positioning::auto_position;
  }
  start_threads(host, added, {});
  ++link_changes_;
}

void World::unlink(ServerId replica) {
  edit(replica).channels.clear();
  ++link_changes_;
}

bool World::has_replicas(ServerId id) const {
  return std::ranges::any_of(servers_, [id](const Cow<Server>& other) {
    return std::ranges::count(other->channels, id, &Channel::source) > 0;
  });
}

void World::set_cut(ServerId source, ServerId replica, bool is_cut) {
  if (is_cut) {
    cuts_.emplace(source, replica);
  } else {
    cuts_.erase({source, replica});
  }
}

bool World::is_reachable(ServerId source, ServerId replica) const {
  return server(source).is_running && !cuts_.contains({source, replica});
}

void World::set_held(const ReplicationAction& thread, bool held) {
  Channel& channel = edit(thread.replica).channels[thread.channel];
  (thread.kind == ReplicationAction::Kind::fetch ? channel.receiver.held : channel.applier.held) = held;
}

sql::Dialect World::dialect(ClientRef client) {
  Server& host = edit(client.server);
  return dialect_of(host.instance, host.connection(client.connection).session);
}

void World::drop_privileges(ClientRef client) {
  edit(client.server).connection(client.connection).session.is_privileged = false;
}

void World::set_held(ClientRef client, bool held) {
  edit(client.server).connection(client.connection).session.rollback_hold =
      held ? RollbackHold::wanted : RollbackHold::none;
}

void World::set_clock_ahead(ServerId id, Microseconds error) {
  Instance& server = edit(id).instance;
  server.clock += error - std::exchange(server.clock_error, error);
}

StepResult World::apply(Action action) {
  try {
    return std::visit([this](auto& one) { return step(std::move(one)); }, action);
  } catch (const Refusal& refusal) {
    return StepResult(refusal);
  }
}

StepResult World::step(RunStatement action) {
  if (!is_served()) clock_ += time_per_statement;
  Server& host = edit(action.client.server);
  if (host.binlog.has_semi_sync_timed_out && has_acknowledgements(host.id, host.binlog.groups.size()))
    host.binlog.has_semi_sync_timed_out = false;
  host.submit(action.client.connection, std::move(action.statement), action.step);
  if (action.local_file)
    host.connection(action.client.connection).session.running.local_file = std::move(action.local_file);
  return step(ResumeStatement{action.client});
}

StepResult World::step(ReplayBinlog action) {
  const auto* source = std::get_if<ServerId>(&action.source);
  Replay dump = source != nullptr
                    ? Replay(*source, server(*source).instance, server(*source).binlog, std::move(action.options))
                    : Replay(std::get<RealLog>(action.source), std::move(action.options));
  edit(action.client.server).submit(action.client.connection, std::move(dump), action.step);
  return step(ResumeStatement{action.client});
}

StepResult World::step(const ResumeStatement& action) {
  const ClientRef client = action.client;
  Server& host = edit(client.server);
  host.instance.clock = std::max(host.instance.clock + 1, clock_ + host.instance.clock_error);
  const std::uint32_t links = host.link_changes;
  const std::pair standing{host.administered, host.instance.globals.is_on(Variable::read_only)};
  Connection& waiter = host.connection(client.connection);
  host.lock_waiters.erase(waiter.session.id);
  host.other_waiters.erase(waiter.session.id);
  host.instance.store.locks.note_running(waiter.session.id);
  std::optional<Outcome> outcome = host.resume(waiter, *this);
  if (host.link_changes != links) ++link_changes_;
  if (is_served() && standing != std::pair{host.administered, host.instance.globals.is_on(Variable::read_only)})
    follow_roles(client.server, waiter.session.running.cause.step);
  has_had_events_ |= host.instance.store.catalog().has_had_events;
  if (outcome) return StepResult(std::move(*outcome));
  (waiter.session.running.wait == WaitReason::lock ? host.lock_waiters : host.other_waiters)
      .emplace(waiter.session.id, client.connection);
  waiter.waiting_since = waited_;
  waiter.wait_number = ++waits_;
  if (awaits_replication(client)) ++replication_waits_;
  return StepResult(waiter.session.running.wait);
}

const Connection& World::connection(ClientRef client) const {
  return server(client.server).connections.find(client.connection)->second;
}

const Connection* World::find_connection(ClientRef client) const {
  const auto& connections = server(client.server).connections;
  const auto found = connections.find(client.connection);
  return found == connections.end() ? nullptr : &found->second;
}

std::vector<ClientRef> World::resumable_clients() const {
  std::vector<ClientRef> clients;
  for (const Cow<Server>& host : servers_) {
    const auto consider = [&](std::string_view name) {
      if (can_resume({host->id, name})) clients.push_back({host->id, name});
    };
    for (const SessionId session : host->instance.store.locks.woken()) {
      if (const auto waiter = host->lock_waiters.find(session); waiter != host->lock_waiters.end())
        consider(waiter->second);
    }
    for (const auto& waiter : host->other_waiters) consider(waiter.second);
  }
  return clients;
}

bool World::awaits_replication(ClientRef client) const {
  const auto& waits = server(client.server).instance.event_waits;
  const auto wait = waits.find(connection(client).session.id);
  return wait != waits.end() && wait->second.awaited && wait->second.awaited->kind != Awaited::Kind::named_lock &&
         wait->second.awaited->timeout;
}

void World::interrupt(ClientRef client, Interruption why) {
  Server& host = edit(client.server);
  host.interrupt(host.connection(client.connection).session, why);
}

void World::abandon_statement(ClientRef client) {
  edit(client.server).unanswered.insert(connection(client).session.running.cause.step);
  set_held(client, false);
  do interrupt(client, Interruption::killed);
  while (step(ResumeStatement{client}).status() == StepResult::Status::blocked);
}

StepResult World::step(const CloseConnection& action) {
  edit(action.client.server).disconnect(action.client.connection, action.step, *this);
  return {};
}

std::optional<std::size_t> World::entry_for(const ReplicationAction& apply) const {
  const Server& replica = server(apply.replica);
  const Channel& channel = replica.channels[apply.channel];
  // Without a delay it leaves the clock alone, which another thread may be moving.
  return entry_to_apply(channel, replica.peer(), channel.delay > 0 ? clock_ : 0, apply.worker);
}

bool World::is_possible(const ReplicationAction& action) const {
  if (action.kind == ReplicationAction::Kind::apply) return entry_for(action).has_value();
  const Channel& channel = server(action.replica).channels[action.channel];
  const Receiver& receiver = channel.receiver;
  if (!receiver.running) return false;
  if (!may_connect(channel, action.replica)) return receiver.error.code != ErrorCode::cannot_connect;
  if (!receiver.dump_thread) return receiver.retries_at == 0 || clock_ >= receiver.retries_at;
  return has_more(*receiver.dump_thread, server(channel.source).binlog);
}

bool World::may_connect(const Channel& channel, ServerId replica) const {
  return !channel.is_astray && is_reachable(channel.source, replica);
}

bool World::receive_half(const ReplicationAction& fetch) {
  Channel& channel = edit(fetch.replica).channels[fetch.channel];
  return may_connect(channel, fetch.replica) && fetch_half(channel, server(channel.source).binlog);
}

bool World::is_held(const ReplicationAction& thread) const {
  const Channel& channel = server(thread.replica).channels[thread.channel];
  return thread.kind == ReplicationAction::Kind::fetch ? channel.receiver.held : channel.applier.held;
}

StepResult World::step(const ReplicationAction& action) {
  Server& replica = servers_[action.replica].edit();
  ++replica.revision;
  if (!is_served()) return replicate(replica, action);
  // A served fleet goes on, with that thread stopped.
  Channel& channel = replica.channels[action.channel];
  const bool applies = action.kind == ReplicationAction::Kind::apply;
  const std::size_t entry = applies ? entry_for(action).value() : 0;
  try {
    return replicate(replica, action);
  } catch (const Refusal& refusal) {
    const Condition error{ErrorCode::not_supported_yet, refusal.what()};
    if (applies) replica.abandon_applier(channel, entry, error);
    if (!applies) stop_receiver(channel.receiver, error);
    return {};
  }
}

StepResult World::replicate(Server& replica, const ReplicationAction& action) {
  Channel& channel = replica.channels[action.channel];
  if (action.kind == ReplicationAction::Kind::fetch) {
    fetch(replica, channel);
    return {};
  }
  replica.apply(action.channel, entry_for(action).value(), *this);
  Worker& worker = channel.applier.workers[channel.applier.latest_worker];
  if (worker.is_idle()) return {};
  worker.waiting_since = waited_;
  ++waits_;
  return StepResult(worker.session.running.wait);
}

void World::fetch(Server& replica, Channel& channel) {
  Receiver& receiver = channel.receiver;
  receiver.retries_at = 0;
  if (channel.password && channel.user.empty()) {
    stop_receiver(receiver, replica.instance.policy.shown(
                                {ErrorCode::receiver_fatal, "The channel has no user to log in to its source as"}));
  } else if (!may_connect(channel, replica.id)) {
    receiver.dump_thread.reset();
    receiver.error = {ErrorCode::cannot_connect,
                      "Cannot connect to " + (channel.is_astray ? fmt::format("{}:{}", channel.host, channel.port)
                                                                : name_of(channel.source))};
  } else if (receiver.dump_thread) {
    fetch_next(channel, peer(channel.source), replica.peer(), replica.unapplied_events);
  } else if (const std::optional<Condition> refusal = refusal_of_receiver(server(channel.source).instance, channel)) {
    receiver.error = replica.instance.policy.shown(*refusal);
    receiver.retries_at = clock_ + connect_retry;
  } else {
    connect(channel, peer(channel.source), replica.peer());
    if (receiver.dump_thread && replica.instance.policy.is_on(Rule::replicas_are_known_by_uuid))
      evict_twins(replica, channel.source);
  }
}

/// A source takes a second connection under one server_uuid for the same replica come back.
void World::evict_twins(const Server& replica, ServerId source) {
  for (ServerId id = 0; id < server_count(); ++id) {
    for (std::size_t at = 0; at < server(id).channels.size(); ++at) {
      const Channel& channel = server(id).channels[at];
      if (channel.source != source || id == replica.id || !channel.receiver.dump_thread ||
          server(id).instance.uuid != replica.instance.uuid)
        continue;
      Receiver& twin = edit(id).channels[at].receiver;
      stop_receiver(twin, server(id).instance.policy.shown(
                              {ErrorCode::source_log_unreadable,
                               replica.instance.name + " has connected to the source with the same server_uuid",
                               {},
                               ErrorCause::same_server_uuid}));
    }
  }
}

StepResult World::step(const HaltServer& action) {
  const ServerId id = action.server;
  edit(id).halt(action.step, action.how);
  for (ServerId replica = 0; replica < server_count(); ++replica) {
    for (std::size_t at = 0; at < server(replica).channels.size(); ++at) {
      if (server(replica).channels[at].source == id) edit(replica).channels[at].receiver.dump_thread.reset();
    }
  }
  return {};
}

StepResult World::step(const StartServer& action) {
  Server& host = edit(action.server);
  host.instance.clock = std::max(host.instance.clock, clock_ + host.instance.clock_error);
  host.start(*action.configuration, *this);
  if (is_served()) roles_[action.server].acts_as_primary = acts_as_primary(action.server);
  return {};
}

void World::restore(ServerId id, const Backup& backup) {
  edit(id).restore(backup);
  ++link_changes_;
}

std::optional<Microseconds> World::time_left(const Server& host, const Session& session, Microseconds since) const {
  const std::optional<Microseconds> wait_timeout = host.wait_timeout(session);
  return wait_timeout ? std::optional(since + *wait_timeout - waited_) : std::nullopt;
}

std::optional<Microseconds> World::time_to_next_event() const {
  std::optional<Microseconds> least;
  const auto consider = [&least](std::optional<Microseconds> left) {
    if (left > 0) least = std::min(least.value_or(*left), *left);
  };
  for (const Cow<Server>& host : servers_) {
    for (const auto& entry : host->connections) {
      if (entry.second.is_busy()) consider(time_left(*host, entry.second.session, entry.second.waiting_since));
    }
    for (const Channel& channel : host->channels) {
      for (const Worker& worker : channel.applier.workers)
        consider(time_left(*host, worker.session, worker.waiting_since));
      if (channel.receiver.running) consider(channel.receiver.retries_at - clock_);
      if (channel.applier.running && !channel.relay_log.empty() && channel.relay_log.front().group)
        consider(channel.relay_log.front().group->committed_at + channel.delay - clock_);
    }
  }
  return least;
}

StepResult World::step(const PassTime& action) {
  const Microseconds duration = action.duration;
  clock_ += duration;
  waited_ += duration;
  for (ServerId id = 0; id < server_count(); ++id) {
    Server& host = edit(id);
    const auto expire = [&](const Session& session, Microseconds since) {
      if (time_left(host, session, since).value_or(1) <= 0) host.interrupt(session, Interruption::timeout);
    };
    for (const auto& entry : host.connections) {
      if (entry.second.is_busy()) expire(entry.second.session, entry.second.waiting_since);
    }
    for (const Channel& channel : host.channels) {
      for (const Worker& worker : channel.applier.workers) expire(worker.session, worker.waiting_since);
    }
    host.flush_after(duration);
    host.instance.clock = std::max(host.instance.clock, clock_ + host.instance.clock_error);
  }
  return {};
}

}  // namespace replsim
