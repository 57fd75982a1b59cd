#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace replsim {

struct PasteLine {
  std::string text;  // without its ending, or a prefix that a terminal or a parallel shell added
  std::uint32_t number = 0;
  bool has_ending = true;
};

/// The lines that one host printed, in order.
struct HostLines {
  std::string host;  // empty for the lines that no prefix names a host for
  std::vector<PasteLine> lines;
};

/// Takes the prefixes off, and separates the output of hosts that a parallel shell has interleaved.
std::vector<HostLines> lines_by_host(std::span<const std::string> lines);

}  // namespace replsim
