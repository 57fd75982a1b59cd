#pragma once

#include "sim/runner/overrides.hpp"

namespace replsim {

struct FailoverOptions {
  std::vector<std::string> files;
  std::vector<std::string> logs;  // each NAME=PATH
  std::string collect;
  std::string source;
  std::string promote;
  bool is_planned = false;
  bool json = false;
  std::string dot;
  std::string html;
};

/// `replsim failover`.
ExitStatus failover_command(const FailoverOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim
