#pragma once

#include "sim/run/minutes.hpp"
#include "sim/run/parse_ahead.hpp"
#include "sim/run/replication_pump.hpp"
#include "sim/run/stage.hpp"

namespace replsim {

/// One run of a scenario. docs/scenarios.md gives the order in which things happen.
class Performance {
 public:
  /// `step` follows the step that is running, for a refusal to be blamed on.
  Performance(const Scenario& scenario, const Overrides& overrides, RunReport& report, StepId& step);

  void play(StepId step);
  /// Closes the connections, and completes the report.
  void finish();

 private:
  // Statements, and the waits between them: performance.cpp.
  void submit(StepId step);
  OpenClient& open(ClientRef client);
  sql::StatementPtr parse(StepId step, ClientRef client);
  void start(OpenClient& own, StepId step, bool may_lag);
  void take(ClientRef client, std::optional<Outcome> outcome);
  void drain();
  bool resume_one();
  bool start_next_queued();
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
  void perform(const Cut& cut);
  void perform(const Pace& pace);
  void perform(const Advance& advance);
  void perform(const BackupStep& backup);
  void perform(const Checkpoint& checkpoint);
  void perform(const Expectation& expectation);
  ServerId running_server(std::string_view name) const;
  void shut_down(ServerId id, bool cleanly);
  void boot(ServerId id);

  const Scenario& scenario_;
  const Overrides& overrides_;
  StepId& step_;
  Stage stage_;
  World& world_ = stage_.world;
  Minutes minutes_;
  ParseAhead parsed_{scenario_};
  ReplicationPump pump_{scenario_, world_, step_};
  std::vector<ClientRef> clients_;  // for each of the scenario's
  std::map<std::string, Stage> checkpoints_;
};

}  // namespace replsim
