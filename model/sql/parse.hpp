#pragma once

#include "model/base/error.hpp"
#include "model/sql/lexer.hpp"
#include "model/sql/statement.hpp"

namespace replsim::sql {

/// What the parser throws for SQL that other releases have and the dialect's lacks.
class MissingSyntax : public Refusal {
 public:
  MissingSyntax(std::string_view name, std::string_view near)
      : Refusal(syntax_refusal(fmt::format("this server's release does not have {}", name), near)) {}
};

/// Parses one statement. Throws Refusal for a syntax error, and for SQL that the model does not cover.
StatementPtr parse(Text text, const Dialect& dialect);

/// As `parse`, but `?` may stand for a value.
StatementPtr parse_prepared(Text text, const Dialect& dialect);

/// As `parse`, for a client's statement: `MissingSyntax` gives a statement that fails when it is run, as on a server.
StatementPtr parse_for_client(const Text& text, const Dialect& dialect);

/// Parses text that is one expression.
StoredExprPtr parse_stored_expression(Text text, const Dialect& dialect);

}  // namespace replsim::sql
