#include "sim/commands/audit/workload/inserted_secrets.hpp"

#include "model/sql/scanner.hpp"
#include "model/sql/secrets.hpp"
#include "sim/commands/audit/proof/resolved_statement.hpp"

namespace replsim::audit {
namespace {

using Secrets = std::vector<std::string_view>;

/// Stands for every column of a query.
constexpr std::size_t any_column = ~std::size_t{0};

void add_literals(const sql::Query& query, std::size_t column, Secrets& secrets);

/// Returns whether the value also reads a column.
bool add_literals(const Expr& value, Secrets& secrets) {
  const auto* literal = value.as<sql::Literal>();
  if (literal != nullptr && literal->kind == sql::Literal::Kind::string && !literal->text.starts_with("***"))
    secrets.push_back(value.source);
  if (const auto* subquery = value.as<sql::Subquery>()) add_literals(*subquery->query, any_column, secrets);
  bool reads_column = value.as<sql::ColumnRef>() != nullptr || value.as<sql::Star>() != nullptr;
  for (const Expr* part : parts_of(value)) reads_column |= add_literals(*part, secrets);
  return reads_column;
}

/// After a *, any item may be the one that gives that column. An item that reads a column may read any of a derived
/// table.
void add_literals(const sql::Query& query, std::size_t column, Secrets& secrets) {
  if (const auto* operation = std::get_if<sql::SetOperation>(&query.body)) {
    add_literals(*operation->left, column, secrets);
    return add_literals(*operation->right, column, secrets);
  }
  const auto& select = std::get<sql::Select>(query.body);
  bool may_be_any = column == any_column;
  bool reads_column = false;
  for (std::size_t at = 0; at < select.items.size() && at <= column; ++at) {
    may_be_any |= select.items[at].expression.as<sql::Star>() != nullptr;
    if (at == column || may_be_any) reads_column |= add_literals(select.items[at].expression, secrets);
  }
  for (const sql::TableRef& table : select.from) {
    if (reads_column && table.derived) add_literals(*table.derived, any_column, secrets);
  }
}

/// From the text alone, since a statement that cannot be resolved has secrets too.
std::vector<std::string> inserted_columns(const sql::Insert& insert, const TableSchema& table) {
  if (insert.columns && !insert.columns->empty()) return *insert.columns;
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (!column.invisible) names.push_back(column.name);
  }
  return names;
}

}  // namespace

void mask_inserted_secrets(const sql::Statement& statement, Occurrence& occurrence) {
  const auto* insert = statement.as<sql::Insert>();
  const ExtractedTable* table =
      insert == nullptr ? nullptr : occurrence.extract.find_table(resolved(insert->table, occurrence.database));
  const auto is_secret = [](const Column& column) { return sql::is_named_like_secret(column.name); };
  if (table == nullptr || std::ranges::none_of(table->schema->columns, is_secret)) return;
  std::vector<std::string_view> secrets;
  const std::vector<std::string> columns = inserted_columns(*insert, *table->schema);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (!sql::is_named_like_secret(columns[at])) continue;
    for (const std::vector<Expr>& row : insert->rows) {
      if (at < row.size()) add_literals(row[at], secrets);
    }
    if (insert->query) add_literals(*insert->query, at, secrets);
  }
  std::ranges::sort(secrets, {}, [](std::string_view secret) { return secret.data(); });
  occurrence.sql = sql::mask_secrets(statement.text.view, secrets);
}

void mask_unresolved_insert(const Schema& schema, Occurrence& occurrence) {
  constexpr std::size_t words_up_to_table = 8;
  const std::vector<sql::Lexeme> lexemes = sql::scan_code(occurrence.sql);
  const auto opening = std::span(lexemes).first(std::min(lexemes.size(), words_up_to_table));
  const auto has_secrets = [&schema](const sql::Lexeme& word) { return schema.has_secret_column(word.bare()); };
  if (opening.empty() || !opening.front().is_any({"insert", "replace"}) || std::ranges::none_of(opening, has_secrets))
    return;
  std::vector<std::string_view> strings;
  for (const sql::Lexeme& lexeme : lexemes) {
    if (lexeme.kind == sql::Lexeme::Kind::string) strings.push_back(lexeme.text);
  }
  occurrence.sql = sql::mask_secrets(occurrence.sql, strings);
}

}  // namespace replsim::audit
