#pragma once

#include "sim/scenario/scenario.hpp"

/// Steps as the text of a scenario.
namespace replsim {

/// As in "m/a", for one of the scenario's clients.
std::string prompt_of(const Scenario& scenario, std::uint32_t client);
/// Without a prompt or delimiter. The link of the default pair has no line of its own, and gets one.
std::string_view text_of(const Step& step);
/// That text for a report, with its secrets masked.
std::string shown_text(const Step& step);
/// Lines that read back as this step, whatever comes before them.
std::string script_of(const Scenario& scenario, const Step& step);
/// As that, or as a .send where the statement is no plain text or has a file.
std::string exact_script_of(const Scenario& scenario, const Step& step);

/// As that, with credentials masked. The values that DML writes are kept, since a result depends on them.
std::string masked_script_of(const Scenario& scenario, Step step);

}  // namespace replsim
