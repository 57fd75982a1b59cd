#pragma once

#include "sim/commands/serve/live_fleet.hpp"
#include "sim/io/console.hpp"

namespace replsim::serve {

/// Says when a fault arises in a served fleet.
class Announcer {
 public:
  Announcer(LiveFleet& fleet, const Console& console, bool as_json)
      : fleet_(fleet), console_(console), as_json_(as_json) {}

  /// A survey compares every table, so it is made only after a change, and takes at most a twentieth of the time.
  void tick();

 private:
  LiveFleet& fleet_;
  const Console& console_;
  bool as_json_;
  std::vector<Finding> faults_;
  std::optional<std::uint64_t> surveyed_activity_;
  Clock::time_point next_survey_;
};

}  // namespace replsim::serve
