#include "model/cluster/server.hpp"

#include "model/cluster/administration.hpp"
#include "model/cluster/server_host.hpp"
#include "model/exec/statement.hpp"

namespace replsim {
namespace {

template <typename Work>
auto with_context(Server& server, Connection& connection, const Network& network, Work work) {
  SessionLog log(server.instance, connection.session, connection.log, server.binlog);
  ServerHost host(server, network);
  Context context = log.context(host);
  return work(context, log);
}

const EventWait* event_wait(const Instance& server, SessionId session) {
  const auto found = server.event_waits.find(session);
  return found == server.event_waits.end() || !found->second.awaited ? nullptr : &found->second;
}

}  // namespace

Server::Server(ServerId own_id, std::string name, const Configuration& configured)
    : id(own_id),
      configuration(configured),
      instance{.name = std::move(name),
               .policy = configured.policy,
               .globals = configured.options,
               .node = own_id + 1,
               .entropy = RandomState::seeded((own_id + 1) * 7919)} {
  instance.store.edit_catalog().databases["test"].collation =
      instance.globals.as<Collation>(Variable::collation_server);
}

Session Server::new_session(SessionId session_id) {
  constexpr double seed_range = 0x3FFFFFFE;
  Session session(session_id, instance.globals);
  for (const Variable seed : {Variable::rand_seed1, Variable::rand_seed2})
    session.settings.set(seed, instance.entropy.next() * seed_range);
  return session;
}

Connection& Server::connection(std::string_view name) {
  if (const auto found = connections.find(name); found != connections.end()) return found->second;
  for (const Variable limit : {Variable::max_connections, Variable::max_user_connections}) {
    if (!instance.served && instance.globals.number(limit) > 0 &&
        std::ssize(connections) >= instance.globals.number(limit))
      not_modelled("a connection past max_connections or max_user_connections");
  }
  Session session = new_session();
  if (instance.store.catalog().find_database("test") != nullptr) session.database = "test";
  return connections.emplace(name, Connection{std::move(session)}).first->second;
}

void Server::submit(std::string_view connection_name, sql::StatementPtr statement, StepId step) {
  Connection& client = connection(connection_name);
  instance.store.purge();
  const auto* definition = statement->as<sql::DefinitionPtr>();
  client.flushes_engine = definition != nullptr && !(*definition)->concerns_temporary_tables();
  const auto* begin = statement->as<sql::Begin>();
  client.takes_snapshot = begin != nullptr && begin->consistent_snapshot;
  client.state_since = instance.world_time;
  instance.event_waits.erase(client.session.id);  // which a refused statement leaves
  start_step(client.session, {step});
  client.running.push(statement_frame(std::move(statement)));
}

void Server::submit(std::string_view connection_name, Replay replay, StepId step) {
  Connection& client = connection(connection_name);
  start_step(client.session, {step});
  client.session.database.clear();
  client.replay = std::move(replay);
}

bool Server::can_resume(const Connection& client) const {
  const LockSet* locks = instance.store.locks.find(client.session.id);
  if (!client.is_busy() || client.session.rollback_hold == RollbackHold::reached ||
      (locks != nullptr && locks->waiting))
    return false;
  const EventWait* wait = event_wait(instance, client.session.id);
  return wait == nullptr || has_happened(*this, *wait->awaited, client.session.id);
}

std::optional<Outcome> Server::resume(Connection& client, const Network& network) {
  if (client.ack_wait) return answer(client, std::exchange(client.ack_wait, std::nullopt)->outcome);
  const SessionId session = client.session.id;
  const std::size_t groups = binlog.groups.size();

  before_commits();
  client.session.running.wait = WaitReason::none;
  Execution run = with_context(*this, client, network, [&](Context& context, SessionLog& log) {
    return client.replay ? client.replay->resume(context, log, binlog) : client.running.run(context);
  });
  client.has_logged |= binlog.groups.size() > groups;
  if (run.is_blocked()) {
    instance.store.break_deadlocks(session);
    return std::nullopt;
  }
  Outcome outcome{std::move(run.error)};
  client.state_since = instance.world_time;
  client.session.has_failed = outcome.error.code != ErrorCode::none;
  if (client.takes_snapshot) client.snapshot_position = binlog.end();
  if (!client.session.transaction.begun) client.snapshot_position.reset();
  if (std::exchange(client.flushes_engine, false)) flush_engine();
  rotate_full_log(network);
  instance.event_waits.erase(session);
  outcome.slept = std::exchange(client.session.running.slept, 0);
  instance.store.locks.of(session).interruption = Interruption::none;
  if (const std::optional<Replay> replay = std::exchange(client.replay, std::nullopt)) {
    if (replay->reached() != nullptr) {
      outcome.failed_event = *replay->reached();
      outcome.failed_group_end = replay->reached_group().end_offset;
    }
    return answer(client, std::move(outcome));
  }
  outcome.warnings = client.session.running.diagnostics.warnings;
  if (outcome.error.code != ErrorCode::none)  // SHOW WARNINGS lists it too
    client.session.running.diagnostics.warn(outcome.error.code, outcome.error.message);
  outcome.notes = std::move(client.session.running.notes);
  outcome.routine_results = std::move(client.session.running.routine_results);
  if (outcome.error.code == ErrorCode::none) outcome.result = std::move(client.session.running.result);
  return answer(client, std::move(outcome));
}

std::optional<Microseconds> Server::wait_timeout(const Session& session) const {
  const std::int64_t applier_attempts =
      1 + std::min<std::int64_t>(instance.globals.number(Variable::replica_transaction_retries), 1000);
  if (const EventWait* wait = event_wait(instance, session.id)) return wait->awaited->timeout;
  if (session.running.wait == WaitReason::acknowledgements)
    return instance.globals.number(Variable::semi_sync_timeout) * one_second / 1000;
  const LockSet* locks = instance.store.locks.find(session.id);
  if (locks == nullptr || !locks->waiting) return std::nullopt;
  const Variable limit = locks->waits_in_engine() ? Variable::innodb_lock_wait_timeout : Variable::lock_wait_timeout;
  return session.settings.number(limit) * one_second * (session.is_applier ? applier_attempts : 1);
}

void Server::interrupt(const Session& session, Interruption why) {
  for (auto& [name, client] : connections) {
    if (client.session.id != session.id || !client.ack_wait) continue;
    client.ack_wait->is_given_up = true;
    binlog.has_semi_sync_timed_out |= why == Interruption::timeout;
    return;
  }
  if (event_wait(instance, session.id) != nullptr) {
    EventWait& wait = instance.event_waits[session.id];
    wait.expired.push_back(std::exchange(wait.awaited, std::nullopt)->subject);
    if (why == Interruption::timeout) return;
  }
  const LockSet& locks = instance.store.locks.of(session.id);
  if (why == Interruption::timeout && locks.waiting && locks.waits_in_engine() &&
      instance.globals.is_on(Variable::innodb_rollback_on_timeout))
    instance.store.transaction(session.id).is_doomed = true;
  instance.store.locks.interrupt(session.id, why);
}

void Server::disconnect(std::string_view connection_name, StepId step, const Network& network) {
  const auto found = connections.find(connection_name);
  if (found == connections.end()) return;
  Connection& client = found->second;
  ensure(!client.is_busy(), "a connection is idle when it closes");
  start_step(client.session, {step});
  with_context(*this, client, network, [](Context& context, SessionLog&) { close_session(context); });
  instance.store.forget_session(client.session.id);
  connections.erase(found);
}

Channel* Server::find_channel(std::string_view name) {
  const auto found = std::ranges::find(channels, name, &Channel::name);
  return found == channels.end() ? nullptr : &*found;
}

void Server::drain(std::size_t channel, const Network& network) {
  Channel& own = channels[channel];
  if (!own.applier.running && !own.applier.stop) start_threads(*this, own, {.receiver = false});
  own.applier.until.reset();
  while (const std::optional<std::size_t> entry = entry_to_apply(own, peer(), end_of_time, 0))
    apply(channel, *entry, network);
  if (own.applier.running && !own.relay_log.empty())
    not_modelled("a failover that must wait for a lock to drain a relay log");
}

void Server::follow_instead(std::size_t channel, std::optional<ServerId> source, StepId step, const Network& network) {
  ServerHost host(*this, network);
  Channel& own = channels[channel];
  stop_applier(own, host.applier_home());
  discard_relay_log(own, unapplied_events);
  ++link_changes;
  if (!source) {
    drop_applier_temporary_tables(own, host.applier_home(), false);
    set_workers(own.applier, 0);
    channels.erase(channels.begin() + static_cast<std::ptrdiff_t>(channel));
    return;
  }
  own.source = *source;
  own.host.clear();
  own.pointed_at = step;
  own.log_base.clear();
  own.receiver = {.held = own.receiver.held};
  own.applier.position = {};
  start_threads(*this, own, {});
}

void Server::set_workers(Applier& applier, std::size_t count) {
  std::vector<Worker>& workers = applier.workers;
  for (; workers.size() > count; workers.pop_back()) instance.store.forget_session(workers.back().session.id);
  while (workers.size() < count) workers.push_back({new_session()});
  applier.latest_worker = 0;
}

void Server::apply(std::size_t channel, std::size_t entry, const Network& network) {
  ServerHost host(*this, network);
  apply_entry(channels[channel], entry, host.applier_home());
  rotate_full_log(network);
}

}  // namespace replsim
