// CAST and CONVERT.

#include "model/exec/functions/function.hpp"
#include "model/value/assign.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

Value cast_to_integer(const Value& value, const Type& type, Diagnostics& diagnostics) {
  const Value source = value.kind() == Value::Kind::json ? json::to_scalar(value.as_text()) : value;
  const bool wraps = source.kind() == Value::Kind::integer || source.kind() == Value::Kind::text;
  const WideInteger largest = wraps ? WideInteger{~std::uint64_t{0}} : type.largest();
  const auto bits = static_cast<std::uint64_t>(
      std::clamp<WideInteger>(to_integer(source, diagnostics), std::numeric_limits<std::int64_t>::min(), largest));
  return type.is_unsigned ? Value::unsigned_integer(bits) : Value::integer(static_cast<std::int64_t>(bits));
}

Value cast_to_text(const Value& value, const Type& type, Diagnostics& diagnostics) {
  if (value.kind() == Value::Kind::text && value.charset() == Charset::binary &&
      !decode(value.as_text(), type.charset()))
    return {};
  std::string text = to_text(value, type.charset());
  const std::size_t fits = character_offset(text, type.length, type.charset());
  if (fits < text.size())
    diagnostics.complain(ErrorCode::wrong_value,
                         fmt::format("Truncated incorrect CHAR({}) value: '{}'", type.length, text));
  const std::size_t size = type.kind == Type::Kind::fixed_text ? type.length : fits;
  limit_value_size(size);
  text.resize(size, '\0');
  return Value::text(text, type.rules);
}

Value cast_to_json(const Value& value) {
  if (value.kind() != Value::Kind::text) return Value::json(json::from_value(value));
  const std::optional<std::string> document = json::normalize(value.as_text());
  if (!document) fail(ErrorCode::invalid_json_argument, "Invalid JSON text in argument 1 to function cast_as_json");
  return Value::json(*document);
}

}  // namespace

Value cast(const Value& value, const Type& type, const Conversion& conversion) {
  if (value.is_null()) return value;
  if (type.kind == Type::Kind::integer) return cast_to_integer(value, type, conversion.diagnostics);
  if (type.is_text()) return cast_to_text(value, type, conversion.diagnostics);
  if (type.kind == Type::Kind::json) return cast_to_json(value);
  const Value converted = type.kind == Type::Kind::decimal ? Value::decimal(to_decimal(value, conversion.diagnostics))
                          : type.kind == Type::Kind::time  ? to_time(value, conversion)
                          : type.has_date()                ? to_datetime(value, conversion)
                                                           : to_number(value, conversion.diagnostics);
  return assign(converted, type, "CAST", conversion);
}

}  // namespace replsim
