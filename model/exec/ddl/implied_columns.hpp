#pragma once

#include "model/exec/ddl/table_draft.hpp"

/// The columns that a server adds to a table by itself.
namespace replsim {

/// Under sql_generate_invisible_primary_key, gives a new InnoDB table without a primary key the column my_row_id.
void add_generated_key(Context& context, Draft& draft);
/// Whether that has happened to the table.
bool has_added_key(const TableSchema& table, const sql::CreateTable& create);
/// Raises the server's error for a change that would leave a generated key in part.
void check_generated_key_change(const Context& context, const TableSchema& before, const sql::AlterTable& alter);

/// WITH SYSTEM VERSIONING, on the table or on a column.
bool asks_for_versioning(const sql::CreateTable& create);
/// Adds or removes row_start and row_end, puts row_end into each unique key, and makes a hidden column for each
/// expression in a key. The keys have their names.
void settle_implied_columns(Context& context, Draft& draft);

}  // namespace replsim
