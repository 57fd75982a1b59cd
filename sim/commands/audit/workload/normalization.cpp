#include "sim/commands/audit/workload/normalization.hpp"

#include <array>
#include <utility>

#include "model/base/text.hpp"
#include "model/sql/secrets.hpp"

namespace replsim::audit {
namespace {

constexpr bool is_word_byte(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$' || !is_ascii(c); }

/// For each byte of a word, its lower case; for any other, zero.
constexpr std::array<char, 256> word_bytes = [] {
  std::array<char, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    if (const auto c = static_cast<char>(byte); is_word_byte(c)) table[byte] = to_lower(c);
  }
  return table;
}();

char folded_byte(char c) { return word_bytes[static_cast<unsigned char>(c)]; }
bool is_operand_end(char c) { return folded_byte(c) != 0 || c == '?' || c == '`' || c == ')'; }

enum class Trait : std::uint8_t { null = 1, exact, real, text, bytes, placeholder, plural, one, keyed_row };

class Folding {
 public:
  /// `out` has room for twice the text.
  Folding(std::string_view sql, const sql::Dialect& dialect, char* out)
      : sql_(sql), dialect_(dialect), begin_(out), out_(out) {}

  Folded run() {
    while (at_ < sql_.size()) {
      const char c = sql_[at_];
      if (is_space(c)) {
        ++at_;
      } else if (folded_byte(c) != 0) {
        is_digit(c) && last() != '.' ? number() : word();
      } else {
        symbol(c);
      }
    }
    while (last() == ';') --out_;
    return {written(), traits_ * 31 + flags_, ends_in_quote_};
  }

 private:
  enum class Clause : std::uint8_t { stored_values, conditions, ordering, limit };

  std::string_view written() const { return {begin_, out_}; }
  char last() const { return out_ == begin_ ? '\0' : out_[-1]; }
  char peek(std::size_t ahead) const { return at_ + ahead < sql_.size() ? sql_[at_ + ahead] : '\0'; }
  bool follows(std::string_view word) const {
    return written().ends_with(word) &&
           (written().size() == word.size() || folded_byte(*(out_ - word.size() - 1)) == 0);
  }
  void add_trait(Trait trait) { traits_ = traits_ * 1'000'003 + static_cast<std::uint64_t>(trait); }
  void add_flag(Trait trait) { flags_ |= 1U << static_cast<unsigned>(trait); }
  void copy(std::size_t end) {
    out_ = std::copy(sql_.data() + at_, sql_.data() + end, out_);
    at_ = end;
  }
  void separate() {
    if (folded_byte(last()) != 0) *out_++ = ' ';
  }

  void word() {
    const char first = folded_byte(sql_[at_]);
    if (peek(1) == '\'' && (first == 'x' || first == 'b' || first == 'n')) {
      ++at_;
      return string(first == 'n' ? Trait::text : Trait::bytes);
    }
    char* const before = out_;
    const bool is_name = last() == '.' || last() == '@';
    separate();
    char* const start = out_;
    for (char c = 0; at_ < sql_.size() && (c = folded_byte(sql_[at_])) != 0; ++at_) *out_++ = c;
    const std::string_view text(start, out_);
    if (is_name || text.size() > std::string_view("duplicate").size()) return;
    if (text == "null" || text == "true" || text == "false") {
      char* const after = std::exchange(out_, before);
      if (!follows("is") && !follows("not")) return literal(text == "null" ? Trait::null : Trait::exact);
      out_ = after;
    }
    note_keyword(text);
  }

  void note_keyword(std::string_view word) {
    if (word == "where" || word == "on" || word == "select" || word == "having") clause_ = Clause::conditions;
    if (word == "duplicate") clause_ = Clause::stored_values;
    if (word == "limit") clause_ = Clause::limit;
    if (word == "by") {
      clause_ = Clause::ordering;
      ordering_depth_ = depth_;
    }
  }

  void number() {
    std::size_t end = at_;
    const auto skip = [this, &end](auto test) {
      while (end < sql_.size() && test(sql_[end])) ++end;
    };
    Trait trait = Trait::exact;
    if (peek(0) == '0' && (peek(1) == 'x' || peek(1) == 'b') && is_hex_digit(peek(2))) {
      trait = Trait::bytes;
      end += 2;
      skip(is_hex_digit);
    } else {
      skip([](char c) { return is_digit(c) || c == '.'; });
      const std::size_t sign = peek(end - at_ + 1) == '-' || peek(end - at_ + 1) == '+' ? 1 : 0;
      if (to_lower(peek(end - at_)) == 'e' && is_digit(peek(end - at_ + 1 + sign))) {
        trait = Trait::real;
        end += 1 + sign;
        skip(is_digit);
      }
    }
    if (is_digit(peek(0)) && folded_byte(peek(end - at_)) != 0) return word();  // a name may start with digits
    if (clause_ == Clause::ordering && depth_ == ordering_depth_ && (last() == ',' || follows("by"))) {
      separate();
      return copy(end);  // the position of a column
    }
    const bool is_one = clause_ == Clause::limit && sql_.substr(at_, end - at_) == "1";
    at_ = end;
    if (last() == '-' && out_ - begin_ > 1 && !is_operand_end(out_[-2])) --out_;
    literal(is_one ? Trait::one : trait);
  }

  void string(Trait trait) {
    const std::size_t end = sql::skip_quoted(sql_, at_, dialect_.backslash_escapes);
    ends_in_quote_ = end == std::string_view::npos;
    at_ = std::min(end, sql_.size());
    literal(trait);
  }

  void literal(Trait trait) {
    if (last() == ',' && written().ends_with("in(?,")) {
      --out_;
      if (!std::exchange(is_list_plural_, true)) add_trait(Trait::plural);
      return;
    }
    const bool is_whole_value = last() == '=' || last() == ',' || last() == '(';
    if (clause_ != Clause::stored_values || (!is_whole_value && depth_ == 0)) add_trait(trait);
    if (last() == '(' && depth_ == 1 && trait != Trait::null) add_flag(Trait::keyed_row);
    is_list_plural_ = false;
    *out_++ = '?';
  }

  void quoted_name() {
    const std::size_t end = sql::skip_quoted(sql_, at_, false);
    ends_in_quote_ = end == std::string_view::npos;
    char* const start = out_;
    copy(std::min(end, sql_.size()));
    *start = '`';
    if (!ends_in_quote_) out_[-1] = '`';
  }

  /// A versioned comment is part of the statement.
  void comment() {
    if (peek(2) == '!' || (peek(2) == 'M' && peek(3) == '!')) {
      return copy(std::min(sql_.find_first_not_of("0123456789", sql_.find('!', at_) + 1), sql_.size()));
    }
    const std::size_t end = sql_.find("*/", at_ + 2);
    ends_in_quote_ = end == std::string_view::npos;
    at_ = ends_in_quote_ ? sql_.size() : end + 2;
  }

  /// Rows of VALUES that are alike become one.
  void close_parenthesis() {
    *out_++ = ')';
    if (clause_ == Clause::limit || (clause_ == Clause::ordering && depth_ == ordering_depth_))
      clause_ = Clause::conditions;
    if (depth_ == 0 || --depth_ > 0) return;
    const std::string_view row(row_start_, out_);
    const std::string_view before(begin_, row_start_);
    if (clause_ != Clause::stored_values || !before.ends_with(',') ||
        !before.substr(0, before.size() - 1).ends_with(row))
      return;
    out_ = row_start_ - 1;
    add_flag(Trait::plural);
  }

  void symbol(char c) {
    if (c == '\'' || (c == '"' && !dialect_.ansi_quotes)) return string(Trait::text);
    if (c == '`' || c == '"') return quoted_name();
    if (c == '/' && peek(1) == '*') return comment();
    if (c == '.' && is_digit(peek(1)) && (!is_operand_end(last()) || is_space(sql_[at_ - 1]))) return number();
    if ((c == '#' || c == '-') && sql::starts_line_comment(sql_, at_)) {
      at_ = std::min(sql_.find('\n', at_), sql_.size());
      return;
    }
    ++at_;
    if (c == '?') return literal(Trait::placeholder);
    if (c == ')') return close_parenthesis();
    if (c == '(' && depth_++ == 0) row_start_ = out_;
    *out_++ = c;
  }

  std::string_view sql_;
  const sql::Dialect& dialect_;
  std::size_t at_ = 0;
  char* begin_;
  char* out_;
  char* row_start_ = nullptr;
  std::size_t depth_ = 0;
  std::size_t ordering_depth_ = 0;
  Clause clause_ = Clause::stored_values;
  bool is_list_plural_ = false;
  bool ends_in_quote_ = false;
  std::uint64_t traits_ = 0;
  std::uint32_t flags_ = 0;
};

bool is_operator(char c) { return std::string_view("=<>!:+-*/%&|^").find(c) != std::string_view::npos; }

bool wants_space(std::string_view before, char next) {
  const char last = before.back();
  if (last == ' ' || last == '(' || last == '.' || last == '@' ||
      std::string_view(" ,).").find(next) != std::string::npos)
    return false;
  if (is_operator(last) && is_operator(next)) return last == '-' && next == '-';
  if (next == '(') return folded_byte(last) == 0 || before.ends_with(" in") || before.ends_with("values");
  return (folded_byte(last) == 0 || folded_byte(next) == 0) && !before.ends_with("/*!") && !before.ends_with("/*") &&
         !before.ends_with("/*M") && !before.ends_with("/*M!");
}

}  // namespace

Folded Folder::fold(std::string_view sql, const sql::Dialect& dialect) {
  if (buffer_.size() < 2 * sql.size()) buffer_.resize(2 * sql.size());
  return Folding(sql, dialect, buffer_.data()).run();
}

std::string masked(std::string_view sql) { return sql::mask_secrets(sql, sql::Secrets::application_data); }

std::string shown_digest(std::string_view sql, const sql::Dialect& dialect) {
  return readable(Folder().fold(masked(sql), dialect).digest);
}

std::string readable(std::string_view digest) {
  std::string text;
  bool in_name = false;
  for (const char c : digest) {
    if (!text.empty() && !in_name && !(c == '`' && text.back() == '`') && wants_space(text, c)) text += ' ';
    in_name ^= c == '`';
    text += c;
  }
  return text;
}

}  // namespace replsim::audit
