#include "model/value/value.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "model/base/error.hpp"
#include "model/base/limits.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

/// Lays out a number given in scientific notation as MySQL does: plainly, unless it is very large or small.
std::string lay_out(std::string_view scientific) {
  constexpr std::int64_t most_plain_digits = 15;
  const std::size_t e = scientific.find('e');
  const std::int64_t exponent = *parse_integer(scientific.substr(e + (scientific[e + 1] == '+' ? 2 : 1)));
  std::string digits;
  std::ranges::copy_if(scientific.substr(0, e), std::back_inserter(digits), is_digit);
  digits.resize(std::max<std::size_t>(digits.find_last_not_of('0') + 1, 1));
  const auto count = static_cast<std::int64_t>(digits.size());
  const std::int64_t point = exponent + 1;
  if (point <= -most_plain_digits || (point > most_plain_digits && count <= point)) {
    if (count > 1) digits.insert(1, ".");
    digits += fmt::format("e{}", exponent);
  } else if (point <= 0) {
    digits.insert(0, "0." + std::string(static_cast<std::size_t>(-point), '0'));
  } else if (point < count) {
    digits.insert(static_cast<std::size_t>(point), ".");
  } else {
    digits.append(static_cast<std::size_t>(point - count), '0');
  }
  return scientific.starts_with('-') ? '-' + digits : digits;
}

/// The shortest digits that give the number back, with zeros after them, unless they go on past the scale.
std::string format_fixed(double number, int scale) {
  const Decimal shortest = Decimal::parse(format_real(number));
  const bool is_plain = number != 0 && std::abs(number) >= 1e-15 && std::abs(number) < 1e60;
  return is_plain && shortest.scale() <= scale ? shortest.rounded(scale).to_string()
                                               : fmt::format("{:.{}f}", number, scale);
}

}  // namespace

std::string format_real(double number) {
  std::array<char, 32> buffer{};
  const auto end = std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific);
  return lay_out({buffer.data(), end.ptr});
}

void limit_value_size(std::size_t bytes) {
  if (bytes > limits::value_bytes) past_limit("bytes in one value", limits::value_bytes);
}

Value&& Value::holding(std::string_view bytes, TextRules rules) && {
  limit_value_size(bytes.size());
  if (!bytes.empty()) bytes_ = {bytes.begin(), bytes.end()};
  rules_ = rules;
  return std::move(*this);
}

Value Value::decimal(const Decimal& number) {
  return Value(Kind::decimal, Flavor::plain, number.scale(), number.shown_scale()).holding(number.digits(), {});
}

Value Value::real(double number, int scale) {
  if (!std::isfinite(number)) not_modelled("a result past the range of DOUBLE");
  return {Kind::real, Flavor::plain, std::bit_cast<std::int64_t>(number), scale};
}

Value Value::text(std::string_view content, TextRules rules) {
  return Value(Kind::text, Flavor::plain, 0).holding(content, rules);
}

Value Value::member(std::string_view name, std::uint64_t number, Collation collation) {
  return Value(Kind::text, Flavor::member, static_cast<std::int64_t>(number))
      .holding(name, {collation, Derivation::column});
}

Value Value::bits(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<unsigned char>(byte);
  return Value(Kind::text, Flavor::bits, static_cast<std::int64_t>(number))
      .holding(bytes, {Collation::binary, Derivation::literal});
}

Value Value::json(std::string_view normalized) {
  return Value(Kind::json, Flavor::plain, 0).holding(normalized, {Collation::utf8mb4_bin, Derivation::column});
}

Value Value::json_diffs(std::string_view bytes) { return Value(Kind::json, Flavor::diffs, 0).holding(bytes, {}); }

Value Value::with_rules(TextRules rules) const {
  Value copy(Kind::text, Flavor::plain, 0);
  copy.bytes_ = bytes_;
  copy.rules_ = rules;
  return copy;
}

Value Value::silenced() const {
  Value copy = *this;
  if (kind_ == Kind::text && flavor_ == Flavor::plain) copy.flavor_ = Flavor::silent;
  return copy;
}

std::string Value::to_string() const {
  switch (kind_) {
    case Kind::null: return "NULL";
    case Kind::integer:
      return scale_ == 0 ? fmt::format("{}", as_integer()) : fmt::format("{:0{}}", as_integer(), scale());
    case Kind::decimal: return as_decimal().to_string();
    case Kind::real:
      if (scale_ != any_scale) return format_fixed(as_real(), scale());
      return flavor_ == Flavor::single ? lay_out(fmt::format("{:.5e}", as_real())) : format_real(as_real());
    case Kind::date: return format_date(as_datetime());
    case Kind::datetime: return format_datetime(as_datetime(), scale_);
    case Kind::time: return format_time(as_time(), scale_);
    case Kind::text:
    case Kind::json: break;
  }
  return std::string(as_text());
}

std::string Value::to_literal() const {
  if (kind_ == Kind::null || kind_ == Kind::integer || kind_ == Kind::decimal) return to_string();
  if (kind_ == Kind::real) {
    const std::string digits = format_real(as_real());
    return digits.find('e') == std::string::npos ? digits + "e0" : digits;
  }
  if (kind_ == Kind::text && charset() == Charset::binary) return "X'" + to_hex(as_text()) + '\'';
  return quote_string(to_string());
}

}  // namespace replsim
