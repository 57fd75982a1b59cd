#include "sim/mysqltest/test_fleet.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "model/sql/multi_statement.hpp"
#include "sim/mysqltest/limits.hpp"
#include "sim/runner/server_setup.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim::mysqltest {
namespace {

/// Keeps the words in the scenario, whose options view them.
std::vector<Option> kept_options(Scenario& scenario, std::span<const std::string> words) {
  std::vector<Option> options;
  for (const std::string& word : words) {
    const std::array option{
        parse_option(*scenario.sources.text(scenario.sources.add(scenario.sources.name(0), word, 0)))};
    const bool adds_up = variable_named(option.front().name).domain == VariableInfo::Domain::list;
    adds_up ? options.push_back(option.front()) : replace_options(options, option);
  }
  return options;
}

const Scenario& declare_servers(Scenario& scenario, const Policy& policy, const Combination& combination) {
  scenario.profile = find_profile(policy.profile())->name;
  scenario.defaults = kept_options(scenario, combination.defaults);
  for (ServerId id = 0; id < combination.servers.size(); ++id) {
    const std::string_view name =
        *scenario.sources.text(scenario.sources.add(scenario.sources.name(0), server_name(id), 0));
    scenario.servers.push_back({name, kept_options(scenario, combination.servers[id])});
    scenario.server_ids[server_name(id)] = id;
  }
  return scenario;
}

std::string as_prompt_word(std::string_view name) {
  std::string word;
  for (const char c : name) word += is_letter(c) || is_digit(c) || c == '_' ? std::string(1, c) : '_' + to_hex({&c, 1});
  return word;
}

}  // namespace

TestFleet::TestFleet(Scenario& scenario, const Policy& policy, const Combination& combination,
                     const Overrides& overrides)
    : scenario_(scenario),
      overrides_(overrides),
      report_{.file = scenario.sources.name(0), .script = scenario.sources.text(0)},
      started_(start_world(declare_servers(scenario, policy, combination), overrides)),
      builder_(scenario, started_, report_),
      runner_(scenario, overrides, started_, parsed_, builder_, blamed_),
      file_(&report_.file) {
  report_.notes = notes_on_setup(scenario, overrides, started_);
  builder_.on_finished = [this](StepId step, const Outcome& outcome) { outcomes_[step] = outcome; };
  builder_.on_refused = [](const Refusal& refusal) { throw refusal.at({}); };
  direct(fmt::format(".serve ports={}", port_of(0)));
}

std::string_view TestFleet::keep(std::string text, Step& step) {
  step.file = scenario_.sources.add(*file_, std::move(text), line_);
  step.line = line_;
  return step.text = *scenario_.sources.text(step.file);
}

StepId TestFleet::play(Step step) {
  if (scenario_.steps.size() == most_statements) past_limit("statements in a test", most_statements);
  const auto id = static_cast<StepId>(scenario_.steps.size());
  scenario_.steps.push_back(std::move(step));
  runner_.play(id);
  runner_.settled();
  check_appliers();
  return id;
}

/// A served applier stops at what is not modelled, which a test must not take for the stop of a real one.
void TestFleet::check_appliers() const {
  for (ServerId id = 0; id < world().server_count(); ++id) {
    for (const Channel& channel : world().server(id).channels) {
      const std::optional<UnappliedEvent>& stop = channel.applier.stop;
      const Condition& error = stop ? stop->error : channel.receiver.error;
      if (error.code == ErrorCode::not_supported_yet)
        throw Refusal(error.message, {}, fmt::format("{} met this as a replica", server_name(id)));
    }
  }
}

void TestFleet::direct(std::string directive) {
  Step step;
  const std::vector<std::string_view> words = directive_words(keep(std::move(directive), step));
  step.directive = std::make_shared<const Directive>(parse_directive(words.front(), std::span(words).subspan(1)));
  play(std::move(step));
}

TestFleet::ClientId TestFleet::log_in(ServerId server, std::string_view name, const LoginRequest& request) {
  if (!world().server(server).is_running) fail(ErrorCode::cannot_connect, "Can't connect to {}", server_name(server));
  check_login(world().server(server), request);
  const std::string prompt = fmt::format("{}/{}", server_name(server), as_prompt_word(name));
  direct(fmt::format(".login {} user={}{} collation={}", prompt, login_word(request.user),
                     request.database.empty() ? "" : " database=" + login_word(request.database),
                     name_of(request.collation.value())));
  const auto [entry, is_new] = clients_.try_emplace(prompt, static_cast<ClientId>(scenario_.clients.size()));
  if (is_new) scenario_.clients.push_back(directive_of<LogIn>(scenario_.steps.back())->client);
  return entry->second;
}

const Connection* TestFleet::connection(ClientId client) const {
  const Client& named = scenario_.clients[client];
  return world().find_connection({scenario_.server_named(named.server), named.connection});
}

void TestFleet::disconnect(ClientId client) {
  if (connection(client) != nullptr) direct(".disconnect " + prompt_of(scenario_, client));
}

std::vector<StepId> TestFleet::send(ClientId client, std::string_view text,
                                    const std::shared_ptr<const std::string>& file) {
  std::vector<StepId> steps;
  std::vector<std::string_view> statements = sql::split_statements(text, policy().dialect());
  if (statements.empty()) statements.push_back(text);
  for (const std::string_view statement : statements) {
    Step step{.client = client, .continues_batch = !steps.empty()};
    keep(std::string(statement), step);
    // As bytes, since the text of a scenario has no CRLF and takes ${...} for a mark.
    if (file || step.text != statement || statement.find("${") != std::string_view::npos)
      step.directive = std::make_shared<const Directive>(
          SendBytes{scenario_.clients[client], sql::Text::of(std::string(statement)), file});
    steps.push_back(play(std::move(step)));
  }
  return steps;
}

Microseconds TestFleet::sleep_of(std::span<const StepId> steps) const {
  Microseconds total = 0;
  for (const StepId step : steps) total += has_ended(step) ? outcomes_.at(step).slept : 0;
  return total;
}

void TestFleet::start(ServerId server, std::span<const std::string> options) {
  const Settings declared = configuration_of(scenario_, overrides_, server).options;
  std::vector<std::string> undoing;
  for (const Option& option : parse_options(added_options_[server]))
    undoing.push_back(
        fmt::format("{}={}", option.name,
                    variable_named(option.name).id == Variable::log_bin && declared.is_on(Variable::log_bin)
                        ? declared.text("log_bin_basename")
                        : declared.read(variable_named(option.name)).to_string()));
  std::vector<Option> given = parse_options(undoing);
  replace_options(given, parse_options(options));
  std::string directive = ".start " + server_name(server);
  for (const Option& option : given) directive += ' ' + as_word(option);
  added_options_[server] = {options.begin(), options.end()};
  direct(std::move(directive));
}

void TestFleet::pass_time(Microseconds duration) {
  constexpr Microseconds millisecond = 1000;
  if (duration > 0) direct(fmt::format(".advance {}ms", (duration + millisecond - 1) / millisecond));
}

/// The strides double, so that a long wait takes few steps, and each ends where something falls due.
bool TestFleet::wait_until(const std::function<bool()>& condition, Microseconds timeout) {
  const Microseconds end = world().time_passed() + timeout;
  for (Microseconds stride = one_second / 10; !condition(); stride = std::min(2 * stride, timeout)) {
    const Microseconds left = end - world().time_passed();
    if (left <= 0) return false;
    pass_time(std::max<Microseconds>(std::min({stride, left, runner_.time_to_next_event()}), 1));
  }
  return true;
}

RunReport TestFleet::finish() {
  runner_.finish();
  report_.files = scenario_.sources.names();
  return std::move(report_);
}

}  // namespace replsim::mysqltest
