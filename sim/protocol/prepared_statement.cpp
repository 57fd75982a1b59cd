#include "sim/protocol/prepared_statement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "model/sql/scanner.hpp"
#include "model/value/convert.hpp"

namespace replsim::protocol {
namespace {

std::string string_literal(std::string_view bytes, bool has_backslash_escapes) {
  std::string literal = "'";
  for (const char c : bytes) {
    if (c == '\'' || (c == '\\' && has_backslash_escapes)) literal += c;
    literal += c == '\0' && has_backslash_escapes ? std::string_view("\\0") : std::string_view(&c, 1);
  }
  return literal + '\'';
}

std::string integer_literal(ByteReader& in, std::size_t bytes, bool is_unsigned) {
  const std::uint64_t bits = in.number(bytes);
  const std::size_t unused = 64 - 8 * bytes;
  return is_unsigned ? std::to_string(bits) : std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::string real_literal(double number) {
  if (!std::isfinite(number)) fail(ErrorCode::wrong_arguments, "Incorrect arguments to mysqld_stmt_execute");
  const std::string digits = fmt::format("{}", number);
  return digits.find('e') == std::string::npos ? digits + "e0" : digits;
}

/// The parts that are zero at its end are left out.
std::string clock_text(ByteReader& in, std::uint64_t days) {
  const auto part = [&in](std::size_t bytes) { return in.empty() ? 0 : in.number(bytes); };
  const std::uint64_t hours = days * 24 + part(1);
  const std::uint64_t minutes = part(1);
  const std::string text = fmt::format("{:02}:{:02}:{:02}", hours, minutes, part(1));
  const std::uint64_t fraction = part(4);
  return fraction == 0 ? text : fmt::format("{}.{:06}", text, fraction);
}

std::string temporal_literal(ByteReader in, FieldType type) {
  const auto part = [&in](std::size_t bytes) { return in.empty() ? 0 : in.number(bytes); };
  if (type == FieldType::time) {
    const char* sign = part(1) != 0 ? "-" : "";
    return fmt::format("TIME'{}{}'", sign, clock_text(in, part(4)));
  }
  const std::array parts{part(2), part(1), part(1)};
  const std::string day = fmt::format("{:04}-{:02}-{:02}", parts[0], parts[1], parts[2]);
  // A typed literal cannot have a zero part.
  const char* word = parts[1] == 0 || parts[2] == 0 ? "" : type == FieldType::date ? "DATE" : "TIMESTAMP";
  return fmt::format("{}'{}{}'", word, day, type == FieldType::date ? "" : ' ' + clock_text(in, 0));
}

bool is_word_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '.' || !is_ascii(c);
}

}  // namespace

ClientStatement::ClientStatement(const sql::Statement& statement, const sql::Dialect& dialect)
    : text_(statement.text.view) {
  std::set<const char*> counts;
  for (const sql::Placeholder& placeholder : statement.placeholders) {
    if (placeholder.is_bare) counts.insert(placeholder.source.data());
  }
  bool is_in_keys = false;
  sql::Lexeme before;
  for (const sql::Lexeme& word : sql::scan_code(statement.text.view, dialect)) {
    if (word.is_any({"by", "(", "select", "limit"})) is_in_keys = word.is("by");
    if (word.is("?"))
      parameters_.push_back({static_cast<std::size_t>(word.text.data() - statement.text.view.data()),
                             counts.contains(word.text.data()), is_in_keys && before.is_any({"by", ","})});
    before = word;
  }
}

std::size_t ClientStatement::add_long_data(ByteReader in) {
  const std::size_t index = in.number(2);
  if (index >= parameters_.size()) malformed("there is no such parameter");
  long_data_[index] += in.rest();
  std::size_t bytes = 0;
  for (const auto& entry : long_data_) bytes += entry.second.size();
  return bytes;
}

std::string ClientStatement::literal_for(std::size_t index, ByteReader& in, bool has_backslash_escapes) const {
  using enum FieldType;
  const Parameter& parameter = parameters_[index];
  const auto sent = long_data_.find(index);
  const FieldType type = parameter.type;
  if (sent == long_data_.end()) {
    if (type == null) return "NULL";
    if (type == single) return real_literal(std::bit_cast<float>(in.number<std::uint32_t>()));
    if (type == real) return real_literal(std::bit_cast<double>(in.number()));
    if (type == date || type == time || type == datetime || type == timestamp)
      return temporal_literal(ByteReader(in.take(in.byte())), type);
    const std::size_t bytes = type == tiny                        ? 1
                              : type == small || type == year     ? 2
                              : type == integer || type == medium ? 4
                              : type == big                       ? 8
                                                                  : 0;
    if (bytes > 0) return integer_literal(in, bytes, parameter.is_unsigned) + (parameter.is_sort_key ? "+0" : "");
  }
  const std::string_view bytes = sent != long_data_.end() ? sent->second : in.take(in.packed());
  if (parameter.is_count) return std::to_string(std::max<std::int64_t>(parse_integer(bytes).value_or(0), 0));
  if ((type == decimal || type == old_decimal) && number_prefix(bytes).is_whole_text &&
      !number_prefix(bytes).digits.empty())
    return std::string(number_prefix(bytes).digits);
  return (type >= tiny_blob && type <= blob ? "_binary" : "") + string_literal(bytes, has_backslash_escapes);
}

std::string ClientStatement::text_to_execute(ByteReader in, bool has_backslash_escapes) {
  constexpr std::uint8_t unsigned_mark = 0x80;
  in.take(5);  // a cursor, which a server is free not to open, and a count that is always 1
  if (parameters_.empty()) return text_;
  const std::string_view nulls = in.take((parameters_.size() + 7) / 8);
  if (in.byte() != 0) {
    for (Parameter& parameter : parameters_) {
      parameter.type = static_cast<FieldType>(in.byte());
      parameter.is_unsigned = (in.byte() & unsigned_mark) != 0;
    }
  }
  std::string text;
  std::size_t done = 0;
  for (std::size_t at = 0; at < parameters_.size(); ++at) {
    const std::size_t mark = parameters_[at].offset;
    text.append(text_, done, mark - done);
    if (!text.empty() && is_word_character(text.back())) text += ' ';
    text += has_bit(nulls, at) && !long_data_.contains(at) ? "NULL" : literal_for(at, in, has_backslash_escapes);
    done = mark + 1;
    if (done < text_.size() && (is_word_character(text_[done]) || text_[done] == '\'')) text += ' ';
  }
  forget_long_data();
  return text.append(text_, done);
}

}  // namespace replsim::protocol
