#pragma once

#include <functional>

#include "sim/commands/failover/status.hpp"

namespace replsim {

/// A server that the failover concerns. Its `links` are only those from other sources.
struct Member : ServerStatus {
  std::optional<SourceLink> link;  // by which the old source's transactions come
  ServerId upstream = 0;           // the primary, if it has no link or is an orphan
  std::string lost_relay;          // the dead server, other than the primary, that its link leads to

  bool is_orphan() const { return !lost_relay.empty(); }
  bool is_replicating() const { return is_connected() && link && link->is_applying; }
  bool is_connected() const { return link && link->receiver == SourceLink::Receiver::connected; }
  int applier_error() const { return link ? link->applier_error : 0; }
  std::int64_t delay() const { return link ? link->delay : 0; }
  bool shows_gtids() const;
  std::vector<std::string> filters() const;
};

/// The primary, which a promotion would replace, and the servers that share its history.
struct Fleet {
  static constexpr ServerId old_source = 0;

  std::vector<Member> members;  // each after the one that it follows
  bool has_source_status = false;
  std::vector<SilentServer> silent;
  std::vector<UnreadLines> unread;
  std::vector<std::string> dead_leaves;  // which only a scenario can be sure of
  std::vector<std::string> rivals;       // members that are writable primaries too
  std::vector<std::string> outsiders;    // that are no members, but share their history and may take writes
  std::vector<std::string> doubts;       // why another server may be the primary
  std::vector<std::string> notes;
  std::vector<RuleSetting> rules;  // in place of each release's own

  ServerId size() const { return static_cast<ServerId>(members.size()); }
  const Member& operator[](ServerId id) const { return members[id]; }
  const Member& source() const { return members.front(); }
  bool is_mariadb() const { return members[size() > 1 ? 1 : 0].is_mariadb(); }
  bool is_source_alive() const { return has_source_status && source().is_running; }
  /// Whether it has no status, and yet a replica was connected to it.
  bool may_source_be_alive() const;
  /// Whether every replica can be pointed at another by GTID.
  bool has_gtids() const;

  /// Whether it has made transactions that the primary lacks.
  bool has_own_transactions(ServerId id) const;
  /// Whether it follows another replica by a healthy link, which a promotion of the candidate need not touch.
  bool can_stay(ServerId id, ServerId candidate) const;

  std::vector<std::string> lost_relays() const;
  /// Every server that is known of, that may take writes, and that a runbook has no SQL for.
  std::vector<std::string> absent_servers() const;
  std::vector<ServerId> followers_of(ServerId candidate, bool with_source) const;
  std::vector<std::string> replica_names(const std::function<bool(const Member&)>& fits) const;
  /// Refuses a name that no replica has.
  ServerId replica_named(std::string_view name) const;
};

}  // namespace replsim
