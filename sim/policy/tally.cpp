#include "sim/policy/tally.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

std::string as_word(std::string_view name, std::string_view value) {
  const bool is_plain = std::ranges::none_of(value, [](char c) { return is_space(c) || c == '#' || c == ';'; });
  return fmt::format("{0}={1}{2}{1}", name, is_plain ? "" : "'", value);
}

}  // namespace

PolicyChange& Tally::group(ChangeKind kind, std::vector<PolicyDifference> causes) {
  const auto known = std::ranges::find_if(
      changes_, [&](const PolicyChange& change) { return change.kind == kind && change.causes == causes; });
  return known != changes_.end() ? *known : changes_.emplace_back(PolicyChange{kind, std::move(causes)});
}

void Tally::add(ChangeKind kind, const Contrast& contrast, const Differences& cause, std::string name,
                const std::function<ChangeExample()>& example) {
  std::vector<PolicyDifference> causes;
  for (const std::size_t at : cause) causes.push_back(contrast.differences()[at]);
  PolicyChange& change = group(kind, std::move(causes));
  if (change.count++ == 0) change.example = example();
  if (change.cases.size() < PolicyChange::most_listed) change.cases.push_back({std::move(name), contrast.format()});
}

void Tally::add(Tally later) {
  for (PolicyChange& added : later.changes_) {
    PolicyChange& change = group(added.kind, std::move(added.causes));
    if (change.count == 0) change.example = std::move(added.example);
    change.count += added.count;
    added.cases.resize(std::min(added.cases.size(), PolicyChange::most_listed - change.cases.size()));
    std::ranges::move(added.cases, std::back_inserter(change.cases));
  }
}

std::string scenario_under(const Overrides& overrides, std::string_view title, std::string_view script) {
  const Policy base = Policy::named(overrides.profile ? overrides.profile->rules.profile() : Policy::default_profile);
  const Policy rules = (overrides.profile ? overrides.profile->rules : base).with(overrides.rules);
  std::string text = fmt::format(".title {}\n.profile {}\n", title, base.profile());
  for (const RuleInfo& rule : all_rules()) {
    if (rules.value(rule.id) != base.value(rule.id))
      text += fmt::format(".rule {}\n", as_word(rule.name, rules.value(rule.id)));
  }
  for (const Option& option : options_of(overrides))
    text += fmt::format(".defaults {}\n", as_word(option.name, option.value));
  return text.append("\n").append(script);
}

}  // namespace replsim
