#include "sim/runner/scenario_runner.hpp"

#include "model/replication/applier.hpp"
#include "model/sql/parse.hpp"
#include "sim/runner/served_refusal.hpp"

namespace replsim {
namespace {

/// Whether it could do something that depends on how far replicas have got, as PURGE does.
bool may_see_replicas(const sql::Statement& statement) {
  return statement.as<sql::AdministrationPtr>() != nullptr || statement.as<sql::CallProcedure>() != nullptr ||
         statement.as<sql::Execute>() != nullptr || statement.as<sql::Set>() != nullptr ||
         statement.as<sql::SetStatement>() != nullptr;
}

std::string_view statement_of(const Step& step) {
  const auto* bytes = directive_of<SendBytes>(step);
  return bytes != nullptr ? bytes->statement.view : step.text;
}

/// A server reads what fits in its first buffer, whatever the limit.
bool is_past_packet_limit(const sql::Statement& statement, const Settings& settings) {
  constexpr std::int64_t net_buffer_length = 16384;
  return std::ssize(statement.text.view) >= std::max(settings.number(Variable::max_allowed_packet), net_buffer_length);
}

/// Such a wait is over as soon as the deadlock's victims have rolled back.
bool awaits_only_victims(const World& world, ClientRef client) {
  const LockTable& locks = world.server(client.server).instance.store.locks;
  const SessionId session = world.connection(client).session.id;
  if (locks.find(session) == nullptr || !locks.find(session)->waiting) return false;
  return std::ranges::all_of(locks.blockers(session), [&locks](SessionId blocker) {
    return locks.find(blocker)->interruption == Interruption::deadlock;
  });
}

}  // namespace

ScenarioRunner::ScenarioRunner(const Scenario& scenario, const Overrides& overrides, World started, Statements& parsed,
                               RunObserver& observer, StepId& step)
    : scenario_(scenario),
      overrides_(overrides),
      step_(step),
      state_{std::move(started)},
      observer_(observer),
      parsed_(parsed) {
  resolve_new_clients();
}

void ScenarioRunner::resolve_new_clients() {
  for (const Client& client : std::span(scenario_.clients).subspan(clients_.size()))
    clients_.push_back({scenario_.server_named(client.server), client.connection});
}

const World& ScenarioRunner::settled() {
  if (!std::exchange(is_settled_, true)) pump_.catch_up();
  return world_;
}

/// Replication catches up before the next step that could tell, which is the same as after every step.
void ScenarioRunner::play(StepId step) {
  step_ = step;
  is_settled_ = false;
  if (const std::shared_ptr<const Directive> directive = scenario_.step(step).directive) {
    pump_.catch_up();
    std::visit([this](const auto& one) { perform(one); }, *directive);
  } else {
    resolve_new_clients();
    submit(step, clients_[scenario_.step(step).client]);
  }
  if (has_waiters() || world_.time_to_scheduled_event() == 0) drain();
}

std::size_t ScenarioRunner::play_on(RunState& state, StepId step) {
  state_ = std::move(state);
  pump_.start_afresh();
  play(step);
  pump_.catch_up();
  state = std::move(state_);
  return pump_.troubles().size();
}

OpenClient& ScenarioRunner::open(ClientRef client) {
  if (OpenClient* known = state_.find(client)) return *known;
  if (std::ranges::count(state_.unprivileged, client) > 0) world_.drop_privileges(client);
  return state_.clients.emplace_back(OpenClient{client});
}

void ScenarioRunner::restore(RunState earlier) {
  state_ = std::move(earlier);
  pump_.forget_world();
}

void ScenarioRunner::submit(StepId step, ClientRef client) {
  observer_.submitted(step, client.server);
  const bool may_lag = !world_.is_served() && world_.is_root(client.server) && !has_waiters() &&
                       !world_.has_had_events() && scenario_.step(step).text.find("${") == std::string_view::npos;
  if (!may_lag) pump_.catch_up();
  if (!world_.server(client.server).is_running)
    return observer_.finished(
        step, client.server,
        {{ErrorCode::cannot_connect, "Can't connect to " + world_.name_of(client.server) + ", which is not running"}});
  if (const auto dropped = std::ranges::find(state_.dropped, client, &std::pair<ClientRef, Condition>::first);
      dropped != state_.dropped.end()) {
    Outcome outcome{world_.server(client.server).instance.policy.shown(dropped->second)};
    state_.dropped.erase(dropped);
    return observer_.finished(step, client.server, std::move(outcome));
  }
  OpenClient& own = open(client);
  if (own.running) return void(own.queued.emplace_back(++state_.tickets, step));
  own.ticket = ++state_.tickets;
  start(own, step, may_lag);
}

sql::StatementPtr ScenarioRunner::parse(StepId step, ClientRef client) {
  const Step& written = scenario_.step(step);
  const sql::Dialect dialect = world_.dialect(client);
  if (const auto* bytes = directive_of<SendBytes>(written)) return sql::parse_for_client(bytes->statement, dialect);
  if (step >= scenario_.steps.size())
    return sql::parse_for_client({scenario_.live_entry(step).buffer, written.text}, dialect);
  if (sql::StatementPtr statement = parsed_.statement(step, dialect)) return statement;
  const sql::Text text{scenario_.sources.text(written.file), written.text};
  if (written.text.find("${") == std::string_view::npos) return sql::parse_for_client(text, dialect);
  std::string expanded = state_.expand(scenario_, written.text);
  return sql::parse_for_client(expanded == written.text ? text : sql::Text::of(std::move(expanded)), dialect);
}

void ScenarioRunner::start(OpenClient& own, StepId step, bool may_lag) {
  own.running = step_ = step;
  if (own.has_failed && scenario_.step(step).continues_batch) {
    observer_.note(step, "this did not run, as a statement before it under the same DELIMITER failed");
    return observer_.finished(*std::exchange(own.running, std::nullopt), own.client.server, {});
  }
  sql::StatementPtr statement;
  try {
    statement = parse(step, own.client);
  } catch (const SqlError& error) {
    return take(own.client, Outcome{error.condition()});  // a server rejects some programs as it parses them
  } catch (const Refusal& refusal) {
    if (!world_.is_served()) throw;
    return answer_refusal(own.client, refusal);
  }
  if (is_past_packet_limit(*statement, world_.connection(own.client).session.settings)) {
    const ClientRef client = own.client;
    abort(client, {ErrorCode::packet_too_large, "Got a packet bigger than 'max_allowed_packet' bytes"});
    return close(client);
  }
  if (may_lag && may_see_replicas(*statement)) {
    pump_.catch_up();
  } else if (may_lag) {
    pump_.catch_up_unseen();
  }
  const auto* bytes = directive_of<SendBytes>(scenario_.step(step));
  act(own.client, RunStatement{own.client, std::move(statement), step, bytes != nullptr ? bytes->file : nullptr});
}

void ScenarioRunner::act(ClientRef client, Action action) {
  StepResult result = world_.apply(std::move(action));
  if (result.refusal() != nullptr && world_.is_served()) return answer_refusal(client, *result.refusal());
  take(client, std::move(result).outcome());
  obey_server(client.server);
}

/// A served server goes on after what it cannot run.
void ScenarioRunner::answer_refusal(ClientRef client, const Refusal& refusal) {
  const StepId step = *state_.find(client)->running;
  if (!refusal.is_syntax_error()) observer_.refused(step, refusal, may_write(statement_of(scenario_.step(step))));
  take(client, Outcome{error_for(refusal)});
}

/// Carries out KILL and SHUTDOWN.
void ScenarioRunner::obey_server(ServerId id) {
  if (world_.server(id).is_shutting_down) return shut_down(id, Halt::clean);
  if (world_.server(id).killed.empty()) return;
  for (const std::string& name : world_.take_killed(id)) {
    const OpenClient* victim = state_.find({id, name});
    if (victim == nullptr) continue;
    const ClientRef client = victim->client;
    if (!victim->running)
      state_.dropped.push_back({client, {ErrorCode::connection_lost, "Lost connection: it was killed"}});
    close(client);
  }
}

void ScenarioRunner::take(ClientRef client, std::optional<Outcome> outcome) {
  if (!outcome) return state_.unreported_waits.push_back(client);
  OpenClient& own = *state_.find(client);
  const Microseconds slept = outcome->slept;
  own.has_failed = outcome->error.code != ErrorCode::none;
  own.idle_since = world_.time_passed() + slept;
  observer_.finished(*std::exchange(own.running, std::nullopt), client.server, std::move(*outcome));
  if (own.is_replay) close(client);
  if (slept == 0 || world_.is_served()) return;
  pump_.catch_up();
  pass_time(slept);
}

/// It stops wherever something falls due: a timeout, a delayed replica, a scheduled event or an idle client's end.
void ScenarioRunner::pass_time(Microseconds duration) {
  const StepId own = step_;
  for (Microseconds left = duration; left > 0; step_ = own) {
    const Microseconds stride = std::min(left, time_to_next_event());
    world_.perform(PassTime{stride});
    left -= stride;
    close_idle_clients();
    drain();
  }
}

Microseconds ScenarioRunner::time_to_next_event() const {
  Microseconds least = std::min(world_.time_to_next_event().value_or(end_of_time),
                                world_.time_to_scheduled_event().value_or(end_of_time));
  for (const OpenClient& client : state_.clients)
    least = std::min(least, std::max<Microseconds>(time_until_closed(client), 0));
  return least;
}

Microseconds ScenarioRunner::time_until_closed(const OpenClient& own) const {
  const Connection* connection = world_.find_connection(own.client);
  if (own.running || connection == nullptr || connection->follower) return std::numeric_limits<Microseconds>::max();
  return own.idle_since + connection->session.settings.number(Variable::wait_timeout) * one_second -
         world_.time_passed();
}

/// A client that has been idle for the usual eight hours connects again by itself, unless a transaction was open.
void ScenarioRunner::close_idle_clients() {
  const auto is_closed = [this](const OpenClient& own) { return time_until_closed(own) <= 0; };
  for (auto own = state_.clients.end();
       (own = std::ranges::find_if(state_.clients, is_closed)) != state_.clients.end();) {
    const ClientRef client = own->client;
    const Session& session = world_.connection(client).session;
    const bool is_noticed = session.in_active_transaction() ||
                            session.settings.number(Variable::wait_timeout) !=
                                Settings(world_.server(client.server).instance.policy).number(Variable::wait_timeout);
    if (is_noticed)
      state_.dropped.push_back(
          {client, {ErrorCode::idle_client_closed, "The client was disconnected by the server because of inactivity"}});
    observer_.note(step_,
                   fmt::format("{} closed the idle connection {} after wait_timeout{}", world_.name_of(client.server),
                               client.connection.empty() ? "without a name" : client.connection,
                               session.in_active_transaction() ? ", and rolled its transaction back" : ""));
    close(client);
  }
}

bool ScenarioRunner::has_waiters() const {
  return std::ranges::any_of(state_.clients, [](const OpenClient& own) { return own.running || !own.queued.empty(); });
}

void ScenarioRunner::note_waits(bool for_acknowledgements) {
  std::erase_if(state_.unreported_waits, [&](ClientRef client) {
    const OpenClient* own = state_.find(client);
    if (own == nullptr || !own->running) return true;
    const bool waits = !world_.awaits_replication(client) && !world_.can_resume(client) &&
                       !awaits_only_victims(world_, client) &&
                       world_.connection(client).ack_wait.has_value() == for_acknowledgements;
    if (waits) observer_.waited(*own->running);
    return waits;
  });
}

void ScenarioRunner::drain() {
  do {
    while (resume_one()) continue;
    note_waits(false);
    pump_.catch_up();
    note_waits(true);
  } while (resume_one() || run_due_event() || outwait_replication() || start_next_queued());
}

/// Of those whose wait is over, the one that was submitted first.
bool ScenarioRunner::resume_one() {
  const OpenClient* first = nullptr;
  for (const ClientRef client : world_.resumable_clients()) {
    const OpenClient* own = state_.find(client);
    if (own != nullptr && own->running && (first == nullptr || own->ticket < first->ticket)) first = own;
  }
  if (first == nullptr) return false;
  step_ = *first->running;
  act(first->client, ResumeStatement{first->client});
  return true;
}

bool ScenarioRunner::run_due_event() {
  const bool is_due = world_.has_due_event();
  if (!is_due) return false;
  const StepResult result = world_.apply(RunScheduledEvent{step_});
  if (result.refusal() != nullptr && !world_.is_served()) throw *result.refusal();
  if (result.refusal() != nullptr) observer_.refused(step_, *result.refusal(), true);
  return true;
}

/// A wait for replication that has a timeout holds up the script, and time passes until it is over.
bool ScenarioRunner::outwait_replication() {
  const bool is_holding_up = !world_.is_served() && world_.replication_waits_begun() > 0 &&
                             std::ranges::any_of(state_.clients, [this](const OpenClient& own) {
                               return own.running && world_.awaits_replication(own.client);
                             });
  const Microseconds next = is_holding_up ? world_.time_to_next_event().value_or(0) : 0;
  if (is_holding_up) world_.perform(PassTime{std::min(next, world_.time_to_scheduled_event().value_or(next))});
  return is_holding_up;
}

bool ScenarioRunner::start_next_queued() {
  OpenClient* first = nullptr;
  for (OpenClient& own : state_.clients) {
    if (!own.running && !own.queued.empty() && (first == nullptr || own.queued.front() < first->queued.front()))
      first = &own;
  }
  if (first == nullptr) return false;
  const auto [ticket, step] = first->queued.front();
  first->queued.erase(first->queued.begin());
  first->ticket = ticket;
  start(*first, step, false);
  return true;
}

/// Gives that error to whatever the connection was running or had queued.
void ScenarioRunner::abort(ClientRef client, const Condition& error) {
  OpenClient& own = *state_.find(client);
  if (own.running) observer_.finished(*std::exchange(own.running, std::nullopt), client.server, {error});
  for (const auto& entry : std::exchange(own.queued, {})) observer_.finished(entry.second, client.server, {error});
}

void ScenarioRunner::close(ClientRef client) {
  if (state_.find(client)->running) world_.abandon_statement(client);
  abort(client, {ErrorCode::connection_lost, "Lost connection during query"});
  state_.clients.erase(std::ranges::find(state_.clients, client, &OpenClient::client));
  world_.perform(CloseConnection{client, step_});
  observer_.closed(client);
}

void ScenarioRunner::finish() {
  const auto end = scenario_.step_count();
  for (const OpenClient& own : state_.clients) world_.set_held(own.client, false);
  for (drain(); !state_.clients.empty(); drain()) {
    step_ = end;
    const auto idle = std::ranges::find_if(state_.clients, [](const OpenClient& own) { return !own.running; });
    if (idle != state_.clients.end()) {
      close(idle->client);
      continue;
    }
    const auto longest = std::ranges::min_element(
        state_.clients, {}, [this](const OpenClient& own) { return world_.connection(own.client).wait_number; });
    world_.interrupt(longest->client, Interruption::timeout);
  }
  observer_.conclude(world_, pump_.loop(), pump_.troubles());
}

}  // namespace replsim
