#pragma once

#include "sim/audit/proof/argument.hpp"

namespace replsim::audit {

struct Mended {
  std::string preparation;  // a SET to run first, if any
  std::string sql;
};

/// Nothing if none of the mends is in the statement's own text, as a view's are not.
std::optional<Mended> mended(std::string_view text, std::span<const Mend> mends, const sql::Dialect& dialect);

}  // namespace replsim::audit
