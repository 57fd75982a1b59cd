#pragma once

#include <deque>

#include "model/replication/playback.hpp"

namespace replsim {

/// An event that a replica stopped at or passed over.
struct Incident {
  enum class Kind : std::uint8_t {
    stopped,
    skipped_by_counter,
    skipped_error,
    skipped_as_idempotent,
    filtered,
    marked_for_skip,
    own_server_id,
    ignored_server_id,
    gtid_executed,
    relay_log_discarded,
  };

  Kind kind = Kind::stopped;
  Condition error;
  GroupPtr group;
  GroupRef origin;
  std::optional<std::size_t> event;  // in the group; none for the whole of it
};
using Incidents = AppendLog<Incident>;

struct RelayEntry {
  enum class Kind : std::uint8_t {
    group,
    discarded,       // only its position and GTID count
    position,        // the source has gone on to another file, or past groups that it did not send
    source_restart,  // likewise, and its sessions have lost their temporary tables
  };

  Kind kind = Kind::group;
  GroupPtr group;
  GroupRef origin;
  LogPosition end;
};

/// What the source's dump thread knows of a connected receiver.
struct Stream {
  /// Where a replica has asked for a domain to resume.
  struct DomainStart {
    DomainGtid after;
    bool is_unknown_here = false;  // the source had nothing in that domain when it was asked
    bool may_be_missing = false;
  };

  std::uint32_t file = 0;
  std::size_t next_group = 0;
  std::uint32_t resets = 0;  // of the source's log when it connected
  GtidSet unwanted;
  std::map<std::uint32_t, DomainStart> domains;  // those that it has not yet reached
};

struct Receiver {
  bool running = false;
  bool held = false;
  std::optional<Stream> stream;
  LogPosition position;
  GtidSet retrieved;
  DomainPosition received;
  std::uint32_t source_id = 0;  // its server_id when it was last reached
  std::optional<std::uint32_t> source_run;
  Condition error;
};

/// START REPLICA UNTIL.
struct StopCondition {
  sql::Until::Kind kind = sql::Until::Kind::position;
  LogPosition position;
  GtidSet gtids;
  DomainPosition domains;
};

struct Applier {
  Session session;
  LogSession log;
  bool running = false;
  bool held = false;
  LogPosition position;  // in the source's log
  ReplicaFilter filter;
  std::int64_t events_to_skip = 0;
  std::optional<StopCondition> until;
  std::optional<Playback> playback;  // of the relay log's first group, while that waits for a lock
  Microseconds waiting_since = 0;
  std::optional<Incident> stop;  // why it stopped by itself
};

/// A replica's link to one source. The receiver copies the source's log to the relay log; the applier works through
/// that.
struct Channel {
  std::string name;
  Applier applier;
  ServerId source = 0;
  std::string log_base;  // of the source's files; empty until one is known
  sql::Positioning positioning = sql::Positioning::by_file;
  Microseconds delay = 0;
  std::vector<std::uint32_t> ignored_ids;
  std::map<std::string, std::string> own_filters;  // in place of the server's options
  StepId pointed_at = 0;                           // the step that last chose its source or position
  Receiver receiver;
  std::deque<RelayEntry> relay_log;

  bool uses_domains() const {
    return positioning == sql::Positioning::slave_pos || positioning == sql::Positioning::current_pos;
  }
};

}  // namespace replsim
