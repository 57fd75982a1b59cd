#include "model/value/packed.hpp"

#include <cmath>

#include "model/base/bytes.hpp"
#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

std::string low_bytes_first(std::uint64_t number, std::size_t count) {
  std::string bytes;
  for (; bytes.size() < count; number >>= 8U) bytes += static_cast<char>(number);
  return bytes;
}

std::string high_bytes_first(std::int64_t number, std::size_t count) {
  std::string bytes = low_bytes_first(static_cast<std::uint64_t>(number), count);
  std::ranges::reverse(bytes);
  return bytes;
}

/// Up to nine digits, in as few bytes as hold any such number.
std::string pack_digits(std::string_view digits) {
  return high_bytes_first(parse_integer(digits).value_or(0), (digits.size() + 1) / 2 - (digits.size() == 9 ? 1 : 0));
}

/// Groups of nine digits, counted from the point. A negative number is inverted, and the first bit always is.
std::string pack_decimal(const Decimal& exact, const Type& type) {
  constexpr std::size_t group = 9;
  const Decimal number = exact.rounded(type.scale);
  const std::string digits = fmt::format("{:0>{}}", number.digits().substr(number.is_negative() ? 1 : 0), type.length);
  const std::size_t leading = static_cast<std::size_t>(type.integer_digits()) % group;
  std::string bytes = pack_digits(digits.substr(0, leading));
  for (std::size_t at = leading; at < digits.size(); at += group) bytes += pack_digits(digits.substr(at, group));
  for (char& byte : bytes) byte = static_cast<char>(number.is_negative() ? ~byte : byte);
  bytes.front() ^= '\x80';
  return bytes;
}

std::int64_t clock_bits(Microseconds span) {
  const std::int64_t seconds = span / one_second;
  return seconds / 3600 << 12 | seconds / 60 % 60 << 6 | seconds % 60;
}

/// A fraction of a second takes a byte for each two digits.
std::size_t bytes_of_fraction(const Type& type) { return (type.scale + 1U) / 2; }

constexpr std::array<Microseconds, 4> fraction_units{one_second, 10000, 100, 1};

std::int64_t fraction_of(Microseconds span, const Type& type) {
  return span % one_second / fraction_units[bytes_of_fraction(type)];
}

std::string pack_time(Microseconds span, const Type& type) {
  const std::size_t shift = 8 * bytes_of_fraction(type);
  const std::int64_t size = clock_bits(std::abs(span)) << shift | fraction_of(std::abs(span), type);
  return high_bytes_first((std::int64_t{0x800000} << shift) + (span < 0 ? -size : size), type.packed_bytes());
}

std::string pack_date(const DateTime& date, const Type& type) {
  if (type.kind == Type::Kind::date)
    return low_bytes_first(static_cast<std::uint64_t>((std::int64_t{date.year} * 16 + date.month) * 32 + date.day), 3);
  const std::string fraction = high_bytes_first(fraction_of(date.time_of_day, type), bytes_of_fraction(type));
  if (type.kind == Type::Kind::timestamp)
    return high_bytes_first(date.is_zero() ? 0 : date.to_epoch() / one_second, 4) + fraction;
  const std::int64_t day = (date.year * 13 + date.month) * 32 + date.day;
  return high_bytes_first(std::int64_t{1} << 39 | day << 17 | clock_bits(date.time_of_day), 5) + fraction;
}

Decimal unpack_decimal(std::string_view packed, const Type& type) {
  constexpr std::size_t group = 9;
  std::string bytes(packed);
  const bool is_negative = (bytes.front() & '\x80') == 0;
  bytes.front() ^= '\x80';
  for (char& byte : bytes) byte = static_cast<char>(is_negative ? ~byte : byte);
  ByteReader in(bytes);
  std::string digits;
  const auto take = [&](std::size_t count) {
    if (count == 0) return;
    const std::size_t end = digits.size() + count;
    fmt::format_to(std::back_inserter(digits), "{:0{}}", in.big_endian(count == group ? 4 : (count + 1) / 2), count);
    if (digits.size() > end) malformed("a DECIMAL has a digit past 9");
  };
  take(static_cast<std::size_t>(type.integer_digits()) % group);
  while (digits.size() < type.length) take(std::min<std::size_t>(group, type.length - digits.size()));
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return {is_negative && digits != "0" ? '-' + digits : digits, type.scale, type.scale};
}

Microseconds span_of(std::uint64_t clock, std::uint64_t fraction, const Type& type) {
  const Microseconds part = static_cast<Microseconds>(fraction) * fraction_units[bytes_of_fraction(type)];
  if (clock % 64 >= 60 || clock / 64 % 64 >= 60 || part >= one_second) malformed("a time is out of range");
  return static_cast<Microseconds>(clock / 4096 * 3600 + clock / 64 % 64 * 60 + clock % 64) * one_second + part;
}

Value unpack_time(ByteReader in, const Type& type) {
  const std::size_t shift = 8 * bytes_of_fraction(type);
  const std::int64_t number =
      static_cast<std::int64_t>(in.big_endian(type.packed_bytes())) - (std::int64_t{0x800000} << shift);
  const auto size = static_cast<std::uint64_t>(std::abs(number));
  const Microseconds span = span_of(size >> shift, size % (std::uint64_t{1} << shift), type);
  return Value::time(number < 0 ? -span : span, type.scale);
}

DateTime checked_date(std::uint64_t year, std::uint64_t month, std::uint64_t day, Microseconds time = 0) {
  if (year > 9999 || month > 12 || time >= one_day) malformed("a date is out of range");
  return {static_cast<int>(year), static_cast<int>(month), static_cast<int>(day), time};
}

Value unpack_date(ByteReader in, const Type& type) {
  if (type.kind == Type::Kind::date) {
    const std::uint64_t day = in.number(3);
    return Value::date(checked_date(day / 512, day / 32 % 16, day % 32));
  }
  const std::uint64_t whole = in.big_endian(type.kind == Type::Kind::timestamp ? 4 : 5);
  const std::uint64_t fraction = in.big_endian(bytes_of_fraction(type));
  if (type.kind == Type::Kind::timestamp) {
    const Microseconds since_1970 = static_cast<Microseconds>(whole) * one_second + span_of(0, fraction, type);
    return Value::datetime(whole == 0 ? DateTime{} : *DateTime::from_epoch(since_1970), type.scale);
  }
  const std::uint64_t day = (whole >> 17U) % (1U << 22U);
  return Value::datetime(
      checked_date(day / 32 / 13, day / 32 % 13, day % 32, span_of(whole % (1U << 17U), fraction, type)), type.scale);
}

Value unpack_floating(std::uint64_t bits, const Type& type) {
  const double number = type.kind == Type::Kind::real ? std::bit_cast<double>(bits)
                                                      : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (!std::isfinite(number)) malformed("a floating-point number is not finite");
  return type.kind == Type::Kind::real ? Value::real(number) : Value::single(static_cast<float>(number));
}

}  // namespace

std::string pack(const Value& value, const Type& type) {
  using Kind = Type::Kind;
  ensure(!type.is_text() && type.kind != Kind::json, "text is stored as its bytes");
  if (type.has_date()) return pack_date(value.as_datetime(), type);
  const auto number = static_cast<std::uint64_t>(value.as_integer());
  switch (type.kind) {
    case Kind::time: return pack_time(value.as_time(), type);
    case Kind::decimal: return pack_decimal(value.as_decimal(), type);
    case Kind::single: return low_bytes_first(std::bit_cast<std::uint32_t>(static_cast<float>(value.as_real())), 4);
    case Kind::real: return low_bytes_first(std::bit_cast<std::uint64_t>(value.as_real()), 8);
    case Kind::year: return low_bytes_first(number == 0 ? 0 : number - 1900, 1);
    case Kind::bit: return std::string(value.as_text());
    default: return low_bytes_first(number, type.packed_bytes());
  }
}

Value unpack(std::string_view bytes, const Type& type) {
  using Kind = Type::Kind;
  ByteReader in(bytes);
  if (type.has_date()) return unpack_date(in, type);
  if (type.kind == Kind::time) return unpack_time(in, type);
  if (type.kind == Kind::decimal) return Value::decimal(unpack_decimal(bytes, type));
  if (type.kind == Kind::bit) return Value::bits(bytes);
  const std::uint64_t number = in.number(bytes.size());
  if (type.is_floating()) return unpack_floating(number, type);
  if (type.kind == Kind::year) return Value::unsigned_integer(number == 0 ? 0 : number + 1900, 4);
  if (type.has_members()) return Value::member("", number, type.rules.collation);
  const std::size_t spare_bits = 64 - 8 * bytes.size();
  return type.is_unsigned ? Value::unsigned_integer(number)
                          : Value::integer(static_cast<std::int64_t>(number << spare_bits) >> spare_bits);
}

}  // namespace replsim
