#pragma once

#include "sim/play/overrides.hpp"

namespace replsim {

struct VerifyOptions {
  std::vector<std::string> files;
  std::vector<std::string> servers;  // base directories
  std::size_t generated = 0;
  std::uint64_t seed = 1;
  std::size_t most_shrunk = 10;
  std::string record;
  bool json = false;
};

/// `replsim verify`.
ExitStatus verify_command(const VerifyOptions& options, const Overrides& overrides, const Console& console);

}  // namespace replsim
