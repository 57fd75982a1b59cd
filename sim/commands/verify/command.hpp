#pragma once

#include "sim/runner/overrides.hpp"

namespace replsim {

struct VerifyOptions {
  std::vector<std::string> files;
  std::vector<std::string> servers;  // base directories
  std::size_t generated = 0;
  std::vector<std::string> sweeps;  // of `sweep_names`; none means all
  std::uint64_t seed = 1;
  std::size_t most_shrunk = 10;
  std::string record;
  std::string inventory;  // the file to write, in place of verifying anything
  std::string weights;    // likewise; it is named after a collation
  bool json = false;
  bool needs_exact_lengths = false;
};

/// `replsim verify`.
ExitStatus verify_command(const VerifyOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim
