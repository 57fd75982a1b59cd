#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace replsim {

/// Wide enough for every signed and unsigned BIGINT, and for their sums.
__extension__ using WideInteger = __int128;

/// An exact number: digits, of which the last `scale` stand after the point. A quotient carries more digits than it
/// shows, as MySQL's does, so that 1/3*3 shows as 1.0000.
class Decimal {
 public:
  static constexpr int max_precision = 65;
  static constexpr int max_scale = 30;
  enum class Rounding : std::uint8_t { half_away, towards_zero, down, up };

  Decimal() = default;
  explicit Decimal(WideInteger integer);
  Decimal(std::string digits, int scale, int shown_scale)
      : digits_(std::move(digits)), scale_(scale), shown_scale_(shown_scale) {}
  /// `text` is a well-formed number, perhaps with an exponent.
  static Decimal parse(std::string_view text);
  static Decimal largest(int precision, int scale);

  const std::string& digits() const { return digits_; }
  int scale() const { return scale_; }
  int shown_scale() const { return shown_scale_; }
  bool is_negative() const { return digits_.front() == '-'; }
  bool is_zero() const { return digits_ == "0"; }
  int integer_digits() const;

  /// A negative scale rounds to tens, hundreds and so on.
  Decimal rounded(int scale, Rounding rounding = Rounding::half_away) const;
  std::string to_string() const;
  double to_double() const;
  /// Rounded, and saturating far outside the range of BIGINT.
  WideInteger to_integer() const;

  Decimal operator-() const;
  Decimal operator+(const Decimal& other) const;
  Decimal operator-(const Decimal& other) const { return *this + -other; }
  Decimal operator*(const Decimal& other) const;
  Decimal operator%(const Decimal& other) const;
  Decimal divided_by(const Decimal& other, int extra_scale) const;
  int compare(const Decimal& other) const;

 private:
  std::string digits_ = "0";  // with a leading '-' if negative
  int scale_ = 0;
  int shown_scale_ = 0;
};

}  // namespace replsim
