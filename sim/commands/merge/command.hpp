#pragma once

#include "sim/commands/explore/command.hpp"
#include "sim/commands/policy/commands.hpp"

namespace replsim {

struct MergeOptions {
  std::vector<std::string> files;
  bool json = false;
  std::string counterexample;  // of a search
  std::string junit;           // of a policy diff
};

/// `replsim merge`.
ExitStatus merge_command(const MergeOptions& options, const Console& console);

}  // namespace replsim
