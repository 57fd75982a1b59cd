#pragma once

#include "model/exec/functions/function.hpp"

/// What the date functions share.
namespace replsim {

/// The argument as a day that exists, or nothing after a warning.
std::optional<DateTime> real_date(const Call& call, std::size_t index);

/// The first moment that UNIX_TIMESTAMP() and FROM_UNIXTIME() cannot express.
Microseconds end_of_unix_time(const Call& call);
/// An argument that counts seconds, perhaps with a fraction.
WideInteger microseconds_of(const Call& call, std::size_t index);

struct Interval {
  WideInteger months = 0;
  WideInteger span = 0;
};

/// `unit` is in lower case. Nothing if the amount has more parts than the unit.
std::optional<Interval> read_interval(const Value& amount, std::string_view unit, Diagnostics& diagnostics);

struct Week {
  int year = 0;
  int number = 0;
};
/// `mode` is that of WEEK(), from 0 to 7.
Week week_of(const DateTime& date, int mode);

/// The digits of a second's fraction that a value of the type can have.
int fraction_digits(const Type& type);

}  // namespace replsim
