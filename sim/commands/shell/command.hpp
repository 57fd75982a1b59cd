#pragma once

#include "sim/runner/overrides.hpp"

namespace replsim {

struct ShellOptions {
  std::string file;
  bool steps = false;
};

/// `replsim shell`. It reads standard input, with line editing if someone is at a terminal.
ExitStatus shell_command(const ShellOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim
