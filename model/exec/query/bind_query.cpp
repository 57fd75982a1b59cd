// Binding of whole queries.

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/query/grouping.hpp"
#include "model/exec/query/planner.hpp"
#include "model/exec/query/rollup.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// The column of the select list that ORDER BY 2 or ORDER BY alias names.
std::optional<std::size_t> find_output(const sql::Expr& expression, std::span<const NamedNode> outputs) {
  const auto* literal = expression.as<sql::Literal>();
  if (literal != nullptr && literal->kind == sql::Literal::Kind::integer) {
    const auto position = static_cast<std::size_t>(parse_integer(literal->text).value_or(0));
    if (position < 1 || position > outputs.size())
      fail(ErrorCode::unknown_column, "Unknown column '{}'", literal->text);
    return position - 1;
  }
  const auto* column = expression.as<sql::ColumnRef>();
  if (column == nullptr || !column->table.name.empty()) return std::nullopt;
  std::optional<std::size_t> found;
  for (std::size_t at = 0; at < outputs.size(); ++at) {
    if (!same_word(outputs[at].name, column->name)) continue;
    if (found && !same_expression(outputs[*found].node, outputs[at].node))
      fail(ErrorCode::ambiguous_column, "Column '{}' is ambiguous", column->name);
    found = at;
  }
  return found;
}

bool reads_aggregate(const Node& node) {
  return node.as<Node::AggregateRead>() != nullptr || node.as<Node::ComputedRead>() != nullptr ||
         std::ranges::any_of(node.arguments, reads_aggregate);
}

void describe_origin(const Node& output, const Scope& scope, ResultColumn& column) {
  if (const auto* aggregate = output.as<Node::AggregateRead>())
    column.is_nullable = scope.block.aggregates[aggregate->index].name != "count";
  if (const auto* constant = output.as<Value>()) column.is_nullable = constant->is_null();
  const Node::ColumnRead* read = output.own_column();
  if (read == nullptr || !scope.block.join.sources[read->source].schema) return;
  const Source& source = scope.block.join.sources[read->source];
  const auto relation = std::ranges::find_if(
      scope.relations, [read](const Relation& one) { return one.schema && one.source == read->source; });
  column.origin = {source.schema, read->column,
                   (relation != scope.relations.end() ? relation->name : source.schema->name).name};
  column.is_nullable = source.is_optional || source.schema->columns[read->column].nullable;
}

bool reads_window(const Node& node) {
  return node.as<Node::ComputedRead>() != nullptr || std::ranges::any_of(node.arguments, reads_window);
}

}  // namespace

std::optional<std::size_t> Binder::named_output(const sql::Expr& expression, const Scope& scope) const {
  const std::optional<std::size_t> output = find_output(expression, scope.aliases);
  if (output && context_.annotations != nullptr) context_.annotations->outputs[&expression] = {scope.select, *output};
  return output;
}

std::vector<SortKey> Binder::bind_order(std::span<const sql::OrderItem> order, Scope& scope) {
  std::vector<SortKey> keys;
  for (const sql::OrderItem& item : order) {
    const std::optional<std::size_t> output = named_output(item.expression, scope);
    keys.push_back({output ? scope.aliases[*output].node : bind(item.expression, scope), item.descending, output});
  }
  return keys;
}

QueryPlanPtr Binder::bind_query(const sql::Query& query, Scope* outer) {
  return std::holds_alternative<sql::Select>(query.body) ? bind_select(query, outer) : bind_set_operation(query, outer);
}

QueryPlanPtr Binder::bind_select(const sql::Query& query, Scope* outer, std::span<const sql::Expr* const> borrowed) {
  const auto& select = std::get<sql::Select>(query.body);
  Block block;
  Scope scope{block, outer};
  const TableHold outer_hold =
      std::exchange(hold_, select.locking == sql::RowLocking::exclusive ? TableHold::writing : TableHold::reading);
  bind_from(select.from, scope);
  hold_ = outer_hold;
  for (Source& source : block.join.sources) {
    if (select.locking == sql::RowLocking::none) break;
    source.lock = select.locking == sql::RowLocking::shared ? LockMode::shared : LockMode::exclusive;
    source.on_conflict = select.on_locked;
  }
  SelectPlan plan{.distinct = select.distinct};
  block.allows_aggregates = block.allows_windows = true;
  std::vector<NamedNode> items = bind_items(select.items, scope);
  for (const sql::Expr* column : borrowed) items.push_back({column->as<sql::ColumnRef>()->name, bind(*column, scope)});
  block.allows_aggregates = block.allows_windows = false;
  if (select.where) bind_condition(*select.where, scope, block.conditions);
  scope.aliases = items;
  scope.select = &select;
  for (const sql::Expr& key : select.group_by) {
    const auto position = key.as<sql::Literal>() != nullptr ? named_output(key, scope) : std::nullopt;
    plan.group_by.push_back(position ? items[*position].node : bind(key, scope));
    if (reads_aggregate(plan.group_by.back())) fail(ErrorCode::cannot_group_on, "Can't group on '{}'", key.source);
  }
  block.allows_aggregates = block.allows_windows = true;
  plan.order = bind_order(query.order, scope);
  block.allows_windows = false;
  scope.prefers_aliases = true;
  if (select.having) bind_condition(*select.having, scope, plan.having);
  if (std::ranges::any_of(plan.having, reads_window))
    fail(ErrorCode::window_misplaced, "You cannot use a window function in HAVING");
  if (query.limit) plan.limit = bind_count(query.limit->count);
  if (query.limit && query.limit->offset) plan.offset = bind_count(*query.limit->offset);

  auto result = std::make_shared<QueryPlan>();
  for (const NamedNode& item : items) {
    result->columns.push_back({item.name, item.node.type});
    if (context_.session.login) describe_origin(item.node, scope, result->columns.back());
    plan.outputs.push_back(item.node);
  }
  plan.aggregates = std::move(block.aggregates);
  plan.windows = std::move(block.windows);
  plan.is_grouped = !plan.group_by.empty() || !plan.aggregates.empty();
  check_having(plan);
  if (context_.settings().mode().has(Mode::only_full_group_by)) check_full_group_by(plan, block);
  std::vector<SortKey> grouping;
  for (const Node& key : plan.group_by) grouping.push_back({key});
  plan.rolls_up = select.with_rollup;
  bind_rollup(plan, context_);
  if (plan.order.empty() && !plan.rolls_up && plan.windows.empty() &&
      context_.server.policy.is_on(Rule::group_by_sorts))
    plan.order = grouping;
  plan.join = plan_join(block, {plan.is_grouped || !plan.windows.empty() ? grouping : plan.order,
                                query.limit.has_value() || plan.is_grouped, context_.server.reads_backwards});
  plan.extremes = plan_extremes(plan);
  result->is_volatile = block.is_volatile;
  result->body = std::move(plan);
  return result;
}

QueryPlanPtr Binder::bind_set_operation(const sql::Query& query, Scope* outer) {
  if (!query.order.empty() || query.limit) {
    sql::Select all{.items = {{{sql::Star{}}}}};
    all.from.push_back({.derived = std::make_shared<const sql::Query>(sql::Query{query.body}), .alias = "(union)"});
    const auto sorted = std::make_shared<const sql::Query>(sql::Query{std::move(all), query.order, query.limit});
    if (context_.annotations != nullptr) context_.annotations->implied.push_back(sorted);
    return bind_select(*sorted, outer);
  }
  const auto& operation = std::get<sql::SetOperation>(query.body);
  const SetPlan plan{operation.kind, operation.distinct, bind_query(*operation.left, outer),
                     bind_query(*operation.right, outer)};
  if (plan.left->columns.size() != plan.right->columns.size()) {
    fail(ErrorCode::different_column_counts, "The used SELECT statements have a different number of columns");
  }
  std::vector<ResultColumn> columns;
  for (std::size_t at = 0; at < plan.left->columns.size(); ++at) {
    const ResultColumn& left = plan.left->columns[at];
    columns.push_back({left.name, common_type(left.type, plan.right->columns[at].type)});
    if (columns.back().type.rules.derivation == Derivation::conflict)
      fail(ErrorCode::illegal_collation_mix_in_union, "Illegal mix of collations for operation 'UNION'");
  }
  return std::make_shared<const QueryPlan>(
      QueryPlan{std::move(columns), plan, plan.left->is_volatile || plan.right->is_volatile});
}

}  // namespace replsim
