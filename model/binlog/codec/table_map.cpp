#include "model/binlog/codec/table_map.hpp"

#include <map>

namespace replsim {
namespace {

constexpr unsigned exact_bit_lengths = 0x1;
constexpr unsigned generated_key_flag = 0x4;
constexpr unsigned triggers_flag = 0x4000;
constexpr std::size_t most_columns = 4096;

enum class MetadataField : std::uint8_t {
  signedness = 1,
  default_charset,
  column_charset,
  column_name,
  set_values,
  enum_values,
  geometry_type,
  primary_key,
  primary_key_with_prefix,
  default_member_charset,
  member_charset,
  visibility
};

/// Writes the length of what `body` writes, and then that.
template <typename Body>
void write_sized(ByteWriter& out, Body body) {
  ByteWriter counter;
  body(counter);
  out.packed(counter.size());
  out.only_counts() ? out.zeros(counter.size()) : body(out);
}

void write_packed_text(ByteWriter& out, std::string_view text) {
  out.packed(text.size());
  out.bytes(text);
}

/// What binlog_row_metadata adds to a Table_map event.
class OptionalMetadata {
 public:
  OptionalMetadata(ByteWriter& out, const TableMap& table, const LogFormat& format)
      : out_(out),
        table_(table.source_definition()),
        columns_(std::span(table_.columns).first(table.column_count())),
        format_(format) {}

  void write() {
    write_bits(
        MetadataField::signedness,
        [](const Column& one) { return one.type.is_number() && one.type.kind != Type::Kind::bit; },
        [](const Column& one) { return one.type.is_unsigned || one.type.kind == Type::Kind::year; });
    write_charsets(MetadataField::default_charset, MetadataField::column_charset, [this](const Type& type) {
      return type.is_text() && (!type.is_spatial() || format_.has_domain_gtids);
    });
    write_each(MetadataField::geometry_type, [](ByteWriter& out, const Column& one) {
      if (one.type.is_spatial()) out.byte(one.type.geometry);
    });
    if (format_.row_metadata != RowMetadata::full) return;
    write_each(MetadataField::column_name,
               [](ByteWriter& out, const Column& one) { write_packed_text(out, one.name); });
    write_charsets(MetadataField::default_member_charset, MetadataField::member_charset,
                   [](const Type& type) { return type.has_members(); });
    write_members(MetadataField::set_values, Type::Kind::set);
    write_members(MetadataField::enum_values, Type::Kind::enumeration);
    if (table_.has_primary_key()) write_primary_key(table_.indexes.front().parts);
    if (!format_.has_domain_gtids)
      write_bits(
          MetadataField::visibility, [](const Column&) { return true; },
          [](const Column& one) { return !one.invisible; });
  }

 private:
  /// An empty field is left out.
  template <typename Body>
  void write_field(MetadataField field, Body body) {
    ByteWriter counter;
    body(counter);
    if (counter.size() == 0) return;
    out_.byte(field);
    out_.packed(counter.size());
    out_.only_counts() ? out_.zeros(counter.size()) : body(out_);
  }

  template <typename Each>
  void write_each(MetadataField field, Each each) {
    write_field(field, [&](ByteWriter& out) {
      for (const Column& column : columns_) each(out, column);
    });
  }

  /// Unlike the log's other bitmaps, these start at the highest bit.
  template <typename Counts, typename IsSet>
  void write_bits(MetadataField field, Counts counts, IsSet is_set) {
    write_field(field, [&](ByteWriter& out) {
      unsigned bits = 0;
      unsigned count = 0;
      for (const Column& column : columns_) {
        if (!counts(column)) continue;
        bits = bits << 1U | (is_set(column) ? 1U : 0U);
        if (++count % 8 == 0) out.byte(bits);
      }
      if (count % 8 != 0) out.byte(bits << (8 - count % 8));
    });
  }

  /// Either each column's collation, or the commonest and the exceptions, whichever is shorter.
  template <typename Counts>
  void write_charsets(MetadataField by_default, MetadataField by_column, Counts counts) {
    boost::container::small_vector<std::uint16_t, 16> ids;
    for (const Column& column : columns_) {
      if (counts(column.type)) ids.push_back(id_of(column.type.rules.collation));
    }
    if (ids.empty()) return;
    std::map<std::uint16_t, std::size_t> uses;
    for (const std::uint16_t id : ids) ++uses[id];
    const std::uint16_t usual = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; })->first;
    const auto each = [&ids](ByteWriter& out) {
      for (const std::uint16_t id : ids) out.packed(id);
    };
    const auto exceptions = [&](ByteWriter& out) {
      out.packed(usual);
      for (std::size_t at = 0; at < ids.size(); ++at) {
        if (ids[at] == usual) continue;
        out.packed(at);
        out.packed(ids[at]);
      }
    };
    ByteWriter each_size;
    ByteWriter exceptions_size;
    each(each_size);
    exceptions(exceptions_size);
    each_size.size() < exceptions_size.size() ? write_field(by_column, each) : write_field(by_default, exceptions);
  }

  void write_members(MetadataField field, Type::Kind kind) {
    write_each(field, [kind](ByteWriter& out, const Column& column) {
      if (column.type.kind != kind) return;
      out.packed(column.type.members.size());
      for (const std::string& member : column.type.members)
        write_packed_text(out, encode(member, column.type.charset()));
    });
  }

  void write_primary_key(std::span<const IndexPart> parts) {
    const bool has_prefix = std::ranges::any_of(parts, [](const IndexPart& part) { return part.prefix > 0; });
    write_field(has_prefix ? MetadataField::primary_key_with_prefix : MetadataField::primary_key, [&](ByteWriter& out) {
      for (const IndexPart& part : parts) {
        out.packed(part.column);
        if (has_prefix) out.packed(part.prefix);
      }
    });
  }

  ByteWriter& out_;
  const TableSchema& table_;
  std::span<const Column> columns_;
  const LogFormat& format_;
};

std::string take_table_name(ByteReader& in) {
  std::string name(in.take(in.packed()));
  in.byte();
  return name;
}

void read_column_names(ByteReader metadata, std::span<Column> columns) {
  while (!metadata.empty()) {
    const auto field = static_cast<MetadataField>(metadata.byte());
    ByteReader value(metadata.take(metadata.packed()));
    for (std::size_t at = 0; field == MetadataField::column_name && at < columns.size() && !value.empty(); ++at)
      columns[at].name = value.take(value.packed());
  }
}

}  // namespace

void write_table_map(EventWriter& events, EventHeader header, const TableMap& table, std::uint64_t table_id) {
  const LogFormat& format = events.format;
  const std::size_t count = table.column_count();
  const auto body = [&](ByteWriter& out) {
    out.number(table_id, table_id_bytes);
    out.number(exact_bit_lengths | (format.has_domain_gtids && table.has_triggers() ? triggers_flag : 0) |
                   (format.has_commit_timestamps && table.has_generated_key() ? generated_key_flag : 0),
               2);
    for (const std::string* name : {&table.name().database, &table.name().name}) {
      write_packed_text(out, *name);
      out.byte(0);
    }
    out.packed(count);
    for (std::size_t at = 0; at < count; ++at) out.byte(code_of(table.type(at), format));
    write_sized(out, [&](ByteWriter& metadata) {
      for (std::size_t at = 0; at < count; ++at) write_column_metadata(metadata, table.type(at), format);
    });
    write_bitmap(out, count, [&table](std::size_t at) { return table.is_nullable(at); });
    if (format.row_metadata != RowMetadata::none && !table.is_from_file()) OptionalMetadata(out, table, format).write();
  };
  header.type = EventType::table_map;
  events.write(header, body, [&] { return fmt::format("table_id: {} ({})", table_id, table.name().qualified()); });
}

StoredTable StoredTable::read(std::string_view body) {
  ByteReader in(body);
  const auto flags = in.number<std::uint16_t>();
  const auto schema = std::make_shared<TableSchema>();
  schema->name.database = take_table_name(in);
  schema->name.name = take_table_name(in);
  const std::string_view codes = in.take(in.packed());
  if (codes.empty() || codes.size() > most_columns) malformed("a table has an impossible number of columns");
  ByteReader metadata(in.take(in.packed()));
  const std::string_view nullable = in.take((codes.size() + 7) / 8);
  StoredTable table{TableMap(schema, {(flags & generated_key_flag) != 0, (flags & triggers_flag) != 0})};
  for (std::size_t at = 0; at < codes.size(); ++at) {
    const Type& type = table.columns.emplace_back(static_cast<ColumnCode>(codes[at]), metadata).type();
    schema->columns.push_back({.name = fmt::format("@{}", at + 1), .type = type, .nullable = has_bit(nullable, at)});
    table.json_columns += type.kind == Type::Kind::json ? 1 : 0;
  }
  read_column_names(in, schema->columns);
  return table;
}

}  // namespace replsim
