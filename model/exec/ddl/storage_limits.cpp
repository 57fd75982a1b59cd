#include "model/exec/ddl/storage_limits.hpp"

#include <bit>

#include "model/policy/rules.hpp"

namespace replsim {
namespace {

constexpr std::uint64_t half_page = 8126;
/// A longer value can go to a page of its own, and leaves a reference of half this size.
constexpr std::uint64_t longest_kept_inline = 40;
constexpr std::uint64_t old_format_prefix = 768;

bool keeps_prefixes(const TableSchema& table) { return table.row_format <= RowFormat::compact; }

bool varies(const Type& type) {
  return type.kind == Type::Kind::json ||
         (type.is_text() && (type.kind != Type::Kind::fixed_text || type.max_bytes() != type.length));
}

bool can_go_off_page(const Type& type) {
  return type.kind == Type::Kind::json || type.kind == Type::Kind::long_text ||
         (varies(type) && type.max_bytes() > 255);
}

/// `bytes_of` gives what each column of varying length takes, with its length.
template <typename Measure>
std::uint64_t record_bytes(const TableSchema& table, Measure bytes_of) {
  constexpr std::uint64_t header_and_versions = 5 + 6 + 7;
  constexpr std::uint64_t row_id = 6;
  std::uint64_t bytes = header_and_versions + (table.has_primary_key() ? 0 : row_id) + table.null_bitmap_bytes();
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    const Column& column = table.columns[at];
    if (!column.generated || column.stored) bytes += varies(column.type) ? bytes_of(at) : column.type.packed_bytes();
  }
  return bytes;
}

std::uint64_t least_on_page(const TableSchema& table, const Type& type, std::uint64_t bytes) {
  const std::uint64_t off_page = (keeps_prefixes(table) ? old_format_prefix : 0) + longest_kept_inline / 2;
  if (!can_go_off_page(type)) return bytes + 1;
  return bytes <= std::max(off_page, longest_kept_inline) ? bytes + (bytes < 128 ? 1 : 2) : off_page + 2;
}

[[noreturn]] void fail_row_size() { fail(ErrorCode::row_too_large, "Row size too large (> {}).", half_page); }

/// The blocks in which a MEMORY table allocates its rows, or the entries of a hash index.
class HeapBlocks {
 public:
  HeapBlocks(std::uint64_t item_bytes, std::uint64_t expected_items, bool are_powers_of_two)
      : are_powers_of_two_(are_powers_of_two) {
    constexpr std::uint64_t smallest_power = 16384;
    constexpr std::uint64_t allocator_bytes = 32;
    constexpr std::uint64_t largest_block = 131072 - 4 * pointer_table;
    if (are_powers_of_two) {
      bytes_ =
          std::max(std::bit_ceil(expected_items / 16 * item_bytes + pointer_table + allocator_bytes), smallest_power) -
          allocator_bytes;
      items_ = std::max<std::uint64_t>((bytes_ - pointer_table) / item_bytes, 1);
    } else {
      items_ = std::max<std::uint64_t>(expected_items / 10, 10);
      if (items_ * item_bytes > largest_block) items_ = largest_block / item_bytes + 1;
      bytes_ = items_ * item_bytes;
    }
  }

  std::uint64_t items_in_block() const { return items_; }

  std::uint64_t bytes_for(std::uint64_t items) const {
    const std::uint64_t blocks = (items + items_ - 1) / items_;
    return blocks * bytes_ + (are_powers_of_two_ || blocks == 0 ? 0 : (blocks - 1 + blocks / 128) * pointer_table);
  }

 private:
  static constexpr std::uint64_t pointer_table = 1024;
  bool are_powers_of_two_;
  std::uint64_t items_ = 0;
  std::uint64_t bytes_ = 0;
};

std::uint64_t tree_entry_bytes(const TableSchema& table, const Index& index) {
  std::uint64_t bytes = 32;
  for (const IndexPart& part : index.parts)
    bytes += table.columns[part.column].type.packed_bytes() + (table.columns[part.column].nullable ? 1 : 0);
  return bytes;
}

/// The limit is looked at only when a row needs a new block.
std::size_t memory_capacity(const TableSchema& table, std::uint64_t limit, bool are_powers_of_two) {
  constexpr std::uint64_t hash_entry = 24;
  std::uint64_t row_bytes = table.null_bitmap_bytes();
  for (const Column& column : table.columns) row_bytes += column.type.packed_bytes();
  row_bytes = (std::max<std::uint64_t>(row_bytes, 8) + 8) / 8 * 8;
  const auto hashes = static_cast<std::uint64_t>(std::ranges::count_if(table.indexes, &Index::hashed));
  std::uint64_t tree_bytes = 0;
  for (const Index& index : table.indexes) tree_bytes += index.hashed ? 0 : tree_entry_bytes(table, index);
  const std::uint64_t fitting = limit / (row_bytes + hashes * hash_entry + tree_bytes);
  const std::uint64_t expected = table.max_rows == 0 ? fitting : std::min(fitting, table.max_rows);
  const HeapBlocks rows(row_bytes, expected, are_powers_of_two);
  const HeapBlocks entries(hash_entry, expected, are_powers_of_two);
  std::uint64_t count = 0;
  while (count <= expected && rows.bytes_for(count) + hashes * entries.bytes_for(count) + count * tree_bytes < limit)
    count += rows.items_in_block();
  return count;
}

}  // namespace

void choose_row_format(const Context& context, const sql::TableOptions& options, bool alters, TableSchema& table) {
  constexpr std::array<std::string_view, 4> names{"redundant", "compact", "dynamic", "compressed"};
  if (!options.row_format.empty()) table.named_row_format = options.row_format == "default" ? "" : options.row_format;
  table.key_block_size = options.key_block_size.value_or(table.key_block_size);
  table.max_rows = options.max_rows.value_or(table.max_rows);
  if (!table.is_transactional() || (alters && !options.rebuilds && options.engine.empty())) return;
  const Settings& globals = context.server.globals;
  const std::string& named = table.named_row_format;
  const bool compresses = named == "compressed" || table.key_block_size != 0;
  if (compresses && table.temporary) not_modelled("a compressed temporary table");
  const bool can_compress = globals.is_on(Variable::file_per_table) && (named.empty() || named == "compressed") &&
                            table.key_block_size <= 16 &&
                            std::has_single_bit(std::max<std::uint64_t>(table.key_block_size, 1));
  if ((named == "fixed" || named == "page" || (compresses && !can_compress)) &&
      context.settings().is_on(Variable::innodb_strict_mode))
    fail(alters ? ErrorCode::illegal_alter_option : ErrorCode::illegal_table_option,
         "InnoDB does not have this ROW_FORMAT or KEY_BLOCK_SIZE");
  const std::optional<std::size_t> chosen = compresses && can_compress ? 3
                                            : named == "compressed"    ? 2
                                                                       : index_of_word(named, names);
  table.row_format = chosen          ? static_cast<RowFormat>(*chosen)
                     : named.empty() ? globals.as<RowFormat>(Variable::default_row_format)
                                     : RowFormat::dynamic;
}

std::uint64_t longest_key(const TableSchema& table) {
  return table.engine == Engine::myisam ? 1000 : table.engine == Engine::aria ? 2300 : 3072;
}

std::uint64_t longest_key_part(const TableSchema& table) {
  return table.is_transactional() && keeps_prefixes(table) ? old_format_prefix - 1 : longest_key(table);
}

void check_rows_fit_page(const Context& context, TableSchema& table) {
  const auto longest = [&table](std::size_t at) {
    return table.columns[at].type.kind == Type::Kind::json ? ~0U : table.columns[at].type.max_bytes();
  };
  const auto at_worst = [&](std::size_t at) {
    return std::max(least_on_page(table, table.columns[at].type, longest(at)),
                    std::min(longest(at), longest_kept_inline) + 1);
  };
  table.may_outgrow_page = table.is_transactional() && record_bytes(table, at_worst) >= half_page;
  if (!table.may_outgrow_page || !context.settings().is_on(Variable::innodb_strict_mode)) return;
  const std::string_view counted = context.server.policy.value(Rule::row_size_check_counts);
  const auto as_checked = [&](std::size_t at) {
    const bool is_whole = counted == "all" || (counted == "prefixes" && keeps_prefixes(table));
    return is_whole ? at_worst(at) : std::min(longest(at), longest_kept_inline) + 1;
  };
  if (record_bytes(table, as_checked) >= half_page) fail_row_size();
}

void check_row_fits_page(const TableSchema& table, std::span<const Value> row) {
  const auto bytes_of = [&](std::size_t at) {
    const Type& type = table.columns[at].type;
    const std::uint64_t bytes = std::max<std::uint64_t>(encode(row[at].as_text(), type.charset()).size(),
                                                        type.kind == Type::Kind::fixed_text ? type.length : 0);
    return row[at].is_null() ? 0 : least_on_page(table, type, bytes);
  };
  std::uint64_t bytes = record_bytes(table, bytes_of);
  for (std::size_t at = 0; at < row.size(); ++at)
    bytes -= row[at].is_null() && !varies(table.columns[at].type) ? table.columns[at].type.packed_bytes() : 0;
  if (bytes >= half_page) fail_row_size();
}

void size_memory_table(Table& table, const Settings& settings, const Policy& policy) {
  constexpr std::uint64_t out_of_reach = std::uint64_t{1} << 34U;
  const auto limit = std::min(settings.as<std::uint64_t>(Variable::max_heap_table_size), out_of_reach);
  table.set_capacity(table.schema().engine == Engine::memory
                         ? memory_capacity(table.schema(), limit, policy.is_on(Rule::heap_blocks_are_powers_of_two))
                         : ~std::size_t{0});
}

}  // namespace replsim
