// The optimiser has two ways to prove a condition false: it evaluates what is constant, and it intersects the ranges
// that the condition leaves of each indexed column.

#include "model/exec/query/impossible_where.hpp"

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/query/planner.hpp"
#include "model/policy/rules.hpp"
#include "model/value/compare.hpp"

namespace replsim {
namespace {

/// Each bound is held against all the others, so a longer list is taken to leave some range.
constexpr std::size_t most_bounds = 1000;

std::string_view operator_of(const Node& node) {
  const auto* call = node.as<Node::BuiltIn>();
  return call == nullptr ? "" : call->function->name;
}

bool is_comparison(std::string_view name) { return is_one_of(name, {"=", "<=>", "<>", "<", "<=", ">", ">="}); }

/// `order` is that of the left operand against the right.
bool satisfies(std::string_view comparison, int order) {
  if (comparison == "<=>") return order == 0;
  return comparison.find(order < 0 ? '<' : order > 0 ? '>' : '=') != std::string_view::npos;
}

/// The values that equalities have given to the table's columns. One that has none holds NULL.
using KnownRow = std::vector<Value>;

/// Stands for all the values of a column that compare alike with a condition's constants: NULL, one of the constants,
/// or those just below or above one.
struct Point {
  std::size_t column = 0;
  Value value;
  int side = 0;
};

class Prover {
 public:
  Prover(const Source& source, Context& context) : source_(source), schema_(*source.schema), context_(context) {}

  bool is_impossible(std::span<const Node> terms) const {
    if (is_false(terms, {})) return true;
    if (is_pruned_by_column() && has_no_range(terms, source_.partitioner->columns().front())) return true;
    for (const Index& index : schema_.indexes) {
      if (!is_allowed(index, source_.hints) || (index.hashed && index.parts.size() > 1)) continue;
      for (const IndexPart& part : index.parts) {
        if (has_no_range(terms, part.column)) return true;
      }
    }
    return false;
  }

 private:
  bool is_on(Rule rule) const { return context_.server.policy.is_on(rule); }

  bool is_pruned_by_column() const {
    return source_.partitioner && schema_.partitioning->has_values() && source_.partitioner->columns().size() == 1;
  }

  /// Whether partition pruning leaves some partition for the point. What lies just below a value is stood for by the
  /// point just above the next lower one.
  bool has_partition(const Point& point) const {
    if (!is_pruned_by_column() || source_.partitioner->columns().front() != point.column) return true;
    const std::optional<Node>& function = source_.partitioner->function();
    const bool is_column = !function || function->own_column() != nullptr;
    if (point.side != 0 && schema_.partitioning->method == sql::PartitionMethod::list) return !is_column;
    if (point.side != 0 && !is_column &&
        !is_one_of(operator_of(*function), {"year", "to_days", "to_seconds", "unix_timestamp"}))
      return true;
    KnownRow row(schema_.columns.size());
    row[point.column] = point.value;
    return source_.partitioner->find(context_, row).has_value();
  }

  void add_listed_values(std::vector<Value>& bounds) const {
    const std::optional<Node>& function = source_.partitioner->function();
    if (function && function->own_column() == nullptr) return;
    for (const Partition& partition : schema_.partitioning->partitions) {
      for (const Partition::Tuple& tuple : partition.values) bounds.push_back(tuple.front().value_or(Value{}));
    }
  }

  static bool is_known(const Node& node, const KnownRow& row) {
    if (const Node::ColumnRead* column = node.own_column()) return !row.empty() && !row[column->column].is_null();
    const bool is_plain = node.is_constant() || node.as<Node::UserVariableRead>() != nullptr ||
                          node.as<Node::BuiltIn>() != nullptr || node.as<Node::Cast>() != nullptr;
    return is_plain && !node.is_volatile &&
           std::ranges::all_of(node.arguments, [&row](const Node& argument) { return is_known(argument, row); });
  }

  /// Nothing if the value is not known, or if working it out complains, which is left to the statement itself.
  std::optional<Value> value_of(const Node& node, const KnownRow& row = {}) const {
    if (const Value* value = node.constant_value(context_)) return *value;
    if (!is_known(node, row)) return std::nullopt;
    const MutedDiagnostics muted(context_.diagnostics());
    const std::array rows{row.data()};
    try {
      Value value = evaluate(node, {context_, rows});
      return context_.diagnostics().warnings.empty() ? std::optional(std::move(value)) : std::nullopt;
    } catch (const SqlError&) {
      return std::nullopt;
    }
  }

  /// The constant, if it is compared with the column as a value of the column's own kind.
  std::optional<Value> bound_for(std::size_t column, const Node& node, const KnownRow& row = {}) const {
    const Type& type = schema_.columns[column].type;
    std::optional<Value> value = value_of(node, row);
    if (!value || value->is_null()) return value;
    if (!can_probe(type, node.type) || type.kind == Type::Kind::year) return std::nullopt;
    if (type.is_text() || (type.is_number() && node.type.is_number())) return value;
    const MutedDiagnostics muted(context_.diagnostics());
    value = type.is_number()  ? to_number(*value, context_.diagnostics())
            : type.has_date() ? to_datetime(*value, context_.conversion())
                              : Value{};
    return !value->is_null() && context_.diagnostics().warnings.empty() ? value : std::nullopt;
  }

  /// Whether a term of the form column = value tells more than was known.
  bool learn(const Node& term, KnownRow& row) const {
    for (std::size_t side = 0; is_one_of(operator_of(term), {"=", "<=>"}) && side < 2; ++side) {
      const Node::ColumnRead* column = term.arguments[side].own_column();
      if (column == nullptr || !row[column->column].is_null()) continue;
      const Type& type = schema_.columns[column->column].type;
      const std::optional<Value> value = bound_for(column->column, term.arguments[1 - side], row);
      if (!value || value->is_null() || type.kind == Type::Kind::timestamp) continue;
      row[column->column] = type.is_text() ? Value::text(to_text(*value, type.charset()), type.rules) : *value;
      return true;
    }
    return false;
  }

  /// Of terms that AND joins.
  bool is_false(std::span<const Node> terms, KnownRow row) const {
    if ((terms.size() > 1 || !row.empty()) && is_on(Rule::changes_propagate_equalities)) {
      row.resize(schema_.columns.size());
      while (std::ranges::any_of(terms, [&](const Node& term) { return learn(term, row); })) continue;
    }
    return std::ranges::any_of(terms, [&](const Node& term) { return is_false(term, row); });
  }

  bool is_false(const Node& term, const KnownRow& row) const {
    const std::string_view name = operator_of(term);
    const std::vector<Node>& sides = term.arguments;
    if (name == "and") return is_false(std::span(sides), row);
    if (name == "or") return std::ranges::all_of(sides, [&](const Node& side) { return is_false(side, row); });
    if (is_comparison(name) && is_on(Rule::constants_are_folded_by_type) && is_outside_type(term)) return true;
    if (const std::optional<Value> value = value_of(term, row)) {
      const MutedDiagnostics muted(context_.diagnostics());
      return !is_true(*value, context_.diagnostics());
    }
    if (is_comparison(name) && sides[0].own_column() != nullptr && same_expression(sides[0], sides[1]))
      return !satisfies(name, 0);
    return name == "is null" && sides[0].own_column() != nullptr && is_on(Rule::changes_propagate_equalities) &&
           !may_be_null(sides[0].own_column()->column);
  }

  /// In a NOT NULL column, IS NULL finds a zero date.
  bool may_be_null(std::size_t column) const {
    return schema_.columns[column].nullable || schema_.columns[column].type.has_date();
  }

  bool is_outside_type(const Node& comparison) const {
    for (std::size_t side = 0; side < 2; ++side) {
      const Node::ColumnRead* column = comparison.arguments[side].own_column();
      if (column == nullptr || !comparison.arguments[side].type.is_exact()) continue;
      const std::optional<Value> bound = bound_for(column->column, comparison.arguments[1 - side]);
      if (bound && !bound->is_null()) return has_no_range({&comparison, 1}, column->column);
    }
    return false;
  }

  void add_bounds(const Node& term, std::size_t column, std::vector<Value>& bounds) const {
    const std::string_view name = operator_of(term);
    const bool is_on_column =
        std::ranges::any_of(term.arguments, [column](const Node& side) { return is_column(side, column); });
    for (const Node& side : term.arguments) {
      if (is_one_of(name, {"and", "or", "not"})) {
        add_bounds(side, column, bounds);
      } else if (std::optional<Value> bound = is_on_column ? bound_for(column, side) : std::nullopt) {
        bounds.push_back(std::move(*bound));
      }
    }
  }

  static bool is_column(const Node& node, std::size_t column) {
    return node.own_column() != nullptr && node.own_column()->column == column;
  }

  int order_of(const Point& point, const Value& bound) const {
    const Type& type = schema_.columns[point.column].type;
    const int order =
        compare(type.is_text() ? point.value.with_rules(type.rules) : point.value, bound, context_.conversion());
    return order != 0 ? order : point.side;
  }

  /// Whether the column's type has such a value, as far as the optimiser looks.
  bool exists(const Point& point) const {
    const Type& type = schema_.columns[point.column].type;
    if (point.value.is_null()) return may_be_null(point.column) && point.side == 0;
    if (type.kind != Type::Kind::integer) return true;
    const bool is_whole =
        point.value.kind() == Value::Kind::integer ||
        order_of(point, Value::decimal(Decimal(to_integer(point.value, context_.diagnostics())))) == 0;
    return (is_whole || point.side != 0 || !is_on(Rule::constants_are_folded_by_type)) &&
           order_of(point, smallest_of(type)) >= 0 && order_of(point, largest_of(type)) <= 0;
  }

  static Value smallest_of(const Type& type) { return Value::integer(static_cast<std::int64_t>(type.smallest())); }
  static Value largest_of(const Type& type) {
    return Value::unsigned_integer(static_cast<std::uint64_t>(type.largest()));
  }

  bool has_no_range(std::span<const Node> terms, std::size_t column) const {
    std::vector<Value> bounds;
    for (const Node& term : terms) add_bounds(term, column, bounds);
    if (bounds.size() > most_bounds) return false;
    const Type& type = schema_.columns[column].type;
    bounds.push_back(type.kind == Type::Kind::integer ? largest_of(type) : zero_value(type));
    if (type.kind == Type::Kind::integer) bounds.push_back(smallest_of(type));
    if (type.has_date()) bounds.push_back(Value::date({1970, 1, 2}));
    if (is_pruned_by_column() && source_.partitioner->columns().front() == column) add_listed_values(bounds);
    bounds.emplace_back();
    for (const int side : {0, -1, 1}) {
      for (const Value& bound : bounds) {
        const Point point{column, bound, side};
        if (exists(point) && std::ranges::all_of(terms, [&](const Node& term) { return may_be(true, term, point); }) &&
            has_partition(point))
          return false;
      }
    }
    return true;
  }

  /// Whether the term can have that truth value, and not NULL, in a row whose column is at the point.
  bool may_be(bool truth, const Node& term, const Point& point) const {
    const std::string_view name = operator_of(term);
    const std::vector<Node>& sides = term.arguments;
    const auto side_may_be = [&](const Node& side) { return may_be(truth, side, point); };
    if (name == "not") return may_be(!truth, sides[0], point);
    if (name == "and" || name == "or")
      return (name == "and") == truth ? std::ranges::all_of(sides, side_may_be)
                                      : std::ranges::any_of(sides, side_may_be);
    if (truth && term.sources == 0 && is_false(term, {})) return false;
    if (is_comparison(name) && is_column(sides[1], point.column)) return may_compare(truth, name, sides[0], point, -1);
    if (sides.empty() || !is_column(sides[0], point.column)) return true;
    if (is_comparison(name)) return may_compare(truth, name, sides[1], point);
    if (name == "is null")
      return point.value.is_null() == truth || (sides[0].type.has_date() && !schema_.columns[point.column].nullable);
    if (name == "between") {
      const std::array ends{may_compare(truth, ">=", sides[1], point), may_compare(truth, "<=", sides[2], point)};
      return truth ? ends[0] && ends[1] : ends[0] || ends[1];
    }
    // NOT IN makes no range of a NULL.
    const auto equals = [&](const Node& member) {
      return (!truth && member.type.kind == Type::Kind::null) || may_compare(truth, "=", member, point);
    };
    return name != "in" || (truth ? std::any_of(sides.begin() + 1, sides.end(), equals)
                                  : std::all_of(sides.begin() + 1, sides.end(), equals));
  }

  /// `direction` is -1 where the column is the right operand.
  bool may_compare(bool truth, std::string_view comparison, const Node& other, const Point& point,
                   int direction = 1) const {
    const std::optional<Value> bound = bound_for(point.column, other);
    if (!bound || (comparison == "<=>" && !truth)) return true;
    if (bound->is_null() || point.value.is_null())
      return comparison == "<=>" && bound->is_null() == point.value.is_null();
    return satisfies(comparison, direction * order_of(point, *bound)) == truth;
  }

  const Source& source_;
  const TableSchema& schema_;
  Context& context_;
};

/// InnoDB's estimate is never below one row. The other engines count theirs.
bool is_estimated_empty(const Source& source, const Context& context) {
  const Access& access = source.access;
  return (!access.equal.empty() || access.low || access.high) && !source.schema->is_transactional() &&
         context.store().table(source.table).record_count() == 0;
}

}  // namespace

bool is_impossible_where(const JoinPlan& plan, Context& context) {
  const Source& source = plan.sources.front();
  if (context.server.policy.is_on(Rule::empty_table_ends_statement) && is_estimated_empty(source, context)) return true;
  const Prover prover(source, context);
  // The optimiser runs a subquery that bounds the index, and the scan would start by doing the same.
  const auto is_subquery = [](const std::optional<Access::Bound>& bound) {
    return bound && bound->value.as<Node::Subquery>() != nullptr;
  };
  if ((is_subquery(source.access.low) || is_subquery(source.access.high)) &&
      open_scan(context.store().table(source.table), source.access, {context}).is_empty())
    return true;
  return (!plan.preconditions.empty() && prover.is_impossible(plan.preconditions)) ||
         (!source.filters.empty() && prover.is_impossible(source.filters));
}

}  // namespace replsim
