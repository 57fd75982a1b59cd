#pragma once

#include <span>

#include "model/exec/settings.hpp"

namespace replsim {

/// The system variables and server options of all releases.
std::span<const VariableInfo> modelled_variables();
/// By its `modern_spelling`. Null unless some release has it.
const VariableInfo* find_variable(std::string_view spelling);
/// What it is in that release, if the release has it under either of its names.
std::optional<Inventory::Variable> in_release(const VariableInfo& variable, const Policy& policy);
bool has_variable(const Policy& policy, std::string_view name);

}  // namespace replsim
