#include "model/storage/scan.hpp"

namespace replsim {

using Search = KeyRange::Search;

/// Takes the locks that InnoDB takes as a locking read arrives at one entry.
class Scan::LockingStep {
 public:
  LockingStep(Scan& scan, Store& store, const Transaction& transaction, const Table& table, const ReadMethod& method)
      : scan_(scan),
        store_(store),
        transaction_(transaction),
        table_(table),
        method_(method),
        range_(scan.ranges_[scan.at_.range]),
        locks_gaps_(store.locks.of(transaction.session).locks_gaps),
        is_clustered_(scan.index_ == Table::storage_order) {}

  /// Returns whether the entry may be read.
  bool inside(const Table::Entry& entry) {
    const bool is_live = table_.belongs_to(scan_.index_, entry, Table::current_row(scan_.index_, *entry.record));
    const bool is_only_match =
        range_.search == Search::unique && is_live && (is_clustered_ || !store_.locks.rules.unique_hit_locks_gap);
    const bool spares_gap = is_only_match || (is_live && method_.spares_gaps_of_rows);
    const bool opens_range = is_clustered_ && !scan_.backwards_ && *entry.key == range_.low;
    return lock_row(entry, locks_gaps_ && !spares_gap && !opens_range ? LockSpan::next_key : LockSpan::record,
                    is_live && needs_row());
  }

  /// The first entry beyond the range is read too, to learn that it is. Returns whether that ends the range.
  bool beyond(const Table::Entry& entry) {
    const bool knows_end = range_.search != Search::range ||
                           (locks_gaps_ && is_clustered_ && !scan_.backwards_ && store_.locks.rules.range_ends_at_gap);
    if (!entry || knows_end) {
      if (entry || !scan_.backwards_) lock_gap(entry);
      return true;
    }
    const bool is_live = table_.belongs_to(scan_.index_, entry, Table::current_row(scan_.index_, *entry.record));
    const bool was_read = lock_row(entry, locks_gaps_ ? LockSpan::next_key : LockSpan::record,
                                   is_live && needs_row() && !method_.engine_ends_range);
    if (!method_.engine_ends_range && !is_blocked_) scan_.reject_row(store_, transaction_);
    return was_read ? is_live : method_.on_conflict != ReadMethod::OnConflict::skip && committed_row(entry);
  }

  /// Whether nothing after this entry need be looked at. The end of the index is locked before the bound is compared.
  bool closes_range(const Table::Entry& entry) const {
    if (!is_clustered_) return false;
    if (range_.search == Search::unique) return true;
    return store_.locks.rules.range_ends_at_gap && locks_gaps_ && !scan_.backwards_ &&
           past(*entry.key) == range_.high && table_.first_after(scan_.index_, *entry.key);
  }

  void lock_gap(const Table::Entry& entry) {
    if (locks_gaps_)
      ensure(store_.lock_entry(transaction_, table_, kind(scan_.index_, LockSpan::gap), entry),
             "no lock on a gap waits");
  }

  /// Whether it has had to queue for a lock. What `inside` or `beyond` returned then means nothing.
  bool is_blocked() const { return is_blocked_; }

 private:
  RowLockKind kind(std::size_t index, LockSpan span) const { return {table_.id(), index, *method_.lock, span}; }
  bool needs_row() const { return !is_clustered_ && (method_.needs_row || method_.lock == LockMode::exclusive); }
  const Row& committed_row(const Table::Entry& entry) const {
    return Store::visible_row(*entry.record, store_.open_read_view(), transaction_.id);
  }

  bool lock_row(const Table::Entry& entry, LockSpan span, bool with_record) {
    if (!lock(kind(scan_.index_, span), entry)) return false;
    if (!with_record) return true;
    const Key record_key(entry.record_key);
    return lock(kind(Table::storage_order, LockSpan::record), {&record_key, record_key, entry.record});
  }

  bool lock(const RowLockKind& wanted, const Table::Entry& entry) {
    const LockTable::Grant grant = store_.try_lock_entry(transaction_, table_, wanted, entry);
    if (grant == LockTable::Grant::granted && !locks_gaps_ && entry.record->newest.writer != own_writes())
      scan_.fresh_locks_.push_back({wanted, *entry.key});
    if (grant != LockTable::Grant::busy) return true;
    if (method_.on_conflict == ReadMethod::OnConflict::fail)
      fail(ErrorCode::lock_nowait,
           "Statement aborted because lock(s) could not be acquired immediately and NOWAIT is set.");
    if (method_.on_conflict == ReadMethod::OnConflict::skip || can_pass_over(entry)) return false;
    is_blocked_ = !store_.lock_entry(transaction_, table_, wanted, entry);
    return !is_blocked_;
  }

  std::optional<TransactionId> own_writes() const {
    return transaction_.id == long_committed ? std::nullopt : std::optional(transaction_.id);
  }

  bool can_pass_over(const Table::Entry& entry) const {
    if (method_.is_wanted == nullptr || locks_gaps_ || !is_clustered_ || range_.search == Search::unique) return false;
    const Row& row = committed_row(entry);
    return !row || !(*method_.is_wanted)(row);
  }

  Scan& scan_;
  Store& store_;
  const Transaction& transaction_;
  const Table& table_;
  const ReadMethod& method_;
  const KeyRange& range_;
  bool locks_gaps_;
  bool is_clustered_;
  bool is_blocked_ = false;
};

Scan::Scan(std::size_t index, std::vector<KeyRange> ranges, bool backwards)
    : index_(index), ranges_(std::move(ranges)), backwards_(backwards) {
  if (ranges_.size() == 1 && ranges_.front().search == Search::unique) backwards_ = false;
  if (backwards_) std::ranges::reverse(ranges_);
}

Table::Entry Scan::next_entry(const Table& table) const {
  const KeyRange& range = ranges_[at_.range];
  if (backwards_)
    return table.last_before(index_, !at_.key ? range.high : at_.is_past_key ? *at_.key : *at_.key + '\0');
  return at_.is_past_key ? table.first_after(index_, *at_.key)
                         : table.first_from(index_, at_.key ? *at_.key : range.low);
}

Scan::Read Scan::next(Store& store, const Transaction& transaction, const Table& table, const ReadMethod& method) {
  const bool versioned = table.schema().is_transactional();
  fresh_locks_.clear();
  while (at_.range < ranges_.size()) {
    const KeyRange& range = ranges_[at_.range];
    std::optional<LockingStep> step;
    if (versioned && method.lock && range.low < range.high) {
      step.emplace(*this, store, transaction, table, method);
      if (!at_.key) store.locks.intend(transaction.session, table.id(), *method.lock);
      if (!at_.key && backwards_) step->lock_gap(table.first_from(index_, range.high));
    }
    const Table::Entry entry = next_entry(table);
    if (entry) at_.key = *entry.key;
    at_.is_past_key = false;
    const bool is_inside = entry && *entry.key >= range.low && *entry.key < range.high;
    const bool goes_on = !step ? is_inside : is_inside ? step->inside(entry) : !step->beyond(entry);
    if (step && step->is_blocked()) return {.is_blocked = true};
    at_.is_past_key = true;
    if (!is_inside) {
      if (!goes_on) end_range();
      continue;
    }
    const Row& row = versioned && method.read_view != nullptr
                         ? Store::visible_row(*entry.record, *method.read_view, transaction.id)
                         : Table::current_row(index_, *entry.record);
    const bool found = goes_on && table.belongs_to(index_, entry, row);
    if ((found && range.search == Search::unique) || (step && step->closes_range(entry))) end_range();
    if (found) {
      at_.record_key = entry.record_key;
      return {row};
    }
    reject_row(store, transaction);
  }
  return {};
}

void Scan::reject_row(Store& store, const Transaction& transaction) {
  for (const RowLock& lock : fresh_locks_) store.locks.unlock(transaction.session, lock.kind, lock.key);
  fresh_locks_.clear();
}

}  // namespace replsim
