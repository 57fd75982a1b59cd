#include "model/sql/scanner.hpp"

#include "model/base/text.hpp"

namespace replsim::sql {
namespace {

bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$' || !is_ascii(c); }

/// The size of "/*!50003" at the start of the text, or zero.
std::size_t version_mark_size(std::string_view text) {
  if (!text.starts_with("/*!") && !text.starts_with("/*M!")) return 0;
  return std::min(text.find_first_not_of("0123456789", text.find('!') + 1), text.size());
}

Lexeme first_lexeme(std::string_view text, const Dialect& dialect) {
  using enum Lexeme::Kind;
  const char c = text.front();
  if (is_in_word(c)) return {word, {text.begin(), std::ranges::find_if_not(text, is_in_word)}};
  if (c == '`' || (c == '"' && dialect.ansi_quotes)) return {quoted_name, text.substr(0, skip_quoted(text, 0, false))};
  if (c == '\'' || c == '"') return {string, text.substr(0, skip_quoted(text, 0, dialect.backslash_escapes))};
  if (starts_line_comment(text, 0)) return {comment, text.substr(0, text.find('\n'))};
  if (text.starts_with("/*")) return {comment, text.substr(0, std::min(text.find("*/", 2), text.size()) + 2)};
  return {symbol, text.substr(0, text.starts_with(":=") || text.starts_with("@@") ? 2 : 1)};
}

}  // namespace

bool Lexeme::is(std::string_view word) const { return same_word(text, word); }

bool Lexeme::is_any(std::initializer_list<std::string_view> words) const { return is_one_of(text, words); }

std::string_view Lexeme::bare() const {
  if (kind != Kind::quoted_name && kind != Kind::string) return text;
  return text.substr(1, text.size() > 1 && text.back() == text.front() ? text.size() - 2 : text.size());
}

std::vector<Lexeme> scan(std::string_view text, const Dialect& dialect) {
  std::vector<Lexeme> lexemes;
  bool in_versioned_comment = false;
  while (!text.empty()) {
    if (is_space(text.front())) {
      text.remove_prefix(1);
    } else if (const std::size_t size = version_mark_size(text); size > 0) {
      in_versioned_comment = true;
      text.remove_prefix(size);
    } else if (in_versioned_comment && text.starts_with("*/")) {
      in_versioned_comment = false;
      text.remove_prefix(2);
    } else {
      text.remove_prefix(lexemes.emplace_back(first_lexeme(text, dialect)).text.size());
    }
  }
  return lexemes;
}

std::vector<Lexeme> scan_code(std::string_view text, const Dialect& dialect) {
  std::vector<Lexeme> lexemes = scan(text, dialect);
  std::erase_if(lexemes, [](const Lexeme& lexeme) { return lexeme.kind == Lexeme::Kind::comment; });
  return lexemes;
}

}  // namespace replsim::sql
