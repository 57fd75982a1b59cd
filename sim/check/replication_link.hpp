#pragma once

#include "model/cluster/loop_detection.hpp"
#include "sim/check/log_index.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// "line 7", or "dump.sql line 7" in an included file.
std::string line_of(const Scenario& scenario, StepId step);

/// What the source's table is called on the channel's replica, unless a filter is there to keep it off.
std::optional<ObjectName> name_on_replica(const ObjectName& table, const Server& source, const Channel& channel);

/// A replica and its source, as the checkers see them. Checkers only read.
struct Link {
  const Scenario& scenario;
  const World& world;
  const Server& replica;
  const Channel& channel;
  const Server& source = world.server(channel.source);
  mutable std::map<ServerId, LogIndex> indexes;  // each made when it is first needed

  const LogIndex& log_of(const Server& server) const { return indexes.try_emplace(server.id, server).first->second; }

  const std::string& source_name() const { return source.instance.name; }
  const std::string& replica_name() const { return replica.instance.name; }
  std::string line_of(StepId step) const { return replsim::line_of(scenario, step); }
  Finding finding(FindingKind kind, std::string table, std::string summary) const {
    return {.kind = kind,
            .servers = {source_name(), replica_name()},
            .table = std::move(table),
            .summary = std::move(summary)};
  }

  std::size_t groups_behind() const { return replsim::groups_behind(channel, source.peer(), replica.peer()); }
  std::optional<ObjectName> counterpart(const ObjectName& table) const {
    return name_on_replica(table, source, channel);
  }
  /// Whether either end has the table as BLACKHOLE in order to pass its changes on.
  bool is_relayed(const ObjectName& table) const;
};

/// A table whose changes go to a replica's.
struct Feed {
  const Server* server = nullptr;
  const Table* table = nullptr;
};

std::optional<Finding> check_stopped(const Link& link);
/// Why a replica that has not stopped with an error cannot be compared yet, if it cannot.
std::optional<Finding> check_behind(const Link& link);
/// For a replica that has caught up.
std::vector<Finding> check_contents(const Link& link);

std::optional<Finding> check_rows(const Link& link, const Table& source, const Table& replica,
                                  std::span<const Feed> others);
std::vector<Finding> check_schemas(const Link& link);
/// Whether both servers lack the table, or have the same definition but for non-unique indexes.
bool is_defined_alike(const Link& link, const ObjectName& name);

}  // namespace replsim
