#include "model/sql/lexer.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim::sql {
namespace {

constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$' || !is_ascii(c); }

class Lexer {
 public:
  Lexer(std::string_view text, const Dialect& dialect) : text_(text), dialect_(dialect) {}

  std::vector<Token> run() {
    tokens_.reserve(24);
    while (skip_blanks()) {
      const std::size_t start = at_;
      const TokenKind kind = scan();
      tokens_.push_back({kind, text_.substr(start, at_ - start)});
    }
    if (!open_comment_.empty()) throw syntax_refusal("this comment is never closed", open_comment_);
    tokens_.push_back({TokenKind::end, text_.substr(text_.size())});
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  template <typename Predicate>
  void skip_while(Predicate matches) {
    while (at_ < text_.size() && matches(text_[at_])) ++at_;
  }

  /// Returns whether a token follows.
  bool skip_blanks() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (is_space(c)) {
        ++at_;
      } else if ((c == '#' || c == '-') && starts_line_comment(text_, at_)) {
        skip_while([](char next) { return next != '\n'; });
      } else if (c == '/' && peek(1) == '*') {
        enter_comment();
      } else if (c == '*' && peek(1) == '/' && !open_comment_.empty()) {
        open_comment_ = {};
        at_ += 2;
      } else {
        return true;
      }
    }
    return false;
  }

  /// The content of a versioned comment is SQL to a server of that version or later.
  void enter_comment() {
    const std::string_view rest = text_.substr(at_);
    const bool is_mariadb = !dialect_.missing.has(Feature::mariadb_comments);
    const std::size_t opening = peek(2) == '!' ? 3 : is_mariadb && rest.starts_with("/*M!") ? 4 : 0;
    if (opening > 0) {
      std::size_t digits = 0;
      while (digits < 6 && is_digit(peek(opening + digits))) ++digits;
      if (digits < 5) digits = 0;
      const std::int64_t version = parse_integer(rest.substr(opening, digits)).value_or(0);
      // MariaDB parted from MySQL before 5.7, so it passes over what is meant for that and later releases.
      const bool is_foreign = is_mariadb && opening == 3 && version >= 50700 && version <= 99999;
      if (version <= dialect_.version && !is_foreign) {
        open_comment_ = rest;
        at_ += opening + digits;
        return;
      }
    }
    std::size_t end = rest.find("*/", 2);
    // A versioned comment may have one plain comment inside it.
    if (opening > 0 && end != std::string_view::npos && rest.substr(0, end).find("/*", 2) != std::string_view::npos)
      end = rest.find("*/", end + 2);
    if (end == std::string_view::npos) throw syntax_refusal("this comment is never closed", rest);
    at_ += end + 2;
  }

  TokenKind scan() {
    const char c = peek();
    if (c == '\'' || (c == '"' && !dialect_.ansi_quotes)) return quoted(TokenKind::string);
    if (c == '`' || c == '"') return quoted(TokenKind::quoted_name);
    if (peek(1) == '\'' && (to_lower(c) == 'x' || to_lower(c) == 'b')) {
      ++at_;
      return quoted(to_lower(c) == 'x' ? TokenKind::hex : TokenKind::bits);
    }
    if (is_digit(c) || (c == '.' && is_digit(peek(1)) && !follows_name())) return number();
    if (!is_word_character(c)) return symbol();
    skip_while(is_word_character);
    return TokenKind::word;
  }

  bool follows_name() const { return at_ > 0 && (is_word_character(text_[at_ - 1]) || text_[at_ - 1] == '`'); }

  TokenKind quoted(TokenKind kind) {
    const std::size_t end = skip_quoted(text_, at_, kind == TokenKind::string && dialect_.backslash_escapes);
    if (end == std::string_view::npos) throw syntax_refusal("this quote is never closed", text_.substr(at_));
    at_ = end;
    return kind;
  }

  TokenKind number() {
    const std::size_t start = at_;
    skip_while(is_digit);
    TokenKind kind = TokenKind::integer;
    if (peek() == '.') {
      ++at_;
      skip_while(is_digit);
      kind = TokenKind::decimal;
    }
    const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
    if (to_lower(peek()) == 'e' && is_digit(peek(1 + sign))) {
      at_ += 1 + sign;
      skip_while(is_digit);
      return TokenKind::real;
    }
    if (kind == TokenKind::decimal || !is_word_character(peek())) return kind;
    skip_while(is_word_character);
    return word_with_leading_digit(text_.substr(start, at_ - start));
  }

  static TokenKind word_with_leading_digit(std::string_view word) {
    const std::string_view digits = word.substr(2);
    if (digits.empty()) return TokenKind::word;
    if (word.starts_with("0x") && std::ranges::all_of(digits, is_hex_digit)) return TokenKind::hex;
    if (word.starts_with("0b") && digits.find_first_not_of("01") == std::string_view::npos) return TokenKind::bits;
    return TokenKind::word;
  }

  TokenKind symbol() {
    std::size_t length = 1;
    if (std::string_view("<>!:|&-@").find(peek()) != std::string_view::npos) {
      for (const std::string_view wide :
           {"<=>", "->>", "<=", ">=", "<>", "!=", ":=", "||", "&&", "<<", ">>", "->", "@@"}) {
        if (text_.substr(at_).starts_with(wide)) length = std::max(length, wide.size());
      }
    }
    at_ += length;
    return TokenKind::symbol;
  }

  std::string_view text_;
  const Dialect& dialect_;
  std::size_t at_ = 0;
  std::string_view open_comment_;
  std::vector<Token> tokens_;
};

void append_escape(std::string& text, char escape) {
  constexpr std::string_view letters = "0bnrtZ";
  constexpr std::string_view meanings{"\0\b\n\r\t\x1a", 6};
  if (escape == '%' || escape == '_') text += '\\';  // kept, for LIKE to see
  const std::size_t at = letters.find(escape);
  text += at == std::string_view::npos ? escape : meanings[at];
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, const Dialect& dialect) { return Lexer(text, dialect).run(); }

std::size_t skip_quoted(std::string_view text, std::size_t start, bool backslash_escapes) {
  const char quote = text[start];
  for (std::size_t at = start + 1; at < text.size(); ++at) {
    const bool doubled = text[at] == quote && at + 1 < text.size() && text[at + 1] == quote;
    if (doubled || (text[at] == '\\' && backslash_escapes)) {
      ++at;
    } else if (text[at] == quote) {
      return at + 1;
    }
  }
  return std::string_view::npos;
}

bool starts_line_comment(std::string_view text, std::size_t at) {
  return text[at] == '#' || (text.substr(at, 2) == "--" && (at + 2 == text.size() || is_space(text[at + 2])));
}

std::string unquote(const Token& token, const Dialect& dialect) {
  const std::string_view inner = token.text.substr(1, token.text.size() - 2);
  const bool escapes = token.kind == TokenKind::string && dialect.backslash_escapes;
  std::string content;
  content.reserve(inner.size());
  for (std::size_t at = 0; at < inner.size(); ++at) {
    if (escapes && inner[at] == '\\' && at + 1 < inner.size()) {
      append_escape(content, inner[++at]);
    } else {
      content += inner[at];
      if (inner[at] == token.text.front()) ++at;
    }
  }
  return content;
}

}  // namespace replsim::sql
