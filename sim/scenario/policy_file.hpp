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

}  // namespace replsim
