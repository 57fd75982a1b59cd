#pragma once

#include <functional>
#include <map>
#include <set>
#include <variant>

#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>

#include "model/storage/table.hpp"

/// The locks of InnoDB and of the server above it: who holds what, who waits, and which waits can never end.
///
/// Row locks are kept as InnoDB keeps them, on index entries and in groups of one kind, because the number of groups
/// decides a deadlock's victim. Every index is taken to fit in one page; deadlock.cpp checks whether that matters.
namespace replsim {

using SessionId = std::uint32_t;

enum class LockMode : std::uint8_t { shared, exclusive };
/// A gap is the one before the entry.
enum class LockSpan : std::uint8_t { record, gap, next_key, insert_intention };

struct RowLockKind {
  TableId table = 0;
  std::size_t index = Table::storage_order;
  LockMode mode = LockMode::shared;
  LockSpan span = LockSpan::record;

  bool operator==(const RowLockKind&) const = default;
};

struct RowLock {
  RowLockKind kind;
  Key key;  // of the entry, or `supremum`
};

/// Stands after the last entry of an index, so that the last gap can be locked.
inline constexpr std::string_view supremum = "\xFF";

enum class TableHold : std::uint8_t {
  reading,
  writing,
  upgradable,  // ALTER TABLE, while others may still read and write
  no_write,    // ALTER TABLE, while it copies
  locked_for_read,
  locked_for_write,
  global_read,  // FLUSH TABLES WITH READ LOCK
  exclusive,
};

/// A lock on more than a row.
struct ObjectLock {
  enum class Object : std::uint8_t {
    definition,      // a table's metadata
    changes,         // of any table
    commits,         // of any transaction
    table_data,      // of a non-transactional table
    auto_increment,  // an InnoDB table's counter
  };
  /// The last two are those of LOCK TABLES and of the global read lock, which outlasts a BEGIN.
  enum class Duration : std::uint8_t { statement, transaction, until_unlocked, until_released };

  Object object = Object::definition;
  TableId table = 0;
  TableHold hold = TableHold::reading;
  Duration duration = Duration::transaction;
};

/// Why a wait ended without the lock.
enum class Interruption : std::uint8_t { none, deadlock, timeout, killed };

/// Where releases lock differently. model/policy has a rule for each.
struct LockRules {
  bool range_ends_at_gap = false;
  bool unique_hit_locks_gap = false;
  bool next_key_reuses_record_lock = false;
  bool upgrade_passes_waiters = false;
  bool own_rows_need_no_lock = false;
  bool undone_insert_locks_gap = false;
  bool key_check_locks_gap = false;
  bool upsert_locks_unique_gaps = false;
  bool victim_from_whole_cycle = false;
};

/// What one session holds and waits for.
struct LockSet {
  struct Group {
    RowLockKind kind;
    std::set<Key, std::less<>> keys;
  };
  struct Request {
    std::variant<RowLock, ObjectLock> lock;
    std::uint64_t ticket = 0;  // its place in the queue
  };

  std::vector<Group> rows;
  std::vector<std::pair<TableId, LockMode>> intentions;  // InnoDB's table locks, which only add weight
  std::vector<ObjectLock> objects;
  std::optional<Request> waiting;
  Interruption interruption = Interruption::none;  // raised by its next request
  bool locks_gaps = true;                          // whether its isolation level does

  /// For one that is waiting: whether in InnoDB, or in the server above it.
  bool waits_in_engine() const {
    const auto* object = std::get_if<ObjectLock>(&waiting->lock);
    return object == nullptr || object->object == ObjectLock::Object::auto_increment;
  }
};

using SessionSet = boost::container::flat_set<SessionId, std::less<>, boost::container::small_vector<SessionId, 4>>;

class LockTable {
 public:
  /// What became of a request for a row lock.
  enum class Grant : std::uint8_t { had_it, granted, busy };

  LockRules rules;

  LockSet& of(SessionId session) { return sets_[session]; }
  const LockSet* find(SessionId session) const;
  void forget(SessionId session);
  /// Whether any other session holds something, so that this one might have to wait.
  bool is_contended(SessionId session) const;

  /// Never waits.
  Grant try_lock(SessionId session, const RowLockKind& kind, std::string_view key);
  /// These return false if the session has joined the queue instead; it asks again when its wait is over. They raise
  /// the error of a wait that was interrupted.
  [[nodiscard]] bool lock(SessionId session, const RowLockKind& kind, std::string_view key);
  [[nodiscard]] bool lock(SessionId session, const ObjectLock& wanted);
  /// Checks a lock request without taking the lock, since a changed index entry is locked implicitly. Returns true if
  /// no other session conflicts with it. Otherwise it queues the request and returns false.
  [[nodiscard]] bool pass(SessionId session, const RowLockKind& kind, std::string_view key);
  [[nodiscard]] bool pass(SessionId session, const ObjectLock& wanted);
  /// Gives a session the lock that its change to an entry implies.
  void make_explicit(SessionId session, TableId table, std::size_t index, std::string_view key);
  void intend(SessionId session, TableId table, LockMode mode);

  void unlock(SessionId session, const RowLockKind& kind, std::string_view key);
  void unlock(SessionId session, const ObjectLock& held);
  /// Gives up the locks of that duration. The end of a transaction is the end of a statement too.
  void release(SessionId session, ObjectLock::Duration duration);
  void release_rows(SessionId session, const std::function<bool(const RowLockKind&, std::string_view key)>& is_freed);
  /// Moves the locks that last as long as a transaction. Neither session is waiting.
  void hand_over(SessionId from, SessionId to);

  bool has_row_locks(TableId table, std::size_t index) const;
  /// A new entry splits a gap, and whoever locked it has both halves.
  void entry_added(TableId table, std::size_t index, std::string_view key, std::string_view next);
  /// Locks on an entry that is gone become locks on the gap where it was. Its waiters try again.
  void entry_removed(TableId table, std::size_t index, std::string_view key, std::string_view next);

  /// The sessions that a waiting one waits for.
  std::vector<SessionId> blockers(SessionId session) const;
  /// For one that waits: false if no other can be waiting for it, so that its wait closes no cycle.
  bool is_awaited(SessionId session) const;
  const std::map<SessionId, LockSet>& sets() const { return sets_; }
  /// The sessions whose waits are over, and that have not run since.
  const SessionSet& woken() const { return woken_; }
  void note_running(SessionId session) { woken_.erase(session); }
  void interrupt(SessionId session, Interruption why);
  /// Raises the error of a wait that was interrupted, if there was one.
  void raise_interruption(SessionId session);

 private:
  using Sessions = boost::container::small_vector<SessionId, 4>;
  struct QueuedRow {
    SessionId session = 0;
    RowLock lock;
  };

  bool is_behind(SessionId session, const RowLockKind& kind, std::string_view key, const QueuedRow& ahead) const;
  /// Whether another session holds the entry, or is ahead of this one in its queue.
  bool is_blocked(SessionId session, const RowLockKind& kind, std::string_view key) const;
  Sessions blockers(SessionId session, const ObjectLock& wanted) const;
  void add(SessionId session, RowLockKind kind, std::string_view key);
  void add(SessionId session, const ObjectLock& lock);
  RowLockKind still_needed(const LockSet& own, RowLockKind kind, std::string_view key) const;

  void enqueue(SessionId session, RowLock wanted);
  void enqueue(SessionId session, const ObjectLock& wanted);
  void end_wait(SessionId session);
  void grant(SessionId session);
  void grant_row_waiters();
  void grant_object_waiters();

  std::map<SessionId, LockSet> sets_;
  std::uint64_t next_ticket_ = 0;
  // The rest are indexes of `sets_`, so that a request does not look at every session.
  std::vector<QueuedRow> row_queue_;  // both in order of arrival
  std::vector<SessionId> object_queue_;
  SessionSet row_holders_;
  SessionSet strong_users_;  // they may hold, or wait for, an object lock that keeps out readers or writers
  SessionSet woken_;
};

}  // namespace replsim
