#include "sim/commands/policy/pattern_search.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "sim/commands/policy/trace_harness.hpp"

namespace replsim {
namespace {

using Letter = Move::Letter;

constexpr std::array<Move, 8> statements{{{Letter::t},
                                          {Letter::n},
                                          {Letter::m},
                                          {Letter::w},
                                          {Letter::t, true},
                                          {Letter::n, true},
                                          {Letter::m, true},
                                          {Letter::w, true}}};
/// Inserts commute, so it takes an update to show that the log has two connections' work in the wrong order.
constexpr Move cut_in{Letter::u, false, true};

/// The patterns of one length that have the cut-in at one place, or nowhere, and start with one statement.
struct Branch {
  std::size_t contrast = 0;
  std::size_t length = 0;  // 0 for the statement alone, outside a transaction
  std::optional<std::size_t> cut_in_at;
  Move first;
};

struct KnownCause {
  ChangeKind kind;
  Differences differences;

  bool operator==(const KnownCause&) const = default;
};
using KnownCauses = std::vector<KnownCause>;

void add_new(KnownCauses& causes, const KnownCause& cause) {
  if (std::ranges::count(causes, cause) == 0) causes.push_back(cause);
}

struct BranchResult {
  Tally tally;
  KnownCauses causes;
};

/// Shares nothing that it writes to, not even a reference count, with the search of another branch.
class BranchSearch {
 public:
  BranchSearch(const Contrast& contrast, const Branch& branch, KnownCauses known, const std::function<void()>& tick)
      : contrast_(contrast), branch_(branch), tick_(tick), result_{.causes = std::move(known)} {}

  BranchResult run() && {
    Pair start{TraceHarness(contrast_.before()), TraceHarness(contrast_.hybrid(contrast_.all()))};
    if (branch_.length > 0) play(start, {Letter::begin});
    play(start, branch_.first);
    branch_.length > 0 ? extend(std::move(start)) : compare(start);
    return std::move(result_);
  }

 private:
  struct Pair {
    TraceHarness before;
    TraceHarness after;
  };

  void play(Pair& pair, Move move) {
    pair.before.play(move, pattern_.size(), statements_);
    pair.after.play(move, pattern_.size(), statements_);
    pattern_.push_back(move);
  }

  void extend(Pair pair) {
    static constexpr std::array<Move, 2> endings{{{Letter::commit}, {Letter::rollback}}};
    const std::size_t played = pattern_.size() - 1;
    const bool ends = played == branch_.length;
    const std::span<const Move> moves = ends                          ? std::span<const Move>(endings)
                                        : played == branch_.cut_in_at ? std::span<const Move>(&cut_in, 1)
                                                                      : std::span<const Move>(statements);
    const auto follow = [&](Pair next, Move move) {
      play(next, move);
      ends ? compare(next) : extend(std::move(next));
      pattern_.pop_back();
    };
    for (const Move move : moves.first(moves.size() - 1)) follow(pair, move);
    follow(std::move(pair), moves.back());
  }

  void compare(const Pair& pair) {
    const Behaviour before = pair.before.behaviour(pattern_);
    const Behaviour after = pair.after.behaviour(pattern_);
    tried_.clear();
    for (const ChangeKind kind : changes_between(before, after, Grain::whole_case)) {
      std::vector<Differences> likely;
      for (const KnownCause& known : result_.causes) {
        if (known.kind == kind) likely.push_back(known.differences);
      }
      const Differences cause = contrast_.cause(
          [&](const Differences& taken) {
            const std::optional<Behaviour>& seen = behaviour_under(taken);
            return seen && shows_change(kind, *seen, after);
          },
          likely);
      add_new(result_.causes, {kind, cause});
      const std::string name = to_string(pattern_);
      result_.tally.add(kind, contrast_, cause, name, [&] {
        return ChangeExample{before, after, scenario_under(contrast_.before(), name, script_of(pattern_)),
                             scenario_under(contrast_.after(), name, script_of(pattern_))};
      });
    }
    tick_();
  }

  /// Nothing for a hybrid that cannot replicate at all, as one that writes a log which it cannot read.
  const std::optional<TraceHarness>& harness_under(const Differences& taken) {
    const auto [entry, is_new] = hybrids_.try_emplace(taken);
    try {
      if (is_new) entry->second.emplace(contrast_.hybrid(taken));
    } catch (const Refusal&) {
      entry->second.reset();
    }
    return entry->second;
  }

  const std::optional<Behaviour>& behaviour_under(const Differences& taken) {
    const auto [entry, is_new] = tried_.try_emplace(taken);
    std::optional<TraceHarness> harness = is_new ? harness_under(taken) : std::nullopt;
    for (std::size_t at = 0; harness && at < pattern_.size(); ++at) harness->play(pattern_[at], at, statements_);
    if (harness) entry->second = harness->behaviour(pattern_);
    return entry->second;
  }

  const Contrast& contrast_;
  const Branch& branch_;
  const std::function<void()>& tick_;
  BranchResult result_;
  TransactionPattern pattern_;
  MoveStatements statements_;
  std::map<Differences, std::optional<TraceHarness>> hybrids_;
  std::map<Differences, std::optional<Behaviour>> tried_;  // for the present pattern
};

std::vector<Branch> branches_of(std::size_t length, std::size_t contrasts) {
  std::vector<Branch> branches;
  for (std::size_t place = 0; place < std::max<std::size_t>(length, 1); ++place) {
    for (std::size_t contrast = 0; contrast < contrasts; ++contrast) {
      for (const Move first : statements)
        branches.push_back({contrast, length, place == 0 ? std::nullopt : std::optional(place), first});
    }
  }
  return branches;
}

}  // namespace

std::size_t count_patterns(std::size_t depth) {
  std::size_t count = statements.size();
  for (std::size_t length = 1, shorter = 1; length <= depth; ++length, shorter *= statements.size())
    count += 2 * shorter * (statements.size() + length - 1);
  return count;
}

std::vector<Tally> search_patterns(std::span<const Contrast> contrasts, std::size_t depth, Shard shard,
                                   const Progress& progress) {
  constexpr std::size_t ticks_at_once = 128;
  constexpr std::size_t longest_teacher = 3;
  const std::size_t total = count_patterns(depth) * contrasts.size() / shard.count;
  std::atomic<std::size_t> done = 0;
  std::vector<Tally> tallies;
  // A length at a time, so that each starts from the causes that the shortest patterns have shown. Every shard runs
  // those, and so names the same causes as the whole would.
  std::vector<KnownCauses> known(contrasts.size());
  for (std::size_t length = 0; length <= depth; ++length) {
    const std::vector<Branch> branches = branches_of(length, contrasts.size());
    std::vector<BranchResult> results(branches.size());
    const auto search = [&](std::size_t at) {
      if (length > longest_teacher && !shard.owns(tallies.size() + at)) return;
      std::size_t ticks = 0;
      const std::function<void()> tick = [&] {
        if (++ticks % ticks_at_once == 0 && progress) progress(std::min(done += ticks_at_once, total), total);
      };
      const Branch& branch = branches[at];
      results[at] = BranchSearch(contrasts[branch.contrast], branch, known[branch.contrast], tick).run();
      done += ticks % ticks_at_once;
    };
    tbb::parallel_for(std::size_t{0}, branches.size(), search, tbb::simple_partitioner());
    for (std::size_t at = 0; at < branches.size(); ++at) {
      tallies.push_back(shard.owns(tallies.size()) ? std::move(results[at].tally) : Tally{});
      if (length > longest_teacher) continue;
      for (const KnownCause& cause : results[at].causes) add_new(known[branches[at].contrast], cause);
    }
  }
  return tallies;
}

}  // namespace replsim
