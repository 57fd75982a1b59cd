#pragma once

#include "model/binlog/event.hpp"

namespace replsim {

/// gtid_next.
struct NextGtid {
  enum class State : std::uint8_t {
    automatic,  // `gtid.source` is then the tag, with its colon, if there is one
    anonymous,
    owned,
    had,    // the server has it already, so its statements are passed over
    spent,  // its transaction is over, and nothing may be logged until another is set
  };
  /// Setting ANONYMOUS, or writing under it, makes the session own an anonymous transaction until that ends.
  enum class Ownership : std::uint8_t {
    none,
    owned,
    writing,  // a write that logs nothing may keep it
    unknown,  // a read may end it, depending on its engine
  };
  State state = State::automatic;
  Gtid gtid;
  Ownership anonymous = Ownership::none;
};

/// What a group that is being run again takes over from the original.
struct Relayed {
  std::optional<std::uint32_t> server_id;
  Trail trail;
  std::optional<Microseconds> committed_at;
  std::optional<Microseconds> began_at;
  bool keeps_gtid = true;

  bool is_transaction = false;
  bool has_failed = false;
};

/// The stages of a commit, in order. Only `acknowledge` can make it wait. With rpl_semi_sync_source_wait_point set to
/// AFTER_COMMIT, the last two change places.
enum class CommitStage : std::uint8_t {
  prepare,        // the transaction is running, and last_committed follows each of its writes
  flush,          // its events get a GTID and their dependencies, and are appended to the binary log
  sync,           // the log goes to the disk, as often as sync_binlog says
  acknowledge,    // semi-synchronous replicas confirm that they have it
  engine_commit,  // its changes become visible, and its locks are freed
};

/// What a session keeps for its commits.
struct CommitState {
  /// `acknowledge` while a transaction is in the log and not yet in the engine, and otherwise `prepare`.
  CommitStage stage = CommitStage::prepare;
  std::optional<std::uint32_t> last_committed;  // for its next group
  NextGtid next;
  SessionNeeds begun_with;  // when its cache was last begun
  std::optional<Relayed> relayed;
  std::optional<std::uint32_t> adopted_server_id;  // from a BINLOG statement, for the rest of the session
};

}  // namespace replsim
