#pragma once

#include "reports/run/report.hpp"
#include "sim/io/console.hpp"
#include "sim/runner/overrides.hpp"

namespace replsim::serve {

struct ServeOptions {
  std::string file;  // empty for the default pair
  std::vector<std::string> command;
  std::uint16_t first_port = 0;
  bool json = false;
  std::string save;
  std::string html;
  std::string junit;
  std::size_t trials = 0;
  std::uint64_t seed = 1;
  std::optional<unsigned> timeout;  // of the command, in seconds
};

ExitStatus serve_command(const ServeOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim::serve
