#include "model/exec/query/system_time.hpp"

#include "model/exec/plan_assumptions.hpp"
#include "model/value/assign.hpp"
#include "model/value/convert.hpp"

namespace replsim {

void add_period_conditions(Binder& binder, const sql::SystemTime* period, const Relation& table, Block& block,
                           std::vector<Node>& conditions) {
  using enum sql::SystemTime::Kind;
  const TableSchema& schema = *table.schema;
  if (!schema.period && period != nullptr)
    fail(ErrorCode::not_versioned, "Table `{}` is not system-versioned", schema.name.name);
  if (!schema.period) return;
  const Context& context = binder.context();
  const auto require = [&](std::size_t column, std::string_view comparison, const Value& moment) {
    conditions.push_back(
        binder.call(comparison, {*find_column(table, schema.columns[column].name, block), Node::constant(moment)}));
  };
  const auto [start, end] = *schema.period;
  const Value still_current = timestamp_in_zone(end_of_current_rows(), context.zone());
  if (period == nullptr) return require(end, "=", still_current);
  forbid_plan_reuse(context);
  std::vector<Value> moments;
  for (const sql::Expr& moment : period->moments) {
    const Value given = binder.evaluate_alone(moment);
    moments.push_back(given.is_null() ? given : to_datetime(given, context.conversion()));
  }
  if (period->kind == history) require(end, "<", still_current);
  if (moments.empty()) return;
  if (period->kind == history) return require(end, "<", moments.front());
  require(start, period->kind == from_to ? "<" : "<=", moments.back());
  require(end, ">", moments.front());
}

}  // namespace replsim
