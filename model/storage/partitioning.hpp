#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/sql/ddl.hpp"
#include "model/value/value.hpp"

namespace replsim {

struct Partition {
  /// A value for each column, or one for the expression. None is MAXVALUE.
  using Tuple = std::vector<std::optional<Value>>;
  std::string name;
  std::vector<Tuple> values;  // the one bound of a RANGE partition, or the members of a LIST partition
};

/// How a table's rows are shared out. They are stored together, and a row's partition is worked out when it is needed.
struct Partitioning {
  sql::PartitionMethod method = sql::PartitionMethod::range;
  bool is_linear = false;
  sql::StoredExprPtr expression;     // null for KEY and COLUMNS
  std::vector<std::string> columns;  // none for KEY (), which is the primary key's
  std::vector<Partition> partitions;

  bool has_values() const { return method == sql::PartitionMethod::range || method == sql::PartitionMethod::list; }
  std::optional<std::size_t> find(std::string_view name) const;
};
using PartitioningPtr = std::shared_ptr<const Partitioning>;

/// As in CREATE TABLE: PARTITION BY without its list, and one item of the list.
std::string describe_method(const Partitioning& partitioning);
std::string describe_partition(const Partitioning& partitioning, const Partition& partition);

/// Where a changed row was and is, by position. A row event that names them holds only rows that agree in both.
struct RowPartitions {
  std::uint16_t before = 0;
  std::uint16_t after = 0;
  bool operator==(const RowPartitions&) const = default;
};

}  // namespace replsim
