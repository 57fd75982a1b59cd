#pragma once

#include "sim/commands/verify/real/real_server.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim::real {

/// The real servers of one scenario, in order of declaration.
struct Cluster {
  const Scenario* scenario = nullptr;
  std::vector<RealServer*> servers;

  RealServer& named(std::string_view name) const { return *servers[scenario->server_named(name)]; }
  std::optional<ServerId> listening_on(int port) const;
  PortOf ports() const {
    return [this](std::string_view name) { return named(name).port(); };
  }

  /// Waits until replication has nothing left to do, or is stuck. Returns false if events circle without end.
  bool settle() const;
};

}  // namespace replsim::real
