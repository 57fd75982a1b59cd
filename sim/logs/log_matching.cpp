#include "sim/logs/log_matching.hpp"

#include <algorithm>
#include <numeric>

namespace replsim {
namespace {

class Matcher {
 public:
  Matcher(const ServerLog& log, const ServerLog& other) : log_(log), other_(other), is_taken_(other.size()) {}

  std::uint32_t match(std::size_t at) {
    const bool is_next = next_ < other_.size() && !is_taken_[next_] && is_certain(log_[at], other_[next_]);
    const std::uint32_t found = is_next ? next_ : search(at);
    if (found == no_match) return found;
    is_taken_[found] = true;
    next_ = found + 1;
    misses_ = log_[at].content == other_[found].content ? 0 : misses_ + 1;
    return found;
  }

 private:
  static bool is_certain(const GroupSummary& one, const GroupSummary& copy) {
    return one.identity == copy.identity && (one.has_gtid || one.content == copy.content);
  }

  /// How many transactions are compared by content. Where the servers log in different ways, none ever is the same.
  std::size_t reach() const { return misses_ < 16 ? 4096 : 4; }

  /// The other log's transactions with that identity, in their order.
  std::span<const std::uint32_t> namesakes(std::uint64_t identity) {
    const auto identity_at = [this](std::uint32_t index) { return other_[index].identity; };
    if (by_identity_.size() != other_.size()) {
      by_identity_.resize(other_.size());
      std::iota(by_identity_.begin(), by_identity_.end(), 0);
      std::ranges::stable_sort(by_identity_, {}, identity_at);
    }
    return {std::ranges::lower_bound(by_identity_, identity, {}, identity_at),
            std::ranges::upper_bound(by_identity_, identity, {}, identity_at)};
  }

  /// Whether a transaction that comes soon after `at` has a better claim to that one.
  bool is_claimed_later(std::size_t at, const GroupSummary& candidate) const {
    for (std::size_t later = at + 1;
         later < std::min(log_.size(), at + reach()) && log_[later].seconds <= candidate.seconds; ++later) {
      if (is_certain(log_[later], candidate)) return true;
    }
    return false;
  }

  std::uint32_t search(std::size_t at) {
    const GroupSummary& wanted = log_[at];
    const std::span<const std::uint32_t> all = namesakes(wanted.identity);
    const auto behind = static_cast<std::size_t>(std::ranges::lower_bound(all, next_) - all.begin());
    const std::span<const std::uint32_t> ahead = all.subspan(behind, std::min(all.size() - behind, reach()));
    const auto first_of = [this](std::span<const std::uint32_t> indexes, auto fits) {
      const auto found =
          std::ranges::find_if(indexes, [&](std::uint32_t index) { return !is_taken_[index] && fits(other_[index]); });
      return found == indexes.end() ? no_match : *found;
    };
    const auto is_same = [&wanted](const GroupSummary& one) { return is_certain(wanted, one); };
    std::uint32_t found = first_of(ahead, is_same);
    // Parallel workers may have committed it after later ones.
    if (found == no_match) found = first_of(all.first(behind).last(std::min(behind, reach())), is_same);
    // A copy may have other rows, or have been logged in another format.
    const auto may_be_copy = [&](const GroupSummary& one) {
      return one.only_drops_temporaries == wanted.only_drops_temporaries && !is_claimed_later(at, one);
    };
    const auto is_alike = [&](const GroupSummary& one) { return one.tables == wanted.tables && may_be_copy(one); };
    const auto is_reformatted = [&](const GroupSummary& one) {
      return (one.has_dml || wanted.has_dml) && may_be_copy(one);
    };
    if (found == no_match) found = first_of(ahead.first(std::min<std::size_t>(ahead.size(), 16)), is_alike);
    return found != no_match ? found : first_of(ahead.first(std::min<std::size_t>(ahead.size(), 1)), is_reformatted);
  }

  const ServerLog& log_;
  const ServerLog& other_;
  std::vector<bool> is_taken_;
  std::vector<std::uint32_t> by_identity_;  // sorted when it is first needed
  std::uint32_t next_ = 0;
  std::size_t misses_ = 0;  // the latest matches in a row whose content differed
};

}  // namespace

std::vector<std::uint32_t> match_transactions(const ServerLog& log, const ServerLog& other) {
  std::vector<std::uint32_t> matches(log.size());
  Matcher matcher(log, other);
  for (std::size_t at = 0; at < log.size(); ++at) matches[at] = matcher.match(at);
  return matches;
}

}  // namespace replsim
