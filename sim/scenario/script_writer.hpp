#pragma once

#include "sim/scenario/scenario.hpp"

/// Steps as the text of a scenario.
namespace replsim {

/// As in "m/a", for one of the scenario's clients.
std::string prompt_of(const Scenario& scenario, std::uint32_t client);
/// Without a prompt or delimiter. The link of the default pair has no line of its own, and gets one.
std::string_view text_of(const Step& step);
/// Lines that read back as this step, whatever comes before them.
std::string script_of(const Scenario& scenario, const Step& step);

}  // namespace replsim
