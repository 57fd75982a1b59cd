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

}  // namespace

void mask_inserted_secrets(const sql::Statement& statement, Occurrence& occurrence) {
  const auto* insert = statement.as<sql::Insert>();
  const ExtractedTable* table =
      insert == nullptr ? nullptr : occurrence.extract.find_table(resolved(insert->table, occurrence.database));
  const auto is_secret = [](const Column& column) { return sql::is_named_like_secret(column.name); };
  if (table == nullptr || std::ranges::none_of(table->schema->columns, is_secret)) return;
  const Outline outline(statement, {occurrence.extract, occurrence.database});
  std::vector<std::string_view> secrets;
  for (std::size_t at = 0; at < outline.inserted().size(); ++at) {
    if (!is_secret(*outline.inserted()[at].definition())) continue;
    for (const std::vector<Expr>& row : insert->rows) {
      if (at < row.size()) add_literals(row[at], secrets);
    }
    for (const QueryBlock* select :
         insert->query ? outline.blocks_of(*insert->query) : std::vector<const QueryBlock*>{}) {
      if (at < select->outputs.size()) add_literals(*select->outputs[at], secrets);
    }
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
