#include "model/exec/ddl/derived_columns.hpp"

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// In this order, an operation that passes NULL on has the greatest of its operands'.
enum class Nullability : std::uint8_t { not_null, unknown, nullable };

Nullability nullability_of(const Column& column) {
  return column.may_be_not_null ? Nullability::unknown
         : column.nullable      ? Nullability::nullable
                                : Nullability::not_null;
}

void set_nullability(Column& column, Nullability nullability) {
  column.nullable = nullability != Nullability::not_null;
  column.may_be_not_null = nullability == Nullability::unknown;
  column.default_value = column.nullable ? std::optional(Value{}) : std::nullopt;
}

std::string_view function_of(const Node& node) {
  const auto* call = node.as<Node::BuiltIn>();
  return call == nullptr ? "" : call->function->name;
}

/// The arguments of which a conditional function gives one. None for any other function.
std::vector<const Node*> alternatives_of(const Node& node) {
  const std::string_view name = function_of(node);
  const bool is_case = name == "case" || name == "simple case";
  std::vector<const Node*> alternatives;
  if (!is_case && name != "if" && name != "coalesce") return alternatives;
  const std::size_t first = name == "coalesce" ? 0 : name == "simple case" ? 2 : 1;
  for (std::size_t at = first; at < node.arguments.size(); ++at) {
    if (!is_case || (at - first) % 2 == 0 || at + 1 == node.arguments.size())
      alternatives.push_back(&node.arguments[at]);
  }
  return alternatives;
}

class SelectList {
 public:
  SelectList(const SelectPlan& plan, const Context& context) : plan_(plan), context_(context) {}

  Column derive(const Node& node) const {
    if (const Node::ColumnRead* read = node.own_column()) return copy_of(*read, node.type);
    Column column{.type = node.type, .narrowest_type = narrowest_type(node)};
    set_nullability(column, nullability(node));
    // MIN() and MAX() take after their column, which may have no default.
    column.may_be_not_null |= &type_source(node) != &node && nullability(type_source(node)) != Nullability::nullable;
    if (!column.nullable && context_.server.policy.is_on(Rule::computed_columns_get_defaults) &&
        !column.type.is_temporal() && column.type.kind != Type::Kind::long_text)
      column.default_value = zero_value(column.type);
    return column;
  }

 private:
  /// A column that is merely selected keeps its default and NOT NULL.
  Column copy_of(const Node::ColumnRead& read, const Type& type) const {
    const Source& source = plan_.join.sources[read.source];
    const Column original =
        source.schema ? source.schema->columns[read.column] : derive_columns(*source.derived, context_)[read.column];
    Column column{.type = type, .narrowest_type = original.narrowest_type};
    set_nullability(column, source.is_optional ? Nullability::nullable : nullability_of(original));
    if (source.is_optional) return column;
    column.default_value = original.auto_increment ? zero_value(original.type) : original.default_value;
    column.default_expression = original.default_expression;
    column.on_update_now = original.on_update_now;
    return column;
  }

  /// System variables, a routine's variables and parameters are bound as constants too, but have types of their own.
  bool is_literal(const Node& node) const {
    return node.as<Value>() != nullptr && !node.type.is_unsigned && node.type.rules.derivation != Derivation::system &&
           context_.session.running.activations.empty() && context_.session.running.parameters.empty();
  }

  const AggregatePlan* aggregate_of(const Node& node) const {
    const auto* read = node.as<Node::AggregateRead>();
    return read == nullptr ? nullptr : &plan_.aggregates[read->index];
  }

  Nullability nullability(const Node& node) const {
    using enum Nullability;
    if (const auto* value = node.as<Value>())
      return value->is_null() ? nullable : is_literal(node) ? not_null : unknown;
    if (node.own_column() != nullptr) return nullability_of(derive(node));
    if (const AggregatePlan* aggregate = aggregate_of(node))
      return aggregate->name == "count" ? not_null : aggregate->name.starts_with("bit_") ? unknown : nullable;
    if (node.as<Node::UserVariableRead>() != nullptr || node.as<RoutinePtr>() != nullptr) return nullable;
    const std::string_view name = function_of(node);
    if (const std::vector<const Node*> alternatives = alternatives_of(node); !alternatives.empty()) {
      std::vector<Nullability> all(alternatives.size());
      std::ranges::transform(alternatives, all.begin(), [this](const Node* one) { return nullability(*one); });
      const auto [least, most] = std::ranges::minmax(all);
      return name != "coalesce" || least == most ? most : unknown;
    }
    if (is_one_of(name, {"is null", "<=>"})) return not_null;
    if (is_one_of(name, {"/", "div", "mod", "nullif", "sqrt", "date", "year", "month", "day", "date_add", "date_sub",
                         "date_format", "datediff", "md5", "sha1"}))
      return nullable;
    Nullability operands = not_null;
    for (const Node& argument : node.arguments) operands = std::max(operands, nullability(argument));
    if ((node.as<Node::Cast>() != nullptr && node.type.is_exact()) ||
        is_one_of(name, {"+",        "-",     "*",      "negate",      "=",   "<>",      "<",       "<=",
                         ">",        ">=",    "not",    "and",         "or",  "between", "in",      "like",
                         "&",        "|",     "length", "char_length", "abs", "round",   "floor",   "ceil",
                         "greatest", "least", "crc32",  "rand",        "now", "curdate", "sysdate", "connection_id"}))
      return operands;
    // A function that makes a string gives NULL past max_allowed_packet, which older releases count only in strict
    // mode.
    const bool is_strict = context_.diagnostics().strictness != Strictness::lenient;
    if (is_strict && is_one_of(name, {"concat", "upper", "lower", "left", "right", "substring", "trim", "replace",
                                      "repeat", "lpad", "rpad", "hex", "uuid"}))
      return nullable;
    const bool passes_null = !name.empty() && node.as<Node::BuiltIn>()->function->passing == Passing::strict;
    return passes_null && operands == nullable ? nullable : unknown;
  }

  /// The expression whose type a server takes as it is, if there is one.
  const Node& type_source(const Node& node) const {
    const AggregatePlan* aggregate = aggregate_of(node);
    return aggregate != nullptr && is_one_of(aggregate->name, {"min", "max"}) ? type_source(aggregate->arguments[0])
                                                                              : node;
  }

  /// No more than the characters that any release allows for.
  std::uint64_t least_length(const Node& given) const {
    const Node& node = type_source(given);
    const std::string_view name = function_of(node);
    if (const auto* value = node.as<Value>())
      return value->is_null() ? 0 : character_count(value->to_string(), value->charset());
    if (node.own_column() != nullptr || node.as<RoutinePtr>() != nullptr ||
        node.as<Node::UserVariableRead>() != nullptr) {
      const Type type = narrowest_type(node).value_or(node.type);
      return type.is_floating() ? 1 : type.is_number() ? type.length : type.text_length();
    }
    if (is_one_of(name, {"upper", "lower", "trim", "ltrim", "rtrim", "reverse", "replace", "collate", "nullif"}))
      return least_length(node.arguments.front());
    if (is_one_of(name, {"uuid", "md5", "sha1", "user", "current_user"}))
      return name == "uuid" ? 36 : name == "sha1" ? 40 : 32;
    std::uint64_t length = 0;
    for (const Node* alternative : alternatives_of(node)) length = std::max(length, least_length(*alternative));
    for (std::size_t at = 0; name == "concat" && at < node.arguments.size(); ++at)
      length += least_length(node.arguments[at]);
    return length;
  }

  /// No more than the digits before the point that any release allows for.
  int least_integer_digits(const Node& node) const {
    const AggregatePlan* aggregate = aggregate_of(node);
    const std::vector<Node>& operands = aggregate != nullptr ? aggregate->arguments : node.arguments;
    if (operands.empty()) return node.type.is_exact() ? node.type.integer_digits() : 0;
    const bool is_known = aggregate != nullptr ||
                          is_one_of(function_of(node), {"+", "-", "*", "/", "negate", "abs", "round", "coalesce"});
    return is_known ? std::min(least_integer_digits(operands.front()), node.type.integer_digits()) : 0;
  }

  /// Nothing where every release gives the expression's own type.
  std::optional<Type> narrowest_type(const Node& given) const {
    constexpr std::uint32_t digits_of_int = 9;
    const Node& node = type_source(given);
    Type type = node.type;
    if (node.own_column() != nullptr) return derive(node).narrowest_type;
    const bool is_declared = node.as<RoutinePtr>() != nullptr || node.as<Node::UserVariableRead>() != nullptr ||
                             (node.as<Node::Cast>() != nullptr && type.kind == Type::Kind::decimal);
    const bool is_count = aggregate_of(node) != nullptr && aggregate_of(node)->name == "count";
    if (is_declared || is_count || (is_literal(node) && (!type.is_integral() || type.length != digits_of_int)))
      return std::nullopt;
    if (node.calls("year")) return Type{.kind = Type::Kind::year, .bytes = 2, .is_unsigned = true, .length = 4};
    if (type.kind == Type::Kind::integer) {
      type.bytes = std::min<std::uint8_t>(type.bytes, 4);
      return type;
    }
    if (type.kind == Type::Kind::decimal) return Type::decimal(least_integer_digits(node) + type.scale, type.scale);
    if (type.kind == Type::Kind::json && context_.server.policy.is_on(Rule::json_is_text))
      return Type::text(type.rules, 0);
    if (type.is_floating() && type.scale != Value::any_scale)
      return Type{.kind = Type::Kind::real, .scale = type.scale, .length = type.scale + 2U};
    if (!type.is_text()) return std::nullopt;
    // MariaDB makes a UUID column, which takes nothing shorter.
    if (node.calls("uuid")) return Type{.kind = Type::Kind::fixed_text, .length = 36};
    return Type::text(type.rules, least_length(node));
  }

  const SelectPlan& plan_;
  const Context& context_;
};

Column derive_union(const Column& left, const Column& right, const Type& type) {
  Column column{.type = type};
  set_nullability(column, std::max({nullability_of(left), nullability_of(right), Nullability::unknown}));
  const auto is_as_wide = [&type](const Column& one) { return one.type == type; };
  const Column& widest = is_as_wide(right) && !is_as_wide(left) ? right : left;
  column.narrowest_type = widest.narrowest_type.value_or(widest.type);
  return column;
}

/// As a column of a table has it.
Type stored_type(Type type) {
  constexpr std::uint32_t digits_of_double = 17;
  if (type.kind == Type::Kind::null) return Type::text({Collation::binary, Derivation::column}, 0);
  if (type.has_collation()) type.rules.derivation = Derivation::column;
  if (type.is_floating() && (type.scale == Value::any_scale || type.length == 0))
    type.length = type.scale == Value::any_scale ? 0 : digits_of_double + type.scale;
  return type;
}

}  // namespace

std::vector<Column> derive_columns(const QueryPlan& query, const Context& context) {
  std::vector<Column> columns;
  if (const auto* select = std::get_if<SelectPlan>(&query.body)) {
    for (const Node& output : select->outputs) columns.push_back(SelectList(*select, context).derive(output));
  } else if (!std::holds_alternative<SetPlan>(query.body)) {
    for (const ResultColumn& given : query.columns) {
      Column& column = columns.emplace_back(Column{.type = given.type});
      set_nullability(column, Nullability::unknown);
      if (given.type.kind == Type::Kind::integer)
        (column.narrowest_type = given.type)->bytes = std::min<std::uint8_t>(given.type.bytes, 4);
    }
  } else {
    const std::vector<Column> left = derive_columns(*std::get<SetPlan>(query.body).left, context);
    const std::vector<Column> right = derive_columns(*std::get<SetPlan>(query.body).right, context);
    for (std::size_t at = 0; at < left.size(); ++at)
      columns.push_back(derive_union(left[at], right[at], query.columns[at].type));
  }
  for (std::size_t at = 0; at < columns.size(); ++at) {
    columns[at].name = query.columns[at].name;
    columns[at].type = stored_type(columns[at].type);
    if (columns[at].narrowest_type) columns[at].narrowest_type = stored_type(*columns[at].narrowest_type);
  }
  return columns;
}

}  // namespace replsim
