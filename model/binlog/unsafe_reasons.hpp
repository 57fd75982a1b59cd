#pragma once

#include "model/exec/facts.hpp"
#include "model/policy/policy.hpp"

/// A statement has its hazards whatever runs it. Which of them a server calls unsafe is a matter of policy.
namespace replsim {

/// The name of the reason, for reports and rules, and why it makes a statement unsafe.
std::string_view name_of(Hazard hazard);
std::string_view describe(Hazard hazard);
std::vector<std::string_view> hazard_names();

/// Those that the policy calls unsafe.
Hazards recognised(Hazards hazards, const Facts& facts, const Policy& policy);
Hazards without_listed(Hazards hazards, const Policy& policy, Rule list);

}  // namespace replsim
