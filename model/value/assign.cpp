#include "model/value/assign.hpp"

#include <cmath>
#include <limits>

#include "model/base/text.hpp"
#include "model/value/geometry.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;

class Assignment {
 public:
  Assignment(const Value& value, const Type& type, std::string_view column, const Conversion& conversion)
      : value_(value), type_(type), column_(column), conversion_(conversion), diagnostics_(conversion.diagnostics) {}

  Value run() {
    switch (type_.kind) {
      case Kind::null: return value_;
      case Kind::integer: return integer();
      case Kind::year: return year();
      case Kind::bit: return bit();
      case Kind::decimal: return decimal();
      case Kind::single:
      case Kind::real: return floating();
      case Kind::date:
      case Kind::datetime:
      case Kind::timestamp: return date();
      case Kind::time: return time();
      case Kind::enumeration: return enumeration();
      case Kind::set: return set();
      case Kind::json: return json();
      default: return type_.is_spatial() ? spatial() : text();
    }
  }

 private:
  bool given_text() const { return value_.kind() == Value::Kind::text && value_.flavor() != Value::Flavor::bits; }
  bool given_plain_text() const { return given_text() && !value_.has_number(); }

  void out_of_range() const {
    diagnostics_.complain(ErrorCode::out_of_range, fmt::format("Out of range value for column '{}'", column_));
  }
  std::string truncation() const { return fmt::format("Data truncated for column '{}'", column_); }
  void truncated() const { diagnostics_.complain(ErrorCode::data_truncated, truncation()); }
  void too_long() const {
    if (diagnostics_.is_strict()) fail(ErrorCode::data_too_long, "Data too long for column '{}'", column_);
    truncated();
  }
  void incorrect(ErrorCode code, std::string_view type) const {
    diagnostics_.complain(code,
                          fmt::format("Incorrect {} value: '{}' for column '{}'", type, value_.to_string(), column_));
  }

  WideInteger whole_number() const {
    if (!given_plain_text()) return to_integer(value_, diagnostics_);
    const NumberPrefix prefix = number_prefix(value_.as_text());
    const WideInteger number = Decimal::parse(prefix.digits).to_integer();
    const bool fits = type_.kind != Kind::integer || (number >= type_.smallest() && number <= type_.largest());
    if (prefix.digits.empty()) {
      incorrect(ErrorCode::wrong_value_for_column, "integer");
    } else if (!prefix.is_whole_text && fits) {
      truncated();
    }
    return number;
  }

  Value integer() const {
    const WideInteger number = whole_number();
    const WideInteger kept = std::clamp(number, type_.smallest(), type_.largest());
    if (kept != number) out_of_range();
    if (!type_.is_unsigned) return Value::integer(static_cast<std::int64_t>(kept));
    return Value::unsigned_integer(static_cast<std::uint64_t>(kept),
                                   type_.zerofill ? static_cast<int>(type_.length) : 0);
  }

  Value year() const {
    WideInteger number = value_.is_date() ? value_.as_datetime().year : whole_number();
    const bool zero_means_2000 = given_plain_text() && (value_.as_text() == "0" || value_.as_text() == "00");
    if ((number > 0 && number < 100) || zero_means_2000) number = with_century(static_cast<int>(number));
    if (number != 0 && (number < 1901 || number > 2155)) {
      out_of_range();
      number = 0;
    }
    return Value::unsigned_integer(static_cast<std::uint64_t>(number), 4);
  }

  Value bit() const {
    const Value given = value_.kind() == Value::Kind::text ? Value::bits(value_.as_text()) : value_;
    auto number = static_cast<std::uint64_t>(to_integer(given, diagnostics_));
    const std::uint64_t largest = ~std::uint64_t{0} >> (64 - type_.length);
    if (number > largest || given.as_text().size() > 8) {
      too_long();
      number = largest;
    }
    std::string bytes((type_.length + 7) / 8, '\0');
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, number >>= 8U) *byte = static_cast<char>(number);
    return Value::bits(bytes);
  }

  Value decimal() const {
    const NumberPrefix prefix = given_plain_text() ? number_prefix(value_.as_text()) : NumberPrefix{};
    if (given_plain_text() && (prefix.digits.empty() || !prefix.is_whole_text))
      incorrect(ErrorCode::wrong_value_for_column, "decimal");
    const Decimal exact = given_plain_text() ? Decimal::parse(prefix.digits) : to_decimal(value_, diagnostics_);
    const Decimal number = exact.rounded(type_.scale);
    if (type_.is_unsigned && exact.is_negative()) {
      out_of_range();
      return zero_value(type_);
    }
    if (number.integer_digits() > type_.integer_digits()) {
      out_of_range();
      const Decimal largest = Decimal::largest(static_cast<int>(type_.length), type_.scale);
      return Value::decimal(number.is_negative() ? -largest : largest);
    }
    if (exact.scale() > type_.scale && number.compare(exact) != 0)
      diagnostics_.warn(ErrorCode::data_truncated, truncation());
    return Value::decimal(number);
  }

  Value floating() const {
    const NumberPrefix prefix = given_plain_text() ? number_prefix(value_.as_text()) : NumberPrefix{};
    if (given_plain_text() && (prefix.digits.empty() || !prefix.is_whole_text)) truncated();
    double number = given_plain_text() ? parse_real(prefix.digits) : to_real(value_, diagnostics_);
    double largest =
        type_.kind == Kind::single ? double{std::numeric_limits<float>::max()} : std::numeric_limits<double>::max();
    if (type_.scale != Value::any_scale) {
      const double unit = std::pow(10.0, type_.scale);
      largest = std::min(largest, std::pow(10.0, static_cast<int>(type_.length) - type_.scale) - 1 / unit);
      number = std::floor(number) + std::rint((number - std::floor(number)) * unit) / unit;
    }
    const double kept = std::clamp(number, type_.is_unsigned ? 0.0 : -largest, largest);
    if (kept != number) out_of_range();
    return type_.kind == Kind::single        ? Value::single(static_cast<float>(kept), type_.scale)
           : type_.scale == Value::any_scale ? Value::real(kept)
                                             : Value::declared_real(kept, type_.scale);
  }

  Microseconds fit_fraction(Microseconds time) const {
    return conversion_.mode.has(Mode::time_truncate_fractional) ? truncate_fraction(time, type_.scale)
                                                                : round_fraction(time, type_.scale);
  }

  std::optional<DateTime> fit_moment(DateTime moment) const {
    constexpr Microseconds end_of_timestamps = (Microseconds{1} << 31) * one_second;
    if (moment.is_zero()) return moment;
    moment.time_of_day = fit_fraction(moment.time_of_day);
    if (type_.kind != Kind::timestamp)
      return moment.time_of_day < one_day ? moment : DateTime::from_epoch(moment.to_epoch());
    const Microseconds utc = conversion_.zone.to_utc(moment.to_epoch());
    if (moment.has_zero_part() || !moment.day_exists() || utc < one_second || utc >= end_of_timestamps)
      return std::nullopt;
    if (conversion_.zone.skips(moment.to_epoch())) incorrect(ErrorCode::wrong_value, "datetime");
    return DateTime::from_epoch(utc);
  }

  Value date() const {
    const auto parsed = read_datetime(value_, conversion_);
    const auto moment =
        parsed && is_allowed(parsed->value, conversion_.mode) ? fit_moment(parsed->value) : std::nullopt;
    if (!moment || parsed->has_trailing_text)
      incorrect(ErrorCode::wrong_value, type_.kind == Kind::date ? "date" : "datetime");
    if (!moment) return zero_value(type_);
    return type_.kind == Kind::date ? Value::date(*moment) : Value::datetime(*moment, type_.scale);
  }

  Value time() const {
    const auto parsed =
        value_.kind() == Value::Kind::text && value_.as_text().empty() ? ParsedTime{} : read_time(value_);
    if (!parsed || parsed->has_trailing_text || std::abs(parsed->value) > longest_time)
      incorrect(ErrorCode::wrong_value, "time");
    return Value::time(parsed ? std::clamp(fit_fraction(parsed->value), -longest_time, longest_time) : 0, type_.scale);
  }

  std::string in_own_charset() const {
    // A quotient stored as text keeps the digits that it does not show.
    if (value_.kind() == Value::Kind::decimal)
      return value_.as_decimal().rounded(value_.as_decimal().scale()).to_string();
    if (value_.kind() == Value::Kind::real && value_.flavor() == Value::Flavor::plain)
      return format_real(value_.as_real());
    if (value_.kind() != Value::Kind::text || type_.charset() == Charset::binary)
      return to_text(value_, type_.charset());
    const std::string_view given = value_.as_text();
    const Charset source = value_.charset() == Charset::binary    ? type_.charset()
                           : value_.charset() == Charset::utf8mb3 ? Charset::utf8mb3
                                                                  : Charset::utf8mb4;
    const std::optional<std::string> valid = decode(given, source);
    std::string text = valid ? restrict_to(*valid, type_.charset())
                             : std::string(given.begin(), std::ranges::find_if_not(given, is_ascii));
    if (!valid || text != *valid) incorrect(ErrorCode::wrong_value_for_column, "string");
    return text;
  }

  std::size_t bytes_that_fit(std::string_view text) const {
    return type_.kind == Kind::long_text ? prefix_within(text, type_.length, type_.charset())
                                         : character_offset(text, type_.length, type_.charset());
  }

  Value text() const {
    const bool binary = type_.charset() == Charset::binary;
    std::string text = in_own_charset();
    const std::size_t fits = bytes_that_fit(text);
    if (fits < text.size()) {
      if (binary || text.find_first_not_of(' ', fits) != std::string::npos) too_long();
      text.resize(fits);
    }
    if (type_.kind == Kind::fixed_text) text.resize(binary ? type_.length : trim_trailing_spaces(text).size(), '\0');
    const TextRules rules{type_.rules.collation, Derivation::column};
    return value_.kind() == Value::Kind::text && text == value_.as_text() ? value_.with_rules(rules)
                                                                          : Value::text(text, rules);
  }

  Value spatial() const {
    const std::string bytes = value_.kind() == Value::Kind::text ? encode(value_.as_text(), value_.charset()) : "";
    const std::optional<Geometry> held = Geometry::from_stored(bytes);
    if (!held || !held->is_a(type_.geometry))
      fail(ErrorCode::not_a_geometry, "Cannot get geometry object from data you send to the GEOMETRY field");
    return Value::text(bytes, type_.rules);
  }

  std::optional<std::size_t> find_member(std::string_view name) const {
    name = trim_trailing_spaces(name);
    const auto* exact = std::ranges::find(type_.members, name);
    if (exact != type_.members.end()) return exact - type_.members.begin();
    const std::string key = sort_key(name, type_.rules.collation);
    for (std::size_t index = 0; index < type_.members.size(); ++index) {
      if (sort_key(type_.members[index], type_.rules.collation) == key) return index;
    }
    return std::nullopt;
  }

  Value enumeration() const {
    WideInteger number = 0;
    if (value_.kind() != Value::Kind::text) {
      number = to_integer(value_, diagnostics_);
    } else if (const auto index = find_member(value_.as_text())) {
      number = *index + 1;
    } else {
      number = parse_integer(value_.as_text()).value_or(0);
    }
    if (number >= 1 && number <= type_.members.size()) {
      const auto ordinal = static_cast<std::size_t>(number);
      return Value::member(type_.members[ordinal - 1], ordinal, type_.rules.collation);
    }
    truncated();
    return Value::member("", 0, type_.rules.collation);
  }

  std::uint64_t set_bits() const {
    if (value_.kind() != Value::Kind::text) return static_cast<std::uint64_t>(to_integer(value_, diagnostics_));
    const std::optional<std::int64_t> number = parse_integer(value_.as_text());
    if (number && !find_member(value_.as_text())) return static_cast<std::uint64_t>(*number);
    std::uint64_t bits = 0;
    for (const std::string_view name : split(value_.as_text(), ',')) {
      if (const auto index = find_member(name)) {
        bits |= std::uint64_t{1} << *index;
      } else {
        truncated();
      }
    }
    return bits;
  }

  Value set() const {
    const std::uint64_t given = set_bits();
    const std::uint64_t bits = given & (~std::uint64_t{0} >> (64 - type_.members.size()));
    if (bits != given) truncated();
    std::vector<std::string> names;
    for (std::size_t index = 0; index < type_.members.size(); ++index) {
      if (((bits >> index) & 1U) != 0) names.push_back(type_.members[index]);
    }
    return Value::member(join(names, ","), bits, type_.rules.collation);
  }

  Value json() const {
    if (value_.kind() == Value::Kind::json) return value_;
    const auto document = given_text() ? json::normalize(value_.as_text()) : std::nullopt;
    if (!document) fail(ErrorCode::invalid_json, "Invalid JSON text in value for column '{}'.", column_);
    return Value::json(*document);
  }

  const Value& value_;
  const Type& type_;
  std::string_view column_;
  const Conversion& conversion_;
  Diagnostics& diagnostics_;
};

}  // namespace

Value assign(const Value& value, const Type& type, std::string_view column, const Conversion& conversion) {
  return value.is_null() ? value : Assignment(value, type, column, conversion).run();
}

Value timestamp_in_zone(const Value& stored, const TimeZone& zone) {
  if (stored.is_null() || stored.as_datetime().is_zero()) return stored;
  zone.note_use();
  if (zone.is_utc()) return stored;
  return Value::datetime(DateTime::from_epoch(zone.to_local(stored.as_datetime().to_epoch())).value_or(DateTime{}),
                         stored.scale());
}

}  // namespace replsim
