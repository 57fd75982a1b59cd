// What each statement of a workload does to its session, and so to the verdicts on those that follow it.

#include "model/base/text.hpp"
#include "model/sql/parse.hpp"
#include "sim/commands/audit/workload/workload.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t most_prepared_statements = 1000;

}  // namespace

/// `occurrence` is null for a statement that is never logged.
void Workload::follow_transaction(const StatementDigest& digest, const Occurrence* occurrence, std::uint64_t line,
                                  LoggedSession& session) {
  using enum TransactionState;
  const TransactionState before = session.transaction(*session.settings);
  const TransactionState after = occurrence == nullptr ? before : occurrence->transaction_after;
  if (after < before) session.end_transaction();
  session.has_begun |= after != none && (session.settings->autocommit || digest.reads_transactional_table);
  session.may_have_temporary_table |= digest.creates_temporary_table;
  if (after == has_written && session.transactional_write == 0) session.transactional_write = line;
  // A statement uses up SET TRANSACTION if it reaches a table.
  const bool is_alone = after == none && (occurrence != nullptr || digest.reads_table);
  const bool begins_anew = digest.role == Role::begins && (session.has_begun || session.transactional_write != 0);
  if (is_alone || begins_anew || digest.role == Role::ends || digest.role == Role::commits_implicitly)
    session.end_transaction();
  if (digest.role == Role::begins) session.has_begun = true;
}

void Workload::follow_variables(const StatementDigest& digest, const LoggedStatement& logged, LoggedSession& session) {
  Sessions& sessions = sessions_of(logged.connection.log);
  const SettingsState before = sessions.state_of(session);
  if (digest.role == Role::sets_settings) follow_set(logged, digest.variables, session);
  if (!digest.unfollowed_sets.empty()) sessions.forget_named(session, digest.unfollowed_sets);
  if (digest.variables.assigned.empty() && !digest.variables.may_assign_any) return;
  if (digest.role == Role::sets_settings || digest.role == Role::sets_variables) {
    session.variables.record_set(logged.sql, digest.variables, before);
  } else {
    session.variables.forget(digest.variables);
  }
}

void Workload::follow_set(const LoggedStatement& logged, const VariableUse& use, LoggedSession& session) {
  Sessions& sessions = sessions_of(logged.connection.log);
  try {
    sessions.set(session, logged.sql, use, logged.success == LoggedStatement::Success::doubtful);
  } catch (const Refusal&) {
    note(logged.line, "this SET is not modelled, so the settings that it names are not known after it");
    sessions.forget_named(session, logged.sql);
  }
}

/// For USE, PREPARE and EXECUTE, whose digests do not have all that matters of them.
void Workload::follow_text(Role role, const LoggedStatement& logged, LoggedSession& session) {
  if (role != Role::uses && (role != Role::prepares || shows_executed_text(logged.connection.log.kind))) return;
  sql::StatementPtr parsed;
  try {
    parsed = sql::parse(sql::Text::of(std::string(logged.sql)), session.settings->dialect);
  } catch (const Refusal&) {
    ++take_damaged(logged, "(session)", "this changes its session, and cannot be read").runs;
    return;
  }
  if (const auto* use = parsed->as<sql::Use>()) session.database = use->database;
  follow_prepared(*parsed, logged, session);
}

/// The text is counted once, where it is prepared. It is judged there, and again wherever it is executed.
void Workload::follow_prepared(const sql::Statement& statement, const LoggedStatement& logged, LoggedSession& session) {
  if (const auto* prepare = statement.as<sql::Prepare>()) {
    session.prepared.erase(lower(prepare->name));
    const auto* text = prepare->text ? prepare->text->as<sql::Literal>() : nullptr;
    if (text == nullptr) return;
    const Folded folded = folder_.fold(text->text, session.settings->dialect);
    StatementDigest& digest = digest_of(folded.digest, text->text, session.settings->dialect);
    if (keeps_variants_) keep_variant(digest, {text->text, logged.line, logged.connection}, session);
    if (digest.never_logged.empty())
      occurrence_of(digest, {text->text, logged.line, logged.connection}, session, *session.settings, folded.traits);
    ++digest.runs;
    ++file().statements;
    // A server does not prepare these, and one that executed itself would never end.
    if (digest.role != Role::prepares && session.prepared.size() < most_prepared_statements)
      session.prepared[lower(prepare->name)] = text->text;
  } else if (const auto* execute = statement.as<sql::Execute>(); execute != nullptr && !execute->text) {
    const auto prepared = session.prepared.find(lower(execute->name));
    if (prepared == session.prepared.end()) {
      ++take_damaged(logged, "execute " + lower(execute->name), "the text that it executes is not in the log").runs;
      session.variables.forget({.may_assign_any = true});
      return;
    }
    const std::string text = prepared->second;
    take({text, logged.line, logged.connection}, folder_.fold(text, session.settings->dialect), session);
  }
}

}  // namespace replsim::audit
