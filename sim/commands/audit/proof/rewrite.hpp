#pragma once

#include "sim/commands/audit/proof/nondeterminism.hpp"

namespace replsim::audit {

struct Rewritten {
  std::string preparation;  // a SET to run first, if any
  std::string sql;
};

/// Nothing if none of the rewrites is in the statement's own text, as a view's are not.
std::optional<Rewritten> rewritten(std::string_view text, std::span<const TextRewrite> text_rewrites,
                                   const sql::Dialect& dialect);

}  // namespace replsim::audit
