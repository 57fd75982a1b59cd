#pragma once

#include "sim/commands/audit/schema/schema.hpp"
#include "sim/commands/audit/workload/statement_digest.hpp"

/// Only the schema tells which column a value of an INSERT is for, where that has no list of them or has a SELECT.
namespace replsim::audit {

/// Masks the values for columns that are named like secrets. The occurrence has its extract.
void mask_inserted_secrets(const sql::Statement& statement, Occurrence& occurrence);
/// For a statement that could not be resolved: masks all its strings, if it inserts into a table with such a column.
void mask_unresolved_insert(const Schema& schema, Occurrence& occurrence);

}  // namespace replsim::audit
