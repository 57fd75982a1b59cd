#include "sim/runner/report_builder.hpp"

#include "sim/check/all_findings.hpp"
#include "sim/check/replication_link.hpp"

namespace replsim {
namespace {

constexpr std::size_t most_errors_listed = 10;
constexpr std::size_t most_unsafe_findings = 1000;
constexpr std::size_t most_served_notes = 200;

}  // namespace

ReportBuilder::ReportBuilder(const Scenario& scenario, const World& started, RunReport& report)
    : scenario_(scenario), report_(report), judge_(scenario, started) {
  report_.steps.reserve(scenario.steps.size());
}

void ReportBuilder::submitted(StepId step, ServerId server) {
  pending_[step].entry = report_.steps.size();
  report_.steps.push_back({scenario_.step(step).file, scenario_.step(step).line});
  last_ = {step, server};
}

/// A served fleet's clients repeat themselves, so each note on them is made once.
void ReportBuilder::note(StepId step, const std::string& text) {
  if (is_served(step) && (noted_.size() >= most_served_notes || !noted_.insert(text).second)) return;
  report_.notes.push_back({scenario_.place_of(step), text});
}

void ReportBuilder::refused(StepId step, const Refusal& refusal, bool would_write) {
  if (on_refused) on_refused(refusal);
  note(step, fmt::format("answered with error 1235, {}", refusal.what()));
  if (would_write && report_.doubts.empty())
    doubt(step, fmt::format("a real server might have made the change at {}, but this one could not: {}",
                            line_of(scenario_, step), refusal.what()));
}

void ReportBuilder::reopen(const RunState& state) {
  for (const OpenClient& own : state.clients) {
    if (own.running && !is_pending(*own.running)) submitted(*own.running, own.client.server);
    for (const auto& queued : own.queued) {
      if (!is_pending(queued.second)) submitted(queued.second, own.client.server);
    }
  }
}

void ReportBuilder::forget_steps() {
  std::vector<StepReport> kept;
  for (auto& entry : pending_) kept.push_back(report_.steps[std::exchange(entry.second.entry, kept.size())]);
  report_.unlisted_steps += report_.steps.size() - kept.size();
  report_.steps = std::move(kept);
}

void ReportBuilder::waited(StepId step) { report_.steps[pending_.at(step).entry].waited = true; }

void ReportBuilder::finished(StepId step, ServerId server, Outcome outcome) {
  if (on_finished) on_finished(step, outcome);
  const Pending pending = std::move(pending_.extract(step).mapped());
  StepReport& entry = report_.steps[pending.entry];
  entry.affected = outcome.result.affected;
  if (outcome.error.code != ErrorCode::none || !outcome.warnings.empty() ||
      (outcome.result.rows && step < scenario_.steps.size())) {
    entry.details = std::make_shared<const StepReport::Details>(StepReport::Details{
        outcome.error, outcome.warnings, step < scenario_.steps.size() ? outcome.result.rows : nullptr});
    raise_findings(step, server, outcome);
  }
  for (const std::string& text : outcome.notes) note(step, text);
  Judge::Subject statement{step, server, std::move(outcome), entry.waited};
  for (const StepId expectation : pending.expectations) judge(expectation, statement);
  if (last_ && last_->step == step) last_ = std::move(statement);
}

void ReportBuilder::raise_findings(StepId step, ServerId server, const Outcome& outcome) {
  if (outcome.error.code != ErrorCode::none) {
    if (directive_of<ReplayLog>(scenario_.step(step)) != nullptr) {
      raised_.emplace_back(step, describe_failed_replay(scenario_, step, outcome));
    } else if (step >= scenario_.steps.size()) {
      count_error(step, outcome.error);
    } else {
      errors_.emplace_back(step, outcome.error);
    }
  }
  const auto unsafe = std::ranges::find(outcome.warnings, ErrorCode::unsafe_statement, &Condition::code);
  if (unsafe == outcome.warnings.end() || raised_.size() >= most_unsafe_findings) return;
  raised_.emplace_back(step,
                       Finding{.kind = FindingKind::unsafe_statement,
                               .is_fault = false,
                               .servers = {std::string(scenario_.servers[server].name)},
                               .summary = fmt::format("{} ({})", unsafe->message, unsafe->number()),
                               .place = scenario_.place_of(step),
                               .cause = {"unsafe-statement", unsafe->message, "Set binlog_format to ROW or MIXED."}});
}

void ReportBuilder::judge(StepId step, const Judge::Subject& statement) {
  report_.checks.push_back(
      {scenario_.place_of(step), judge_.judge(std::get<Expectation>(*scenario_.step(step).directive), statement)});
}

void ReportBuilder::expect(StepId step, const Expectation& expectation, const World& world,
                           const std::optional<Loop>& loop) {
  report_.has_expectations = true;
  if (!judge_.applies(expectation)) return;
  if (expectation.is_about_statement()) {
    if (!last_) throw Refusal("this .expect is about the statement before it, and there is none");
    const auto pending = pending_.find(last_->step);
    return pending != pending_.end() ? pending->second.expectations.push_back(step) : judge(step, *last_);
  }
  const auto findings = [&] {
    std::vector<Finding> all = survey(world, loop).findings;
    // A failed replay is an event, not a state: once it has been expected, later steps start afresh.
    for (const auto& [cause, finding] : raised_) {
      if (!finding.is_fault || !(judge_.expects(finding) || judge_.expects_error_of(cause)) || cause == last_->step)
        all.push_back(finding);
    }
    return all;
  };
  report_.checks.push_back(
      {scenario_.place_of(step), judge_.judge(expectation, world, findings, last_ ? last_->server : 0)});
}

void ReportBuilder::leave_behind(const World& world, const std::optional<Loop>& loop) {
  for (Finding& finding : survey(world, loop).findings) {
    if (!finding.is_fault) continue;
    finding.summary += " (before a .rewind)";
    left_behind_.push_back(std::move(finding));
  }
}

/// The scenario's own errors are listed before those of clients.
void ReportBuilder::count_error(StepId step, const Condition& error) {
  std::vector<StatementError>& listed = report_.errors;
  const std::size_t place = is_served(step) ? listed.size() : report_.error_count - report_.client_error_count;
  ++report_.error_count;
  report_.client_error_count += is_served(step) ? 1U : 0U;
  if (place >= most_errors_listed) return;
  listed.insert(listed.begin() + static_cast<std::ptrdiff_t>(place), {scenario_.place_of(step), error});
  if (listed.size() > most_errors_listed) listed.pop_back();
}

void ReportBuilder::report_errors() {
  std::ranges::sort(errors_, {}, &std::pair<StepId, Condition>::first);
  for (const auto& [step, error] : errors_) {
    if (judge_.expects_error_of(step)) continue;
    const StatementError failure{scenario_.place_of(step), error};
    if (report_.has_expectations && !is_served(step)) {
      report_.checks.push_back({failure.place, "no .expect allows error " + failure.text()});
    } else {
      count_error(step, error);
    }
  }
}

void ReportBuilder::note_prepared_transactions(const World& world) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    for (const auto& [xid, record] : world.server(id).instance.xa_transactions) {
      if (record.is_prepared)
        note(record.prepared_at,
             fmt::format(
                 "the XA transaction {} is still prepared on {}, and keeps its locks until XA COMMIT or XA ROLLBACK",
                 xid.to_string(), world.name_of(id)));
    }
  }
}

/// The findings at the end, and those that came and went if an .expect saw them or should have.
void ReportBuilder::conclude(const World& world, const std::optional<Loop>& loop, std::span<const Finding> troubles) {
  note_prepared_transactions(world);
  Survey found = survey(world, loop);
  std::vector<Finding>& findings = report_.findings = std::move(found.findings);
  for (auto& [step, finding] : raised_) {
    finding.expected = finding.is_fault && judge_.expects_error_of(step);
    findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings, {}, &Finding::kind);
  const auto add = [&findings](Finding finding) {
    if (std::ranges::none_of(findings, [&finding](const Finding& other) { return same_finding(finding, other); }))
      findings.push_back(std::move(finding));
  };
  const auto add_repaired = [&](Finding finding) {
    finding.summary += " (no longer so at the end)";
    finding.is_resolved = true;
    finding.is_fault = finding.is_fault && report_.has_expectations;
    add(std::move(finding));
  };
  std::ranges::for_each(left_behind_, add);
  std::ranges::for_each(judge_.seen(), add_repaired);
  std::ranges::for_each(troubles, add_repaired);
  for (Finding& finding : findings) {
    finding.expected |= judge_.expects(finding);
    if (world.is_served() && finding.error == static_cast<int>(ErrorCode::not_supported_yet))
      report_.doubts.push_back({finding.place.value_or(Place{}), finding.summary});
  }
  report_errors();
  report_.compared = std::move(found.compared);
  report_.loops = loop.has_value();
  report_.world = world;
}

}  // namespace replsim
