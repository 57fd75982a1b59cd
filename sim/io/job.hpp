#pragma once

#include <string>
#include <vector>

namespace replsim {

/// Stands for the release and for all those parts, which are whatever decides a command's result.
std::string job_name(const std::vector<std::string>& parts);

}  // namespace replsim
