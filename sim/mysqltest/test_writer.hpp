#pragma once

#include <filesystem>
#include <string>

#include "sim/runner/overrides.hpp"

namespace replsim::mysqltest {

/// Writes the scenario as a test in its flavour's idiom, which fails on real servers where the scenario ends with a
/// fault. With more than two servers, it also writes a .cnf beside it. Throws Refusal, and names the step, for what
/// mysqltest cannot express.
void save_test(const std::filesystem::path& path, const std::string& name, const std::string& text,
               const Overrides& overrides);

}  // namespace replsim::mysqltest
