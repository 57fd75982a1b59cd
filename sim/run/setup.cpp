#include "sim/run/setup.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

void configure(Server& server, const Option& option) {
  try {
    server.configure(option.name, option.value);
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

Policy policy_of(const Scenario& scenario, const Overrides& overrides, const ServerDeclaration& server) {
  std::string_view profile = !overrides.profile.empty()  ? overrides.profile
                             : !scenario.profile.empty() ? scenario.profile
                                                         : Policy::default_profile;
  for (const Option& option : server.options) profile = is_profile(option) ? option.value : profile;
  return Policy::named(profile, profile);
}

}  // namespace

void check_overrides(const Overrides& overrides) {
  Server probe("probe", 1, Policy::named(overrides.profile.empty() ? Policy::default_profile : overrides.profile));
  for (const std::string& word : overrides.options) configure(probe, parse_option(word));
}

World build_world(const Scenario& scenario, const Overrides& overrides, std::vector<Remark>& notes) {
  World world;
  for (const ServerDeclaration& declared : scenario.servers) {
    Server server(std::string(declared.name), static_cast<std::uint32_t>(world.server_count() + 1),
                  policy_of(scenario, overrides, declared));
    for (const Option& option : scenario.defaults) configure(server, option);
    for (const std::string& word : overrides.options) configure(server, parse_option(word));
    for (const Option& option : declared.options) {
      if (!is_profile(option)) configure(server, option);
      if (!is_overridden(option, overrides)) continue;
      notes.push_back(
          {scenario.sources.locate(option.name.data()).value_or(Place{}),
           fmt::format("{}={} on {} overrides the command line", option.name, option.value, declared.name)});
    }
    world.add_server(std::move(server));
  }
  return world;
}

}  // namespace replsim
