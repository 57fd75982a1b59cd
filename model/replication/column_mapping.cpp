#include "model/replication/column_mapping.hpp"

#include "model/value/assign.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;
enum class Fit : std::uint8_t { same, wider, narrower, impossible };

template <typename Size>
Fit by_size(Size source, Size replica) {
  return source == replica ? Fit::same : source < replica ? Fit::wider : Fit::narrower;
}

std::size_t member_bytes(const Type& type) {
  return type.kind == Kind::set ? (type.members.size() + 7) / 8 : type.members.size() < 256 ? 1 : 2;
}

Fit fit_of(const Type& source, const Type& replica) {
  if (source.is_text() && replica.is_text()) {
    const Fit fit = by_size(source.max_bytes(), replica.max_bytes());
    return fit == Fit::same && source.kind != replica.kind ? Fit::wider : fit;
  }
  if (source.kind != replica.kind) {
    const auto has_fraction = [](const Type& type) { return type.is_floating() || type.kind == Kind::decimal; };
    if (!has_fraction(source) || !has_fraction(replica)) return Fit::impossible;
    return source.kind == Kind::single && replica.kind == Kind::real ? Fit::wider : Fit::narrower;
  }
  if (source.kind == Kind::decimal) {
    return std::max(by_size(source.length, replica.length), by_size(source.scale, replica.scale));
  }
  if (source.has_members()) return member_bytes(source) == member_bytes(replica) ? Fit::same : Fit::impossible;
  if (source.kind == Kind::bit) return by_size(source.length, replica.length);
  return source.is_temporal() ? by_size(source.scale, replica.scale) : by_size(source.bytes, replica.bytes);
}

EnumSet<TypeConversion> conversions(const Settings& globals) {
  return EnumSet<TypeConversion>::from_bits(globals.as<std::uint64_t>(Variable::replica_type_conversions));
}

std::string describe(const Type& type) {
  return type.is_text() && type.charset() != Charset::binary
             ? fmt::format("{} {}", type.to_string(), name_of(type.charset()))
             : type.to_string();
}

Value reinterpret_integer(const Value& value, const Type& source, const Type& replica, const Settings& globals) {
  const EnumSet<TypeConversion> allowed = conversions(globals);
  const bool as_unsigned = source.bytes == replica.bytes
                               ? replica.is_unsigned
                               : allowed.has(TypeConversion::all_unsigned) && !allowed.has(TypeConversion::all_signed);
  const WideInteger range = WideInteger{1} << (source.bytes * 8);
  const WideInteger bits = (value.as_integer() + range) % range;
  return as_unsigned ? Value::unsigned_integer(static_cast<std::uint64_t>(bits))
                     : Value::integer(static_cast<std::int64_t>(bits < range / 2 ? bits : bits - range));
}

Value reinterpret_text(const Value& value, const Type& replica) {
  const std::optional<std::string> text = decode(encode(value.as_text(), value.charset()), replica.charset());
  if (!text) not_modelled("a row event whose bytes are not valid in the character set of the replica's column");
  return Value::text(*text, replica.rules);
}

}  // namespace

void check_column_types(const TableSchema& source, const TableSchema& replica, const Settings& globals) {
  for (std::size_t at = 0; at < std::min(source.columns.size(), replica.columns.size()); ++at) {
    const Type& from = source.columns[at].type;
    const Type& to = replica.columns[at].type;
    const Fit fit = fit_of(from, to);
    if (fit == Fit::same ||
        (fit != Fit::impossible &&
         conversions(globals).has(fit == Fit::wider ? TypeConversion::non_lossy : TypeConversion::lossy)))
      continue;
    fail(ErrorCode::replica_conversion_failed,
         "Column {} of table '{}' cannot be converted from type '{}' to type '{}'", at, replica.name.qualified(),
         describe(from), describe(to));
  }
}

Value reinterpret(const Value& value, const Type& source, const Type& replica, const Settings& globals) {
  if (value.is_null() || source == replica) return value;
  const Value read = source.kind == Kind::integer ? reinterpret_integer(value, source, replica, globals)
                     : source.has_members() ? Value::unsigned_integer(static_cast<std::uint64_t>(value.as_integer()))
                     : source.is_text()     ? reinterpret_text(value, replica)
                                            : value;
  Diagnostics unheard;
  return assign(read, replica, {}, {unheard, {}});
}

}  // namespace replsim
