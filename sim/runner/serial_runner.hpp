#pragma once

#include "model/cluster/replication_scheduler.hpp"

namespace replsim {

/// Runs statements that come from no script, one at a time. As in `run`, replication catches up after each.
/// A copy goes its own way.
class SerialRunner {
 public:
  explicit SerialRunner(World world) : world_(std::move(world)) {}

  sql::StatementPtr parse(ClientRef client, std::string sql);
  /// Nothing if it waits, since no other statement will come to end the wait. After a Refusal the connection can be
  /// used again.
  std::optional<Outcome> run(RunStatement statement) { return perform(std::move(statement)); }
  void close(CloseConnection connection) { perform(connection); }

  const World& world() const { return world_; }
  World& world() { return world_; }

 private:
  std::optional<Outcome> perform(Action action);

  World world_;
  ReplicationScheduler scheduler_;
};

}  // namespace replsim
