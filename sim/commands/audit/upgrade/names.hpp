#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/base/error.hpp"
#include "model/policy/policy.hpp"

namespace replsim::audit {

/// Holds a statement's words against the inventories of two releases. It needs no parse, so it works on SQL that the
/// model does not run, and on the bodies of stored programs.
struct ReleasePair {
  const Policy& old_release;
  const Policy& new_release;
};

/// The new release's error for the first syntax, variable, function, system table or column of one that only the old
/// release has. `database` is the current one.
std::optional<Condition> removed_name_in(std::string_view sql, const sql::Dialect& dialect, std::string_view database,
                                         ReleasePair releases);
/// A word that only the new release reserves, and that may stand as a name. Empty if there is none.
std::string_view newly_reserved_in(std::string_view sql, const sql::Dialect& dialect, ReleasePair releases);
/// The pattern of each regular expression, as a literal. An empty one stands for a pattern that is computed.
std::vector<std::string_view> patterns_in(std::string_view sql, const sql::Dialect& dialect);
/// Whether one of its queries has a GROUP BY and a LIMIT, but no ORDER BY.
bool limits_unordered_groups(std::string_view sql, const sql::Dialect& dialect);
/// A hash of what sets two runs of one digest apart for another release: their patterns and sql_modes, and which of the
/// strings that they compare are dates.
std::size_t literal_traits(std::string_view sql, const sql::Dialect& dialect);

}  // namespace replsim::audit
