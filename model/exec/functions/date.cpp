// Parts of dates and times, and arithmetic on them.

#include "model/base/text.hpp"
#include "model/exec/functions/calendar.hpp"
#include "model/exec/system/time_zones.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;

constexpr std::int64_t days_before_1970 = 719528;

Microseconds span_of(std::string_view unit) {
  return unit == "week"     ? 7 * one_day
         : unit == "day"    ? one_day
         : unit == "hour"   ? one_hour
         : unit == "minute" ? one_minute
         : unit == "second" ? one_second
                            : 1;
}
int months_of(std::string_view unit) { return unit == "year" ? 12 : unit == "quarter" ? 3 : unit == "month" ? 1 : 0; }

/// DAY_SECOND is days, hours, minutes and seconds.
std::vector<std::string_view> parts_of(std::string_view unit) {
  constexpr std::array<std::string_view, 6> order{"year", "month", "day", "hour", "minute", "second"};
  std::vector<std::string_view> ends = split(unit, '_');
  if (ends.size() == 1) return ends;
  return {std::ranges::find(order, ends[0]), std::ranges::find(order, ends[1]) + 1};
}

bool is_whole_days(std::string_view unit) {
  return is_one_of(unit, {"year", "quarter", "month", "week", "day", "year_month"});
}

Type shifted_type(const Signature& call) {
  const std::string_view unit = call.arguments[2].constant_value(call.context)->as_text();
  if (!call[0].is_temporal()) return Type::text(call.context.literal_rules(), 29);
  const int digits = std::max<int>(call[0].scale, unit == "microsecond"                     ? max_fraction_digits
                                                  : unit == "second" && call[1].is_number() ? fraction_digits(call[1])
                                                                                            : 0);
  if (call[0].kind == Kind::time && !is_whole_days(unit)) return Type::temporal(Kind::time, digits);
  return call[0].kind == Kind::date && is_whole_days(unit) ? call[0] : Type::temporal(Kind::datetime, digits);
}

Value clamped_time(const Call& call, WideInteger span, int digits) {
  const auto kept = static_cast<Microseconds>(std::clamp<WideInteger>(span, -longest_time, longest_time));
  if (kept != span) call.diagnostics().complain(ErrorCode::wrong_value, "Truncated incorrect time value");
  return Value::time(kept, digits);
}

/// For functions that need a day that exists, whatever sql_mode allows.
Conversion without_zero_dates(const Call& call) {
  Conversion conversion = call.conversion();
  conversion.mode.add(Mode::no_zero_date);
  return conversion;
}

Value shifted(const Call& call, Interval interval, bool whole_days) {
  constexpr WideInteger too_far = WideInteger{1} << 60;
  if (call.type().kind == Kind::time) return clamped_time(call, call[0].as_time() + interval.span, call.type().scale);
  const Value start = to_datetime(call[0], without_zero_dates(call));
  if (start.is_null() || start.as_datetime().has_zero_part()) return {};
  std::optional<DateTime> moment =
      add_months(start.as_datetime(), static_cast<std::int64_t>(std::clamp(interval.months, -too_far, too_far)));
  if (moment)
    moment = DateTime::from_epoch(moment->to_epoch() +
                                  static_cast<Microseconds>(std::clamp(interval.span, -too_far, too_far)));
  if (!moment) {
    if (!call.node().calls("date_add") && !call.node().calls("date_sub"))
      call.diagnostics().may_complain("a sum past the year 9999");
    call.diagnostics().complain(ErrorCode::datetime_overflow, "Datetime function: datetime field overflow");
    return {};
  }
  if (start.kind() == Value::Kind::date && whole_days) return call.widened(Value::date(*moment));
  return call.widened(Value::datetime(*moment, moment->time_of_day % one_second == 0 ? 0 : max_fraction_digits));
}

template <int Sign>
Value add_interval(const Call& call) {
  check_operands(call, call.type().kind == Kind::time ? "t" : "d");
  if (call[0].is_null() || call[1].is_null()) return {};
  const std::optional<Interval> interval = read_interval(call[1], call[2].as_text(), call.diagnostics());
  if (!interval) call.diagnostics().may_complain("an interval with more parts than its unit");
  return interval ? shifted(call, {Sign * interval->months, Sign * interval->span}, is_whole_days(call[2].as_text()))
                  : Value{};
}

Type time_added_type(const Signature& call) {
  if (!call[0].is_temporal()) return Type::text(call.context.literal_rules(), 29);
  const auto* amount = call.arguments[1].constant_value(call.context);
  const int digits = amount != nullptr && !amount->is_null() ? read_time(*amount).value_or(ParsedTime{}).fraction_digits
                                                             : fraction_digits(call[1]);
  return Type::temporal(call[0].kind == Kind::time ? Kind::time : Kind::datetime, std::max<int>(call[0].scale, digits));
}

bool holds_date(const Call& call, std::size_t index) {
  const Value& value = call[index];
  if (value.is_date() || value.kind() == Value::Kind::time) return value.is_date();
  const auto parsed =
      value.to_string().size() >= shortest_datetime_text ? parse_datetime(value.to_string()) : std::nullopt;
  return parsed && parsed->has_time;
}

template <int Sign>
Value add_time(const Call& call) {
  const Value amount = to_time(call[1], call.conversion());
  if (holds_date(call, 1)) call.diagnostics().may_complain("a date where a time is to be added");
  if (amount.is_null() || holds_date(call, 1)) return {};
  if (holds_date(call, 0) || call.node().calls("timestamp"))
    return shifted(call, {0, Sign * WideInteger{amount.as_time()}}, false);
  const Value start = to_time(call[0], call.conversion());
  if (start.is_null()) return {};
  const Microseconds sum = start.as_time() + Sign * amount.as_time();
  return call.widened(clamped_time(call, sum, sum % one_second == 0 ? 0 : max_fraction_digits));
}

/// Digits of a fraction: a constant's own, or else as many as its type allows.
int digits_of_argument(const Signature& call, std::size_t index) {
  const auto* value = call.arguments[index].constant_value(call.context);
  if (value == nullptr || value->kind() != Value::Kind::text) return fraction_digits(call[index]);
  return read_time(*value).value_or(ParsedTime{}).fraction_digits;
}

template <Kind Result>
Type keeping_fraction(const Signature& call) {
  int digits = 0;
  for (std::size_t at = 0; at < call.arguments.size(); ++at) digits = std::max(digits, digits_of_argument(call, at));
  return Type::temporal(Result, digits);
}

Value time_difference(const Call& call) {
  if (call[0].is_date() && call[1].is_date() && call[0].kind() != call[1].kind())
    not_modelled("TIMEDIFF() of a DATE and a DATETIME");
  if (holds_date(call, 0) != holds_date(call, 1)) {
    call.diagnostics().may_complain("TIMEDIFF() of a date and a time");
    return {};
  }
  if (holds_date(call, 0)) {
    const auto a = real_date(call, 0);
    const auto b = real_date(call, 1);
    return a && b ? clamped_time(call, a->to_epoch() - b->to_epoch(), call.type().scale) : Value{};
  }
  const Value a = to_time(call[0], call.conversion());
  const Value b = to_time(call[1], call.conversion());
  return a.is_null() || b.is_null() ? Value{} : clamped_time(call, a.as_time() - b.as_time(), call.type().scale);
}

Value date_difference(const Call& call) {
  const auto a = real_date(call, 0);
  const auto b = real_date(call, 1);
  return a && b ? Value::integer((a->date().to_epoch() - b->date().to_epoch()) / one_day) : Value{};
}

Value timestamp_difference(const Call& call) {
  const auto from = real_date(call, 0);
  const auto to = real_date(call, 1);
  if (!from || !to) return {};
  const std::string_view unit = call[2].as_text();
  if (months_of(unit) == 0) return Value::integer((to->to_epoch() - from->to_epoch()) / span_of(unit));
  const auto place = [](const DateTime& date) {
    return ((date.year * 12 + date.month) * 32 + date.day) * one_day + date.time_of_day;
  };
  return Value::integer((place(*to) - place(*from)) / (32 * one_day) / months_of(unit));
}

std::optional<std::int64_t> part_value(const Call& call, std::string_view unit) {
  if (!is_whole_days(unit)) {
    const Value time = to_time(call[0], call.conversion());
    if (time.is_null()) return std::nullopt;
    const Microseconds count = std::abs(time.as_time()) / span_of(unit);
    return unit == "hour" ? count : count % (unit == "microsecond" ? one_second : 60);
  }
  const Value value =
      to_datetime(call[0], {call.diagnostics(),
                            call.conversion().mode.has(Mode::no_zero_date) ? SqlMode{Mode::no_zero_date} : SqlMode{},
                            call.conversion().zone, call.conversion().now});
  if (value.is_null()) return std::nullopt;
  const DateTime date = value.as_datetime();
  if (unit == "week")
    return date.has_zero_part()
               ? std::nullopt
               : std::optional(week_of(date, call.context().settings().as<int>(Variable::default_week_format)).number);
  return unit == "year"      ? date.year
         : unit == "quarter" ? (date.month + 2) / 3
         : unit == "month"   ? date.month
                             : date.day;
}

Value extract(const Call& call, std::string_view unit) {
  std::int64_t digits = 0;
  for (const std::string_view part : parts_of(unit)) {
    const std::optional<std::int64_t> value = part_value(call, part);
    if (!value) return {};
    digits = digits * 100 + *value;
  }
  return Value::integer(digits);
}

Value extract_unit(const Call& call) {
  const std::string_view unit = call[1].as_text();
  if (is_whole_days(parts_of(unit).front())) check_operands(call, "d");
  if (!is_whole_days(parts_of(unit).back())) check_operands(call, "t");
  if (!is_whole_days(unit) && std::abs(read_time(call[0]).value_or(ParsedTime{}).value) > longest_time)
    not_modelled("EXTRACT() from a time that is out of range");
  const bool is_plain_time = call[0].kind() == Value::Kind::datetime || call[0].kind() == Value::Kind::time ||
                             call[0].to_string().find(':') != std::string::npos;
  if (!is_whole_days(unit) && !is_plain_time) not_modelled("EXTRACT() of a time from a value that has none");
  if (unit == "week" && !real_date(call, 0)) return {};
  const Value digits = extract(call, unit);
  const bool is_negative =
      !digits.is_null() && !is_whole_days(unit) && read_time(call[0]).value_or(ParsedTime{}).value < 0;
  return is_negative ? Value::integer(-static_cast<std::int64_t>(digits.as_integer())) : digits;
}

/// YEAR(), HOUR() and the like are named after the unit that they extract.
Value named_part(const Call& call) { return extract(call, call.node().as<Node::BuiltIn>()->function->name); }

template <auto Measure>
Value of_date(const Call& call) {
  const std::optional<DateTime> date = real_date(call, 0);
  return date ? Measure(*date, call) : Value{};
}

int week_mode(const Call& call, int usual) { return call.size() > 1 ? static_cast<int>(call.integer(1) & 7) : usual; }
Value week(const DateTime& date, const Call& call) {
  return Value::integer(
      week_of(date, week_mode(call, call.context().settings().as<int>(Variable::default_week_format))).number);
}
Value iso_week(const DateTime& date, const Call& /*call*/) { return Value::integer(week_of(date, 3).number); }
Value year_week(const DateTime& date, const Call& call) {
  const Week found = week_of(date, week_mode(call, 0) | 2);
  return Value::integer(found.year * 100 + found.number);
}
Value weekday(const DateTime& date, const Call& /*call*/) { return Value::integer(date.weekday()); }
Value day_of_week(const DateTime& date, const Call& /*call*/) { return Value::integer((date.weekday() + 1) % 7 + 1); }
Value day_of_year(const DateTime& date, const Call& /*call*/) { return Value::integer(date.day_of_year()); }
Value to_days(const DateTime& date, const Call& /*call*/) {
  return Value::integer(date.date().to_epoch() / one_day + days_before_1970);
}
Value to_seconds(const DateTime& date, const Call& /*call*/) {
  return Value::integer((date.to_epoch() - date.time_of_day % one_second + days_before_1970 * one_day) / one_second);
}
Value last_day(const DateTime& date, const Call& /*call*/) {
  return Value::date({date.year, date.month, days_in_month(date.year, date.month)});
}

Value last_day_of(const Call& call) {
  const auto parsed = read_datetime(call[0], call.conversion());
  if (parsed && parsed->value.is_zero()) call.diagnostics().may_complain("LAST_DAY() of the zero date");
  return of_date<last_day>(call);
}

Value date_after(Microseconds start, std::int64_t days) {
  constexpr std::int64_t too_many = 4'000'000;
  const auto date = DateTime::from_epoch(start + std::clamp(days, -too_many, too_many) * one_day);
  return date ? Value::date(*date) : Value{};
}

/// Of an argument such as 202401 or 2401: the months since year 0.
std::int64_t months_in_period(const Call& call, std::size_t index) {
  const std::int64_t period = call.integer(index);
  if (period <= 0 || period > 999'912 || period % 100 < 1 || period % 100 > 12)
    not_modelled("a period that is not a year and a month");
  const auto year = static_cast<int>(period / 100);
  return std::int64_t{year < 100 ? with_century(year) : year} * 12 + period % 100 - 1;
}

Value period_add(const Call& call) {
  constexpr std::int64_t months_of_calendar = 120'000;
  const std::int64_t months =
      months_in_period(call, 0) + std::clamp(call.integer(1), -months_of_calendar, months_of_calendar);
  if (months < 1200 || months >= months_of_calendar) not_modelled("a period before the year 100 or after 9999");
  return Value::integer(months / 12 * 100 + months % 12 + 1);
}

/// The servers' calendar has no year 0.
Value from_days(const Call& call) {
  constexpr std::int64_t first_day = 366;
  if (call.integer(0) < first_day) return Value::date({});
  Value date = date_after(-days_before_1970 * one_day, call.integer(0));
  if (date.is_null()) not_modelled("FROM_DAYS() past the year 9999");
  return date;
}

Value make_date(const Call& call) {
  const std::int64_t year = call.integer(0);
  if (year < 0 || year > 9999 || call.integer(1) < 1) return {};
  const auto written = static_cast<int>(year);
  return date_after(DateTime{written < 100 ? with_century(written) : written, 1, 1}.to_epoch(), call.integer(1) - 1);
}

Value make_time(const Call& call) {
  if (std::ranges::any_of(call.values(), &Value::is_null)) {
    call.diagnostics().may_complain("MAKETIME() of NULL");
    return {};
  }
  const WideInteger seconds = microseconds_of(call, 2);
  if (call.integer(1) < 0 || call.integer(1) > 59 || seconds < 0 || seconds >= one_minute) {
    call.diagnostics().may_complain("MAKETIME() of minutes or seconds that no clock shows");
    return {};
  }
  const WideInteger span =
      WideInteger{std::abs(call.integer(0))} * one_hour + WideInteger{call.integer(1)} * one_minute + seconds;
  return clamped_time(call, call.integer(0) < 0 ? -span : span, call.type().scale);
}

Value time_to_seconds(const Call& call) {
  const Value time = to_time(call[0], call.conversion());
  return time.is_null() ? time : Value::integer(time.as_time() / one_second);
}

Type epoch_type(const Signature& call) {
  const int digits = call.arguments.empty() ? 0 : digits_of_argument(call, 0);
  return digits == 0 ? Type::integer() : Type::decimal(12 + digits, digits);
}

Value unix_timestamp(const Call& call) {
  if (call.size() == 0) return Value::integer(call.conversion().now / one_second);
  const Value given = to_datetime(call[0], call.conversion());
  const std::optional<DateTime> date =
      given.is_null() || given.as_datetime().has_zero_part() ? std::nullopt : std::optional(given.as_datetime());
  if (!date && call[0].kind() == Value::Kind::text)
    call.diagnostics().may_complain("UNIX_TIMESTAMP() of text that is no date");
  Microseconds since = date ? call.context().zone().to_utc(date->to_epoch()) : -1;
  if (date && call.node().arguments[0].type.kind == Type::Kind::timestamp &&
      call.context().zone().to_local(since + 3600 * one_second) == date->to_epoch())
    not_modelled("UNIX_TIMESTAMP() of a TIMESTAMP in the hour that its time zone repeats");
  if (since < 0 || since >= end_of_unix_time(call)) {
    if (call.context().server.policy.value(Rule::unix_time) == "32-bit-or-null") return {};
    since = 0;
  }
  if (call.type().is_integral()) return Value::integer(since / one_second);
  return Value::decimal(Decimal(std::to_string(since), max_fraction_digits, call.type().scale));
}

Value convert_zone(const Call& call) {
  const auto from = find_time_zone(call.context().server, call.text(1));
  const auto to = find_time_zone(call.context().server, call.text(2));
  if (!from || !to) {
    if (!TimeZone::parse(call.text(1)) || !TimeZone::parse(call.text(2)))
      call.diagnostics().may_complain("CONVERT_TZ() with an offset that no zone has");
    return {};
  }
  const auto date = real_date(call, 0);
  if (!date) return {};
  const Microseconds utc = from->to_utc(date->to_epoch());
  return Value::datetime(
      utc < 0 || utc >= end_of_unix_time(call) ? *date : DateTime::from_epoch(to->to_local(utc)).value_or(*date),
      call.type().scale);
}

Value cast_to_result(const Call& call) { return cast(call[0], call.type(), call.context()); }
Value to_timestamp(const Call& call) { return call.size() == 2 ? add_time<1>(call) : cast_to_result(call); }
Type converted_type(const Signature& call) { return Type::temporal(Kind::datetime, digits_of_argument(call, 0)); }

using enum Passing;
using enum Nature;

constexpr auto date_table = std::to_array<Function>({
    {"date_add", 3, 3, shifted_type, add_interval<1>, Passing::eager},
    {"date_sub", 3, 3, shifted_type, add_interval<-1>, Passing::eager},
    {"addtime", 2, 2, time_added_type, add_time<1>, strict, pure, "mm"},
    {"subtime", 2, 2, time_added_type, add_time<-1>, strict, pure, "mm"},
    {"timediff", 2, 2, keeping_fraction<Kind::time>, time_difference, strict, pure, "mm"},
    {"datediff", 2, 2, yields::integer, date_difference, strict, pure, "dd"},
    {"timestampdiff", 3, 3, yields::integer, timestamp_difference, strict, pure, "dd"},
    {"extract", 2, 2, yields::integer, extract_unit},
    {"year", 1, 1, yields::integer, named_part, strict, pure, "d"},
    {"quarter", 1, 1, yields::integer, named_part, strict, pure, "d"},
    {"month", 1, 1, yields::integer, named_part, strict, pure, "d"},
    {"day", 1, 1, yields::integer, named_part, strict, pure, "d"},
    {"hour", 1, 1, yields::integer, named_part, strict, pure, "t"},
    {"minute", 1, 1, yields::integer, named_part, strict, pure, "t"},
    {"second", 1, 1, yields::integer, named_part, strict, pure, "t"},
    {"microsecond", 1, 1, yields::integer, named_part, strict, pure, "t"},
    {"week", 1, 2, yields::integer, of_date<week>, strict, pure, "dn"},
    {"weekofyear", 1, 1, yields::integer, of_date<iso_week>, strict, pure, "d"},
    {"yearweek", 1, 2, yields::integer, of_date<year_week>, strict, pure, "dn"},
    {"weekday", 1, 1, yields::integer, of_date<weekday>, strict, pure, "d"},
    {"dayofweek", 1, 1, yields::integer, of_date<day_of_week>, strict, pure, "d"},
    {"dayofyear", 1, 1, yields::integer, of_date<day_of_year>, strict, pure, "d"},
    {"to_days", 1, 1, yields::integer, of_date<to_days>, strict, pure, "d"},
    {"to_seconds", 1, 1, yields::integer, of_date<to_seconds>, strict, pure, "d"},
    {"period_add", 2, 2, yields::integer, period_add},
    {"period_diff", 2, 2, yields::integer,
     [](const Call& call) { return Value::integer(months_in_period(call, 0) - months_in_period(call, 1)); }},
    {"last_day", 1, 1, yields::date, last_day_of, strict, pure, "d"},
    {"from_days", 1, 1, yields::date, from_days},
    {"makedate", 2, 2, yields::date, make_date},
    {"maketime", 3, 3, [](const Signature& call) { return Type::temporal(Kind::time, fraction_digits(call[2])); },
     make_time, eager},
    {"sec_to_time", 1, 1, [](const Signature& call) { return Type::temporal(Kind::time, fraction_digits(call[0])); },
     [](const Call& call) { return clamped_time(call, microseconds_of(call, 0), call.type().scale); }},
    {"time_to_sec", 1, 1, yields::integer, time_to_seconds, strict, pure, "t"},
    {"date", 1, 1, yields::date, cast_to_result, strict, pure, "d"},
    {"time", 1, 1, keeping_fraction<Kind::time>, cast_to_result, strict, pure, "t"},
    {"timestamp", 1, 2, keeping_fraction<Kind::datetime>, to_timestamp, strict, pure, "dt"},
    {"unix_timestamp", 0, 1, epoch_type, unix_timestamp, Passing::strict, Nature::contextual, "d"},
    {"convert_tz", 3, 3, converted_type, convert_zone, strict, pure, "d"},
});

}  // namespace

std::optional<Interval> read_interval(const Value& amount, std::string_view unit, Diagnostics& diagnostics) {
  if (unit == "second") return Interval{0, (to_decimal(amount, diagnostics) * Decimal(one_second)).to_integer()};
  const std::vector<std::string_view> parts = parts_of(unit);
  std::vector<WideInteger> amounts;
  std::string text = amount.to_string();
  const int sign = parts.size() > 1 && trim(text).starts_with('-') ? -1 : 1;
  std::ranges::replace_if(
      text, [](char c) { return !is_digit(c); }, ' ');
  for (const std::string_view digits : split(text, ' ')) {
    if (!digits.empty()) amounts.push_back(parse_integer(digits).value_or(0));
  }
  if (parts.size() == 1) amounts = {to_integer(amount, diagnostics)};
  if (amounts.size() > parts.size()) return std::nullopt;
  Interval interval;
  for (std::size_t at = 0; at < amounts.size(); ++at) {
    const std::string_view part = parts[parts.size() - amounts.size() + at];
    (months_of(part) != 0 ? interval.months : interval.span) +=
        sign * amounts[at] * (months_of(part) != 0 ? months_of(part) : span_of(part));
  }
  return interval;
}

int fraction_digits(const Type& type) {
  return type.is_number() || type.is_temporal() ? std::min<int>(type.scale, max_fraction_digits) : max_fraction_digits;
}

std::optional<DateTime> real_date(const Call& call, std::size_t index) {
  const Value value = to_datetime(call[index], without_zero_dates(call));
  if (value.is_null() || value.as_datetime().has_zero_part()) return std::nullopt;
  return value.as_datetime();
}

Microseconds end_of_unix_time(const Call& call) {
  constexpr Microseconds early_3001 = 32'536'771'200;
  return (call.context().server.policy.value(Rule::unix_time) == "64-bit" ? early_3001 : Microseconds{1} << 31) *
         one_second;
}

WideInteger microseconds_of(const Call& call, std::size_t index) {
  return (to_decimal(call[index], call.diagnostics()) * Decimal(one_second)).to_integer();
}

Week week_of(const DateTime& date, int mode) {
  const bool monday_first = (mode & 1) != 0;
  const bool counts_from_one = (mode & 2) != 0;
  const bool needs_four_days = monday_first != ((mode & 4) != 0);
  const auto first_week_start = [&](int year) {
    const DateTime new_year{year, 1, 1};
    const int days_into_week = (new_year.weekday() + (monday_first ? 0 : 1)) % 7;
    const bool counts = needs_four_days ? days_into_week < 4 : days_into_week == 0;
    return new_year.to_epoch() / one_day - days_into_week + (counts ? 0 : 7);
  };
  const std::int64_t day = date.date().to_epoch() / one_day;
  int year = date.year;
  if (counts_from_one) year += day >= first_week_start(year + 1) ? 1 : day < first_week_start(year) ? -1 : 0;
  return {year, day < first_week_start(year) ? 0 : static_cast<int>((day - first_week_start(year)) / 7) + 1};
}

std::span<const Function> date_functions() { return date_table; }

}  // namespace replsim
