// Finds the cycle that a new wait closes, and chooses whom to roll back.

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>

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

}  // namespace

/// The lightest is rolled back: in InnoDB the one with the fewest changes and locks, and above it, DML before DDL.
std::pair<bool, std::size_t> Store::weight_of(SessionId session) const {
  const LockSet& set = *locks.find(session);
  if (!set.waits_in_engine()) return {false, std::get<ObjectLock>(set.waiting->lock).hold > TableHold::writing ? 1 : 0};
  const Transaction& own = transactions_.at(session);
  return {own.changed_nontransactional, own.undo.size() + set.rows.size() + set.intentions.size()};
}

void Store::break_deadlocks(SessionId session) {
  while (locks.of(session).waiting) {
    std::vector<SessionId> candidates = cycle_through(locks, session);
    if (candidates.empty()) return;
    if (!locks.rules.victim_from_whole_cycle && locks.of(session).waits_in_engine())
      candidates = {session, candidates.back()};
    const SessionId victim =
        std::ranges::min(candidates, {}, [this](SessionId candidate) { return weight_of(candidate); });
    transaction(victim).is_doomed = true;
    locks.interrupt(victim, Interruption::deadlock);
  }
}

}  // namespace replsim
