#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/cluster/world.hpp"
#include "sim/logs/server_log.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim::incident {

/// The output of mysqldump, and what it says of its place in a binary log.
struct DumpFile {
  /// Throws Refusal.
  static DumpFile read(const std::string& path, bool is_schema);

  bool contains(const Group& group) const;
  bool has_gtids() const { return gtids || domains; }
  /// Runs it on a server of that configuration. Each statement that fails adds a doubt.
  Store load(Configuration configuration, bool with_rows, std::vector<std::string>& doubts) const;

  std::string name;
  Scenario script;
  std::string database;     // that its header names
  std::string why_no_rows;  // empty if its rows can be taken for the source's at its position
  std::optional<LogCoordinates> position;
  std::optional<GtidSet> gtids;
  std::optional<DomainPosition> domains;
};

}  // namespace replsim::incident
