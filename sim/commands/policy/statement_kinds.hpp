#pragma once

#include <string>
#include <vector>

namespace replsim {

struct NamedScript {
  std::string name;
  std::string text;
};

/// A short script for each kind of statement whose logging has been found unsafe. Where it matters, the replica holds
/// the same rows in another order, so that a statement which depends on order diverges.
std::vector<NamedScript> statement_kinds();

}  // namespace replsim
