// Finds the cycle that a new wait closes, and chooses whom to roll back.

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>

#include "model/base/error.hpp"
#include "model/storage/store.hpp"

namespace replsim {
namespace {

/// Starts at the session; each waits for the next, and the last for the first. Empty if there is none. InnoDB and the
/// server each look only at their own waits, so a cycle through both ends by timeout.
std::vector<SessionId> cycle_through(const LockTable& locks, SessionId start) {
  std::vector<SessionId> waiters{start};
  for (const auto& [session, set] : locks.sets()) {
    if (session != start && set.waiting && set.waits_in_engine() == locks.find(start)->waits_in_engine())
      waiters.push_back(session);
  }
  // Coming back to the start is reaching a vertex of its own.
  const std::size_t home = waiters.size();
  boost::adjacency_list<> graph(home + 1);
  for (std::size_t from = 0; from < home; ++from) {
    for (const SessionId blocker : locks.blockers(waiters[from])) {
      const auto to = static_cast<std::size_t>(std::ranges::find(waiters, blocker) - waiters.begin());
      if (to < home) boost::add_edge(from, to == 0 ? home : to, graph);
    }
  }
  std::vector<std::size_t> previous(home + 1, home);
  boost::breadth_first_search(
      graph, 0,
      boost::visitor(boost::make_bfs_visitor(boost::record_predecessors(previous.data(), boost::on_tree_edge()))));
  std::vector<SessionId> cycle;
  for (std::size_t at = previous[home]; at != home; at = previous[at]) cycle.insert(cycle.begin(), waiters[at]);
  return cycle;
}

/// No fewer than the pages that InnoDB needs for the index. A page holds 16 KiB, and one that has split is half full.
std::size_t most_pages(const Table& table, std::size_t index) {
  constexpr std::size_t page_bytes = 15000;
  constexpr std::size_t entry_overhead = 26;
  const TableSchema& schema = table.schema();
  const auto is_in_index = [&](std::size_t column) {
    const auto has_it = [column](const Index& one) {
      return std::ranges::count(one.parts, column, &IndexPart::column) > 0;
    };
    return index == Table::storage_order || has_it(schema.indexes[index]) || has_it(schema.indexes.front());
  };
  std::size_t bytes = 0;
  table.for_each([&](const Key&, const Record& record) {
    const Row& row = record.newest.row || record.older.empty() ? record.newest.row : record.older.front().row;
    for (std::size_t at = 0; row && at < row.size(); ++at) {
      const Type& type = schema.columns[at].type;
      const bool varies = type.kind == Type::Kind::json || (type.is_text() && type.kind != Type::Kind::fixed_text);
      if (is_in_index(at)) bytes += varies ? row[at].as_text().size() + 2 : type.packed_bytes();
    }
    bytes += entry_overhead;
  });
  return bytes <= page_bytes ? 1 : 2 * bytes / page_bytes + 2;
}

}  // namespace

/// The lightest is rolled back: in InnoDB the one with the fewest changes and locks, and above it, DML before DDL.
std::pair<bool, std::size_t> Store::weight_of(SessionId session) const {
  const LockSet& set = *locks.find(session);
  if (!set.waits_in_engine()) return {false, std::get<ObjectLock>(set.waiting->lock).hold > TableHold::writing ? 1 : 0};
  const Transaction& own = transactions_.at(session);
  return {own.changed_nontransactional, own.undo.size() + set.rows.size() + set.intentions.size()};
}

/// InnoDB counts a group of locks once for each page that it is on, and the model does not know where pages end.
std::size_t Store::most_uncounted_locks(SessionId session) const {
  std::size_t count = 0;
  for (const LockSet::Group& group : locks.find(session)->rows) {
    if (group.keys.empty() || !has_table(group.kind.table)) continue;
    const std::size_t page_ends = group.kind.span == LockSpan::next_key ? 1 : 0;
    count += std::min(group.keys.size() + page_ends, most_pages(table(group.kind.table), group.kind.index)) - 1;
  }
  return count;
}

SessionId Store::choose_victim(std::span<const SessionId> candidates) const {
  const SessionId victim = std::ranges::min(candidates, {}, [this](SessionId one) { return weight_of(one); });
  if (!locks.find(victim)->waits_in_engine()) return victim;
  auto heaviest = weight_of(victim);
  heaviest.second += most_uncounted_locks(victim);
  if (std::ranges::min(candidates, {}, [&](SessionId one) { return one == victim ? heaviest : weight_of(one); }) !=
      victim)
    not_modelled(
        "which transaction a deadlock rolls back, where that depends on the pages that their locked rows are on");
  return victim;
}

void Store::break_deadlocks(SessionId session) {
  while (locks.of(session).waiting && locks.is_awaited(session)) {
    std::vector<SessionId> candidates = cycle_through(locks, session);
    if (candidates.empty()) return;
    if (!locks.rules.victim_from_whole_cycle && locks.of(session).waits_in_engine())
      candidates = {session, candidates.back()};
    const SessionId victim = choose_victim(candidates);
    transaction(victim).is_doomed = true;
    locks.interrupt(victim, Interruption::deadlock);
  }
}

}  // namespace replsim
