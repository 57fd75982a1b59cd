#pragma once

#include <deque>
#include <functional>

#include "model/exec/query/annotations.hpp"
#include "sim/commands/audit/schema/extract.hpp"

/// A statement's syntax tree, arranged by query block and with the names and types that the model's binder gives it.
/// Proofs and made-up rows are both worked out from it.
namespace replsim::audit {

using sql::Expr;
using Expressions = std::vector<const Expr*>;

struct QueryBlock;

/// One table, view or derived table of a FROM clause. JSON_TABLE, a system table and a recursive query's own rows have
/// neither a table nor a query, and nothing is proved of their rows.
struct JoinedTable {
  std::string alias;
  const QueryBlock* block = nullptr;
  SchemaPtr table;                    // null for the other two kinds
  const sql::Query* query = nullptr;  // which they have
  std::vector<std::string> columns;
  bool is_optional = false;  // an outer join fills it with NULLs
  Expressions on;            // of that outer join, split at each AND
  bool is_lateral = false;
  bool is_system_table = false;
};

struct ColumnId {
  const JoinedTable* table = nullptr;
  std::size_t column = 0;

  auto operator<=>(const ColumnId&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 misreads it
  /// Null unless it is a base table's.
  const Column* definition() const { return table->table ? &table->table->columns[column] : nullptr; }
};

/// One SELECT, or the rows that an INSERT, UPDATE or DELETE works on.
struct QueryBlock {
  const QueryBlock* outer = nullptr;
  std::vector<const JoinedTable*> tables;
  Expressions conditions;  // of WHERE and the inner joins, split at each AND
  Expressions outputs;
  Expressions unproven;  // that must give the same everywhere, but that prove nothing: of nested joins, and JSON_TABLE
  std::vector<std::string> output_names;
  Expressions group;  // in these two, an alias or position is replaced by what it names
  Expressions order;
  const Expr* having = nullptr;
  const sql::Limit* limit = nullptr;
  bool is_distinct = false;
  bool rolls_up = false;
  bool is_grouped = false;  // by GROUP BY, or into one row by an aggregate

  Expressions expressions() const;
};

/// Where a statement's names are looked up.
struct Surroundings {
  const Extract& extract;
  std::string database;
  const Routine* routine = nullptr;
  const TableSchema* trigger_table = nullptr;
};

/// It points into the statement and the extract, which must outlive it.
class Outline {
 public:
  /// Throws Refusal.
  Outline(const sql::Statement& statement, Surroundings surroundings);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;
  ~Outline() = default;

  const Surroundings& surroundings() const { return surroundings_; }
  /// Of an INSERT, UPDATE or DELETE; any other statement's has no tables.
  const QueryBlock& root() const { return blocks_.front(); }
  const std::deque<QueryBlock>& blocks() const { return blocks_; }
  /// One for each SELECT of a UNION.
  const std::vector<const QueryBlock*>& blocks_of(const sql::Query& query) const { return queries_.at(&query); }
  /// The columns that the values of an INSERT go to.
  const std::vector<ColumnId>& inserted() const { return inserted_; }

  std::optional<ColumnId> column_of(const sql::ColumnRef& column) const;
  std::optional<ColumnId> column_of(const Expr& expression) const;
  /// Null where the binder passes the expression over, as it does DEFAULT.
  const Type* type_of(const Expr& expression) const;
  /// What an alias or position stands for; any other expression is itself.
  const Expr& meaning(const Expr& expression) const;
  /// Whether the test holds for the expression or any part of it, in its subqueries too.
  bool any_part(const Expr& expression, const std::function<bool(const Expr&)>& test) const;
  /// Likewise, for the whole statement.
  bool any_part(const std::function<bool(const Expr&)>& test) const;

 private:
  QueryBlock& add_block(const QueryBlock* outer);
  void add_statement(const sql::Statement& statement, QueryBlock& root);
  void add_insert(const sql::Insert& insert, QueryBlock& root);
  void add_rows(const sql::RowSelection& rows, QueryBlock& block);

  const std::vector<const QueryBlock*>& add_query(const sql::Query& query, const QueryBlock* outer);
  const QueryBlock& add_select(const sql::Query& query, const sql::Select& select, const QueryBlock* outer);
  void add_outputs(const sql::SelectItem& item, QueryBlock& block);
  void add_from(std::span<const sql::TableRef> from, QueryBlock& block);
  void add_nested_join(std::span<const sql::TableRef> from, QueryBlock& block);
  JoinedTable& add_table(const sql::TableRef* reference, std::string alias, QueryBlock& block);
  void add_subqueries(const Expr& expression, QueryBlock& block);
  const Expr& add_key(const Expr& key, QueryBlock& block);
  ColumnId id_of(Annotations::Column column) const { return {joined_.at(column.table), column.position}; }
  const Expr& add_equality(Annotations::Column left, Annotations::Column right, std::string_view source);
  Expr implied_column(Annotations::Column column, std::string_view source) const;
  bool any_part(const sql::Query& query, const std::function<bool(const Expr&)>& test) const;

  Surroundings surroundings_;
  Annotations annotations_;
  std::deque<QueryBlock> blocks_;
  std::deque<JoinedTable> tables_;
  std::deque<Expr> implied_;  // by * and USING
  std::map<const sql::Query*, std::vector<const QueryBlock*>> queries_;
  std::map<const sql::Select*, const QueryBlock*> selects_;
  std::map<const sql::TableRef*, const JoinedTable*> joined_;
  std::vector<ColumnId> inserted_;
  std::size_t depth_ = 0;
};

/// The statement's calls of stored functions that can change rows, through its views too.
std::vector<const sql::Call*> writing_calls(const Outline& outline);
/// Its arguments and operands, but not what is inside a subquery.
Expressions parts_of(const Expr& expression);
/// Null unless it calls that operator or built-in function.
const sql::Call* call_to(const Expr& expression, std::initializer_list<std::string_view> names);
/// The query of an INSERT ... SELECT, CREATE ... SELECT or SELECT, or null.
const sql::Query* query_of(const sql::Statement& statement);
const sql::CreateTable* create_table_in(const sql::Statement& statement);

}  // namespace replsim::audit
