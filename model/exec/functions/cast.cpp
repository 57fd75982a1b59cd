// CAST and CONVERT.

#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"
#include "model/value/assign.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

Value cast_to_integer(const Value& value, const Type& type, Diagnostics& diagnostics) {
  const Value source = value.kind() == Value::Kind::json ? json::to_scalar(value.as_text()) : value;
  const bool wraps = source.kind() == Value::Kind::integer || source.kind() == Value::Kind::text;
  if (type.is_unsigned && !wraps && to_real(source, diagnostics) < 0)
    not_modelled("a cast of a negative fraction to UNSIGNED");
  const WideInteger largest = wraps ? WideInteger{~std::uint64_t{0}} : type.largest();
  const auto bits = static_cast<std::uint64_t>(
      std::clamp<WideInteger>(integer_operand(source, diagnostics), std::numeric_limits<std::int64_t>::min(), largest));
  return type.is_unsigned ? Value::unsigned_integer(bits) : Value::integer(static_cast<std::int64_t>(bits));
}

Value cast_to_text(const Value& value, const Type& type, const Context& context) {
  Diagnostics& diagnostics = context.diagnostics();
  if (value.kind() == Value::Kind::text && value.charset() == Charset::binary &&
      !decode(value.as_text(), type.charset())) {
    diagnostics.may_complain("bytes that are not valid in the character set that they are converted to");
    return {};
  }
  std::string text = to_text(value, type.charset());
  const std::size_t fits = character_offset(text, type.length, type.charset());
  if (value.kind() == Value::Kind::text && value.charset() != Charset::binary && type.charset() != Charset::binary &&
      text != value.as_text())
    diagnostics.may_complain("a conversion that loses characters");
  if (fits < text.size() &&
      (value.kind() != Value::Kind::text || context.server.policy.is_on(Rule::functions_warn_of_bad_arguments)))
    diagnostics.complain(ErrorCode::wrong_value,
                         fmt::format("Truncated incorrect CHAR({}) value: '{}'", type.length, text));
  const std::size_t size = type.kind == Type::Kind::fixed_text ? type.length : fits;
  limit_value_size(size);
  text.resize(size, '\0');
  return Value::text(text, type.rules);
}

/// Text that spells a time, or a number with fewer digits than any date.
bool is_read_variously_as_date(const Value& value) {
  constexpr double least_date = 101;
  if (value.kind() == Value::Kind::text) return looks_like_time(value);
  Diagnostics unheard;
  return Type::of(value).is_number() && std::abs(to_real(value, unheard)) < least_date;
}

Value cast_to_json(const Value& value) {
  if (value.kind() != Value::Kind::text) return Value::json(json::from_value(value));
  if (value.charset() == Charset::binary) not_modelled("a binary string as JSON");
  const std::optional<std::string> document = json::normalize(value.as_text());
  if (!document) fail(ErrorCode::invalid_json_argument, "Invalid JSON text in argument 1 to function cast_as_json");
  return Value::json(*document);
}

}  // namespace

Value cast(const Value& value, const Type& type, const Context& context) {
  const Conversion conversion = context.conversion();
  if (value.is_null()) return value;
  if (value.flavor() == Value::Flavor::silent && type.kind == Type::Kind::integer)
    return cast_to_integer(value.with_rules(value.rules()), type, conversion.diagnostics);
  if (type.kind == Type::Kind::integer) return cast_to_integer(value, type, conversion.diagnostics);
  if (type.is_text()) return cast_to_text(value, type, context);
  if (type.kind == Type::Kind::json) {
    note_json_members({&value, 1}, context);
    return cast_to_json(value);
  }
  if (type.kind == Type::Kind::decimal && value.kind() == Value::Kind::text &&
      !number_prefix(value.as_text()).is_whole_text)
    conversion.diagnostics.may_complain("a cast to DECIMAL of text that is no number");
  if (type.has_date() && is_read_variously_as_date(value))
    not_modelled(fmt::format("a cast of {} to a date", value.to_literal()));
  const Value converted = type.kind == Type::Kind::decimal ? Value::decimal(to_decimal(value, conversion.diagnostics))
                          : type.kind == Type::Kind::time  ? to_time(value, conversion)
                          : type.has_date()                ? to_datetime(value, conversion)
                                                           : to_number(value, conversion.diagnostics);
  if (type.kind == Type::Kind::date && !converted.is_null()) return Value::date(converted.as_datetime());
  return assign(converted, type, "CAST", conversion);
}

}  // namespace replsim
