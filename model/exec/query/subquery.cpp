#include "model/exec/query/subquery.hpp"

#include "model/exec/functions/function.hpp"
#include "model/exec/query/select.hpp"

namespace replsim {
namespace {

using Kind = sql::Subquery::Kind;

/// Whether values of the two types are equal just when their keys are.
bool share_keys(const Type& a, const Type& b) {
  return (a.kind == Type::Kind::integer && b.kind == Type::Kind::integer) ||
         (a.is_text() && b.is_text() && a.rules.collation == b.rules.collation);
}

CachedRows run(const Node& node, const Node::Subquery& subquery, const Env& env) {
  const std::uint64_t enough = subquery.kind == Kind::exists   ? 1
                               : subquery.kind == Kind::scalar ? 2
                                                               : ~std::uint64_t{0};
  CachedRows result{subquery.plan,
                    std::make_shared<const std::vector<Row>>(run_query(*subquery.plan, env.context, &env, {enough}))};
  const bool is_in = subquery.kind == Kind::any && subquery.comparison->name == "=" && node.arguments.size() == 1;
  if (subquery.runs_once && is_in && share_keys(node.arguments.front().type, subquery.plan->columns.front().type)) {
    std::set<Key> keys;
    for (const Row& row : *result.rows) keys.insert(key_of(row));
    result.keys = std::make_shared<const std::set<Key>>(std::move(keys));
  }
  return result;
}

CachedRows rows_of(const Node& node, const Node::Subquery& subquery, const Env& env) {
  if (!subquery.runs_once) return run(node, subquery, env);
  std::vector<CachedRows>& cache = env.context.session.running.statement.subqueries;
  const auto found = std::ranges::find(cache, subquery.plan, &CachedRows::plan);
  if (found != cache.end()) return *found;
  CachedRows fresh = run(node, subquery, env);
  cache.push_back(fresh);
  return fresh;
}

/// True, false or unknown.
std::optional<bool> compare_row(const Node& node, const Function& comparison, std::span<const Value> operands,
                                const Row& row, const Env& env) {
  std::optional<bool> all = true;
  for (std::size_t at = 0; at < operands.size(); ++at) {
    if (operands[at].is_null() || row[at].is_null()) {
      all.reset();
    } else if (comparison.apply(Call(node, env, std::array{operands[at], row[at]})).as_integer() == 0) {
      return false;
    }
  }
  return all;
}

Value quantify(const Node& node, const Node::Subquery& subquery, const CachedRows& result, const Env& env) {
  std::vector<Value> operands;
  for (const Node& argument : node.arguments) operands.push_back(evaluate(argument, env));
  if (operands.size() > 1 && (subquery.kind != Kind::any || subquery.comparison->name != "="))
    not_modelled("ANY or ALL over several columns");
  if (result.keys && !operands.front().is_null()) {
    if (result.keys->contains(key_of(operands))) return Value::boolean(true);
    return result.keys->contains(key_of(std::array{Value{}})) ? Value{} : Value::boolean(false);
  }
  const bool decisive = subquery.kind == Kind::any;
  bool unknown = false;
  for (const Row& row : *result.rows) {
    const std::optional<bool> outcome = compare_row(node, *subquery.comparison, operands, row, env);
    if (outcome == decisive) return Value::boolean(decisive);
    unknown |= !outcome;
  }
  return unknown ? Value{} : Value::boolean(!decisive);
}

}  // namespace

Value evaluate_subquery(const Node& node, const Node::Subquery& subquery, const Env& env) {
  const CachedRows result = rows_of(node, subquery, env);
  if (subquery.kind == Kind::exists) return Value::boolean(!result.rows->empty());
  if (subquery.kind != Kind::scalar) return quantify(node, subquery, result, env);
  if (result.rows->size() > 1) fail(ErrorCode::subquery_rows, "Subquery returns more than 1 row");
  return result.rows->empty() ? Value{} : result.rows->front()[0];
}

}  // namespace replsim
