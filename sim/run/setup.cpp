#include "sim/run/setup.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

void configure(Configuration& server, const Option& option) {
  try {
    server.set(option.name, option.value);
  } catch (const Refusal& refusal) {
    throw Refusal(refusal.what(), option.name, refusal.hint());
  }
}

bool is_profile(const Option& option) { return same_word(option.name, "profile"); }

bool is_overridden(const Option& own, const Overrides& overrides) {
  if (is_profile(own)) return !overrides.profile.empty() && !same_word(overrides.profile, own.value);
  return std::ranges::any_of(overrides.options, [&own](const std::string& word) {
    const Option given = parse_option(word);
    return &variable_named(given.name) == &variable_named(own.name) && !same_word(given.value, own.value);
  });
}

bool is_same_option(const Option& a, const Option& b) {
  if (is_profile(a) || is_profile(b)) return is_profile(a) && is_profile(b);
  return &variable_named(a.name, a.name) == &variable_named(b.name, b.name);
}

/// An option that only other releases have would keep the server from starting. One that is given to all servers
/// alike is passed over instead, so that a scenario can span releases.
bool has_option(const Policy& policy, const Option& option, bool is_own) {
  if (!policy.lists(Rule::missing_variables, variable_named(option.name, option.name).name)) return true;
  if (is_own) throw Refusal(fmt::format("{} has no option {}", policy.profile(), option.name), option.name);
  return false;
}

}  // namespace

void replace_options(std::vector<Option>& options, std::span<const Option> stronger) {
  for (const Option& option : stronger)
    std::erase_if(options, [&option](const Option& weaker) { return is_same_option(weaker, option); });
  options.insert(options.end(), stronger.begin(), stronger.end());
}

void check_overrides(const Overrides& overrides) {
  Configuration probe(1, Policy::named(overrides.profile.empty() ? Policy::default_profile : overrides.profile));
  for (const std::string& word : overrides.options) configure(probe, parse_option(word));
}

Configuration configuration_of(const Scenario& scenario, const Overrides& overrides, ServerId id,
                               std::span<const Option> changes) {
  std::vector<Option> own = scenario.servers[id].options;
  replace_options(own, changes);
  std::vector<Option> given;
  std::ranges::transform(overrides.options, std::back_inserter(given), parse_option);
  std::vector<Option> options = scenario.defaults;
  replace_options(options, given);
  replace_options(options, own);
  std::string_view profile = !overrides.profile.empty()  ? overrides.profile
                             : !scenario.profile.empty() ? scenario.profile
                                                         : Policy::default_profile;
  for (const Option& option : options) profile = is_profile(option) ? option.value : profile;
  Configuration configuration(id + 1, Policy::named(profile, profile));
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (!is_profile(options[at]) && has_option(configuration.policy, options[at], at + own.size() >= options.size()))
      configure(configuration, options[at]);
  }
  return configuration;
}

World build_world(const Scenario& scenario, const Overrides& overrides, std::vector<Remark>& notes) {
  World world;
  for (const ServerDeclaration& declared : scenario.servers) {
    world.add_server(std::string(declared.name), configuration_of(scenario, overrides, world.server_count()));
    for (const Option& option : declared.options) {
      if (!is_overridden(option, overrides)) continue;
      notes.push_back(
          {scenario.sources.locate(option.name.data()).value_or(Place{}),
           fmt::format("{}={} on {} overrides the command line", option.name, option.value, declared.name)});
    }
  }
  return world;
}

}  // namespace replsim
