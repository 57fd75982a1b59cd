#include "model/exec/system/sequence_table.hpp"

#include "model/base/limits.hpp"
#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/plan_assumptions.hpp"
#include "model/inventory/inventory.hpp"

namespace replsim {

QueryPlanPtr plan_of_sequence_table(const Context& context, const ObjectName& name) {
  if (!name.name.starts_with("seq_") || context.find_table(name) != nullptr ||
      context.server.policy.inventory().find(Inventory::Section::plugins, "sequence") == nullptr)
    return nullptr;
  const std::vector<std::string_view> parts = split(name.name, '_');
  if ((parts.size() != 4 && (parts.size() != 6 || parts[4] != "step")) || parts[2] != "to") return nullptr;
  const std::int64_t from = parse_integer(parts[1]).value_or(-1);
  const std::int64_t to = parse_integer(parts[3]).value_or(-1);
  const std::int64_t step = parts.size() == 6 ? parse_integer(parts[5]).value_or(0) : 1;
  if (from < 0 || to < 0 || step < 1) return nullptr;
  const std::int64_t last = std::abs(to - from) / step;
  if (last >= static_cast<std::int64_t>(limits::result_rows))
    past_limit("rows of a sequence table", limits::result_rows);
  forbid_plan_reuse(context);
  RowGenerator generator = [=](Context& /*running*/, const Env* /*outer*/) {
    std::vector<Row> rows;
    for (std::int64_t at = 0; at <= last; ++at) {
      std::array value{Value::unsigned_integer(
          static_cast<std::uint64_t>(std::min(from, to) + step * (from <= to ? at : last - at)))};
      rows.push_back(Row::moved_from(value));
    }
    return rows;
  };
  return std::make_shared<const QueryPlan>(QueryPlan{{{"seq", Type::integer(true)}}, std::move(generator)});
}

}  // namespace replsim
