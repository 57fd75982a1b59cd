#pragma once

#include "reports/snapshot.hpp"
#include "reports/text_layout.hpp"
#include "sim/commands/shell/session.hpp"

namespace replsim {

/// Plays a session's steps, and says what came of each: answers, checks, and findings as they arise.
class Narrator {
 public:
  Narrator(ShellSession& session, TerminalStyle style) : session_(session), style_(style) {}

  enum class Voice : std::uint8_t {
    answers,        // for what has just been typed
    steps_too,      // for what comes from a file
    only_findings,  // and failures
  };
  /// Plays the next unplayed step. Returns whether a fault has arisen. Throws Refusal.
  bool play(std::ostream& out, Voice voice, bool is_last);
  /// The notes since the last step that was played.
  void tell_notes(std::ostream& out, std::size_t first_aside) const;
  /// Says how the faults have changed since it last looked. Returns whether one has arisen.
  bool announce(std::ostream& out);

  /// Of the last step that was no .expect.
  const Few<Decision>& decisions() const { return decisions_; }
  /// After the session has gone back. A fault that it then has is not news.
  void forget();

 private:
  void tell_answer(std::ostream& out, const StepwiseRun::Answer& answer, StepId played) const;
  void tell_checks(std::ostream& out, std::span<const Check> checks, Voice voice) const;

  ShellSession& session_;
  TerminalStyle style_;
  std::vector<Finding> faults_;
  bool has_had_fault_ = false;
  Few<Decision> decisions_;
};

}  // namespace replsim
