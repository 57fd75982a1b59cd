#pragma once

#include "model/sql/lexer.hpp"
#include "model/sql/statement.hpp"

namespace replsim::sql {

/// Parses one statement. Throws Refusal for a syntax error, and for SQL that the model does not cover.
StatementPtr parse(Text text, const Dialect& dialect);

/// As `parse`, but `?` may stand for a value.
StatementPtr parse_prepared(Text text, const Dialect& dialect);

/// Parses text that is one expression.
StoredExprPtr parse_stored_expression(Text text, const Dialect& dialect);

}  // namespace replsim::sql
