#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/base/fingerprint.hpp"
#include "model/base/shared_array.hpp"
#include "model/value/collation.hpp"
#include "model/value/decimal.hpp"
#include "model/value/temporal.hpp"

namespace replsim {

/// One SQL value, with what it needs to be shown and compared.
class Value {
 public:
  enum class Kind : std::uint8_t { null, integer, decimal, real, text, date, datetime, time, json };
  enum class Flavor : std::uint8_t {
    plain,
    unsigned_integer,
    boolean,   // an integer, but true or false in JSON
    single,    // a FLOAT
    declared,  // of a DOUBLE(M,D) column, which keeps its scale when it is stored as text
    member,    // text of an ENUM or SET, which sorts and counts as its number
    silent,    // text that is read as a number without a warning, whatever follows its digits
    bits,      // bytes of a BIT or hexadecimal literal, which count as a number
    diffs,     // not a JSON document but changes to one, as a partial update logs them
  };
  /// The scale of a floating-point number that shows as many digits as it has.
  static constexpr int any_scale = 31;

  Value() = default;

  static Value integer(std::int64_t number) { return {Kind::integer, Flavor::plain, number}; }
  /// `width` is that of ZEROFILL.
  static Value unsigned_integer(std::uint64_t number, int width = 0) {
    return {Kind::integer, Flavor::unsigned_integer, static_cast<std::int64_t>(number), width};
  }
  static Value boolean(bool truth) { return {Kind::integer, Flavor::boolean, truth ? 1 : 0}; }
  static Value decimal(const Decimal& number);
  /// Refuses a number that is not finite.
  static Value real(double number, int scale = any_scale);
  static Value single(float number, int scale = any_scale) {
    return {Kind::real, Flavor::single, std::bit_cast<std::int64_t>(double{number}), scale};
  }
  static Value declared_real(double number, int scale) {
    return {Kind::real, Flavor::declared, std::bit_cast<std::int64_t>(number), scale};
  }
  static Value text(std::string_view content, TextRules rules);
  /// Text that the server itself supplies.
  static Value system_text(std::string_view content) {
    return text(content, {Collation::utf8mb3_general_ci, Derivation::system});
  }
  static Value member(std::string_view name, std::uint64_t number, Collation collation);
  static Value bits(std::string_view bytes);
  static Value date(const DateTime& day) { return {Kind::date, Flavor::plain, day.date().pack()}; }
  static Value datetime(const DateTime& moment, int digits) {
    return {Kind::datetime, Flavor::plain, moment.pack(), digits};
  }
  static Value time(Microseconds span, int digits) { return {Kind::time, Flavor::plain, span, digits}; }
  /// `normalized` is as model/value/json.hpp writes it.
  static Value json(std::string_view normalized);
  /// The bytes of the changes. Only the after image of a row event holds such a value.
  static Value json_diffs(std::string_view bytes);

  Kind kind() const { return kind_; }
  Flavor flavor() const { return flavor_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_unsigned() const { return flavor_ == Flavor::unsigned_integer || has_number(); }
  bool is_date() const { return kind_ == Kind::date || kind_ == Kind::datetime; }
  /// Whether this is text that stands for a number.
  bool has_number() const { return flavor_ == Flavor::member || flavor_ == Flavor::bits; }
  int scale() const { return scale_; }
  TextRules rules() const { return rules_; }
  Charset charset() const { return charset_of(rules_.collation); }

  WideInteger as_integer() const {
    return is_unsigned() ? WideInteger{static_cast<std::uint64_t>(bits_)} : WideInteger{bits_};
  }
  Decimal as_decimal() const { return {std::string(as_text()), static_cast<int>(bits_), scale_}; }
  double as_real() const { return std::bit_cast<double>(bits_); }
  std::string_view as_text() const { return {bytes_.data(), bytes_.size()}; }
  DateTime as_datetime() const { return DateTime::unpack(bits_); }
  Microseconds as_time() const { return bits_; }

  /// The same text as plain text under other rules.
  Value with_rules(TextRules rules) const;
  /// Plain text as `Flavor::silent`, which lasts until it is stored or passed through `with_rules`. Any other value as
  /// it is.
  Value silenced() const;
  /// As the mysql client prints it.
  std::string to_string() const;
  /// Likewise, but nothing for NULL.
  std::optional<std::string> to_cell() const { return is_null() ? std::nullopt : std::optional(to_string()); }
  /// As SQL that gives the value back.
  std::string to_literal() const;
  void write_state(StateWriter& out) const { out.add(kind_, flavor_, scale_, rules_.collation, bits_, as_text()); }

  /// Whether both are stored as the same bytes, as a server tells whether a row changed.
  bool is_identical(const Value& other) const {
    return kind_ == other.kind_ && bits_ == other.bits_ && as_text() == other.as_text();
  }

 private:
  Value(Kind kind, Flavor flavor, std::int64_t bits, int scale = 0)
      : kind_(kind), flavor_(flavor), scale_(static_cast<std::uint8_t>(scale)), bits_(bits) {}
  Value&& holding(std::string_view bytes, TextRules rules) &&;

  Kind kind_ = Kind::null;
  Flavor flavor_ = Flavor::plain;
  std::uint8_t scale_ = 0;
  TextRules rules_;
  std::int64_t bits_ = 0;
  SharedArray<char> bytes_;
};

/// An empty handle is "no row".
using Row = SharedArray<Value>;

std::string format_real(double number);

/// Refuses a value of that many bytes, if it is past the limit. For use before the value is built.
void limit_value_size(std::size_t bytes);

}  // namespace replsim
