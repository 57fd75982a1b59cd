#include "model/cluster/server.hpp"

#include "model/cluster/server_host.hpp"
#include "model/exec/statement.hpp"

namespace replsim {
namespace {

template <typename Work>
auto with_context(Server& server, Connection& connection, const Network& network, Work work) {
  const std::unique_ptr<Logger> logger =
      make_logger({server.instance, connection.session, connection.log, server.binlog});
  ServerHost host(server, network);
  Context context{server.instance, connection.session, server.instance.store.transaction(connection.session.id),
                  *logger, host};
  return work(context, *logger);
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

Session Server::new_session() {
  constexpr double seed_range = 0x3FFFFFFE;
  Session session(next_session++, instance.globals);
  for (const Variable seed : {Variable::rand_seed1, Variable::rand_seed2})
    session.settings.set(seed, instance.entropy.next() * seed_range);
  return session;
}

Connection& Server::connection(std::string_view name) {
  if (const auto found = connections.find(name); found != connections.end()) return found->second;
  Session session = new_session();
  if (instance.store.catalog().find_database("test") != nullptr) session.database = "test";
  return connections.emplace(name, Connection{std::move(session)}).first->second;
}

void Server::submit(std::string_view connection_name, sql::StatementPtr statement, StepId step) {
  Connection& client = connection(connection_name);
  instance.store.purge();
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
  if (!client.is_busy() || (locks != nullptr && locks->waiting)) return false;
  const EventWait* wait = event_wait(instance, client.session.id);
  return wait == nullptr || has_happened(*this, *wait->awaited, client.session.id);
}

std::optional<Outcome> Server::resume(std::string_view connection_name, const Network& network) {
  Connection& client = connection(connection_name);
  const SessionId session = client.session.id;
  Outcome outcome;
  try {
    outcome.error =
        with_context(*this, client, network, [&](Context& context, Logger& logger) {
          return client.replay ? client.replay->resume(context, logger, binlog) : client.running.run(context);
        }).value_or(Condition{});
  } catch (const LockWait&) {
    instance.store.break_deadlocks(session);
    return std::nullopt;
  }
  instance.event_waits.erase(session);
  outcome.slept = std::exchange(client.session.slept, 0);
  instance.store.locks.of(session).interruption = Interruption::none;
  if (const std::optional<Replay> replay = std::exchange(client.replay, std::nullopt)) {
    if (replay->reached() != nullptr) outcome.failed_event = *replay->reached();
    return outcome;
  }
  outcome.warnings = client.session.diagnostics.warnings;
  outcome.notes = std::move(client.session.notes);
  if (outcome.error.code == ErrorCode::none) outcome.result = std::move(client.session.result);
  return outcome;
}

std::optional<Microseconds> Server::patience(const Session& session) const {
  constexpr int applier_attempts = 11;  // the first, and replica_transaction_retries
  if (const EventWait* wait = event_wait(instance, session.id)) return wait->awaited->timeout;
  const LockSet* locks = instance.store.locks.find(session.id);
  if (locks == nullptr || !locks->waiting) return std::nullopt;
  const Variable limit = locks->waits_in_engine() ? Variable::innodb_lock_wait_timeout : Variable::lock_wait_timeout;
  return session.settings.number(limit) * one_second * (session.is_applier ? applier_attempts : 1);
}

void Server::interrupt(const Session& session, Interruption why) {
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
  with_context(*this, client, network, [](Context& context, Logger&) { close_session(context); });
  instance.store.forget_session(client.session.id);
  connections.erase(found);
}

Channel* Server::find_channel(std::string_view name) {
  const auto found = std::ranges::find(channels, name, &Channel::name);
  return found == channels.end() ? nullptr : &*found;
}

void Server::apply(std::size_t channel, const Network& network) {
  ServerHost host(*this, network);
  apply_next(channels[channel], host.applier_home());
}

}  // namespace replsim
