#include "model/exec/query/grouping.hpp"

namespace replsim {
namespace {

/// The columns that have one value in each group: those grouped on, and those that keys and equalities tie to them.
class Determined {
 public:
  Determined(std::span<const Node> keys, const Block& block) : keys_(keys) {
    for (std::size_t known = ~std::size_t{0}; known != columns_.size();) {
      known = columns_.size();
      follow_equalities(block.conditions);
      for (std::uint32_t source = 0; source < block.join.sources.size(); ++source) {
        follow_equalities(block.join.sources[source].on);
        follow_keys(block.join.sources[source], source);
      }
    }
  }

  bool covers(const Node& node) const {
    if (std::ranges::any_of(keys_, [&node](const Node& key) { return same_expression(key, node); })) return true;
    if (const Node::ColumnRead* column = node.own_column()) return columns_.contains({column->source, column->column});
    return node.calls("any_value") ||
           std::ranges::all_of(node.arguments, [this](const Node& argument) { return covers(argument); });
  }

 private:
  void follow_equalities(std::span<const Node> terms) {
    for (const Node& term : terms) {
      for (std::size_t side = 0; side < 2 && term.calls("="); ++side) {
        const Node::ColumnRead* column = term.arguments[side].own_column();
        if (column != nullptr && covers(term.arguments[1 - side])) columns_.emplace(column->source, column->column);
      }
    }
  }

  bool has_key(const Source& source, std::uint32_t position) const {
    if (source.schema) {
      return std::ranges::any_of(source.schema->indexes, [&](const Index& index) {
        return source.schema->identifies_rows(index) && std::ranges::all_of(index.parts, [&](const IndexPart& part) {
                 return covers(read_of(position, part.column, {}));
               });
      });
    }
    const auto* inner = std::get_if<SelectPlan>(&source.derived->body);
    return inner != nullptr && inner->is_grouped && std::ranges::all_of(inner->group_by, [&](const Node& key) {
             const auto output =
                 std::ranges::find_if(inner->outputs, [&key](const Node& node) { return same_expression(node, key); });
             return output != inner->outputs.end() &&
                    covers(read_of(position, static_cast<std::size_t>(output - inner->outputs.begin()), {}));
           });
  }

  void follow_keys(const Source& source, std::uint32_t position) {
    if (!has_key(source, position)) return;
    const std::size_t count = source.schema ? source.schema->columns.size() : source.derived->columns.size();
    for (std::uint32_t column = 0; column < count; ++column) columns_.emplace(position, column);
  }

  std::span<const Node> keys_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> columns_;
};

}  // namespace

void check_full_group_by(const SelectPlan& plan, const Block& block) {
  if (plan.distinct) {
    const Determined selected(plan.outputs, {});
    for (const SortKey& key : plan.order) {
      if (!selected.covers(key.value))
        fail(ErrorCode::order_not_in_distinct,
             "An ORDER BY expression is not in the SELECT list; this is incompatible with DISTINCT");
    }
  }
  if (!plan.is_grouped) return;
  const Determined determined(plan.group_by, block);
  const auto check = [&](const Node& node) {
    if (determined.covers(node)) return;
    fail(plan.group_by.empty() ? ErrorCode::aggregate_without_group_by : ErrorCode::not_in_group_by,
         "A column is neither aggregated nor determined by GROUP BY; this is incompatible with "
         "sql_mode=only_full_group_by");
  };
  for (const Node& output : plan.outputs) check(output);
  for (const WindowPlan& window : plan.windows) {
    std::ranges::for_each(window.function.arguments, check);
    std::ranges::for_each(window.partition, check, &SortKey::value);
    std::ranges::for_each(window.order, check, &SortKey::value);
  }
  for (const SortKey& key : plan.order) {
    if (!plan.group_by.empty()) check(key.value);
  }
}

void check_having(const SelectPlan& plan) {
  for (const Node& term : plan.having) {
    std::vector<Node> visible = plan.outputs;
    visible.insert(visible.end(), plan.group_by.begin(), plan.group_by.end());
    if (!Determined(visible, {}).covers(term)) fail(ErrorCode::unknown_column, "Unknown column in 'having clause'");
  }
}

}  // namespace replsim
