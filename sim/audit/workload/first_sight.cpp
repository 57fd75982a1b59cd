#include "sim/audit/workload/first_sight.hpp"

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/sql/parse.hpp"

namespace replsim::audit {
namespace {

constexpr std::string_view why_reads_are_safe = "it changes nothing, so it is not logged";
constexpr std::string_view why_settings_are_safe = "it concerns its session, and later statements are judged with that";

Role role_of(const sql::Statement& statement, std::string_view shape) {
  if (statement.as<sql::Begin>() != nullptr) return Role::begins;
  if (const auto* end = statement.as<sql::EndTransaction>()) return end->chain ? Role::begins : Role::ends;
  if (statement.as<sql::Use>() != nullptr) return Role::uses;
  if (statement.as<sql::Set>() != nullptr && Sessions::follows(shape)) return Role::sets;
  if (const auto* prepare = statement.as<sql::Prepare>(); prepare != nullptr && prepare->text) return Role::prepares;
  if (const auto* lock = statement.as<sql::LockTables>(); lock != nullptr && !lock->items.empty())
    return Role::commits_implicitly;
  const auto* definition = statement.as<sql::DefinitionPtr>();
  return definition != nullptr && !(*definition)->concerns_temporary_tables() ? Role::commits_implicitly : Role::none;
}

template <typename... Nodes>
bool is_any(const sql::Statement& statement) {
  return ((statement.as<Nodes>() != nullptr) || ...);
}

/// For a statement that calls no stored function that writes.
std::string_view why_never_logged(const sql::Statement& statement, bool shows_executed_text) {
  if (is_any<sql::Empty, sql::SelectStatement, sql::Evaluate, sql::Show, sql::Signal, sql::GetDiagnostics>(statement))
    return why_reads_are_safe;
  if (is_any<sql::Set, sql::Use, sql::Begin, sql::EndTransaction, sql::Savepoint, sql::LockTables>(statement))
    return why_settings_are_safe;
  if (statement.as<sql::AdministrationPtr>() != nullptr) return "it administers the server, and is not logged";
  const auto* prepare = statement.as<sql::Prepare>();
  if (prepare != nullptr && prepare->text && prepare->text->as<sql::Literal>() == nullptr && !shows_executed_text)
    throw Refusal("the text that it prepares is not in the log");
  if (const auto* execute = statement.as<sql::Execute>(); execute != nullptr && execute->text)
    not_modelled("EXECUTE IMMEDIATE in an audit");
  return is_any<sql::Prepare, sql::Execute>(statement) ? "the statement that is prepared is audited by itself" : "";
}

bool is_known_function(const std::string& name, const sql::Dialect& dialect) {
  return find_function(name) != nullptr || sql::is_reserved(name, dialect) ||
         is_one_of(name, {"against", "any", "avg", "cast", "count", "dense_rank", "first_value", "group_concat", "lag",
                          "last_value", "lead", "max", "min", "ntile", "over", "rank", "row_number", "sum"});
}

/// A query that the model cannot run is harmless all the same, unless it may call a stored function.
bool plainly_only_reads(std::string_view text, const sql::Dialect& dialect, const Schema& schema) {
  const std::vector<sql::Token> tokens = sql::tokenize(text, dialect);
  if (is_one_of(tokens.front().text, {"show", "describe", "desc", "help"})) return true;
  if (same_word(tokens.front().text, "explain")) return !same_word(tokens[1].text, "analyze");
  if (!is_one_of(tokens.front().text, {"select", "with", "("})) return false;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const sql::Token& token = tokens[at];
    if (is_one_of(token.text, {"update", "delete"}) && !same_word(tokens[at - 1].text, "for")) return false;
    if (tokens[at + 1].text != "(" || (token.kind != sql::TokenKind::word && token.kind != sql::TokenKind::quoted_name))
      continue;
    const std::string name = lower(token.text);
    if (!is_known_function(name, dialect) || schema.has_function(name)) return false;
  }
  return true;
}

void take_extracts(Occurrence& occurrence, const sql::Statement& statement, Schemas& schemas) {
  occurrence.database = schemas.source.database_for(occurrence.circumstances.current_database, statement.mentions);
  occurrence.extract = schemas.source.extract(statement, occurrence.database);
  occurrence.writes_transactional = occurrence.extract.writes_transactional();
  if (!schemas.replica) return;
  schemas.replica->database_for(occurrence.database, statement.mentions);
  occurrence.on_replica = schemas.replica->extract(statement, occurrence.database);
}

bool note_unparsed(const Refusal& refusal, Occurrence& occurrence, Shape& shape, Schemas& schemas) {
  occurrence.problem = refusal.what();
  const sql::Dialect& dialect = occurrence.circumstances.settings->dialect;
  try {
    if (!refusal.is_syntax_error() && plainly_only_reads(occurrence.sql, dialect, schemas.source))
      shape.never_logged = why_reads_are_safe;
  } catch (const Refusal& unreadable) {
    occurrence.problem = unreadable.what();
  }
  const std::string database = schemas.source.database_for(occurrence.circumstances.current_database, {});
  return schemas.source.note_unreadable(
      occurrence.sql, database,
      fmt::format("{} ({}:{})", occurrence.problem, occurrence.place.file, occurrence.place.line));
}

}  // namespace

bool examine(Occurrence& occurrence, Shape& shape, Schemas& schemas, bool shows_executed_text) {
  const bool is_first = shape.occurrences.empty();
  sql::StatementPtr statement;
  try {
    statement = sql::parse_prepared(sql::Text::of(occurrence.sql), occurrence.circumstances.settings->dialect);
  } catch (const Refusal& refusal) {
    return note_unparsed(refusal, occurrence, shape, schemas) && is_first;
  }
  shape.role = role_of(*statement, shape.folded);
  try {
    take_extracts(occurrence, *statement, schemas);
    const Extract& extract = occurrence.extract;
    if (std::ranges::none_of(extract.functions,
                             [&extract](const auto& entry) { return extract.may_write(*entry.second); }))
      shape.never_logged = why_never_logged(*statement, shows_executed_text);
    if (!extract.missing.empty()) occurrence.problem = extract.missing.front();
  } catch (const Refusal& refusal) {
    occurrence.problem = refusal.what();
  }
  if (!shape.never_logged.empty()) occurrence.extract = {};
  if (statement->as<sql::DefinitionPtr>() == nullptr || !is_first || occurrence.database.empty()) return false;
  if (schemas.replica) schemas.replica->learn(statement, occurrence.database);
  return schemas.source.learn(statement, occurrence.database);
}

}  // namespace replsim::audit
