#pragma once

#include "model/exec/context.hpp"

/// Defining and changing a table's partitions.
namespace replsim {

/// For a table whose columns are settled.
PartitioningPtr define_partitioning(Context& context, const sql::PartitionScheme& scheme, const TableSchema& table);
/// Raises the server's error if the rest of the definition does not go with its partitions.
void check_partitioning(Context& context, const SchemaPtr& table);
/// ADD PARTITION and its kin.
void change_partitions(Context& context, Table& table, const sql::PartitionChange& change);

}  // namespace replsim
