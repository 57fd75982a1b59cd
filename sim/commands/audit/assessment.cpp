#include "sim/commands/audit/assessment.hpp"

#include "model/base/text.hpp"
#include "sim/commands/audit/logging_probe.hpp"
#include "sim/commands/audit/proof/text_edits.hpp"
#include "sim/commands/audit/replica_differences.hpp"
#include "sim/commands/audit/witness/search.hpp"

namespace replsim::audit {
namespace {

using enum NondeterminismRisk::Kind;

constexpr std::size_t deepest_call = 8;

/// A routine's variables become placeholders.
std::string open_text(const sql::Statement& statement) {
  TextEdits edits(statement.text.view);
  for (const sql::Placeholder& placeholder : statement.placeholders) edits.replace(placeholder.source, "?");
  return edits.result();
}

std::string reasons_of(const std::vector<NondeterminismRisk>& risks, const NondeterminismRisk* first) {
  std::vector<std::string> reasons;
  if (first != nullptr) reasons.push_back(first->why);
  for (const NondeterminismRisk& risk : risks) {
    if (std::ranges::count(reasons, risk.why) == 0) reasons.push_back(risk.why);
  }
  return join(reasons, "; ");
}

/// Those that come from where and when the statement is logged, and not from what it says.
void add_logging_risks(const Logging& logging, const Trial& trial, std::vector<NondeterminismRisk>& risks) {
  const UnsafeReasons unsafe_reasons = logging.choice.unsafe_reasons;
  const std::uint64_t line = trial.occurrence.transactional_write;
  if (unsafe_reasons.has(UnsafeReason::nontransactional_after_transactional) ||
      unsafe_reasons.has(UnsafeReason::mixed_engines)) {
    const std::string after =
        line == 0 ? "" : fmt::format(", which has changed a transactional table at line {}", line);
    risks.push_back(
        {logged_late, fmt::format("it uses a non-transactional table at once, but is logged only at the end "
                                  "of its transaction{}",
                                  after)});
  }
  for (const UnsafeReason unsafe_reason : {UnsafeReason::skip_locked, UnsafeReason::sequence,
                                           UnsafeReason::insert_delayed, UnsafeReason::auto_increment_not_first}) {
    if (unsafe_reasons.has(unsafe_reason)) risks.push_back({other, std::string(describe(unsafe_reason))});
  }
  const auto is_only_read = [](const auto& entry) {
    return entry.second.writes.empty() && entry.second.schema->is_transactional();
  };
  if (logging.settings.as<Isolation>(Variable::transaction_isolation) <= Isolation::read_committed &&
      std::ranges::any_of(trial.occurrence.extract.tables, is_only_read))
    risks.push_back({other, "at this isolation level the rows that it reads are not locked"});
  for (const std::string& name : trial.occurrence.circumstances.settings->unmodelled)
    risks.push_back({other, fmt::format("not modelled: its session's own {}, which the log does not carry", name)});
  if (logging.is_filtered)
    risks.push_back({other, fmt::format("the source's filters leave it out of the log, as its current database is {}",
                                        trial.database)});
}

bool is_meant_to_be_filtered(const Trial& trial) {
  const auto& filter = trial.setup.started().server(0).binlog.filter;
  const auto& tables = trial.occurrence.extract.tables;
  return std::ranges::none_of(
      tables, [&](const auto& entry) { return !entry.second.writes.empty() && filter.passes(entry.first.database); });
}

class Assessor {
 public:
  Assessor(const Occurrence& occurrence, const Setup& setup, Effort effort)
      : occurrence_(occurrence),
        // A server that has the functions must have trusted their creators.
        setup_(occurrence.extract.functions.empty() ? setup : setup.with("log_bin_trust_function_creators=ON")),
        effort_(effort) {}

  Assessment assess(const sql::Statement& statement) const {
    return assess(statement, {occurrence_.extract, occurrence_.database}, 0);
  }

 private:
  Assessment assess(const sql::Statement& statement, const Surroundings& around, std::size_t depth) const {
    if (const auto* call = statement.as<sql::CallProcedure>()) {
      if (!writing_calls(Outline(statement, around)).empty())
        not_modelled("an argument that changes rows, in an audit");
      return {assess_call(*call, around, depth)};
    }
    const Trial trial{
        setup_, occurrence_, around.database,
        make_runnable(open_text(statement), {around.extract, around.database}, dialect_of(occurrence_, setup_))};
    const Logging logging = probe(trial);
    Judgement judgement{
        .is_logged_as_rows = logging.choice.as_rows, .warned = logging.choice.warned, .error = logging.refusal};
    if (logging.refusal.code != ErrorCode::none) {
      judgement.why =
          fmt::format("the server refuses it with error {}: {}", logging.refusal.number(), logging.refusal.message);
      return {std::move(judgement)};
    }
    Argument argument = argue_with(logging, statement, around, trial);
    judgement.safety = argument.risks.empty() ? Safety::safe : Safety::unknown;
    judgement.why = argument.risks.empty() ? join(argument.grounds, "; ") : reasons_of(argument.risks, nullptr);
    // A witness would rest on a guess at the settings.
    const bool is_known = occurrence_.circumstances.settings->unknown.empty();
    if (argument.risks.empty() || effort_ == Effort::proof || !is_known)
      return {std::move(judgement), std::move(argument)};
    if (std::optional<Shown> shown = find_witness(trial, argument)) {
      judgement.safety = Safety::diverges;
      judgement.why = reasons_of(argument.risks, shown->risk);
      judgement.witness = std::move(shown->witness);
    } else {
      judgement.why += "; no reproduction was found, but the statement may still be unsafe";
    }
    return {std::move(judgement), std::move(argument)};
  }

  Argument argue_with(const Logging& logging, const sql::Statement& statement, const Surroundings& around,
                      const Trial& trial) const {
    if (logging.is_filtered && is_meant_to_be_filtered(trial))
      return {.grounds = {"the source's filters leave its tables out of the log"}};
    if (!logging.settings.is_on(Variable::sql_log_bin) &&
        !occurrence_.circumstances.settings->unknown.contains("sql_log_bin"))
      return {{{other, "its session has sql_log_bin off, so no replica gets it"}}};
    Argument argument{.grounds = {"the rows that it changes are logged, and not its text"}};
    if (!logging.choice.as_rows) {
      argument = argue(statement, around, logging.settings, setup_.globals());
      add_logging_risks(logging, trial, argument.risks);
    }
    for (const std::string& name : occurrence_.circumstances.settings->unknown)
      argument.risks.push_back(
          {other, fmt::format("its session has set {} to a value that the log does not show", name)});
    if (!occurrence_.on_replica) return argument;
    for (NondeterminismRisk& risk :
         replica_differences(statement, occurrence_.extract, *occurrence_.on_replica, logging.choice.as_rows))
      argument.risks.push_back(std::move(risk));
    return argument;
  }

  /// A procedure's statements are logged one by one, with its variables' values in them.
  Judgement assess_call(const sql::CallProcedure& call, const Surroundings& around, std::size_t depth) const {
    if (depth == deepest_call) past_limit("procedures inside each other, in an audit", deepest_call);
    const Routine& procedure = around.extract.procedure(call.name, around.database);
    const Surroundings in_body{around.extract, procedure.name.database, &procedure};
    const std::vector<sql::Instruction>& code = procedure.body->code;
    const TransactionFlow flow = follow_transaction(procedure, around.extract, occurrence_.circumstances.transaction,
                                                    occurrence_.circumstances.settings->autocommit);
    Occurrence inside = occurrence_;
    Judgement worst;
    for (std::size_t at = 0; at < code.size(); ++at) {
      if (!code[at].statement || !may_be_logged(*code[at].statement, in_body)) continue;
      for (const TransactionState state : flow.before[at].members()) {
        inside.circumstances.transaction = state;
        const Assessor inner(inside, setup_, worst.safety == Safety::diverges ? Effort::proof : effort_);
        Judgement one = inner.assess(*code[at].statement, in_body, depth + 1).judgement;
        if (one.safety != Safety::safe)
          one.why = fmt::format("in {}, {}: {}", procedure.name.name,
                                one_line(code[at].statement->text.view, page_width), one.why);
        keep_worse(worst, std::move(one));
      }
    }
    if (worst.why.empty()) worst.safety = Safety::safe;
    if (worst.safety == Safety::safe)
      worst.why = fmt::format("the statements of {} are logged one by one, and each is safe", procedure.name.name);
    return worst;
  }

  static bool may_be_logged(const sql::Statement& statement, const Surroundings& around) {
    if (statement.as<sql::Prepare>() != nullptr || statement.as<sql::Execute>() != nullptr)
      throw Refusal("a procedure builds the statement that it runs");
    if (sets_logging_setting(statement)) not_modelled("a procedure that changes how its session logs, in an audit");
    return statement.as<sql::Insert>() != nullptr || statement.as<sql::Update>() != nullptr ||
           statement.as<sql::Delete>() != nullptr || statement.as<sql::DefinitionPtr>() != nullptr ||
           statement.as<sql::CallProcedure>() != nullptr ||
           (!around.extract.functions.empty() && !writing_calls(Outline(statement, around)).empty());
  }

  const Occurrence& occurrence_;
  Setup setup_;
  Effort effort_;
};

}  // namespace

sql::Dialect dialect_on(const Setup& setup, sql::Dialect dialect) {
  dialect.version = setup.policy().dialect().version;
  dialect.missing = setup.policy().dialect().missing;
  dialect.inventory = &setup.policy().inventory();
  return dialect;
}

sql::Dialect dialect_of(const Occurrence& occurrence, const Setup& setup) {
  return dialect_on(setup, occurrence.circumstances.settings->dialect);
}

void keep_worse(Judgement& kept, Judgement other) {
  UnsafeReasons warned = kept.warned;
  warned.add(other.warned);
  const auto rank = [](const Judgement& one) {
    return std::tuple(one.safety, one.fails(), !one.warned.empty(), !one.is_logged_as_rows);
  };
  const Condition error = kept.fails() ? kept.error : other.error;
  if (kept.why.empty() || rank(other) > rank(kept)) kept = std::move(other);
  kept.warned = warned;
  kept.error = error;
}

Assessment assess(const sql::Statement& statement, const Occurrence& occurrence, const Setup& setup, Effort effort) {
  return Assessor(occurrence, setup, effort).assess(statement);
}

}  // namespace replsim::audit
