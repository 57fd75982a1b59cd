#pragma once

#include "reports/run/report.hpp"
#include "sim/logs/server_log.hpp"
#include "sim/scenario/release.hpp"

/// What is known of one server. An empty optional is something that its output did not show.
namespace replsim {

/// A row of SHOW REPLICA STATUS.
struct SourceLink {
  enum class Receiver : std::uint8_t { stopped, connecting, connected };

  Place place;
  std::string channel;
  std::string host;
  std::string port;
  std::string user;
  std::string source_uuid;
  std::uint32_t source_id = 0;
  Receiver receiver = Receiver::stopped;
  bool is_applying = false;
  int applier_error = 0;
  std::string applier_message;
  int receiver_error = 0;
  std::string receiver_message;
  std::int64_t delay = 0;
  sql::Positioning positioning = sql::Positioning::by_file;
  std::optional<LogCoordinates> read;
  std::optional<LogCoordinates> applied;
  GtidSet retrieved;
  DomainPosition received;
  std::vector<std::uint32_t> ignored_ids;
  std::vector<std::string> filters;
  bool is_whole = false;  // and not some lines picked out

  bool is_drained() const { return read && read == applied; }
};

/// What MariaDB shows of its GTIDs.
struct DomainStatus {
  std::optional<DomainPosition> applied;          // gtid_slave_pos
  std::optional<DomainPosition> latest;           // gtid_binlog_pos
  std::optional<std::vector<DomainGtid>> logged;  // gtid_binlog_state
  std::optional<std::vector<DomainGtid>> before;  // that state, where its oldest log starts
  DomainPosition first_logged;                    // in that log
  std::optional<bool> is_strict;
  bool ignores_duplicates = false;
  std::uint32_t own_domain = 0;
};

/// How it is known that a server replicates from nobody.
enum class NoSource : std::uint8_t {
  unknown,
  implied,  // by batch output, which has nothing for an empty SHOW REPLICA STATUS
  shown,
};

struct ServerStatus {
  std::string name;
  Place place;
  bool is_running = true;
  std::optional<Release> release;
  bool is_release_guessed = false;   // from the names of columns
  bool is_identity_guessed = false;  // as the only server that could be a replica's source
  std::string hostname;
  std::optional<std::uint32_t> port;
  std::optional<std::uint32_t> server_id;
  std::string uuid;
  std::optional<bool> log_bin;
  std::optional<bool> logs_updates;
  std::optional<bool> is_read_only;
  std::optional<BinlogFormat> format;
  std::optional<GtidMode> gtid_mode;
  std::optional<GtidSet> executed;
  std::optional<GtidSet> purged;
  DomainStatus domains;
  std::vector<std::string> log_filters;
  std::optional<LogCoordinates> log_end;
  std::vector<std::string> applier_options;  // those that change how it applies events, each as NAME=VALUE
  std::vector<std::string> faults;           // in its data, which only a scenario can show
  std::vector<SourceLink> links;
  NoSource no_source = NoSource::unknown;

  bool is_mariadb() const { return release && release->is_mariadb; }
};

/// A server that a file or a heading names, and that gave no status.
struct SilentServer {
  enum class Cause : std::uint8_t { no_output, connection_refused, unreachable, server_error };

  std::string name;
  Cause cause = Cause::no_output;
  std::string address;  // that the client could not reach
};

struct Statuses {
  std::vector<ServerStatus> servers;
  std::vector<SilentServer> silent;
  std::vector<UnreadLines> unread;
  std::vector<std::string> notes;
};

}  // namespace replsim
