// Comparison, three-valued logic and the functions that choose among their arguments.

#include <functional>

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/constant_list.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

Type collated_comparison(const Signature& call) {
  const bool all_text =
      std::ranges::all_of(call.arguments, [](const Node& argument) { return argument.type.has_collation(); });
  if (all_text && call.merged_rules().derivation == Derivation::conflict)
    fail(ErrorCode::illegal_collation_mix, "Illegal mix of collations");
  return yields::boolean(call);
}

/// MySQL 8 reads a constant that is compared with a date once, before any row, and refuses one that is no date.
void check_date_constant(const Node& date, const Node& other, const Context& context) {
  if (!date.type.has_date()) return;
  const auto* variable = other.as<Node::UserVariableRead>();
  const Value held = variable != nullptr ? user_variable(context.session, variable->name) : Value{};
  const Value* text = variable != nullptr ? &held : other.constant_value(context);
  if (text == nullptr || text->kind() != Value::Kind::text || text->has_number()) return;
  if (looks_like_time(*text)) not_modelled("comparing a date with text that spells a time");
  const Conversion conversion = context.conversion();
  const auto parsed = read_datetime(*text, conversion);
  if (parsed &&
      (parsed->value.has_zero_part() ? is_allowed(parsed->value, conversion.mode)
                                     : parsed->value.day_exists() || conversion.mode.has(Mode::allow_invalid_dates)))
    return;
  const std::string message = fmt::format("Incorrect {} value: '{}'", upper(date.type.to_string()), text->as_text());
  conversion.diagnostics.complain(ErrorCode::wrong_value, message);
  fail(ErrorCode::wrong_date_literal, "{}", message);
}

/// Of IN, BETWEEN and the like, which convert their operands in ways of their own.
Type listed_comparison(const Signature& call) {
  check_mixed_operands(call);
  return collated_comparison(call);
}

bool is_no_date(const Node& argument, const Context& context) {
  const Value* text = argument.constant_value(context);
  return text != nullptr && text->kind() == Value::Kind::text && !read_datetime(*text, context.conversion());
}

Type comparison(const Signature& call) {
  if (call.context.server.policy.is_on(Rule::bad_date_constants_fail)) {
    check_date_constant(call.arguments[0], call.arguments[1], call.context);
    check_date_constant(call.arguments[1], call.arguments[0], call.context);
  } else if (call[0].has_date() && is_no_date(call.arguments[1], call.context) &&
             !std::ranges::all_of(call.arguments[1].constant_value(call.context)->as_text(), is_ascii)) {
    not_modelled("a comparison of a date with text outside ASCII");
  } else if (call[1].has_date() && is_no_date(call.arguments[0], call.context)) {
    not_modelled("a comparison of text that is no date, on the left, with a date");
  } else if (call[1].has_date() || (call[0].has_date() && !is_no_date(call.arguments[1], call.context))) {
    check_mixed_operands(call);
  }
  return collated_comparison(call);
}

/// The common type of every `Step`th argument from `First`, and of the last.
template <std::size_t First, std::size_t Step = 1>
Type common(const Signature& call) {
  Type type = call.arguments.back().type;
  std::vector<Node> texts;
  for (std::size_t at = First; at < call.arguments.size(); at += Step) {
    type = common_type(call[at], type);
    if (call[at].is_text()) texts.push_back(call.arguments[at]);
  }
  Signature{texts, call.context}.merged_rules();  // which fails if a literal cannot be converted
  return type.has_members() ? Type::text(type.rules, type.length) : type;
}

Type named_constant_type(const Signature& call) {
  Type type = call[1];
  if (type.is_text() && !call.context.server.policy.is_on(Rule::name_const_keeps_coercibility))
    type.rules.derivation = Derivation::column;
  return type;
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
  const auto is_integer = [](const Value& operand) { return operand.kind() == Value::Kind::integer; };
  if (!std::ranges::all_of(call.values(), is_integer)) call.diagnostics().may_complain("XOR of what is no integer");
  return Value::boolean(
      std::ranges::count_if(call.values(),
                            [&call](const Value& operand) { return is_true(operand, call.diagnostics()); }) %
          2 ==
      1);
}

Value is_in(const Call& call) {
  const Value wanted = call.evaluate_argument(0);
  if (const ConstantList* list = call.node().as<Node::BuiltIn>()->list.get()) {
    if (const std::optional<Key> key = list->keys.of(wanted))
      return list->members.contains(*key) ? Value::boolean(true) : list->has_null ? Value{} : Value::boolean(false);
  }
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

Value with_own_scale(const Call& call, const Value& value) {
  return call.type().kind == Type::Kind::decimal && !value.is_null()
             ? Value::decimal(to_decimal(value, call.diagnostics()))
             : call.widened(value);
}

Value branch(const Call& call, const Value& value) {
  return call.is_on(Rule::case_keeps_scale) ? with_own_scale(call, value) : call.widened(value);
}

Value searched_case(const Call& call) {
  std::size_t at = 0;
  while (at + 1 < call.size() && !is_true(call.evaluate_argument(at), call.diagnostics())) at += 2;
  return branch(call, call.evaluate_argument(std::min(at + 1, call.size() - 1)));
}

/// IF shows a number with its own scale in every release.
Value choose(const Call& call) {
  return with_own_scale(call, call.evaluate_argument(is_true(call.evaluate_argument(0), call.diagnostics()) ? 1 : 2));
}

Value simple_case(const Call& call) {
  const Value operand = call.evaluate_argument(0);
  for (std::size_t at = 1; at + 1 < call.size() && !operand.is_null(); at += 2) {
    const Value candidate = call.evaluate_argument(at);
    if (!candidate.is_null() && call.compare_values(operand, candidate) == 0)
      return branch(call, call.evaluate_argument(at + 1));
  }
  return branch(call, call.evaluate_argument(call.size() - 1));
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

Value benchmark(const Call& call) {
  if (call.node().arguments[1].is_volatile) not_modelled("BENCHMARK() of an expression that has effects");
  const Value times = call.evaluate_argument(0);
  if (times.is_null()) return {};
  const WideInteger count = to_integer(times, call.diagnostics());
  if (count < 0) {
    call.diagnostics().complain(ErrorCode::wrong_value_for_function, "Incorrect count value for function benchmark");
    return {};
  }
  if (count > 0) call.evaluate_argument(1);
  return Value::integer(0);
}

Type first(const Signature& call) { return call[0]; }

Type null_if_type(const Signature& call) {
  check_mixed_operands(call);
  if (std::ranges::any_of(call.arguments, [](const Node& argument) { return argument.type.is_temporal(); }))
    comparison(call);
  if (call[0].is_number() != call[1].is_number())
    call.context.diagnostics().may_complain("NULLIF() of a number and a value of another type");
  return call[0];
}

Type extreme_type(const Signature& call) {
  const auto has = [&call](bool (Type::*is_so)() const) {
    return std::ranges::any_of(call.arguments, is_so, &Node::type);
  };
  const bool has_time =
      std::ranges::count(call.arguments, Type::Kind::time, [](const Node& argument) { return argument.type.kind; }) > 0;
  if (has(&Type::is_temporal) && (has(&Type::is_number) || (has_time && (has(&Type::has_date) || has(&Type::is_text)))))
    not_modelled("GREATEST() or LEAST() of dates, times, numbers and text together");
  check_mixed_operands(call);
  if (has(&Type::is_text) &&
      std::ranges::any_of(call.arguments,
                          [](const Node& argument) { return argument.type.kind == Type::Kind::null; }) &&
      (has(&Type::is_number) || has(&Type::is_temporal)))
    call.context.diagnostics().may_complain("GREATEST() or LEAST() of NULL and operands of several types");
  if (has(&Type::is_number) && has(&Type::has_collation) &&
      call.context.server.policy.is_on(Rule::extremes_compare_as_numbers))
    return Type::real();
  return common<0>(call);
}

/// The binder has replaced each key with whether it is rolled up.
Value grouping(const Call& call) {
  std::uint64_t bits = 0;
  for (const Value& flag : call.values()) bits = bits << 1U | static_cast<std::uint64_t>(flag.as_integer());
  return Value::unsigned_integer(bits);
}

constexpr auto logic_table = std::to_array<Function>({
    {"=", 2, 2, comparison, related<std::equal_to<>>},
    {"<>", 2, 2, comparison, related<std::not_equal_to<>>},
    {"<", 2, 2, comparison, related<std::less<>>},
    {"<=", 2, 2, comparison, related<std::less_equal<>>},
    {">", 2, 2, comparison, related<std::greater<>>},
    {">=", 2, 2, comparison, related<std::greater_equal<>>},
    {"<=>", 2, 2, comparison, null_safe_equal, Passing::eager},
    {"in", 2, many, listed_comparison, is_in, Passing::lazy},
    {"between", 3, 3, listed_comparison, between, Passing::eager},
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
    {"nullif", 2, 2, null_if_type, null_if, Passing::eager},
    {"grouping", 1, many, yields::integer, grouping},
    {"any_value", 1, 1, first, [](const Call& call) { return call[0]; }},
    {"name_const", 2, 2, named_constant_type,
     [](const Call& call) { return call.type().is_text() ? call.widened(call[1]) : call[1]; }},
    {"benchmark", 2, 2, yields::integer, benchmark, Passing::lazy},
    {"greatest", 2, many, extreme_type, extreme<1>},
    {"least", 2, many, extreme_type, extreme<-1>},
});

}  // namespace

std::span<const Function> logic_functions() { return logic_table; }

}  // namespace replsim
