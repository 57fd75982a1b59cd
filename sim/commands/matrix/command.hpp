#pragma once

#include "sim/io/console.hpp"
#include "sim/runner/server_setup.hpp"

namespace replsim {

struct MatrixOptions {
  std::vector<std::string> files;
  std::vector<std::string> profiles;  // or policy files; none for the current releases
  std::vector<std::string> formats;   // none for all three
  std::vector<std::string> varied;    // each OPTION=A,B or RULE=A,B
  std::string baseline;
  bool updates = false;
  bool json = false;
  std::string junit;
  std::string html;
};

/// `replsim matrix`. The cells run in parallel.
ExitStatus matrix_command(const MatrixOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim
