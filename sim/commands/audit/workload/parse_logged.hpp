#pragma once

#include "model/base/error.hpp"
#include "model/sql/parse.hpp"

namespace replsim {

/// Parses a statement of a workload. Throws Refusal, also for one that a server rejects while it parses it.
inline sql::StatementPtr parse_logged(sql::Text text, const sql::Dialect& dialect) {
  try {
    return sql::parse_prepared(std::move(text), dialect);
  } catch (const SqlError& error) {
    throw Refusal(fmt::format("a server rejects it: {}", error.what()));
  }
}

}  // namespace replsim
