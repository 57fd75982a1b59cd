#include "sim/commands/audit/workload/digest_analysis.hpp"

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/sql/parse.hpp"
#include "sim/commands/audit/workload/inserted_secrets.hpp"
#include "sim/commands/audit/workload/parse_logged.hpp"

namespace replsim::audit {
namespace {

constexpr std::string_view why_reads_are_safe = "it changes nothing, so it is not logged";
constexpr std::string_view why_settings_are_safe =
    "it only changes its session, and later statements are audited with that change";

Role role_of(const sql::Statement& statement, std::string_view digest) {
  if (statement.as<sql::Begin>() != nullptr) return Role::begins;
  if (const auto* end = statement.as<sql::EndTransaction>()) return end->chain ? Role::begins : Role::ends;
  if (const auto* xa = statement.as<sql::Xa>();
      xa != nullptr && xa->verb != sql::Xa::Verb::end && xa->verb != sql::Xa::Verb::recover)
    return xa->verb == sql::Xa::Verb::start ? Role::begins : Role::ends;
  if (statement.as<sql::Use>() != nullptr) return Role::uses;
  if (statement.as<sql::Set>() != nullptr)
    return names_logging_setting(lower(digest)) ? Role::sets_settings : Role::sets_variables;
  if (statement.as<sql::Prepare>() != nullptr || statement.as<sql::Execute>() != nullptr) return Role::prepares;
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
  // Where an entry has lost its header, its statement is joined to the one before.
  const auto starts_change = [text](const sql::Token& token) {
    return is_one_of(token.text, {"insert", "replace", "update", "delete", "call"}) &&
           token.text.data() != text.data() && *std::prev(token.text.data()) == '\n';
  };
  if (std::ranges::any_of(tokens, starts_change)) return false;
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

TransactionState transaction_after(const sql::Statement& statement, const Occurrence& occurrence) {
  const Circumstances& before = occurrence.circumstances;
  if (const auto* call = statement.as<sql::CallProcedure>()) {
    const TransactionStates states =
        follow_transaction(occurrence.extract.procedure(call->name, occurrence.database), occurrence.extract,
                           before.transaction, before.settings->autocommit)
            .at_end;
    return states.empty() ? before.transaction : states.members().back();
  }
  return before.in_transaction() && occurrence.extract.writes_transactional() ? TransactionState::has_written
                                                                              : before.transaction;
}

/// What the triggers and routines that it runs may do to its session.
void note_programs(const Extract& extract, StatementDigest& digest) {
  std::vector<RoutinePtr> programs;
  for (const auto* routines : {&extract.functions, &extract.procedures}) {
    for (const auto& entry : *routines) programs.push_back(entry.second);
  }
  for (const auto& entry : extract.tables) {
    for (const Trigger& trigger : entry.second.schema->triggers) programs.push_back(trigger.routine);
  }
  for (const RoutinePtr& program : programs) {
    add_variable_use(program->text.view, digest.variables);
    for (const sql::Instruction& instruction : program->body->code) {
      if (!instruction.statement) continue;
      digest.variables.may_assign_any |= instruction.statement->as<sql::Execute>() != nullptr;
      if (const std::string_view text = instruction.statement->text.view; sets_logging_setting(*instruction.statement))
        digest.unfollowed_sets.append(text).append("\n");
    }
  }
}

void note_tables(const sql::Statement& statement, const Extract& extract, StatementDigest& digest) {
  const auto* definition = statement.as<sql::DefinitionPtr>();
  digest.creates_temporary_table = definition != nullptr && (*definition)->concerns_temporary_tables() &&
                                   std::holds_alternative<sql::CreateTable>((*definition)->node);
  digest.reads_table = !statement.mentions.tables.empty();
  digest.reads_transactional_table =
      statement.as<sql::CallProcedure>() == nullptr &&
      std::ranges::any_of(extract.tables, [](const auto& entry) { return entry.second.schema->is_transactional(); });
}

void take_extracts(Occurrence& occurrence, const sql::Statement& statement, Schemas& schemas) {
  occurrence.database = schemas.source.database_for(occurrence.circumstances.current_database, statement.mentions);
  occurrence.extract = schemas.source.extract(statement, occurrence.database);
  occurrence.transaction_after = transaction_after(statement, occurrence);
  if (!schemas.replica) return;
  schemas.replica->database_for(occurrence.database, statement.mentions);
  occurrence.on_replica = schemas.replica->extract(statement, occurrence.database);
}

bool note_unparsed(const Refusal& refusal, Occurrence& occurrence, StatementDigest& digest, Schemas& schemas) {
  occurrence.problem = refusal.what();
  if (digest.folded.starts_with("set") || digest.folded.starts_with("/*!")) digest.unfollowed_sets = occurrence.sql;
  const sql::Dialect& dialect = occurrence.circumstances.settings->dialect;
  try {
    if (!refusal.is_syntax_error() && plainly_only_reads(occurrence.sql, dialect, schemas.source))
      digest.never_logged = why_reads_are_safe;
  } catch (const Refusal& unreadable) {
    occurrence.problem = unreadable.what();
  }
  const std::string database = schemas.source.database_for(occurrence.circumstances.current_database, {});
  return schemas.source.note_unreadable(
      occurrence.sql, database,
      fmt::format("{} ({}:{})", occurrence.problem, occurrence.place.file, occurrence.place.line));
}

}  // namespace

bool examine(Occurrence& occurrence, StatementDigest& digest, Schemas& schemas, LogKind log) {
  const bool is_first = digest.occurrences.empty();
  if (is_first) add_variable_use(occurrence.sql, digest.variables);
  sql::StatementPtr statement;
  try {
    statement = parse_logged(sql::Text::of(occurrence.sql), occurrence.circumstances.settings->dialect);
  } catch (const Refusal& refusal) {
    return note_unparsed(refusal, occurrence, digest, schemas) && is_first;
  }
  digest.role = role_of(*statement, digest.folded);
  try {
    take_extracts(occurrence, *statement, schemas);
    const Extract& extract = occurrence.extract;
    if (std::ranges::none_of(extract.functions,
                             [&extract](const auto& entry) { return extract.may_write(*entry.second); }))
      digest.never_logged = why_never_logged(*statement, shows_executed_text(log));
    if (!extract.missing.empty()) occurrence.problem = extract.missing.front();
    note_programs(extract, digest);
    note_tables(*statement, extract, digest);
    mask_inserted_secrets(*statement, occurrence);
  } catch (const Refusal& refusal) {
    digest.variables.may_assign_any = true;
    occurrence.problem = refusal.what();
  }
  // A stored function may fail or assign variables, and the SET cannot be run without it.
  if (digest.role == Role::sets_variables && (!occurrence.extract.functions.empty() || !occurrence.problem.empty()))
    digest.role = Role::none;
  if (!digest.never_logged.empty()) occurrence.extract = {};
  if (statement->as<sql::DefinitionPtr>() == nullptr || occurrence.database.empty()) return false;
  if (occurrence.circumstances.has_failed || std::exchange(digest.is_learnt, true)) return false;
  if (schemas.replica) schemas.replica->learn(statement, occurrence.database, occurrence.place);
  return schemas.source.learn(statement, occurrence.database, occurrence.place);
}

}  // namespace replsim::audit
