#include "model/value/packed.hpp"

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

std::int64_t fraction_of(Microseconds span, const Type& type) {
  constexpr std::array<Microseconds, 4> units{one_second, 10000, 100, 1};
  return span % one_second / units[bytes_of_fraction(type)];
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

}  // namespace replsim
