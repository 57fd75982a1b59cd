#include "model/exec/query/rollup.hpp"

#include <algorithm>

namespace replsim {
namespace {

class RollupRewriter {
 public:
  explicit RollupRewriter(const SelectPlan& plan) : plan_(plan) {}

  void operator()(Node& node) const {
    if (node.calls("grouping")) return read_flags(node);
    if (const std::optional<std::size_t> key = plan_.rolls_up ? key_of(node) : std::nullopt) {
      if (node.type.kind == Type::Kind::timestamp)
        node.type.kind = Type::Kind::datetime;  // already in the session's zone
      node = {Node::ComputedRead{plan_.windows.size() + *key}, node.type};
    }
    if (plan_.rolls_up && node.as<Node::Subquery>() != nullptr && node.sources != 0)
      not_modelled("a correlated subquery in a query WITH ROLLUP");
    std::ranges::for_each(node.arguments, *this);
  }

 private:
  std::optional<std::size_t> key_of(const Node& node) const {
    const auto key =
        std::ranges::find_if(plan_.group_by, [&node](const Node& one) { return same_expression(one, node); });
    return key == plan_.group_by.end() ? std::nullopt : std::optional<std::size_t>(key - plan_.group_by.begin());
  }

  void read_flags(Node& call) const {
    for (Node& argument : call.arguments) {
      const std::optional<std::size_t> key = key_of(argument);
      if (!plan_.rolls_up || !key)
        fail(ErrorCode::invalid_group_function, "GROUPING() takes the keys of a GROUP BY ... WITH ROLLUP");
      argument = {Node::ComputedRead{plan_.windows.size() + plan_.group_by.size() + *key}, Type::integer()};
    }
  }

  const SelectPlan& plan_;
};

}  // namespace

void bind_rollup(SelectPlan& plan, const Context& context) {
  if (plan.rolls_up && !plan.order.empty() && context.server.policy.dialect().missing.has(sql::Feature::ordered_rollup))
    fail(ErrorCode::wrong_usage, "Incorrect usage of CUBE/ROLLUP and ORDER BY");
  const RollupRewriter rewrite(plan);
  std::ranges::for_each(plan.outputs, rewrite);
  std::ranges::for_each(plan.having, rewrite);
  std::ranges::for_each(plan.order, rewrite, &SortKey::value);
  for (WindowPlan& window : plan.windows) {
    if (plan.rolls_up && (window.start.edge || window.end.edge))
      not_modelled("a RANGE with an offset in a query WITH ROLLUP");
    std::ranges::for_each(window.function.arguments, rewrite);
    std::ranges::for_each(window.partition, rewrite, &SortKey::value);
    std::ranges::for_each(window.order, rewrite, &SortKey::value);
  }
}

}  // namespace replsim
