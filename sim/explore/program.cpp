#include "sim/explore/program.hpp"

#include <cmath>

#include "model/base/text.hpp"
#include "model/cluster/server_state.hpp"
#include "sim/run/statements.hpp"

namespace replsim {
namespace {

using Turn = Program::Turn;

constexpr std::size_t most_workers = 16;
/// Enough to change every field of a date and time.
constexpr std::string_view clock_error = "+34822861s";

bool mentions(const Scenario& scenario, std::string_view word) {
  return std::ranges::any_of(scenario.steps,
                             [word](const Step& step) { return lower(step.text).find(word) != std::string::npos; });
}

bool has_workers(const Scenario& scenario, const World& seen) {
  for (ServerId id = 0; id < seen.server_count(); ++id) {
    if (seen.server(id).instance.globals.number(Variable::parallel_workers) > 1) return true;
  }
  return mentions(scenario, "parallel_workers") || mentions(scenario, "parallel-workers");
}

template <typename Kind>
const Kind* directive_of(const Step& step) {
  return step.directive ? std::get_if<Kind>(step.directive.get()) : nullptr;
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
    program_.has_workers = has_workers(scenario_, seen_);
    program_.reads_clocks = mentions(scenario_, "sysdate");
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
      if (block == blocks.end() || !add_to_thread(step)) add_fixed(step);
    }
    end_phase();
    add_directives();
  }

 private:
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
    const auto* power = directive_of<Power>(step);
    const bool is_fault = directive_of<Failover>(step) != nullptr || directive_of<Cut>(step) != nullptr ||
                          (power != nullptr && power->kind <= Power::Kind::power_loss);
    std::vector<Program::Phase>& phases = program_.phases;
    const bool closes = is_fault && phases.size() > 1 && phases.back().fixed.empty();
    (closes ? phases[phases.size() - 2].closing : phases.back().fixed).push_back(id);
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
  bool add_to_thread(StepId id) {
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
    threads[*last_thread_].push_back(turn_of(id, *client));
    program_.servers[program_.clients[*client].client.server].is_used = true;
    return true;
  }

  /// What cannot be parsed before its turn is taken to be able to do anything.
  Turn turn_of(StepId id, std::uint32_t client) {
    Turn turn{{id}, client};
    if (scenario_.steps[id].directive) return turn;
    const Policy& policy = seen_.server(program_.clients[client].client.server).instance.policy;
    const sql::StatementPtr statement = try_parse(scenario_, id, policy.dialect());
    turn.is_plain = statement && is_plain(*statement);
    program_.administers |= !statement || (!turn.is_plain && statement->as<sql::DefinitionPtr>() == nullptr &&
                                           statement->as<sql::LockTables>() == nullptr);
    const auto* begin = statement ? statement->as<sql::Begin>() : nullptr;
    const auto* end = statement ? statement->as<sql::EndTransaction>() : nullptr;
    turn.begins = begin != nullptr && !begin->consistent_snapshot;
    turn.rolls_back = end != nullptr && !end->commit;
    return turn;
  }

  /// Its text comes later, once all are in one source.
  StepId add_step(const std::string& text, std::uint32_t client = 0) {
    added_ += text + '\n';
    scenario_.steps.push_back({.client = client});
    return static_cast<StepId>(scenario_.steps.size() - 1);
  }

  void read_added_steps() {
    const std::uint32_t file = scenario_.sources.add("the schedule", std::move(added_));
    const std::vector<std::string_view> lines = split(*scenario_.sources.text(file), '\n');
    for (std::uint32_t line = 0; program_.written_steps + line < scenario_.steps.size(); ++line) {
      Step& step = scenario_.steps[program_.written_steps + line];
      step = {lines[line], file, line + 1, step.client};
      if (!step.text.starts_with('.')) continue;
      const std::vector<std::string_view> words = directive_words(step.text);
      step.directive = std::make_shared<const Directive>(parse_directive(words[0], std::span(words).subspan(1)));
    }
  }

  /// Those that the run as written ended with, and those that .replicate makes.
  std::set<std::string> channels_of(ServerId id) const {
    std::set<std::string> names{""};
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
      own = {own.client, add_step("DO 0", at), add_step(".hold " + name), add_step(".release " + name),
             add_step(".disconnect " + name)};
    }
    for (ServerId id = 0; id < program_.servers.size(); ++id) add_server_steps(id);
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
    own.outwait_acknowledgements =
        add_step(fmt::format(".advance {}ms", seen_.server(id).instance.globals.number(Variable::semi_sync_timeout)));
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

Scenario Program::scenario_of(const Schedule& schedule) const {
  Scenario played = setting_;
  for (const StepId step : schedule) played.steps.push_back(scenario.steps[step]);
  return played;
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
