#include "model/binlog/codec/columns.hpp"

#include "model/base/error.hpp"
#include "model/value/binary_json.hpp"
#include "model/value/packed.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;

constexpr TextRules binary_column{Collation::binary, Derivation::column};

/// Zero for a type whose values all have one size.
std::size_t length_bytes_of(const Type& type) {
  constexpr std::size_t pointer_bytes = 8;
  if (type.kind == Kind::long_text || type.kind == Kind::json) return type.packed_bytes() - pointer_bytes;
  return !type.is_text() ? 0 : type.max_bytes() > 255 ? 2 : 1;
}

Type stored_integer(std::uint8_t bytes) { return {.kind = Kind::integer, .bytes = bytes}; }

Type stored_temporal(Kind kind, int digits) {
  if (digits > max_fraction_digits) malformed("a time has more than six digits after the point");
  return Type::temporal(kind, digits);
}

Type stored_decimal(ByteReader& metadata) {
  const std::uint8_t precision = metadata.byte();
  const std::uint8_t scale = metadata.byte();
  if (precision == 0 || precision > Decimal::max_precision || scale > precision)
    malformed("a DECIMAL has an impossible size");
  return {.kind = Kind::decimal, .scale = scale, .length = precision};
}

Type stored_bit(ByteReader& metadata) {
  const std::uint32_t odd_bits = metadata.byte();
  const std::uint32_t bits = odd_bits + metadata.byte() * 8U;
  if (bits == 0 || bits > 64) malformed("a BIT has an impossible size");
  return {.kind = Kind::bit, .is_unsigned = true, .length = bits};
}

Type stored_blob(std::uint8_t length_bytes) {
  if (length_bytes == 0 || length_bytes > 4) malformed("a BLOB has an impossible size");
  return {.kind = Kind::long_text, .rules = binary_column, .length = ~0U >> (32 - 8U * length_bytes)};
}

/// With just enough members to take so many bytes.
Type stored_members(Kind kind, std::size_t bytes) {
  const std::vector<std::string> names(kind == Kind::set ? std::min<std::size_t>(8 * bytes, 64) : bytes == 1 ? 1 : 256);
  Type type{.kind = kind, .rules = binary_column, .members = {names.begin(), names.end()}};
  if (names.empty() || type.packed_bytes() != bytes) malformed("an ENUM or SET has an impossible size");
  return type;
}

/// Two bits of a CHAR's length are kept, inverted, in its type.
constexpr unsigned borrowed_bits = 0x30;

Type stored_string(ByteReader& metadata) {
  const unsigned first = metadata.byte();
  const unsigned length = metadata.byte() + (((first & borrowed_bits) ^ borrowed_bits) << 4U);
  const auto code = static_cast<ColumnCode>(first | borrowed_bits);
  if (code == ColumnCode::enumeration || code == ColumnCode::set)
    return stored_members(code == ColumnCode::set ? Kind::set : Kind::enumeration, length);
  return {.kind = Kind::fixed_text, .rules = binary_column, .length = length};
}

Type stored_type(ColumnCode code, ByteReader& metadata) {
  switch (code) {
    case ColumnCode::tiny: return stored_integer(1);
    case ColumnCode::small: return stored_integer(2);
    case ColumnCode::medium: return stored_integer(3);
    case ColumnCode::integer: return stored_integer(4);
    case ColumnCode::big: return stored_integer(8);
    case ColumnCode::single:
    case ColumnCode::real:
      metadata.byte();
      return {.kind = code == ColumnCode::real ? Kind::real : Kind::single, .scale = Value::any_scale};
    case ColumnCode::year: return {.kind = Kind::year};
    case ColumnCode::date:
    case ColumnCode::new_date: return Type::temporal(Kind::date);
    case ColumnCode::old_time: return Type::temporal(Kind::time);
    case ColumnCode::old_datetime: return Type::temporal(Kind::datetime);
    case ColumnCode::old_timestamp: return Type::temporal(Kind::timestamp);
    case ColumnCode::time: return stored_temporal(Kind::time, metadata.byte());
    case ColumnCode::datetime: return stored_temporal(Kind::datetime, metadata.byte());
    case ColumnCode::timestamp: return stored_temporal(Kind::timestamp, metadata.byte());
    case ColumnCode::decimal: return stored_decimal(metadata);
    case ColumnCode::bit: return stored_bit(metadata);
    case ColumnCode::varchar:
      return {.kind = Kind::varying_text, .rules = binary_column, .length = metadata.number<std::uint16_t>()};
    case ColumnCode::string: return stored_string(metadata);
    case ColumnCode::vector:
    case ColumnCode::blob: return stored_blob(metadata.byte());
    case ColumnCode::json:
    case ColumnCode::geometry: metadata.byte(); return code == ColumnCode::json ? Type::json() : Type::spatial();
    default: not_modelled(fmt::format("a row event with a column of type {}", static_cast<int>(code)));
  }
}

/// Before MySQL 5.6, a TIME is the decimal number HHMMSS and a DATETIME is YYYYMMDDHHMMSS.
std::int64_t clock_digits(Microseconds span) {
  const std::int64_t seconds = span / one_second;
  return seconds / 3600 * 10'000 + seconds / 60 % 60 * 100 + seconds % 60;
}

Microseconds span_of_digits(std::int64_t digits) {
  return (digits / 10'000 * 3600 + digits / 100 % 100 * 60 + digits % 100) * one_second;
}

Value old_datetime(std::uint64_t digits) {
  const std::uint64_t day = digits / 1'000'000;
  const Microseconds time = span_of_digits(static_cast<std::int64_t>(digits % 1'000'000));
  if (day / 10'000 > 9999 || day / 100 % 100 > 12 || day % 100 > 31 || time >= one_day)
    malformed("a date is out of range");
  return Value::datetime(
      {static_cast<int>(day / 10'000), static_cast<int>(day / 100 % 100), static_cast<int>(day % 100), time}, 0);
}

void write_old_temporal(ByteWriter& out, const Value& value, Kind kind) {
  if (kind == Kind::time) return out.number(clock_digits(value.as_time()), 3);
  const DateTime date = value.as_datetime();
  if (kind == Kind::timestamp) return out.number(date.is_zero() ? 0 : date.to_epoch() / one_second, 4);
  out.number(
      std::int64_t{date.year * 10'000 + date.month * 100 + date.day} * 1'000'000 + clock_digits(date.time_of_day), 8);
}

void write_with_length(ByteWriter& out, std::string_view bytes, const Type& type) {
  out.number(bytes.size(), length_bytes_of(type));
  out.bytes(bytes);
}

}  // namespace

ColumnCode code_of(const Type& type, const LogFormat& format) {
  const bool is_old = !format.knows_checksums;
  switch (type.kind) {
    case Kind::integer:
      return type.bytes == 1   ? ColumnCode::tiny
             : type.bytes == 2 ? ColumnCode::small
             : type.bytes == 3 ? ColumnCode::medium
             : type.bytes == 4 ? ColumnCode::integer
                               : ColumnCode::big;
    case Kind::year: return ColumnCode::year;
    case Kind::bit: return ColumnCode::bit;
    case Kind::decimal: return ColumnCode::decimal;
    case Kind::single: return ColumnCode::single;
    case Kind::real: return ColumnCode::real;
    case Kind::date: return ColumnCode::date;
    case Kind::time: return is_old ? ColumnCode::old_time : ColumnCode::time;
    case Kind::datetime: return is_old ? ColumnCode::old_datetime : ColumnCode::datetime;
    case Kind::timestamp: return is_old ? ColumnCode::old_timestamp : ColumnCode::timestamp;
    case Kind::varying_text: return ColumnCode::varchar;
    case Kind::long_text: return type.is_spatial() ? ColumnCode::geometry : ColumnCode::blob;
    case Kind::json: return ColumnCode::json;
    default: return ColumnCode::string;
  }
}

void write_column_metadata(ByteWriter& out, const Type& type, const LogFormat& format) {
  switch (code_of(type, format)) {
    case ColumnCode::single:
    case ColumnCode::real: return out.byte(type.packed_bytes());
    case ColumnCode::time:
    case ColumnCode::datetime:
    case ColumnCode::timestamp: return out.byte(type.scale);
    case ColumnCode::decimal: return out.big_endian(type.length << 8U | type.scale, 2);
    case ColumnCode::bit: return out.big_endian(type.length % 8 << 8U | type.length / 8, 2);
    case ColumnCode::varchar: return out.number(type.max_bytes(), 2);
    case ColumnCode::blob:
    case ColumnCode::geometry:
    case ColumnCode::json: return out.byte(length_bytes_of(type));
    case ColumnCode::string: {
      const ColumnCode own = !type.has_members()      ? ColumnCode::string
                             : type.kind == Kind::set ? ColumnCode::set
                                                      : ColumnCode::enumeration;
      out.byte(static_cast<unsigned>(own) ^ ((type.packed_bytes() >> 4U) & borrowed_bits));
      return out.byte(type.packed_bytes());
    }
    default: return;
  }
}

void write_cell(ByteWriter& out, const Value& value, const Type& type, const LogFormat& format) {
  if (type.kind == Kind::json) {
    if (value.flavor() == Value::Flavor::diffs) return write_with_length(out, value.as_text(), type);
    return write_with_length(out, json::to_binary(value.as_text()), type);
  }
  if (type.is_text()) {
    std::string_view text = value.as_text();
    if (type.kind == Kind::fixed_text && type.charset() == Charset::binary)
      text = text.substr(0, text.find_last_not_of('\0') + 1);
    if (type.charset() == Charset::binary || is_utf8(type.charset())) return write_with_length(out, text, type);
    return write_with_length(out, encode(text, type.charset()), type);
  }
  if (!format.knows_checksums && type.is_temporal() && type.kind != Kind::date)
    return write_old_temporal(out, value, type.kind);
  out.only_counts() ? out.zeros(type.packed_bytes()) : out.bytes(pack(value, type));
}

StoredColumn::StoredColumn(ColumnCode code, ByteReader& metadata)
    : code_(code),
      type_(stored_type(code, metadata)),
      length_bytes_(length_bytes_of(type_)),
      cell_bytes_(code == ColumnCode::old_datetime ? 8 : type_.packed_bytes()) {}

Value StoredColumn::value_of(std::string_view cell) const {
  if (type_.is_text()) return Value::text(cell, binary_column);
  switch (code_) {
    case ColumnCode::json: return Value::json(json::from_binary(cell));
    case ColumnCode::old_time:
      return Value::time(span_of_digits(static_cast<std::int64_t>(unpack(cell, stored_integer(3)).as_integer())), 0);
    case ColumnCode::old_datetime: return old_datetime(ByteReader(cell).number());
    case ColumnCode::old_timestamp: return unpack(std::string(cell.rbegin(), cell.rend()), type_);
    default: return unpack(cell, type_);
  }
}

}  // namespace replsim
