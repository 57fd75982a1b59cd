#pragma once

#include <span>

#include "model/exec/settings.hpp"

namespace replsim {

/// Every system variable and server option that the model knows.
std::span<const VariableInfo> all_variables();
/// The name as that list has it: in lower case, with underscores, and with replica for slave.
std::string modern_spelling(std::string_view name);
/// By that spelling. Null unless it is in the list.
const VariableInfo* find_variable(std::string_view spelling);
/// Whether it is in the list, or is refused by name.
bool is_known_variable(std::string_view spelling);

}  // namespace replsim
