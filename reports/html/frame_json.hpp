#pragma once

#include "reports/json_text.hpp"
#include "reports/scene.hpp"

/// The data that a page's script reads. Unlike --json, it may change with any release.
namespace replsim {

Json frame_json(const FilmFrame& frame);
/// The verdict, and so many of each list behind it.
Json outcome_json(const RunReport& report, std::size_t most);

}  // namespace replsim
