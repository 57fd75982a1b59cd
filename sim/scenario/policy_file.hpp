#pragma once

#include <filesystem>

#include "model/policy/rules.hpp"

namespace replsim {

/// A profile, or a policy file with all that it extends.
struct NamedPolicy {
  std::string name;  // as it was given
  Policy rules;
  std::vector<std::string> options;  // each OPTION=VALUE
};

/// A name that is no profile's is a path from `folder`. Throws Refusal, which points into `name` or has its own place.
NamedPolicy load_policy(std::string_view name, const std::filesystem::path& folder = {});
/// A my.cnf as a policy for all the servers of a run, and so without the options that only one of them could have.
NamedPolicy policy_of_option_file(std::string name, const std::filesystem::path& path, const Policy& release);

}  // namespace replsim
