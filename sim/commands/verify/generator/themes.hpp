#pragma once

#include <span>
#include <string_view>

#include "sim/scenario/release.hpp"

/// What generated scenarios are made of, as lines for a Grammar. A scenario has every `create`, `fill` and `configure`
/// of its themes, and then random `step`s, in which SOURCE is the server that takes writes at the time.
namespace replsim {

std::string_view common_patterns();
std::string_view dialect_patterns(bool is_mariadb);
/// Each adds to the common patterns, and so gets into the statements of the others.
std::vector<std::string_view> themes(const Release& oldest);

}  // namespace replsim
