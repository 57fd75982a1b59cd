#include "model/value/compare.hpp"

#include <array>

#include "model/base/text.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

template <typename T>
int three_way(const T& a, const T& b) {
  return a < b ? -1 : b < a ? 1 : 0;
}

int compare_text(const Value& a, const Value& b) {
  const Collation collation = merge(a.rules(), b.rules()).collation;
  const Charset charset = collation == Collation::binary ? Charset::binary : Charset::utf8mb4;
  if (a.charset() == b.charset() && a.as_text() == b.as_text()) return 0;
  return three_way(sort_key(to_text(a, charset), collation), sort_key(to_text(b, charset), collation));
}

int compare_with_date(const Value& date, const Value& other, const Conversion& conversion) {
  const auto parsed = read_datetime(other, conversion);
  if (parsed && parsed->value.day_exists()) return three_way(date.as_datetime().pack(), parsed->value.pack());
  if (other.kind() == Value::Kind::text) {
    if (parsed && parsed->value.has_zero_part()) return three_way(date.as_datetime().pack(), parsed->value.pack());
    conversion.diagnostics.complain(ErrorCode::wrong_value,
                                    fmt::format("Incorrect datetime value: '{}'", other.as_text()));
    return date.as_datetime().is_zero() ? 0 : 1;
  }
  if (other.kind() != Value::Kind::integer) conversion.diagnostics.may_complain("comparing a date with a fraction");
  return compare(to_number(date, conversion.diagnostics), other, conversion);
}

bool is_plain_time(const Value& value) {
  const auto parsed = read_time(value);
  return parsed && !parsed->has_trailing_text && std::abs(parsed->value) <= longest_time;
}
/// Text with no digits warns on every release, unless it is empty.
bool is_malformed_number(const Value& value) {
  if (value.kind() != Value::Kind::text || value.has_number()) return false;
  const NumberPrefix prefix = number_prefix(value.as_text());
  return prefix.is_whole_text == prefix.digits.empty();
}

/// Text that spells an integer is compared exactly, so that long ids in quotes stay apart.
Value comparable_number(const Value& value, Diagnostics& diagnostics) {
  if (value.kind() == Value::Kind::text && !value.has_number()) {
    if (const auto number = parse_integer(value.as_text())) return Value::integer(*number);
  }
  return to_number(value, diagnostics);
}

int compare_numbers(const Value& a, const Value& b, Diagnostics& diagnostics) {
  if (a.kind() == Value::Kind::integer && b.kind() == Value::Kind::integer)
    return three_way(a.as_integer(), b.as_integer());
  if (a.kind() == Value::Kind::real || b.kind() == Value::Kind::real)
    return three_way(to_real(a, diagnostics), to_real(b, diagnostics));
  return to_decimal(a, diagnostics).compare(to_decimal(b, diagnostics));
}

void append_word(Key& key, std::uint64_t word, std::size_t size = 8) {
  std::array<char, 8> bytes{};
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, word >>= 8U) *byte = static_cast<char>(word);
  key.append(bytes.end() - size, size);
}

/// The sign and size come first, so that a small number makes a short key.
void append_integer(Key& key, WideInteger number) {
  const auto word = static_cast<std::uint64_t>(number);
  const std::size_t size = (std::bit_width(number < 0 ? ~word : word) + 7) / 8;
  key += static_cast<char>(number < 0 ? 0x3F - size : 0x40 + size);
  append_word(key, word, size);
}

void append_bytes(Key& key, std::string_view bytes) {
  key += '\3';
  for (std::size_t zero = 0; (zero = bytes.find('\0')) != std::string_view::npos; bytes.remove_prefix(zero + 1))
    key.append(bytes.substr(0, zero + 1)).push_back('\1');
  key += bytes;
  key.append(2, '\0');
}

void invert_from(Key& key, std::size_t start) {
  for (std::size_t at = start; at < key.size(); ++at) key[at] = static_cast<char>(~key[at]);
}

void append_decimal(Key& key, const Decimal& exact) {
  const Decimal number = exact.rounded(exact.shown_scale());
  key += number.is_negative() ? '\2' : '\3';
  const std::size_t start = key.size();
  std::string_view digits = std::string_view(number.digits()).substr(number.is_negative() ? 1 : 0);
  // The magnitude takes two bytes, since a number in JSON can have hundreds of digits.
  append_word(key, number.is_zero() ? 0 : 0x4000 + digits.size() - static_cast<std::size_t>(number.scale()), 2);
  key += digits.substr(0, digits.find_last_not_of('0') + 1);
  key += '\0';
  if (number.is_negative()) invert_from(key, start);
}

void append_real(Key& key, double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number == 0 ? 0.0 : number);
  key += number < 0 ? '\2' : '\3';
  append_word(key, number < 0 ? ~bits : bits);
}

/// JSON sorts by kind first: null, numbers, strings, objects, arrays, booleans.
void append_json(Key& key, std::string_view document) {
  const std::size_t kind = std::string_view("n0\"{[ft").find(document.front());
  const bool is_number = kind == std::string_view::npos || kind == 1;
  key += static_cast<char>(2 + (is_number ? 1 : kind));
  if (is_number) return append_decimal(key, Decimal::parse(document));
  append_bytes(key, json::unquote(document));
}

}  // namespace

int compare(const Value& a, const Value& b, const Conversion& conversion) {
  if (a.kind() == Value::Kind::integer && b.kind() == Value::Kind::integer)
    return three_way(a.as_integer(), b.as_integer());
  if (a.kind() == Value::Kind::text && b.kind() == Value::Kind::text) return compare_text(a, b);
  if (a.kind() == Value::Kind::json || b.kind() == Value::Kind::json) {
    Key left;
    Key right;
    append_json(left, json::from_value(a));
    append_json(right, json::from_value(b));
    return three_way(left, right);
  }
  if (a.is_date()) return compare_with_date(a, b, conversion);
  if (b.is_date()) return -compare_with_date(b, a, conversion);
  if (a.kind() == Value::Kind::time || b.kind() == Value::Kind::time) {
    if (!is_plain_time(a) || !is_plain_time(b)) not_modelled("comparing a TIME with a value that is no time");
    return three_way(read_time(a).value_or(ParsedTime{}).value, read_time(b).value_or(ParsedTime{}).value);
  }
  Diagnostics& diagnostics = conversion.diagnostics;
  if ((a.kind() == Value::Kind::decimal && is_malformed_number(b)) ||
      (b.kind() == Value::Kind::decimal && is_malformed_number(a)))
    diagnostics.may_complain("comparing a DECIMAL with text that is no number");
  return compare_numbers(comparable_number(a, diagnostics), comparable_number(b, diagnostics), diagnostics);
}

std::optional<EqualityKeys> EqualityKeys::between(const Type& a, const Type& b) {
  const auto is_exact = [](const Type& type) {
    return type.kind == Type::Kind::integer || type.kind == Type::Kind::decimal;
  };
  if (is_exact(a) && is_exact(b)) return EqualityKeys(std::nullopt);
  if (!a.is_text() || !b.is_text()) return std::nullopt;
  return EqualityKeys(merge(a.rules, b.rules).collation);
}

std::optional<Key> EqualityKeys::of(const Value& value) const {
  if (collation_) {
    if (value.kind() != Value::Kind::text) return std::nullopt;
    return sort_key(to_text(value, collation_ == Collation::binary ? Charset::binary : Charset::utf8mb4), *collation_);
  }
  const bool is_integer = value.kind() == Value::Kind::integer;
  // A quotient has more digits than it shows, and its key has only those that it shows.
  if (!is_integer && (value.kind() != Value::Kind::decimal || value.as_decimal().scale() != value.scale()))
    return std::nullopt;
  Key key;
  append_decimal(key, is_integer ? Decimal(value.as_integer()) : value.as_decimal());
  return key;
}

void append_key(Key& key, const Value& value, bool descending) {
  const std::size_t start = key.size();
  switch (value.kind()) {
    case Value::Kind::null: key += '\1'; break;
    case Value::Kind::decimal: append_decimal(key, value.as_decimal()); break;
    case Value::Kind::real: append_real(key, value.as_real()); break;
    case Value::Kind::json: append_json(key, value.as_text()); break;
    case Value::Kind::text:
      if (value.flavor() != Value::Flavor::member) {
        append_bytes(key, sort_key(value.as_text(), value.rules().collation));
        break;
      }
      [[fallthrough]];
    default: append_integer(key, value.as_integer());
  }
  if (descending) invert_from(key, start);
}

}  // namespace replsim
