// Arithmetic, bit operations and mathematical functions.

#include <cmath>
#include <functional>
#include <numbers>

#include "model/exec/functions/function.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// What a value of the type is in arithmetic.
Type numeric(const Type& type) {
  if (type.is_temporal())
    return type.scale == 0 ? Type::integer(false, 14) : Type::decimal(14 + type.scale, type.scale);
  return type.is_number() ? type : Type::real();
}

template <bool Multiplies>
Type arithmetic_type(const Signature& call) {
  const Type a = numeric(call[0]);
  const Type b = numeric(call[1]);
  const int digits =
      Multiplies ? a.integer_digits() + b.integer_digits() : std::max(a.integer_digits(), b.integer_digits()) + 1;
  if (a.is_integral() && b.is_integral())
    return Type::integer(a.is_unsigned || b.is_unsigned, static_cast<std::uint32_t>(std::min(digits, 20)));
  if (a.is_floating() || b.is_floating())
    return {.kind = Type::Kind::real, .scale = std::max(a.scale, b.scale), .length = 53};
  const int scale = Multiplies ? a.scale + b.scale : std::max(a.scale, b.scale);
  return Type::decimal(digits + scale, scale);
}

Type quotient_type(const Signature& call) {
  const Type a = numeric(call[0]);
  const Type b = numeric(call[1]);
  const int extra = call.context.settings().as<int>(Variable::div_precision_increment);
  if (!a.is_floating() && !b.is_floating())
    return Type::decimal(a.integer_digits() + b.scale + a.scale + extra, a.scale + extra);
  return {.kind = Type::Kind::real,
          .scale = static_cast<std::uint8_t>(std::min(std::max(a.scale, b.scale) + extra, Value::any_scale)),
          .length = 53};
}

Type same_number(const Signature& call) {
  const Type type = numeric(call[0]);
  return type.is_integral()   ? Type::integer(false, type.length + 1)
         : type.is_floating() ? Type::real(type.scale)
                              : Type::decimal(static_cast<int>(type.length), type.scale);
}

Type rounded_type(const Signature& call) {
  const Type type = numeric(call[0]);
  if (type.is_integral()) return Type::integer(type.is_unsigned);
  if (type.is_floating()) {
    const std::int64_t places = call.arguments.size() == 1 ? 0 : call.constant(1).value_or(type.scale);
    const bool is_fixed = call.context.server.policy.is_on(Rule::rounded_doubles_have_fixed_scale);
    return is_fixed ? Type::real(static_cast<int>(std::max<std::int64_t>(places, 0))) : Type::real();
  }
  const auto scale = static_cast<int>(
      std::clamp<std::int64_t>(call.arguments.size() == 1 ? 0 : call.constant(1).value_or(type.scale), 0, type.scale));
  return Type::decimal(type.integer_digits() + 1 + scale, scale);
}

Value checked_integer(WideInteger number, bool is_unsigned) {
  const WideInteger least = is_unsigned ? 0 : WideInteger{std::numeric_limits<std::int64_t>::min()};
  const WideInteger most =
      is_unsigned ? WideInteger{~std::uint64_t{0}} : WideInteger{std::numeric_limits<std::int64_t>::max()};
  if (number < least || number > most)
    fail(ErrorCode::value_out_of_range, "BIGINT{} value is out of range", is_unsigned ? " UNSIGNED" : "");
  return is_unsigned ? Value::unsigned_integer(static_cast<std::uint64_t>(number))
                     : Value::integer(static_cast<std::int64_t>(number));
}

Value checked_real(double number, int scale = Value::any_scale) {
  if (!std::isfinite(number)) fail(ErrorCode::value_out_of_range, "DOUBLE value is out of range");
  return Value::real(number, scale);
}

Value checked_decimal(const Decimal& number) {
  constexpr int most_digits = 81;
  if (number.integer_digits() > most_digits) fail(ErrorCode::value_out_of_range, "DECIMAL value is out of range");
  return Value::decimal(number);
}

/// Two operands as numbers, and the kind of arithmetic that they call for.
struct Operands {
  explicit Operands(const Call& call) : a(operand(call, 0)), b(operand(call, 1)) {}
  static Value operand(const Call& call, std::size_t index) {
    const Value number = to_number(call[index], call.diagnostics());
    return call[index].flavor() == Value::Flavor::member ? Value::real(to_real(number, call.diagnostics())) : number;
  }
  bool are_integers() const { return a.kind() == Value::Kind::integer && b.kind() == Value::Kind::integer; }
  bool has_real() const { return a.kind() == Value::Kind::real || b.kind() == Value::Kind::real; }
  bool has_unsigned() const { return a.is_unsigned() || b.is_unsigned(); }

  Value a;
  Value b;
};

int real_scale(const Call& call) { return call.type().is_floating() ? call.type().scale : Value::any_scale; }

template <typename Operation>
Value arithmetic(const Call& call) {
  const Operands x(call);
  Diagnostics& diagnostics = call.diagnostics();
  if (x.has_real())
    return checked_real(Operation{}(to_real(x.a, diagnostics), to_real(x.b, diagnostics)), real_scale(call));
  if (!x.are_integers())
    return checked_decimal(Operation{}(to_decimal(x.a, diagnostics), to_decimal(x.b, diagnostics)));
  WideInteger product = 0;
  if (std::is_same_v<Operation, std::multiplies<>> &&
      __builtin_mul_overflow(x.a.as_integer(), x.b.as_integer(), &product)) {
    return checked_integer(-1, true);
  }
  const bool forced_signed =
      std::is_same_v<Operation, std::minus<>> && call.context().settings().mode().has(Mode::no_unsigned_subtraction);
  return checked_integer(Operation{}(x.a.as_integer(), x.b.as_integer()), x.has_unsigned() && !forced_signed);
}

void complain_of_division_by_zero(const Call& call) {
  if (call.context().settings().mode().has(Mode::error_for_division_by_zero))
    call.diagnostics().complain(ErrorCode::division_by_zero, "Division by 0");
}

bool divides_by_zero(const Call& call, const Operands& x) {
  const bool is_zero = to_real(x.b, call.diagnostics()) == 0;
  if (is_zero) complain_of_division_by_zero(call);
  return is_zero;
}

Value divide(const Call& call) {
  const Operands x(call);
  Diagnostics& diagnostics = call.diagnostics();
  if (divides_by_zero(call, x)) return {};
  if (x.has_real()) return checked_real(to_real(x.a, diagnostics) / to_real(x.b, diagnostics), real_scale(call));
  return checked_decimal(to_decimal(x.a, diagnostics)
                             .divided_by(to_decimal(x.b, diagnostics),
                                         call.context().settings().as<int>(Variable::div_precision_increment)));
}

Value divide_whole(const Call& call) {
  for (const Value& operand : call.values()) {
    if (operand.kind() == Value::Kind::real && std::abs(operand.as_real()) >= 1e65)
      not_modelled("DIV of a DOUBLE that no DECIMAL holds");
    const NumberPrefix prefix = number_prefix(operand.as_text());
    if (operand.kind() == Value::Kind::text && !operand.has_number() && prefix.is_whole_text == prefix.digits.empty())
      call.diagnostics().may_complain("DIV of text that is no number");
  }
  const Operands x(call);
  if (divides_by_zero(call, x)) return {};
  if (x.are_integers()) return checked_integer(x.a.as_integer() / x.b.as_integer(), x.has_unsigned());
  const Decimal divisor = to_decimal(x.b, call.diagnostics());
  if (divisor.is_zero()) return {};
  return checked_integer(to_decimal(x.a, call.diagnostics())
                             .divided_by(divisor, 0)
                             .rounded(0, Decimal::Rounding::towards_zero)
                             .to_integer(),
                         x.has_unsigned());
}

Value remainder(const Call& call) {
  const Operands x(call);
  Diagnostics& diagnostics = call.diagnostics();
  if (divides_by_zero(call, x)) return {};
  if (x.are_integers()) return checked_integer(x.a.as_integer() % x.b.as_integer(), x.a.is_unsigned());
  if (x.has_real())
    return Value::real(std::fmod(to_real(x.a, diagnostics), to_real(x.b, diagnostics)), real_scale(call));
  return Value::decimal(to_decimal(x.a, diagnostics) % to_decimal(x.b, diagnostics));
}

Value negate(const Call& call) {
  const Value number = to_number(call[0], call.diagnostics());
  if (number.kind() == Value::Kind::real) return Value::real(-number.as_real(), number.scale());
  // The negative of a constant that no BIGINT holds is a DECIMAL.
  const bool is_past = number.kind() == Value::Kind::integer &&
                       number.as_integer() == std::numeric_limits<std::int64_t>::min() && call.node().calls("negate") &&
                       call.node().sources == 0;
  if (number.kind() == Value::Kind::integer && !is_past &&
      -number.as_integer() >= std::numeric_limits<std::int64_t>::min())
    return checked_integer(-number.as_integer(), false);
  return Value::decimal(-to_decimal(number, call.diagnostics()));
}

Value absolute(const Call& call) {
  const Value number = to_number(call[0], call.diagnostics());
  return to_real(number, call.diagnostics()) < 0 ? negate(call) : number;
}

double round_real(double number, int places, Decimal::Rounding rounding) {
  const double unit = std::pow(10.0, std::abs(places));
  const double scaled = places < 0 ? number / unit : number * unit;
  if (!std::isfinite(scaled)) return number;
  const double whole = rounding == Decimal::Rounding::half_away ? std::rint(scaled)
                       : rounding == Decimal::Rounding::down    ? std::floor(scaled)
                       : rounding == Decimal::Rounding::up      ? std::ceil(scaled)
                                                                : std::trunc(scaled);
  return places < 0 ? whole * unit : whole / unit;
}

template <Decimal::Rounding Rounding>
Value round_number(const Call& call) {
  const Value number = to_number(call[0], call.diagnostics());
  const auto places = static_cast<int>(call.size() > 1 ? std::clamp<std::int64_t>(call.integer(1), -100, 100) : 0);
  if (number.kind() == Value::Kind::real) {
    // The places fix the scale wherever they are the same for every row.
    const bool is_fixed =
        call.size() > 1 && call.node().arguments[1].sources == 0 && call.is_on(Rule::rounded_doubles_have_fixed_scale);
    return Value::real(round_real(number.as_real(), places, Rounding),
                       is_fixed ? std::clamp(places, 0, Value::any_scale) : real_scale(call));
  }
  const Decimal exact = to_decimal(number, call.diagnostics());
  const Decimal result = exact.rounded(std::min(places, exact.shown_scale()), Rounding);
  if (number.kind() == Value::Kind::integer && !number.is_unsigned() &&
      result.to_integer() != static_cast<std::int64_t>(result.to_integer()))
    not_modelled("rounding a BIGINT past its range");
  return number.kind() == Value::Kind::integer ? checked_integer(result.to_integer(), number.is_unsigned())
                                               : call.widened(Value::decimal(result));
}

Type bits_type(const Signature& call) {
  const auto is_bytes = [](const Node& argument) {
    return argument.type.is_text() && argument.type.charset() == Charset::binary && !argument.is_constant();
  };
  if (std::ranges::all_of(call.arguments, is_bytes)) not_modelled("bit operations on binary strings");
  return yields::unsigned_integer(call);
}

std::uint64_t bits_of(const Call& call, std::size_t index) {
  const bool is_bytes =
      call[index].kind() == Value::Kind::text && !call[index].has_number() && call[index].charset() == Charset::binary;
  if (is_bytes) not_modelled("bit operations on binary strings");
  return static_cast<std::uint64_t>(std::clamp<WideInteger>(
      integer_operand(call[index], call.diagnostics()), std::numeric_limits<std::int64_t>::min(), ~std::uint64_t{0}));
}

template <typename Operation>
Value bitwise(const Call& call) {
  return Value::unsigned_integer(Operation{}(bits_of(call, 0), bits_of(call, 1)));
}

template <bool Left>
Value shift(const Call& call) {
  const std::uint64_t by = bits_of(call, 1);
  return Value::unsigned_integer(by >= 64 ? 0 : Left ? bits_of(call, 0) << by : bits_of(call, 0) >> by);
}

/// NULL outside the function's domain.
template <double (*Mapping)(double)>
Value mathematical(const Call& call) {
  const double result = Mapping(call.real(0));
  return std::isnan(result) ? Value{} : checked_real(result);
}

template <double (*Mapping)(double)>
Value logarithm(const Call& call) {
  if (call.size() == 2 && call[0].is_null() != call[1].is_null())
    call.diagnostics().may_complain("LOG() of NULL and a number");
  if (std::ranges::any_of(call.values(), &Value::is_null)) return {};
  const double last = call.real(call.size() - 1);
  if (last <= 0 || (call.size() == 2 && (call.real(0) <= 0 || call.real(0) == 1))) {
    if (call.is_on(Rule::functions_warn_of_bad_arguments)) {
      call.diagnostics().complain(ErrorCode::invalid_logarithm, "Invalid argument for logarithm");
    } else {
      complain_of_division_by_zero(call);
    }
    return {};
  }
  return Value::real(call.size() == 2 ? Mapping(last) / Mapping(call.real(0)) : Mapping(last));
}

Type whole_quotient_type(const Signature& call) { return Type::integer(call[0].is_unsigned || call[1].is_unsigned); }

constexpr int digits_of_pi = 6;

using enum Passing;
using enum Nature;

constexpr auto numeric_table = std::to_array<Function>({
    {"+", 2, 2, arithmetic_type<false>, arithmetic<std::plus<>>, strict, pure, "nn"},
    {"-", 2, 2, arithmetic_type<false>, arithmetic<std::minus<>>, strict, pure, "nn"},
    {"*", 2, 2, arithmetic_type<true>, arithmetic<std::multiplies<>>, strict, pure, "nn"},
    {"/", 2, 2, quotient_type, divide, strict, pure, "nn"},
    {"div", 2, 2, whole_quotient_type, divide_whole, strict, pure, "nn"},
    {"mod", 2, 2, arithmetic_type<false>, remainder, strict, pure, "nn"},
    {"negate", 1, 1, same_number, negate},
    {"abs", 1, 1, same_number, absolute},
    {"sign", 1, 1, yields::integer, [](const Call& call) { return Value::integer(call.real(0) < 0 ? -1 : call.real(0) > 0 ? 1 : 0); }},
    {"round", 1, 2, rounded_type, round_number<Decimal::Rounding::half_away>, strict, pure, "nn"},
    {"truncate", 2, 2, rounded_type, round_number<Decimal::Rounding::towards_zero>, strict, pure, "nn"},
    {"floor", 1, 1, rounded_type, round_number<Decimal::Rounding::down>},
    {"ceil", 1, 1, rounded_type, round_number<Decimal::Rounding::up>},
    {"&", 2, 2, bits_type, bitwise<std::bit_and<>>, strict, pure, "nn"},
    {"|", 2, 2, bits_type, bitwise<std::bit_or<>>, strict, pure, "nn"},
    {"^", 2, 2, bits_type, bitwise<std::bit_xor<>>, strict, pure, "nn"},
    {"<<", 2, 2, yields::unsigned_integer, shift<true>, strict, pure, "nn"},
    {">>", 2, 2, yields::unsigned_integer, shift<false>, strict, pure, "nn"},
    {"~", 1, 1, yields::unsigned_integer, [](const Call& call) { return Value::unsigned_integer(~bits_of(call, 0)); }},
    {"bit_count", 1, 1, yields::integer, [](const Call& call) { return Value::integer(std::popcount(bits_of(call, 0))); }},
    {"pow", 2, 2, yields::real, [](const Call& call) { return checked_real(std::pow(call.real(0), call.real(1))); }, strict, pure, "nn"},
    {"atan", 1, 2, yields::real,
     [](const Call& call) { return Value::real(call.size() == 2 ? std::atan2(call.real(0), call.real(1)) : std::atan(call.real(0))); }, strict, pure, "nn"},
    {"pi", 0, 0, [](const Signature&) { return Type::real(digits_of_pi); }, [](const Call&) { return Value::real(std::numbers::pi, digits_of_pi); }},
    {"degrees", 1, 1, yields::real, [](const Call& call) { return checked_real(call.real(0) * (180 / std::numbers::pi)); }},
    {"radians", 1, 1, yields::real, [](const Call& call) { return checked_real(call.real(0) * (std::numbers::pi / 180)); }},
    {"sqrt", 1, 1, yields::real, mathematical<std::sqrt>},
    {"exp", 1, 1, yields::real, mathematical<std::exp>},
    {"sin", 1, 1, yields::real, mathematical<std::sin>},
    {"cos", 1, 1, yields::real, mathematical<std::cos>},
    {"tan", 1, 1, yields::real, mathematical<std::tan>},
    {"cot", 1, 1, yields::real, [](const Call& call) { return checked_real(1 / std::tan(call.real(0))); }},
{"asin", 1, 1, yields::real, mathematical<std::asin>},
    {"acos", 1, 1, yields::real, mathematical<std::acos>},
    {"ln", 1, 1, yields::real, logarithm<std::log>},
    {"log", 1, 2, yields::real, logarithm<std::log>, eager, pure, "nn"},
    {"log2", 1, 1, yields::real, logarithm<std::log2>},
    {"log10", 1, 1, yields::real, logarithm<std::log10>},
});

}  // namespace

std::span<const Function> numeric_functions() { return numeric_table; }

}  // namespace replsim
