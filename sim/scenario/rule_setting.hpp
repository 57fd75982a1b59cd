#pragma once

#include "model/policy/rules.hpp"

/// Rules and their values as users write them. A Refusal points into the text given.
namespace replsim {

/// In any letter case, with dashes or underscores.
const RuleInfo* find_rule(std::string_view name);
/// Refuses an unknown name, with the nearest.
const RuleInfo& rule_named(std::string_view name);

/// Refuses a value that the rule does not take, and gives it the spelling of the rule table.
RuleSetting rule_setting(const RuleInfo& rule, std::string_view value);
/// NAME=VALUE
RuleSetting parse_rule_setting(std::string_view word);

}  // namespace replsim
