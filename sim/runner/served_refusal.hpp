#pragma once

#include <string_view>

#include "model/base/error.hpp"

namespace replsim {

/// What a served server answers in place of a refusal: 1064 for a syntax error, and otherwise 1235.
Condition error_for(const Refusal& refusal);

/// Whether the statement could change data or the server, going by its words, since it may not parse.
bool may_write(std::string_view statement);

}  // namespace replsim
