#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/exec/bound_expression.hpp"
#include "model/policy/policy.hpp"
#include "model/storage/schema.hpp"

namespace replsim {

struct Change;

/// Some of a table's partitions, by position. Empty means all.
using PartitionSet = std::vector<bool>;

/// Works out which partition a row belongs in.
class Partitioner {
 public:
  /// The table is partitioned.
  Partitioner(Context& context, SchemaPtr schema);

  /// Nothing if no partition takes the row.
  std::optional<std::size_t> find(Context& context, std::span<const Value> row) const;
  /// Raises 1526 if none does, and 1748 if it is not one of those.
  void check(Context& context, std::span<const Value> row, const PartitionSet& selected) const;
  /// Raises the server's error for a name that the table lacks.
  PartitionSet select(std::span<const std::string> names) const;
  const std::vector<std::size_t>& columns() const { return columns_; }
  /// Of the expression, if there is one.
  const std::optional<Node>& function() const { return function_; }

 private:
  std::vector<Value> values_of(Context& context, std::span<const Value> row) const;
  std::uint64_t key_hash(std::span<const Value> values, const Policy& policy) const;
  std::size_t by_hash(std::uint64_t hash) const;

  SchemaPtr schema_;
  std::optional<Node> function_;
  std::vector<std::size_t> columns_;  // that it reads
};
using PartitionerPtr = std::shared_ptr<const Partitioner>;

/// Null unless the table is partitioned.
PartitionerPtr partitioner_of(Context& context, const SchemaPtr& schema);
/// As `Partitioner::select`, for a table that may have no partitions.
PartitionSet select_partitions(const PartitionerPtr& partitioner, std::span<const std::string> names);
/// Zero in a release whose row events name no partitions.
RowPartitions logged_partitions(Context& context, const SchemaPtr& schema, const Change& change);
/// NULL is below every value, and MAXVALUE above.
int compare_partition_values(const Partition::Tuple& a, const Partition::Tuple& b, const Conversion& conversion);
/// Records that the transaction locks a range in a partitioned table, if `locks_range`. InnoDB keeps gap locks per
/// partition and the model does not, so this throws Refusal if two open transactions use the table and either of them
/// locks a range.
void claim_partitions(Context& context, TableId table, bool locks_range);

}  // namespace replsim
