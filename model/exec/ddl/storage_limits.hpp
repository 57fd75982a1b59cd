#pragma once

#include <span>

#include "model/exec/context.hpp"

/// How much the engines can hold.
namespace replsim {

/// Takes in ROW_FORMAT, KEY_BLOCK_SIZE and MAX_ROWS. What InnoDB cannot do is an error under innodb_strict_mode, which
/// the log does not carry, and is otherwise passed over.
void choose_row_format(const Context& context, const sql::TableOptions& options, bool alters, TableSchema& table);
/// The most bytes of one column in a key, and of a whole key.
std::uint64_t longest_key_part(const TableSchema& table);
std::uint64_t longest_key(const TableSchema& table);
/// Raises 1118 under innodb_strict_mode if the longest row would not fit in half a page. Notes whether any might not.
void check_rows_fit_page(const Context& context, TableSchema& table);
void check_row_fits_page(const TableSchema& table, std::span<const Value> row);
/// A MEMORY table keeps the max_heap_table_size that it was made or last emptied under.
void size_memory_table(Table& table, const Settings& settings, const Policy& policy);

}  // namespace replsim
