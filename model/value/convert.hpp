#pragma once

#include <optional>

#include "model/base/diagnostics.hpp"
#include "model/value/sql_mode.hpp"
#include "model/value/time_zone.hpp"
#include "model/value/type.hpp"

/// The implicit conversions of expressions. None of these takes NULL.
namespace replsim {

/// What a conversion needs to know of the session.
struct Conversion {
  Diagnostics& diagnostics;
  SqlMode mode;
  TimeZone zone;
  Microseconds now = 0;  // gives a time its date
};

/// The longest start of `text` that is a number.
struct NumberPrefix {
  std::string_view digits;  // empty if there is none
  bool is_whole_text = false;
};
NumberPrefix number_prefix(std::string_view text);
/// `digits` is well formed. Saturates at the largest double.
double parse_real(std::string_view digits);

/// An integer, decimal or real: what the value is in arithmetic.
Value to_number(const Value& value, Diagnostics& diagnostics);
double to_real(const Value& value, Diagnostics& diagnostics);
Decimal to_decimal(const Value& value, Diagnostics& diagnostics);
/// Numbers are rounded, and text is cut at its first other character.
WideInteger to_integer(const Value& value, Diagnostics& diagnostics);
/// NULL is not true.
bool is_true(const Value& value, Diagnostics& diagnostics);
/// The text of any value in that character set.
std::string to_text(const Value& value, Charset charset);

/// A date or datetime, or nothing if the value is none. These do not warn.
std::optional<ParsedDateTime> read_datetime(const Value& value, const Conversion& conversion);
std::optional<ParsedTime> read_time(const Value& value);
/// Whether sql_mode lets the date pass.
bool is_allowed(const DateTime& date, SqlMode mode);

/// As above, but with a warning and NULL for a value that is none.
Value to_datetime(const Value& value, const Conversion& conversion);
Value to_time(const Value& value, const Conversion& conversion);

/// The value as one of an expression's type, where that is wider than its own.
Value widen(const Value& value, const Type& type, const Conversion& conversion);

}  // namespace replsim
