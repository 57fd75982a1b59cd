#pragma once

#include "sim/commands/failover/fleet.hpp"

namespace replsim {

/// Administrative statements in one server's own dialect, about the channel that the failover concerns.
class Wording {
 public:
  explicit Wording(const Member& member) : member_(member), release_(member.release.value()) {}

  std::string start(std::string_view thread = {}) const { return on_channel("START " + replica(), thread); }
  std::string stop(std::string_view thread = {}) const { return on_channel("STOP " + replica(), thread); }
  std::string forget_source() const { return on_channel("RESET " + replica(), "ALL"); }
  /// `user` is for a server that has never had a source.
  std::string point_at(const Member& source, std::optional<std::int64_t> delay, const std::string& user) const;
  std::string point_at(const Member& source, const LogCoordinates& position) const;
  std::string set_delay(std::int64_t seconds) const { return change({fmt::format("DELAY = {}", seconds)}); }
  std::string ignore_no_ids() const;
  /// `target` is a GTID set, or on MariaDB a position.
  std::string wait_for(const std::string& target) const;
  std::string wait_for(const LogCoordinates& position) const;
  std::string fence() const;
  /// Statements that make it pass over the next transaction, where that has no MySQL GTID.
  std::vector<std::string> skip_one() const;
  /// Statements that make it count those as executed. `executed` is what it has.
  std::vector<std::string> inject(const GtidSet& set, const GtidSet& executed) const;
  /// Whether that would empty its binary log.
  bool injection_resets(const GtidSet& set) const;

 private:
  std::string replica() const { return release_.says_source() ? "REPLICA" : "SLAVE"; }
  std::string change_verb() const { return release_.says_source() ? "CHANGE REPLICATION SOURCE" : "CHANGE MASTER"; }
  std::string change(std::vector<std::string> options) const;
  std::string on_channel(std::string head, std::string_view rest) const;

  const Member& member_;
  Release release_;
};

}  // namespace replsim
