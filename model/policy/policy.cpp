#include "model/policy/policy.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// 8.4.2 is 80402.
int comment_version(std::string_view release) {
  int version = 0;
  for (const std::string_view part : split(release.substr(0, release.find('-')), '.'))
    version = version * 100 + static_cast<int>(parse_integer(part).value_or(0));
  return version;
}

ErrorCode as_code(std::string_view digits) { return static_cast<ErrorCode>(parse_integer(digits).value_or(0)); }

std::vector<std::string> values_of(const Profile& profile) {
  std::vector<std::string> values;
  if (profile.base.empty()) {
    for (const RuleInfo& rule : all_rules()) values.emplace_back(rule.usual);
  } else {
    values = values_of(*find_profile(profile.base));
  }
  for (const auto& [rule, value] : profile.differences) values[static_cast<std::size_t>(rule)] = value;
  return values;
}

}  // namespace

Policy::Policy(std::string_view profile, std::vector<std::string> values) {
  const auto resolved = std::make_shared<Resolved>(Resolved{std::string(profile), std::move(values)});
  resolved_ = resolved;
  for (const std::string& text : resolved->values) {
    resolved->on[resolved->numbers.size()] = text == "on";
    resolved->numbers.push_back(parse_integer(text).value_or(0));
  }
  resolved->dialect.inventory = &Inventory::named(value(Rule::inventory));
  resolved->dialect.version = comment_version(value(Rule::server_version));
  for (const std::string_view name : split(value(Rule::missing_syntax), ',')) {
    if (const auto feature = index_of_word(name, sql::feature_names))
      resolved->dialect.missing.add(static_cast<sql::Feature>(*feature));
  }
  for (const std::string_view pair : split(value(Rule::error_numbers), ' '))
    resolved->error_numbers[as_code(pair.substr(0, pair.find('=')))] = as_code(pair.substr(pair.find('=') + 1));
}

Policy Policy::named(std::string_view profile, std::string_view near) {
  static const std::vector<Policy> resolved = [] {
    std::vector<Policy> all;
    for (const Profile& known : all_profiles()) all.push_back({known.name, values_of(known)});
    return all;
  }();
  if (const Profile* known = find_profile(profile))
    return resolved[static_cast<std::size_t>(known - all_profiles().data())];
  std::vector<std::string> names;
  for (const Profile& known : all_profiles()) names.emplace_back(known.name);
  not_modelled(fmt::format("profile {}", profile), near, "the profiles are: " + join(names, ", "));
}

Policy Policy::with(std::span<const RuleSetting> settings) const {
  if (settings.empty()) return *this;
  std::vector<std::string> values = resolved_->values;
  for (const RuleSetting& setting : settings) values[static_cast<std::size_t>(setting.rule)] = setting.value;
  return {profile(), std::move(values)};
}

std::string_view Policy::product() const { return value(Rule::inventory).substr(0, value(Rule::inventory).find('-')); }

bool Policy::opens_data_of(const Policy& writer) const {
  return product() == writer.product() && dialect().version >= writer.dialect().version;
}

const Inventory::Entry* Policy::function(std::string_view name) const {
  return lists(Rule::missing_functions, name) ? nullptr : inventory().find(Inventory::Section::functions, name);
}

bool Policy::is_idle(Rule rule) const { return info_of(rule).needs && !is_on(*info_of(rule).needs); }

bool Policy::lists(Rule rule, std::string_view word) const {
  const std::string_view list = value(rule);
  return list.find(word) != std::string_view::npos && index_of_word(word, split(list, ',')).has_value();
}

Condition Policy::shown(Condition condition) const {
  const auto other = resolved_->error_numbers.find(condition.code);
  if (other == resolved_->error_numbers.end() || !condition.signalled_state.empty()) return condition;
  condition.code = other->second;
  return condition;
}

}  // namespace replsim
