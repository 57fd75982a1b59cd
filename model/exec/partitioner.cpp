#include "model/exec/partitioner.hpp"

#include <bit>

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/query/binder.hpp"
#include "model/value/compare.hpp"
#include "model/value/packed.hpp"

namespace replsim {
namespace {

void add_columns_read(const Node& node, std::vector<std::size_t>& columns) {
  if (node.own_column() != nullptr) columns.push_back(node.own_column()->column);
  for (const Node& argument : node.arguments) add_columns_read(argument, columns);
}

/// The server's hash of the columns of PARTITION BY KEY. Each column is hashed as text in some collation.
class KeyHash {
 public:
  explicit KeyHash(const Policy& policy)
      : hashes_dates_as_text_(policy.is_on(Rule::key_partitions_hash_dates_as_text)) {}

  void add(const Value& value, const Type& type) {
    if (value.is_null()) {
      hash_ ^= hash_ << 1U | 1U;
    } else if (type.is_text()) {
      std::string text(value.as_text());
      if (type.kind == Type::Kind::fixed_text) text.resize(std::max<std::size_t>(text.size(), type.max_bytes()), ' ');
      add_text(type.rules.collation == Collation::utf8mb4_0900_bin ? trim_trailing_spaces(text) : text,
               type.rules.collation);
    } else if (type.is_temporal() && !(type.kind == Type::Kind::date && hashes_dates_as_text_)) {
      add_text(pack(value, type), Collation::binary);
    } else {
      add_text(decode(pack(value, type), Charset::latin1).value(), Collation::latin1_swedish_ci);
    }
  }

  std::uint32_t value() const { return static_cast<std::uint32_t>(hash_); }

 private:
  void add_byte(unsigned byte) {
    hash_ ^= ((hash_ & 63U) + step_) * (byte & 0xFFU) + (hash_ << 8U);
    step_ += 3;
  }

  void add_text(std::string_view text, Collation collation) {
    using enum Collation;
    if (!has_known_hash(collation)) not_modelled(fmt::format("KEY partitions over text in {}", name_of(collation)));
    if (collation >= utf8mb4_0900_ai_ci && collation <= utf8mb4_0900_as_cs) return add_by_fnv(weights(text, collation));
    const bool is_general = collation == utf8mb3_general_ci || collation == utf8mb4_general_ci;
    const bool is_uca = !is_general && is_unicode(charset_of(collation)) && !is_case_sensitive(collation);
    for (const unsigned weight : significant_weights(text, collation)) {
      if (is_uca) add_byte(weight >> 8U);
      add_byte(weight);
      if (is_general) add_byte(weight >> 8U);
    }
  }

  /// FNV-1a, a weight at a time.
  void add_by_fnv(const Weights& all) {
    hash_ ^= 14695981039346656037U;
    for (const char16_t weight : all) hash_ = (hash_ ^ weight) * 1099511628211U;
  }

  bool hashes_dates_as_text_;
  std::uint64_t hash_ = 1;
  std::uint64_t step_ = 4;
};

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
  const MutedDiagnostics muted(context.diagnostics());
  const std::array rows{row.data()};
  const Value value = evaluate(*function_, {context, rows});
  values.push_back(value.is_null() ? value : cast(value, Type::integer(value.is_unsigned()), context));
  return values;
}

std::uint64_t Partitioner::key_hash(std::span<const Value> values, const Policy& policy) const {
  KeyHash hash(policy);
  for (std::size_t at = 0; at < values.size(); ++at) hash.add(values[at], schema_->columns[columns_[at]].type);
  return hash.value();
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
  if (partitioning.method == sql::PartitionMethod::key) return by_hash(key_hash(values, context.server.policy));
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
