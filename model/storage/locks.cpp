#include "model/storage/locks.hpp"

#include "model/base/enum_set.hpp"
#include "model/base/error.hpp"

namespace replsim {
namespace {

using enum TableHold;
using Holds = EnumSet<TableHold>;

struct Compatibility {
  Holds granted;  // what keeps a request waiting if another session has it
  Holds pending;  // and if another session is itself waiting for it
};

constexpr std::array<Compatibility, 8> compatibilities{{
    {{locked_for_write, exclusive}, {locked_for_write, exclusive}},
    {{no_write, locked_for_read, locked_for_write, global_read, exclusive},
     {no_write, locked_for_write, global_read, exclusive}},
    {{upgradable, no_write, locked_for_write, exclusive}, {exclusive}},
    {{writing, upgradable, no_write, locked_for_write, exclusive}, {exclusive}},
    {{writing, locked_for_write, exclusive}, {writing, locked_for_write, exclusive}},
    {{reading, writing, upgradable, no_write, locked_for_read, locked_for_write, exclusive}, {exclusive}},
    {{writing}, {}},
    {{reading, writing, upgradable, no_write, locked_for_read, locked_for_write, exclusive}, {}},
}};

const Compatibility& compatibility(TableHold hold) { return compatibilities[static_cast<std::size_t>(hold)]; }

bool same_object(const ObjectLock& a, const ObjectLock& b) { return a.object == b.object && a.table == b.table; }

bool covers(const ObjectLock& held, const ObjectLock& wanted) {
  return same_object(held, wanted) &&
         (compatibility(wanted.hold).granted.bits() & ~compatibility(held.hold).granted.bits()) == 0;
}

bool same_index(const RowLockKind& kind, TableId table, std::size_t index) {
  return kind.table == table && kind.index == index;
}

bool has_gap(LockSpan span) { return span == LockSpan::gap || span == LockSpan::next_key; }
bool has_record(LockSpan span) { return span == LockSpan::record || span == LockSpan::next_key; }

/// Gap locks never exclude each other: they only keep inserts out.
bool must_wait(const RowLockKind& wanted, const RowLockKind& other, std::string_view key) {
  if (!same_index(wanted, other.table, other.index)) return false;
  if (wanted.span == LockSpan::insert_intention) return has_gap(other.span);
  return (wanted.mode == LockMode::exclusive || other.mode == LockMode::exclusive) && key != supremum &&
         has_record(wanted.span) && has_record(other.span);
}

bool holds(const LockSet& set, const RowLockKind& wanted, std::string_view key) {
  return std::ranges::any_of(set.rows, [&](const LockSet::Group& group) {
    return same_index(group.kind, wanted.table, wanted.index) && group.kind.mode >= wanted.mode &&
           (group.kind.span == wanted.span || group.kind.span == LockSpan::next_key) && group.keys.contains(key);
  });
}

bool blocks(const LockSet& set, const RowLockKind& wanted, std::string_view key) {
  return std::ranges::any_of(set.rows, [&](const LockSet::Group& group) {
    return must_wait(wanted, group.kind, key) && group.keys.contains(key);
  });
}

bool is_on(const RowLock& lock, TableId table, std::size_t index, std::string_view key) {
  return same_index(lock.kind, table, index) && lock.key == key;
}

bool is_strong(const ObjectLock& lock) { return lock.hold > writing; }

}  // namespace

const LockSet* LockTable::find(SessionId session) const {
  const auto found = sets_.find(session);
  return found == sets_.end() ? nullptr : &found->second;
}

void LockTable::forget(SessionId session) {
  end_wait(session);
  sets_.erase(session);
  for (SessionSet* index : {&row_holders_, &strong_users_, &woken_}) index->erase(session);
  grant_row_waiters();
  grant_object_waiters();
}

bool LockTable::is_contended(SessionId session) const {
  return std::ranges::any_of(sets_, [session](const auto& other) {
    return other.first != session && (!other.second.objects.empty() || !other.second.rows.empty());
  });
}

bool LockTable::is_behind(SessionId session, const RowLockKind& kind, std::string_view key,
                          const QueuedRow& ahead) const {
  const RowLock& queued = ahead.lock;
  if (queued.key != key || !must_wait(kind, queued.kind, key)) return false;
  const bool passes = rules.upgrade_passes_waiters && kind.mode == LockMode::exclusive &&
                      kind.span != LockSpan::insert_intention && queued.kind.mode == LockMode::exclusive &&
                      blocks(sets_.at(session), queued.kind, key);
  return !passes;
}

bool LockTable::is_blocked(SessionId session, const RowLockKind& kind, std::string_view key) const {
  for (const SessionId holder : row_holders_) {
    if (holder != session && blocks(sets_.at(holder), kind, key)) return true;
  }
  for (auto ahead = row_queue_.begin(); ahead != row_queue_.end() && ahead->session != session; ++ahead) {
    if (is_behind(session, kind, key, *ahead)) return true;
  }
  return false;
}

/// Here it is rank, not arrival, that orders the queue.
LockTable::Sessions LockTable::blockers(SessionId session, const ObjectLock& wanted) const {
  Sessions found;
  const Compatibility& row = compatibility(wanted.hold);
  const auto excludes = [&](const ObjectLock& held) { return same_object(held, wanted) && row.granted.has(held.hold); };
  const auto consider = [&](SessionId other, const LockSet& set) {
    const ObjectLock* queued = set.waiting ? std::get_if<ObjectLock>(&set.waiting->lock) : nullptr;
    if (other != session && (std::ranges::any_of(set.objects, excludes) ||
                             (queued != nullptr && same_object(*queued, wanted) && row.pending.has(queued->hold))))
      found.push_back(other);
  };
  if (is_strong(wanted)) {
    for (const auto& [other, set] : sets_) consider(other, set);
  } else {
    for (const SessionId other : strong_users_) consider(other, sets_.at(other));
  }
  return found;
}

std::vector<SessionId> LockTable::blockers(SessionId session) const {
  const std::optional<LockSet::Request>& request = sets_.at(session).waiting;
  if (!request) return {};
  const RowLock* row = std::get_if<RowLock>(&request->lock);
  if (row == nullptr) {
    const Sessions found = blockers(session, std::get<ObjectLock>(request->lock));
    return {found.begin(), found.end()};
  }
  SessionSet found;
  for (const SessionId holder : row_holders_) {
    if (holder != session && blocks(sets_.at(holder), row->kind, row->key)) found.insert(holder);
  }
  for (auto ahead = row_queue_.begin(); ahead->session != session; ++ahead) {
    if (is_behind(session, row->kind, row->key, *ahead)) found.insert(ahead->session);
  }
  return {found.begin(), found.end()};
}

/// A lock joins a group of its kind, unless someone is waiting at that entry.
void LockTable::add(SessionId session, RowLockKind kind, std::string_view key) {
  if (key == supremum) kind.span = LockSpan::next_key;
  std::vector<LockSet::Group>& groups = of(session).rows;
  auto group = std::ranges::find(groups, kind, &LockSet::Group::kind);
  const auto is_here = [&](const QueuedRow& queued) { return is_on(queued.lock, kind.table, kind.index, key); };
  if (group == groups.end() || std::ranges::any_of(row_queue_, is_here)) group = groups.insert(groups.end(), {kind});
  group->keys.emplace_hint(group->keys.end(), key);
  row_holders_.insert(session);
}

void LockTable::add(SessionId session, const ObjectLock& lock) {
  of(session).objects.push_back(lock);
  if (is_strong(lock)) strong_users_.insert(session);
}

RowLockKind LockTable::still_needed(const LockSet& own, RowLockKind kind, std::string_view key) const {
  if (rules.next_key_reuses_record_lock && kind.span == LockSpan::next_key &&
      holds(own, {kind.table, kind.index, kind.mode, LockSpan::record}, key))
    kind.span = LockSpan::gap;
  return kind;
}

LockTable::Grant LockTable::try_lock(SessionId session, const RowLockKind& kind, std::string_view key) {
  const LockSet& own = of(session);
  const RowLockKind needed = still_needed(own, kind, key);
  if (holds(own, needed, key)) return Grant::had_it;
  raise_interruption(session);
  if (is_blocked(session, needed, key)) return Grant::busy;
  add(session, needed, key);
  return Grant::granted;
}

bool LockTable::lock(SessionId session, const RowLockKind& kind, std::string_view key) {
  if (try_lock(session, kind, key) != Grant::busy) return true;
  enqueue(session, RowLock{kind, Key(key)});
  return false;
}

bool LockTable::pass(SessionId session, const RowLockKind& kind, std::string_view key) {
  raise_interruption(session);
  if (kind.span != LockSpan::insert_intention && holds(of(session), kind, key)) return true;
  if (!is_blocked(session, kind, key)) return true;
  enqueue(session, RowLock{kind, Key(key)});
  return false;
}

bool LockTable::pass(SessionId session, const ObjectLock& wanted) {
  if (std::ranges::any_of(of(session).objects, [&wanted](const ObjectLock& held) { return covers(held, wanted); }))
    return true;
  raise_interruption(session);
  if (blockers(session, wanted).empty()) return true;
  enqueue(session, wanted);
  return false;
}

bool LockTable::lock(SessionId session, const ObjectLock& wanted) {
  const std::vector<ObjectLock>& own = of(session).objects;
  if (std::ranges::any_of(
          own, [&wanted](const ObjectLock& held) { return covers(held, wanted) && held.duration >= wanted.duration; }))
    return true;
  if (!pass(session, wanted)) return false;
  add(session, wanted);
  return true;
}

void LockTable::make_explicit(SessionId session, TableId table, std::size_t index, std::string_view key) {
  const RowLockKind kind{table, index, LockMode::exclusive, LockSpan::record};
  if (!holds(of(session), kind, key)) add(session, kind, key);
}

void LockTable::intend(SessionId session, TableId table, LockMode mode) {
  auto& intentions = of(session).intentions;
  if (std::ranges::none_of(intentions, [&](const auto& held) { return held.first == table && held.second >= mode; }))
    intentions.emplace_back(table, mode);
}

void LockTable::enqueue(SessionId session, RowLock wanted) {
  row_queue_.push_back({session, wanted});
  of(session).waiting = {std::move(wanted), next_ticket_++};
}

void LockTable::enqueue(SessionId session, const ObjectLock& wanted) {
  object_queue_.push_back(session);
  of(session).waiting = {wanted, next_ticket_++};
  if (is_strong(wanted)) strong_users_.insert(session);
}

void LockTable::end_wait(SessionId session) {
  if (!std::exchange(of(session).waiting, std::nullopt)) return;
  std::erase_if(row_queue_, [session](const QueuedRow& queued) { return queued.session == session; });
  std::erase(object_queue_, session);
  woken_.insert(session);
}

void LockTable::grant(SessionId session) {
  LockSet& set = of(session);
  if (const RowLock* row = std::get_if<RowLock>(&set.waiting->lock)) {
    set.rows.push_back({row->kind, {row->key}});
    row_holders_.insert(session);
  } else {
    add(session, std::get<ObjectLock>(set.waiting->lock));
  }
  end_wait(session);
}

bool LockTable::is_awaited(SessionId session) const {
  const LockSet& own = sets_.at(session);
  if (std::ranges::any_of(object_queue_, [session](SessionId other) { return other != session; })) return true;
  if (row_queue_.empty()) return false;
  if (sets_.at(row_queue_.back().session).waiting->ticket > own.waiting->ticket) return true;
  return !own.rows.empty() && std::ranges::any_of(row_queue_, [&](const QueuedRow& other) {
    return other.session != session && blocks(own, other.lock.kind, other.lock.key);
  });
}

void LockTable::grant_row_waiters() {
  const RowLock* passed_over = nullptr;  // the last request that has to go on waiting
  for (std::size_t at = 0; at < row_queue_.size();) {
    const auto& [session, wanted] = row_queue_[at];
    // One that has no row locks cannot pass another in the queue of a row, so there is no need to look further.
    const bool is_stuck = passed_over != nullptr && wanted.key == passed_over->key &&
                          must_wait(wanted.kind, passed_over->kind, wanted.key) && !row_holders_.contains(session);
    if (is_stuck || is_blocked(session, wanted.kind, wanted.key)) {
      passed_over = &row_queue_[at++].lock;
    } else {
      grant(session);
    }
  }
}

void LockTable::grant_object_waiters() {
  for (std::size_t at = 0; at < object_queue_.size();) {
    if (blockers(object_queue_[at]).empty()) {
      grant(object_queue_[at]);
    } else {
      ++at;
    }
  }
}

void LockTable::unlock(SessionId session, const RowLockKind& kind, std::string_view key) {
  for (LockSet::Group& group : of(session).rows) {
    if (group.kind == kind) group.keys.erase(Key(key));
  }
  grant_row_waiters();
}

void LockTable::unlock(SessionId session, const ObjectLock& held) {
  std::erase_if(of(session).objects,
                [&held](const ObjectLock& own) { return same_object(own, held) && own.hold == held.hold; });
  grant_object_waiters();
}

void LockTable::release(SessionId session, ObjectLock::Duration duration) {
  using enum ObjectLock::Duration;
  LockSet& own = of(session);
  std::erase_if(own.objects, [duration](const ObjectLock& held) {
    return held.duration == duration || (duration == transaction && held.duration == statement);
  });
  if (!own.waiting && std::ranges::none_of(own.objects, is_strong)) strong_users_.erase(session);
  grant_object_waiters();
  if (duration != transaction) return;
  own.rows.clear();
  own.intentions.clear();
  if (row_holders_.erase(session) > 0) grant_row_waiters();
}

void LockTable::release_rows(SessionId session,
                             const std::function<bool(const RowLockKind&, std::string_view key)>& is_freed) {
  for (LockSet::Group& group : of(session).rows)
    std::erase_if(group.keys, [&](const Key& key) { return is_freed(group.kind, key); });
  grant_row_waiters();
}

void LockTable::hand_over(SessionId from, SessionId to) {
  LockSet& giver = of(from);
  LockSet& taker = of(to);
  for (const ObjectLock& held : giver.objects) {
    if (held.duration == ObjectLock::Duration::transaction) add(to, held);
  }
  taker.rows = std::exchange(giver.rows, {});
  taker.intentions = std::exchange(giver.intentions, {});
  if (row_holders_.erase(from) > 0) row_holders_.insert(to);
  release(from, ObjectLock::Duration::transaction);
}

bool LockTable::has_row_locks(TableId table, std::size_t index) const {
  return std::ranges::any_of(row_holders_, [&](SessionId holder) {
    return std::ranges::any_of(sets_.at(holder).rows,
                               [&](const LockSet::Group& group) { return same_index(group.kind, table, index); });
  });
}

void LockTable::entry_added(TableId table, std::size_t index, std::string_view key, std::string_view next) {
  for (const SessionId session : SessionSet(row_holders_)) {
    const LockSet& set = sets_.at(session);
    // By position, since `add` can grow the list.
    for (std::size_t at = 0; at < set.rows.size(); ++at) {
      const LockSet::Group& group = set.rows[at];
      if (same_index(group.kind, table, index) && has_gap(group.kind.span) && group.keys.contains(next))
        add(session, {table, index, group.kind.mode, LockSpan::gap}, key);
    }
  }
}

void LockTable::entry_removed(TableId table, std::size_t index, std::string_view key, std::string_view next) {
  for (auto& [session, set] : sets_) {
    const RowLock* awaited = set.waiting ? std::get_if<RowLock>(&set.waiting->lock) : nullptr;
    if (awaited != nullptr && is_on(*awaited, table, index, key)) grant(session);
    for (std::size_t at = 0; at < set.rows.size(); ++at) {
      const RowLockKind kind = set.rows[at].kind;
      if (!same_index(kind, table, index) || set.rows[at].keys.erase(Key(key)) == 0) continue;
      // Under READ COMMITTED, only the locks that guard a constraint live on.
      if (kind.span != LockSpan::insert_intention &&
          (set.locks_gaps || kind.mode == LockMode::shared || has_gap(kind.span)))
        add(session, {table, index, kind.mode, LockSpan::gap}, next);
    }
  }
}

void LockTable::interrupt(SessionId session, Interruption why) {
  end_wait(session);
  of(session).interruption = why;
  grant_row_waiters();
  grant_object_waiters();
}

void LockTable::raise_interruption(SessionId session) {
  switch (std::exchange(of(session).interruption, Interruption::none)) {
    case Interruption::none: return;
    case Interruption::deadlock:
      fail(ErrorCode::deadlock, "Deadlock found when trying to get lock; try restarting transaction");
    case Interruption::timeout:
      fail(ErrorCode::lock_wait_timeout, "Lock wait timeout exceeded; try restarting transaction");
    case Interruption::killed: fail(ErrorCode::interrupted, "Query execution was interrupted");
  }
}

}  // namespace replsim
