#include "sim/commands/diagnose/named_row.hpp"

#include <algorithm>

#include "model/replication/column_mapping.hpp"

namespace replsim::incident {
namespace {

std::optional<Value> converted(const Value& value, const Type& logged, const Type& own, const Instance& server) {
  if (value.flavor() == Value::Flavor::diffs) return std::nullopt;
  try {
    return reinterpret(value, logged, own, server);
  } catch (const Refusal&) {
    return std::nullopt;
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

}  // namespace

NamedRow NamedRow::of(SchemaPtr schema, const Rows& event, const Rows::Images& images, bool is_after,
                      const Instance& server) {
  NamedRow row{std::move(schema)};
  row.cells.resize(row.schema->columns.size());
  const ColumnMap map(event.table, *row.schema, server.policy);
  for (std::size_t own = map.first(); own < map.end(); ++own) {
    const std::size_t at = map.source_of(own);
    const bool is_new = is_after && images.after && event.has_after(at);
    if (is_new || (images.before && event.has_before(at)))
      row.cells[own] = converted((is_new ? images.after : images.before)[at], event.table.type(at),
                                 row.schema->columns[own].type, server);
  }
  return row;
}

bool NamedRow::is_whole() const {
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!cells[at] && !schema->columns[at].is_set_by_server()) return false;
  }
  return true;
}

std::optional<Key> NamedRow::key() const {
  std::vector<Value> values(cells.size());
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!cells[at] && is_in_key(*schema, at)) return std::nullopt;
    values[at] = cells[at].value_or(Value{});
  }
  return key_of(*schema, values);
}

bool is_in_key(const TableSchema& table, std::size_t column) {
  return table.has_primary_key() ? std::ranges::count(table.indexes.front().parts, column, &IndexPart::column) > 0
                                 : !table.columns[column].generated;
}

Key key_of(const TableSchema& table, std::span<const Value> row) {
  if (table.has_primary_key()) return table.indexes.front().key_of(row);
  Key key;
  for (std::size_t at = 0; at < row.size(); ++at) key += is_in_key(table, at) ? row[at].to_literal() + ',' : "";
  return key;
}

std::string condition_on(const NamedRow& row, std::span<const std::size_t> columns) {
  std::vector<std::string> parts;
  for (const std::size_t at : columns) {
    if (!row.cells[at]) continue;
    const Value& value = *row.cells[at];
    const std::string name = quote_identifier(row.schema->columns[at].name);
    parts.push_back(value.is_null()                     ? name + " IS NULL"
                    : value.kind() == Value::Kind::json ? fmt::format("{} = CAST({} AS JSON)", name, value.to_literal())
                                                        : fmt::format("{} = {}", name, value.to_literal()));
  }
  return parts.empty() ? "FALSE" : join(parts, " AND ");
}

std::string where_of(const NamedRow& row) {
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < row.cells.size(); ++at) {
    if (is_in_key(*row.schema, at)) columns.push_back(at);
  }
  return fmt::format("WHERE {}{}", condition_on(row, columns), row.schema->has_primary_key() ? "" : " LIMIT 1");
}

std::string insert_of(const NamedRow& row, bool ignores_duplicate) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (std::size_t at = 0; at < row.cells.size(); ++at) {
    const Column& column = row.schema->columns[at];
    if (!row.cells[at] || column.is_set_by_server()) continue;
    names.push_back(quote_identifier(column.name));
    values.push_back(row.cells[at]->to_literal());
  }
  return fmt::format("INSERT {}INTO {} ({}) VALUES ({})", ignores_duplicate ? "IGNORE " : "", quoted(row.schema->name),
                     join(names, ", "), join(values, ", "));
}

std::string delete_of(const NamedRow& row) {
  return fmt::format("DELETE FROM {} {}", quoted(row.schema->name), where_of(row));
}

std::string update_of(const NamedRow& row, const std::map<std::size_t, std::string>& values) {
  std::vector<std::string> assignments;
  for (std::size_t at = 0; at < row.cells.size(); ++at) {
    const Column& column = row.schema->columns[at];
    const std::string name = quote_identifier(column.name);
    if (values.contains(at) || column.on_update_now)
      assignments.push_back(fmt::format("{} = {}", name, values.contains(at) ? values.at(at) : name));
  }
  return fmt::format("UPDATE {} SET {} {}", quoted(row.schema->name), join(assignments, ", "), where_of(row));
}

}  // namespace replsim::incident
