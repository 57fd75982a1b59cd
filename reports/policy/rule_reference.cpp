#include "reports/policy/rule_reference.hpp"

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"

namespace replsim {
namespace {

struct ValueInProfiles {
  std::string value;
  std::vector<std::string> profiles;
};

/// The default profile's value first.
std::vector<ValueInProfiles> values_by_profile(const RuleInfo& rule) {
  std::vector<ValueInProfiles> values{{std::string(rule.usual)}};
  for (const Profile& profile : all_profiles()) {
    const std::string value(Policy::named(profile.name).value(rule.id));
    auto known = std::ranges::find(values, value, &ValueInProfiles::value);
    if (known == values.end()) known = values.insert(known, {value});
    known->profiles.emplace_back(profile.name);
  }
  return values;
}

std::string shown(std::string_view value) {
  std::string text;
  for (const char c : value) text += c == ',' ? ", " : std::string(1, c);
  return text.empty() ? "(none)" : text;
}

std::string explanation_of(const RuleInfo& rule) {
  return fmt::format("{}{}", rule.explanation,
                     rule.needs ? fmt::format(" It needs {}=on.", info_of(*rule.needs).name) : "");
}

void write_explanation(std::ostream& out, const RuleInfo& rule) {
  write_field(out, "", fmt::format("{} [{}]", explanation_of(rule), rule.origin));
}

std::string reference_values(const RuleInfo& rule) {
  if (rule.choices().empty()) return std::string(rule.values);
  std::vector<std::string> parts;
  const std::vector<ValueInProfiles> values = values_by_profile(rule);
  for (const std::string_view choice : rule.choices()) {
    const auto used = std::ranges::find(values, choice, &ValueInProfiles::value);
    const std::string where = used == values.end()     ? "none"
                              : used == values.begin() ? "the rest"
                                                       : join(used->profiles, ", ");
    parts.push_back(fmt::format("`{}`: {}", choice, values.size() == 1 && used == values.begin() ? "all" : where));
  }
  return join(parts, "<br>");
}

}  // namespace

std::string_view describe(Profile::Standing standing) {
  switch (standing) {
    case Profile::Standing::current: return "checked against real servers";
    case Profile::Standing::historical:
      return "its logging is checked against recordings; its SQL is that of mysql-5.7";
    case Profile::Standing::unverified: break;
  }
  return "unverified: no server of this release was recorded";
}

void write_rule_list(std::ostream& out) {
  out << "Profiles\n";
  for (const Profile& profile : all_profiles())
    out << fmt::format("  {:<15}{}{}\n", profile.name, describe(profile.standing),
                       profile.base.empty() ? " (the default)" : "");
  out << "\nRules\n";
  for (const RuleInfo& rule : all_rules()) {
    out << fmt::format("  {} ({})\n", rule.name, rule.values);
    write_explanation(out, rule);
  }
}

void write_rule_reference(std::ostream& out) {
  out << "# Rules\n\n"
         "This page is the output of `replsim policy list --markdown`. [policies.md](policies.md) says how to set a "
         "rule.\n"
         "`replsim policy show RULE` gives its value in each profile, and `scenarios/rules/RULE.sql` shows it at "
         "work.\n\n"
         "| Rule | Values, and their profiles | Meaning when on | Origin |\n"
         "|---|---|---|---|\n";
  for (const RuleInfo& rule : all_rules())
    out << fmt::format("| `{}` | {} | {} | {} |\n", rule.name, reference_values(rule), explanation_of(rule),
                       rule.origin);
}

void write_rule(std::ostream& out, const RuleInfo& rule) {
  out << fmt::format("{} ({})\n", rule.name, rule.values);
  write_field(out, "Means", explanation_of(rule));
  write_field(out, "Origin", rule.origin);
  for (const ValueInProfiles& used : values_by_profile(rule)) {
    write_field(out, "Is", shown(used.value));
    write_field(out, "  in", join(used.profiles, ", "));
  }
}

void write_policy(std::ostream& out, const ShownPolicy& policy) {
  const Profile& profile = *find_profile(policy.rules.profile());
  const Policy base = Policy::named(profile.name);
  if (!same_word(policy.name, profile.name)) out << printable(policy.name) << " extends ";
  out << fmt::format("{}: {}\n", profile.name, describe(profile.standing));
  if (!policy.options.empty()) out << "\nOptions\n";
  for (const auto& [name, value] : policy.options) out << printable(fmt::format("  {} = {}\n", name, value));
  out << "\nRules\n";
  for (const RuleInfo& rule : all_rules()) {
    const std::string_view value = policy.rules.value(rule.id);
    out << fmt::format(
        "  {} = {}{}\n", rule.name, printable(shown(value)),
        value == base.value(rule.id) ? "" : fmt::format("  (changed from {})", shown(base.value(rule.id))));
    write_explanation(out, rule);
  }
}

}  // namespace replsim
