#pragma once

#include <random>

#include "sim/commands/serve/live_fleet.hpp"

/// The states that --trials runs a command in.
namespace replsim::serve {

/// How far one replica is behind when the command starts, in transactions.
struct Lag {
  ServerId replica = 0;
  unsigned unreceived = 0;
  unsigned unapplied = 0;  // of those that it has received
  bool has_half = false;   // of the first that it has not
  unsigned polls = 0;      // a client that has sent it one statement so often is taken to be waiting for it
};

/// What one trial does to the scenario's fleet.
struct Perturbation {
  std::vector<Lag> lags;
  std::optional<std::uint64_t> writer_seed;  // if an application writes while the command runs
};

/// The scenario of the trials, and the place in it where their lag is made: before its last steps stop the primary, or
/// else at its end.
class TrialSetting {
 public:
  /// Throws Refusal.
  TrialSetting(Scenario scenario, const Overrides& overrides);

  /// Some replica of the primary always receives everything, so that a faultless command loses nothing.
  Perturbation draw(std::mt19937_64& random) const;
  Scenario scenario_for(const Perturbation& perturbation) const;
  std::vector<std::string> describe(const Perturbation& perturbation) const;
  ServerId primary() const { return primary_; }
  const ObjectName& table() const { return table_; }

 private:
  std::string name_of(ServerId id) const { return std::string(scenario_.servers[id].name); }
  void choose_table(const World& world, const Overrides& overrides);
  std::size_t replicas_reached(const Overrides& overrides) const;

  Scenario scenario_;
  StepId place_ = 0;
  ServerId primary_ = 0;
  ObjectName table_;  // that the trial writes to
  bool primary_stops_ = false;
  std::vector<ServerId> replicas_;  // those whose threads run
  std::vector<ServerId> direct_replicas_;
};

/// Those that differ from it by one step towards no lag and no writer.
std::vector<Perturbation> simpler_than(const Perturbation& perturbation);

/// Acts out a perturbation while the command runs: it writes between the command's statements, and ends each lag.
class TrialDriver final : private LiveClient {
 public:
  TrialDriver(LiveFleet& fleet, const Perturbation& perturbation, const TrialSetting& setting);
  TrialDriver(const TrialDriver&) = delete;
  TrialDriver& operator=(const TrialDriver&) = delete;
  ~TrialDriver() = default;

  void tick();
  /// Once the command has ended.
  void end_lags();

 private:
  struct Lagging {
    unsigned polls = 0;
    std::optional<Clock::time_point> since;  // none until the command's first statement
    std::map<std::string, unsigned> repeats;
  };

  void answered(const Outcome& /*outcome*/) override { is_writing_ = false; }
  void before_statement(ServerId server, std::string_view statement);
  void write();
  void hold_replicas_of(ServerId source);
  void end_lag(ServerId replica);

  LiveFleet& fleet_;
  const TrialSetting& setting_;
  std::map<ServerId, Lagging> lagging_;
  std::vector<ServerId> candidates_;  // that the application writes to while they let it
  std::optional<std::mt19937_64> writer_;
  bool is_writing_ = false;
};

}  // namespace replsim::serve
