#pragma once

#include <span>

#include "model/inventory/syntax_forms.hpp"
#include "model/sql/scanner.hpp"

/// Finds, in text that need not parse, the syntax that only some releases have.
namespace replsim::sql {

bool has_form(const SyntaxForm& form, std::span<const Lexeme> words);

/// Throws MissingSyntax if the statement opens with a form that the dialect's release lacks.
void check_opening_form(std::string_view text, const Dialect& dialect);

}  // namespace replsim::sql
