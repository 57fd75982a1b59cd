#include "sim/runner/overrides.hpp"

#include "model/base/text.hpp"
#include "model/cluster/configuration.hpp"
#include "sim/scenario/rule_setting.hpp"

namespace replsim {
namespace {

bool is_same_option(const Option& a, const Option& b) {
  if (a.is_profile() || b.is_profile()) return a.is_profile() && b.is_profile();
  const auto connection_of = [](const Option& option) { return option.name.substr(0, option.name.find('.') + 1); };
  return &variable_named(a.name, a.name) == &variable_named(b.name, b.name) &&
         same_word(connection_of(a), connection_of(b));
}

}  // namespace

void check_option(const Option& option) {
  try {
    Configuration::check(option.name, option.value);
  } catch (const Refusal& refusal) {
    const RuleInfo* rule = find_rule(option.name);
    throw Refusal(refusal.what(), option.name, rule != nullptr ? "that is a rule: use --rule" : refusal.hint());
  }
}

Overrides read_overrides(const OverrideWords& words) {
  Overrides overrides{.options = words.options, .file_folders = words.file_folders};
  if (!words.profile.empty()) overrides.profile = load_policy(words.profile);
  for (const std::string& word : words.options)
    read_argument("--set", word, [](std::string_view text) { check_option(parse_option(text)); });
  for (const std::string& word : words.rules)
    overrides.rules.push_back(read_argument("--rule", word, parse_rule_setting));
  return overrides;
}

void replace_options(std::vector<Option>& options, std::span<const Option> stronger) {
  for (const Option& option : stronger)
    std::erase_if(options, [&option](const Option& weaker) { return is_same_option(weaker, option); });
  options.insert(options.end(), stronger.begin(), stronger.end());
}

std::vector<Option> options_of(const Overrides& overrides) {
  std::vector<Option> options = overrides.profile ? parse_options(overrides.profile->options) : std::vector<Option>{};
  replace_options(options, parse_options(overrides.options));
  return options;
}

std::string as_word(const Option& option) {
  const bool is_plain = std::ranges::none_of(option.value, [](char c) { return is_space(c) || c == '#' || c == ';'; });
  return fmt::format("{0}={1}{2}{1}", option.name, is_plain ? "" : "'", option.value);
}

std::string directives_of(const Overrides& overrides) {
  const Policy base = Policy::named(overrides.profile ? overrides.profile->rules.profile() : Policy::default_profile);
  const Policy rules = (overrides.profile ? overrides.profile->rules : base).with(overrides.rules);
  std::string text = fmt::format(".profile {}\n", base.profile());
  for (const RuleInfo& rule : all_rules()) {
    if (rules.value(rule.id) != base.value(rule.id))
      text += fmt::format(".rule {}\n", as_word({rule.name, rules.value(rule.id)}));
  }
  for (const Option& option : options_of(overrides)) text += fmt::format(".defaults {}\n", as_word(option));
  return text;
}

void warn_of_idle_rules(const Overrides& overrides, const Console& console) {
  if (!overrides.profile) return;
  const Policy base = Policy::named(overrides.profile->rules.profile());
  const Policy policy = overrides.profile->rules.with(overrides.rules);
  for (const RuleInfo& rule : all_rules()) {
    if (policy.value(rule.id) != base.value(rule.id) && policy.is_idle(rule.id))
      console.err << fmt::format("replsim: note: {} has no effect unless {} is on\n", rule.name,
                                 info_of(*rule.needs).name);
  }
}

}  // namespace replsim
