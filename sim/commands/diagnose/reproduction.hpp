#pragma once

#include "sim/commands/diagnose/stop_analysis.hpp"

namespace replsim::incident {

/// A small scenario that has the same fault under `run`: the error of `stop` if that is not null, and otherwise rows or
/// definitions that differ. `cause` is 0 for a change that was not logged. Nothing if no small one does.
std::optional<std::string> reproduction_of(const LinkReplay& replay, StepId cause, const StopAnalysis* stop);

}  // namespace replsim::incident
