#include "sim/commands/verify/real/clients.hpp"

#include <set>

#include "model/base/text.hpp"
#include "sim/commands/verify/comparison.hpp"
#include "sim/commands/verify/real/observation.hpp"

namespace replsim::real {
namespace {

/// Reports that differ from server to server, and that the model words in its own way.
bool is_free_text(std::string_view sql) {
  return is_one_of(sql.substr(0, sql.find_first_of(" \t\n")), {"SHOW", "CHECKSUM", "OPTIMIZE", "ANALYZE", "REPAIR"});
}

std::unique_ptr<Connection> connected(const RealServer& server) {
  std::unique_ptr<Connection> connection = connect_to(server.socket());
  if (connection == nullptr) throw RealRunFailure("a server exited unexpectedly");
  connection->execute("USE test");  // which the scenario may have dropped
  return connection;
}

Json outcome_of(Connection& connection, const std::string& sql) {
  const Answer answer = connection.execute(sql);
  Json outcome = Json::object();
  if (answer.error != 0) {
    outcome = {{"error", answer.error}, {"message", answer.message}};
  } else if (answer.columns.empty()) {
    outcome["affected"] = answer.affected;
  } else if (!is_free_text(sql)) {
    outcome = {{"columns", answer.columns}, {"rows", rows_json(answer)}};
  }
  const Answer warnings = answer.has_warnings ? connection.execute("SHOW WARNINGS") : Answer{};
  std::set<std::int64_t> numbers;
  for (std::size_t at = 0; at < warnings.rows.size(); ++at)
    numbers.insert(parse_integer(warnings.cell(at, 1)).value_or(0));
  std::erase_if(numbers, [](std::int64_t number) { return !is_compared_warning(number); });
  outcome["warnings"] = numbers;
  return outcome;
}

}  // namespace

Json blank_outcome(const Step& step) {
  return {{"line", step.line}, {"error", 0}, {"warnings", Json::array()}, {"waited", false}};
}

Clients::~Clients() {
  for (const Open& own : open_) {
    if (own.running.valid()) cluster_.servers[own.client.server]->kill();
  }
}

Clients::Open* Clients::find(ClientRef client) {
  const auto found = std::ranges::find(open_, client, &Open::client);
  return found == open_.end() ? nullptr : &*found;
}

std::optional<std::uint64_t> Clients::id_of(ClientRef client) {
  const Open* own = find(client);
  return own == nullptr ? std::nullopt : std::optional(own->connection->id());
}

void Clients::submit(ClientRef client, StepId step) {
  Json& outcome = outcomes_[step] = blank_outcome(cluster_.scenario->steps[step]);
  const RealServer& server = *cluster_.servers[client.server];
  if (!server.is_running()) {
    outcome["error"] = ErrorCode::cannot_connect;
    return;
  }
  Open* own = find(client);
  if (own == nullptr) {
    own = &open_.emplace_back(Open{client, connected(server)});
  }
  own->queued.push_back(step);
}

bool Clients::start_next() {
  Open* first = nullptr;
  for (Open& own : open_) {
    if (!own.running.valid() && !own.queued.empty() && (first == nullptr || own.queued[0] < first->queued[0]))
      first = &own;
  }
  if (first == nullptr) return false;
  first->step = first->queued.front();
  first->queued.pop_front();
  first->running = std::async(std::launch::async, outcome_of, std::ref(*first->connection),
                              spell_(first->step, *cluster_.servers[first->client.server]));
  return true;
}

bool Clients::collect(std::chrono::milliseconds timeout) {
  bool has_ended = false;
  for (Open& own : open_) {
    if (!own.running.valid() || own.running.wait_for(timeout) != std::future_status::ready) continue;
    outcomes_[own.step].update(own.running.get());
    if (is_lost_connection(outcomes_[own.step].at("error")))
      own.connection = connected(*cluster_.servers[own.client.server]);
    has_ended = true;
  }
  check_interrupt();
  return has_ended;
}

bool Clients::are_all_waiting() {
  std::map<ServerId, std::size_t> busy;
  for (const Open& own : open_) {
    if (own.running.valid()) ++busy[own.client.server];
  }
  return std::ranges::all_of(
      busy, [this](const auto& entry) { return cluster_.servers[entry.first]->waiters() >= entry.second; });
}

/// A wait must be seen several times over, since the servers' counters lag behind a lock that has been granted.
void Clients::await() {
  constexpr int enough_sightings = 5;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  const auto is_busy = [](const Open& own) { return own.running.valid(); };
  for (int sightings = 0; sightings < enough_sightings && std::ranges::any_of(open_, is_busy);) {
    sightings = !collect(std::chrono::milliseconds(8)) && are_all_waiting() ? sightings + 1 : 0;
    if (std::chrono::steady_clock::now() > deadline)
      throw RealRunFailure("a statement neither ends nor waits for a lock");
  }
  for (const Open& own : open_) {
    if (is_busy(own)) outcomes_[own.step]["waited"] = true;
  }
}

void Clients::close(ClientRef client) {
  Open& own = *find(client);
  RealServer& server = *cluster_.servers[client.server];
  const std::uint64_t id = own.connection->id();
  if (own.running.valid()) {
    if (server.is_running()) server.query(fmt::format("KILL {}", id));
    own.running.get();
    own.queued.push_back(own.step);
  }
  for (const StepId step : own.queued) outcomes_[step]["error"] = ErrorCode::connection_lost;
  open_.remove_if([client](const Open& one) { return one.client == client; });
  // The server rolls back and drops temporary tables in its own time.
  while (server.is_running() && std::ranges::count(server.client_ids(), id) > 0) pause(std::chrono::milliseconds(1));
}

void Clients::close_all_on(ServerId server) {
  for (auto next = open_.begin(); next != open_.end();) {
    if (const ClientRef client = (next++)->client; client.server == server) close(client);
  }
}

bool Clients::close_one() {
  if (open_.empty()) return false;
  const auto idle = std::ranges::find_if(open_, [](const Open& own) { return !own.running.valid(); });
  if (idle == open_.end())
    throw RealRunFailure("every connection is left waiting, for a timeout that verify does not wait for");
  close(idle->client);
  return true;
}

}  // namespace replsim::real
