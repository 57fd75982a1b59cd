#include "model/value/convert.hpp"

#include <charconv>
#include <cmath>
#include <limits>

#include "model/base/text.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

void complain_truncated(Diagnostics& diagnostics, std::string_view type, std::string_view text) {
  diagnostics.complain(ErrorCode::wrong_value, fmt::format("Truncated incorrect {} value: '{}'", type, text));
}

std::string_view checked_prefix(const Value& text, std::string_view type, Diagnostics& diagnostics) {
  const NumberPrefix prefix = number_prefix(text.as_text());
  if (text.flavor() == Value::Flavor::silent && type == "DOUBLE") return prefix.digits;
  const bool is_blank = prefix.is_whole_text && prefix.digits.empty();
  if (is_blank && type == "DECIMAL") diagnostics.may_complain("an empty string as a DECIMAL");
  if (prefix.is_whole_text && !(is_blank && diagnostics.blank_is_no_number)) return prefix.digits;
  if (text.charset() == Charset::binary) diagnostics.may_complain("a binary string that is no number");
  complain_truncated(diagnostics, type, text.as_text());
  return prefix.digits;
}

/// 2024-01-31 counts as 20240131.
Value temporal_number(const Value& value) {
  std::string digits = value.kind() == Value::Kind::time && value.as_time() < 0 ? "-" : "";
  std::ranges::copy_if(value.to_string(), std::back_inserter(digits), [](char c) { return is_digit(c) || c == '.'; });
  return value.scale() == 0 ? Value::integer(*parse_integer(digits)) : Value::decimal(Decimal::parse(digits));
}

bool is_plain_text(const Value& value) { return value.kind() == Value::Kind::text && !value.has_number(); }

/// A number read as a date has lost its leading zeros.
std::string date_digits(const Value& number) {
  std::string digits = number.to_string();
  const std::size_t whole = std::min(digits.find('.'), digits.size());
  if (digits == "0") return "00000000";
  if (whole >= 3 && whole < 6) digits.insert(0, 6 - whole, '0');
  if (whole > 8 && whole < 12) digits.insert(0, 12 - whole, '0');
  return digits;
}

}  // namespace

NumberPrefix number_prefix(std::string_view text) {
  text = trim(text);
  std::size_t at = 0;
  const auto skip_sign = [&] { at += at < text.size() && (text[at] == '-' || text[at] == '+') ? 1U : 0U; };
  const auto skip_digits = [&] {
    const std::size_t start = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    return at > start;
  };
  skip_sign();
  bool has_digits = skip_digits();
  if (at < text.size() && text[at] == '.') {
    ++at;
    has_digits |= skip_digits();
  }
  if (!has_digits) return {{}, text.empty()};
  std::size_t end = at;
  if (at < text.size() && to_lower(text[at]) == 'e') {
    ++at;
    skip_sign();
    if (skip_digits()) end = at;
  }
  return {text.substr(0, end), end == text.size()};
}

double parse_real(std::string_view digits) {
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc::result_out_of_range)
    return number;
  if (digits.find("e-") != std::string_view::npos || digits.find("E-") != std::string_view::npos) return 0;
  return digits.starts_with('-') ? std::numeric_limits<double>::lowest() : std::numeric_limits<double>::max();
}

Value to_number(const Value& value, Diagnostics& diagnostics) {
  switch (value.kind()) {
    case Value::Kind::date:
    case Value::Kind::datetime:
    case Value::Kind::time: return temporal_number(value);
    case Value::Kind::json: {
      const Value scalar = json::to_scalar(value.as_text());
      return Value::real(
          to_real(scalar.kind() == Value::Kind::json ? value.with_rules(value.rules()) : scalar, diagnostics));
    }
    case Value::Kind::text:
      if (value.has_number()) return Value::unsigned_integer(static_cast<std::uint64_t>(value.as_integer()));
      return Value::real(parse_real(checked_prefix(value, "DOUBLE", diagnostics)));
    default: return value;
  }
}

double to_real(const Value& value, Diagnostics& diagnostics) {
  if (value.kind() == Value::Kind::real) return value.as_real();
  if (value.kind() == Value::Kind::integer) return static_cast<double>(value.as_integer());
  if (value.kind() == Value::Kind::decimal) return value.as_decimal().to_double();
  return value.is_null() ? 0 : to_real(to_number(value, diagnostics), diagnostics);
}

Decimal to_decimal(const Value& value, Diagnostics& diagnostics) {
  if (value.kind() == Value::Kind::decimal) return value.as_decimal();
  if (value.kind() == Value::Kind::integer) return Decimal(value.as_integer());
  if (value.kind() == Value::Kind::real) return Decimal::parse(format_real(value.as_real()));
  if (is_plain_text(value)) return Decimal::parse(checked_prefix(value, "DECIMAL", diagnostics));
  if (value.kind() == Value::Kind::json && !number_prefix(value.as_text()).digits.empty())
    return Decimal::parse(value.as_text());
  return value.is_null() ? Decimal() : to_decimal(to_number(value, diagnostics), diagnostics);
}

WideInteger to_integer(const Value& value, Diagnostics& diagnostics) {
  if (value.kind() == Value::Kind::integer) return value.as_integer();
  if (value.kind() == Value::Kind::real)
    return static_cast<WideInteger>(std::clamp(std::rint(value.as_real()), -1e30, 1e30));
  if (!is_plain_text(value)) return to_decimal(value, diagnostics).to_integer();
  const NumberPrefix prefix = number_prefix(value.as_text());
  const std::string_view digits = prefix.digits.substr(0, prefix.digits.find_first_of(".eE"));
  if (value.flavor() == Value::Flavor::silent) return Decimal::parse(digits).to_integer();
  if (prefix.is_whole_text && digits != prefix.digits)
    diagnostics.may_complain("text with a fraction where an integer is expected");
  if (!prefix.is_whole_text || digits.empty() || digits != prefix.digits)
    complain_truncated(diagnostics, "INTEGER", value.as_text());
  return Decimal::parse(digits).to_integer();
}

bool is_true(const Value& value, Diagnostics& diagnostics) {
  if (value.kind() == Value::Kind::integer) return value.as_integer() != 0;
  if (is_plain_text(value) && trim(value.as_text()).empty()) diagnostics.may_complain("an empty string as a condition");
  return !value.is_null() && to_real(value, diagnostics) != 0;
}

std::string to_text(const Value& value, Charset charset) {
  if (value.kind() != Value::Kind::text) return value.to_string();
  if (charset == value.charset()) return std::string(value.as_text());
  if (charset == Charset::binary) return encode(value.as_text(), value.charset());
  if (value.charset() == Charset::binary) return decode(value.as_text(), charset).value_or(value.to_string());
  return restrict_to(value.as_text(), charset);
}

std::optional<ParsedDateTime> read_datetime(const Value& value, const Conversion& conversion) {
  if (value.is_date()) return ParsedDateTime{value.as_datetime(), value.kind() == Value::Kind::datetime, value.scale()};
  if (value.kind() == Value::Kind::time) {
    const Microseconds today = conversion.zone.to_local(conversion.now) / one_day * one_day;
    return ParsedDateTime{DateTime::from_epoch(today + value.as_time()).value_or(DateTime{}), true, value.scale()};
  }
  if (value.kind() == Value::Kind::json) return parse_datetime(json::unquote(value.as_text()));
  auto parsed = parse_datetime(value.kind() == Value::Kind::text ? value.to_string() : date_digits(value));
  if (parsed && parsed->zone) {
    const auto local = DateTime::from_epoch(conversion.zone.to_local(parsed->value.to_epoch() - *parsed->zone));
    if (!local || parsed->value.has_zero_part()) return std::nullopt;
    parsed->value = *local;
  }
  return parsed;
}

std::optional<ParsedTime> read_time(const Value& value) {
  if (value.kind() == Value::Kind::time) return ParsedTime{value.as_time(), value.scale()};
  if (value.is_date()) return ParsedTime{value.as_datetime().time_of_day, value.scale()};
  return parse_time(value.to_string());
}

bool is_allowed(const DateTime& date, SqlMode mode) {
  if (date.is_zero()) return !mode.has(Mode::no_zero_date);
  if (date.has_zero_part()) return !mode.has(Mode::no_zero_in_date);
  return date.day_exists() || mode.has(Mode::allow_invalid_dates);
}

Value to_datetime(const Value& value, const Conversion& conversion) {
  if (value.is_date()) return value;
  const auto parsed = read_datetime(value, conversion);
  if (!parsed || !is_allowed(parsed->value, conversion.mode)) {
    conversion.diagnostics.complain(ErrorCode::wrong_value,
                                    fmt::format("Incorrect datetime value: '{}'", value.to_string()));
    return {};
  }
  if (parsed->has_trailing_text) complain_truncated(conversion.diagnostics, "datetime", value.to_string());
  if (!parsed->has_time) return Value::date(parsed->value);
  return Value::datetime(parsed->value, parsed->fraction_digits);
}

Value to_time(const Value& value, const Conversion& conversion) {
  const auto parsed = read_time(value);
  if (!parsed || parsed->has_trailing_text || std::abs(parsed->value) > longest_time) {
    complain_truncated(conversion.diagnostics, "time", value.to_string());
  }
  return parsed ? Value::time(std::clamp(parsed->value, -longest_time, longest_time), parsed->fraction_digits)
                : Value{};
}

Value widen(const Value& value, const Type& type, const Conversion& conversion) {
  if (value.is_null()) return value;
  if (type.has_collation()) {
    const Value text = Value::text(to_text(value, type.charset()), type.rules);
    return value.flavor() == Value::Flavor::silent ? text.silenced() : text;
  }
  if (type.kind == Type::Kind::decimal) {
    const Decimal number = to_decimal(value, conversion.diagnostics);
    return Value::decimal(Decimal(number.digits(), number.scale(), type.scale));
  }
  if (type.kind == Type::Kind::real) return Value::real(to_real(value, conversion.diagnostics), type.scale);
  if (type.kind == Type::Kind::time && value.kind() == Value::Kind::time)
    return Value::time(value.as_time(), type.scale);
  if (type.has_date() && type.kind != Type::Kind::date) {
    if (const auto moment = read_datetime(value, conversion)) return Value::datetime(moment->value, type.scale);
  }
  return value;
}

}  // namespace replsim
