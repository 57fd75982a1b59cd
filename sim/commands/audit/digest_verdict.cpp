#include "sim/commands/audit/digest_verdict.hpp"

#include "model/sql/parse.hpp"
#include "sim/commands/audit/assessment.hpp"
#include "sim/commands/audit/proof/rewrite.hpp"
#include "sim/commands/audit/upgrade/upgrade.hpp"
#include "sim/commands/audit/workload/parse_logged.hpp"

namespace replsim::audit {
namespace {

Judgement judge(const StatementDigest& digest, const Occurrence& occurrence, const Setup& setup, Effort effort) {
  const bool is_readable = occurrence.problem.empty();
  if (!is_readable && digest.never_logged.empty()) return {.why = occurrence.problem, .is_covered = false};
  try {
    const sql::StatementPtr statement =
        is_readable ? parse_logged(sql::Text::of(occurrence.sql), dialect_of(occurrence, setup)) : nullptr;
    if (!digest.never_logged.empty()) return {Safety::safe, std::string(digest.never_logged)};
    return assess(*statement, occurrence, setup, effort).judgement;
  } catch (const Refusal& refusal) {
    // It was read under the audited release, so this is another, in which a name of it may be a reserved word.
    const Condition error = refusal.is_syntax_error() ? Condition{ErrorCode::parse_error, refusal.what()} : Condition{};
    return {.why = refusal.what(), .is_covered = false, .error = error};
  }
}

std::optional<Rewrite> find_rewrite(const Occurrence& occurrence, const Setup& setup) {
  const sql::Dialect dialect = dialect_of(occurrence, setup);
  const sql::StatementPtr original = parse_logged(sql::Text::of(occurrence.sql), dialect);
  const Argument argument = assess(*original, occurrence, setup, Effort::proof).argument;
  std::vector<TextRewrite> text_rewrites = argument.quieting;
  for (const NondeterminismRisk& risk : argument.risks) {
    if (risk.text_rewrite) text_rewrites.push_back(*risk.text_rewrite);
  }
  const std::optional<Rewritten> text = rewritten(original->text.view, text_rewrites, dialect);
  if (!text && !argument.has(NondeterminismRisk::Kind::interleaved_ids)) return std::nullopt;
  const sql::StatementPtr changed = text ? parse_logged(sql::Text::of(text->sql), dialect) : original;
  Assessment again = assess(*changed, occurrence, setup, Effort::proof);
  Rewrite rewrite{text && !text->preparation.empty() ? text->preparation + ";\n" + text->sql
                                                     : std::string(changed->text.view)};
  if (again.argument.has(NondeterminismRisk::Kind::interleaved_ids)) {
    rewrite.needs = "innodb_autoinc_lock_mode=1";
    again = assess(*changed, occurrence, setup.with(rewrite.needs), Effort::proof);
  }
  rewrite.warns = !again.judgement.warned.empty();
  const bool is_better = again.judgement.safety == Safety::safe && (!argument.risks.empty() || !rewrite.warns);
  return is_better ? std::optional(rewrite) : std::nullopt;
}

}  // namespace

Judgement judge_on_other_release(StatementDigest digest, const Setup& setup) {
  std::map<const SessionSettings*, SessionSettings> accepted;
  for (Occurrence& occurrence : digest.occurrences) {
    const SessionSettings*& settings = occurrence.circumstances.settings;
    if (settings == nullptr) continue;
    if (!accepted.contains(settings)) accepted.emplace(settings, settings_accepted_by(setup, *settings));
    settings = &accepted.at(settings);
  }
  return judge(digest, setup);
}

Judgement judge(const StatementDigest& digest, const Setup& setup) {
  Judgement worst;
  for (const Occurrence& occurrence : digest.occurrences) {
    Judgement one =
        judge(digest, occurrence, setup, worst.safety == Safety::diverges ? Effort::proof : Effort::proof_or_witness);
    one.sql = occurrence.sql;
    one.place = occurrence.place;
    keep_worse(worst, std::move(one));
  }
  return worst;
}

std::optional<Rewrite> find_rewrite(const StatementDigest& digest, const Judgement& judgement, const Setup& setup) {
  const auto occurrence = std::ranges::find_if(digest.occurrences, [&judgement](const Occurrence& one) {
    return one.place.line == judgement.place.line && one.sql == judgement.sql;
  });
  if (!judgement.is_covered || !digest.never_logged.empty() ||
      (judgement.safety == Safety::safe && judgement.warned.empty()))
    return std::nullopt;
  try {
    return find_rewrite(*occurrence, setup);
  } catch (const Refusal&) {
    return std::nullopt;  // the rewrite does not fit where it was put
  }
}

}  // namespace replsim::audit
