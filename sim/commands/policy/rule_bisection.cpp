#include "sim/commands/policy/rule_bisection.hpp"

#include <numeric>

#include "model/base/text.hpp"

namespace replsim {
namespace {

using OptionValues = std::map<std::string_view, std::string>;

/// Under their proper names, so that two spellings are no difference.
OptionValues values_of(const Overrides& overrides) {
  OptionValues values;
  for (const Option& option : options_of(overrides)) {
    const VariableInfo& variable = variable_named(option.name);
    std::string& value = values[variable.name];
    if (variable.domain != VariableInfo::Domain::list) value.clear();
    if (!value.empty()) value += ',';
    value += variable.domain == VariableInfo::Domain::choice ? upper(option.value) : std::string(option.value);
  }
  return values;
}

Overrides flattened(const NamedPolicy& policy, const Policy& rules, const OptionValues& values) {
  Overrides flat{NamedPolicy{policy.name, rules}};
  for (const auto& [name, value] : values) flat.options.push_back(fmt::format("{}={}", name, value));
  return flat;
}

bool has_fault_beyond(const Behaviour& one, const Behaviour& other, Grain grain) {
  if (grain == Grain::whole_case) return other.faults.empty() && !one.faults.empty();
  return !std::ranges::includes(other.faults, one.faults) || one.rows_differing > other.rows_differing;
}

}  // namespace

Contrast::Contrast(Overrides before, Overrides after) : before_(std::move(before)), after_(std::move(after)) {
  OptionValues old_values = values_of(before_);
  OptionValues new_values = values_of(after_);
  const auto [old_format, new_format] = std::pair{old_values["binlog_format"], new_values["binlog_format"]};
  format_ = old_format == new_format ? old_format : old_format + " -> " + new_format;
  OptionValues names = old_values;
  names.insert(new_values.begin(), new_values.end());
  const auto value_in = [](const OptionValues& values, std::string_view name) {
    return values.contains(name) ? std::optional(values.at(name)) : std::nullopt;
  };
  for (const auto& entry : names) {
    PolicyDifference option{nullptr, entry.first, value_in(old_values, entry.first), value_in(new_values, entry.first)};
    if (option.before != option.after) differences_.push_back(std::move(option));
  }
  for (const RuleInfo& rule : all_rules()) {
    const std::string_view old_value = before_.profile->rules.value(rule.id);
    const std::string_view new_value = after_.profile->rules.value(rule.id);
    if (old_value != new_value)
      differences_.push_back({&rule, rule.name, std::string(old_value), std::string(new_value)});
  }
}

Differences Contrast::all() const {
  Differences positions(differences_.size());
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

Overrides Contrast::hybrid(const Differences& taken) const {
  OptionValues values = values_of(before_);
  std::vector<RuleSetting> settings;
  for (const std::size_t at : taken) {
    const PolicyDifference& difference = differences_[at];
    if (difference.rule != nullptr) {
      settings.push_back({difference.rule->id, *difference.after});
    } else if (difference.after) {
      values[difference.name] = *difference.after;
    } else {
      values.erase(difference.name);
    }
  }
  return flattened(*before_.profile, before_.profile->rules.with(settings), values);
}

Differences Contrast::cause(const std::function<bool(const Differences&)>& reproduces,
                            std::span<const Differences> likely) const {
  if (differences_.size() == 1) return all();
  if (const auto found = std::ranges::find_if(likely, reproduces); found != likely.end()) return *found;
  for (const std::size_t at : all()) {
    if (reproduces({at})) return {at};
  }
  Differences needed = all();
  // One may be needed only for as long as another is there.
  for (std::size_t size = 0; std::exchange(size, needed.size()) != needed.size();) {
    for (std::size_t at = needed.size(); at-- > 0;) {
      Differences fewer = needed;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
      if (!fewer.empty() && reproduces(fewer)) needed = std::move(fewer);
    }
  }
  return needed;
}

std::vector<Contrast> contrasts_of(const NamedPolicy& before, const NamedPolicy& after, const Overrides& overrides) {
  std::vector<Contrast> contrasts;
  for (const char* format : {"STATEMENT", "ROW", "MIXED"}) {
    OptionValues old_values = values_of({before, overrides.options});
    OptionValues new_values = values_of({after, overrides.options});
    const bool is_open = old_values.emplace("binlog_format", format).second;
    const bool is_also_open = new_values.emplace("binlog_format", format).second;
    contrasts.emplace_back(flattened(before, before.rules, old_values),
                           flattened(after, after.rules.with(overrides.rules), new_values));
    if (!is_open && !is_also_open) break;
  }
  return contrasts;
}

std::vector<ChangeKind> changes_between(const Behaviour& before, const Behaviour& after, Grain grain) {
  std::vector<ChangeKind> kinds;
  if (has_fault_beyond(after, before, grain)) {
    kinds.push_back(ChangeKind::regression);
  } else if (has_fault_beyond(before, after, grain)) {
    kinds.push_back(ChangeKind::fix);
  } else if (before.log != after.log || before.faults != after.faults) {
    kinds.push_back(ChangeKind::log);
  }
  if (before.results != after.results) kinds.push_back(ChangeKind::results);
  if (before.warnings != after.warnings) kinds.push_back(ChangeKind::warnings);
  return kinds;
}

bool shows_change(ChangeKind kind, const Behaviour& seen, const Behaviour& after) {
  switch (kind) {
    case ChangeKind::log: return seen.log == after.log && seen.faults == after.faults;
    case ChangeKind::results: return seen.results == after.results;
    case ChangeKind::warnings: return seen.warnings == after.warnings;
    default: return seen.faults == after.faults && seen.rows_differing == after.rows_differing;
  }
}

}  // namespace replsim
