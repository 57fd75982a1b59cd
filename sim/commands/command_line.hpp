#pragma once

#include <string>
#include <vector>

#include "sim/io/console.hpp"

namespace replsim {

/// Runs the command that the arguments name, and gives the exit status. The program's own name is not among them.
int run_command_line(std::vector<std::string> arguments, const Console& console);

}  // namespace replsim
