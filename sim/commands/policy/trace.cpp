// `replsim policy trace`.

#include "model/base/text.hpp"
#include "reports/logging_reasons.hpp"
#include "sim/commands/policy/change_tally.hpp"
#include "sim/commands/policy/commands.hpp"
#include "sim/commands/policy/run_behaviour.hpp"
#include "sim/commands/policy/transaction_pattern.hpp"
#include "sim/io/file_guard.hpp"
#include "sim/mysqltest/test_writer.hpp"
#include "sim/runner/runner.hpp"

namespace replsim {
namespace {

std::vector<TracedMove> trace_moves(const Binlog& log, const TransactionPattern& pattern) {
  std::vector<TracedMove> moves;
  for (std::size_t position = 0; position < pattern.size(); ++position) {
    if (pattern[position].letter >= Move::Letter::begin) continue;
    TracedMove& move =
        moves.emplace_back(TracedMove{to_string({&pattern[position], 1}), sql_of(pattern[position], position)});
    for (std::size_t at = 0; at < log.groups.size(); ++at) {
      for (const Event& event : log.groups[at]->events) {
        if (event.step != step_of_move(position)) continue;
        move.events.push_back(fmt::format(
            "{} {}", event.rows() != nullptr ? "its row event for " + event.rows()->table.name().name : "its SQL text",
            describe(event.placement)));
      }
    }
  }
  return moves;
}

Behaviour outcome_of(const RunReport& report, const TransactionPattern& pattern) {
  Behaviour behaviour = behaviour_of(report).value_or(Behaviour{});
  if (!report.refusal) behaviour.log = notation_of(report.world.server(0).binlog, pattern, RowLetters::upper);
  return behaviour;
}

/// A rule has decided the outcome if another value of it alone gives another log or verdict.
std::vector<DecidingRule> deciding_rules(const Trace& trace, const TransactionPattern& pattern,
                                         const Overrides& overrides) {
  const Behaviour actual = outcome_of(trace.run, pattern);
  const Policy& policy = trace.run.world.server(0).instance.policy;
  std::vector<DecidingRule> rules;
  for (const RuleInfo& rule : all_rules()) {
    // These say what a release can do at all, and so would be named for every row event.
    if (rule.id == Rule::row_logging || rule.id == Rule::reads_old_row_events || rule.id == Rule::writes_old_row_events)
      continue;
    for (const std::string_view value : rule.choices()) {
      if (value == policy.value(rule.id)) continue;
      Overrides switched = overrides;
      switched.rules.push_back({rule.id, std::string(value)});
      const RunReport report = run_scenario("trace", script_of(pattern), switched);
      const Behaviour other = outcome_of(report, pattern);
      if (!report.refusal && (other.log != actual.log || other.faults != actual.faults))
        rules.push_back({&rule, std::string(policy.value(rule.id)), std::string(value), other});
    }
  }
  return rules;
}

/// A letter with a star fails on a duplicate key by design, so that is no news for the headline.
void expect_duplicate_keys(RunReport& run) {
  const auto is_other_error = [](const StepReport& step) {
    return step.details && step.details->error.code != ErrorCode::none &&
           step.details->error.code != ErrorCode::duplicate_entry;
  };
  if (std::ranges::any_of(run.steps, is_other_error)) return;
  run.errors.clear();
  run.error_count = 0;
}

}  // namespace

ExitStatus policy_trace_command(const TraceOptions& options, const Overrides& overrides, const Console& console) {
  const TransactionPattern pattern = read_argument("the transaction pattern", join(options.words, " "), parse_pattern);
  const std::string scenario = scenario_under(overrides, to_string(pattern), script_of(pattern));
  FileGuard::add_outputs({{"--mtr", options.mtr}});
  if (!options.mtr.empty()) mysqltest::save_test(options.mtr, "the scenario (--sql)", scenario, {});
  if (options.sql) {
    console.out << scenario;
    return ExitStatus::ok;
  }
  Trace trace{.pattern = to_string(pattern),
              .scenario = scenario,
              .run = run_scenario("the scenario (--sql)", scenario, overrides)};
  if (trace.run.refusal) throw PlacedRefusal(*trace.run.refusal);
  expect_duplicate_keys(trace.run);
  trace.log = outcome_of(trace.run, pattern).log;
  trace.moves = trace_moves(trace.run.world.server(0).binlog, pattern);
  trace.rules = deciding_rules(trace, pattern, overrides);
  options.json ? write_trace_json(console.out, trace) : write_trace(console.out, trace, {console.colours_output});
  return trace.run.status();
}

}  // namespace replsim
