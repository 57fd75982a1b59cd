#include "model/exec/query/select.hpp"

#include "model/base/limits.hpp"
#include "model/exec/query/aggregate.hpp"
#include "model/exec/query/join_cursor.hpp"
#include "model/exec/query/recursion.hpp"
#include "model/exec/query/window.hpp"

namespace replsim {
namespace {

void check_size(std::size_t rows) {
  if (rows > limits::result_rows) past_limit("rows in the result of a query", limits::result_rows);
}

bool needs_sort(const SelectPlan& plan) {
  const bool index_orders = !plan.is_grouped && plan.windows.empty() && !plan.join.sources.empty() &&
                            plan.join.sources[plan.join.nesting.front()].access.gives_order;
  return !plan.order.empty() && !index_orders;
}

Row output_row(const SelectPlan& plan, const Env& env) {
  std::vector<Value> values = evaluate_all(plan.outputs, env);
  return Row::moved_from(values);
}

/// A sort looks at no more than max_sort_length bytes of a text's weights.
Value as_sorted(const Value& value, const Settings& settings) {
  if (value.kind() != Value::Kind::text || value.has_number()) return value;
  const std::string_view prefix =
      sorted_prefix(value.as_text(), value.rules().collation, settings.as<std::size_t>(Variable::max_sort_length));
  return prefix.size() == value.as_text().size() ? value : Value::text(prefix, value.rules());
}

class Selection {
 public:
  Selection(const SelectPlan& plan, Context& context, const Env* outer, const QueryOptions& options)
      : plan_(plan), context_(context), outer_(outer), options_(options), sorts_(needs_sort(plan)) {
    // A server sorts first and evaluates the select list afterwards, which shows where that list has side effects.
    outputs_first_ = !sorts_ || plan.distinct || std::ranges::any_of(plan.order, [](const SortKey& key) {
      return key.output && key.value.is_volatile;
    });
  }

  std::vector<Row> run() {
    if (plan_.is_grouped) {
      run_groups();
    } else {
      for (JoinCursor cursor(plan_.join); !has_enough() && cursor.next(plan_.join, context_, outer_);) {
        offer({context_, cursor.rows(), outer_}, [&cursor] { return cursor.tuple(); });
      }
    }
    if (!plan_.windows.empty() && !context_.is_blocked()) run_windows();
    return finish();
  }

 private:
  struct Candidate {
    Key order;
    Row outputs;
    Tuple tuple;  // these three are kept until the outputs are evaluated
    std::vector<Value> aggregates;
    std::vector<Value> computed;
  };
  struct Group {
    Tuple first;
    std::vector<Accumulator> accumulators;
    std::vector<Value> keys;  // under ROLLUP, those that are not rolled up
  };

  bool has_enough() const {
    return !sorts_ && options_.found_rows == nullptr &&
           candidates_.size() >= WideInteger{plan_.offset} + std::min(plan_.limit, options_.enough);
  }

  template <typename MakeTuple>
  void offer(const Env& env, MakeTuple make_tuple) {
    if (!all_hold(plan_.having, env)) return;
    if (plan_.windows.empty()) return admit(env, make_tuple);
    Tuple tuple = make_tuple();
    std::vector<const Value*> pointers = tuple.pointers();
    WindowRow& row = windowed_.emplace_back(WindowRow{std::move(tuple.rows),
                                                      std::move(pointers),
                                                      {env.aggregates.begin(), env.aggregates.end()},
                                                      {env.computed.begin(), env.computed.end()}});
    row.computed.resize(std::max(row.computed.size(), plan_.windows.size()));
    check_size(windowed_.size());
  }

  void run_windows() {
    compute_windows(plan_.windows, windowed_, context_, outer_);
    for (WindowRow& row : windowed_) admit(row.env(context_, outer_), [&row] { return Tuple{row.rows}; });
  }

  template <typename MakeTuple>
  void admit(const Env& env, MakeTuple make_tuple) {
    Candidate candidate;
    if (outputs_first_) {
      candidate.outputs = output_row(plan_, env);
      if (plan_.distinct && !seen_.insert(key_of(candidate.outputs)).second) return;
    } else {
      candidate.tuple = make_tuple();
      candidate.aggregates.assign(env.aggregates.begin(), env.aggregates.end());
      candidate.computed.assign(env.computed.begin(), env.computed.end());
    }
    if (sorts_) candidate.order = sort_key_of(plan_.order, env, candidate.outputs);
    candidates_.push_back(std::move(candidate));
    check_size(candidates_.size());
  }

  Group read_extremes() const {
    Group group{{std::vector<Row>(1)}, std::vector<Accumulator>(plan_.aggregates.size())};
    for (std::size_t at = 0; at < plan_.extremes.size(); ++at) {
      for (JoinCursor cursor(plan_.extremes[at]); cursor.next(plan_.extremes[at], context_, outer_);) {
        const Env env{context_, cursor.rows(), outer_};
        group.accumulators[at].add(plan_.aggregates[at], env);
        if (!evaluate(plan_.aggregates[at].arguments.front(), env).is_null()) break;
      }
    }
    return group;
  }

  std::vector<Group> gather_groups() {
    if (!plan_.extremes.empty()) return {read_extremes()};
    std::vector<Group> groups;
    std::map<Key, std::size_t> positions;
    for (JoinCursor cursor(plan_.join); cursor.next(plan_.join, context_, outer_);) {
      const Env env{context_, cursor.rows(), outer_};
      const std::vector<Value> keys = evaluate_all(plan_.group_by, env);
      for (std::size_t kept = plan_.rolls_up ? 0 : keys.size(); kept <= keys.size(); ++kept) {
        const std::span<const Value> own = std::span(keys).first(kept);
        // A subtotal sorts after the groups that it sums up.
        const auto [position, is_new] =
            positions.try_emplace(kept == keys.size() ? key_of(own) : past(key_of(own)), groups.size());
        if (is_new) groups.push_back({cursor.tuple(), std::vector<Accumulator>(plan_.aggregates.size())});
        if (is_new && plan_.rolls_up) groups.back().keys.assign(own.begin(), own.end());
        for (std::size_t at = 0; at < plan_.aggregates.size(); ++at)
          groups[position->second].accumulators[at].add(plan_.aggregates[at], env);
      }
      check_size(groups.size());
    }
    if (plan_.rolls_up) {
      std::vector<Group> sorted;
      sorted.reserve(positions.size());
      for (const auto& entry : positions) sorted.push_back(std::move(groups[entry.second]));
      return sorted;
    }
    if (groups.empty() && plan_.group_by.empty()) {
      groups.push_back(
          {{std::vector<Row>(plan_.join.sources.size())}, std::vector<Accumulator>(plan_.aggregates.size())});
    }
    return groups;
  }

  std::vector<Value> rolled_up_keys(const Group& group) const {
    if (!plan_.rolls_up) return {};
    std::vector<Value> computed(plan_.windows.size() + plan_.group_by.size());
    std::ranges::copy(group.keys, computed.begin() + std::ssize(plan_.windows));
    for (std::size_t key = 0; key < plan_.group_by.size(); ++key)
      computed.push_back(Value::integer(key < group.keys.size() ? 0 : 1));
    return computed;
  }

  void run_groups() {
    for (Group& group : gather_groups()) {
      std::vector<Value> results;
      for (std::size_t at = 0; at < plan_.aggregates.size(); ++at)
        results.push_back(group.accumulators[at].result(plan_.aggregates[at], context_));
      const std::vector<const Value*> rows = group.first.pointers();
      offer({context_, rows, outer_, results, rolled_up_keys(group)}, [&group] { return std::move(group.first); });
    }
  }

  std::vector<Row> finish() {
    if (sorts_) std::ranges::stable_sort(candidates_, {}, &Candidate::order);
    if (options_.found_rows != nullptr) *options_.found_rows = candidates_.size();
    std::vector<Row> result;
    for (std::size_t at = plan_.offset; at < candidates_.size() && result.size() < plan_.limit; ++at) {
      Candidate& candidate = candidates_[at];
      const std::vector<const Value*> rows = candidate.tuple.pointers();
      result.push_back(outputs_first_
                           ? std::move(candidate.outputs)
                           : output_row(plan_, {context_, rows, outer_, candidate.aggregates, candidate.computed}));
    }
    return result;
  }

  const SelectPlan& plan_;
  Context& context_;
  const Env* outer_;
  const QueryOptions& options_;
  bool sorts_ = false;
  bool outputs_first_ = false;
  std::vector<WindowRow> windowed_;
  std::vector<Candidate> candidates_;
  std::set<Key> seen_;
};

std::vector<Row> run_set_operation(const SetPlan& plan, std::span<const ResultColumn> columns, Context& context,
                                   const Env* outer);

/// Values go straight to the types of the whole chain of operations, not through those of each link.
std::vector<Row> run_operand(const QueryPlan& operand, std::span<const ResultColumn> columns, Context& context,
                             const Env* outer) {
  if (const auto* nested = std::get_if<SetPlan>(&operand.body))
    return run_set_operation(*nested, columns, context, outer);
  std::vector<Row> rows = run_query(operand, context, outer);
  for (Row& row : rows) {
    std::vector<Value> values;
    for (std::size_t at = 0; at < columns.size(); ++at)
      values.push_back(widen(row[at], columns[at].type, context.conversion()));
    row = Row::moved_from(values);
  }
  return rows;
}

std::vector<Row> run_set_operation(const SetPlan& plan, std::span<const ResultColumn> columns, Context& context,
                                   const Env* outer) {
  using Kind = sql::SetOperation::Kind;
  std::vector<Row> rows = run_operand(*plan.left, columns, context, outer);
  std::multiset<Key> others;
  for (Row& row : run_operand(*plan.right, columns, context, outer)) {
    if (plan.kind == Kind::unite) {
      rows.push_back(std::move(row));
    } else {
      others.insert(key_of(row));
    }
  }
  check_size(rows.size());
  std::vector<Row> result;
  std::set<Key> seen;
  for (Row& row : rows) {
    const Key key = key_of(row);
    if (plan.distinct && !seen.insert(key).second) continue;
    const auto other = others.find(key);
    if ((other != others.end()) == (plan.kind == Kind::intersect)) result.push_back(std::move(row));
    if (other != others.end()) others.erase(other);
  }
  return result;
}

}  // namespace

const SelectPlan* streamable(const QueryPlan& plan) {
  const auto* select = std::get_if<SelectPlan>(&plan.body);
  const bool must_gather = select == nullptr || select->is_grouped || select->distinct || select->offset > 0 ||
                           !select->having.empty() || !select->windows.empty() || needs_sort(*select);
  return must_gather ? nullptr : select;
}

Row next_streamed_row(const SelectPlan& plan, JoinCursor& cursor, Context& context) {
  return cursor.next(plan.join, context, nullptr) ? output_row(plan, {context, cursor.rows()}) : Row{};
}

Key key_of(std::span<const Value> values) {
  Key key;
  for (const Value& value : values) append_key(key, value);
  return key;
}

Key sort_key_of(std::span<const SortKey> order, const Env& env, const Row& outputs) {
  Key key;
  for (const SortKey& part : order) {
    const Value value = outputs && part.output ? outputs[*part.output] : evaluate(part.value, env);
    append_key(key, as_sorted(value, env.context.settings()), part.descending);
  }
  return key;
}

std::vector<Row> run_query(const QueryPlan& plan, Context& context, const Env* outer, const QueryOptions& options) {
  if (const auto* select = std::get_if<SelectPlan>(&plan.body))
    return Selection(*select, context, outer, options).run();
  if (const auto* recursive = std::get_if<RecursivePlan>(&plan.body))
    return run_recursive(*recursive, plan.columns, context, outer);
  if (const auto* generate = std::get_if<RowGenerator>(&plan.body)) return (*generate)(context, outer);
  std::vector<Row> rows = run_set_operation(std::get<SetPlan>(plan.body), plan.columns, context, outer);
  if (options.found_rows != nullptr) *options.found_rows = rows.size();
  return rows;
}

}  // namespace replsim
