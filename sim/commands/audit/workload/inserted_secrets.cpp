#include "sim/commands/audit/workload/inserted_secrets.hpp"

#include "model/sql/scanner.hpp"
#include "model/sql/secrets.hpp"
#include "sim/commands/audit/proof/resolved_statement.hpp"

namespace replsim::audit {
namespace {

void add_literals(const Expr& value, std::vector<std::string_view>& literals) {
  const auto* literal = value.as<sql::Literal>();
  if (literal != nullptr && literal->kind == sql::Literal::Kind::string && !literal->text.starts_with("***"))
    literals.push_back(value.source);
  for (const Expr* part : parts_of(value)) add_literals(*part, literals);
}

/// After a *, any item may be the one that gives that column.
void add_literals(const sql::Query& query, std::size_t column, std::vector<std::string_view>& secrets) {
  if (const auto* operation = std::get_if<sql::SetOperation>(&query.body)) {
    add_literals(*operation->left, column, secrets);
    return add_literals(*operation->right, column, secrets);
  }
  const std::vector<sql::SelectItem>& items = std::get<sql::Select>(query.body).items;
  bool follows_star = false;
  for (std::size_t at = 0; at < items.size() && at <= column; ++at) {
    if (at == column || follows_star) add_literals(items[at].expression, secrets);
    follows_star |= items[at].expression.as<sql::Star>() != nullptr;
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
  const auto start_of = [](std::string_view secret) { return secret.data(); };
  std::ranges::sort(secrets, {}, start_of);
  secrets.erase(std::unique(secrets.begin(), secrets.end(), [&](auto a, auto b) { return start_of(a) == start_of(b); }),
                secrets.end());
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
