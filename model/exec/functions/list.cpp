// Functions that look a value up in a list, or choose from one.

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

Value as_string(const Call& call, std::size_t index) {
  const Value& value = call[index];
  return value.kind() == Value::Kind::text
             ? value
             : Value::text(value.to_string(), {Collation::utf8mb4_0900_ai_ci, Derivation::number});
}

/// Compares all as numbers unless all are strings.
Value field(const Call& call) {
  const auto is_text = [](const Node& argument) {
    return argument.type.has_collation() || argument.type.kind == Type::Kind::null;
  };
  const bool are_numbers = !std::ranges::all_of(call.node().arguments, is_text);
  const auto operand = [&](std::size_t at) { return are_numbers ? to_number(call[at], call.diagnostics()) : call[at]; };
  for (std::size_t at = 1; at < call.size() && !call[0].is_null(); ++at) {
    if (!call[at].is_null() && call.compare_values(operand(0), operand(at)) == 0)
      return Value::integer(static_cast<std::int64_t>(at));
  }
  return Value::integer(0);
}

Value find_in_set(const Call& call) {
  const Value list = as_string(call, 1);
  std::int64_t position = 0;
  for (const std::string_view member : split(list.as_text(), ',')) {
    ++position;
    if (call.compare_values(as_string(call, 0), Value::text(member, list.rules())) == 0)
      return Value::integer(position);
  }
  return Value::integer(0);
}

Value element(const Call& call) {
  const auto at = static_cast<std::size_t>(call[0].is_null() ? 0 : call.integer(0));
  return at < 1 || at >= call.size() || call[at].is_null() ? Value{} : call.result(call.text(at));
}

/// INTERVAL(n, a, b, ...): how many of the bounds, which ascend, n has reached.
Value interval(const Call& call) {
  if (call[0].is_null()) return Value::integer(-1);
  std::size_t at = 1;
  while (at < call.size() && (call[at].is_null() || call.compare_values(to_number(call[at], call.diagnostics()),
                                                                        to_number(call[0], call.diagnostics())) <= 0))
    ++at;
  return Value::integer(static_cast<std::int64_t>(at) - 1);
}

std::uint64_t bits_in(const Call& call) { return static_cast<std::uint64_t>(to_integer(call[0], call.diagnostics())); }

Value make_set(const Call& call) {
  if (call[0].is_null()) return {};
  std::vector<std::string> members;
  std::uint64_t bits = bits_in(call);
  for (std::size_t at = 1; at < call.size(); ++at, bits >>= 1U) {
    if ((bits & 1U) != 0 && !call[at].is_null()) members.push_back(call.text(at));
  }
  return call.result(join(members, ","));
}

Value export_set(const Call& call) {
  constexpr std::int64_t all_bits = 64;
  const std::int64_t asked = call.size() > 4 ? call.integer(4) : all_bits;
  std::vector<std::string> marks(static_cast<std::size_t>(asked < 0 ? all_bits : std::min(asked, all_bits)));
  std::uint64_t bits = bits_in(call);
  for (std::string& mark : marks) {
    mark = call.text((bits & 1U) != 0 ? 1 : 2);
    bits >>= 1U;
  }
  const std::string text = join(marks, call.size() > 3 ? call.text(3) : ",");
  return call.fits_packet(text.size()) ? call.result(text) : Value{};
}

/// Under the rules of all the arguments but the first, which is a number.
Type chosen_text(const Signature& call) {
  return Type::text(Signature{call.arguments.subspan(1), call.context}.merged_rules(), ~0U);
}

Type position_among(const Signature& call) {
  check_mixed_operands(call);
  return yields::integer(call);
}

constexpr auto list_table = std::to_array<Function>({
    {"field", 2, many, position_among, field, Passing::eager},
    {"find_in_set", 2, 2, yields::integer, find_in_set},
    {"elt", 2, many, yields::joined_text, element, Passing::eager},
    {"interval", 2, many, position_among, interval, Passing::eager},
    {"make_set", 2, many, chosen_text, make_set, Passing::eager},
    {"export_set", 3, 5, chosen_text, export_set},
});

}  // namespace

std::span<const Function> list_functions() { return list_table; }

}  // namespace replsim
