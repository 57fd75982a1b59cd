#pragma once

#include "sim/check/expectations.hpp"
#include "sim/runner/run_observer.hpp"

namespace replsim {

/// Writes down what happens in a run, and makes the report of it.
class ReportBuilder final : public RunObserver {
 public:
  ReportBuilder(const Scenario& scenario, const World& started, RunReport& report);

  void submitted(StepId step, ServerId server) override;
  void waited(StepId step) override;
  void finished(StepId step, ServerId server, Outcome outcome) override;
  void note(StepId step, const std::string& text) override {
    report_.notes.push_back({scenario_.place_of(step), text});
  }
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

  std::function<void(StepId, const Outcome&)> on_finished;

 private:
  struct Pending {
    std::size_t entry = 0;             // in the report's steps
    std::vector<StepId> expectations;  // that await it
  };

  void raise_findings(StepId step, ServerId server, const Outcome& outcome);
  void judge(StepId step, const Judge::Subject& statement);
  void report_errors();
  void note_prepared_transactions(const World& world);

  const Scenario& scenario_;
  RunReport& report_;
  Judge judge_;
  std::map<StepId, Pending> pending_;
  std::optional<Judge::Subject> last_;  // the last statement submitted
  std::vector<std::pair<StepId, Condition>> errors_;
  std::vector<std::pair<StepId, Finding>> raised_;  // by statements and replays
  std::vector<Finding> left_behind_;
};

}  // namespace replsim
