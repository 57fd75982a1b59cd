#include "model/exec/query/recursion.hpp"

#include <algorithm>
#include <set>

#include "model/base/limits.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/query/select.hpp"
#include "model/exec/transaction.hpp"
#include "model/exec/variable_table.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

bool reads_itself(const sql::Query& query) {
  const auto* select = std::get_if<sql::Select>(&query.body);
  return select != nullptr && std::ranges::count(sql::tables_in(select->from), sql::TableRef::Recursion::self_reference,
                                                 &sql::TableRef::recursion) == 1;
}

bool stops_at_limit(const Policy& policy) { return has_variable(policy, "max_recursive_iterations"); }

/// While it lives, a recursive query's reference to itself reads these rows.
class Round {
 public:
  Round(Context& context, std::span<const Row> rows)
      : context_(context), outer_(std::exchange(context.last_round, rows)) {}
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;
  ~Round() { context_.last_round = outer_; }

 private:
  Context& context_;
  std::span<const Row> outer_;
};

/// Strict mode holds for this even in a SELECT.
Row stored(const Row& row, std::span<const ResultColumn> columns, const Context& context) {
  Diagnostics own{.strictness = strictness_of(context.settings().mode())};
  Conversion conversion{own, context.conversion().mode};
  std::vector<Value> values;
  for (std::size_t at = 0; at < columns.size(); ++at)
    values.push_back(assign(row[at], columns[at].type, columns[at].name, conversion));
  return Row::moved_from(values);
}

bool may_go_on(std::int64_t round, Context& context) {
  const bool is_lenient = stops_at_limit(context.server.policy);
  if (round <=
      context.settings().number(is_lenient ? Variable::max_recursive_iterations : Variable::cte_max_recursion_depth))
    return true;
  if (!is_lenient)
    fail(ErrorCode::recursion_aborted,
         "Recursive query aborted after {} iterations. Try increasing @@cte_max_recursion_depth to a larger value.",
         round);
  context.diagnostics().complain(ErrorCode::result_incomplete,
                                 "The query exceeded max_recursive_iterations. Its result may be incomplete.");
  return false;
}

}  // namespace

QueryPlanPtr Binder::bind_self_reference(const sql::TableRef& table) const {
  if (recursive_columns_ == nullptr) not_modelled("a recursive query that names itself in this place", table.source);
  const RowGenerator last_round = [](Context& context, const Env*) {
    return std::vector(context.last_round.begin(), context.last_round.end());
  };
  return std::make_shared<const QueryPlan>(QueryPlan{*recursive_columns_, last_round, true});
}

QueryPlanPtr Binder::bind_recursive(const sql::TableRef& table, Scope* outer) {
  const sql::Query& whole = *table.derived;
  RecursivePlan plan;
  std::vector<const sql::Query*> members;
  const sql::Query* anchor = &whole;
  for (const sql::SetOperation* chain = nullptr;
       (chain = std::get_if<sql::SetOperation>(&anchor->body)) != nullptr &&
       chain->kind == sql::SetOperation::Kind::unite && reads_itself(*chain->right);
       anchor = chain->left.get()) {
    members.insert(members.begin(), chain->right.get());
    plan.distinct |= chain->distinct;
  }
  if (members.empty() || !whole.order.empty())
    not_modelled("a recursive query that is not a plain UNION of an anchor and members that read it once",
                 table.source);
  if (whole.limit && stops_at_limit(context_.server.policy))
    fail(ErrorCode::not_supported_yet,
         "This version doesn't yet support 'global ORDER_BY/LIMIT in recursive CTE spec'");
  if (whole.limit) plan.limit = bind_count(whole.limit->count);
  if (whole.limit && whole.limit->offset) plan.offset = bind_count(*whole.limit->offset);
  const std::vector<ResultColumn>* outer_columns = std::exchange(recursive_columns_, nullptr);
  plan.anchor = bind_query(*anchor, outer);
  std::vector<ResultColumn> columns = plan.anchor->columns;
  for (ResultColumn& column : columns) {
    if (column.type.kind == Type::Kind::timestamp) column.type.kind = Type::Kind::datetime;
    if (column.type.kind == Type::Kind::integer) column.type.bytes = sizeof(std::int64_t);
    if (column.type.kind == Type::Kind::null)
      not_modelled("NULL as a column of a recursive query's anchor", table.source, "CAST it");
  }
  for (const sql::Query* member : members) {
    recursive_columns_ = &columns;
    const QueryPlan& bound = *plan.members.emplace_back(bind_query(*member, outer));
    if (bound.columns.size() != columns.size())
      fail(ErrorCode::different_column_counts, "The used SELECT statements have a different number of columns");
    if (const auto& select = std::get<SelectPlan>(bound.body);
        select.is_grouped || select.distinct || !select.windows.empty() || !select.order.empty() || member->limit)
      not_modelled("grouping, sorting or a window in the recursive part of a query", table.source);
  }
  recursive_columns_ = outer_columns;
  return std::make_shared<const QueryPlan>(QueryPlan{std::move(columns), std::move(plan), true});
}

std::vector<Row> run_recursive(const RecursivePlan& plan, std::span<const ResultColumn> columns, Context& context,
                               const Env* outer) {
  const WideInteger enough = WideInteger{plan.offset} + plan.limit;
  std::vector<Row> rows;
  std::set<Key> seen;
  const auto add = [&](const QueryPlan& query) {
    for (const Row& given : run_query(query, context, outer)) {
      Row row = stored(given, columns, context);
      if (rows.size() < enough && (!plan.distinct || seen.insert(key_of(row)).second)) rows.push_back(std::move(row));
    }
    if (rows.size() > limits::result_rows) past_limit("rows in the result of a query", limits::result_rows);
  };
  add(*plan.anchor);
  std::size_t done = 0;
  for (std::int64_t round = 1; done < rows.size() && rows.size() < enough && may_go_on(round, context); ++round) {
    const std::vector<Row> newest(rows.begin() + static_cast<std::ptrdiff_t>(std::exchange(done, rows.size())),
                                  rows.end());
    const Round reading(context, newest);
    for (const QueryPlanPtr& member : plan.members) add(*member);
  }
  rows.erase(rows.begin(),
             rows.begin() + static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(plan.offset, rows.size())));
  return rows;
}

}  // namespace replsim
