#pragma once

#include "model/binlog/binlog.hpp"
#include "model/commit/commit_state.hpp"
#include "model/exec/context.hpp"

namespace replsim {

/// Takes one session's transactions through the stages of commit. It holds no state of its own.
class CommitPipeline final : public Committer {
 public:
  CommitPipeline(Instance& server, Session& session, CommitState& state, Binlog& binlog)
      : server_(server), session_(session), state_(state), binlog_(binlog) {}

  /// After a statement that has logged something. The transaction has its locks now, so it cannot conflict with any
  /// that commits later.
  void prepare() { state_.last_committed = binlog_.groups.size(); }
  /// The flush and sync stages, for one group. It takes the events out of the list.
  void flush(std::vector<Event>& events, Group::Ending ending, const sql::Xid* xid = nullptr);
  /// Likewise, for an incident event.
  void flush_incident();
  void commit_in_engine(bool may_wait) override;
  /// Once the acknowledge stage is over, or recovery has found the transaction in the log.
  void finish();

  // In gtid_ownership.cpp.
  bool admits(const sql::Statement& statement) override;
  void give_up() override;
  void give_up_gtid() override;
  void set_next_gtid(std::string_view text) override;
  std::string next_gtid() const override;
  void end_transaction(bool committed) override;
  /// Raises 1837 if gtid_next must be set again first.
  void check_not_spent() const;
  /// For a group that is run again. Raises the error of a GTID that the server cannot take.
  void begin_relayed_group(const Relayed& relayed, const GroupId& id);
  void end_relayed_group(bool is_done);

  std::uint32_t server_id() const override;

 private:
  Group open_group(Group::Ending ending);
  void stamp_dependencies(Group& group);
  void sync(std::size_t period);

  // In gtid_ownership.cpp.
  void claim(NextGtid next);
  void commit_gtid();

  GroupId take_id();

  std::uint32_t own_server_id() const;

  Instance& server_;
  Session& session_;
  CommitState& state_;
  Binlog& binlog_;
};

/// Of the events that are logged now. The log is on.
LogFormat log_format_in_force(const Settings& globals, const Binlog& binlog);
/// Whether the server's commits pass through the acknowledge stage now.
bool awaits_acknowledgements(const Instance& server, const Binlog& binlog);

/// Raises 1950 if gtid_strict_mode forbids logging that sequence number next.
void check_sequence(const Instance& server, const Binlog& binlog, std::uint32_t domain, std::uint64_t sequence);

}  // namespace replsim
