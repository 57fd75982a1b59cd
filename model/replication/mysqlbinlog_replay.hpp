#pragma once

#include "model/replication/group_playback.hpp"

/// `mysqlbinlog | mysql`. Unlike an applier, the client heeds no replicate-* filter, does not discard events with the
/// server's own id, and stops at any error, even one that the statement had the first time.
namespace replsim {

struct ReplayOptions {
  std::optional<std::string> database;
  bool skips_gtids = false;
  bool disables_log = false;
  /// --base64-output=NEVER refuses row events, and DECODE-ROWS turns them into comments.
  enum class RowOutput : std::uint8_t { replayable, never, decoded };
  RowOutput rows = RowOutput::replayable;
  std::vector<std::string> files;              // from the first of these to the last; none for all
  std::uint64_t start_position = 0;            // in the first file
  std::optional<std::uint64_t> stop_position;  // in the last
  std::optional<Microseconds> start_time;
  std::optional<Microseconds> stop_time;
  std::optional<GtidSet> included;
  GtidSet excluded;
};

/// For each group that is the first since a start of its server, the server_id that the server then had.
using ServerStarts = std::map<std::size_t, std::uint32_t>;

/// The groups of a real server's log files.
struct RealLog {
  Policy policy;  // of the release that wrote them
  std::uint32_t server_id = 0;
  AppendLog<GroupPtr> groups;
  ServerStarts starts;
};

class Replay {
 public:
  /// Reads the log as it is now.
  Replay(ServerId source, const Instance& server, const Binlog& log, ReplayOptions options);
  /// All of it, whatever the options say of files and positions.
  Replay(const RealLog& log, ReplayOptions options);

  /// Goes on to the end, or until it must wait. It fails with the error that the client stopped at.
  Execution resume(Context& context, SessionLog& log, const Binlog& target);

  /// The event that it stopped at, if it got as far as one.
  const Event* reached() const;
  /// The group of that event.
  const Group& reached_group() const { return *groups_[next_]; }

 private:
  class Rules;
  std::optional<std::uint32_t> server_id_for(const Group& group, const Policy& target);
  /// Narrows the groups to --start-datetime and --stop-datetime.
  void keep_to_times();
  bool loses_temporary_tables(const Instance& target) const;
  bool begin_group(Context& context, SessionLog& log, const Binlog& target);

  std::optional<ServerId> source_;
  Policy policy_;
  ReplayOptions options_;
  AppendLog<GroupPtr> groups_;
  LostGroups lost_;
  ServerStarts starts_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::string last_used_;               // the database of the last USE
  std::optional<std::int64_t> thread_;  // of the last SET pseudo_thread_id
  std::uint32_t binlog_statement_id_;   // the server_id in the last BINLOG statement
  bool describes_format_ = false;       // whether the dump opens with one
  std::optional<Playback> playback_;
};

}  // namespace replsim
