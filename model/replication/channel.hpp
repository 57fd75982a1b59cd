#pragma once

#include <deque>

#include "model/replication/group_playback.hpp"

namespace replsim {

/// An event that a replica stopped at or passed over.
struct UnappliedEvent {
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
  std::vector<GroupPtr> overtaken;   // of a stop: the earlier groups that other workers had not yet committed
};
using UnappliedEvents = AppendLog<UnappliedEvent>;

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
  std::optional<std::size_t> worker;  // that is waiting in it, or has failed
  bool is_applied = false;            // ahead of an earlier one
  std::uint32_t retries = 0;          // after deadlocks in the engine; giving way to an earlier worker does not count
  bool is_speculative = false;        // it began before all that it follows had committed
  bool must_run_in_turn = false;      // since it has failed when it did so
};

using RelayLog = std::deque<RelayEntry>;

/// What the source's dump thread knows of a connected receiver.
struct DumpThread {
  /// Where a replica has asked for a domain to resume.
  struct DomainStart {
    DomainGtid after;
    bool is_unknown_here = false;  // the source had nothing in that domain when it was asked
    bool may_be_missing = false;
  };

  std::uint32_t file = 0;
  std::size_t next_group = 0;
  LogPosition saved;  // what the replica last wrote down of its position: when it connected, or a file began
  std::size_t saved_group = 0;
  std::uint32_t resets = 0;  // of the source's log when it connected
  GtidSet unwanted;
  bool is_strict = false;                        // the replica has gtid_strict_mode on
  std::map<std::uint32_t, DomainStart> domains;  // those that it has not yet reached
};

struct Receiver {
  bool running = false;
  bool held = false;
  bool acknowledges = false;  // rpl_semi_sync_replica_enabled, as it was when it connected
  std::optional<DumpThread> dump_thread;
  LogPosition position;
  GtidSet retrieved;
  DomainPosition received;
  std::uint32_t source_id = 0;  // its server_id when it was last reached
  std::optional<std::uint32_t> source_run;
  std::uint64_t partial_bytes = 0;  // that it has of the next transaction, which is of no use until it is whole
  Microseconds retries_at = 0;      // after a login that was refused
  Condition error;

  /// Notes which start of the source wrote a file. Returns whether the source has restarted since the files before.
  bool meets_restart(std::uint32_t run) {
    const bool has_restarted = run > source_run.value_or(run);
    source_run = std::max(source_run.value_or(0), run);
    return has_restarted;
  }
};

/// START REPLICA UNTIL.
struct StopCondition {
  sql::Until::Kind kind = sql::Until::Kind::position;
  LogPosition position;
  GtidSet gtids;
  DomainPosition domains;
};

struct Worker {
  Session session;
  LogSession log;
  std::optional<Playback> playback;  // while it waits
  Microseconds waiting_since = 0;
  std::optional<UnappliedEvent> failure;  // until the applier stops for it

  bool is_idle() const { return !playback && !failure; }
};

struct Applier {
  std::vector<Worker> workers;    // at least one
  std::size_t latest_worker = 0;  // that moved
  bool keeps_commit_order = true;
  bool splits_by_database = false;
  std::optional<ParallelMode> mode;  // MariaDB's, under which commit order is kept only within a domain
  bool running = false;
  bool held = false;
  LogPosition position;  // in the source's log
  ReplicaFilter filter;
  std::int64_t events_to_skip = 0;
  std::optional<StopCondition> until;
  std::optional<UnappliedEvent> stop;  // why it stopped by itself

  bool is_parallel() const { return workers.size() > 1; }
  bool is_waiting() const { return !std::ranges::all_of(workers, &Worker::is_idle); }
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
  Microseconds least_lag = one_second;  // so that SYSDATE() and the like show that a replica runs later than its source
  sql::PrimaryKeyCheck primary_key_check = sql::PrimaryKeyCheck::stream;
  std::vector<std::uint32_t> ignored_ids;
  std::map<std::string, std::string> own_filters;  // in place of the server's options
  std::int64_t own_skip_counter = 0;
  std::string user = "root";            // that it logs in as
  std::optional<std::string> password;  // none where a scenario has set the link up, and its login is not checked
  /// As a served server was given them. Without a host, they are those of `source`.
  std::string host;
  std::uint32_t port = 3306;
  bool is_astray = false;  // no server has that address, and `source` means nothing
  StepId pointed_at = 0;   // the step that last chose its source or position
  Receiver receiver;
  RelayLog relay_log;
  bool has_lost_position = false;  // in a power loss, so that only relay_log_recovery says where it resumes
  bool has_lost_gaps = false;      // with its relay log, so that it cannot start until it is reset

  bool has_gaps() const { return std::ranges::any_of(relay_log, &RelayEntry::is_applied); }
  /// Under auto-positioning the source sends again whatever is missing.
  bool has_gaps_to_fill() const { return positioning != sql::Positioning::auto_position && has_gaps(); }

  bool uses_domains() const {
    return positioning == sql::Positioning::slave_pos || positioning == sql::Positioning::current_pos;
  }
};

}  // namespace replsim
