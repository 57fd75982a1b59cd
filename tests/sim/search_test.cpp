#include "sim/commands/explore/search.hpp"

#include <oneapi/tbb/global_control.h>

#include "tests/support.hpp"

namespace replsim::test {
namespace {

/// Counters that each go up to a limit, in any order.
struct Counters {
  using State = std::array<int, 3>;
  using Action = std::size_t;

  std::vector<Action> actions(const State& state) const {
    std::vector<Action> open;
    for (Action at = 0; at < state.size() && state != trap; ++at) {
      if (state[at] < limit) open.push_back(at);
    }
    return open;
  }
  static void apply(State& state, Action action) { ++state[action]; }
  Fingerprint fingerprint(const State& state) {
    writer.add(state);
    return writer.take();
  }
  bool is_violation(const State& state) const { return state == trap; }

  int limit = 0;
  State trap;
  StateWriter writer;
};

SpaceMaker<Counters> counters(int limit, Counters::State trap = {-1}) {
  return [=] { return std::make_unique<Counters>(Counters{limit, trap}); };
}

BOOST_AUTO_TEST_SUITE(searches)

BOOST_AUTO_TEST_CASE(the_counts_are_those_worked_out_on_paper) {
  const SearchCounts plain = Search(counters(2), {.merges_states = false}).run({}).counts;
  BOOST_TEST(plain.ends == 90U);  // 6! / (2! 2! 2!)
  const SearchCounts merged = Search(counters(30), {}).run({}).counts;
  BOOST_TEST(merged.states == 31U * 31 * 31);
  BOOST_TEST(merged.transitions == 3U * 30 * 31 * 31);
  BOOST_TEST(merged.bytes < 64 * merged.states);
}

BOOST_AUTO_TEST_CASE(a_violation_or_a_budget_ends_it) {
  BOOST_TEST(Search(counters(30, {7, 0, 29}), {}).run({}).violation.has_value());
  const auto stopped =
      Search(counters(30), {.should_stop = [](const SearchCounts& counts) { return counts.states > 1000; }}).run({});
  BOOST_TEST((stopped.was_stopped && stopped.counts.states < 31U * 31 * 31));
}

BOOST_AUTO_TEST_CASE(shards_cover_the_space_between_them) {
  for (const std::size_t count : {2U, 7U, 200U}) {
    std::uint64_t walks = 0;
    bool is_found = false;
    for (std::size_t number = 1; number <= count; ++number) {
      walks += sample(counters(2), {}, 100, 1, {.shard = {number, count}}).counts.ends;
      is_found |= Search(counters(9, {0, 0, 9}), {.shard = {number, count}}).run({}).violation.has_value();
    }
    BOOST_TEST((is_found && walks == 100U), count << " shards");
  }
}

BOOST_AUTO_TEST_CASE(a_sample_depends_on_its_seed_alone) {
  const std::uint64_t transitions = sample(counters(5, {5, 0, 0}), {}, 1000, 7, {}).counts.transitions;
  const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
  const auto again = sample(counters(5, {5, 0, 0}), {}, 1000, 7, {});
  BOOST_TEST((again.violation.has_value() && again.counts.transitions == transitions));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
