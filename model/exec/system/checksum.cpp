#include "model/exec/system/checksum.hpp"

#include <boost/crc.hpp>

#include "model/exec/system/dictionary.hpp"
#include "model/value/packed.hpp"

namespace replsim {
namespace {

bool has_own_length(const Type& type) {
  return type.kind == Type::Kind::varying_text || type.kind == Type::Kind::long_text || type.kind == Type::Kind::json;
}

/// Bits that no column uses are set. A row of fixed length keeps the first for itself.
std::string null_bits(const TableSchema& table, const Row& row) {
  const bool is_packed =
      std::ranges::any_of(table.columns, has_own_length, &Column::type) || table.named_row_format == "dynamic";
  std::vector<bool> bits(is_packed ? 0 : 1, true);
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (table.columns[at].nullable) bits.push_back(row[at].is_null());
  }
  if (std::ranges::none_of(table.columns, &Column::nullable)) return {};
  std::string bytes((bits.size() + 7) / 8, '\xFF');
  for (std::size_t at = 0; at < bits.size(); ++at) {
    if (!bits[at]) bytes[at / 8] = static_cast<char>(bytes[at / 8] ^ (1 << (at % 8)));
  }
  return bytes;
}

/// Behind a NULL, MySQL has the bytes of the column's default, and MariaDB counts none.
std::string field_bytes(const Column& column, const Value& stored, bool counts_nulls) {
  const Type& type = column.type;
  if (stored.is_null() && !counts_nulls) return {};
  const Value value = stored.is_null() ? column.default_value.value_or(Value{}) : stored;
  if (!type.is_text() && type.kind != Type::Kind::json)
    return value.is_null() && !type.is_temporal() && type.kind != Type::Kind::decimal
               ? std::string(type.packed_bytes(), '\0')
               : pack(value.is_null() ? zero_value(type) : value, type);
  std::string bytes = value.is_null() ? "" : encode(value.as_text(), type.charset());
  if (type.kind == Type::Kind::fixed_text)
    bytes.resize(type.max_bytes(), type.charset() == Charset::binary ? '\0' : ' ');
  return bytes;
}

}  // namespace

std::uint32_t table_checksum(const Context& context, const Table& table) {
  const TableSchema& schema = table.schema();
  const bool counts_nulls = !Dictionary(context.server.policy).is(Dictionary::Style::mariadb);
  const ReadView view = context.transaction.read_view.value_or(context.store().open_read_view());
  std::uint32_t total = 0;
  table.for_each([&](const Key& /*key*/, const Record& record) {
    const Row& row = Store::visible_row(record, view, context.transaction.id);
    if (!row) return;
    std::string bytes = null_bits(schema, row);
    for (std::size_t at = 0; at < row.size(); ++at) bytes += field_bytes(schema.columns[at], row[at], counts_nulls);
    boost::crc_32_type sum;
    sum.process_bytes(bytes.data(), bytes.size());
    total += static_cast<std::uint32_t>(sum.checksum());
  });
  return total;
}

}  // namespace replsim
