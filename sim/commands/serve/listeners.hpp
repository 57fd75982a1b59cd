#pragma once

#include <functional>
#include <memory>

#include "sim/commands/serve/live_fleet.hpp"

namespace replsim::serve {

/// A port on the loopback address for each server, and the connections to those. It never connects to anything.
class Listeners {
 public:
  /// Takes the ports at once: that one and those after it, or any free ones for zero. Throws Refusal.
  Listeners(std::size_t servers, std::uint16_t first_port);
  Listeners(const Listeners&) = delete;
  Listeners& operator=(const Listeners&) = delete;
  ~Listeners();

  const std::vector<std::uint16_t>& ports() const;

  /// From now on the ports of running servers take connections, though they are answered only in `run`.
  void open(LiveFleet& fleet);
  /// Serves the clients until `goes_on`, which is asked every few milliseconds, says no. Then closes their connections.
  void run(const std::function<bool()>& goes_on);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace replsim::serve
