#include "model/value/temporal.hpp"

#include <array>
#include <chrono>

#include <fmt/core.h>

#include "model/base/text.hpp"

namespace replsim {
namespace {

constexpr int last_year = 9999;

Microseconds fraction_unit(int digits) {
  Microseconds unit = one_second;
  for (int i = 0; i < std::min(digits, max_fraction_digits); ++i) unit /= 10;
  return unit;
}

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(trim(text)) {}

  std::string_view rest() const { return rest_; }
  std::size_t digits_ahead(std::size_t skip = 0) const {
    std::size_t count = 0;
    while (skip + count < rest_.size() && is_digit(rest_[skip + count])) ++count;
    return count;
  }
  bool accept(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }
  /// Takes one separator if a digit follows it.
  bool accept_separator() {
    const bool found =
        !rest_.empty() && !is_digit(rest_[0]) && (!is_letter(rest_[0]) || rest_[0] == 'T') && digits_ahead(1) > 0;
    if (found) rest_.remove_prefix(1);
    return found;
  }
  int number(std::size_t most_digits) {
    const std::size_t count = std::min(digits_ahead(), most_digits);
    const auto value = static_cast<int>(parse_integer(rest_.substr(0, count)).value_or(0));
    rest_.remove_prefix(count);
    return value;
  }
  Microseconds fraction(int& digits) {
    if (!accept('.')) return 0;
    digits = static_cast<int>(std::min<std::size_t>(digits_ahead(), max_fraction_digits));
    Microseconds value = number(max_fraction_digits) * fraction_unit(digits);
    if (number(1) >= 5) ++value;
    rest_.remove_prefix(digits_ahead());
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace

std::optional<DateTime> DateTime::from_epoch(Microseconds since_1970) {
  if (since_1970 < DateTime{0, 1, 1}.to_epoch() || since_1970 >= DateTime{last_year + 1, 1, 1}.to_epoch())
    return std::nullopt;
  const auto days = std::chrono::floor<std::chrono::days>(std::chrono::microseconds(since_1970));
  const std::chrono::year_month_day date{std::chrono::sys_days(days)};
  return DateTime{static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
                  static_cast<int>(static_cast<unsigned>(date.day())), since_1970 - days.count() * one_day};
}

DateTime DateTime::unpack(std::int64_t packed) {
  const auto days = static_cast<int>(packed / one_day);
  return {days / 32 / 13, days / 32 % 13, days % 32, packed % one_day};
}

std::int64_t DateTime::pack() const { return ((year * 13 + month) * 32 + day) * one_day + time_of_day; }

Microseconds DateTime::to_epoch() const {
  const std::chrono::sys_days days = std::chrono::year(year) / month / day;
  return days.time_since_epoch().count() * one_day + time_of_day;
}

bool DateTime::day_exists() const { return month == 0 || day <= days_in_month(year, month); }

int DateTime::weekday() const {
  return static_cast<int>(
             std::chrono::weekday(std::chrono::sys_days(std::chrono::year(year) / month / day)).iso_encoding()) -
         1;
}

int DateTime::day_of_year() const {
  return static_cast<int>((date().to_epoch() - DateTime{year, 1, 1}.to_epoch()) / one_day) + 1;
}

int days_in_month(int year, int month) {
  return static_cast<int>(static_cast<unsigned>((std::chrono::year(year) / month / std::chrono::last).day()));
}

std::optional<DateTime> add_months(DateTime date, std::int64_t months) {
  const std::int64_t total = std::int64_t{date.year} * 12 + date.month - 1 + months;
  if (total < 0 || total / 12 > last_year) return std::nullopt;
  date.year = static_cast<int>(total / 12);
  date.month = static_cast<int>(total % 12) + 1;
  date.day = std::min(date.day, days_in_month(date.year, date.month));
  return date;
}

Microseconds round_fraction(Microseconds time, int digits) {
  const Microseconds half = fraction_unit(digits) / 2;
  return truncate_fraction(time + (time < 0 ? -half : half), digits);
}

Microseconds truncate_fraction(Microseconds time, int digits) { return time - time % fraction_unit(digits); }

std::optional<ParsedDateTime> parse_datetime(std::string_view text) {
  Reader reader(text);
  const std::size_t leading = reader.digits_ahead();
  const bool compact = leading > 4;
  const std::size_t year_digits = !compact ? leading : leading == 8 || leading >= 14 ? 4 : 2;
  std::array<int, 6> parts{reader.number(year_digits)};
  std::size_t count = 1;
  for (; count < parts.size(); ++count) {
    while (count == 3 && reader.rest().starts_with("  ")) reader.accept(' ');
    if (!reader.accept_separator() && (!compact || reader.digits_ahead() == 0)) break;
    parts[count] = reader.number(compact ? 2 : 4);
  }
  auto [year, month, day, hour, minute, second] = parts;
  if (leading == 0 || count < 3 || month > 12 || day > 31 || hour > 23 || minute > 59 || second > 59)
    return std::nullopt;
  if (year_digits == 2 && year + month + day > 0) year = with_century(year);
  ParsedDateTime parsed{{year, month, day, hour * one_hour + minute * one_minute + second * one_second}, count > 3};
  if (count == parts.size()) parsed.value.time_of_day += reader.fraction(parsed.fraction_digits);
  parsed.value.time_of_day = std::min(parsed.value.time_of_day, one_day - 1);
  parsed.zone = parse_zone_offset(reader.rest());
  parsed.has_trailing_text = !parsed.zone && !reader.rest().empty();
  return parsed;
}

std::optional<ParsedTime> parse_time(std::string_view text) {
  if (const auto date = text.size() >= shortest_datetime_text ? parse_datetime(text) : std::nullopt;
      date && date->has_time &&
      (text.find_first_of(" T") != std::string_view::npos || text.find(':') == std::string_view::npos)) {
    return ParsedTime{date->value.time_of_day, date->fraction_digits, date->has_trailing_text};
  }
  Reader reader(text);
  const bool negative = reader.accept('-');
  if (reader.digits_ahead() == 0) return std::nullopt;
  std::int64_t hours = reader.number(9);
  const bool has_days = reader.digits_ahead(1) > 0 && reader.accept(' ');
  if (has_days) hours = std::min<std::int64_t>(hours, 999) * 24 + reader.number(4);
  std::int64_t minutes = 0;
  std::int64_t seconds = 0;
  if (reader.accept(':')) {
    minutes = reader.number(4);
    if (reader.accept(':')) seconds = reader.number(4);
  } else if (!has_days) {
    seconds = hours % 100;
    minutes = hours / 100 % 100;
    hours /= 10000;
  }
  if (minutes > 59 || seconds > 59) return std::nullopt;
  ParsedTime parsed;
  parsed.value =
      hours * one_hour + minutes * one_minute + seconds * one_second + reader.fraction(parsed.fraction_digits);
  if (negative) parsed.value = -parsed.value;
  parsed.has_trailing_text = !reader.rest().empty();
  return parsed;
}

std::optional<Microseconds> parse_zone_offset(std::string_view text) {
  Reader reader(text);
  const bool negative = reader.accept('-');
  if ((!negative && !reader.accept('+')) || reader.digits_ahead() == 0) return std::nullopt;
  const int hours = reader.number(2);
  if (!reader.accept(':') || reader.digits_ahead() == 0) return std::nullopt;
  const int minutes = reader.number(2);
  const Microseconds offset = hours * one_hour + minutes * one_minute;
  if (!reader.rest().empty() || minutes > 59 || offset > 14 * one_hour - (negative ? 1 : 0)) return std::nullopt;
  return negative ? -offset : offset;
}

std::string format_date(const DateTime& date) {
  return fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
}

std::string format_time(Microseconds time, int fraction_digits) {
  const Microseconds span = time < 0 ? -time : time;
  std::string text = fmt::format("{}{:02}:{:02}:{:02}", time < 0 ? "-" : "", span / one_hour, span / one_minute % 60,
                                 span / one_second % 60);
  if (fraction_digits > 0)
    text += fmt::format(".{:0{}}", span % one_second / fraction_unit(fraction_digits), fraction_digits);
  return text;
}

std::string format_datetime(const DateTime& date, int fraction_digits) {
  return format_date(date) + ' ' + format_time(date.time_of_day, fraction_digits);
}

}  // namespace replsim
