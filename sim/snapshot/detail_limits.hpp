#pragma once

#include "reports/snapshot.hpp"

namespace replsim {

/// How much a snapshot shows of each list. A page that comes out too large is made again with less.
struct Detail {
  std::size_t frames = 1000;
  std::size_t servers = 12;
  std::size_t tables = 12;
  std::size_t columns = 16;
  std::size_t rows = 24;
  std::size_t groups = 20;
  std::size_t items = 12;  // of any other list
  std::size_t characters = 2000;

  Detail halved() const {
    const auto half = [](std::size_t count) { return std::max<std::size_t>(count / 2, 2); };
    return {half(frames), half(servers), half(tables), half(columns),
            half(rows),   half(groups),  half(items),  half(characters)};
  }
};

template <typename Range, typename Make>
auto first_few(const Range& range, std::size_t most, Make make) {
  Few<std::decay_t<std::invoke_result_t<Make, decltype(*range.begin())>>> few;
  for (auto at = range.begin(); at != range.end() && few.shown.size() < most; ++at)
    few.shown.push_back(std::invoke(make, *at));
  few.more = range.size() - few.shown.size();
  return few;
}

/// The positions of at most so many items, in their order. Those that matter are the last to be left out.
template <typename Matters>
std::vector<std::size_t> choose(std::size_t count, std::size_t most, Matters matters) {
  std::vector<std::size_t> chosen;
  for (const bool wanted : {true, false}) {
    for (std::size_t at = 0; at < count && chosen.size() < most; ++at) {
      if (matters(at) == wanted) chosen.push_back(at);
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace replsim
