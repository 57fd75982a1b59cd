// `replsim policy list` and `replsim policy show`.

#include "model/base/text.hpp"
#include "reports/policy/rule_reference.hpp"
#include "sim/commands/policy/commands.hpp"
#include "sim/scenario/rule_setting.hpp"

namespace replsim {
namespace {

void check_is_known(const std::string& name) {
  std::error_code unknown;
  if (find_profile(name) != nullptr || lower(name).ends_with(".toml") || std::filesystem::exists(name, unknown)) return;
  std::vector<std::string_view> names;
  for (const Profile& profile : all_profiles()) names.push_back(profile.name);
  for (const RuleInfo& rule : all_rules()) names.push_back(rule.name);
  throw Refusal(fmt::format("{} is not a profile, rule or policy file", name), {},
                fmt::format("the nearest is {}; see replsim policy list", nearest_word(name, names)));
}

}  // namespace

ExitStatus policy_list_command(const ListOptions& options, const Console& console) {
  (options.json ? write_rule_list_json : options.markdown ? write_rule_reference : write_rule_list)(console.out);
  return ExitStatus::ok;
}

ExitStatus policy_show_command(const ShowOptions& options, const Overrides& overrides, const Console& console) {
  if (const RuleInfo* rule = find_rule(options.name)) {
    (options.json ? write_rule_json : write_rule)(console.out, *rule);
    return ExitStatus::ok;
  }
  check_is_known(options.name);
  Overrides chosen = overrides;
  chosen.profile = load_policy(options.name);
  ShownPolicy shown{options.name, chosen.profile->rules.with(overrides.rules)};
  for (const Option& option : options_of(chosen)) shown.options.emplace_back(option.name, option.value);
  (options.json ? write_policy_json : write_policy)(console.out, shown);
  return ExitStatus::ok;
}

}  // namespace replsim
