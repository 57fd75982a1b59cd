#include "sim/commands/serve/live_fleet.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "model/base/overloaded.hpp"
#include "sim/io/placed_refusal.hpp"
#include "sim/runner/served_refusal.hpp"
#include "sim/runner/server_setup.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim::serve {
namespace {

/// A trim is due when any of these has come since the last. It keeps what came after that one.
constexpr StepId steps_between_trims = 25'000;
constexpr std::uint64_t bytes_between_trims = std::uint64_t{64} << 20U;
constexpr std::uint64_t changes_between_trims = 500'000;

Directive directive_in(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of(" \t"));
  if (same_word(name, ".expect")) return parse_expectation(text.substr(name.size()));
  if (index_of_word(name, story_directives) ||
      is_one_of(name, {".title", ".profile", ".rule", ".defaults", ".server", ".include", ".concurrent", ".end",
                       ".file", ".epoch", ".serve", ".send"}))
    throw Refusal(fmt::format(
        "{} belongs in the scenario, because it cannot be applied to servers that are already running", name));
  return parse_directive(name, directive_words(text.substr(name.size())));
}

void check_reads_no_file(const Scenario& scenario, const Directive& directive) {
  const auto* replay = std::get_if<ReplayLog>(&directive);
  const auto* power = std::get_if<Power>(&directive);
  const auto names_file = [](const Option& option) {
    return option.is_profile() && find_profile(option.value) == nullptr;
  };
  if ((replay != nullptr && !scenario.find_server(replay->source)) ||
      (power != nullptr && std::ranges::any_of(power->options, names_file)))
    throw Refusal("a directive that comes over the network cannot read a file of the host");
}

bool outlasts_its_client(const Server& server, const Connection& connection) {
  const LockSet* locks = server.instance.store.locks.find(connection.session.id);
  return connection.ack_wait || (locks != nullptr && locks->waiting && locks->waits_in_engine());
}

}  // namespace

LiveFleet::LiveFleet(Scenario scenario, const Overrides& overrides, const Setup& setup)
    : scenario_(std::move(scenario)),
      overrides_(overrides),
      report_{.file = scenario_.sources.name(0),
              .title = std::string(scenario_.title),
              .script = scenario_.sources.text(0),
              .files = scenario_.sources.names()},
      started_(start_world(scenario_, overrides)),
      builder_(scenario_, started_, report_),
      runner_(scenario_, overrides, started_, parsed_, builder_, blamed_),
      free_clients_(scenario_.servers.size()) {
  scenario_.live.name = setup.session_name;
  report_.files.push_back(setup.session_name);
  report_.notes = notes_on_setup(scenario_, overrides_, started_);
  for (const Client& client : scenario_.clients) {
    references_.push_back({scenario_.server_named(client.server), client.connection});
    client_ids_.try_emplace({references_.back().server, client.connection},
                            static_cast<ClientId>(references_.size() - 1));
  }
  slots_.resize(references_.size());
  if (setup.keeps_session) session_.emplace(scenario_, overrides_, setup.password);
  play_scenario();
  builder_.on_finished = [this](StepId step, const Outcome& outcome) { note_finished(step, outcome); };
  builder_.on_closed = [this](ClientRef client) { note_closed(client); };
  const std::string& serve = lasting_texts_.emplace_back(
      fmt::format(".serve ports={} password={}", fmt::join(setup.ports, ","), setup.password));
  Step step{.text = serve,
            .directive = std::make_shared<const Directive>(
                Serve{setup.ports, std::string_view(serve).substr(serve.rfind('=') + 1)})};
  runner_.play(add(std::move(step), nullptr));
  scenario_.live.entries.back().step.text = ".serve";  // so that no message has the password
  world_time_ = Clock::now();
}

void LiveFleet::play_scenario() {
  try {
    for (StepId step = 0; step < scenario_.steps.size(); ++step) runner_.play(step);
    runner_.settled();
  } catch (const Refusal& refusal) {
    throw PlacedRefusal(
        diagnostic_of(refusal, scenario_.sources.locate(refusal.position()).value_or(scenario_.place_of(blamed_))));
  }
}

StepId LiveFleet::add(Step step, std::shared_ptr<const std::string> buffer, bool is_saved) {
  const StepId id = scenario_.step_count();
  if (id == ~StepId{0} - 1) past_limit("steps in one session", id);
  step.file = static_cast<std::uint32_t>(report_.files.size() - 1);
  step.line = session_ && is_saved ? session_->add(scenario_, step) : ++unsaved_lines_;
  load_.steps = id;
  load_.bytes += step.text.size();
  scenario_.live.entries.push_back({std::move(step), std::move(buffer)});
  return id;
}

/// For the directives that the fleet gives itself, none of which the runner views for long.
void LiveFleet::play_own(std::string directive) {
  const auto text = std::make_shared<const std::string>(std::move(directive));
  runner_.play(add({.text = *text, .directive = std::make_shared<const Directive>(directive_in(*text))}, text));
}

void LiveFleet::keep_time() {
  const auto passed = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - world_time_);
  if (passed.count() == 0) return;
  world_time_ += passed;
  play_own(fmt::format(".advance {}ms", passed.count()));
}

void LiveFleet::trim_when_due() {
  load_.changes = 0;
  for (ServerId id = 0; id < world().server_count(); ++id)
    load_.changes = std::max(load_.changes, world().server(id).instance.store.changes_made());
  const bool is_due = load_.steps - load_at_trim_.steps >= steps_between_trims ||
                      load_.bytes - load_at_trim_.bytes >= bytes_between_trims ||
                      load_.changes >= load_at_trim_.changes + changes_between_trims;
  if (!is_due || (may_trim && !may_trim())) return;
  play_own(".trim");
  load_at_trim_ = load_;
  builder_.forget_steps();
  // The steps of statements that still wait are needed to go on with them.
  const StepId horizon = std::min(world().horizon(), pending_.empty() ? ~StepId{0} : pending_.begin()->first);
  LiveSteps& live = scenario_.live;
  for (; scenario_.steps.size() + live.forgotten < horizon; ++live.forgotten) live.entries.pop_front();
}

void LiveFleet::tick() {
  runner_.settled();
  if (std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - world_time_).count() >=
      runner_.time_to_next_event()) {
    keep_time();
    ++activity_;
  }
  deliver();
  trim_when_due();
  deliver();
}

LiveFleet::ClientId LiveFleet::client_named(ServerId server, std::string_view name) {
  if (const auto known = client_ids_.find({server, name}); known != client_ids_.end()) return known->second;
  const auto id = static_cast<ClientId>(scenario_.clients.size());
  const std::string_view lasting = lasting_texts_.emplace_back(name);
  scenario_.clients.push_back({scenario_.servers[server].name, lasting});
  references_.push_back({server, lasting});
  slots_.emplace_back();
  return client_ids_[{server, lasting}] = id;
}

LiveFleet::ClientId LiveFleet::log_in(ServerId server, const LoginRequest& request, LiveClient& owner) {
  keep_time();
  if (!world().server(server).is_running) fail(ErrorCode::connection_lost, "The server has stopped");
  check_login(world().server(server), request);
  std::set<ClientId>& free = free_clients_[server];
  for (std::size_t number = scenario_.clients.size(); free.empty(); ++number) {
    const std::string name = fmt::format("tcp{}", number);
    if (!client_ids_.contains({server, name})) free.insert(client_named(server, name));
  }
  const ClientId client = free.extract(free.begin()).value();
  slots_[client] = {.owner = &owner, .is_logged_in = true};
  play_own(fmt::format(".login {} user={}{}{} id={} port={}", prompt_of(scenario_, client), login_word(request.user),
                       request.database.empty() ? "" : " database=" + login_word(request.database),
                       request.collation ? fmt::format(" collation={}", name_of(*request.collation)) : "",
                       request.id.value(), request.port));
  return client;
}

void LiveFleet::hang_up(ClientId client) {
  slots_[client].owner = nullptr;
  slots_[client].has_hung_up = true;
  keep_time();
  const Connection* own = connection(client);
  if (own != nullptr && !outlasts_its_client(world().server(reference(client).server), *own))
    play_own(".disconnect " + prompt_of(scenario_, client));
  deliver();
}

void LiveFleet::send(ClientId client, std::string statement, LiveClient& owner,
                     std::shared_ptr<const std::string> file) {
  if (slots_[client].is_logged_in && before_statement) before_statement(reference(client).server, statement);
  keep_time();
  if (slots_[client].is_logged_in && connection(client) == nullptr) return deliver();  // which tells it so
  slots_[client].owner = &owner;
  const sql::Text text = sql::Text::of(std::move(statement));
  Step step{.text = text.view, .client = client};
  load_.bytes += file ? file->size() : 0;
  if (file)
    step.directive = std::make_shared<const Directive>(SendBytes{scenario_.clients[client], text, std::move(file)});
  const StepId id = add(std::move(step), text.buffer);
  pending_[id] = client;
  ++activity_;
  runner_.play(id);
  deliver();
}

void LiveFleet::note_unprepared(std::string_view statement, const Refusal& refusal) {
  play_own(fmt::format(".refused {} 0x{}", may_write(statement) ? "write" : "read", to_hex(refusal.what())));
}

LiveFleet::Directed LiveFleet::direct(std::string text, Origin origin) {
  if (text.find_first_of("\r\n") != std::string::npos || !decode(text, Charset::utf8mb4))
    throw Refusal("a directive is one line of text");
  const std::string_view lasting = lasting_texts_.emplace_back(std::move(text));
  const auto directive = std::make_shared<const Directive>(directive_in(lasting));
  if (origin == Origin::network) check_reads_no_file(scenario_, *directive);
  keep_time();
  const std::size_t notes = report_.notes.size();
  const std::size_t checks = report_.checks.size();
  const std::size_t notices = notices_.size();
  const RunState before = (runner_.settled(), runner_.state());
  const std::map<StepId, ClientId> pending = pending_;
  const StepId id = add({.text = lasting, .directive = directive}, nullptr, false);
  try {
    runner_.play(id);
  } catch (const Refusal&) {
    runner_.restore(before);
    builder_.reopen(runner_.state());
    notices_.resize(notices);
    pending_ = pending;
    scenario_.live.entries.pop_back();
    throw;
  }
  Step& step = scenario_.live.entries.back().step;
  if (session_) step.line = session_->add(scenario_, step);
  ++activity_;
  may_have_changed_power_ = true;
  Directed result{.failure = report_.checks.size() > checks ? report_.checks.back().failure : ""};
  for (const Remark& note : std::span(report_.notes).subspan(notes)) result.notes.push_back(note.text);
  if (const auto* checkpoint = std::get_if<Checkpoint>(directive.get()); checkpoint != nullptr && checkpoint->rewinds)
    drop_network_clients();
  return result;
}

/// After a rewind, the world's connections are not those that have sockets.
void LiveFleet::drop_network_clients() {
  for (ClientId client = 0; client < slots_.size(); ++client) {
    const Connection* own = connection(client);
    if (own != nullptr && own->session.login && own->session.login->port != 0) {
      play_own(".disconnect " + prompt_of(scenario_, client));
    } else if (slots_[client].is_logged_in) {
      notices_.push_back({client});
    }
  }
}

void LiveFleet::note_finished(StepId step, const Outcome& outcome) {
  if (const auto entry = pending_.extract(step)) notices_.push_back({entry.mapped(), outcome});
}

void LiveFleet::note_closed(ClientRef client) {
  may_have_changed_power_ = true;
  if (const auto known = client_ids_.find({client.server, client.connection}); known != client_ids_.end())
    notices_.push_back({known->second});
}

void LiveFleet::release(ClientId client) {
  const Slot slot = std::exchange(slots_[client], {});
  if (slot.is_logged_in) free_clients_[reference(client).server].insert(client);
  if (slot.owner != nullptr) slot.owner->dropped();
}

void LiveFleet::deliver() {
  if (std::exchange(is_delivering_, true)) return;
  while (true) {
    if (std::exchange(may_have_changed_power_, false) && after_power_change) after_power_change();
    if (notices_.empty()) break;
    const Notice notice = std::move(notices_.front());
    notices_.pop_front();
    const Slot slot = slots_[notice.client];
    if (!notice.outcome) {
      release(notice.client);
    } else if (slot.owner != nullptr) {
      slot.owner->answered(*notice.outcome);
    } else if (slot.has_hung_up && connection(notice.client) != nullptr) {
      play_own(".disconnect " + prompt_of(scenario_, notice.client));
    }
  }
  is_delivering_ = false;
}

RunReport LiveFleet::finish() {
  builder_.on_finished = nullptr;
  builder_.on_closed = nullptr;
  runner_.finish();
  return std::move(report_);
}

}  // namespace replsim::serve
