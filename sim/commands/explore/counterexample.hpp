#pragma once

#include "reports/explore/report.hpp"
#include "sim/commands/explore/program.hpp"

namespace replsim {

struct Shrunk {
  Schedule schedule;
  bool gave_up = false;  // before it had tried every step
};

/// Leaves out steps for as long as the schedule still shows the same fault for the same reason, at the same line. A
/// fault that needed the search's own steps, such as a worker that is held back, must go on needing them.
Shrunk shrunk(const Program& program, const Overrides& overrides, Schedule schedule);

/// The schedule as a scenario that needs no other file and no flag.
std::string scenario_text(const Program& program, const Overrides& overrides, const Schedule& schedule);

/// From the first step that could have come at another time. `run` is the schedule's.
std::vector<TimelineEntry> timeline_of(const Program& program, const Schedule& schedule, const RunReport& run);

}  // namespace replsim
