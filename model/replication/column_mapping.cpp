#include "model/replication/column_mapping.hpp"

#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;
enum class Fit : std::uint8_t { same, wider, narrower, impossible };

template <typename Size>
Fit by_size(Size source, Size replica) {
  return source == replica ? Fit::same : source < replica ? Fit::wider : Fit::narrower;
}

int fraction_bytes(const Type& type) { return (type.scale + 1) / 2; }

/// A server compares the bytes of the two fractions, and does not look at all if the source's has none.
Fit fit_of_fraction(const Type& source, const Type& replica) {
  return source.scale == 0 ? Fit::same : by_size(fraction_bytes(source), fraction_bytes(replica));
}

Fit fit_of(const Type& source, const Type& replica, const Policy& policy) {
  if (source.is_spatial() || replica.is_spatial())
    return source.is_spatial() == replica.is_spatial() ? Fit::same : Fit::impossible;
  if (source.is_text() && replica.is_text()) {
    // The replica takes the bytes of its own TEXT for characters, unless the source's is one too.
    const bool counts_characters = replica.kind == Kind::long_text && source.kind != Kind::long_text;
    const Fit fit = by_size(source.max_bytes(),
                            replica.max_bytes() * (counts_characters ? max_bytes_per_character(replica.charset()) : 1));
    return fit == Fit::same && source.kind != replica.kind ? Fit::wider : fit;
  }
  if (source.kind == Kind::datetime && replica.kind == Kind::date && policy.is_on(Rule::temporal_columns_convert))
    return Fit::narrower;
  if (source.kind == Kind::date && replica.kind == Kind::datetime && policy.is_on(Rule::temporal_columns_convert))
    return Fit::wider;
  if (source.kind != replica.kind) {
    const auto has_fraction = [](const Type& type) { return type.is_floating() || type.kind == Kind::decimal; };
    if (!has_fraction(source) || !has_fraction(replica)) return Fit::impossible;
    return source.kind == Kind::single && replica.kind == Kind::real ? Fit::wider : Fit::narrower;
  }
  if (source.kind == Kind::decimal) {
    return by_size(std::pair{source.length, source.scale}, std::pair{replica.length, replica.scale});
  }
  if (source.has_members()) return by_size(source.packed_bytes(), replica.packed_bytes());
  if (source.kind == Kind::bit) return by_size(source.length, replica.length);
  return source.is_temporal()           ? fit_of_fraction(source, replica)
         : source.kind == Kind::integer ? by_size(source.bytes, replica.bytes)
                                        : Fit::same;
}

EnumSet<TypeConversion> conversions(const Instance& server) {
  return EnumSet<TypeConversion>::from_bits(server.globals.as<std::uint64_t>(Variable::replica_type_conversions));
}

std::string describe(const Type& type) {
  return type.is_text() && type.charset() != Charset::binary
             ? fmt::format("{} {}", type.to_string(), name_of(type.charset()))
             : type.to_string();
}

Value reinterpret_text(const Value& value, const Type& source, const Type& replica) {
  if (source.kind == Kind::fixed_text && source.charset() == Charset::binary && value.as_text().ends_with('\0') &&
      (replica.kind != source.kind || replica.charset() != Charset::binary))
    not_modelled("a row event that converts a padded BINARY, whose padding some releases log");
  std::string bytes = encode(value.as_text(), value.charset());
  // The replica reads a CHAR in its own column's character set, and so pads it as a BINARY.
  if (source.kind == Kind::fixed_text && replica.charset() == Charset::binary) bytes.resize(source.max_bytes(), '\0');
  const std::optional<std::string> text = decode(bytes, replica.charset());
  if (!text) not_modelled("a row event whose bytes are not valid in the character set of the replica's column");
  return Value::text(*text, replica.rules);
}

}  // namespace

ColumnMap::ColumnMap(const TableMap& source, const TableSchema& replica, const Policy& policy) {
  if (source.has_generated_key() != replica.has_generated_key() &&
      has_variable(policy, "sql_generate_invisible_primary_key"))
    (source.has_generated_key() ? source_first_ : first_) = 1;
  end_ = std::min(source.column_count() - source_first_ + first_, replica.logged_columns());
}

Value read_integer(const Value& value, const Type& source, const Type& replica, const Instance& server) {
  const EnumSet<TypeConversion> allowed = conversions(server);
  const bool as_unsigned = source.bytes == replica.bytes || server.policy.is_on(Rule::conversions_take_replica_sign)
                               ? replica.is_unsigned
                               : allowed.has(TypeConversion::all_unsigned) && !allowed.has(TypeConversion::all_signed);
  const WideInteger range = WideInteger{1} << (source.bytes * 8);
  const WideInteger bits = (value.as_integer() + range) % range;
  return as_unsigned ? Value::unsigned_integer(static_cast<std::uint64_t>(bits))
                     : Value::integer(static_cast<std::int64_t>(bits < range / 2 ? bits : bits - range));
}

void check_column_types(const TableMap& source, const TableSchema& replica, const Instance& server) {
  const ColumnMap map(source, replica, server.policy);
  for (std::size_t at = map.first(); at < map.end(); ++at) {
    const Type& from = source.type(map.source_of(at));
    const Type& to = replica.columns[at].type;
    const Fit fit = fit_of(from, to, server.policy);
    if (fit == Fit::same ||
        (fit != Fit::impossible &&
         conversions(server).has(fit == Fit::wider ? TypeConversion::non_lossy : TypeConversion::lossy)))
      continue;
    fail(ErrorCode::replica_conversion_failed,
         "Column {} of table '{}' cannot be converted from type '{}' to type '{}'", at, replica.name.qualified(),
         describe(from), describe(to));
  }
}

void check_fractions(const Rows& event, const TableSchema& replica, const Policy& policy) {
  const ColumnMap map(event.table, replica, policy);
  for (std::size_t own = map.first(); own < map.end(); ++own) {
    const std::size_t at = map.source_of(own);
    const Type& from = event.table.type(at);
    const Type& to = replica.columns[own].type;
    const auto holds_value = [at](const Rows::Images& images) {
      return (images.before && !images.before[at].is_null()) || (images.after && !images.after[at].is_null());
    };
    if (!from.is_temporal() || from.kind != to.kind || fraction_bytes(from) == fraction_bytes(to) ||
        (from.scale > 0 && policy.is_on(Rule::temporal_columns_convert)) ||
        std::ranges::none_of(event.rows, holds_value))
      continue;
    const std::string misreading =
        fmt::format("the replica misreads the {} in a row event as a {}", from.to_string(), to.to_string());
    // One row then ends past its event, or leaves bytes that cannot be a row. Several may happen to come out even.
    if (event.rows.size() > 1 || event.operation != RowOperation::insert || fraction_bytes(from) == 1)
      not_modelled(fmt::format("whether it stops or stores garbage when {}", misreading), {},
                   "give the column the same type on both servers");
    fail(policy.is_on(Rule::temporal_columns_convert) ? ErrorCode::engine_error
         : from.scale == 0 && from.has_date()         ? ErrorCode::unknown_error
                                                      : ErrorCode::corrupt_row_event,
         "Corrupted replication event: {}", misreading);
  }
}

Value reinterpret(const Value& value, const Type& source, const Type& replica, const Instance& server) {
  const bool is_unpadded = replica.kind == Kind::fixed_text && replica.charset() == Charset::binary &&
                           value.as_text().size() < replica.length;
  const bool is_same_time = source.is_temporal() && source.kind == replica.kind && source.scale == replica.scale;
  if (value.is_null() || (source == replica && !is_unpadded) || is_same_time || replica.is_spatial() ||
      replica.kind == Kind::json)
    return value;
  Diagnostics unheard;
  if (source.kind == Kind::date) return widen(value, replica, {unheard, {}});
  const Value read = source.kind == Kind::integer ? read_integer(value, source, replica, server)
                     : source.has_members() ? Value::unsigned_integer(static_cast<std::uint64_t>(value.as_integer()))
                     : source.is_text()     ? reinterpret_text(value, source, replica)
                                            : value;
  return assign(read, replica, {}, {unheard, {Mode::time_truncate_fractional}});
}

}  // namespace replsim
