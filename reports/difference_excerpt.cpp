#include "reports/difference_excerpt.hpp"

#include "model/value/charset.hpp"

namespace replsim {
namespace {

bool is_on_both(const Difference::Pair& pair) { return pair.source && pair.replica; }

bool differs_in(const Difference& difference, std::size_t column) {
  return std::ranges::any_of(difference.pairs, [column](const Difference::Pair& pair) {
    return is_on_both(pair) && (*pair.source)[column] != (*pair.replica)[column];
  });
}

/// Drops most of a long start that two values share.
void skip_to_difference(std::string& a, std::string& b, std::size_t lead) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const std::size_t characters = character_count(std::string_view(a).substr(0, shared), Charset::utf8mb4);
  if (a == b || characters <= 3 * lead) return;
  const std::size_t skipped = character_offset(a, characters - lead, Charset::utf8mb4);
  for (std::string* text : {&a, &b}) text->replace(0, skipped, "…");
}

Difference::Pair excerpt_pair(const Difference::Pair& pair, std::span<const std::size_t> columns, std::size_t lead) {
  Difference::Pair cut;
  for (const auto side : {&Difference::Pair::source, &Difference::Pair::replica}) {
    if (!(pair.*side)) continue;
    Difference::Cells& cells = (cut.*side).emplace();
    for (const std::size_t column : columns) cells.push_back((*(pair.*side))[column]);
  }
  for (std::size_t at = 0; is_on_both(cut) && at < columns.size(); ++at) {
    if ((*cut.source)[at] && (*cut.replica)[at]) skip_to_difference(*(*cut.source)[at], *(*cut.replica)[at], lead);
  }
  return cut;
}

}  // namespace

std::vector<std::size_t> excerpt_columns(const Difference& difference, std::size_t most) {
  std::vector<std::size_t> chosen = difference.key.empty() ? std::vector<std::size_t>{0} : difference.key;
  const std::size_t room = std::max(most, chosen.size() + 1);
  const bool wants_all = difference.columns.size() < most || std::ranges::none_of(difference.pairs, is_on_both);
  for (std::size_t at = 0; at < difference.columns.size() && chosen.size() < room; ++at) {
    if (std::ranges::count(chosen, at) == 0 && (wants_all || differs_in(difference, at))) chosen.push_back(at);
  }
  return chosen;
}

DifferenceExcerpt excerpt_of(const Difference& difference, DifferenceExcerpt::Limits limits) {
  const std::vector<std::size_t> columns = excerpt_columns(difference, limits.columns);
  DifferenceExcerpt excerpt{{.total = difference.total}};
  for (const std::size_t column : columns) excerpt.shown.columns.push_back(difference.columns[column]);
  for (std::size_t at = 0; at < difference.key.size(); ++at) excerpt.shown.key.push_back(at);
  for (const Difference::Pair& pair : difference.pairs)
    excerpt.shown.pairs.push_back(excerpt_pair(pair, columns, limits.lead));
  for (std::size_t at = 0; at < difference.columns.size(); ++at) {
    if (differs_in(difference, at) && std::ranges::count(columns, at) == 0) ++excerpt.differing_columns_left_out;
  }
  return excerpt;
}

}  // namespace replsim
