#pragma once

#include <deque>
#include <future>
#include <list>

#include "reports/json_text.hpp"
#include "sim/commands/verify/real/cluster.hpp"

namespace replsim::real {

/// The scenario's connections. Each statement runs on a thread of its own, so that it can wait for a lock.
class Clients {
 public:
  /// Gives the SQL of a step whose turn has come.
  using Spell = std::function<std::string(StepId, RealServer&)>;

  /// `outcomes` gets an entry for each step, as in a result's "steps".
  Clients(const Cluster& cluster, std::map<StepId, Json>& outcomes, Spell spell)
      : cluster_(cluster), outcomes_(outcomes), spell_(std::move(spell)) {}
  Clients(const Clients&) = delete;
  Clients& operator=(const Clients&) = delete;
  /// Kills any server on which a statement is still running.
  ~Clients();

  void submit(ClientRef client, StepId step);
  /// Starts the earliest statement that is queued on a connection that is free. Returns whether there was one.
  bool start_next();
  /// Until each running statement has ended or is waiting.
  void await();

  /// Nothing unless it is open.
  std::optional<std::uint64_t> id_of(ClientRef client);
  void close(ClientRef client);
  void close_all_on(ServerId server);
  /// Closes the first that is idle. Returns false if none is left.
  bool close_one();

 private:
  struct Open {
    ClientRef client;
    std::unique_ptr<Connection> connection;
    std::deque<StepId> queued;
    StepId step = 0;
    std::future<Json> running;
  };

  Open* find(ClientRef client);
  /// Returns whether any statement had ended.
  bool collect(std::chrono::milliseconds timeout);
  bool are_all_waiting();

  const Cluster& cluster_;
  std::map<StepId, Json>& outcomes_;
  Spell spell_;
  std::list<Open> open_;  // in order of first use
};

/// The entry of a step that has not ended yet.
Json blank_outcome(const Step& step);

}  // namespace replsim::real
