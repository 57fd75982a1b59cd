#include "sim/commands/explore/program.hpp"

#include <cmath>

#include "model/base/text.hpp"
#include "model/cluster/server_fingerprint.hpp"
#include "sim/runner/statement_source.hpp"

namespace replsim {
namespace {

using Turn = Program::Turn;

constexpr std::size_t most_workers = 16;
/// Enough to change every field of a date and time.
constexpr std::string_view clock_error = "+34822861s";

bool sets_up_session(const sql::Statement& statement) {
  return statement.as<sql::Use>() != nullptr || statement.as<sql::Prepare>() != nullptr ||
         (statement.as<sql::Set>() != nullptr && is_plain(statement));
}

bool is_fault(const Step& step) {
  const auto* power = directive_of<Power>(step);
  return directive_of<Failover>(step) != nullptr || directive_of<Cut>(step) != nullptr ||
         (power != nullptr && power->kind <= Power::Kind::power_loss);
}

bool has_workers(const World& world) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (world.server(id).instance.globals.number(Variable::parallel_workers) > 1) return true;
  }
  return false;
}

/// Strings count, since PREPARE can run them. Watching for the call would not do: it leaves no trace in a state, so the
/// one schedule that makes it may be merged with another.
bool may_call_sysdate(const Step& step) { return lower(step.text).find("sysdate") != std::string::npos; }

/// For a statement that is null if it cannot be parsed before its turn.
bool changes_only_data(const sql::Statement* statement) {
  return statement != nullptr && (is_plain(*statement) || statement->as<sql::DefinitionPtr>() != nullptr ||
                                  statement->as<sql::LockTables>() != nullptr);
}

bool may_set_globals(const Step& step, const sql::Statement* statement) {
  if (const auto* power = directive_of<Power>(step)) return !power->options.empty();
  return !step.directive && !changes_only_data(statement) &&
         (statement == nullptr || statement->as<sql::AdministrationPtr>() == nullptr);
}

bool chooses_gtid(const sql::Statement& statement) {
  const auto* set = statement.as<sql::Set>();
  return set != nullptr && std::ranges::any_of(set->assignments, [](const sql::SetVariable& assignment) {
           const auto* variable = assignment.target.as<sql::SystemVariable>();
           return variable != nullptr && is_one_of(variable->name, {"gtid_seq_no", "gtid_next", "server_id"});
         });
}

/// Whether the step's outcome can depend on groups that every replica has applied already.
bool may_read_logs(const Step& step, const sql::Statement* statement) {
  if (!step.directive) return !changes_only_data(statement);
  const auto* expectation = directive_of<Expectation>(step);
  if (expectation == nullptr) return directive_of<Disconnect>(step) == nullptr;
  return std::holds_alternative<Expectation::Logged>(expectation->claim) ||
         std::holds_alternative<Expectation::ErrorLogged>(expectation->claim);
}

/// With no block, from the first named connection on; and with none of those, the whole script as one thread.
std::vector<Scenario::Block> blocks_of(const Scenario& scenario) {
  if (!scenario.blocks.empty()) return scenario.blocks;
  const auto named = std::ranges::find_if(scenario.steps, [&scenario](const Step& step) {
    return !step.directive && scenario.clients[step.client].connection != Client{}.connection;
  });
  const auto end = static_cast<StepId>(scenario.steps.size());
  return {{named == scenario.steps.end() ? 0 : static_cast<StepId>(named - scenario.steps.begin()), end}};
}

class Builder {
 public:
  Builder(Program& program, const World& seen, const Variation& variation)
      : program_(program), scenario_(program.scenario), seen_(seen), variation_(variation) {}

  void build() {
    program_.written_steps = static_cast<StepId>(scenario_.steps.size());
    program_.has_workers = has_workers(seen_);
    program_.reads_clocks = std::ranges::any_of(scenario_.steps, may_call_sysdate);
    program_.servers.resize(scenario_.servers.size());
    for (const Client& client : scenario_.clients)
      program_.clients.push_back({{scenario_.server_named(client.server), client.connection}});
    const std::vector<Scenario::Block> blocks = blocks_of(scenario_);
    is_one_thread_ = scenario_.blocks.empty() && std::ranges::all_of(scenario_.clients, [](const Client& client) {
                       return client.connection == Client{}.connection;
                     });
    program_.phases.emplace_back();
    for (StepId step = 0; step < program_.written_steps; ++step) {
      const auto block = std::ranges::find_if(
          blocks, [step](const Scenario::Block& one) { return one.first <= step && step < one.end; });
      if (block != blocks.end() && block->first == step) end_phase();
      const sql::StatementPtr statement = read_statement(step);
      if (block == blocks.end() || !add_to_thread(step, statement.get())) add_fixed(step);
      note_reach(scenario_.steps[step], statement.get());
    }
    end_phase();
    add_directives();
  }

 private:
  /// Null for a directive, and for what cannot be parsed before its turn.
  sql::StatementPtr read_statement(StepId id) {
    const ClientRef client = program_.clients[scenario_.steps[id].client].client;
    sql::StatementPtr statement = try_parse(scenario_, id, seen_.server(client.server).instance.policy.dialect());
    if (!statement) return nullptr;
    if (sets_up_session(*statement)) program_.clients[canonical(client)].setup.push_back(id);
    if (const auto* administration = statement->as<sql::AdministrationPtr>())
      named_channels_.insert((*administration)->channel.value_or(""));
    return statement;
  }

  void note_reach(const Step& step, const sql::Statement* statement) {
    const bool has_varied = program_.phases.size() > 1 || !program_.phases.front().threads.empty();
    program_.has_workers |= may_set_globals(step, statement);
    // The check for reused GTIDs compares the contents of groups.
    program_.reads_logs_again |=
        (has_varied && may_read_logs(step, statement)) || (statement != nullptr && chooses_gtid(*statement));
  }

  void end_phase() {
    if (!program_.phases.back().threads.empty()) program_.phases.emplace_back();
    last_thread_.reset();
  }

  void add_fixed(StepId id) {
    end_phase();
    const Step& step = scenario_.steps[id];
    if (directive_of<Checkpoint>(step) != nullptr)
      throw PlacedRefusal(Refusal("not modelled: exploring a scenario with .checkpoint or .rewind", {},
                                  "explore each branch as a file of its own"),
                          scenario_.place_of(id));

    std::vector<Program::Phase>& phases = program_.phases;
    const bool closes = is_fault(step) && phases.size() > 1 && phases.back().fixed.empty();
    (closes ? phases[phases.size() - 2].closing : phases.back().fixed).push_back(id);
    const auto is_fault_too = [this](StepId earlier) { return is_fault(scenario_.steps[earlier]); };
    if (is_fault(step) && !closes && phases.size() > 1 && phases[phases.size() - 2].closing.empty() &&
        std::ranges::count_if(phases.back().fixed, is_fault_too) == 1)
      program_.settled_faults.push_back(id);
    program_.administers |= closes;
    program_.expects |= directive_of<Expectation>(step) != nullptr;
  }

  std::optional<std::uint32_t> client_of(const Step& step) const {
    if (!step.directive) return canonical(program_.clients[step.client].client);
    const auto* disconnect = directive_of<Disconnect>(step);
    if (disconnect == nullptr) return std::nullopt;
    return canonical({scenario_.server_named(disconnect->client.server), disconnect->client.connection});
  }

  /// A connection can be written in several ways.
  std::uint32_t canonical(ClientRef client) const {
    return static_cast<std::uint32_t>(std::ranges::find(program_.clients, client, &Program::ClientSteps::client) -
                                      program_.clients.begin());
  }

  /// Any other directive is a point that all connections reach before any goes on.
  bool add_to_thread(StepId id, const sql::Statement* statement) {
    const Step& step = scenario_.steps[id];
    std::vector<Program::Thread>& threads = program_.phases.back().threads;
    if (const auto* expectation = directive_of<Expectation>(step);
        expectation != nullptr && expectation->is_about_statement() && last_thread_) {
      threads[*last_thread_].back().steps.push_back(id);
      return program_.expects = true;
    }
    const std::optional<std::uint32_t> client = client_of(step);
    if (!client) return false;
    const auto own = std::ranges::find_if(
        threads, [&](const Program::Thread& thread) { return is_one_thread_ || thread.front().client == *client; });
    last_thread_ = static_cast<std::size_t>(own - threads.begin());
    if (own == threads.end()) threads.emplace_back();
    threads[*last_thread_].push_back(turn_of(id, *client, statement));
    program_.servers[program_.clients[*client].client.server].is_used = true;
    return true;
  }

  /// What cannot be parsed before its turn is taken to be able to do anything.
  Turn turn_of(StepId id, std::uint32_t client, const sql::Statement* statement) {
    Turn turn{{id}, client};
    const Step& step = scenario_.steps[id];
    if (step.directive) return turn;
    turn.is_plain = statement != nullptr && is_plain(*statement);
    program_.administers |= !changes_only_data(statement);
    if (statement == nullptr) return turn;
    const auto* begin = statement->as<sql::Begin>();
    const auto* end = statement->as<sql::EndTransaction>();
    turn.begins = begin != nullptr && !begin->consistent_snapshot;
    turn.ends = end != nullptr;
    turn.rolls_back = turn.ends && !end->commit;
    return turn;
  }

  /// Its text comes later, once all are in one source.
  StepId add_step(const std::string& text, std::uint32_t client = 0) {
    added_ += text + '\n';
    scenario_.steps.push_back({.client = client});
    return static_cast<StepId>(scenario_.steps.size() - 1);
  }

  void read_added_steps() {
    const std::uint32_t file = scenario_.sources.add(std::string(Program::added_file), std::move(added_));
    const std::vector<std::string_view> lines = split(*scenario_.sources.text(file), '\n');
    for (std::uint32_t line = 0; program_.written_steps + line < scenario_.steps.size(); ++line) {
      Step& step = scenario_.steps[program_.written_steps + line];
      step = {lines[line], file, line + 1, step.client};
      if (program_.written_steps + line == program_.expect_error)
        step.directive = std::make_shared<const Directive>(parse_expectation("error"));
      if (step.directive || !step.text.starts_with('.')) continue;
      const std::vector<std::string_view> words = directive_words(step.text);
      step.directive = std::make_shared<const Directive>(parse_directive(words[0], std::span(words).subspan(1)));
    }
  }

  /// Those that the run as written ended with, and those that the script names.
  std::set<std::string> channels_of(ServerId id) const {
    std::set<std::string> names = named_channels_;
    for (const Channel& channel : seen_.server(id).channels) names.insert(channel.name);
    for (const Step& step : scenario_.steps) {
      if (const auto* link = directive_of<Replicate>(step)) names.insert(lower(link->channel));
    }
    return names;
  }

  void add_directives() {
    for (std::uint32_t at = 0; at < program_.clients.size(); ++at) {
      Program::ClientSteps& own = program_.clients[at];
      const std::string name = fmt::format("{}/{}", seen_.name_of(own.client.server), own.client.connection);
      own = {own.client,
             add_step("DO 0", at),
             add_step(".hold " + name),
             add_step(".release " + name),
             add_step(".disconnect " + name),
             std::move(own.setup)};
    }
    for (ServerId id = 0; id < program_.servers.size(); ++id) add_server_steps(id);
    program_.expect_error = add_step(".expect error");
    read_added_steps();
  }

  void add_server_steps(ServerId id) {
    Program::ServerSteps& own = program_.servers[id];
    const std::string& name = seen_.name_of(id);
    own.crash = add_step(".crash " + name);
    own.power_loss = add_step(".powerloss " + name);
    own.failover = add_step(fmt::format(".failover {} {}", name, variation_.failover));
    own.start = add_step(".start " + name);
    own.reverse = add_step(fmt::format(".order {} reversed", name));
    own.set_clock = add_step(fmt::format(".clock {} {}", name, clock_error));
    own.outwait_acknowledgements = add_step(fmt::format(
        ".advance {}ms",
        std::max<std::int64_t>(seen_.server(id).instance.globals.number(Variable::semi_sync_timeout), 1000)));
    const std::set<std::string> channels = channels_of(id);
    for (const std::string& channel : channels)
      own.channels[channel] = channel_steps(name, channels.size() > 1 ? fmt::format(" channel='{}'", channel) : "");
    for (ServerId source = 0; variation_.faults.has(Variation::Fault::cut) && source < program_.servers.size();
         ++source) {
      const std::string link = fmt::format("{} -> {}", seen_.name_of(source), name);
      own.links.push_back({add_step(".cut " + link), add_step(".heal " + link)});
    }
  }

  Program::ChannelSteps channel_steps(const std::string& server, const std::string& channel) {
    const auto steps_of = [&](std::string_view thread) -> Program::ThreadSteps {
      const std::string words = fmt::format("{} {}{}", server, thread, channel);
      return {add_step(".hold " + words), add_step(".step " + words), add_step(".release " + words)};
    };
    Program::ChannelSteps steps{{steps_of("receiver"), steps_of("applier")}};
    for (std::size_t worker = 1; program_.has_workers && worker <= most_workers; ++worker)
      steps.workers.push_back(add_step(fmt::format(".step {} worker={}{}", server, worker, channel)));
    return steps;
  }

  Program& program_;
  Scenario& scenario_;
  const World& seen_;
  const Variation& variation_;
  std::set<std::string> named_channels_{""};
  std::string added_;
  bool is_one_thread_ = false;
  std::optional<std::size_t> last_thread_;
};

}  // namespace

Program::Program(Scenario written, const World& seen, const Variation& variation) : scenario(std::move(written)) {
  Builder(*this, seen, variation).build();
  setting_ = scenario;
  setting_.blocks.clear();
  setting_.steps.clear();
}

const Program::ChannelSteps* Program::channel_steps(const World& world, const ReplicationAction& thread) const {
  const std::vector<Channel>& channels = world.server(thread.replica).channels;
  if (thread.channel >= channels.size()) return nullptr;
  const auto& known = servers[thread.replica].channels;
  const auto found = known.find(channels[thread.channel].name);
  if (found == known.end()) not_modelled("exploring a channel that only some schedules make");
  return &found->second;
}

const Program::ThreadSteps* Program::steps_of(const World& world, const ReplicationAction& thread) const {
  const ChannelSteps* steps = channel_steps(world, thread);
  return steps == nullptr ? nullptr : &steps->threads[static_cast<std::size_t>(thread.kind)];
}

Scenario Program::scenario_of(const Schedule& schedule) const {
  Scenario played = setting_;
  for (const StepId step : schedule) played.steps.push_back(scenario.steps[step]);
  return played;
}

std::vector<const StepReport*> Program::results_of(const Schedule& schedule, const RunReport& run) const {
  std::vector<const StepReport*> results;
  auto next = run.steps.begin();
  for (const StepId id : schedule) {
    const bool has_result = !scenario.steps[id].directive || directive_of<ReplayLog>(scenario.steps[id]) != nullptr;
    results.push_back(has_result && next != run.steps.end() ? &*next++ : nullptr);
  }
  return results;
}

double Program::orders() const {
  double count = 1;
  for (const Phase& phase : phases) {
    double placed = 0;
    for (const Thread& thread : phase.threads) {
      for (std::size_t turn = 1; turn <= thread.size(); ++turn) count = count * ++placed / static_cast<double>(turn);
    }
  }
  return std::round(count);
}

}  // namespace replsim
