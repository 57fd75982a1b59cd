#pragma once

#include "sim/commands/explore/variation.hpp"
#include "sim/runner/server_setup.hpp"

namespace replsim {

/// Steps of a scenario, in the order in which they are played.
using Schedule = std::vector<StepId>;

/// A scenario as connections that take turns, with the directives that a schedule may put between them.
struct Program {
  /// The name of the source that the added directives are in.
  static constexpr std::string_view added_file = "the schedule";

  /// A statement or a .disconnect, and the .expect lines about it.
  struct Turn {
    Schedule steps;
    std::uint32_t client = 0;
    bool is_plain = false;
    bool begins = false;
    bool ends = false;  // a transaction
    bool rolls_back = false;
  };
  using Thread = std::vector<Turn>;

  /// Steps that run as written, and then threads that run in any order.
  struct Phase {
    Schedule fixed;
    std::vector<Thread> threads;
    Schedule closing;  // faults and failovers that follow at once, and so may find replication anywhere
  };

  struct ClientSteps {
    ClientRef client;
    StepId open = 0;
    StepId hold = 0;
    StepId release = 0;
    StepId disconnect = 0;
    Schedule setup;  // its USE, SET and PREPARE statements, which it repeats if it must connect again
  };

  struct ThreadSteps {
    StepId hold = 0;
    StepId step = 0;
    StepId release = 0;
  };

  struct ChannelSteps {
    std::array<ThreadSteps, 2> threads;  // the receiver and the applier
    Schedule workers;                    // each steps one
  };

  struct LinkSteps {
    StepId cut = 0;
    StepId heal = 0;
  };

  struct ServerSteps {
    StepId crash = 0;
    StepId power_loss = 0;
    StepId failover = 0;
    StepId start = 0;
    StepId reverse = 0;
    StepId set_clock = 0;
    StepId outwait_acknowledgements = 0;
    std::map<std::string, ChannelSteps> channels;  // by name
    std::vector<LinkSteps> links;                  // by source, if links are to be cut
    bool is_used = false;                          // by a thread
  };

  /// Takes a scenario that has been read, and adds the directives to its steps. `seen` is the world at the end of a run
  /// as written.
  Program(Scenario written, const World& seen, const Variation& variation);

  /// Null for a channel that has gone.
  const ChannelSteps* channel_steps(const World& world, const ReplicationAction& thread) const;
  const ThreadSteps* steps_of(const World& world, const ReplicationAction& thread) const;

  /// The scenario with just those steps.
  Scenario scenario_of(const Schedule& schedule) const;
  /// For each step, its entry in the schedule's run, or null for a directive that has none.
  std::vector<const StepReport*> results_of(const Schedule& schedule, const RunReport& run) const;
  /// How many orders the threads' turns have, before any waits.
  double orders() const;

  Scenario scenario;
  StepId written_steps = 0;
  StepId expect_error = 0;
  std::vector<Phase> phases;  // the last has no threads
  Schedule settled_faults;    // that come after statements that vary, but only once replicas have caught up
  std::vector<ClientSteps> clients;
  std::vector<ServerSteps> servers;
  bool administers = false;  // whether a step can see or move replication's threads
  bool expects = false;
  bool has_workers = false;       // whether an applier may be parallel
  bool reads_clocks = false;      // a replica may read its own, as only SYSDATE() does
  bool reads_logs_again = false;  // whether a step can depend on groups that every replica has applied

 private:
  Scenario setting_;  // the scenario without its steps
};

}  // namespace replsim
