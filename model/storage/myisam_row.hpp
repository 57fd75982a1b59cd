#pragma once

#include "model/storage/schema.hpp"

namespace replsim {

/// Whether the table is in MyISAM's dynamic format, in which each row takes only the bytes that it needs.
bool has_dynamic_rows(const TableSchema& table);
/// How many bytes the row takes in that format, without the headers of its blocks.
std::uint64_t dynamic_row_bytes(const TableSchema& table, std::span<const Value> row);

}  // namespace replsim
