#pragma once

#include "model/cluster/configuration.hpp"
#include "model/replication/mysqlbinlog_replay.hpp"
#include "model/replication/receiver.hpp"

namespace replsim {

/// What a client is told of its statement.
struct Outcome {
  Condition error;
  std::vector<Condition> warnings;
  std::vector<std::string> notes;
  StatementResult result;
  std::vector<std::shared_ptr<const ResultSet>> routine_results;
  std::optional<Event> failed_event;   // of a replay
  std::uint64_t failed_group_end = 0;  // in its log file
  Microseconds slept = 0;              // for the caller to let pass
};

/// A statement that is over, but for its replicas' acknowledgements.
struct AckWait {
  std::size_t groups = 0;  // of the log, that they must have
  Outcome outcome;
  bool is_given_up = false;
};

/// A replica or a reader of the binary log, as its source sees it.
struct ConnectedReplica {
  SessionId thread = 0;
  std::string user;
  std::uint32_t server_id = 0;
  std::string host;
  std::uint32_t port = 0;
  std::string uuid;
  bool is_registered = false;  // so that SHOW REPLICAS lists it
  bool is_dumping = false;
  bool by_gtid_set = false;
  bool acknowledges = false;
};

struct Connection {
  Session session;
  LogSession log;
  FrameStack running;            // not empty while its statement waits
  std::optional<Replay> replay;  // likewise
  std::optional<AckWait> ack_wait;
  bool is_scheduled = false;    // it runs an event
  bool has_logged = false;      // in its present statement
  bool flushes_engine = false;  // as a definition does
  Microseconds waiting_since = 0;
  std::uint64_t wait_number = 0;  // lower for a wait that began earlier
  Microseconds state_since = 0;   // by the world's clock, when its last statement began or ended
  bool takes_snapshot = false;    // its present statement is START TRANSACTION WITH CONSISTENT SNAPSHOT
  std::optional<LogPosition> snapshot_position;
  std::optional<ConnectedReplica> follower;  // if it is a real one's

  bool is_busy() const { return !running.empty() || replay || ack_wait; }
};

enum class Halt : std::uint8_t { clean, crash, power_loss };

/// What a server can learn of the others.
class Network {
 public:
  /// Refuses a name that no server has.
  virtual ServerId server_named(std::string_view name) const = 0;
  /// The served server that has that address or name.
  virtual std::optional<ServerId> server_at(std::string_view host, std::uint32_t port) const = 0;
  /// The simulated replicas that are connected to that server.
  virtual std::vector<ConnectedReplica> followers_of(ServerId id) const = 0;
  virtual const std::string& name_of(ServerId id) const = 0;
  virtual Peer peer(ServerId id) const = 0;
  /// Whether a transaction ends at that offset in any log that a server has written.
  virtual bool has_log_offset(std::uint64_t offset) const = 0;
  /// The first of that server's log files that a connected receiver has yet to finish.
  virtual std::optional<std::uint32_t> oldest_file_in_use(ServerId id) const = 0;

 protected:
  Network() = default;
  Network(const Network&) = default;
  Network& operator=(const Network&) = default;
  ~Network() = default;
};

/// A server's committed data, with the GTIDs and log position that it had at that moment.
struct Backup {
  Policy policy;
  Store store;
  GtidSet gtids;
  DomainPosition position;
  StepId taken_at = 0;
};

struct Server {
  /// It is not yet running.
  Server(ServerId own_id, std::string name, const Configuration& configured);

  /// Opens the connection on first use.
  Connection& connection(std::string_view name);
  /// Begins a statement or replay, which `resume` then runs. The caller has parsed it under the session's dialect.
  void submit(std::string_view connection_name, sql::StatementPtr statement, StepId step);
  void submit(std::string_view connection_name, Replay replay, StepId step);
  bool can_resume(const Connection& client) const;
  /// Nothing if the connection must wait.
  std::optional<Outcome> resume(Connection& client, const Network& network);
  /// How long that session would wait before it gave up, if it is waiting and ever would.
  std::optional<Microseconds> wait_timeout(const Session& session) const;
  /// Ends a wait. The statement fails when it is resumed.
  void interrupt(const Session& session, Interruption why);
  void disconnect(std::string_view connection_name, StepId step, const Network& network);

  Session new_session() { return new_session(next_session++); }
  Session new_session(SessionId session_id);
  Channel* find_channel(std::string_view name);
  /// For an applier that is not running. The first worker is the last to go.
  void set_workers(Applier& applier, std::size_t count);
  void apply(std::size_t channel, std::size_t entry, const Network& network);
  /// Applies all of the channel's relay log, whether the applier was running or not and without its delay, or up to an
  /// error.
  void drain(std::size_t channel, const Network& network);
  /// Discards the channel's relay log, and points it at that server by GTID, or removes it.
  void follow_instead(std::size_t channel, std::optional<ServerId> source, StepId step, const Network& network);
  Peer peer() const { return {instance, binlog}; }

  // In lifecycle.cpp.
  /// Opens the next log file, and purges those that have expired.
  void rotate_log(const Network& network);
  void rotate_full_log(const Network& network);
  void expire_logs(const Network& network);
  void start(const Configuration& configured, const Network& network);
  void recover_relay_log(Channel& channel, const Network& network);
  /// The process ends at once. Connections that should end cleanly are closed first.
  void halt(StepId step, Halt how);
  Backup back_up(StepId step) const;
  /// For a server that is not running. It forgets its log and its sources.
  void restore(const Backup& backup);

  // In served.cpp.
  /// Has its variables show where it is served.
  void show_address();
  /// Stops an applier that has met what is not modelled, and rolls its work back.
  void abandon_applier(Channel& channel, std::size_t entry, Condition error);

  // In event_scheduler.cpp.
  /// Whether the event will run here when its time comes.
  bool runs(const ScheduledEvent& event) const;
  const ScheduledEvent* next_event() const;
  /// Gives the name of the connection that `resume` then runs it on.
  std::string start_event(const ObjectName& name, StepId step);

  // In durability.cpp.
  /// Call this before any action that may commit. With innodb_flush_log_at_trx_commit=1 it flushes the redo log.
  /// Otherwise it saves a copy of the data as last flushed, unless one exists, for crash recovery to go back to.
  void before_commits();
  void flush_engine();
  void flush_after(Microseconds duration);
  void recover_prepared(std::size_t surviving_groups);
  void lose_unflushed(Halt how);

  // In semi_sync.cpp.
  void finish_commit(Connection& client);
  /// Nothing if the client must wait for acknowledgements first.
  std::optional<Outcome> answer(Connection& client, Outcome outcome);

  ServerId id;
  bool is_running = false;
  std::uint64_t revision = 0;  // grows whenever its world may have changed it
  Configuration configuration;
  Instance instance;
  Binlog binlog;
  std::map<std::string, Connection, std::less<>> connections;
  /// The names of the connections whose statements wait: for a lock, of which the lock table tells the end, or for
  /// anything else, which has to be asked about.
  std::map<SessionId, std::string> lock_waiters;
  std::map<SessionId, std::string> other_waiters;
  std::vector<Channel> channels;
  /// Those that have had CHANGE MASTER without a host, as from a dump. They keep their settings until they get one.
  std::map<std::string, Channel, std::less<>> hostless_channels;
  UnappliedEvents unapplied_events;
  AppendLog<StepId> applied_steps;  // once for each group that an applier has applied of that step
  StepId restored_through = 0;      // when the backup that it was restored from was taken
  std::uint32_t link_changes = 0;   // counts changes to which servers it follows
  std::uint32_t administered = 0;   // counts the statements that have managed its log or channels
  /// What a statement has asked for, and only the runner can do: to close connections, and to shut the server down.
  std::vector<std::string> killed;
  bool is_shutting_down = false;
  std::shared_ptr<const Store> flushed;  // the store as it is on the disk, if that may be behind
  std::size_t applied_when_flushed = 0;
  Microseconds unflushed_for = 0;  // while it is served
  Microseconds unsynced_for = 0;
  std::set<StepId> unanswered;  // the steps that were running when it stopped, or when their client went

  SessionId next_session = 8;  // a real server's own threads take the first ids
};

}  // namespace replsim
