#include "sim/commands/serve/trial.hpp"

#include <algorithm>

#include "sim/formats/client_commands.hpp"
#include "sim/runner/stepwise_run.hpp"

namespace replsim::serve {
namespace {

constexpr unsigned most_lag = 4;
/// A lag that nobody waits for ends after so long.
constexpr std::chrono::seconds longest_lag{5};
constexpr std::string_view writer_name = "trial_writer";
constexpr std::string_view trial_database = "replsim_trial";

std::string quoted(const ObjectName& table) {
  return quote_identifier(table.database) + '.' + quote_identifier(table.name);
}

/// Two servers that both take it, and have not seen each other's, give their rows one key.
std::string write_statement(const ObjectName& table) {
  return fmt::format("INSERT INTO {} VALUES (NULL)", quoted(table));
}

bool stops_server(const Step& step) {
  const auto* power = directive_of<Power>(step);
  return power != nullptr && power->kind < Power::Kind::start;
}

/// Before the first of the directives at its end that stops a server.
StepId place_for_lag(const Scenario& scenario) {
  const std::vector<Step>& steps = scenario.steps;
  const auto last_statement = std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) {
    return !step.directive || directive_of<Replicate>(step) != nullptr;
  });
  return static_cast<StepId>(std::find_if(last_statement.base(), steps.end(), stops_server) - steps.begin());
}

bool runs_freely(const Channel& channel) {
  return channel.receiver.dump_thread && channel.applier.running && !channel.receiver.held && !channel.applier.held;
}

bool is_awaited(const Server& server) {
  return std::ranges::any_of(server.instance.event_waits, [](const auto& wait) {
    const std::optional<Awaited>& awaited = wait.second.awaited;
    return awaited && awaited->kind != Awaited::Kind::named_lock && awaited->kind != Awaited::Kind::time;
  });
}

unsigned pick(std::mt19937_64& random, std::size_t count) { return static_cast<unsigned>(random() % count); }

unsigned pick_polls(std::mt19937_64& random) {
  constexpr unsigned fewest = 3;
  constexpr unsigned most = 8;
  return fewest + pick(random, most - fewest + 1);
}

}  // namespace

TrialSetting::TrialSetting(Scenario scenario, const Overrides& overrides)
    : scenario_(std::move(scenario)), place_(place_for_lag(scenario_)) {
  StepwiseRun run(scenario_, overrides);
  for (StepId step = 0; step < place_; ++step) run.pass(step);
  const World& world = run.world();
  const auto is_primary = [&world](ServerId id) {
    return world.server(id).is_running && world.has_replicas(id) &&
           !world.server(id).instance.globals.is_on(Variable::read_only);
  };
  std::optional<ServerId> primary;
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (is_primary(id) && (!primary || (world.is_root(id) && !world.is_root(*primary)))) primary = id;
  }
  primary_ = primary.value_or(0);
  for (ServerId id = 0; primary && id < world.server_count(); ++id) {
    const std::vector<Channel>& channels = world.server(id).channels;
    if (id == primary_ || channels.size() != 1 || !runs_freely(channels.front())) continue;
    replicas_.push_back(id);
    if (channels.front().source == primary_) direct_replicas_.push_back(id);
  }
  if (direct_replicas_.empty())
    throw Refusal("--trials needs a writable server with a replica that is running and not held", {},
                  "end the scenario with the directive that stops the primary, such as .crash");
  primary_stops_ = std::ranges::any_of(std::span(scenario_.steps).subspan(place_), [this](const Step& step) {
    return stops_server(step) && scenario_.server_named(directive_of<Power>(step)->server) == primary_;
  });
  choose_table(world, overrides);
}

/// Filters may keep a database of the trial's own from the replicas. Then the table goes into one of the scenario's.
void TrialSetting::choose_table(const World& world, const Overrides& overrides) {
  std::vector<ObjectName> tables{{std::string(trial_database), "writes"}};
  for (const auto& database : world.server(primary_).instance.store.catalog().databases) {
    if (!is_system_database(database.first)) tables.push_back({database.first, "replsim_trial_writes"});
  }
  std::pair<std::size_t, ObjectName> best;
  for (std::size_t at = 0; at < tables.size() && best.first < replicas_.size(); ++at) {
    table_ = tables[at];
    if (const std::size_t reached = replicas_reached(overrides); reached > best.first) best = {reached, table_};
  }
  if (best.first == 0)
    throw Refusal("--trials writes to a table of its own, and the filters let no new table reach a replica", {},
                  "let replsim_trial.writes through them");
  table_ = best.second;
}

std::size_t TrialSetting::replicas_reached(const Overrides& overrides) const {
  const Scenario scenario = scenario_for({});
  StepwiseRun run(scenario, overrides);
  for (StepId step = 0; step < place_ + scenario.steps.size() - scenario_.steps.size(); ++step) run.pass(step);
  return static_cast<std::size_t>(std::ranges::count_if(replicas_, [&](ServerId id) {
    return run.world().server(id).instance.store.catalog().find(&Database::tables, table_.database, table_.name) !=
           nullptr;
  }));
}

Perturbation TrialSetting::draw(std::mt19937_64& random) const {
  const ServerId complete = direct_replicas_[pick(random, direct_replicas_.size())];
  Perturbation perturbation;
  for (const ServerId replica : replicas_) {
    Lag& lag = perturbation.lags.emplace_back(Lag{replica});
    if ((replica != complete || !primary_stops_) && pick(random, 3) > 0) lag.unreceived = 1 + pick(random, most_lag);
    if (pick(random, 3) > 0) lag.unapplied = 1 + pick(random, most_lag);
    lag.has_half = lag.unreceived > 0 && pick(random, 2) > 0;
    lag.polls = pick_polls(random);
  }
  if (pick(random, 4) > 0) perturbation.writer_seed = random();
  return perturbation;
}

Scenario TrialSetting::scenario_for(const Perturbation& perturbation) const {
  const std::string writer = fmt::format("{}/{}", name_of(primary_), writer_name);
  std::string text =
      table_.database == trial_database ? fmt::format("{}> CREATE DATABASE {};\n", writer, trial_database) : "";
  text += fmt::format(
      "{0}> USE {1};\n{0}> CREATE TABLE {2} (id INT AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB;\n.unprivileged {0}\n",
      writer, quote_identifier(table_.database), quoted(table_));
  unsigned writes = 0;
  for (const Lag& lag : perturbation.lags) writes = std::max(writes, lag.unreceived + lag.unapplied);
  for (unsigned left = writes; left > 0; --left) {
    for (const Lag& lag : perturbation.lags) {
      if (lag.unapplied > 0 && left == lag.unreceived + lag.unapplied)
        text += fmt::format(".hold {} applier\n", name_of(lag.replica));
      if (left == lag.unreceived) text += fmt::format(".hold {} receiver\n", name_of(lag.replica));
    }
    text += fmt::format("{}> {};\n", writer, write_statement(table_));
  }
  for (const Lag& lag : perturbation.lags)
    text += lag.has_half ? fmt::format(".step {} half\n", name_of(lag.replica)) : "";
  Scenario scenario = scenario_;
  Bookmark start;
  read_more(scenario, "trial", std::move(text), start);
  std::rotate(scenario.steps.begin() + place_, scenario.steps.begin() + std::ssize(scenario_.steps),
              scenario.steps.end());
  return scenario;
}

std::vector<std::string> TrialSetting::describe(const Perturbation& perturbation) const {
  std::vector<std::string> lines;
  for (const Lag& lag : perturbation.lags) {
    const std::string name = name_of(lag.replica);
    if (lag.unreceived > 0)
      lines.push_back(fmt::format("{} had not received the last {}{}.", name,
                                  lag.unreceived == 1 ? "transaction" : count_of(lag.unreceived, "transaction"),
                                  lag.has_half ? ", except for half of the first" : ""));
    if (lag.unapplied > 0)
      lines.push_back(fmt::format("{} had {} in its relay log that it had not applied.", name,
                                  count_of(lag.unapplied, "transaction")));
  }
  if (perturbation.writer_seed)
    lines.push_back(fmt::format(
        "An application wrote to {} for as long as it accepted writes, and to any server that became writable.",
        name_of(primary_)));
  if (lines.empty()) lines.emplace_back("No replica was behind, and no application was writing.");
  return lines;
}

std::vector<Perturbation> simpler_than(const Perturbation& perturbation) {
  std::vector<Perturbation> simpler;
  if (perturbation.writer_seed) simpler.push_back({perturbation.lags});
  for (std::size_t at = 0; at < perturbation.lags.size(); ++at) {
    const Lag& lag = perturbation.lags[at];
    const auto changed = [&]() -> Lag& { return simpler.emplace_back(perturbation).lags[at]; };
    if (lag.unreceived > 0) changed() = {.replica = lag.replica, .unapplied = lag.unapplied, .polls = lag.polls};
    if (lag.unapplied > 0) changed().unapplied = 0;
    if (lag.has_half) changed().has_half = false;
    if (lag.unreceived > 1) changed().unreceived = 1;
    if (lag.unapplied > 1) changed().unapplied = 1;
  }
  return simpler;
}

TrialDriver::TrialDriver(LiveFleet& fleet, const Perturbation& perturbation, const TrialSetting& setting)
    : fleet_(fleet), setting_(setting) {
  for (const Lag& lag : perturbation.lags) {
    if (lag.unreceived + lag.unapplied > 0) lagging_[lag.replica] = {lag.polls};
  }
  for (ServerId id = 0; id < fleet.world().server_count(); ++id) {
    if (id == setting.primary() || fleet.world().server(id).instance.globals.is_on(Variable::read_only))
      candidates_.push_back(id);
  }
  if (perturbation.writer_seed) writer_.emplace(*perturbation.writer_seed);
  fleet.before_statement = [this](ServerId server, std::string_view statement) { before_statement(server, statement); };
}

/// The writer goes by the command's statements and not by the clock, so that a trial can be repeated.
void TrialDriver::before_statement(ServerId server, std::string_view statement) {
  for (auto& entry : lagging_) entry.second.since = entry.second.since.value_or(Clock::now());
  const bool looks = starts_with_word(statement, "show") ||
                     (starts_with_word(statement, "select") && lower(statement).find("gtid") != std::string::npos);
  if (const auto lag = lagging_.find(server);
      lag != lagging_.end() && looks && ++lag->second.repeats[std::string(statement)] > lag->second.polls)
    return end_lag(server);
  if (writer_ && !is_writing_ && pick(*writer_, 2) > 0) write();
}

void TrialDriver::write() {
  std::vector<ServerId> writable;
  std::ranges::copy_if(candidates_, std::back_inserter(writable), [this](ServerId id) {
    const Server& server = fleet_.world().server(id);
    return server.is_running && !server.instance.globals.is_on(Variable::read_only);
  });
  if (writable.empty()) return;
  const ServerId target = writable[pick(*writer_, writable.size())];
  hold_replicas_of(target);
  const LiveFleet::ClientId client = fleet_.client_named(target, writer_name);
  if (fleet_.connection(client) == nullptr) {
    fleet_.direct(fmt::format(".unprivileged {}/{}", fleet_.world().name_of(target), writer_name),
                  LiveFleet::Origin::console);
    fleet_.send(client, "USE " + quote_identifier(setting_.table().database), *this);
  }
  is_writing_ = true;
  fleet_.send(client, write_statement(setting_.table()), *this);
}

/// A replica that has caught up once can fall behind again.
void TrialDriver::hold_replicas_of(ServerId source) {
  for (ServerId id = 0; id < fleet_.world().server_count(); ++id) {
    const std::vector<Channel>& channels = fleet_.world().server(id).channels;
    if (channels.size() != 1 || channels.front().source != source || !runs_freely(channels.front()) ||
        pick(*writer_, 2) == 0)
      continue;
    fleet_.direct(
        fmt::format(".hold {} {}", fleet_.world().name_of(id), pick(*writer_, 2) == 0 ? "receiver" : "applier"),
        LiveFleet::Origin::console);
    lagging_[id] = {pick_polls(*writer_), Clock::now()};
  }
}

/// With those of the servers that it gets its transactions through.
void TrialDriver::end_lag(ServerId replica) {
  std::vector<ServerId> servers = Topology(fleet_.world()).upstream_of(replica);
  servers.push_back(replica);
  for (const ServerId id : servers) {
    if (lagging_.erase(id) > 0 && !fleet_.world().is_root(id))
      fleet_.direct(".release " + fleet_.world().name_of(id), LiveFleet::Origin::console);
  }
  fleet_.deliver();
}

void TrialDriver::tick() {
  for (ServerId id = 0; !lagging_.empty() && id < fleet_.world().server_count(); ++id) {
    const auto lag = lagging_.find(id);
    const bool is_over = lag != lagging_.end() && Clock::now() - lag->second.since.value_or(Clock::now()) > longest_lag;
    if (is_over || is_awaited(fleet_.world().server(id))) end_lag(id);
  }
}

void TrialDriver::end_lags() {
  while (!lagging_.empty()) end_lag(lagging_.begin()->first);
}

}  // namespace replsim::serve
