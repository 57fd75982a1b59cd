#pragma once

#include <filesystem>

#include "reports/audit/report.hpp"

namespace replsim::audit {

/// Writes each witness as a scenario, numbered as the report lists them, and removes those of an earlier audit.
/// Throws Refusal, before it changes anything, if that would overwrite an input or a file that is no witness.
void save_witnesses(const std::filesystem::path& folder, AuditReport& report);

}  // namespace replsim::audit
