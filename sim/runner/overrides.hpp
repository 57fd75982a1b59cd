#pragma once

#include "sim/io/console.hpp"
#include "sim/scenario/directive.hpp"
#include "sim/scenario/policy_file.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim {

/// What the command line says instead of the scenario.
struct Overrides {
  std::optional<NamedPolicy> profile;
  std::vector<std::string> options;  // each OPTION=VALUE
  std::vector<RuleSetting> rules;
  std::vector<std::string> file_folders;  // that LOAD DATA may read, besides the scenario's
};

/// --profile, --set, --rule and --allow-files, as they were typed.
struct OverrideWords {
  std::string profile;
  std::vector<std::string> options;
  std::vector<std::string> rules;
  std::vector<std::string> file_folders;
};

/// Throws Refusal for an unknown profile, option, rule or value.
Overrides read_overrides(const OverrideWords& words);
void check_option(const Option& option);

/// The policy file's options, and then those that replace them. They view the overrides.
std::vector<Option> options_of(const Overrides& overrides);
/// Within one list a filter may be repeated, and its values add up.
void replace_options(std::vector<Option>& options, std::span<const Option> stronger);

/// NAME=VALUE, quoted if a directive needs that.
std::string as_word(const Option& option);
/// The .profile, .rule and .defaults lines that say the same.
std::string directives_of(const Overrides& overrides);

/// Says so if a rule was switched that the policy's other rules leave without effect.
void warn_of_idle_rules(const Overrides& overrides, const Console& console);

/// Gives a Refusal that points into the argument the place of that argument.
template <typename Read>
auto read_argument(const std::string& name, const std::string& text, Read read) {
  Sources sources;
  const std::string_view own = *sources.text(sources.add(name, text));
  try {
    return read(own);
  } catch (const Refusal& refusal) {
    throw PlacedRefusal(refusal, sources.locate(refusal.position()).value_or(Place{name, 1, 1, text}));
  }
}

}  // namespace replsim
