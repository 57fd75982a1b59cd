#pragma once

#include <set>

#include "sim/check/expectations.hpp"
#include "sim/check/trimmed_history.hpp"
#include "sim/runner/run_observer.hpp"
#include "sim/runner/run_state.hpp"

namespace replsim {

/// Writes down what happens in a run, and makes the report of it.
class ReportBuilder final : public RunObserver {
 public:
  ReportBuilder(const Scenario& scenario, const World& started, RunReport& report);

  void submitted(StepId step, ServerId server) override;
  void waited(StepId step) override;
  void serving(StepId step) override { served_at_ = std::min(served_at_, step); }
  void finished(StepId step, ServerId server, Outcome outcome) override;
  void note(StepId step, const std::string& text) override;
  void refused(StepId step, const Refusal& refusal, bool would_write) override;
  void closed(ClientRef client) override {
    if (on_closed) on_closed(client);
  }
  void trimming(const World& world) override { memory_.remember(scenario_, world); }
  void doubt(StepId step, const std::string& text) override {
    report_.doubts.push_back({scenario_.place_of(step), text});
  }
  /// A claim about a statement that is still waiting is judged when that ends.
  void expect(StepId step, const Expectation& expectation, const World& world,
              const std::optional<Loop>& loop) override;
  /// Keeps that world's faults.
  void leave_behind(const World& world, const std::optional<Loop>& loop) override;
  void conclude(const World& world, const std::optional<Loop>& loop, std::span<const Finding> troubles) override;

  bool is_pending(StepId step) const { return pending_.contains(step); }

  Survey survey(const World& world, const std::optional<Loop>& loop) const {
    return memory_.survey(scenario_, world, loop);
  }
  /// Drops the report's entries for the statements that have ended, and keeps their count.
  void forget_steps();
  /// After the runner has gone back to a state, whose waiting statements may have ended since.
  void reopen(const RunState& state);

  std::function<void(StepId, const Outcome&)> on_finished;
  std::function<void(ClientRef)> on_closed;
  /// May throw, for a caller that cannot go on after error 1235.
  std::function<void(const Refusal&)> on_refused;

 private:
  struct Pending {
    std::size_t entry = 0;             // in the report's steps
    std::vector<StepId> expectations;  // that await it
  };

  void raise_findings(StepId step, ServerId server, const Outcome& outcome);
  void judge(StepId step, const Judge::Subject& statement);
  void report_errors();
  void count_error(StepId step, const Condition& error);
  bool is_served(StepId step) const { return step > served_at_; }
  void note_prepared_transactions(const World& world);

  const Scenario& scenario_;
  RunReport& report_;
  Judge judge_;
  std::map<StepId, Pending> pending_;
  std::optional<Judge::Subject> last_;  // the last statement submitted
  std::vector<std::pair<StepId, Condition>> errors_;
  std::vector<std::pair<StepId, Finding>> raised_;  // by statements and replays
  std::vector<Finding> left_behind_;
  FindingMemory memory_;
  StepId served_at_ = ~StepId{0};  // the first .serve
  std::set<std::string> noted_;    // since then
};

}  // namespace replsim
