#include "sim/commands/policy/change_tally.hpp"

namespace replsim {

PolicyChange& Tally::group(ChangeKind kind, std::vector<PolicyDifference> causes) {
  const auto known = std::ranges::find_if(
      changes_, [&](const PolicyChange& change) { return change.kind == kind && change.causes == causes; });
  return known != changes_.end() ? *known : changes_.emplace_back(PolicyChange{kind, std::move(causes)});
}

PolicyChange& Tally::add(ChangeKind kind, const Contrast& contrast, const Differences& cause, std::string name,
                         const std::function<ChangeExample()>& example) {
  std::vector<PolicyDifference> causes;
  for (const std::size_t at : cause) causes.push_back(contrast.differences()[at]);
  PolicyChange& change = group(kind, std::move(causes));
  if (change.count++ == 0) change.example = example();
  if (change.cases.size() < PolicyChange::most_listed) change.cases.push_back({std::move(name), contrast.format()});
  return change;
}

void Tally::add(std::vector<PolicyChange> later) {
  for (PolicyChange& added : later) {
    PolicyChange& change = group(added.kind, std::move(added.causes));
    if (change.count == 0) change.example = std::move(added.example);
    change.count += added.count;
    change.blamed_lines.merge(added.blamed_lines);
    added.cases.resize(std::min(added.cases.size(), PolicyChange::most_listed - change.cases.size()));
    std::ranges::move(added.cases, std::back_inserter(change.cases));
  }
}

std::string scenario_under(const Overrides& overrides, std::string_view title, std::string_view script) {
  return fmt::format(".title {}\n{}\n{}", title, directives_of(overrides), script);
}

}  // namespace replsim
