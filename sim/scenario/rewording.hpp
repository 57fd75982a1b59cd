// A scenario may use either vocabulary on any release. This says the same as a real server wants to hear it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/policy/policy.hpp"

namespace replsim {

/// What CHANGE MASTER needs to reach the server of that name, each as in "PORT=3306". Refuses a name that is no
/// server's.
using SourceOptions = std::function<std::vector<std::string>(std::string_view server)>;

/// Every release still knows its variables by their old names.
std::string old_name(std::string_view variable);

/// Whether it has dropped SLAVE and MASTER from its statements.
bool has_only_new_words(const Policy& release);

/// Whether it has the semi-synchronous plugins whose variables use the old names, which MySQL 9 has dropped.
bool has_old_plugins(const Policy& release);

/// Rewrites the leading MASTER or SLAVE phrase of a statement for a release that accepts only SOURCE and REPLICA. This
/// is a fast path for replsim's own statements, which must start with that phrase in upper case.
std::string in_own_words(std::string_view sql, const Policy& release);

/// For any statement. CHANGE MASTER gets the options of the server that it names, whatever else it says of connecting.
std::string reworded(std::string_view sql, const Policy& release, const SourceOptions& options_of);

}  // namespace replsim
