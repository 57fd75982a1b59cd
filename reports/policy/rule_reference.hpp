#pragma once

#include <ostream>

#include "model/policy/rules.hpp"

/// The table of rules and the profiles, for people and for programs.
namespace replsim {

struct ShownPolicy {
  std::string name;
  Policy rules;
  std::vector<std::pair<std::string, std::string>> options;
};

std::string_view describe(Profile::Standing standing);

void write_rule_list(std::ostream& out);
/// docs/rules.md
void write_rule_reference(std::ostream& out);
void write_rule(std::ostream& out, const RuleInfo& rule);
void write_policy(std::ostream& out, const ShownPolicy& policy);

// In json.cpp.
void write_rule_list_json(std::ostream& out);
void write_rule_json(std::ostream& out, const RuleInfo& rule);
void write_policy_json(std::ostream& out, const ShownPolicy& policy);

}  // namespace replsim
