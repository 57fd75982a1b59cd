#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "sim/commands/serve/session_file.hpp"
#include "sim/runner/report_builder.hpp"
#include "sim/runner/scenario_runner.hpp"

namespace replsim::serve {

using Clock = std::chrono::steady_clock;

/// Whoever has sent a statement. The fleet calls it only between steps, so it may send the next from there.
class LiveClient {
 public:
  virtual void answered(const Outcome& outcome) = 0;
  /// Its server has closed the connection, or has stopped.
  virtual void dropped() {}

 protected:
  LiveClient() = default;
  LiveClient(const LiveClient&) = default;
  LiveClient& operator=(const LiveClient&) = default;
  ~LiveClient() = default;
};

/// A scenario that goes on in real time. All that clients do, and the time that passes, becomes a step of it, so the
/// saved session gives the same findings under `run`.
class LiveFleet {
 public:
  /// One of the scenario's clients.
  using ClientId = std::uint32_t;

  struct Setup {
    std::vector<std::uint16_t> ports;
    std::string password;
    std::string session_name;  // that messages give as the file of the clients' steps
    bool keeps_session = false;
  };

  /// Plays the scenario, and serves its servers. Throws PlacedRefusal.
  LiveFleet(Scenario scenario, const Overrides& overrides, const Setup& setup);
  LiveFleet(const LiveFleet&) = delete;
  LiveFleet& operator=(const LiveFleet&) = delete;
  ~LiveFleet() = default;

  const Scenario& scenario() const { return scenario_; }
  const World& world() const { return runner_.state().world; }
  ClientRef reference(ClientId client) const { return references_[client]; }
  /// Null once it is closed.
  const Connection* connection(ClientId client) const { return world().find_connection(reference(client)); }

  /// A connection as a scenario has them, which opens on first use.
  ClientId client_named(ServerId server, std::string_view name);
  bool is_network_client(ClientId client) const {
    return slots_[client].is_logged_in || free_clients_[reference(client).server].contains(client);
  }
  SessionId next_connection_id() { return ++last_connection_id_; }
  /// Raises the server's error.
  ClientId log_in(ServerId server, const LoginRequest& request, LiveClient& owner);
  /// Its owner is told nothing more. As on a real server, a statement that waits for a row or for replicas ends first.
  void hang_up(ClientId client);
  void set_follower(ClientId client, ConnectedReplica follower) {
    runner_.set_follower(reference(client), std::move(follower));
  }

  /// `file` is for LOAD DATA LOCAL.
  void send(ClientId client, std::string statement, LiveClient& owner,
            std::shared_ptr<const std::string> file = nullptr);
  /// For the report, of a prepared statement that was refused before it could become a step.
  void note_unprepared(std::string_view statement, const Refusal& refusal);

  enum class Origin : std::uint8_t { console, network };
  /// Returns what there is to say of it. Throws Refusal, and then has changed nothing.
  struct Directed {
    std::vector<std::string> notes;
    std::string failure;  // of an .expect
  };
  Directed direct(std::string text, Origin origin);
  /// Tells the clients what has come of the last directive.
  void deliver();

  /// Lets replication catch up, and lets time pass if anything has fallen due.
  void tick();
  void settle() { runner_.settled(); }
  Survey survey() { return builder_.survey(runner_.settled(), runner_.loop()); }
  /// Counts the statements, directives and timed events so far.
  std::uint64_t activity() const { return activity_; }

  /// Closes the connections. The fleet is of no further use.
  RunReport finish();
  /// For a fleet that keeps its session.
  std::string session_text() { return session_.value().text(); }

  /// Before each statement that comes over the network.
  std::function<void(ServerId, std::string_view statement)> before_statement;
  /// After servers may have stopped or started, and before any client learns of it.
  std::function<void()> after_power_change;
  /// Whether no real replica still reads a file that a trim could take.
  std::function<bool()> may_trim;

 private:
  struct Slot {
    LiveClient* owner = nullptr;

    bool is_logged_in = false;
    bool has_hung_up = false;
  };
  struct Notice {
    ClientId client = 0;
    std::optional<Outcome> outcome;  // none if it was dropped
  };

  void play_scenario();
  StepId add(Step step, std::shared_ptr<const std::string> buffer, bool is_saved = true);
  void play_own(std::string directive);
  void keep_time();
  void trim_when_due();
  void note_finished(StepId step, const Outcome& outcome);
  void note_closed(ClientRef client);
  void release(ClientId client);
  void drop_network_clients();

  Scenario scenario_;
  const Overrides& overrides_;
  std::optional<SessionFile> session_;
  RunReport report_;
  World started_;
  ReportBuilder builder_;
  ParseInTurn parsed_;
  StepId blamed_ = ~StepId{0};
  ScenarioRunner runner_;

  std::deque<std::string> lasting_texts_;  // names and directives, which the runner may view for good
  std::map<std::pair<ServerId, std::string_view>, ClientId> client_ids_;
  std::vector<ClientRef> references_;
  std::vector<Slot> slots_;
  std::vector<std::set<ClientId>> free_clients_;  // on each server, whose names can be used again
  std::map<StepId, ClientId> pending_;
  std::deque<Notice> notices_;
  bool is_delivering_ = false;
  bool may_have_changed_power_ = false;

  Clock::time_point world_time_;              // the real moment that the world has reached
  SessionId last_connection_id_ = 1'000'000;  // apart from the ids that the model gives out
  std::uint64_t activity_ = 0;
  std::uint32_t unsaved_lines_ = 0;
  struct Load {
    StepId steps = 0;
    std::uint64_t bytes = 0;
    std::uint64_t changes = 0;
  };
  Load load_;
  Load load_at_trim_;
};

}  // namespace replsim::serve
