#include "sim/protocol/results.hpp"

#include <algorithm>
#include <bit>

#include "model/value/convert.hpp"

namespace replsim::protocol {
namespace {

using TypeKind = Type::Kind;

struct ColumnFlag {
  static constexpr unsigned not_null = 0x1;
  static constexpr unsigned primary_key = 0x2;
  static constexpr unsigned unique_key = 0x4;
  static constexpr unsigned multiple_key = 0x8;
  static constexpr unsigned blob = 0x10;
  static constexpr unsigned is_unsigned = 0x20;
  static constexpr unsigned zerofill = 0x40;
  static constexpr unsigned binary = 0x80;
  static constexpr unsigned enumeration = 0x100;
  static constexpr unsigned auto_increment = 0x200;
  static constexpr unsigned set = 0x800;
  static constexpr unsigned no_default = 0x1000;
  static constexpr unsigned part_of_key = 0x4000;
};

FieldType field_type_of(const Type& type) {
  switch (type.kind) {
    case TypeKind::null: return FieldType::null;
    case TypeKind::integer:
      return type.bytes == 1   ? FieldType::tiny
             : type.bytes == 2 ? FieldType::small
             : type.bytes == 3 ? FieldType::medium
             : type.bytes == 4 ? FieldType::integer
                               : FieldType::big;
    case TypeKind::year: return FieldType::year;
    case TypeKind::bit: return FieldType::bit;
    case TypeKind::decimal: return FieldType::decimal;
    case TypeKind::single: return FieldType::single;
    case TypeKind::real: return FieldType::real;
    case TypeKind::date: return FieldType::date;
    case TypeKind::time: return FieldType::time;
    case TypeKind::datetime: return FieldType::datetime;
    case TypeKind::timestamp: return FieldType::timestamp;
    case TypeKind::varying_text: return FieldType::varying_text;
    case TypeKind::long_text: return type.is_spatial() ? FieldType::geometry : FieldType::blob;
    case TypeKind::json: return FieldType::json;
    default: return FieldType::fixed_text;
  }
}

/// That its text is sent in.
Collation sent_collation(const Type& type, const ResultStyle& style) {
  if (!type.has_collation() || type.rules.collation == Collation::binary) return Collation::binary;
  return style.results.value_or(type.rules.collation);
}

/// The most bytes that a value takes as text.
std::uint64_t length_of(const Type& type, Collation sent) {
  if (type.kind == TypeKind::json) return ~0U;
  if (type.kind == TypeKind::bit) return type.length;
  if (type.kind == TypeKind::integer && type.display_width > 0) return type.display_width;
  if (!type.has_collation()) return type.text_length();
  return std::min<std::uint64_t>((type.kind == TypeKind::long_text ? type.length : type.text_length()) *
                                     std::uint64_t{max_bytes_per_character(charset_of(sent))},
                                 ~0U);
}

unsigned key_flags(const TableSchema& table, std::size_t column) {
  unsigned flags = 0;
  for (const Index& index : table.indexes) {
    if (std::ranges::count(index.parts, column, &IndexPart::column) == 0) continue;
    flags |= ColumnFlag::part_of_key;
    if (&index == table.indexes.data() && table.has_primary_key()) {
      flags |= ColumnFlag::primary_key;
    } else if (index.parts.front().column == column) {
      flags |= index.is_unique() && index.parts.size() == 1 ? ColumnFlag::unique_key : ColumnFlag::multiple_key;
    }
  }
  return flags;
}

unsigned flags_of(const ResultColumn& column) {
  const Type& type = column.type;
  const auto flag = [](bool holds, unsigned bit) { return holds ? bit : 0U; };
  const bool is_binary = type.has_collation() ? type.rules.collation == binary_collation(type.charset())
                                              : !type.is_number() || !column.origin.table;
  const unsigned flags =
      flag(!column.is_nullable, ColumnFlag::not_null) |
      flag(type.kind == TypeKind::long_text || type.kind == TypeKind::json, ColumnFlag::blob) |
      flag(type.is_unsigned || type.kind == TypeKind::year || type.kind == TypeKind::bit, ColumnFlag::is_unsigned) |
      flag(type.zerofill || type.kind == TypeKind::year, ColumnFlag::zerofill) | flag(is_binary, ColumnFlag::binary) |
      flag(type.kind == TypeKind::enumeration, ColumnFlag::enumeration) |
      flag(type.kind == TypeKind::set, ColumnFlag::set);
  if (!column.origin.table) return flags;
  const Column& stored = column.origin.table->columns[column.origin.column];
  const bool lacks_default =
      !stored.nullable && !stored.auto_increment && !stored.default_value && !stored.default_expression;
  return flags | key_flags(*column.origin.table, column.origin.column) |
         flag(stored.auto_increment, ColumnFlag::auto_increment) | flag(lacks_default, ColumnFlag::no_default);
}

void write_definition(ByteWriter& out, const ResultColumn& column, const ResultStyle& style) {
  constexpr std::size_t longest_name = 255;
  constexpr std::uint8_t fixed_bytes = 12;
  const TableSchema* table = column.origin.table.get();
  write_counted(out, "def");
  write_counted(out, table != nullptr ? std::string_view(table->name.database) : "");
  write_counted(out, column.origin.alias);
  write_counted(out, table != nullptr ? std::string_view(table->name.name) : "");
  write_counted(out,
                std::string_view(column.name).substr(0, character_offset(column.name, longest_name, Charset::utf8mb4)));
  write_counted(out, table != nullptr ? std::string_view(table->columns[column.origin.column].name) : "");
  out.byte(fixed_bytes);
  const Collation sent = sent_collation(column.type, style);
  out.number(id_of(sent), 2);
  out.number(length_of(column.type, sent), 4);
  out.byte(field_type_of(column.type));
  out.number(flags_of(column), 2);
  out.byte(column.type.has_collation() && table == nullptr ? Value::any_scale : column.type.scale);
  out.zeros(2);
}

/// The result of a SHOW has no plan to say what its columns are, so its values do.
std::vector<ResultColumn> inferred_columns(const ResultSet& result) {
  std::vector<ResultColumn> columns;
  for (std::size_t at = 0; at < result.columns.size(); ++at) {
    std::optional<Type> type;
    std::size_t longest = 64;
    for (const Row& row : result.rows) {
      if (!row[at].is_null()) type = type ? common_type(*type, Type::of(row[at])) : Type::of(row[at]);
      longest = std::max(longest, row[at].as_text().size());
    }
    if (type && type->kind == TypeKind::integer) type = Type::integer(type->is_unsigned);
    const TextRules rules = type && type->has_collation() ? type->rules : Value::system_text("").rules();
    columns.push_back({result.columns[at], type && !type->has_collation() ? *type : Type::text(rules, longest)});
  }
  return columns;
}

std::string sent_text(const Value& value, const Type& type, const ResultStyle& style) {
  const bool is_text = value.kind() == Value::Kind::text || value.kind() == Value::Kind::json;
  if (!is_text) return value.to_string();
  const Charset own = value.kind() == Value::Kind::json ? Charset::utf8mb4 : value.charset();
  const Charset sent = charset_of(value.kind() == Value::Kind::json ? style.results.value_or(Collation::utf8mb4_bin)
                                                                    : sent_collation(type, style));
  if (own == Charset::binary || (is_utf8(own) && (sent == own || sent == Charset::utf8mb4)))
    return std::string(value.as_text());
  return sent == Charset::binary ? encode(value.as_text(), own) : encode(restrict_to(value.as_text(), sent), sent);
}

void write_text(ByteWriter& out, const Value& value, const Type& type, const ResultStyle& style) {
  write_counted(out, sent_text(value, type, style));
}

void write_clock(ByteWriter& out, Microseconds time) {
  out.byte(time % one_day / one_hour);
  out.byte(time % one_hour / one_minute);
  out.byte(time % one_minute / one_second);
  out.number(time % one_second, 4);
}

void write_binary(ByteWriter& out, const Value& value, const Type& type, const ResultStyle& style) {
  Diagnostics unheard;
  if (type.kind == TypeKind::integer || type.kind == TypeKind::year) {
    const std::size_t bytes = type.kind == TypeKind::year             ? 2
                              : field_type_of(type) == FieldType::big ? 8
                                                                      : std::bit_ceil(std::size_t{type.bytes});
    out.number(to_integer(value, unheard), bytes);
  } else if (type.kind == TypeKind::single) {
    out.number(std::bit_cast<std::uint32_t>(static_cast<float>(to_real(value, unheard))), 4);
  } else if (type.kind == TypeKind::real) {
    out.number(std::bit_cast<std::uint64_t>(to_real(value, unheard)), 8);
  } else if (type.kind == TypeKind::time) {
    const Microseconds time = read_time(value).value_or(ParsedTime{}).value;
    out.byte(12);
    out.byte(time < 0 ? 1 : 0);
    out.number(std::abs(time) / one_day, 4);
    write_clock(out, std::abs(time));
  } else if (type.has_date()) {
    const DateTime moment =
        value.is_date() ? value.as_datetime() : parse_datetime(value.to_string()).value_or(ParsedDateTime{}).value;
    out.byte(type.kind == TypeKind::date ? 4 : 11);
    out.number(moment.year, 2);
    out.byte(moment.month);
    out.byte(moment.day);
    if (type.kind != TypeKind::date) write_clock(out, moment.time_of_day);
  } else {
    write_text(out, value, type, style);
  }
}

void write_row(ByteWriter& out, const Row& row, std::span<const ResultColumn> columns, const ResultStyle& style) {
  constexpr std::uint8_t null_mark = 0xFB;
  constexpr std::size_t unused_bits = 2;
  const bool is_binary = style.format == RowFormat::binary;
  if (is_binary) {
    out.byte(0);
    write_bitmap(out, columns.size() + unused_bits,
                 [&row](std::size_t bit) { return bit >= unused_bits && row[bit - unused_bits].is_null(); });
  }
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (!row[at].is_null()) {
      (is_binary ? write_binary : write_text)(out, row[at], columns[at].type, style);
    } else if (!is_binary) {
      out.byte(null_mark);
    }
  }
}

}  // namespace

ResultStyle ResultStyle::of(const Settings& settings, RowFormat format) {
  const bool converts = settings.number(Variable::character_set_results) != Settings::unset &&
                        settings.as<Collation>(Variable::character_set_results) != Collation::binary;
  return {format, converts ? std::optional(settings.as<Collation>(Variable::character_set_results)) : std::nullopt};
}

std::string sent_text(const Value& value, const ResultStyle& style) { return sent_text(value, Type::of(value), style); }

void write_columns(PacketWriter& packets, std::span<const ResultColumn> columns, const ResultStyle& style,
                   const Ending& ending, bool is_field_list) {
  for (const ResultColumn& column : columns) {
    packets.write([&](ByteWriter& out) {
      write_definition(out, column, style);
      if (is_field_list) write_counted(out, "");
    });
  }
  packets.write_eof(ending);
}

void write_result(PacketWriter& packets, const ResultSet& result, const ResultStyle& style, const Ending& ending) {
  const std::vector<ResultColumn> inferred =
      result.metadata.empty() ? inferred_columns(result) : std::vector<ResultColumn>{};
  const std::span<const ResultColumn> columns = result.metadata.empty() ? inferred : result.metadata;
  packets.write([&columns](ByteWriter& out) { out.packed(columns.size()); });
  write_columns(packets, columns, style, ending);
  for (const Row& row : result.rows) packets.write([&](ByteWriter& out) { write_row(out, row, columns, style); });
  packets.write_eof(ending);
}

}  // namespace replsim::protocol
