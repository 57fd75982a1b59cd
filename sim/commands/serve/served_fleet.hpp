#pragma once

#include "reports/serve/report.hpp"
#include "sim/commands/serve/command.hpp"
#include "sim/commands/serve/listeners.hpp"

namespace replsim::serve {

/// What is left of a fleet once it has been served.
struct EndedSession {
  RunReport report;
  std::string session;  // as a scenario, if an option needs that
};

/// A fleet with its ports open and its option file written.
class ServedFleet {
 public:
  /// Throws Refusal.
  ServedFleet(Scenario scenario, const ServeOptions& options, const Overrides& overrides);

  LiveFleet& fleet() { return fleet_; }
  const FleetAddresses& addresses() const { return addresses_; }
  const std::filesystem::path& folder() const { return folder_.path(); }

  /// Until `goes_on` says no, or the user interrupts it.
  void serve(const std::function<bool()>& goes_on);
  /// Serves until the user's command has ended. Returns how it failed, if it did.
  std::string serve_command(const ChildProcess::Streams& streams, std::optional<unsigned> timeout,
                            const std::function<void()>& each_tick);
  EndedSession finish(std::string command_failure = {});

 private:
  const ServeOptions& options_;
  TemporaryFolder folder_;
  Listeners listeners_;
  FleetAddresses addresses_;
  LiveFleet fleet_;
};

}  // namespace replsim::serve
