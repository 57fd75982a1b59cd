#pragma once

#include "model/exec/statement_facts.hpp"
#include "model/policy/policy.hpp"

/// A statement has its unsafe reasons whatever runs it. Which of them a server calls unsafe is a matter of policy.
namespace replsim {

/// The name of the reason, for reports and rules, and why it makes a statement unsafe.
std::string_view name_of(UnsafeReason unsafe_reason);
std::string_view describe(UnsafeReason unsafe_reason);
std::vector<std::string_view> unsafe_reason_names();

/// Those that the policy calls unsafe.
UnsafeReasons recognised(UnsafeReasons unsafe_reasons, const Facts& facts, const Policy& policy);
UnsafeReasons without_listed(UnsafeReasons unsafe_reasons, const Policy& policy, Rule list);

}  // namespace replsim
