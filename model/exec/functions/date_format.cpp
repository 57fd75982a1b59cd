// Writing and reading dates by a format string.

#include "model/base/text.hpp"
#include "model/exec/functions/calendar.hpp"

namespace replsim {
namespace {

constexpr std::array<std::string_view, 12> month_names{"January",   "February", "March",    "April",
                                                       "May",       "June",     "July",     "August",
                                                       "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> day_names{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                    "Friday", "Saturday", "Sunday"};

std::string two_digits(std::int64_t number) { return fmt::format("{:02}", number); }

/// Spells out %T and %r.
std::string expand(std::string_view format) {
  std::string result;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::string_view item = format.substr(at, format[at] == '%' ? 2 : 1);
    result += item == "%T" ? "%H:%i:%s" : item == "%r" ? "%h:%i:%s %p" : item;
    at += item.size() - 1;
  }
  return result;
}

std::optional<std::string> format_calendar_part(char letter, const DateTime& date) {
  if (date.has_zero_part()) return std::nullopt;
  const std::string_view month = month_names[static_cast<std::size_t>(date.month - 1)];
  const std::string_view day = day_names[static_cast<std::size_t>(date.weekday())];
  switch (letter) {
    case 'M': return std::string(month);
    case 'b': return std::string(month.substr(0, 3));
    case 'W': return std::string(day);
    case 'a': return std::string(day.substr(0, 3));
    case 'w': return std::to_string((date.weekday() + 1) % 7);
    case 'j': return fmt::format("{:03}", date.day_of_year());
    case 'X':
    case 'x': return fmt::format("{:04}", week_of(date, letter == 'X' ? 2 : 3).year);
    default: return two_digits(week_of(date, static_cast<int>(std::string_view("UuVv").find(letter))).number);
  }
}

std::optional<std::string> format_part(char letter, const DateTime& date) {
  const Microseconds time = date.time_of_day;
  const std::int64_t hour = time / one_hour;
  if (std::string_view("MbWawjXxUuVv").find(letter) != std::string_view::npos)
    return format_calendar_part(letter, date);
  switch (letter) {
    case 'Y': return fmt::format("{:04}", date.year);
    case 'y': return two_digits(date.year % 100);
    case 'm': return two_digits(date.month);
    case 'c': return std::to_string(date.month);
    case 'd': return two_digits(date.day);
    case 'e': return std::to_string(date.day);
    case 'D':
      return std::to_string(date.day) + (date.day / 10 == 1 || date.day % 10 > 3 || date.day % 10 == 0 ? "th"
                                         : date.day % 10 == 1                                          ? "st"
                                         : date.day % 10 == 2                                          ? "nd"
                                                                                                       : "rd");
    case 'H': return two_digits(hour);
    case 'k': return std::to_string(hour);
    case 'h':
    case 'I': return two_digits((hour + 11) % 12 + 1);
    case 'l': return std::to_string((hour + 11) % 12 + 1);
    case 'i': return two_digits(time / one_minute % 60);
    case 's':
    case 'S': return two_digits(time / one_second % 60);
    case 'f': return fmt::format("{:06}", time % one_second);
    case 'p': return hour % 24 < 12 ? "AM" : "PM";
    default: return std::string(1, letter);
  }
}

Value format(const Call& call, const DateTime& date, std::string_view pattern, std::string text = {}) {
  const std::string items = expand(pattern);
  const auto has = [&items](std::string_view item) { return items.find(item) != std::string::npos; };
  if (call.context().settings().is_on(Variable::lc_time_names) && (has("%M") || has("%b") || has("%W") || has("%a")))
    not_modelled("the names of months and days in an lc_time_names other than en_US");
  for (std::size_t at = 0; at < items.size(); ++at) {
    const auto piece =
        items[at] == '%' && at + 1 < items.size() ? format_part(items[++at], date) : std::string(1, items[at]);
    if (!piece) return {};
    text += *piece;
  }
  return items.empty() ? Value{} : call.result(text);
}

Value format_date_value(const Call& call, std::string_view pattern) {
  const Value date = to_datetime(call[0], call.conversion());
  return date.is_null() ? date : format(call, date.as_datetime(), pattern);
}

Value time_format(const Call& call) {
  for (const char letter : std::string_view("YymcdeD")) {
    if (call.text(1).find(std::string{'%', letter}) != std::string::npos)
      not_modelled("a part of a date in TIME_FORMAT()");
  }
  const Value time = to_time(call[0], call.conversion());
  return time.is_null()
             ? time
             : format(call, {0, 0, 0, std::abs(time.as_time())}, call.text(1), time.as_time() < 0 ? "-" : "");
}

Type from_epoch_type(const Signature& call) {
  return call.arguments.size() == 2 ? yields::short_text(call)
                                    : Type::temporal(Type::Kind::datetime, fraction_digits(call[0]));
}

Value from_unixtime(const Call& call) {
  if (call[0].is_null()) return {};
  const WideInteger since = microseconds_of(call, 0);
  if (since < 0 || since >= end_of_unix_time(call)) {
    if (since > 0 && call.context().server.policy.value(Rule::unix_time) == "32-bit-or-null")
      call.diagnostics().complain(ErrorCode::wrong_value, "Truncated incorrect unixtime value");
    return {};
  }
  const DateTime moment = *DateTime::from_epoch(call.context().zone().to_local(static_cast<Microseconds>(since)));
  if (call.size() == 2 && call[1].is_null()) return {};
  return call.size() == 2 ? format(call, moment, call.text(1)) : Value::datetime(moment, call.type().scale);
}

class DateReader {
 public:
  explicit DateReader(std::string text) : text_(std::move(text)), rest_(text_) {}
  bool has_text_left() const { return !trim(rest_).empty(); }

  std::optional<DateTime> read(std::string_view items) {
    for (std::size_t at = 0; at < items.size() && !(rest_ = trim(rest_)).empty(); ++at) {
      const bool understood = items[at] == '%' && at + 1 < items.size()
                                  ? read_part(items[++at])
                                  : is_space(items[at]) || literal(items.substr(at, 1));
      if (!understood) return std::nullopt;
    }
    if (date_.month > 12 || date_.day > 31 || hour_ > 23 || minute_ > 59 || second_ > 59) return std::nullopt;
    date_.time_of_day = hour_ * one_hour + minute_ * one_minute + second_ * one_second + fraction_;
    return date_;
  }

 private:
  bool literal(std::string_view word) {
    const bool found = same_word(rest_.substr(0, word.size()), word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  /// Returns how many digits it took.
  std::size_t number(int& into, std::size_t most_digits) {
    const std::size_t count = std::min({rest_.find_first_not_of("0123456789"), rest_.size(), most_digits});
    into = static_cast<int>(parse_integer(rest_.substr(0, count)).value_or(0));
    rest_.remove_prefix(count);
    return count;
  }

  bool name(std::span<const std::string_view> names, bool abbreviated, int& into) {
    for (std::size_t at = 0; at < names.size(); ++at) {
      into = static_cast<int>(at) + 1;
      if (literal(abbreviated ? names[at].substr(0, 3) : names[at])) return true;
    }
    return false;
  }

  bool read_part(char letter) {
    int unused = 0;
    std::size_t digits = 0;
    switch (letter) {
      case 'Y':
      case 'y':
        digits = number(date_.year, letter == 'Y' ? 4 : 2);
        if (digits <= 2) date_.year = with_century(date_.year);
        return digits > 0;
      case 'm':
      case 'c': return number(date_.month, 2) > 0;
      case 'M':
      case 'b': return name(month_names, letter == 'b', date_.month);
      case 'W':
      case 'a': return name(day_names, letter == 'a', unused);
      case 'd':
      case 'e': return number(date_.day, 2) > 0;
      case 'H':
      case 'k': return number(hour_, 2) > 0;
      case 'h':
      case 'I':
      case 'l': return number(hour_, 2) > 0 && hour_ <= 12 && (hour_ %= 12) >= 0;
      case 'p': return literal("AM") || (literal("PM") && (hour_ += 12) > 0);
      case 'i': return number(minute_, 2) > 0;
      case 's':
      case 'S': return number(second_, 2) > 0;
      case 'f':
        for (digits = number(fraction_, 6); digits < 6; ++digits) fraction_ *= 10;
        return true;
      default: not_modelled(fmt::format("%{} in STR_TO_DATE()", letter));
    }
  }

  std::string text_;
  std::string_view rest_;
  DateTime date_;
  int hour_ = 0;
  int minute_ = 0;
  int second_ = 0;
  int fraction_ = 0;
};

Type read_type(const Signature& call) {
  const auto* pattern = call.arguments[1].constant_value(call.context);
  if (pattern == nullptr) return Type::temporal(Type::Kind::datetime, max_fraction_digits);
  const std::string items = expand(pattern->to_string());
  const auto has = [&items](std::string_view letters) {
    return std::ranges::any_of(letters, [&items](char letter) {
      return items.find(std::string{'%', letter}) != std::string::npos;
    });
  };
  const Type::Kind kind = !has("HkhIlisSf") ? Type::Kind::date
                          : has("YymcMbde") ? Type::Kind::datetime
                                            : Type::Kind::time;
  return Type::temporal(kind, has("f") ? max_fraction_digits : 0);
}

Value str_to_date(const Call& call) {
  if (call[0].is_null()) return {};
  if (call[1].is_null()) not_modelled("STR_TO_DATE() with a format that is NULL");
  DateReader reader(call.text(0));
  const std::optional<DateTime> date = reader.read(expand(call.text(1)));
  if (date && (reader.has_text_left() ||
               (call.type().kind == Type::Kind::time || date->has_zero_part() || !date->day_exists())))
    call.diagnostics().may_complain("STR_TO_DATE() of text that is not just one whole date");
  if (date && call.type().kind == Type::Kind::time) return Value::time(date->time_of_day, call.type().scale);
  if (!date || !is_allowed(*date, call.conversion().mode)) {
    call.diagnostics().complain(ErrorCode::wrong_value_for_function,
                                fmt::format("Incorrect datetime value: '{}' for function str_to_date", call.text(0)));
    return {};
  }
  return call.type().kind == Type::Kind::date ? Value::date(*date) : Value::datetime(*date, call.type().scale);
}

using enum Passing;
using enum Nature;

constexpr auto date_format_table = std::to_array<Function>({
    {"date_format", 2, 2, yields::short_text, [](const Call& call) { return format_date_value(call, call.text(1)); },
     strict, pure, "d"},
    {"dayname", 1, 1, yields::short_text,
     [](const Call& call) {
       const auto date = real_date(call, 0);
       return date ? format(call, *date, "%W") : Value{};
     },
     strict, pure, "d"},
    {"monthname", 1, 1, yields::short_text, [](const Call& call) { return format_date_value(call, "%M"); }, strict,
     pure, "d"},
    {"time_format", 2, 2, yields::short_text, time_format, strict, pure, "t"},
    {"from_unixtime", 1, 2, from_epoch_type, from_unixtime, eager, pure, "n"},
    {"str_to_date", 2, 2, read_type, str_to_date, eager},
});

}  // namespace

std::span<const Function> date_format_functions() { return date_format_table; }

}  // namespace replsim
