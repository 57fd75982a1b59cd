#pragma once

#include <filesystem>
#include <vector>

#include "model/policy/policy.hpp"

namespace replsim {

/// The options that a simulated server takes from a my.cnf, each as OPTION=VALUE. Throws Refusal for a line that could
/// not be read, or an option or value that is not modelled.
std::vector<std::string> server_options_in(const std::filesystem::path& path, const Policy& policy);

}  // namespace replsim
