#pragma once

#include "model/binlog/event.hpp"
#include "model/binlog/filter.hpp"
#include "model/binlog/writeset_history.hpp"

namespace replsim {

struct Instance;

struct LogPosition {
  static constexpr std::uint64_t start = 4;

  std::uint32_t file = 0;  // 0 stands for the oldest that there is
  std::uint64_t offset = start;

  bool operator==(const LogPosition&) const = default;
  bool is_before(const LogPosition& other) const {
    return std::pair{file, offset} < std::pair{other.file, other.offset};
  }
};

/// "binlog.000002" is that base and 2.
struct LogName {
  std::string base;
  std::uint32_t number = 0;

  /// A name without a number has 0.
  static LogName parse(std::string_view name);
  std::string to_string() const { return number == 0 ? base : fmt::format("{}.{:06}", base, number); }
};

/// What a server says of itself at the start of each log file.
struct LogAuthor {
  LogFormat format;
  std::string server_version;
  std::uint32_t server_id = 0;
};

struct LogFile {
  std::uint32_t number = 0;
  std::size_t first_group = 0;
  std::uint32_t run = 0;  // which start of the server wrote it
  GtidSet previous_gtids;
  DomainState before;
  Microseconds last_written = 0;
  LogAuthor author;
  Microseconds created = 0;
  bool follows_rotation = false;  // and not a start or a reset
  bool has_stop_event = false;    // its server was shut down while it was the newest
  std::uint64_t header_bytes = 0;
};

/// Something that a session did and the log does not have.
struct Omission {
  enum class Reason : std::uint8_t { filter, crash, overflow, truncate_as_rows, unsynced_log, unflushed_commit };
  StepId step = 0;
  Reason reason = Reason::filter;
};

/// The groups that power losses cut off their files, as ranges.
struct LostGroups : std::vector<std::pair<std::size_t, std::size_t>> {
  bool contains(std::size_t group) const {
    return std::ranges::any_of(*this,
                               [group](const auto& range) { return range.first <= group && group < range.second; });
  }
};

/// One server's log, and the GTIDs that it has had.
struct Binlog {
  /// Every group ever logged. Those before the first file are gone for the server, and kept for explanations.
  /// Only a trim forgets them.
  AppendLog<GroupPtr> groups;
  std::vector<LogFile> files;  // none if log_bin is off
  std::string base_name;
  DatabaseFilter filter;
  std::uint32_t run = 0;
  std::uint32_t resets = 0;
  std::size_t reset_at = 0;         // the first group since the last reset
  std::size_t expired_through = 0;  // the groups before it were in files that expired
  std::size_t restored_at = 0;      // the groups before it belong to data that a backup has replaced
  AppendLog<Omission> omissions;
  std::size_t synced = 0;  // how many of the groups are on the disk
  LostGroups lost;
  WritesetHistory writesets;
  bool has_semi_sync_timed_out = false;  // so that commits wait for no replica until one has caught up

  GtidSet executed;
  GtidSet purged;
  std::map<Gtid, SessionId> owned;  // by sessions that are about to commit them
  DomainState domains;
  DomainPosition applied;  // gtid_slave_pos

  std::size_t first_kept() const { return files.empty() ? groups.size() : files.front().first_group; }
  const LogFile* find_file(std::uint32_t number) const;
  std::string name_of(std::uint32_t number) const { return LogName{base_name, number}.to_string(); }
  /// One past its last group.
  std::size_t end_of(const LogFile& file) const;

  /// The groups that its files have.
  std::vector<std::size_t> kept_groups() const;
  /// Where that group starts, or would start.
  std::uint64_t offset_of(const LogFile& file, std::size_t group) const {
    return group == file.first_group ? file.header_bytes : groups[group - 1]->end_offset;
  }
  LogPosition end() const;
  /// The group that starts there, or nothing if the file is shorter. Refuses an offset inside a group.
  std::optional<std::size_t> group_at(const LogFile& file, std::uint64_t offset) const;

  void append(Group group);
  void sync() { synced = groups.size(); }
  /// Its transactions count as executed, and unless it is logged, as purged.
  void add_opaque(Group group, bool is_logged);
  void lose_unsynced();
  void rotate(const Instance& server);
  /// Removes the files with lower numbers.
  void purge_to(std::uint32_t number);
  /// Forgets every file and GTID, as RESET MASTER does.
  void reset(std::uint32_t first_number, const Instance& server);
  /// For a log that has only its first file, and nothing in that.
  void start_after(const DomainState& before);
};

}  // namespace replsim
