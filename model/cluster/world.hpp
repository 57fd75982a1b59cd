#pragma once

#include "model/cluster/server.hpp"

/// All simulated state, as one value that copies cheaply, and the actions that change it.
namespace replsim {

/// Something that replication can do next.
struct ReplicationAction {
  enum class Kind : std::uint8_t { fetch, apply };
  Kind kind = Kind::fetch;
  ServerId replica = 0;
  std::size_t channel = 0;
};

class World {
 public:
  /// 2027-01-01 00:00:00 UTC: every run starts at the same time, so that it gives the same result.
  static constexpr Microseconds start_time = 1'798'761'600 * one_second;

  ServerId add_server(Server server);
  std::size_t server_count() const { return servers_.size(); }
  const Server& server(ServerId id) const { return *servers_[id]; }
  /// Starts the replica on the source: by GTID where it has them, unless `by_file`, else from the source's present
  /// position.
  void link(ServerId source, ServerId replica, std::string channel, bool by_file);

  /// How the connection reads SQL now. This opens it.
  sql::Dialect dialect(ServerId id, std::string_view connection);
  Outcome execute(ServerId id, std::string_view connection, sql::StatementPtr statement, StepId step);
  void disconnect(ServerId id, std::string_view connection, StepId step);

  bool is_enabled(const ReplicationAction& action) const;
  void perform(const ReplicationAction& action);

 private:
  void fetch(Server& replica, Channel& channel) const;

  std::vector<Cow<Server>> servers_;
  Microseconds clock_ = start_time;
};

}  // namespace replsim
