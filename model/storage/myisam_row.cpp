#include "model/storage/myisam_row.hpp"

#include "model/base/text.hpp"
#include "model/value/packed.hpp"

namespace replsim {
namespace {

/// How MyISAM shortens a column. All but the first two have a bit in the row that says whether it did.
enum class Packing : std::uint8_t { none, varchar, blob, skip_zero, skip_end_space, skip_start_space };

bool is_blob(const Type& type) { return type.kind == Type::Kind::long_text || type.kind == Type::Kind::json; }

/// The odd bits of a BIT column go with the row's NULL bits.
std::uint64_t field_bytes(const Type& type) {
  return type.kind == Type::Kind::bit ? type.length / 8 : type.packed_bytes();
}

Packing packing_of(const Type& type) {
  using Kind = Type::Kind;
  if (is_blob(type)) return Packing::blob;
  if (type.kind == Kind::varying_text) return Packing::varchar;
  if (field_bytes(type) == 0) return Packing::none;
  if (type.kind != Kind::fixed_text && type.kind != Kind::decimal && type.kind != Kind::timestamp &&
      !type.has_members())
    return Packing::skip_zero;
  if (field_bytes(type) <= 3 || type.zerofill) return Packing::none;
  return type.has_collation() ? Packing::skip_end_space : Packing::skip_start_space;
}

bool is_all_zeros(const Value& value, const Type& type) {
  if (value.is_null()) return type.kind != Type::Kind::time && type.kind != Type::Kind::datetime;
  const std::string bytes = pack(value, type);
  return bytes.find_first_not_of('\0', bytes.size() - field_bytes(type)) == std::string::npos;
}

std::uint64_t stored_bytes(const Value& value, const Type& type, Packing packing) {
  constexpr std::uint64_t pointer_bytes = 8;
  const std::uint64_t whole = field_bytes(type);
  if (packing == Packing::skip_zero) return is_all_zeros(value, type) ? 0 : whole;
  if (packing == Packing::none || (!type.is_text() && !is_blob(type))) return whole;
  const std::string text = encode(value.as_text(), type.charset());
  if (packing == Packing::blob) return text.empty() ? 0 : whole - pointer_bytes + text.size();
  if (packing == Packing::varchar) return text.size() + (text.size() < 255 || type.max_bytes() < 256 ? 1 : 3);
  if (value.is_null() && type.charset() == Charset::binary) return whole;
  const std::uint64_t kept = trim_trailing_spaces(text).size();
  return std::min(kept + (whole > 255 && kept > 127 ? 2 : 1), whole);
}

}  // namespace

bool has_dynamic_rows(const TableSchema& table) {
  const auto needs_it = [&table](const Column& column) {
    return is_blob(column.type) || (column.type.kind == Type::Kind::varying_text && table.named_row_format != "fixed");
  };
  return table.engine == Engine::myisam &&
         (table.named_row_format == "dynamic" || std::ranges::any_of(table.columns, needs_it));
}

std::uint64_t dynamic_row_bytes(const TableSchema& table, std::span<const Value> row) {
  std::uint64_t bytes = 0;
  std::uint64_t null_bits = 0;
  std::uint64_t packing_bits = 0;
  std::optional<std::size_t> last_single_byte;
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    const Type& type = table.columns[at].type;
    const Packing packing = packing_of(type);
    null_bits += (table.columns[at].nullable ? 1 : 0) + (type.kind == Type::Kind::bit ? type.length % 8 : 0);
    packing_bits += packing > Packing::varchar ? 1 : 0;
    bytes += stored_bytes(row[at], type, packing);
    if (packing == Packing::skip_zero && field_bytes(type) == 1) last_single_byte = at;
  }
  // A byte for one last bit would cost more than packing a column of one byte can save.
  if (packing_bits % 8 == 1 && last_single_byte) {
    --packing_bits;
    bytes += is_all_zeros(row[*last_single_byte], table.columns[*last_single_byte].type) ? 1U : 0U;
  }
  return bytes + (null_bits + 7) / 8 + (packing_bits + 7) / 8;
}

}  // namespace replsim
