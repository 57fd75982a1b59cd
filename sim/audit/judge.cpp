#include "sim/audit/judge.hpp"

#include "model/sql/parse.hpp"
#include "sim/audit/assessment.hpp"
#include "sim/audit/proof/rewrite.hpp"
#include "sim/audit/upgrade/upgrade.hpp"

namespace replsim::audit {
namespace {

Judgement judge(const Shape& shape, const Occurrence& occurrence, const Setup& setup, Effort effort) {
  const bool is_readable = occurrence.problem.empty();
  if (!is_readable && shape.never_logged.empty()) return {.why = occurrence.problem, .is_covered = false};
  try {
    const sql::StatementPtr statement =
        is_readable ? sql::parse_prepared(sql::Text::of(occurrence.sql), dialect_of(occurrence, setup)) : nullptr;
    if (!shape.never_logged.empty()) return {Safety::safe, std::string(shape.never_logged)};
    return assess(*statement, occurrence, setup, effort).judgement;
  } catch (const Refusal& refusal) {
    // It was read under the audited release, so this is another, in which a name of it may be a reserved word.
    const Condition error = refusal.is_syntax_error() ? Condition{ErrorCode::parse_error, refusal.what()} : Condition{};
    return {.why = refusal.what(), .is_covered = false, .error = error};
  }
}

std::optional<Rewrite> find_rewrite(const Occurrence& occurrence, const Setup& setup) {
  const sql::Dialect dialect = dialect_of(occurrence, setup);
  const sql::StatementPtr original = sql::parse_prepared(sql::Text::of(occurrence.sql), dialect);
  const Argument argument = assess(*original, occurrence, setup, Effort::proof).argument;
  std::vector<Mend> mends = argument.quieting;
  for (const Doubt& doubt : argument.doubts) {
    if (doubt.mend) mends.push_back(*doubt.mend);
  }
  const std::optional<Mended> text = mended(original->text.view, mends, dialect);
  if (!text && !argument.has(Doubt::Kind::interleaved_ids)) return std::nullopt;
  const sql::StatementPtr changed = text ? sql::parse_prepared(sql::Text::of(text->sql), dialect) : original;
  Assessment again = assess(*changed, occurrence, setup, Effort::proof);
  Rewrite rewrite{text && !text->preparation.empty() ? text->preparation + ";\n" + text->sql
                                                     : std::string(changed->text.view)};
  if (again.argument.has(Doubt::Kind::interleaved_ids)) {
    rewrite.needs = "innodb_autoinc_lock_mode=1";
    again = assess(*changed, occurrence, setup.with(rewrite.needs), Effort::proof);
  }
  rewrite.warns = !again.judgement.warned.empty();
  const bool is_better = again.judgement.safety == Safety::safe && (!argument.doubts.empty() || !rewrite.warns);
  return is_better ? std::optional(rewrite) : std::nullopt;
}

}  // namespace

Judgement judge_on_other_release(Shape shape, const Setup& setup) {
  std::map<const SessionSettings*, SessionSettings> accepted;
  for (Occurrence& occurrence : shape.occurrences) {
    const SessionSettings*& settings = occurrence.circumstances.settings;
    if (settings == nullptr) continue;
    if (!accepted.contains(settings)) accepted.emplace(settings, settings_accepted_by(setup, *settings));
    settings = &accepted.at(settings);
  }
  return judge(shape, setup);
}

Judgement judge(const Shape& shape, const Setup& setup) {
  Judgement worst;
  for (const Occurrence& occurrence : shape.occurrences) {
    Judgement one =
        judge(shape, occurrence, setup, worst.safety == Safety::diverges ? Effort::proof : Effort::proof_or_witness);
    one.sql = occurrence.sql;
    one.place = occurrence.place;
    keep_worse(worst, std::move(one));
  }
  return worst;
}

std::optional<Rewrite> find_rewrite(const Shape& shape, const Judgement& judgement, const Setup& setup) {
  const auto occurrence = std::ranges::find_if(shape.occurrences, [&judgement](const Occurrence& one) {
    return one.place.line == judgement.place.line && one.sql == judgement.sql;
  });
  if (!judgement.is_covered || !shape.never_logged.empty() ||
      (judgement.safety == Safety::safe && judgement.warned.empty()))
    return std::nullopt;
  try {
    return find_rewrite(*occurrence, setup);
  } catch (const Refusal&) {
    return std::nullopt;  // the mend does not fit where it was put
  }
}

}  // namespace replsim::audit
