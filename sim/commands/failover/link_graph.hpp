#pragma once

#include <functional>
#include <map>

#include "sim/commands/failover/status.hpp"

namespace replsim {

/// The servers that have a status, then a stand-in for each source that has none, and the links between them.
class LinkGraph {
 public:
  struct Edge {
    std::size_t replica = 0;
    std::size_t link = 0;
    std::size_t source = 0;
  };

  explicit LinkGraph(std::vector<ServerStatus> given);

  bool has_status(std::size_t server) const { return server < given_; }
  const SourceLink& link_of(const Edge& edge) const { return servers[edge.replica].links[edge.link]; }
  std::size_t replica_count(std::size_t server) const;
  /// Whether links lead from `server` up to `source`.
  bool is_below(std::size_t server, std::size_t source) const;
  /// Whether it is running, and has no replica status.
  bool is_live_root(std::size_t server) const { return servers[server].is_running && servers[server].links.empty(); }
  /// Whether it is such a root, or a running member of a ring whose sources all run.
  bool is_live_top(std::size_t server) const;
  std::vector<std::size_t> servers_where(const std::function<bool(std::size_t)>& fits) const;
  std::vector<std::string> names_of(std::span<const std::size_t> chosen) const;

  /// Every GTID that it shows. A MariaDB GTID stands for its server's earlier ones too.
  GtidSet held_by(std::size_t server) const;
  /// What its replicas have, leaving out what may have come to them by another channel.
  GtidSet sent_by(std::size_t server) const;
  /// Those of the set that were first committed on that server.
  GtidSet made_by(const GtidSet& set, std::size_t server) const;

  std::vector<ServerStatus> servers;
  std::vector<Edge> edges;

 private:
  std::optional<std::size_t> find(const SourceLink& link, std::size_t replica,
                                  const std::function<bool(const ServerStatus&)>& fits) const;
  std::size_t resolve(const SourceLink& link, std::size_t replica);
  std::size_t add_stand_in(const SourceLink& link, std::size_t replica);

  std::size_t given_;
  std::map<std::string, std::size_t> addresses_;
};

/// Whether the server's name or hostname, and its port, are those that the link connects to.
bool is_at(const ServerStatus& server, const SourceLink& link);

}  // namespace replsim
