#pragma once

#include "reports/json_text.hpp"
#include "reports/snapshot.hpp"

/// The data that a page's script reads. Unlike --json, it may change with any release.
namespace replsim {

Json frame_json(const TraceFrame& frame);
/// The verdict, and so many of each list behind it.
Json outcome_json(const RunReport& report, std::size_t most);

}  // namespace replsim
