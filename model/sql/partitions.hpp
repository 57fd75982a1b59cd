#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/sql/expression.hpp"

/// The syntax tree of partitioning.
namespace replsim::sql {

struct StoredExpr;

enum class PartitionMethod : std::uint8_t { range, list, hash, key };

struct PartitionDefinition {
  /// A value for each column, or one for the expression. None is MAXVALUE.
  using Tuple = std::vector<std::optional<Expr>>;
  std::string name;
  std::optional<PartitionMethod> values_are_for;  // RANGE for VALUES LESS THAN, and LIST for VALUES IN
  std::vector<Tuple> values;
};

/// PARTITION BY.
struct PartitionScheme {
  PartitionMethod method = PartitionMethod::range;
  bool is_linear = false;
  std::shared_ptr<const StoredExpr> expression;  // null for KEY and COLUMNS
  std::vector<std::string> columns;
  std::optional<std::uint32_t> count;
  std::vector<PartitionDefinition> partitions;
};

/// A clause of ALTER TABLE that works on some partitions, and stands alone.
struct PartitionChange {
  enum class Kind : std::uint8_t { add, drop, truncate, reorganize, coalesce, exchange, rebuild };
  Kind kind = Kind::add;
  std::vector<std::string> names;  // none for ALL
  std::vector<PartitionDefinition> partitions;
  std::uint32_t count = 0;
  ObjectName other_table;
};

}  // namespace replsim::sql
