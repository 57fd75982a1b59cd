#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// A table's definition while CREATE or ALTER works on it. Keys name their columns, so columns can come and go.
struct Draft {
  struct Key {
    sql::KeyDefinition definition;
    bool implied = false;
  };

  static Draft of(const TableSchema& schema);

  TableSchema table;  // all but its indexes and foreign keys
  std::vector<Key> keys;
  std::vector<sql::ForeignKeyDefinition> foreign_keys;
  std::optional<sql::PartitionScheme> partitioning;  // to replace the table's
  bool is_versioned = false;

  /// Adds keys, foreign keys and checks, naming those that have no name as the server does.
  void add(const sql::Constraints& constraints, const Context& context);
  void add_column(Column column, std::size_t position);
};

/// The statement without the clauses that IF EXISTS and IF NOT EXISTS pass over.
sql::AlterTable applicable_clauses(const sql::AlterTable& alter, const TableSchema& schema);
/// The definition as the clauses of the statement leave it.
Draft altered_draft(Context& context, const TableSchema& schema, const sql::AlterTable& alter);

Column define_column(Context& context, const sql::ColumnDefinition& written, const TableSchema& table);
/// Null leaves the column with no default of its own.
void set_default(Context& context, Column& column, const sql::StoredExprPtr& value);

/// Raises the server's error if the definition does not hold together.
SchemaPtr finish_draft(Context& context, Draft draft);
void check_required_primary_key(const Context& context, const TableSchema& table);

/// Whether REFERENCES in the definition of a column makes a foreign key. An applier does as the source's release did.
bool keeps_inline_references(const Context& context);

}  // namespace replsim
