#pragma once

#include <set>

#include "model/cluster/action.hpp"
#include "model/cluster/gtid_only_groups.hpp"
#include "model/cluster/login.hpp"

/// All simulated state, as one value that copies cheaply, and the actions that change it.
namespace replsim {

/// How a failover chooses and readies the new source.
struct Promotion {
  bool by_received = true;  // and not by what has been applied
  bool drains = true;       // the relay logs, which are otherwise discarded
};

struct PastPromotion {
  ServerId dead = 0;
  ServerId promoted = 0;
  StepId step = 0;
  std::size_t groups = 0;  // that the dead server had logged
  bool drained = false;
  std::vector<std::size_t> unapplied_events;  // how many each server had had before it
  bool is_inferred = false;                   // from the statements of clients, and not made by .failover
};

/// A group from a real server's log, for a simulated applier.
struct OutsideGroup {
  GroupPtr group;
  Microseconds clock = 0;            // what the applying server's clock reads
  bool passes_filters = false;       // the server's replicate-* options leave it alone
  bool tolerates_errors = false;     // as replica_skip_errors=all does
  std::optional<std::uint32_t> run;  // which start of its server logged it
};

/// A server's place in a served fleet.
struct Role {
  ServerId family = 0;                   // shared by the servers that were linked when serving began
  std::optional<ServerId> first_source;  // that it had then
  bool was_writable = false;             // likewise
  bool has_been_read_only_replica = false;
  bool acts_as_primary = false;
  bool is_primary = false;  // its family's, as the last that came to act as one
};

class World final : public Network {
 public:
  /// 2027-01-01 00:00:00 UTC: every run starts at the same time, so that it gives the same result.
  static constexpr Microseconds start_time = 1'798'761'600 * one_second;

  World() = default;
  explicit World(Microseconds start) : clock_(start) {}

  ServerId add_server(std::string name, const Configuration& configuration);
  ServerId server_count() const { return static_cast<ServerId>(servers_.size()); }
  const Server& server(ServerId id) const { return *servers_[id]; }
  const Group& group(GroupRef reference) const { return *server(reference.server).binlog.groups[reference.index]; }
  /// False once a trim has forgotten it.
  bool has_group(GroupRef reference) const { return reference.index >= server(reference.server).binlog.groups.first(); }
  std::optional<ServerId> server_at(std::string_view host, std::uint32_t port) const override;
  std::vector<ConnectedReplica> followers_of(ServerId id) const override;
  ServerId server_named(std::string_view name) const override;
  const std::string& name_of(ServerId id) const override { return server(id).instance.name; }
  Peer peer(ServerId id) const override { return server(id).peer(); }
  bool has_log_offset(std::uint64_t offset) const override;
  std::optional<std::uint32_t> oldest_file_in_use(ServerId id) const override;

  /// Starts the replica on the source: by GTID where it has them, unless `by_file`, else from the source's present
  /// position.
  void link(ServerId source, ServerId replica, std::string channel, bool by_file, StepId step);
  void unlink(ServerId replica);
  bool is_root(ServerId id) const { return server(id).channels.empty(); }
  bool has_replicas(ServerId id) const;
  /// Changes whenever a replica is given a source or loses one.
  std::uint64_t link_changes() const { return link_changes_; }
  void set_cut(ServerId source, ServerId replica, bool is_cut);
  bool is_reachable(ServerId source, ServerId replica) const;
  /// A held thread shows as running, and does nothing unless its action is performed by name.
  void set_held(const ReplicationAction& thread, bool held);

  /// How the connection reads SQL now. This opens it.
  sql::Dialect dialect(ClientRef client);
  void drop_privileges(ClientRef client);
  /// A held connection stops in its next ROLLBACK, with its locks freed and nothing logged, until it is released.
  void set_held(ClientRef client, bool held);
  void set_reading_backwards(ServerId id, bool backwards) { edit(id).instance.reads_backwards = backwards; }
  /// Returns whether SELECT ... INTO had written one of that name.
  bool remove_file(ServerId id, const std::string& name) { return edit(id).instance.files.erase(name) > 0; }
  /// Puts the server's clock that far ahead of the world's.
  void set_clock_ahead(ServerId id, Microseconds error);
  /// How often a statement or an applier has had to wait.
  std::uint64_t waits_begun() const { return waits_; }
  /// How many of those waits were for replication, with a timeout.
  std::uint64_t replication_waits_begun() const { return replication_waits_; }

  /// A ReplicationAction must be possible. Without a delay or a lock wait, a worker's touches nothing but its replica.
  [[nodiscard]] StepResult apply(Action action);
  /// For a caller that cannot go on after an unsupported step: throws its Refusal. Gives nothing unless a client's
  /// statement has ended.
  std::optional<Outcome> perform(Action action) { return apply(std::move(action)).outcome(); }

  const Connection& connection(ClientRef client) const;
  /// Null unless it is open.
  const Connection* find_connection(ClientRef client) const;
  bool can_resume(ClientRef client) const;
  /// Returns every connection for which `can_resume` is true. The connection names are views, and are valid only until
  /// the next action.
  std::vector<ClientRef> resumable_clients() const;
  /// Whether it is waiting, with a timeout, for replication to reach some point.
  bool awaits_replication(ClientRef client) const;
  void interrupt(ClientRef client, Interruption why);
  /// Ends the statement of a client that has gone, and so is never told of it.
  void abandon_statement(ClientRef client);

  /// Whether it could be performed, held or not.
  bool is_possible(const ReplicationAction& action) const;
  bool is_held(const ReplicationAction& thread) const;

  /// Promotes one of a dead server's running replicas, the first declared of equals, and points the others at it.
  ServerId fail_over(ServerId dead, Promotion strategy, StepId step);
  const std::vector<PastPromotion>& promotions() const { return promotions_; }
  /// Applies the relay log of a replica's only channel.
  void drain(ServerId replica) { edit(replica).drain(0, *this); }
  /// Points a replica's only channel at that server by GTID, or removes it.
  void follow_instead(ServerId replica, std::optional<ServerId> source);
  void restore(ServerId id, const Backup& backup);

  /// The receiver takes half of its next transaction. Returns whether there was one.
  bool receive_half(const ReplicationAction& fetch);

  // In served.cpp.
  /// From now on each server has that port on the loopback address, and root has that password.
  void serve(std::span<const std::uint16_t> ports, const std::string& root_password);
  bool is_served() const { return !roles_.empty(); }
  /// Opens a connection for that user. Raises the server's error if it is refused; the password is not checked here.
  void log_in(ClientRef client, const LoginRequest& request);
  void set_follower(ClientRef client, ConnectedReplica follower) {
    edit(client.server).connection(client.connection).follower = std::move(follower);
  }
  /// Gives the names of the connections that KILL has asked to be closed.
  std::vector<std::string> take_killed(ServerId id) { return std::exchange(edit(id).killed, {}); }

  // In roles.cpp.
  /// One for each server, once they are served.
  const std::vector<Role>& roles() const { return roles_; }
  ServerId primary_of(ServerId id) const;
  /// From now on, the fleet is expected to be in working order.
  void begin_judging();
  bool is_judged() const { return is_judged_; }

  // In trim.cpp.
  /// Has each server begin a log file, and forgets the files and the history of the steps before that one, as far as
  /// every replica has applied them.
  void trim(StepId before);
  /// The steps before this one can no longer be explained.
  StepId horizon() const { return horizon_; }

  // In gtid_only_groups.cpp.
  /// Initializes a newly added server with a GTID history and one replication channel, including its relay log. The
  /// transactions are known only by their GTIDs, and change no rows.
  void give_past(ServerId id, const OpaqueLog& log, const OpaqueChannel& channel);
  /// Logs one more transaction, and gives it.
  GtidSet commit_opaque(ServerId id);

  // In outside_groups.cpp.
  /// Has an applier of the server's run the group. Returns what it passed over, and last what it stopped at, if it did.
  /// After a Refusal, the world is of no further use.
  std::vector<UnappliedEvent> apply_outside(ServerId id, const OutsideGroup& outside);
  /// Puts a row into a table, with no check and no log, unless it has a key of one that is there.
  void put_row(ServerId id, const ObjectName& table, const Row& row);
  /// Gives a server without connections the data, definitions and accounts of that store.
  void put_data(ServerId id, const Store& data);

  // In event_scheduler.cpp.
  /// Whether RunScheduledEvent is possible.
  bool has_due_event() const { return due_event().has_value(); }
  std::optional<Microseconds> time_to_scheduled_event() const;
  bool has_had_events() const { return has_had_events_; }

  /// How long until a wait times out or a delayed replica has work, if any will.
  std::optional<Microseconds> time_to_next_event() const;
  Microseconds time_passed() const { return waited_; }

 private:
  StepResult step(const ReplicationAction& action);
  StepResult step(RunStatement action);
  StepResult step(ReplayBinlog action);
  StepResult step(const ResumeStatement& action);
  StepResult step(const CloseConnection& action);
  StepResult step(const RunScheduledEvent& action);
  StepResult step(const PassTime& action);
  StepResult step(const HaltServer& action);
  StepResult step(const StartServer& action);

  struct DueEvent {
    ServerId server = 0;
    std::variant<ObjectName, std::string> run;  // the event to start, or the connection of one that has waited
  };
  std::optional<DueEvent> due_event() const;
  Server& edit(ServerId id);
  std::optional<std::size_t> entry_for(const ReplicationAction& apply) const;
  void fetch(Server& replica, Channel& channel);
  bool has_acknowledgements(ServerId source, std::size_t groups) const;
  void continue_event(ClientRef client);
  void evict_twins(const Server& replica, ServerId source);
  StepResult replicate(Server& replica, const ReplicationAction& action);
  bool may_connect(const Channel& channel, ServerId replica) const;
  void assign_roles();
  void follow_roles(ServerId id, StepId step);
  void promote(ServerId id, StepId step);
  bool acts_as_primary(ServerId id) const;
  StepId first_unapplied_step(const Channel& channel) const;
  void trim_log(ServerId id);
  std::optional<Microseconds> time_left(const Server& host, const Session& session, Microseconds since) const;

  std::vector<Cow<Server>> servers_;
  Cow<std::map<std::string, ServerId>> names_;  // in lower case
  std::set<std::pair<ServerId, ServerId>> cuts_;
  std::vector<PastPromotion> promotions_;
  std::vector<Role> roles_;
  StepId horizon_ = 0;
  bool is_judged_ = false;
  std::uint64_t link_changes_ = 0;
  std::uint64_t waits_ = 0;
  std::uint64_t replication_waits_ = 0;
  std::uint64_t event_runs_ = 0;
  bool has_had_events_ = false;
  Microseconds clock_ = start_time;
  Microseconds waited_ = 0;  // the part of the clock that timeouts count: statements themselves take no time
};

}  // namespace replsim
