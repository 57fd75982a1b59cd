#pragma once

#include "model/exec/query/plan.hpp"

/// Making, changing and removing tables.
namespace replsim {

/// Nothing for an engine that the release lacks, unless NO_ENGINE_SUBSTITUTION makes that error 1286.
std::optional<Engine> available_engine(std::string_view name, const Settings& settings);
/// For a table that is not made LIKE another.
Engine engine_for(const sql::CreateTable& create, const Settings& settings);
/// Null if the table exists and the statement allows that. `query` is that of CREATE ... SELECT.
Table* create_table(Context& context, const sql::CreateTable& create, const QueryPlan* query);
/// Takes the table and its name away.
void remove_table(Context& context, TableId id);
void drop_tables(Context& context, const sql::DropTables& drop);
void rename_tables(Context& context, const sql::RenameTables& rename);
void rename_table(Context& context, TableId id, const ObjectName& to);
void truncate_table(Context& context, const sql::Truncate& truncate, const sql::Text& text);
Table& alter_table(Context& context, const sql::AlterTable& written, bool& is_prepared);

/// Raises 1050 if a table or view has the name, and 1049 if its database is missing.
void check_name_free(const Context& context, const ObjectName& name);
/// Writes the table anew with just those rows, which fit the schema. Its AUTO_INCREMENT counter stays.
void rewrite_table(Context& context, Table& table, const SchemaPtr& schema, std::span<const Row> rows);

/// Replaces the table's schema by a changed copy with the same columns and indexes.
template <typename Edit>
void edit_schema(Table& table, Edit edit) {
  TableSchema changed = table.schema();
  edit(changed);
  table.redefine(std::make_shared<const TableSchema>(std::move(changed)));
}

}  // namespace replsim
