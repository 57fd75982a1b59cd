#include "model/value/decimal.hpp"

#include <charconv>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/core.h>

#include "model/base/text.hpp"

namespace replsim {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

Integer power_of_ten(int exponent) { return pow(Integer(10), static_cast<unsigned>(exponent)); }

Integer unscaled(const Decimal& number, int scale) {
  const std::optional<std::int64_t> small = parse_integer(number.digits());
  const Integer digits = small ? Integer(*small) : Integer(number.digits());
  return scale == number.scale() ? digits : digits * power_of_ten(scale - number.scale());
}

Decimal from_unscaled(const Integer& digits, int scale, int shown_scale) {
  const bool small = abs(digits) < std::numeric_limits<std::int64_t>::max();
  return {small ? std::to_string(digits.convert_to<std::int64_t>()) : digits.str(), scale,
          std::min(shown_scale, Decimal::max_scale)};
}

/// The server computes in words of nine digits.
int whole_words(int digits) { return (digits + 8) / 9 * 9; }

}  // namespace

Decimal::Decimal(WideInteger integer) : digits_(fmt::format("{}", integer)) {}

Decimal Decimal::parse(std::string_view text) {
  constexpr std::int64_t largest_exponent = 400;
  constexpr int most_places = 81;
  const std::size_t e = std::min(text.find_first_of("eE"), text.size());
  const std::string_view written = text.substr(std::min(e + 1, text.size()));
  const std::int64_t beyond_reach = written.starts_with('-') ? -largest_exponent : largest_exponent;
  const std::int64_t exponent =
      std::ranges::none_of(written, is_digit)
          ? 0
          : parse_integer(written.substr(written.starts_with('+') ? 1 : 0)).value_or(beyond_reach);
  std::string digits;
  int scale = 0;
  bool after_point = false;
  for (const char c : text.substr(0, e)) {
    after_point |= c == '.';
    if (!is_digit(c) || scale == most_places || digits.size() > largest_exponent) continue;
    if (c != '0' || !digits.empty()) digits += c;
    scale += after_point ? 1 : 0;
  }
  scale -= static_cast<int>(std::clamp(exponent, -largest_exponent, largest_exponent));
  if (scale < 0 && !digits.empty()) digits.append(static_cast<std::size_t>(-scale), '0');
  scale = std::max(scale, 0);
  const Decimal number{digits.empty()          ? "0"
                       : text.starts_with('-') ? '-' + digits
                                               : digits,
                       scale, std::min(scale, max_scale)};
  return scale > most_places ? number.rounded(most_places) : number;
}

Decimal Decimal::largest(int precision, int scale) {
  return {std::string(static_cast<std::size_t>(precision), '9'), scale, scale};
}

int Decimal::integer_digits() const {
  return is_zero() ? 0 : std::max(0, static_cast<int>(digits_.size()) - (is_negative() ? 1 : 0) - scale_);
}

Decimal Decimal::rounded(int scale, Rounding rounding) const {
  if (scale >= scale_)
    return {is_zero() ? digits_ : digits_ + std::string(static_cast<std::size_t>(scale - scale_), '0'), scale, scale};
  const Integer unit = power_of_ten(scale_ - scale);
  const Integer exact = unscaled(*this, scale_);
  Integer kept = exact / unit;
  const Integer dropped = exact % unit;
  const bool away = (rounding == Rounding::half_away && abs(dropped) * 2 >= unit) ||
                    (rounding == Rounding::down && dropped < 0) || (rounding == Rounding::up && dropped > 0);
  if (away) kept += exact.sign();
  return scale >= 0 ? from_unscaled(kept, scale, scale) : from_unscaled(kept * power_of_ten(-scale), 0, 0);
}

std::string Decimal::to_string() const {
  if (shown_scale_ != scale_) return rounded(shown_scale_).to_string();
  std::string text = digits_.substr(is_negative() ? 1 : 0);
  const auto places = static_cast<std::size_t>(scale_);
  if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
  if (places > 0) text.insert(text.size() - places, ".");
  return is_negative() ? '-' + text : text;
}

double Decimal::to_double() const {
  const std::string text = fmt::format("{}e-{}", digits_, scale_);
  double number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{}) return number;
  return is_negative() ? std::numeric_limits<double>::lowest() : std::numeric_limits<double>::max();
}

WideInteger Decimal::to_integer() const {
  const Integer bound = power_of_ten(30);
  return std::clamp(unscaled(rounded(0), 0), -bound, bound).convert_to<WideInteger>();
}

Decimal Decimal::operator-() const {
  return {is_zero() ? digits_ : is_negative() ? digits_.substr(1) : '-' + digits_, scale_, shown_scale_};
}

Decimal Decimal::operator+(const Decimal& other) const {
  const int scale = std::max(scale_, other.scale_);
  return from_unscaled(unscaled(*this, scale) + unscaled(other, scale), scale,
                       std::max(shown_scale_, other.shown_scale_));
}

Decimal Decimal::operator*(const Decimal& other) const {
  constexpr int most_places = 45;
  Decimal product = from_unscaled(unscaled(*this, scale_) * unscaled(other, other.scale_), scale_ + other.scale_,
                                  shown_scale_ + other.shown_scale_);
  if (product.scale_ <= most_places) return product;
  return {product.rounded(most_places, Rounding::towards_zero).digits_, most_places, product.shown_scale_};
}

Decimal Decimal::operator%(const Decimal& other) const {
  const int scale = std::max(scale_, other.scale_);
  return from_unscaled(unscaled(*this, scale) % unscaled(other, scale), scale,
                       std::max(shown_scale_, other.shown_scale_));
}

Decimal Decimal::divided_by(const Decimal& other, int extra_scale) const {
  constexpr int most_places = 72;
  const int padded = whole_words(scale_) + whole_words(other.scale_);
  const int scale =
      std::min(whole_words(std::max(padded, scale_ + other.scale_ + extra_scale)), std::max(most_places, scale_));
  return from_unscaled(unscaled(*this, scale + other.scale_) / unscaled(other, other.scale_), scale,
                       shown_scale_ + extra_scale);
}

int Decimal::compare(const Decimal& other) const {
  const int scale = std::max(scale_, other.scale_);
  return unscaled(*this, scale).compare(unscaled(other, scale));
}

}  // namespace replsim
