#pragma once

#include <deque>

#include "model/binlog/logger.hpp"

namespace replsim {

using ServerId = std::size_t;  // a position in the world, not @@server_id

/// An event that an applier stopped at or passed over.
struct Incident {
  enum class Kind : std::uint8_t { stopped, skipped_by_counter, skipped_error, skipped_as_idempotent };

  Kind kind = Kind::stopped;
  Condition error;
  GroupPtr group;
  std::size_t event = 0;  // in the group
};

/// A replica's link to one source. The receiver copies the source's log to the relay log; the applier works through
/// that.
struct Channel {
  std::string name;
  ServerId source = 0;

  bool by_gtid = false;
  bool receiving = true;
  bool connected = false;
  std::size_t first_group = 0;  // these two count the source's groups
  std::size_t next_to_fetch = 0;
  Condition receiver_error;
  std::deque<GroupPtr> relay_log;

  bool applying = true;
  std::int64_t events_to_skip = 0;
  std::optional<Incident> stop;  // why the applier stopped by itself
  AppendLog<Incident> incidents;
  Session session;
  LogSession log;
};

}  // namespace replsim
