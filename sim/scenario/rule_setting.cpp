#include "sim/scenario/rule_setting.hpp"

#include <regex>

#include "model/base/text.hpp"
#include "model/cluster/configuration.hpp"
#include "model/exec/functions/function.hpp"
#include "model/logging/unsafe_reasons.hpp"
#include "sim/scenario/directive.hpp"

namespace replsim {
namespace {

using Words = std::span<const std::string_view>;

std::string one_of(const RuleInfo& rule, std::string_view word, Words allowed) {
  if (const auto found = index_of_word(word, allowed)) return std::string(allowed[*found]);
  const std::string nearest = suggest(word, allowed);
  const std::vector<std::string> all(allowed.begin(), allowed.end());
  throw Refusal(fmt::format("the rule {} does not take '{}'", rule.name, word), word,
                fmt::format("{}{}it takes {}", nearest, nearest.empty() ? "" : " Otherwise ", join(all, ", ")));
}

std::string in_form(const RuleInfo& rule, std::string_view value, const char* pattern) {
  constexpr std::size_t longest = 40;
  if (value.size() > longest || !std::regex_match(value.begin(), value.end(), std::regex(pattern)))
    throw Refusal(fmt::format("the rule {} does not take '{}'", rule.name, value), value,
                  fmt::format("it takes {}, as in {}", rule.values, rule.usual.substr(0, longest)));
  return std::string(value);
}

std::string function_name(std::string_view word) {
  if (find_function(lower(word)) == nullptr) throw Refusal(fmt::format("unknown function {}", word), word);
  return lower(word);
}

std::string default_option(std::string_view word) {
  const Option option = parse_option(word);
  try {
    Configuration::check(option.name, option.value);
  } catch (const Refusal& refusal) {
    throw refusal.at(word);
  }
  return fmt::format("{}={}", option.name, option.value);
}

std::string list_item(const RuleInfo& rule, std::string_view word) {
  // A profile may name something that a release has and the model does not.
  const auto is_listed = [&](const Profile& profile) { return Policy::named(profile.name).lists(rule.id, word); };
  if (rule.separator() == ',' && std::ranges::any_of(all_profiles(), is_listed)) return lower(word);
  switch (rule.id) {
    case Rule::defaults: return default_option(word);
    case Rule::error_numbers: return in_form(rule, word, R"(\d{1,5}=\d{1,5})");
    case Rule::missing_syntax: return one_of(rule, word, sql::feature_names);
    case Rule::missing_functions:
    case Rule::functions_thought_safe: return function_name(word);
    case Rule::missing_variables: return std::string(variable_named(word, word).name);
    default: return one_of(rule, word, unsafe_reason_names());
  }
}

std::string checked_list(const RuleInfo& rule, std::string_view value) {
  std::vector<std::string> items;
  for (const std::string_view item : split(value, rule.separator())) {
    if (!trim(item).empty()) items.push_back(list_item(rule, trim(item)));
  }
  return join(items, std::string(1, rule.separator()));
}

}  // namespace

const RuleInfo* find_rule(std::string_view name) {
  std::string spelling = lower(name);
  std::ranges::replace(spelling, '_', '-');
  const auto found = std::ranges::find(all_rules(), spelling, &RuleInfo::name);
  return found == all_rules().end() ? nullptr : &*found;
}

const RuleInfo& rule_named(std::string_view name) {
  if (const RuleInfo* rule = find_rule(name)) return *rule;
  std::vector<std::string_view> names(all_rules().size());
  std::ranges::transform(all_rules(), names.begin(), &RuleInfo::name);
  const std::string nearest = suggest(name, names);
  throw Refusal(
      fmt::format("unknown rule {}", name), name,
      nearest.empty() ? fmt::format("the nearest is {}; see replsim policy list", nearest_word(name, names)) : nearest);
}

RuleSetting rule_setting(const RuleInfo& rule, std::string_view value) {
  if (rule.is_list()) return {rule.id, checked_list(rule, value)};
  if (rule.id == Rule::server_version)
    return {rule.id, in_form(rule, value, R"(\d{1,2}\.\d{1,2}\.\d{1,2}(-[\w.-]+)?)")};
  if (rule.choices().empty()) return {rule.id, in_form(rule, value, R"([1-9]\d{0,5})")};
  const bool is_switch = rule.choices().front() == "on";
  if (is_switch && is_one_of(value, {"true", "1"})) return {rule.id, "on"};
  if (is_switch && is_one_of(value, {"false", "0"})) return {rule.id, "off"};
  return {rule.id, one_of(rule, value, rule.choices())};
}

RuleSetting parse_rule_setting(std::string_view word) {
  const std::size_t equals = word.find('=');
  const RuleInfo& rule = rule_named(word.substr(0, equals));
  if (equals == std::string_view::npos)
    throw Refusal(fmt::format("expected {}=VALUE", rule.name), word, fmt::format("it takes {}", rule.values));
  return rule_setting(rule, unquoted(word.substr(equals + 1)));
}

}  // namespace replsim
