#include "model/exec/partitioner.hpp"

#include <bit>

#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/query/binder.hpp"
#include "model/value/compare.hpp"

namespace replsim {
namespace {

void add_columns_read(const Node& node, std::vector<std::size_t>& columns) {
  if (node.own_column() != nullptr) columns.push_back(node.own_column()->column);
  for (const Node& argument : node.arguments) add_columns_read(argument, columns);
}

std::string low_bytes_first(std::uint64_t number, std::size_t count) {
  std::string bytes;
  for (; bytes.size() < count; number >>= 8U) bytes += static_cast<char>(number);
  return bytes;
}

std::string high_bytes_first(std::uint64_t number, std::size_t count) {
  std::string bytes = low_bytes_first(number, count);
  std::ranges::reverse(bytes);
  return bytes;
}

std::string datetime_bytes(const DateTime& date) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 39U;
  const std::int64_t seconds = date.time_of_day / one_second;
  const std::int64_t day = (date.year * 13 + date.month) * 32 + date.day;
  return high_bytes_first(
      sign + static_cast<std::uint64_t>(day << 17 | seconds / 3600 << 12 | seconds / 60 % 60 << 6 | seconds % 60), 5);
}

/// Whether the model knows the bytes by which KEY hashes such a column.
bool has_known_hash(const Type& type) {
  using enum Collation;
  if (type.is_text())
    return std::ranges::count(std::array{binary, ascii_general_ci, ascii_bin, latin1_swedish_ci, latin1_bin,
                                         utf8mb3_general_ci, utf8mb3_bin, utf8mb4_general_ci, utf8mb4_bin},
                              type.rules.collation) > 0;
  return type.kind == Type::Kind::integer || (type.has_date() && type.scale == 0);
}

/// A server hashes the bytes of a number or a date as if they were text in latin1_swedish_ci.
std::string as_latin1_weights(const std::string& bytes) {
  return encode(sort_key(decode(bytes, Charset::latin1).value(), Collation::latin1_swedish_ci), Charset::latin1);
}

/// The column as it is stored, or for text its weights. Any bytes that equal values share will do for the rest.
std::string hashed_bytes(const Value& value, const Type& type) {
  if (type.kind == Type::Kind::integer)
    return as_latin1_weights(low_bytes_first(static_cast<std::uint64_t>(value.as_integer()), type.bytes));
  if (type.has_date()) {
    const DateTime date = value.as_datetime();
    if (type.kind == Type::Kind::datetime) return datetime_bytes(date);
    if (type.kind == Type::Kind::timestamp)
      return high_bytes_first(static_cast<std::uint64_t>(date.is_zero() ? 0 : date.to_epoch() / one_second), 4);
    const int packed = (date.year * 16 + date.month) * 32 + date.day;
    return as_latin1_weights(low_bytes_first(static_cast<std::uint64_t>(packed), 3));
  }
  if (!type.is_text()) return value.to_string();
  std::string weights = sort_key(value.as_text(), type.rules.collation);
  if (is_case_sensitive(type.rules.collation) || !has_known_hash(type)) return weights;
  if (max_bytes_per_character(type.charset()) == 1) return encode(weights, type.charset());
  std::string pairs;
  for (const char32_t weight : code_points(weights)) pairs += low_bytes_first(weight, 2);
  return pairs;
}

}  // namespace

Partitioner::Partitioner(Context& context, SchemaPtr schema) : schema_(std::move(schema)) {
  const Partitioning& partitioning = *schema_->partitioning;
  if (partitioning.expression)
    add_columns_read(function_.emplace(bind_stored(context, *partitioning.expression, schema_)), columns_);
  for (const std::string& name : partitioning.columns) {
    const std::optional<std::size_t> column = schema_->find_column(name);
    if (!column)
      fail(ErrorCode::no_partition_column, "Field '{}' in list of fields for partition function not found in table",
           name);
    columns_.push_back(*column);
  }
  if (partitioning.expression || !columns_.empty()) return;
  if (!schema_->has_primary_key()) fail(ErrorCode::no_partition_column, "PARTITION BY KEY () needs a primary key");
  for (const IndexPart& part : schema_->indexes.front().parts) columns_.push_back(part.column);
}

/// The function gives NULL for what it cannot take, whatever sql_mode says.
std::vector<Value> Partitioner::values_of(Context& context, std::span<const Value> row) const {
  std::vector<Value> values;
  if (!function_) {
    for (const std::size_t column : columns_) values.push_back(row[column]);
    return values;
  }
  Diagnostics outer = std::exchange(context.diagnostics(), {});
  const std::array rows{row.data()};
  const Value value = evaluate(*function_, {context, rows});
  values.push_back(value.is_null() ? value : cast(value, Type::integer(value.is_unsigned()), context));
  context.diagnostics() = std::move(outer);
  return values;
}

std::uint64_t Partitioner::key_hash(std::span<const Value> values) const {
  std::uint64_t hash = 1;
  std::uint64_t step = 4;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at].is_null()) {
      hash ^= hash << 1U | 1U;
      continue;
    }
    for (const char byte : hashed_bytes(values[at], schema_->columns[columns_[at]].type)) {
      hash ^= ((hash & 63U) + step) * static_cast<unsigned char>(byte) + (hash << 8U);
      step += 3;
    }
  }
  return static_cast<std::uint32_t>(hash);
}

std::size_t Partitioner::by_hash(std::uint64_t hash) const {
  const std::size_t count = schema_->partitioning->partitions.size();
  if (!schema_->partitioning->is_linear) return hash % count;
  const std::size_t mask = std::bit_ceil(count) - 1;
  return (hash & mask) < count ? hash & mask : hash & mask >> 1U;
}

std::optional<std::size_t> Partitioner::find(Context& context, std::span<const Value> row) const {
  const Partitioning& partitioning = *schema_->partitioning;
  const std::vector<Value> values = values_of(context, row);
  if (partitioning.method == sql::PartitionMethod::key) return by_hash(key_hash(values));
  if (partitioning.method == sql::PartitionMethod::hash) {
    const std::int64_t number = values[0].is_null() ? std::numeric_limits<std::int64_t>::min()
                                                    : static_cast<std::int64_t>(values[0].as_integer());
    const auto bits = static_cast<std::uint64_t>(number);
    return by_hash(number < 0 && !partitioning.is_linear ? 0 - bits : bits);
  }
  const Partition::Tuple own(values.begin(), values.end());
  const auto takes = [&](const Partition::Tuple& tuple) {
    const int order = compare_partition_values(own, tuple, context.conversion());
    return partitioning.method == sql::PartitionMethod::range ? order < 0 : order == 0;
  };
  for (std::size_t at = 0; at < partitioning.partitions.size(); ++at) {
    if (std::ranges::any_of(partitioning.partitions[at].values, takes)) return at;
  }
  return std::nullopt;
}

void Partitioner::check(Context& context, std::span<const Value> row, const PartitionSet& selected) const {
  const std::optional<std::size_t> partition = find(context, row);
  if (!partition)
    fail(ErrorCode::no_partition_for_value, "Table has no partition for value {}",
         function_ ? values_of(context, row)[0].to_string() : "from column_list");
  if (!selected.empty() && !selected[*partition])
    fail(ErrorCode::row_outside_partition_set, "Found a row not matching the given partition set");
}

PartitionSet Partitioner::select(std::span<const std::string> names) const {
  const Partitioning& partitioning = *schema_->partitioning;
  PartitionSet selected(names.empty() ? 0 : partitioning.partitions.size());
  for (const std::string& name : names) {
    const std::optional<std::size_t> partition = partitioning.find(name);
    if (!partition)
      fail(ErrorCode::unknown_partition, "Unknown partition '{}' in table '{}'", name, schema_->name.name);
    selected[*partition] = true;
  }
  for (const std::size_t column : columns_) {
    const Column& hashed = schema_->columns[column];
    if (!names.empty() && partitioning.method == sql::PartitionMethod::key && !has_known_hash(hashed.type))
      not_modelled(
          fmt::format("which KEY partition a value of {} goes to", describe_column(hashed, Collation::binary)));
  }
  return selected;
}

PartitionerPtr partitioner_of(Context& context, const SchemaPtr& schema) {
  return schema->partitioning ? std::make_shared<const Partitioner>(context, schema) : nullptr;
}

RowPartitions logged_partitions(Context& context, const SchemaPtr& schema, const Change& change) {
  const PartitionerPtr partitioner =
      context.server.policy.is_on(Rule::row_events_name_partitions) ? partitioner_of(context, schema) : nullptr;
  if (!partitioner) return {};
  const auto place = [&](const Row& row) {
    return static_cast<std::uint16_t>(row ? partitioner->find(context, {row.data(), row.size()}).value_or(0) : 0);
  };
  return {place(change.before), place(change.after)};
}

PartitionSet select_partitions(const PartitionerPtr& partitioner, std::span<const std::string> names) {
  if (!names.empty() && !partitioner)
    fail(ErrorCode::partition_clause_without_partitions, "PARTITION () clause on non partitioned table");
  return partitioner ? partitioner->select(names) : PartitionSet{};
}

int compare_partition_values(const Partition::Tuple& a, const Partition::Tuple& b, const Conversion& conversion) {
  const auto rank = [](const std::optional<Value>& value) { return !value ? 2 : value->is_null() ? 0 : 1; };
  for (std::size_t at = 0; at < a.size(); ++at) {
    if (rank(a[at]) != rank(b[at]) || !a[at]) return rank(a[at]) - rank(b[at]);
    if (const int order = a[at]->is_null() ? 0 : compare(*a[at], *b[at], conversion); order != 0) return order;
  }
  return 0;
}

void claim_partitions(Context& context, TableId table, bool locks_range) {
  if (context.store().has_other_user(context.session.id, table, locks_range))
    not_modelled("two open transactions in one partitioned table, one of which locks a range");
  std::vector<TableId>& scanned = context.transaction.scanned_partitions;
  if (locks_range && std::ranges::count(scanned, table) == 0) scanned.push_back(table);
}

}  // namespace replsim
