#pragma once

#include "model/base/fingerprint.hpp"
#include "sim/explore/program.hpp"
#include "sim/run/performance.hpp"

namespace replsim {

/// For each server, whether some schedule has made it read rows in an order that SQL leaves open.
using OpenOrders = std::vector<std::atomic<bool>>;

/// The schedules of a program, as a space to search. An action is one or a few steps of an ordinary scenario, and is
/// played by the code that `run` uses. An end is judged by running its whole schedule.
class ScheduleSpace final : private Scribe {
 public:
  struct Action {
    enum class Kind : std::uint8_t {
      turn,
      held_rollback,
      release_rollback,
      fetch,
      apply,
      outwait_acknowledgements,
      end_phase,
      // The faults.
      crash,
      power_loss,
      cut,
      disconnect,
    };
    Kind kind = Kind::turn;
    std::uint32_t who = 0;  // a thread, a server or a client
    std::uint32_t channel = 0;
    std::uint32_t worker = 0;
  };

  struct State {
    Stage stage;
    Schedule schedule;
    std::size_t phase = 0;
    std::vector<std::uint32_t> turns;         // that each thread has had
    std::vector<ReplicationAction> paced;     // threads that the schedule steps
    std::vector<ReplicationAction> deferred;  // threads that nothing can see before the phase ends
    Schedule heals;                           // of the links that the search has cut
    std::uint32_t faults = 0;
    bool is_over = false;
    Fingerprint identity;
    Fingerprint history;                                    // of all that the servers' own fingerprints leave out
    Fingerprint waits;                                      // likewise, for as long as something waits
    Fingerprint outcomes;                                   // of statements, in any order
    std::vector<std::pair<std::size_t, Fingerprint>> logs;  // how many of each server's groups, and their hash

    /// Its schedule, and the rest of the script as written.
    Schedule completed(const Program& program) const;
  };

  /// Thrown for a schedule that the model does not cover, or that has no end.
  struct Uncovered {
    Diagnostic diagnostic;
    Schedule schedule;
  };

  ScheduleSpace(const Program& program, const Overrides& overrides, Variation variation, OpenOrders& open_orders);

  /// The premises are played before anything else.
  State start(const Schedule& premises = {});
  std::vector<Action> actions(const State& state) const;
  void apply(State& state, Action action);
  static Fingerprint fingerprint(const State& state) { return state.identity; }
  bool is_violation(const State& state) const { return judge(state).status() == ExitStatus::fault; }

  RunReport judge(const State& state) const;

 private:
  void finished(StepId step, ServerId server, Outcome outcome) override;
  void note_outcome();
  void identify(State& state);

  const Program::Turn* next_turn(const State& state, std::size_t thread) const;
  void add_replication(const State& state, std::vector<Action>& actions) const;
  void add_timeouts(const State& state, std::vector<Action>& actions) const;
  void add_turns(const State& state, std::vector<Action>& actions) const;
  void add_faults(const State& state, std::vector<Action>& actions) const;
  bool is_independent(const State& state, Action action) const;
  bool is_opaque(const State& state, Action action) const;

  void play(State& state, StepId step);
  void play_action(State& state, Action action);
  void halt(State& state, ServerId id, StepId how);
  void cut(State& state, Action action);
  void begin_phase(State& state);
  void end_phase(State& state);
  void take_over_threads(State& state);

  const Program& program_;
  const Overrides& overrides_;
  Variation variation_;
  OpenOrders& open_orders_;
  StepId step_ = 0;
  ParseOnce parsed_;
  Performance performance_;
  State* playing_ = nullptr;
  StateWriter writer_;
};

}  // namespace replsim
