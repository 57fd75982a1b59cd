#pragma once

#include <string>
#include <string_view>

#include "model/policy/policy.hpp"
#include "sim/commands/verify/generator/grammar.hpp"

/// Scenarios that go through what a release has, one item at a time. Each is the text that follows `.server m`.
namespace replsim {

/// One of the release's functions that the model has, or an operator, on edge values.
std::string function_sweep(const Policy& policy, Grammar& grammar);
/// Whether `function_sweep` knows what kinds of argument that function takes.
bool is_swept_function(std::string_view name);

/// A replica whose column is of another type than its source's, under some replica_type_conversions.
std::string conversion_sweep(const Policy& policy, Grammar& grammar);

/// Statements that are unsafe for one of the reasons that the release lists, in one of the three formats.
std::string unsafe_sweep(const Policy& policy, Grammar& grammar);
/// Whether `unsafe_sweep` has statements for that reason of an inventory.
bool is_swept_reason(std::string_view name);

}  // namespace replsim
