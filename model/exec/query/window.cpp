#include "model/exec/query/window.hpp"

#include <algorithm>
#include <numeric>

#include "model/base/limits.hpp"
#include "model/exec/query/aggregate.hpp"
#include "model/exec/query/select.hpp"
#include "model/value/compare.hpp"
#include "model/value/convert.hpp"

namespace replsim {
namespace {

using BoundKind = sql::FrameBound::Kind;

struct SortedRow {
  Key partition;
  Key order;
  std::size_t row = 0;
};

/// One function over one partition, whose rows are in the window's order.
class WindowPass {
 public:
  WindowPass(const WindowPlan& plan, std::span<const SortedRow> sorted, std::vector<WindowRow>& rows, Context& context,
             const Env* outer)
      : plan_(plan), function_(plan.function), sorted_(sorted), rows_(rows), context_(context), outer_(outer) {}

  void run() {
    for (; at_ < sorted_.size(); ++at_) {
      if (at_ == peers_end_) find_peers();
      rows_[sorted_[at_].row].computed[plan_.slot] = is_window_function(function_.name) ? positional() : aggregated();
    }
  }

 private:
  Value value_at(std::size_t position, const Node& node) const {
    return evaluate(node, rows_[sorted_[position].row].env(context_, outer_));
  }

  Value result_at(std::size_t position, std::size_t argument) const {
    return widen(value_at(position, function_.arguments[argument]), function_.type, context_.conversion());
  }

  /// The argument that counts rows or buckets, which the binder has made a constant.
  std::size_t count(std::size_t argument) const {
    return static_cast<std::size_t>(function_.arguments[argument].as<Value>()->as_integer());
  }

  void find_peers() {
    peers_begin_ = at_;
    while (peers_end_ < sorted_.size() && sorted_[peers_end_].order == sorted_[at_].order) ++peers_end_;
    ++peer_groups_;
  }

  /// The first row that is not before the edge or, for the end of a frame, that is past it.
  std::size_t find_edge(const Node& edge, bool is_end) const {
    const SortKey& key = plan_.order.front();
    const Value reach = value_at(at_, edge);
    if (reach.is_null()) return is_end ? peers_end_ : peers_begin_;
    const auto is_before = [&](const SortedRow& other) {
      const Value value = value_at(static_cast<std::size_t>(&other - sorted_.data()), key.value);
      const int order =
          (value.is_null() ? -1 : compare(value, reach, context_.conversion())) * (key.descending ? -1 : 1);
      return order < 0 || (is_end && order == 0);
    };
    return static_cast<std::size_t>(std::ranges::partition_point(sorted_, is_before) - sorted_.begin());
  }

  /// The position of a frame's first row, or the one after its last.
  std::size_t position_of(const WindowPlan::Bound& bound, bool is_end) const {
    if (bound.kind == BoundKind::unbounded_preceding) return 0;
    if (bound.kind == BoundKind::unbounded_following) return sorted_.size();
    if (bound.edge) return find_edge(*bound.edge, is_end);
    if (plan_.is_range) return is_end ? peers_end_ : peers_begin_;
    const WideInteger distance =
        bound.kind == BoundKind::preceding ? -WideInteger{bound.rows} : WideInteger{bound.rows};
    return static_cast<std::size_t>(
        std::clamp<WideInteger>(WideInteger{at_} + distance + (is_end ? 1 : 0), 0, sorted_.size()));
  }

  std::pair<std::size_t, std::size_t> frame() const {
    const std::size_t begin = position_of(plan_.start, false);
    return {begin, std::max(begin, position_of(plan_.end, true))};
  }

  /// A frame that only grows goes on from the last one.
  Value aggregated() {
    const auto [begin, end] = frame();
    if (result_ && added_ == std::pair{begin, end}) return *result_;
    if (begin != added_.first || end < added_.second) {
      accumulator_ = {};
      added_ = {begin, begin};
    }
    for (; added_.second < end; ++added_.second) {
      if (++context_.session.running.rows_examined > limits::rows_examined)
        past_limit("rows examined by one statement", limits::rows_examined);
      accumulator_.add(function_, rows_[sorted_[added_.second].row].env(context_, outer_));
    }
    return *(result_ = accumulator_.result(function_, context_));
  }

  Value ratio(std::size_t part, std::size_t whole) const {
    return Value::real(whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole), function_.type.scale);
  }

  /// The first buckets have one row more.
  std::size_t bucket() const {
    const std::size_t size = sorted_.size() / count(0);
    const std::size_t in_larger = sorted_.size() % count(0) * (size + 1);
    return at_ < in_larger ? at_ / (size + 1) : sorted_.size() % count(0) + (at_ - in_larger) / size;
  }

  Value neighbour(bool is_ahead) const {
    const std::size_t distance = function_.arguments.size() > 1 ? count(1) : 1;
    if (distance <= (is_ahead ? sorted_.size() - 1 - at_ : at_))
      return result_at(is_ahead ? at_ + distance : at_ - distance, 0);
    return function_.arguments.size() > 2 ? result_at(at_, 2) : Value{};
  }

  Value positional() const {
    const std::string& name = function_.name;
    const auto ordinal = [](std::size_t before) { return Value::integer(static_cast<std::int64_t>(before + 1)); };
    if (name == "row_number") return ordinal(at_);
    if (name == "rank") return ordinal(peers_begin_);
    if (name == "dense_rank") return ordinal(peer_groups_ - 1);
    if (name == "ntile") return ordinal(bucket());
    if (name == "percent_rank") return ratio(peers_begin_, sorted_.size() - 1);
    if (name == "cume_dist") return ratio(peers_end_, sorted_.size());
    if (name == "lag" || name == "lead") return neighbour(name == "lead");
    const auto [begin, end] = frame();
    const std::size_t wanted = name == "first_value" ? 1 : name == "last_value" ? end - begin : count(1);
    return wanted > 0 && wanted <= end - begin ? result_at(begin + wanted - 1, 0) : Value{};
  }

  const WindowPlan& plan_;
  const AggregatePlan& function_;
  std::span<const SortedRow> sorted_;
  std::vector<WindowRow>& rows_;
  Context& context_;
  const Env* outer_;
  std::size_t at_ = 0;
  std::size_t peers_begin_ = 0;
  std::size_t peers_end_ = 0;
  std::size_t peer_groups_ = 0;
  Accumulator accumulator_;
  std::pair<std::size_t, std::size_t> added_;  // to it
  std::optional<Value> result_;
};

/// Takes the rows in that order, and gives the window's own.
std::vector<std::size_t> compute_window(const WindowPlan& window, std::span<const std::size_t> order,
                                        std::vector<WindowRow>& rows, Context& context, const Env* outer) {
  std::vector<SortedRow> sorted;
  for (const std::size_t row : order) {
    const Env env = rows[row].env(context, outer);
    sorted.push_back({sort_key_of(window.partition, env), sort_key_of(window.order, env), row});
  }
  std::ranges::stable_sort(sorted, {}, [](const SortedRow& one) { return std::tie(one.partition, one.order); });
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end =
        std::find_if(first, sorted.end(), [&](const SortedRow& one) { return one.partition != first->partition; });
    WindowPass(window, {first, end}, rows, context, outer).run();
    first = end;
  }
  std::vector<std::size_t> own(sorted.size());
  std::ranges::transform(sorted, own.begin(), &SortedRow::row);
  return own;
}

}  // namespace

bool is_window_function(std::string_view name) {
  return is_one_of(name, {"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead",
                          "first_value", "last_value", "nth_value"});
}

void compute_windows(std::span<const WindowPlan> windows, std::vector<WindowRow>& rows, Context& context,
                     const Env* outer) {
  const bool sorts_in_turn = context.server.policy.is_on(Rule::windows_sort_in_turn);
  std::vector<std::size_t> as_read(rows.size());
  std::iota(as_read.begin(), as_read.end(), 0);
  std::vector<std::size_t> order = as_read;
  bool is_ordered = false;
  for (const WindowPlan& window : windows) {
    std::vector<std::size_t> own = compute_window(window, sorts_in_turn ? order : as_read, rows, context, outer);
    if (sorts_in_turn || !is_ordered) order = std::move(own);
    is_ordered |= !window.order.empty();
  }
  std::vector<WindowRow> arranged;
  arranged.reserve(rows.size());
  for (const std::size_t row : order) arranged.push_back(std::move(rows[row]));
  rows = std::move(arranged);
}

}  // namespace replsim
