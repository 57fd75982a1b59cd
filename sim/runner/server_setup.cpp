#include "sim/runner/server_setup.hpp"

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/scenario/server_options.hpp"

namespace replsim {
namespace {

void configure(Configuration& server, const Option& option) {
  try {
    server.set(option.name, option.value);
  } catch (const Refusal& refusal) {
    throw refusal.at(option.name);
  }
}

bool is_overridden(const Option& own, const Overrides& overrides) {
  if (own.is_profile()) return overrides.profile && !same_word(overrides.profile->name, own.value);
  return std::ranges::any_of(options_of(overrides), [&own](const Option& given) {
    return &variable_named(given.name) == &variable_named(own.name) && !same_word(given.value, own.value);
  });
}

bool lacks(const Policy& policy, const Option& option) {
  const VariableInfo& variable = variable_named(option.name, option.name);
  return variable.name != "server_uuid" && !in_release(variable, policy);
}

/// An option that only other releases have would keep the server from starting. One that is given to all servers
/// alike is passed over instead, so that a scenario can span releases.
bool has_option(const Policy& policy, const Option& option, bool is_own) {
  if (!lacks(policy, option)) return true;
  if (is_own) throw Refusal(fmt::format("{} has no option {}", policy.profile(), option.name), option.name);
  return false;
}

/// A policy file's path is from the file that names it.
std::filesystem::path folder_of(const Scenario& scenario, std::string_view name) {
  const std::optional<Place> place = scenario.sources.locate(name.data());
  return place ? std::filesystem::path(place->file).parent_path() : "";
}

NamedPolicy load_named(const Scenario& scenario, std::string_view name) {
  return load_policy(name, find_profile(name) != nullptr ? "" : folder_of(scenario, name));
}

std::optional<std::string_view> profile_in(std::span<const Option> options) {
  std::optional<std::string_view> name;
  for (const Option& option : options) name = option.is_profile() ? option.value : name;
  return name;
}

std::string_view shared_profile(const Scenario& scenario) {
  const std::string_view usual =
      scenario.dumped_from ? scenario.dumped_from->policy().profile() : Policy::default_profile;
  return profile_in(scenario.defaults).value_or(scenario.profile.empty() ? usual : scenario.profile);
}

void note_dumped_release(const Scenario& scenario, const Overrides& overrides, std::vector<Remark>& notes) {
  const std::optional<Release>& release = scenario.dumped_from;
  if (!release || overrides.profile || !scenario.profile.empty() || profile_in(scenario.defaults)) return;
  if (release->is_modelled() && shared_profile(scenario) == Policy::default_profile) return;
  notes.push_back({{scenario.sources.name(0)},
                   fmt::format("the dump is of {}{}, so it runs on {}; --profile chooses another", release->series(),
                               release->is_modelled() ? "" : ", which is not modelled", shared_profile(scenario))});
}

std::vector<std::string> file_options_of(const Scenario& scenario, ServerId id, const Policy& policy) {
  std::vector<std::string> words;
  for (const std::string_view name : scenario.servers[id].option_files) {
    try {
      std::ranges::move(server_options_in(folder_of(scenario, name) / name, policy), std::back_inserter(words));
    } catch (const PlacedRefusal&) {
      throw;
    } catch (const Refusal& refusal) {
      throw refusal.at(name);
    }
  }
  return words;
}

void add_note(std::vector<Remark>& notes, Place place, std::string text) {
  if (std::ranges::count(notes, text, &Remark::text) == 0) notes.push_back({std::move(place), std::move(text)});
}

void note_policy(const Scenario& scenario, const Overrides& overrides, const Policy& policy,
                 std::vector<Remark>& notes) {
  const Place file{scenario.sources.name(0)};
  if (find_profile(policy.profile())->standing == Profile::Standing::unverified)
    add_note(notes, file, fmt::format("{} is unverified: no server of that release was recorded", policy.profile()));
  for (const Option& option : parse_options(overrides.options)) {
    if (lacks(policy, option))
      add_note(notes, file, fmt::format("{} has no option {}, so it was passed over", policy.profile(), option.name));
  }
  for (const std::vector<RuleSetting>* settings : {&scenario.rules, &overrides.rules}) {
    for (const RuleSetting& setting : *settings) {
      const RuleInfo& rule = info_of(setting.rule);
      if (policy.is_idle(rule.id))
        add_note(notes, file, fmt::format("{} has no effect unless {} is on", rule.name, info_of(*rule.needs).name));
    }
  }
}

void note_commas(const Scenario& scenario, std::span<const Option> options, std::vector<Remark>& notes) {
  for (const Option& option : options) {
    if (option.is_profile() || option.value.find(',') == std::string_view::npos ||
        variable_named(option.name).domain != VariableInfo::Domain::list)
      continue;
    add_note(
        notes, scenario.sources.locate(option.name.data()).value_or(Place{scenario.sources.name(0)}),
        fmt::format("{}={} is a list here, but my.cnf would read one name with a comma in it: repeat the option there",
                    option.name, option.value));
  }
}

}  // namespace

/// A policy file's options rank just below those that are given in the same place as the file.
Configuration configuration_of(const Scenario& scenario, const Overrides& overrides, ServerId id,
                               std::span<const Option> changes) {
  std::vector<Option> own = scenario.servers[id].options;
  replace_options(own, changes);
  const std::optional<std::string_view> own_name = profile_in(own);

  const bool is_given = overrides.profile && !own_name;
  const NamedPolicy policy =
      is_given ? *overrides.profile : load_named(scenario, own_name.value_or(shared_profile(scenario)));

  std::vector<Option> options = is_given || own_name ? std::vector<Option>{} : parse_options(policy.options);
  replace_options(options, scenario.defaults);
  if (is_given) replace_options(options, parse_options(policy.options));
  replace_options(options, parse_options(overrides.options));
  if (own_name) replace_options(options, parse_options(policy.options));
  const std::vector<std::string> from_files = file_options_of(scenario, id, policy.rules);
  replace_options(options, parse_options(from_files));
  replace_options(options, own);

  Configuration configuration(id + 1, policy.rules.with(scenario.rules).with(overrides.rules));
  configuration.data_files = std::make_shared<const ScenarioFiles>(
      scenario.files, std::filesystem::path(scenario.sources.name(0)).parent_path(), overrides.file_folders);
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (!options[at].is_profile() && has_option(configuration.policy, options[at], at + own.size() >= options.size()))
      configure(configuration, options[at]);
  }
  return configuration;
}

World start_world(const Scenario& scenario, const Overrides& overrides) {
  World world(scenario.epoch.value_or(World::start_time));
  for (const ServerDeclaration& declared : scenario.servers)
    world.add_server(std::string(declared.name), configuration_of(scenario, overrides, world.server_count()));
  return world;
}

std::string setup_text(const Scenario& scenario, const Overrides& overrides) {
  const NamedPolicy shared = overrides.profile ? *overrides.profile : load_named(scenario, shared_profile(scenario));
  Overrides flat{NamedPolicy{shared.name, shared.rules.with(scenario.rules)}, {}, overrides.rules};
  std::vector<Option> options = overrides.profile ? std::vector<Option>{} : parse_options(shared.options);
  replace_options(options, scenario.defaults);
  replace_options(options, options_of(overrides));
  for (const Option& option : options) {
    if (!option.is_profile()) flat.options.push_back(fmt::format("{}={}", option.name, option.value));
  }
  std::string text = directives_of(flat);
  if (scenario.epoch)
    text += fmt::format(".epoch '{}'\n",
                        format_datetime(DateTime::from_epoch(*scenario.epoch).value(), max_fraction_digits));
  for (const ServerDeclaration& server : scenario.servers) {
    text += fmt::format(".server {}", server.name);
    for (const Option& option : server.options) {
      const bool is_file = option.is_profile() && find_profile(option.value) == nullptr;
      const std::string path =
          is_file ? std::filesystem::absolute(folder_of(scenario, option.value) / option.value).string() : "";
      text += ' ' + as_word({option.name, is_file ? path : option.value});
    }
    for (const std::string_view file : server.option_files)
      text += ' ' + as_word({"config", std::filesystem::absolute(folder_of(scenario, file) / file).string()});
    text += '\n';
  }
  for (const auto& [name, content] : *scenario.files) text += fmt::format(".file '{}'\n{}.end\n", name, *content);
  return text;
}

std::vector<Remark> notes_on_setup(const Scenario& scenario, const Overrides& overrides, const World& started) {
  std::vector<Remark> notes = scenario.notes;
  note_dumped_release(scenario, overrides, notes);
  for (ServerId id = 0; id < started.server_count(); ++id) {
    const ServerDeclaration& declared = scenario.servers[id];
    note_policy(scenario, overrides, started.server(id).instance.policy, notes);
    note_commas(scenario, declared.options, notes);
    const std::vector<std::string> from_files = file_options_of(scenario, id, started.server(id).instance.policy);
    std::vector<Option> own = parse_options(from_files);
    replace_options(own, declared.options);
    for (const Option& option : own) {
      if (!is_overridden(option, overrides)) continue;
      notes.push_back(
          {scenario.sources.locate(option.name.data()).value_or(Place{}),
           fmt::format("{}={} on {} overrides the command line", option.name, option.value, declared.name)});
    }
  }
  note_commas(scenario, scenario.defaults, notes);
  note_commas(scenario, options_of(overrides), notes);
  return notes;
}

}  // namespace replsim
