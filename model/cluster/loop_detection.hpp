#pragma once

#include "model/cluster/world.hpp"

/// Tells replication that will never end from replication that has much to do.
namespace replsim {

/// A group that has come back to a server that logged it before, and goes round again. Each lap is decided by the same
/// server ids, GTID rules and filters, so none of those will ever stop it.
struct Loop {
  GroupRef group;               // its latest copy
  std::vector<ServerId> cycle;  // in the order of travel
  std::size_t laps = 0;         // that were watched
  /// True if the last lap changed rows. The loop could then still end with a data error, such as a counter overflow,
  /// though none occurred in the laps watched. If false, a lap changes nothing, which proves that it never ends.
  bool changes_data = false;
};

/// Watches the passes over a topology that has a cycle. Finite work, however long, never brings a group back.
class LoopWatch {
 public:
  explicit LoopWatch(const World& world) : world_(world), sizes_(world.server_count()) { returning_group(); }

  /// `is_known` if a loop has been seen already, so that a lap or two is enough to show that it goes on.
  std::optional<Loop> after_pass(std::size_t actions, bool is_known);

 private:
  std::uint64_t changes_made() const;
  /// Among what the last pass has logged.
  std::optional<Loop> returning_group();

  const World& world_;
  std::vector<std::size_t> sizes_;
  std::size_t laps_ = 0;
  std::size_t quiet_laps_ = 0;
  std::size_t quiet_from_ = 0;  // how far the group had come when data last changed
  std::size_t actions_ = 0;
  std::uint64_t first_changes_ = 0;
  std::uint64_t last_changes_ = 0;
};

}  // namespace replsim
