#include "model/exec/bound_expression.hpp"

#include <boost/container/small_vector.hpp>

#include "model/base/overloaded.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/plan_assumptions.hpp"
#include "model/exec/program.hpp"
#include "model/exec/query/subquery.hpp"
#include "model/exec/sequence.hpp"
#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

Value read_column(const Node& node, Node::ColumnRead column, const Env& env) {
  const Env* owner = &env;
  for (std::uint32_t depth = 0; depth < column.depth; ++depth) owner = owner->outer;
  const Value* row = owner->rows[column.source];
  if (row == nullptr) return {};
  if (node.type.kind == Type::Kind::timestamp) return timestamp_in_zone(row[column.column], env.context.zone());
  return row[column.column];
}

bool is_accounted_for(const Inputs& inputs, const std::string& name) {
  return std::ranges::count(inputs.assigned, name) > 0 ||
         std::ranges::count(inputs.user_variables, name, &std::pair<std::string, Value>::first) > 0;
}

Value apply(const Function& function, const Node& node, const Env& env) {
  boost::container::small_vector<Value, 4> values;
  if (function.passing != Passing::lazy) {
    for (const Node& argument : node.arguments) values.push_back(evaluate(argument, env));
  }
  if (env.context.is_blocked()) return {};
  if (function.passing != Passing::lazy) {
    if (!function.operands.empty()) check_operands(Call(node, env, {values.data(), values.size()}), function.operands);
    if (function.passing == Passing::strict && std::ranges::any_of(values, &Value::is_null)) return {};
  }
  return function.apply(Call(node, env, {values.data(), values.size()}));
}

Value read_variable(const std::string& name, const Context& context) {
  const Value value = read_user_variable(context.session, name);
  const bool is_silent =
      value.kind() == Value::Kind::text && context.server.policy.lists(Rule::silent_text_to_number, "user-variables");
  return is_silent ? value.silenced() : value;
}

}  // namespace

Node Node::constant(Value value) {
  Type type = Type::of(value);
  return {std::move(value), std::move(type)};
}

Node Node::over(decltype(what) operation, Type type, std::vector<Node> arguments) {
  Node node{std::move(operation), std::move(type), std::move(arguments)};
  for (const Node& argument : node.arguments) {
    node.sources |= argument.sources;
    node.is_volatile |= argument.is_volatile;
  }
  return node;
}

const Node::ColumnRead* Node::own_column() const {
  const auto* column = as<ColumnRead>();
  return column != nullptr && column->depth == 0 ? column : nullptr;
}

bool Node::calls(std::string_view function) const {
  const auto* call = as<BuiltIn>();
  return call != nullptr && call->function->name == function;
}

const Value* Node::constant_value(const Context& context) const {
  const auto* slot = as<Slot>();
  if (slot == nullptr) return as<Value>();
  return context.assumptions != nullptr ? &context.assumptions->pin(slot->index)
                                        : &context.session.running.statement.slots[slot->index];
}

bool same_expression(const Node& a, const Node& b) {
  if (a.what.index() != b.what.index() || !std::ranges::equal(a.arguments, b.arguments, same_expression)) return false;
  return std::visit(
      Overloaded{
          [&](const Value& value) { return value.is_identical(*b.as<Value>()); },
          [&](const Node::Slot& slot) { return slot.index == b.as<Node::Slot>()->index; },
          [&](const Node::ColumnRead& column) { return column == *b.as<Node::ColumnRead>(); },
          [&](const Node::UserVariableRead& variable) { return variable.name == b.as<Node::UserVariableRead>()->name; },
          [&](const Node::AggregateRead& aggregate) { return aggregate.index == b.as<Node::AggregateRead>()->index; },
          [&](const Node::ComputedRead& computed) { return computed.index == b.as<Node::ComputedRead>()->index; },
          [](const Node::SequenceUse&) { return false; },
          [&](const Node::BuiltIn& call) { return call.function == b.as<Node::BuiltIn>()->function; },
          [&](const RoutinePtr& routine) { return routine == *b.as<RoutinePtr>(); },
          [&](const Node::Subquery& subquery) { return subquery.plan == b.as<Node::Subquery>()->plan; },
          [&](const Node::Cast&) { return a.type == b.type; },
      },
      a.what);
}

Value evaluate(const Node& node, const Env& env) {
  return std::visit(
      Overloaded{
          [](const Value& value) { return value; },
          [&](const Node::Slot&) { return *node.constant_value(env.context); },
          [&](const Node::ColumnRead& column) { return read_column(node, column, env); },
          [&](const Node::UserVariableRead& variable) { return read_variable(variable.name, env.context); },
          [&](const Node::AggregateRead& aggregate) { return env.aggregates[aggregate.index]; },
          [&](const Node::ComputedRead& computed) { return env.computed[computed.index]; },
          [&](const Node::SequenceUse& use) {
            return use_sequence(env.context, use.kind, use.sequence, evaluate_all(node.arguments, env));
          },
          [&](const Node::BuiltIn& call) {
            return call.is_silent ? apply(*call.function, node, env).silenced() : apply(*call.function, node, env);
          },
          [&](const RoutinePtr& routine) {
            return call_function(env.context, routine, evaluate_all(node.arguments, env));
          },
          [&](const Node::Subquery& subquery) { return evaluate_subquery(node, subquery, env); },
          [&](const Node::Cast&) { return cast(evaluate(node.arguments.front(), env), node.type, env.context); },
      },
      node.what);
}

std::vector<Value> evaluate_all(std::span<const Node> nodes, const Env& env) {
  std::vector<Value> values;
  values.reserve(nodes.size());
  for (const Node& node : nodes) values.push_back(evaluate(node, env));
  return values;
}

bool holds(const Node& condition, const Env& env) {
  return is_true(evaluate(condition, env), env.context.diagnostics());
}

bool all_hold(std::span<const Node> conditions, const Env& env) {
  return std::ranges::all_of(conditions, [&env](const Node& condition) { return holds(condition, env); });
}

Value user_variable(const Session& session, const std::string& name) {
  const auto found = session.user_variables.find(name);
  return found == session.user_variables.end() ? Value{} : found->second;
}

Value read_user_variable(Session& session, const std::string& name) {
  Value value = user_variable(session, name);
  if (!is_accounted_for(session.running.statement.inputs, name))
    session.running.statement.inputs.user_variables.emplace_back(name, value);
  return value;
}

void write_user_variable(Session& session, const std::string& name, const Value& value) {
  if (!is_accounted_for(session.running.statement.inputs, name))
    session.running.statement.inputs.assigned.push_back(name);
  Value& held = session.user_variables[name];
  switch (value.kind()) {
    case Value::Kind::null:
    case Value::Kind::decimal: held = value; break;
    case Value::Kind::integer:
      held = value.is_unsigned() ? Value::unsigned_integer(static_cast<std::uint64_t>(value.as_integer()))
                                 : Value::integer(static_cast<std::int64_t>(value.as_integer()));
      break;
    case Value::Kind::real: held = Value::real(value.as_real()); break;
    case Value::Kind::text:
    case Value::Kind::json: held = value.with_rules({value.rules().collation, Derivation::column}); break;
    default: held = Value::text(value.to_string(), {Collation::latin1_swedish_ci, Derivation::column});
  }
}

}  // namespace replsim
