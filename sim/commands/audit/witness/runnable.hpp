#pragma once

#include "model/sql/lexer.hpp"
#include "sim/commands/audit/proof/resolved_statement.hpp"

namespace replsim::audit {

/// A statement of a digest that can be run by itself, on a few rows.
struct Runnable {
  std::string variables;  // a SET of the user variables that it reads, if any
  std::string sql;
  /// With 1 for each large LIMIT. It makes a search quick, but is never a witness.
  std::string with_small_limits;
};

/// Gives each `?` and user variable a value that fits the column beside it.
/// Throws Refusal.
Runnable make_runnable(const std::string& sql, const Surroundings& surroundings, const sql::Dialect& dialect);

}  // namespace replsim::audit
