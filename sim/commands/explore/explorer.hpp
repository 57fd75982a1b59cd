#pragma once

#include "sim/commands/explore/command.hpp"
#include "sim/commands/explore/program.hpp"

namespace replsim {

/// Searches the program's schedules within the budgets, and shrinks a violation. Throws ScheduleSpace::Uncovered.
Exploration explore(const Program& program, const ExploreOptions& options, const Overrides& overrides,
                    const Console& console);

}  // namespace replsim
