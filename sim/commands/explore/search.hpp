#pragma once

#include <functional>
#include <memory>
#include <random>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "reports/merge/shard.hpp"
#include "sim/commands/explore/visited.hpp"

/// The search of a state space. It knows nothing of what the states are.
namespace replsim {

/// Each thread has a space of its own. `actions` must depend on the state alone and be empty only at an end, so that
/// the states that are reached do not depend on the order in which they are.
template <typename S>
concept Space = requires(S space, typename S::State state, typename S::Action action) {
  { space.actions(state) } -> std::same_as<std::vector<typename S::Action>>;
  space.apply(state, action);
  { space.fingerprint(state) } -> std::same_as<Fingerprint>;
  { space.is_violation(state) } -> std::same_as<bool>;
};

struct SearchCounts {
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t ends = 0;
  std::size_t bytes = 0;  // of the visited set
};

struct SearchOptions {
  bool merges_states = true;
  bool is_parallel = true;
  Shard shard;
  /// Asked now and then, from any thread.
  std::function<bool(const SearchCounts&)> should_stop;
};

template <Space S>
struct SearchResult {
  std::optional<typename S::State> violation;
  bool was_stopped = false;
  SearchCounts counts;
};

template <Space S>
using SpaceMaker = std::function<std::unique_ptr<S>()>;

/// The states that a shard starts from. Every shard goes breadth first until there are enough, and takes a run of
/// neighbours, since those lead to much the same states.
template <Space S>
std::vector<typename S::State> starts_of(Shard shard, S& space, typename S::State start) {
  constexpr std::size_t least_each = 16;
  std::vector<typename S::State> level{std::move(start)};
  VisitedSet visited;
  for (bool has_moved = shard.count > 1; has_moved && level.size() < least_each * shard.count;) {
    has_moved = false;
    for (typename S::State& state : std::exchange(level, {})) {
      const std::vector<typename S::Action> actions = space.actions(state);
      for (const typename S::Action& action : actions) {
        space.apply(level.emplace_back(state), action);
        if (!visited.insert(space.fingerprint(level.back()))) level.pop_back();
      }
      has_moved |= !actions.empty();
      if (actions.empty()) level.push_back(std::move(state));
    }
  }
  const auto edge = [&](std::size_t number) {
    return level.begin() + static_cast<std::ptrdiff_t>(level.size() * number / shard.count);
  };
  return {edge(shard.number - 1), edge(shard.number)};
}

/// Depth first. Without `is_parallel`, the violation is the first in the order of the actions.
template <Space S>
class Search {
 public:
  using State = typename S::State;

  Search(const SpaceMaker<S>& make_space, const SearchOptions& options) : spaces_(make_space), options_(options) {}

  SearchResult<S> run(State start) && {
    for (State& own : starts_of(options_.shard, *spaces_.local(), std::move(start))) {
      ++states_;
      if (!is_over_) tasks_.run_and_wait([&] { explore(std::move(own)); });
    }
    return {std::move(violation_), was_stopped_ && !violation_, counts()};
  }

 private:
  struct Frame {
    State state;
    std::vector<typename S::Action> actions;
    std::size_t next = 0;
  };

  SearchCounts counts() const { return {states_, transitions_, ends_, visited_.bytes()}; }

  void enter(S& space, State state, std::vector<Frame>& stack) {
    std::vector<typename S::Action> actions = space.actions(state);
    if (!actions.empty()) return stack.push_back({std::move(state), std::move(actions)});
    ++ends_;
    if (!space.is_violation(state)) return;
    const std::lock_guard lock(mutex_);
    if (!violation_) violation_ = std::move(state);
    is_over_ = true;
  }

  /// Gives away the untried action that is nearest the root, as it leads to the most work.
  void share(std::vector<Frame>& stack) {
    const auto open =
        std::ranges::find_if(stack, [](const Frame& frame) { return frame.actions.size() > frame.next + 1; });
    if (open == stack.end()) return;
    auto work = std::make_shared<Frame>(Frame{open->state, {open->actions.back()}});
    open->actions.pop_back();
    ++tasks_open_;
    tasks_.run([this, work] {
      std::vector<Frame> own;
      own.push_back(std::move(*work));
      drain(own);
    });
  }

  void explore(State start) {
    std::vector<Frame> stack;
    enter(*spaces_.local(), std::move(start), stack);
    ++tasks_open_;
    drain(stack);
  }

  void drain(std::vector<Frame>& stack) {
    constexpr std::uint64_t stride = 64;
    S& space = *spaces_.local();
    const int wanted_tasks = options_.is_parallel ? 2 * tbb::this_task_arena::max_concurrency() : 0;
    SearchCounts own;
    while (!stack.empty() && !is_over_.load(std::memory_order_relaxed)) {
      if (own.transitions == stride) report(own);
      if (tasks_open_.load(std::memory_order_relaxed) < wanted_tasks) share(stack);
      Frame& top = stack.back();
      const typename S::Action action = top.actions[top.next++];
      const bool is_last = top.next == top.actions.size();
      State state = is_last ? std::move(top.state) : top.state;
      if (is_last) stack.pop_back();
      space.apply(state, action);
      ++own.transitions;
      if (options_.merges_states && !visited_.insert(space.fingerprint(state))) continue;
      ++own.states;
      enter(space, std::move(state), stack);
    }
    report(own);
    --tasks_open_;
  }

  void report(SearchCounts& own) {
    states_ += std::exchange(own.states, 0);
    transitions_ += std::exchange(own.transitions, 0);
    if (options_.should_stop && options_.should_stop(counts())) is_over_ = was_stopped_ = true;
  }

  tbb::enumerable_thread_specific<std::unique_ptr<S>> spaces_;
  const SearchOptions& options_;
  VisitedSet visited_;
  std::atomic<std::uint64_t> states_ = 0;
  std::atomic<std::uint64_t> transitions_ = 0;
  std::atomic<std::uint64_t> ends_ = 0;
  alignas(64) std::atomic<int> tasks_open_ = 0;
  std::atomic<bool> is_over_ = false;
  std::atomic<bool> was_stopped_ = false;
  std::mutex mutex_;
  std::optional<State> violation_;
  tbb::task_group tasks_;
};

/// One random path to an end.
template <Space S>
struct Walk {
  std::optional<typename S::State> violation;
  std::exception_ptr failure;
  std::uint64_t transitions = 0;

  void take(S& space, typename S::State state, std::uint64_t seed, std::uint64_t number) {
    std::seed_seq seeds{seed, seed >> 32U, number, number >> 32U};
    std::mt19937_64 dice(seeds);
    try {
      for (auto actions = space.actions(state); !actions.empty(); actions = space.actions(state), ++transitions)
        space.apply(state, actions[dice() % actions.size()]);
      if (space.is_violation(state)) violation = std::move(state);
    } catch (...) {
      failure = std::current_exception();
    }
  }
};

/// Takes the shard's share of `walks` random paths. Each has a generator of its own, and the violation or exception is
/// that of the first that has one.
template <Space S>
SearchResult<S> sample(const SpaceMaker<S>& make_space, const typename S::State& start, std::uint64_t walks,
                       std::uint64_t seed, const SearchOptions& options) {
  constexpr std::uint64_t round_size = 64;
  const Shard shard = options.shard;
  const std::uint64_t own_walks = walks / shard.count + (shard.number <= walks % shard.count ? 1 : 0);
  tbb::enumerable_thread_specific<std::unique_ptr<S>> spaces(make_space);
  SearchResult<S> result;
  for (std::uint64_t first = 0; first < own_walks && !result.was_stopped; first += round_size) {
    std::vector<Walk<S>> round(std::min(round_size, own_walks - first));
    tbb::parallel_for(std::size_t{0}, round.size(), [&](std::size_t at) {
      round[at].take(*spaces.local(), start, seed, (first + at) * shard.count + shard.number - 1);
    });
    for (Walk<S>& walk : round) {
      if (walk.failure) std::rethrow_exception(walk.failure);
      ++result.counts.ends;
      result.counts.states = result.counts.transitions += walk.transitions;
      result.violation = std::move(walk.violation);
      if (result.violation) return result;
    }
    result.was_stopped = options.should_stop && options.should_stop(result.counts);
  }
  return result;
}

}  // namespace replsim
