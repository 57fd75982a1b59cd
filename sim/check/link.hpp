#pragma once

#include "sim/scenario/scenario.hpp"

namespace replsim {

/// A replica and its source, as the checkers see them. Checkers only read.
struct Link {
  const Scenario& scenario;
  const Server& source;
  const Server& replica;
  const Channel& channel;

  const std::string& source_name() const { return source.instance.name; }
  const std::string& replica_name() const { return replica.instance.name; }
  /// "line 7", or "dump.sql line 7" in an included file.
  std::string line_of(StepId step) const {
    const Place place = scenario.place_of(step);
    return fmt::format("{}line {}", place.file == scenario.sources.name(0) ? "" : place.file + ' ', place.line);
  }
  Finding finding(FindingKind kind, std::string table, std::string summary) const {
    return {.kind = kind,
            .servers = {source_name(), replica_name()},
            .table = std::move(table),
            .summary = std::move(summary)};
  }
};

/// Every fault of every link, and a warning for each replica that is behind and so cannot be compared.
std::vector<Finding> check_replicas(const Scenario& scenario, const World& world);

std::optional<Finding> check_stopped(const Link& link);
std::optional<Finding> check_rows(const Link& link, const Table& source, const Table& replica);
std::vector<Finding> check_schemas(const Link& link);
/// How many groups the replica has yet to apply.
std::size_t groups_behind(const Server& source, const Channel& channel);

}  // namespace replsim
