#pragma once

#include <span>

#include "model/exec/settings.hpp"

namespace replsim {

/// Every system variable and server option that the model knows.
std::span<const VariableInfo> all_variables();

}  // namespace replsim
