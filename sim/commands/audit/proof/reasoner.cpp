#include "sim/commands/audit/proof/reasoner.hpp"

#include "model/logging/unsafe_reasons.hpp"

namespace replsim::audit {

void Reasoner::risk(NondeterminismRisk::Kind kind, std::string why, std::optional<TextRewrite> text_rewrite) {
  if (is_in_routine()) {
    why = fmt::format("in {}, {}", inquiry_.running.back()->name.name, why);
    text_rewrite.reset();
  }
  std::vector<NondeterminismRisk>& risks = inquiry_.argument.risks;
  const auto is_same = [&](const NondeterminismRisk& known) {
    return known.why == why &&
           (!text_rewrite || (known.text_rewrite && known.text_rewrite->at.data() == text_rewrite->at.data()));
  };
  if (std::ranges::none_of(risks, is_same)) risks.push_back({kind, std::move(why), std::move(text_rewrite)});
}

void Reasoner::ground(std::string text) {
  std::vector<std::string>& grounds = inquiry_.argument.grounds;
  if (!is_in_routine() && std::ranges::count(grounds, text) == 0) grounds.push_back(std::move(text));
}

void Reasoner::check_statement() {
  note_reads();
  if (const auto* insert = statement_.as<sql::Insert>()) return check_insert(*insert);
  if (const auto* update = statement_.as<sql::Update>()) return check_update(*update);
  if (const auto* erase = statement_.as<sql::Delete>()) return check_delete(*erase);
  if (const auto* definition = statement_.as<sql::DefinitionPtr>()) return check_definition(**definition);
  if (statement_.as<sql::Prepare>() != nullptr || statement_.as<sql::Execute>() != nullptr)
    throw Refusal("a routine builds the statement that it runs");
  if (statement_.as<sql::SetStatement>() != nullptr) not_modelled("SET STATEMENT, in an audit");
  if (const auto* xa = statement_.as<sql::Xa>()) {
    const bool is_unsafe = xa->verb == sql::Xa::Verb::start && inquiry_.settings.format() == BinlogFormat::statement;
    return is_unsafe ? risk(NondeterminismRisk::Kind::other, std::string(describe(UnsafeReason::xa)))
                     : ground("it only marks where a transaction begins or ends");
  }
  if (!is_in_routine()) {
    // The statement is not logged. Each call of a function that writes is, with its arguments' values.
    for (const sql::Call* call : writing_calls(outline_)) check_function(*call, Repetition::once);
    return ground("the calls of stored functions are logged one by one, with their arguments");
  }
  if (const sql::Query* query = query_of(statement_)) check_query(*query, Repetition::in_open_order, Purpose::stored);
  for (const Expr* value : outline_.root().outputs) check(*value, outline_.root(), Repetition::once, Purpose::stored);
  if (const auto* call = statement_.as<sql::CallProcedure>()) {
    const Surroundings& around = outline_.surroundings();
    check_routine(around.extract.procedure(call->name, around.database), nullptr, runs_);
  }
}

Argument argue(const sql::Statement& statement, const Surroundings& surroundings, const Settings& settings,
               const Settings& globals) {
  Inquiry inquiry{settings, globals};
  Reasoner reasoner(statement, surroundings, inquiry, Repetition::once);
  reasoner.check_statement();
  reasoner.conclude();
  return std::move(inquiry.argument);
}

}  // namespace replsim::audit
