// Comparison, three-valued logic and the functions that choose among their arguments.

#include <functional>

#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

Type comparison(const Signature& call) {
  const bool all_text =
      std::ranges::all_of(call.arguments, [](const Node& argument) { return argument.type.has_collation(); });
  if (all_text && call.merged_rules().derivation == Derivation::conflict)
    fail(ErrorCode::illegal_collation_mix, "Illegal mix of collations");
  return yields::boolean(call);
}

/// The common type of every `Step`th argument from `First`, and of the last.
template <std::size_t First, std::size_t Step = 1>
Type common(const Signature& call) {
  Type type = call.arguments.back().type;
  for (std::size_t at = First; at < call.arguments.size(); at += Step) type = common_type(call[at], type);
  return type.has_members() ? Type::text(type.rules, type.length) : type;
}

template <typename Relation>
Value related(const Call& call) {
  return Value::boolean(Relation{}(call.compare_values(call[0], call[1]), 0));
}

Value null_safe_equal(const Call& call) {
  if (call[0].is_null() || call[1].is_null()) return Value::boolean(call[0].is_null() && call[1].is_null());
  return related<std::equal_to<>>(call);
}

/// AND stops at the first false, and OR at the first true.
template <bool Decisive>
Value connective(const Call& call) {
  bool unknown = false;
  for (std::size_t at = 0; at < call.size(); ++at) {
    const Value operand = call.evaluate_argument(at);
    unknown |= operand.is_null();
    if (!operand.is_null() && is_true(operand, call.diagnostics()) == Decisive) return Value::boolean(Decisive);
  }
  return unknown ? Value{} : Value::boolean(!Decisive);
}

Value exclusive_or(const Call& call) {
  return Value::boolean(
      std::ranges::count_if(call.values(),
                            [&call](const Value& operand) { return is_true(operand, call.diagnostics()); }) %
          2 ==
      1);
}

Value is_in(const Call& call) {
  const Value wanted = call.evaluate_argument(0);
  bool unknown = wanted.is_null();
  for (std::size_t at = 1; at < call.size() && !wanted.is_null(); ++at) {
    const Value candidate = call.evaluate_argument(at);
    unknown |= candidate.is_null();
    if (!candidate.is_null() && call.compare_values(wanted, candidate) == 0) return Value::boolean(true);
  }
  return unknown ? Value{} : Value::boolean(false);
}

Value between(const Call& call) {
  if (call[0].is_null()) return {};
  const bool below = !call[1].is_null() && call.compare_values(call[0], call[1]) < 0;
  const bool above = !call[2].is_null() && call.compare_values(call[0], call[2]) > 0;
  if (below || above) return Value::boolean(false);
  return call[1].is_null() || call[2].is_null() ? Value{} : Value::boolean(true);
}

Value searched_case(const Call& call) {
  std::size_t at = 0;
  while (at + 1 < call.size() && !is_true(call.evaluate_argument(at), call.diagnostics())) at += 2;
  return call.widened(call.evaluate_argument(std::min(at + 1, call.size() - 1)));
}

/// Unlike CASE, IF shows a number with its own scale.
Value choose(const Call& call) {
  const Value value = call.evaluate_argument(is_true(call.evaluate_argument(0), call.diagnostics()) ? 1 : 2);
  return call.type().kind == Type::Kind::decimal && !value.is_null()
             ? Value::decimal(to_decimal(value, call.diagnostics()))
             : call.widened(value);
}

Value simple_case(const Call& call) {
  const Value operand = call.evaluate_argument(0);
  for (std::size_t at = 1; at + 1 < call.size() && !operand.is_null(); at += 2) {
    const Value candidate = call.evaluate_argument(at);
    if (!candidate.is_null() && call.compare_values(operand, candidate) == 0)
      return call.widened(call.evaluate_argument(at + 1));
  }
  return call.widened(call.evaluate_argument(call.size() - 1));
}

Value coalesce(const Call& call) {
  for (std::size_t at = 0; at < call.size(); ++at) {
    if (const Value value = call.evaluate_argument(at); !value.is_null()) return call.widened(value);
  }
  return {};
}

Value null_if(const Call& call) {
  return !call[0].is_null() && !call[1].is_null() && call.compare_values(call[0], call[1]) == 0 ? Value{} : call[0];
}

/// Numbers among strings are compared as strings; dates stay dates.
template <int Sign>
Value extreme(const Call& call) {
  const bool has_date = std::ranges::any_of(call.values(), &Value::is_date);
  Value best;
  for (const Value& value : call.values()) {
    const Value candidate = has_date ? value : call.widened(value);
    if (best.is_null() || Sign * call.compare_values(candidate, best) > 0) best = candidate;
  }
  return call.widened(best);
}

Type first(const Signature& call) { return call[0]; }

constexpr auto logic_table = std::to_array<Function>({
    {"=", 2, 2, comparison, related<std::equal_to<>>},
    {"<>", 2, 2, comparison, related<std::not_equal_to<>>},
    {"<", 2, 2, comparison, related<std::less<>>},
    {"<=", 2, 2, comparison, related<std::less_equal<>>},
    {">", 2, 2, comparison, related<std::greater<>>},
    {">=", 2, 2, comparison, related<std::greater_equal<>>},
    {"<=>", 2, 2, comparison, null_safe_equal, Passing::eager},
    {"in", 2, many, comparison, is_in, Passing::lazy},
    {"between", 3, 3, comparison, between, Passing::eager},
    {"and", 1, many, yields::boolean, connective<false>, Passing::lazy},
    {"or", 1, many, yields::boolean, connective<true>, Passing::lazy},
    {"xor", 2, many, yields::boolean, exclusive_or},
    {"not", 1, 1, yields::boolean,
     [](const Call& call) { return Value::boolean(!is_true(call[0], call.diagnostics())); }},
    {"is null", 1, 1, yields::boolean, [](const Call& call) { return Value::boolean(call[0].is_null()); },
     Passing::eager},
    {"is true", 1, 1, yields::boolean,
     [](const Call& call) { return Value::boolean(is_true(call[0], call.diagnostics())); }, Passing::eager},
    {"is false", 1, 1, yields::boolean,
     [](const Call& call) { return Value::boolean(!call[0].is_null() && !is_true(call[0], call.diagnostics())); },
     Passing::eager},
    {"if", 3, 3, common<1>, choose, Passing::lazy},
    {"case", 3, many, common<1, 2>, searched_case, Passing::lazy},
    {"simple case", 4, many, common<2, 2>, simple_case, Passing::lazy},
    {"coalesce", 1, many, common<0>, coalesce, Passing::lazy},
    {"nullif", 2, 2, first, null_if, Passing::eager},
    {"any_value", 1, 1, first, [](const Call& call) { return call[0]; }},
    {"name_const", 2, 2, common<1>, [](const Call& call) { return call[1]; }},
    {"greatest", 2, many, common<0>, extreme<1>},
    {"least", 2, many, common<0>, extreme<-1>},
});

}  // namespace

std::span<const Function> logic_functions() { return logic_table; }

}  // namespace replsim
