#pragma once

#include "sim/commands/failover/link_graph.hpp"

namespace replsim {

/// The server at the top of the topology, alive or dead, by its index in a graph.
struct Primary {
  std::size_t server = 0;
  std::vector<std::size_t> rivals;  // writable primaries that share its history
  std::vector<std::string> doubts;  // why another server may be the primary
};

/// `wanted` is the name that --source gave, if any. Throws Refusal.
Primary find_primary(const LinkGraph& graph, const std::string& wanted);

}  // namespace replsim
