// A store's part of a fingerprint. Transaction ids and lock tickets depend on the order in which things happened, so
// each is written as what it still means: who sees a version, and who is ahead in a queue.

#include "model/storage/store.hpp"

namespace replsim {
namespace {

void write_lock(StateWriter& out, const RowLockKind& kind) { out.add(kind.table, kind.index, kind.mode, kind.span); }
void write_lock(StateWriter& out, const ObjectLock& lock) {
  out.add(lock.object, lock.table, lock.hold, lock.duration);
}

void write_lock(StateWriter& out, const RowLock& lock) {
  write_lock(out, lock.kind);
  out.add(lock.key);
}

void write_locks(StateWriter& out, const LockTable& locks, const LockSet& set) {
  out.add(set.rows.size(), set.intentions.size(), set.objects.size(), set.interruption, set.locks_gaps,
          set.waiting.has_value());
  for (const LockSet::Group& group : set.rows) {
    write_lock(out, group.kind);
    out.add(group.keys.size());
    for (const Key& key : group.keys) out.add(key);
  }
  for (const auto& [table, mode] : set.intentions) out.add(table, mode);
  for (const ObjectLock& lock : set.objects) write_lock(out, lock);
  if (!set.waiting) return;
  out.add(set.waiting->lock.index(), std::ranges::count_if(locks.sets(), [&set](const auto& other) {
            return other.second.waiting && other.second.waiting->ticket < set.waiting->ticket;
          }));
  std::visit([&out](const auto& lock) { write_lock(out, lock); }, set.waiting->lock);
}

}  // namespace

void write_state(StateWriter& out, std::span<const Value> row) {
  out.add(row.size());
  for (const Value& value : row) value.write_state(out);
}

void Table::write_state(StateWriter& out, const std::function<void(TransactionId)>& write_writer) const {
  out.add(id_, next_auto_value_, schema_->partitioning ? highest_lost_auto_value_ : 0, records_.size(),
          definitions_.size(), built_at_.size());
  file_.write_state(out);
  for (const Provenance& definition : definitions_) out.add(definition.step);
  for (const TransactionId first_unseen : built_at_) write_writer(first_unseen);
  write_writer(rebuilt_.first_unseen);
  const auto write_version = [&](const Version& version) {
    replsim::write_state(out, version.row);
    out.add(version.indexes, version.writer == long_committed);
    if (version.writer != long_committed) write_writer(version.writer);
  };
  records_.for_each([&](const Key& key, const Record& record) {
    out.add(key, record.older.size());
    write_version(record.newest);
    std::ranges::for_each(record.older, write_version);
  });
}

void Store::write_state(StateWriter& out) const {
  const auto write_writer = [&](TransactionId writer) {
    for (const auto& [session, own] : transactions_) {
      if (own.id != long_committed && own.id == writer) out.add(session);
      if (own.read_view) out.add(own.read_view->sees(writer), own.read_view->first_unseen < writer);
    }
    out.add(SessionId{0});
  };
  const auto is_idle = [](const Transaction& own) {
    return own.id == long_committed && !own.read_view && !own.changed_nontransactional && !own.is_doomed &&
           !own.created;
  };
  for (const auto& [session, own] : transactions_) {
    if (is_idle(own)) continue;
    out.add(session, own.id == long_committed, own.read_view.has_value(), own.changed_nontransactional, own.is_doomed,
            own.created, own.undo.size());
    for (const Undo& undo : own.undo) {
      out.add(undo.table, undo.record_key, undo.added_version);
      replsim::write_state(out, undo.change.before);
    }
  }
  out.add(SessionId{0}, next_table_, tables_.size());
  for (const auto& entry : tables_) entry.second.write_state(out, write_writer);
  for (const auto& [session, set] : locks.sets()) {
    if (set.rows.empty() && set.intentions.empty() && set.objects.empty() && !set.waiting &&
        set.interruption == Interruption::none)
      continue;
    out.add(session);
    write_locks(out, locks, set);
  }
  out.add(SessionId{0});
}

}  // namespace replsim
