#include "sim/commands/audit/upgrade/upgrade.hpp"

#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "model/sql/parse.hpp"
#include "model/sql/scanner.hpp"
#include "sim/check/statement_kind.hpp"
#include "sim/commands/audit/assessment.hpp"
#include "sim/commands/audit/server_setups.hpp"
#include "sim/commands/audit/upgrade/names.hpp"
#include "sim/commands/audit/witness/runnable.hpp"
#include "sim/commands/audit/workload/parse_logged.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/formats/option_file.hpp"
#include "sim/scenario/rule_setting.hpp"

namespace replsim::audit {
namespace {

/// What a release makes of a statement: its error, if any, or else why the model cannot say.
struct Answer {
  Condition error;
  std::string not_modelled;

  bool fails() const { return error.code != ErrorCode::none; }
};

template <typename Action>
Answer answer_to(Action action) {
  try {
    return {action()};
  } catch (const Refusal& refusal) {
    return refusal.is_syntax_error() ? Answer{{ErrorCode::parse_error, refusal.what()}} : Answer{{}, refusal.what()};
  }
}

/// Text that the model's parser reads on neither release shows nothing about either.
bool fails_anew(const Answer& before, const Answer& after) { return after.fails() && !before.fails(); }

Judgement failure(Condition error) {
  std::string why = fmt::format("the server refuses it with error {}: {}", error.number(), error.message);
  return {.why = std::move(why), .error = std::move(error)};
}

/// On the tables that it reaches, which are empty.
Condition run_on(const Setup& setup, const Variant& run) {
  const Extract& extract = run.extract;
  const sql::Dialect dialect = dialect_on(setup, run.settings->dialect);
  parse_logged(sql::Text::of(run.sql), dialect);
  if (!extract.missing.empty()) throw Refusal(extract.missing.front());
  Sandbox sandbox(setup);
  sandbox.create_tables(extract, true);
  for (const DefiningStatement& program : program_definitions(extract)) {
    sandbox.use(program.database);
    sandbox.require(program.sql);
  }
  sandbox.use(run.database);
  sandbox.require("SET sql_mode = DEFAULT, foreign_key_checks = 1");
  const Runnable runnable = make_runnable(run.sql, {extract, run.database}, dialect);
  for (const std::string& set : {settings_accepted_by(setup, *run.settings).statement(), runnable.variables}) {
    if (!set.empty()) sandbox.require(set);
  }
  return sandbox.run(runnable.sql).error;
}

/// Such a statement reports on the server itself, and fails only for a name that the server lacks, or a zero date.
bool is_checked_by_names(const Variant& run) {
  const std::vector<sql::Lexeme> words = sql::scan_code(run.sql, run.settings->dialect);
  if (std::ranges::any_of(words, [](const sql::Lexeme& word) {
        return word.kind == sql::Lexeme::Kind::string && word.bare().starts_with("0000-00-00");
      }))
    return false;
  return words.front().is_any({"show", "describe", "desc", "help"}) || is_system_database(run.database) ||
         std::ranges::any_of(words, [](const sql::Lexeme& word) { return is_system_database(lower(word.bare())); });
}

/// An applier may make a foreign key that a client may not, its database keeps the old character set, in which a column
/// fits, and a password is logged in words that every release has.
bool fails_applier_too(const Condition& error) {
  return error.code != ErrorCode::missing_referenced_unique_key && error.code != ErrorCode::column_too_long &&
         error.cause != ErrorCause::syntax_that_is_not_logged;
}

/// The first column that it defines whose nullability or default depends on explicit_defaults_for_timestamp.
std::optional<std::string> implicit_timestamp_in(const Variant& run) {
  sql::StatementPtr statement;
  try {
    statement = parse_logged(sql::Text::of(run.sql), run.settings->dialect);
  } catch (const Refusal&) {
    return std::nullopt;  // it is unknown already
  }
  const auto* definition = statement->as<sql::DefinitionPtr>();
  if (definition == nullptr) return std::nullopt;
  std::vector<sql::ColumnDefinition> columns;
  if (const auto* create = std::get_if<sql::CreateTable>(&(*definition)->node)) columns = create->columns;
  if (const auto* alter = std::get_if<sql::AlterTable>(&(*definition)->node)) {
    for (const sql::Alteration& alteration : alter->alterations) {
      if (const auto* placed = std::get_if<sql::PlaceColumn>(&alteration)) columns.push_back(placed->column);
    }
  }
  for (const sql::ColumnDefinition& column : columns) {
    const bool is_explicit = column.nullable && (*column.nullable || column.default_value || column.generated);
    if (column.type.name == "timestamp" && !is_explicit) return column.name;
  }
  return std::nullopt;
}

}  // namespace

Upgrade::Upgrade(const Schema& schema, const Setup& old_setup, const Setup& new_setup)
    : schema_(schema),
      old_(old_setup.with("log_bin_trust_function_creators=ON")),
      new_(new_setup.with("log_bin_trust_function_creators=ON")) {}

bool Upgrade::fails_earlier_only(const Variant& run, const Condition& error) const {
  if (error.code != ErrorCode::wrong_value || !gains(Rule::bad_date_constants_fail)) return false;
  Overrides lenient = new_.overrides();
  lenient.rules.push_back(parse_rule_setting("bad-date-constants-fail=off"));
  return !answer_to([&] { return run_on(Setup(lenient), run); }).fails();
}

std::optional<Judgement> Upgrade::try_statement(const Variant& run) const {
  const Answer before = answer_to([&] { return run_on(old_, run); });
  const Answer after = answer_to([&] { return run_on(new_, run); });
  const std::string_view release = new_.policy().profile();
  if (fails_anew(before, after)) {
    if (!fails_earlier_only(run, after.error)) return failure(after.error);
    return Judgement{.why = fmt::format("{} rejects it with error {} ({}), but that may be no change: {} can reject it "
                                        "too, once the table has rows",
                                        release, after.error.number(), after.error.message, old_.policy().profile())};
  }
  const bool was_tried =
      after.not_modelled.empty() && after.error.code == before.error.code && after.error.code != ErrorCode::parse_error;
  if (was_tried || (after.not_modelled.empty() && !after.fails())) return std::nullopt;
  if (const std::string_view word = newly_reserved_in(run.sql, run.settings->dialect, {old_.policy(), new_.policy()});
      !word.empty())
    return Judgement{.why = fmt::format("{} reserves the word {}, which this may use as a name", release, upper(word))};
  if (is_checked_by_names(run)) return std::nullopt;
  return Judgement{.why = fmt::format("{} has every name in it, but it could not be tried there: {}", release,
                                      after.fails() ? after.error.message : after.not_modelled),
                   .is_covered = false};
}

std::optional<Judgement> Upgrade::check_names(const Variant& run) const {
  const auto removed_in = [&](std::string_view sql) {
    return removed_name_in(sql, run.settings->dialect, run.database, {old_.policy(), new_.policy()});
  };
  if (const std::optional<Condition> removed = removed_in(run.sql)) {
    const bool is_found_when_run =
        removed->code != ErrorCode::parse_error && removed->code != ErrorCode::unknown_variable;
    const bool is_program =
        is_one_of(statement_kind(run.sql), {"CREATE PROCEDURE", "CREATE FUNCTION", "CREATE TRIGGER", "CREATE EVENT"});
    return is_program && is_found_when_run
               ? Judgement{.why = "the stored program can be created, but fails when it runs: " + removed->message}
               : failure(*removed);
  }
  for (const DefiningStatement& program : program_definitions(run.extract)) {
    if (const std::optional<Condition> removed = removed_in(program.sql))
      return failure({removed->code, "in a stored program or view that it uses: " + removed->message});
  }
  return std::nullopt;
}

std::optional<Judgement> Upgrade::check_definition(const Variant& run) const {
  const std::vector<sql::Lexeme> words = sql::scan_code(run.sql, run.settings->dialect);
  const auto has = [&words](std::string_view word) {
    return std::ranges::any_of(words, [word](const sql::Lexeme& one) { return same_word(one.bare(), word); });
  };
  if (!is_one_of(statement_kind(run.sql), {"CREATE TABLE", "CREATE TEMPORARY", "ALTER TABLE", "CREATE DATABASE"}))
    return std::nullopt;
  if (has("check") && gains(Rule::checks_are_enforced))
    return Judgement{.why = "the target enforces this CHECK, which is ignored now, so later writes may fail with 3819"};
  if (has("utf8mb4") && !has("collate") && gains(Rule::unicode_9_collations))
    return Judgement{.why =
                         "on the target utf8mb4 means utf8mb4_0900_ai_ci, so comparing these columns with older ones "
                         "fails with 1267; name the collation"};
  constexpr Variable explicit_defaults = Variable::explicit_defaults_for_timestamp;
  const bool is_explicit_now = old_.globals().is_on(explicit_defaults);
  if (is_explicit_now == new_.globals().is_on(explicit_defaults)) return std::nullopt;
  const std::optional<std::string> column = implicit_timestamp_in(run);
  if (!column) return std::nullopt;
  return Judgement{
      .why = fmt::format("explicit_defaults_for_timestamp is {} on the target, which changes the default of the "
                         "TIMESTAMP column {}, or whether it can be NULL; declare it NULL, or NOT NULL with a DEFAULT",
                         is_explicit_now ? "OFF" : "ON", *column)};
}

std::optional<Judgement> Upgrade::check_group_order(const Variant& run) const {
  const bool sorts_now = old_.policy().is_on(Rule::group_by_sorts);
  if (sorts_now == new_.policy().is_on(Rule::group_by_sorts)) return std::nullopt;
  const auto is_affected = [&run](std::string_view sql) { return limits_unordered_groups(sql, run.settings->dialect); };
  const bool is_own = is_affected(run.sql);
  if (!is_own && std::ranges::none_of(program_definitions(run.extract), is_affected, &DefiningStatement::sql))
    return std::nullopt;
  return Judgement{
      .why = fmt::format(
          "{}GROUP BY does not sort on {}, so the LIMIT may take other groups; add an ORDER BY",
          is_own ? "" : "in a stored program or view that it uses: ", (sorts_now ? new_ : old_).policy().profile())};
}

std::optional<Judgement> Upgrade::try_patterns(const Variant& run) const {
  const std::string_view library = new_.policy().value(Rule::regexp_library);
  if (old_.policy().value(Rule::regexp_library) == library) return std::nullopt;
  for (const std::string_view pattern : patterns_in(run.sql, run.settings->dialect)) {
    if (pattern.empty())
      return Judgement{.why = "its regular expression is computed, and the target reads those with another library"};
    const auto match_on = [pattern](const Setup& setup) {
      return answer_to([&] { return Sandbox(setup).run(fmt::format("SELECT 'a' REGEXP {}", pattern)).error; });
    };
    const Answer after = match_on(new_);
    if (fails_anew(match_on(old_), after)) return failure(after.error);
    const bool has_class =
        std::ranges::adjacent_find(pattern, [](char a, char b) { return a == '\\' && is_letter(b); }) != pattern.end();
    if (has_class || !after.not_modelled.empty())
      return Judgement{
          .why = fmt::format("the target's regular expressions ({}) may read {} in another way", library, pattern)};
  }
  return std::nullopt;
}

std::optional<Judgement> Upgrade::judge(const Variant& run) const {
  std::optional<Judgement> risk;
  for (const auto check : {&Upgrade::check_names, &Upgrade::try_statement, &Upgrade::try_patterns,
                           &Upgrade::check_definition, &Upgrade::check_group_order}) {
    std::optional<Judgement> found = (this->*check)(run);
    if (found && found->fails()) return found;
    if (!risk) risk = std::move(found);
  }
  return risk;
}

std::optional<Judgement> Upgrade::judge(const StatementDigest& digest, const Judgement& now) const {
  std::optional<Judgement> worst;
  for (const auto& [traits, run] : digest.variants) {
    std::optional<Judgement> one = judge(run);
    if (!one || (worst && (worst->fails() || !one->fails()))) continue;
    one->sql = run.sql;
    one->place = run.place;
    const bool is_logged_as_text =
        !now.is_logged_as_rows && (digest.never_logged.empty() || starts_with_word(run.sql, "flush"));
    one->stops_replica = one->fails() && is_logged_as_text && now.is_covered && fails_applier_too(one->error);
    worst = std::move(one);
  }
  if (worst || digest.variants.size() < StatementDigest::most_variants) return worst;
  return Judgement{
      .why = fmt::format("only {} of its kinds of literal were tried on the target", StatementDigest::most_variants),
      .sql = now.sql,
      .place = now.place};
}

std::vector<TargetProblem> Upgrade::check_schema() const {
  std::vector<TargetProblem> problems;
  Sandbox before(old_);
  Sandbox after(new_);
  const auto load = [](Sandbox& sandbox, const std::string& sql) {
    return answer_to([&] {
      const sql::StatementPtr statement = sandbox.parse(sql);
      const auto* use = statement->as<sql::Use>();
      if (use != nullptr) sandbox.use(use->database);
      return use != nullptr ? Condition{} : sandbox.run(statement).error;
    });
  };
  for (Sandbox* sandbox : {&before, &after}) {
    sandbox->require(std::string(loading_session));
    if (!schema_.dump().database.empty()) sandbox->use(schema_.dump().database);
  }
  for (const DumpStatement& statement : schema_.dump().statements) {
    std::optional<Condition> error =
        removed_name_in(statement.sql, old_.policy().dialect(), "", {old_.policy(), new_.policy()});
    const Answer old_answer = load(before, statement.sql);
    const Answer new_answer = load(after, statement.sql);
    // What needs a table that could not be made only repeats that problem.
    if (!error && fails_anew(old_answer, new_answer) && new_answer.error.code != ErrorCode::no_such_table)
      error = new_answer.error;
    if (error) problems.push_back({statement.place, statement.sql, std::move(*error)});
  }
  return problems;
}

SessionSettings settings_accepted_by(const Setup& setup, SessionSettings settings) {
  std::erase_if(settings.literals, [&setup](const auto& setting) {
    return answer_to([&] {
             return Sandbox(setup).run(fmt::format("SET SESSION {} = {}", setting.first, setting.second)).error;
           })
        .fails();
  });
  return settings;
}

std::vector<TargetProblem> check_option_files(std::span<const std::string> paths, const Policy& release) {
  OptionFile file;
  for (const std::string& path : paths) read_option_file(path, release, file);
  std::vector<TargetProblem> problems;
  for (const FileOption& option : file.options) {
    if (const std::optional<std::string> why = why_rejected(release, option.name, option.value);
        why && (!option.is_loose || has_variable(release, option.name)))
      problems.push_back({option.place, option.name, {ErrorCode::none, "the server does not start: " + *why}});
  }
  return problems;
}

}  // namespace replsim::audit
