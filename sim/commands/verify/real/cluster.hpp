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
  SourceOptions source_options() const {
    return [this](std::string_view name) -> std::vector<std::string> {
      return {"HOST='127.0.0.1'", fmt::format("PORT={}", named(name).port()),
              fmt::format("USER='{}'", replication_user), "CONNECT_RETRY=1", "HEARTBEAT_PERIOD=0.02"};
    };
  }

  /// Waits until replication has nothing left to do, or is stuck. Returns false if events circle without end.
  bool settle() const;
};

}  // namespace replsim::real
