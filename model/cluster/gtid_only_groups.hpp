#pragma once

#include "model/replication/channel.hpp"

/// Servers whose past is known only by its GTIDs. One opaque group stands for any number of transactions, and is sent,
/// applied and logged by the rules of any other.
namespace replsim {

/// Encodes MariaDB GTIDs as a range of a GtidSet, with "server_id:domain" in place of the UUID. The range has the
/// server_id and domain of `last`, and the sequence numbers from `first` to `last.sequence`.
GtidRange range_of(const DomainGtid& last, std::uint64_t first);
/// Returns "server_id:", the prefix that `range_of` gives to every range of that server, in any domain.
std::string maker_of(std::uint32_t server_id);
/// The last GTID of such a range.
DomainGtid last_of(const GtidRange& range);

struct OpaqueLog {
  GtidSet unlogged;  // purged, or never logged
  DomainState before;
  std::vector<Group> groups;
  DomainPosition applied;
};

struct OpaqueChannel {
  std::string name;
  ServerId source = 0;
  sql::Positioning positioning = sql::Positioning::auto_position;
  bool is_receiving = false;
  bool is_applying = false;
  Condition failure;  // that stopped its applier
  Microseconds delay = 0;
  std::vector<std::uint32_t> ignored_ids;
  std::vector<Group> relay_log;
  DomainPosition received;
};

}  // namespace replsim
