#pragma once

#include <map>
#include <memory>
#include <set>

#include "model/cluster/configuration.hpp"
#include "sim/commands/verify/real/connection.hpp"
#include "sim/commands/verify/real/installation.hpp"
#include "sim/commands/verify/real/loopback_port.hpp"
#include "sim/scenario/rewording.hpp"

namespace replsim::real {

/// The only account that can connect over TCP, and then only to read the log.
inline constexpr std::string_view replication_user = "replica";

/// In a source's binary log.
struct LogEnd {
  std::string file;
  std::string offset = "0";

  bool operator==(const LogEnd&) const = default;
};

/// A row of SHOW REPLICA STATUS.
struct ChannelStatus {
  std::string name;
  int source_port = 0;
  std::string receiver;  // Yes, No or a word for connecting
  bool is_applying = false;
  LogEnd received;
  LogEnd applied;
  std::string relay_position;
  int receiver_error = 0;
  int applier_error = 0;

  bool operator==(const ChannelStatus&) const = default;
};

/// A throwaway mysqld or mariadbd with a folder of its own.
class RealServer {
 public:
  /// Launches it, empty.
  RealServer(Installation& installation, const Configuration& configuration);

  /// Whether `reset` would make it a new server of that configuration, in a fraction of the time of a launch.
  bool can_become(const Installation& installation, const Configuration& configuration) const;
  /// Waits for it to start, and removes all that a scenario has left on it.
  void reset(const Configuration& configuration);
  void forget_sources();

  /// On the data that it has.
  void start(const Configuration& configuration);
  void shut_down();
  void kill();
  bool is_running() const { return process_.has_value(); }

  const Installation& installation() const { return *installation_; }
  const std::string& uuid() const { return uuid_; }
  bool has_log() const { return flags_.front() != "--skip-log-bin"; }
  /// Whether that option was on its command line.
  bool was_given(std::string_view option) const;
  /// With which its program lists the options that it has, and their defaults.
  std::vector<std::string> help_flags() const;
  int port() const { return port_.number(); }
  std::filesystem::path data() const { return folder_.path() / "data"; }
  std::filesystem::path socket() const { return folder_.path() / "socket"; }
  /// The only folder that its statements may read and write.
  std::filesystem::path files() const { return folder_.path() / "files"; }
  /// For after a change that `reset` would not undo.
  void retire() { is_spent_ = true; }
  /// So that `reset` can make sure that the name is free again.
  void note_xid(std::string xid) { used_xids_.insert(std::move(xid)); }
  /// Waits a moment for deleted rows to leave their indexes, which they cannot while a snapshot needs them.
  void await_purge();

  /// On a connection of its own, which is not logged. The text goes through `in_own_words`. Throws Failure.
  Answer query(std::string_view sql);
  std::string variable(std::string_view name);
  LogEnd log_end();
  std::vector<std::filesystem::path> log_files();
  std::vector<ChannelStatus> channels();
  std::vector<std::string> user_databases();
  /// How many threads wait for a lock or an acknowledgement.
  std::size_t waiters();
  /// Returns the SHOW PROCESSLIST ids of client connections and binlog dump threads. It leaves out system threads and
  /// the connection that `query` uses.
  std::vector<std::uint64_t> client_ids();

 private:
  void roll_back_prepared();
  void launch(const Configuration& configuration);
  void await_start();
  void restrict_accounts();
  std::map<std::string, std::string> globals();
  void restore_globals();
  void restore_accounts();

  Installation* installation_;
  TemporaryFolder folder_;
  LoopbackPort port_;
  std::string uuid_;
  std::vector<std::string> flags_;  // that the scenario chose
  std::vector<std::string> command_;
  std::map<std::string, std::string> initial_globals_;
  std::set<std::string> initial_accounts_;  // none before the first reset
  bool is_spent_ = false;                   // so that `reset` could not make it as good as new
  std::optional<ChildProcess> process_;
  std::unique_ptr<Connection> admin_;
  std::set<std::string> used_xids_;
};

}  // namespace replsim::real
