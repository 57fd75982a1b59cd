#pragma once

#include "sim/io/console.hpp"
#include "sim/runner/server_setup.hpp"

namespace replsim {

struct RunOptions {
  std::vector<std::string> files;
  bool json = false;
  bool binlog = false;
  std::string dot;
  std::string binlog_folder;
  std::string junit;
  std::string html;
  std::string mtr;
  bool is_quiz = false;
};

/// `replsim run`. Files run in parallel, and are reported in the order given.
ExitStatus run_command(RunOptions options, const Overrides& overrides, const Console& console);

}  // namespace replsim
