// Binding of window functions.

#include "model/exec/plan_assumptions.hpp"
#include "model/exec/query/aggregate.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/query/window.hpp"

namespace replsim {
namespace {

bool is_ranking(std::string_view name) {
  return is_one_of(name, {"row_number", "rank", "dense_rank", "percent_rank", "cume_dist"});
}

void check_window_call(const sql::WindowCall& call, const Policy& policy) {
  const std::string& name = call.name;
  if (call.distinct || name == "group_concat")
    fail(ErrorCode::not_supported_yet,
         "This version doesn't yet support DISTINCT or GROUP_CONCAT in a window function");
  if (name.starts_with("json_") && policy.is_on(Rule::json_is_text))
    fail(ErrorCode::not_supported_yet, "This version doesn't yet support JSON aggregates as window functions");
  const bool is_known = is_window_function(name) || sql::is_aggregate(name);
  if (!is_known) not_modelled(fmt::format("the window function {}()", upper(name)));
  const bool is_offset = name == "lag" || name == "lead";
  const bool needs_order = policy.is_on(Rule::ranking_needs_order);
  const std::size_t least = is_ranking(name) || name == "count"               ? 0
                            : name == "nth_value" || name == "json_objectagg" ? 2
                                                                              : 1;
  const std::size_t most = is_offset ? (needs_order ? 2 : 3) : name == "count" ? 1 : least;
  if (call.arguments.size() < least || call.arguments.size() > most)
    fail(ErrorCode::parse_error, "You have an error in your SQL syntax: {}() does not take these arguments",
         upper(name));
  if (!needs_order) return;
  if (call.window->frame && (is_ranking(name) || name == "ntile"))
    fail(ErrorCode::window_frame_not_allowed, "Window frame is not allowed with '{}'", name);
  if (call.window->order.empty() && name != "row_number" && (is_ranking(name) || is_offset))
    fail(ErrorCode::window_needs_order, "No order list in window specification for '{}'", name);
}

Type window_type(const AggregatePlan& function, const Context& context) {
  constexpr int ratio_scale = 10;
  const std::string& name = function.name;
  if (!is_window_function(name)) return aggregate_type(function, context);
  if (name == "percent_rank" || name == "cume_dist")
    return context.server.policy.is_on(Rule::window_ratios_have_fixed_scale) ? Type::real(ratio_scale) : Type::real();
  if (is_ranking(name) || name == "ntile") return Type::integer();
  const std::vector<Node>& arguments = function.arguments;
  Type type =
      arguments.size() > 2 ? common_type(arguments.front().type, arguments.back().type) : arguments.front().type;
  if (type.kind == Type::Kind::timestamp) type.kind = Type::Kind::datetime;  // already in the session's zone
  return type;
}

/// A count of rows or buckets, as a value.
Node count_argument(const Node& argument, std::string_view function, const Context& context) {
  const Value* value = argument.constant_value(context);
  if (value == nullptr || value->kind() != Value::Kind::integer)
    not_modelled(fmt::format("{}() with a count that is not a constant integer", upper(function)));
  if (value->as_integer() < (function == "lag" || function == "lead" ? 0 : 1))
    fail(ErrorCode::wrong_arguments, "Incorrect arguments to {}", function);
  return Node::constant(*value);
}

}  // namespace

WindowPlan::Bound Binder::bind_frame_bound(const sql::FrameBound& bound, const WindowPlan& window, Scope& scope) {
  if (!bound.offset) return {bound.kind};
  if (!window.is_range && !bound.unit) return {bound.kind, bind_count(*bound.offset)};
  const SortKey* key = window.is_range && window.order.size() == 1 ? &window.order.front() : nullptr;
  if (key == nullptr || (bound.unit ? !key->value.type.has_date() : !key->value.type.is_number()))
    not_modelled("a frame with an offset that does not fit its one ORDER BY", bound.offset->source);
  const bool adds = (bound.kind == sql::FrameBound::Kind::following) != key->descending;
  if (bound.unit)
    return {bound.kind, 0,
            call(adds ? "date_add" : "date_sub", {key->value, bind(*bound.offset, scope), bind(*bound.unit, scope)})};
  // As a DECIMAL, so that an UNSIGNED key can reach below zero.
  const Node current = key->value.type.is_integral()
                           ? Node::over(Node::Cast{}, Type::decimal(Decimal::max_precision, 0), {key->value})
                           : key->value;
  return {bound.kind, 0, call(adds ? "+" : "-", {current, bind(*bound.offset, scope)})};
}

Node Binder::bind_window(const sql::WindowCall& call_site, Scope& scope) {
  Block& block = scope.block;
  const std::string& name = call_site.name;
  if (!block.allows_windows)
    fail(ErrorCode::window_misplaced, "You cannot use the window function '{}' in this context.", name);
  check_window_call(call_site, context_.server.policy);
  block.allows_windows = false;
  WindowPlan plan{{name, bind_all(call_site.arguments, scope)}, block.windows.size()};
  std::vector<Node>& arguments = plan.function.arguments;
  if (const std::size_t count = name == "ntile" ? 0 : 1; is_window_function(name) && count < arguments.size())
    arguments[count] = count_argument(arguments[count], name, context_);
  plan.function.type = window_type(plan.function, context_);
  const sql::Window& window = *call_site.window;
  for (const sql::Expr& key : window.partition) plan.partition.push_back({bind(key, scope)});
  for (const sql::OrderItem& key : window.order) plan.order.push_back({bind(key.expression, scope), key.descending});
  const sql::WindowFrame frame = window.frame.value_or(sql::WindowFrame{});
  plan.is_range = frame.is_range;
  plan.start = bind_frame_bound(frame.start, plan, scope);
  plan.end = bind_frame_bound(frame.end, plan, scope);
  block.allows_windows = true;
  const WindowPlan& added = block.windows.emplace_back(std::move(plan));
  return {Node::ComputedRead{added.slot}, added.function.type};
}

}  // namespace replsim
