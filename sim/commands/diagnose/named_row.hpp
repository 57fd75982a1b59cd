#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/binlog/event.hpp"
#include "model/cluster/server.hpp"

namespace replsim::incident {

/// A row of a known table, of which some cells may be unknown.
struct NamedRow {
  static NamedRow of(SchemaPtr schema, const Row& row) { return {std::move(schema), {row.begin(), row.end()}}; }
  /// An image of a row event, as a server with that table reads it. An after image has the cells of the before image
  /// that it leaves out.
  static NamedRow of(SchemaPtr schema, const Rows& event, const Rows::Images& images, bool is_after,
                     const Instance& server);

  /// Whether it has every cell that a statement could give a value.
  bool is_whole() const;
  /// What tells it from the table's other rows: its primary key, or else all of it. Nothing if that is unknown.
  std::optional<Key> key() const;

  SchemaPtr schema;
  std::vector<std::optional<Value>> cells;
};

bool is_in_key(const TableSchema& table, std::size_t column);
Key key_of(const TableSchema& table, std::span<const Value> row);

// Statements in which every value is a literal. They are for a session in UTC.
std::string condition_on(const NamedRow& row, std::span<const std::size_t> columns);
/// What follows a table's name to choose just that row.
std::string where_of(const NamedRow& row);
std::string insert_of(const NamedRow& row, bool ignores_duplicate = false);
std::string delete_of(const NamedRow& row);
/// Sets the columns that it is given expressions for, and keeps the server from changing any other.
std::string update_of(const NamedRow& row, const std::map<std::size_t, std::string>& values);

}  // namespace replsim::incident
