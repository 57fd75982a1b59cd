#pragma once

#include <string>
#include <vector>

namespace replsim {

/// Returns an id made of replsim's version and a hash of `parts`, which must list every input that affects the
/// command's result. Shards of one job have the same id.
std::string job_name(const std::vector<std::string>& parts);

}  // namespace replsim
