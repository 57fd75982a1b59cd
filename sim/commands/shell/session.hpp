#pragma once

#include "sim/runner/stepwise_run.hpp"

namespace replsim {

/// A scenario that is played as it is written, from a file's steps and from what is typed between them. A run always
/// gives the same result, so to undo is to cut the scenario short and play it again.
class ShellSession {
 public:
  /// What messages call the lines that are typed.
  static constexpr const char* input_name = "input";

  /// No step is played yet, but for the links that the file opens with. Throws Refusal.
  ShellSession(const std::string& name, std::string text, Overrides overrides);

  const Scenario& scenario() const { return scenario_; }
  const Overrides& overrides() const { return overrides_; }
  StepwiseRun& run() { return *run_; }
  const Bookmark& bookmark() const { return progress_.bookmark; }

  /// Keeps the present point for `undo`.
  void remember();
  /// Goes back so many points, or to the first. Returns whether there was one.
  bool undo(std::size_t count = 1);
  /// Drops the last point, if nothing that is worth undoing has happened since.
  void forget_if_unchanged();
  /// For a step that was refused, which leaves a run in no state to go on.
  void take_back_last_step();

  /// Adds the text, which starts at that line of the input. Returns whether the servers had to be started afresh.
  bool read(std::string text, std::uint32_t line);
  /// The file's steps that are still to come.
  std::span<const Step> cues() const { return std::span(file_steps_).subspan(progress_.next_cue); }
  /// Adds the next of them, with the notes before it; or when there is none, the notes at the end.
  void read_cue();
  void skip_cue() { ++progress_.next_cue; }
  std::optional<StepId> unplayed() const;
  StepwiseRun::Effects play_next() { return run_->play(played_++); }
  void pass_next() { run_->pass(played_++); }

  /// All that has been played, as a scenario that needs no other file.
  std::string script() const;
  /// With the place that it points to, or else that of the step that was running.
  Diagnostic diagnose(const Refusal& refusal) const;

 private:
  struct Progress {
    Bookmark bookmark;
    std::size_t next_cue = 0;
    std::size_t next_aside = 0;
  };
  struct Point {
    Declarations declarations;
    std::string_view title;
    std::vector<Scenario::Block> blocks;
    std::size_t clients = 0;
    std::size_t steps = 0;
    std::size_t asides = 0;
    std::optional<Step> only_step;  // which may be the default pair's link, and is then not there for good
    Progress progress;
  };

  bool has_only_default_pair() const;
  void replay();

  Overrides overrides_;

  Scenario scenario_;
  std::vector<Step> file_steps_;
  std::vector<Aside> file_asides_;
  Progress progress_;
  std::vector<Point> points_;
  StepId played_ = 0;
  std::optional<StepwiseRun> run_;
};

}  // namespace replsim
