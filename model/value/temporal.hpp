#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Dates and times as MySQL has them: a date may have zero parts, and a time is a signed span.
namespace replsim {

using Microseconds = std::int64_t;
inline constexpr Microseconds one_second = 1'000'000;
inline constexpr Microseconds one_minute = 60 * one_second;
inline constexpr Microseconds one_hour = 60 * one_minute;
inline constexpr Microseconds one_day = 24 * one_hour;
inline constexpr Microseconds longest_time = 839 * one_hour - one_second;
inline constexpr int max_fraction_digits = 6;
/// Shorter text, where it could be either, is a time.
inline constexpr std::size_t shortest_datetime_text = 12;

struct DateTime {
  int year = 0;
  int month = 0;
  int day = 0;
  Microseconds time_of_day = 0;

  /// Nothing outside the years 0 to 9999.
  static std::optional<DateTime> from_epoch(Microseconds since_1970);
  static DateTime unpack(std::int64_t packed);

  /// An integer that sorts as the dates do.
  std::int64_t pack() const;
  Microseconds to_epoch() const;
  bool is_zero() const { return year == 0 && month == 0 && day == 0; }
  bool has_zero_part() const { return month == 0 || day == 0; }
  /// Zero parts pass.
  bool day_exists() const;
  DateTime date() const { return {year, month, day}; }
  /// Monday is 0.
  int weekday() const;
  int day_of_year() const;
};

/// The year that two digits stand for, from 1970 to 2069.
constexpr int with_century(int two_digits) { return two_digits + (two_digits < 70 ? 2000 : 1900); }
int days_in_month(int year, int month);
/// The day is cut to the length of the new month.
std::optional<DateTime> add_months(DateTime date, std::int64_t months);
Microseconds round_fraction(Microseconds time, int digits);
Microseconds truncate_fraction(Microseconds time, int digits);

struct ParsedDateTime {
  DateTime value;
  bool has_time = false;
  int fraction_digits = 0;
  bool has_trailing_text = false;
  std::optional<Microseconds> zone;
};

struct ParsedTime {
  Microseconds value = 0;
  int fraction_digits = 0;
  bool has_trailing_text = false;
};

/// Accepts any punctuation between the parts, or none. A day that its month lacks is left to the caller.
std::optional<ParsedDateTime> parse_datetime(std::string_view text);
std::optional<ParsedTime> parse_time(std::string_view text);
/// An offset such as +05:30.
std::optional<Microseconds> parse_zone_offset(std::string_view text);

std::string format_date(const DateTime& date);
std::string format_time(Microseconds time, int fraction_digits);
std::string format_datetime(const DateTime& date, int fraction_digits);

}  // namespace replsim
