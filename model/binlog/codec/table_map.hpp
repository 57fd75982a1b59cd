#pragma once

#include "model/binlog/codec/columns.hpp"
#include "model/binlog/codec/event_writer.hpp"
#include "model/binlog/event.hpp"

namespace replsim {

void write_table_map(EventWriter& events, EventHeader header, const TableMap& table, std::uint64_t table_id);

/// A Table_map event that has been read.
struct StoredTable {
  /// `body` starts after the table's id. Throws MalformedBytes, and refuses a column type that is not modelled.
  static StoredTable read(std::string_view body);

  TableMap map;  // its columns have the names that FULL metadata gives, or else @1, @2 and so on
  std::vector<StoredColumn> columns;
  std::size_t json_columns = 0;
};

inline constexpr std::size_t table_id_bytes = 6;

}  // namespace replsim
