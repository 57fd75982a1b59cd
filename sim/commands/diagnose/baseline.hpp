#pragma once

#include <map>

#include "sim/commands/diagnose/lineup.hpp"
#include "sim/commands/diagnose/model_servers.hpp"

namespace replsim::incident {

/// What a source and its replica are both taken to have held at one point of the source's log.
struct Baseline {
  World world;
  std::size_t first = 0;  // the source's first transaction after that point
  bool has_rows = false;  // and not just definitions
};

/// Follows the definitions of a source's tables through its log.
class SchemaFollower {
 public:
  explicit SchemaFollower(World start) : world_(std::move(start)) {}

  /// Applies the group's statements, but none of its row events. Gives the first error, if there is one.
  ErrorCode follow(const Group& group);
  const Store& store() const { return store_of(world_, model_source); }
  const Instance& server() const { return world_.server(model_source).instance; }

 private:
  World world_;
};

/// Loads the dump, at most once with its rows and once without.
class Baselines {
 public:
  Baselines(const Evidence& evidence, const Overrides& overrides, std::vector<std::string>& doubts)
      : evidence_(evidence), overrides_(overrides), doubts_(doubts) {}

  /// The dump with its rows if they can be used for that link. Otherwise its definitions, at the earliest point of the
  /// source's log that they fit.
  Baseline for_link(const GivenLink& link, const Lineup& lineup);

 private:
  const Store& data(const World& servers, bool with_rows);
  std::string why_no_rows(const GivenLink& link, const Lineup& lineup, const World& servers);

  const Evidence& evidence_;
  const Overrides& overrides_;
  std::vector<std::string>& doubts_;
  std::map<bool, Store> loaded_;
};

}  // namespace replsim::incident
