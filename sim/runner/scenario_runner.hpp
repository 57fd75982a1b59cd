#pragma once

#include "sim/runner/replication_pump.hpp"
#include "sim/runner/run_observer.hpp"
#include "sim/runner/run_state.hpp"
#include "sim/runner/statement_source.hpp"

namespace replsim {

/// One run of a scenario. docs/scenarios.md gives the order in which things happen.
class ScenarioRunner {
 public:
  /// `step` follows the step that is running, for a refusal to be blamed on.
  ScenarioRunner(const Scenario& scenario, const Overrides& overrides, World started, Statements& parsed,
                 RunObserver& observer, StepId& step);

  void play(StepId step);
  /// Plays a step on another state than its own, and lets replication catch up. Returns how many loops and stops began.
  std::size_t play_on(RunState& state, StepId step);
  /// Closes the connections, and has the observer conclude.
  void finish();
  /// Once replication has caught up with the last step.
  const World& settled();
  const std::optional<Loop>& loop() const { return pump_.loop(); }
  /// As it stands, perhaps before replication has caught up.
  const RunState& state() const { return state_; }
  /// After a directive has been refused half-way.
  void restore(RunState earlier);
  /// Shows a real replica in the process list. It changes no result, and so is no step.
  void set_follower(ClientRef client, ConnectedReplica follower) { world_.set_follower(client, std::move(follower)); }
  /// How long until anything happens by itself: a timeout, a delayed transaction or a scheduled event.
  Microseconds time_to_next_event() const;

 private:
  // Statements, and the waits between them: scenario_runner.cpp.
  void resolve_new_clients();
  void submit(StepId step, ClientRef client);
  void act(ClientRef client, Action action);
  void answer_refusal(ClientRef client, const Refusal& refusal);
  void obey_server(ServerId id);
  OpenClient& open(ClientRef client);
  sql::StatementPtr parse(StepId step, ClientRef client);
  void start(OpenClient& own, StepId step, bool may_lag);
  void take(ClientRef client, std::optional<Outcome> outcome);
  void note_waits(bool for_acknowledgements);
  void drain();
  void pass_time(Microseconds duration);
  Microseconds time_until_closed(const OpenClient& own) const;
  void close_idle_clients();
  bool resume_one();
  bool start_next_queued();
  bool run_due_event();
  bool outwait_replication();
  bool has_waiters() const;
  void abort(ClientRef client, const Condition& error);
  void close(ClientRef client);

  // Directives: directives.cpp.
  void perform(const Replicate& link);
  void perform(const Mark& mark);
  void perform(const Disconnect& disconnect);
  void perform(const Unprivileged& account);
  void perform(const ReplayLog& replay);
  void perform(const Power& power);
  void perform(const Failover& failover);
  void perform(const Cut& cut);
  void perform(const Pace& pace);
  void perform(const HoldRollback& hold);
  void perform(const RowOrder& order);
  void perform(const ClockError& clock);
  void perform(const Advance& advance);
  void perform(const BackupStep& backup);
  void perform(const Checkpoint& checkpoint);
  void perform(const Serve& serve);
  void perform(const LogIn& login);
  void perform(const SendBytes& bytes);
  void perform(const RefusedStatement& refused);
  void perform(const RemoveFile& file);
  void perform(const TrimHistory& trim);
  void perform(const JudgeFleet& judge);
  void perform(const Expectation& expectation);
  ServerId running_server(std::string_view name) const;
  void shut_down(ServerId id, Halt how);
  void boot(ServerId id);

  const Scenario& scenario_;
  const Overrides& overrides_;
  StepId& step_;
  RunState state_;
  World& world_ = state_.world;
  RunObserver& observer_;
  Statements& parsed_;
  ReplicationPump pump_{scenario_, world_, step_};
  std::vector<ClientRef> clients_;  // for each of the scenario's
  std::map<std::string, RunState> checkpoints_;
  std::optional<Serve> serve_;  // which a .rewind does not take back
  bool is_settled_ = false;
};

}  // namespace replsim
