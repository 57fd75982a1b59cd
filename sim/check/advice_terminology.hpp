#pragma once

#include <string>

#include "model/policy/policy.hpp"

namespace replsim {

/// Advice is written once, and this puts its statements and variables into the words that the release accepts.
std::string in_vocabulary_of(const Policy& policy, std::string advice);

}  // namespace replsim
