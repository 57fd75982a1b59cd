#pragma once

#include <vector>

#include "model/sql/lexer.hpp"

/// A lenient reading of SQL, for work that must be done even on text that does not parse.
namespace replsim::sql {

struct Lexeme {
  enum class Kind : std::uint8_t { word, quoted_name, string, comment, symbol };

  Kind kind = Kind::symbol;
  std::string_view text;  // as written; a number is a word

  /// Whether it is that keyword or symbol, in any letter case.
  bool is(std::string_view word) const;
  bool is_any(std::initializer_list<std::string_view> words) const;
  /// A word, or a quoted name or string without its quotes.
  std::string_view bare() const;
};

/// Never fails: a quote or comment that is not closed runs to the end. A versioned comment is read as its content.
std::vector<Lexeme> scan(std::string_view text, const Dialect& dialect = {});
/// As `scan`, without the comments.
std::vector<Lexeme> scan_code(std::string_view text, const Dialect& dialect = {});

}  // namespace replsim::sql
