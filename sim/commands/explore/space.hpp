#pragma once

#include "model/base/fingerprint.hpp"
#include "sim/commands/explore/log_digest.hpp"
#include "sim/commands/explore/program.hpp"
#include "sim/runner/scenario_runner.hpp"

namespace replsim {

/// For each server, whether some schedule has made it read rows in an order that SQL leaves open.
using OpenOrders = std::vector<std::atomic<bool>>;

/// The schedules of a program, as a space to search. An action is one or a few steps of an ordinary scenario, and is
/// played by the code that `run` uses. An end is judged by running its whole schedule.
class ScheduleSpace final : private RunObserver {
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

  /// What a client leaves unsent once a fault has taken its connection.
  enum class Abandoned : std::uint8_t { transaction, phase };

  struct ServerDigest {
    LogDigest log;
    std::optional<std::uint64_t> revision;  // at which `rest` was taken
    Fingerprint rest;
  };

  struct State {
    RunState run;
    Schedule schedule;
    std::size_t phase = 0;
    std::vector<std::uint32_t> turns;      // that each thread has had
    std::vector<ReplicationAction> paced;  // threads that the schedule steps
    std::vector<ServerId> postponed;  // replicas whose paced threads move only after all else, the most upstream first
    std::vector<ReplicationAction> deferred;  // threads that nothing can see before the phase ends
    std::vector<ServerId> unordered;          // replicas with several workers, whose order is taken not to matter
    bool forgets_logs = false;                // groups that every replica has applied are left out of its identity
    Schedule heals;                           // of the links that the search has cut
    std::uint32_t faults = 0;
    std::map<std::uint32_t, Abandoned> abandoned;  // by client
    std::vector<ServerId> deposed;                 // by the search's own failovers
    bool is_over = false;
    bool is_void = false;  // a wait timed out only because the search held a replica back
    Fingerprint identity;
    Fingerprint history;   // of all that the servers' own fingerprints leave out
    Fingerprint waits;     // likewise, for as long as something waits
    Fingerprint outcomes;  // of statements, in any order
    std::vector<ServerDigest> servers;
  };

  /// Thrown for a schedule that the model does not cover, or that has no end.
  struct Uncovered {
    Diagnostic diagnostic;
    Schedule schedule;
  };

  /// Thrown where the order of a replica's workers may matter, if the variation assumes that it does not.
  struct WorkerOrderMatters {};

  ScheduleSpace(const Program& program, const Overrides& overrides, Variation variation, OpenOrders& open_orders);

  /// The premises are played before anything else.
  State start(const Schedule& premises = {});
  std::vector<Action> actions(const State& state) const;
  void apply(State& state, Action action);
  static Fingerprint fingerprint(const State& state) { return state.identity; }
  bool is_violation(const State& state) { return !state.is_void && judge(state).run.status() == ExitStatus::fault; }

  struct Judgement {
    Schedule schedule;
    RunReport run;
  };
  Judgement judge(const State& state);

 private:
  // space_actions.cpp
  /// Of one postponed replica, or without it of all that are not postponed.
  void add_replication(const State& state, std::optional<ServerId> postponed, std::vector<Action>& actions) const;
  void add_timeouts(const State& state, std::vector<Action>& actions) const;
  void add_turns(const State& state, std::vector<Action>& actions) const;
  bool is_independent(const State& state, Action action) const;

  // space.cpp
  const Program::Turn* next_turn(const State& state, std::size_t thread) const;
  void play(State& state, StepId step);
  void play_turn(State& state, std::size_t thread);
  void play_action(State& state, Action action);
  void begin_phase(State& state);
  void end_phase(State& state);

  Schedule completed(const State& state) const;
  Judgement run(Schedule schedule);

  // space_reduction.cpp
  void take_over_threads(State& state);
  bool can_forget_logs(const World& world, const Topology& topology) const;
  static void check_workers_commute(const State& state);

  // space_faults.cpp
  void add_faults(const State& state, std::vector<Action>& actions) const;
  void halt(State& state, ServerId id, StepId how);
  void cut(State& state, Action action);
  void disconnect(State& state, std::uint32_t client);
  Schedule lose_connection(State& state, std::uint32_t client) const;
  bool is_moot(const State& state, StepId step) const;
  Schedule excusing_lost_statements(const Schedule& schedule, const RunReport& run) const;

  // space_identity.cpp
  bool is_opaque(const State& state, Action action) const;
  void update_digests(State& state);
  void identify(State& state);
  void finished(StepId step, ServerId server, Outcome outcome) override;
  void note_outcome();

  const Program& program_;
  const Overrides& overrides_;
  Variation variation_;
  OpenOrders& open_orders_;
  StepId step_ = 0;
  World started_;
  ParseOnce parsed_;
  ScenarioRunner runner_;
  State* playing_ = nullptr;
  StateWriter writer_;
};

}  // namespace replsim
