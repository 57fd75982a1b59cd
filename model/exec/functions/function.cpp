#include "model/exec/functions/function.hpp"

#include <unordered_map>

#include "model/base/text.hpp"
#include "model/value/assign.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

using Registry = std::unordered_map<std::string_view, const Function*>;

constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"atan2", "atan"},           {"ceiling", "ceil"},         {"character_length", "char_length"},
    {"current_date", "curdate"}, {"current_time", "curtime"}, {"current_timestamp", "now"},
    {"dayofmonth", "day"},       {"ifnull", "coalesce"},      {"isnull", "is null"},
    {"lcase", "lower"},          {"localtime", "now"},        {"localtimestamp", "now"},
    {"mid", "substring"},        {"octet_length", "length"},  {"power", "pow"},
    {"schema", "database"},      {"session_user", "user"},    {"sha", "sha1"},
    {"substr", "substring"},     {"system_user", "user"},     {"ucase", "upper"},
});

Registry build_registry() {
  Registry registry;
  for (const auto family :
       {logic_functions(), numeric_functions(), string_functions(), pattern_functions(), encoding_functions(),
        date_functions(), date_format_functions(), json_functions(), session_functions(), waiting_functions()}) {
    for (const Function& function : family) registry.emplace(function.name, &function);
  }
  for (const auto& [synonym, name] : synonyms) registry.emplace(synonym, registry.at(name));
  return registry;
}

const Registry& registry() {
  static const Registry functions = build_registry();
  return functions;
}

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
  text.resize(type.kind == Type::Kind::fixed_text ? type.length : fits, '\0');
  return Value::text(text, type.rules);
}

Value cast_to_json(const Value& value) {
  if (value.kind() != Value::Kind::text) return Value::json(json::from_value(value));
  const std::optional<std::string> document = json::normalize(value.as_text());
  if (!document) fail(ErrorCode::invalid_json_argument, "Invalid JSON text in argument 1 to function cast_as_json");
  return Value::json(*document);
}

}  // namespace

const Function* find_function(std::string_view name) {
  const auto found = registry().find(name);
  return found == registry().end() ? nullptr : found->second;
}

std::string suggest_function(std::string_view name) {
  std::vector<std::string_view> names{"count", "group_concat"};
  for (const auto& entry : registry()) names.push_back(entry.first);
  std::ranges::sort(names);
  return suggest(name, names);
}

bool calls_unsafe_function(const sql::Mentions& mentions) {
  return std::ranges::any_of(mentions.functions, [](const ObjectName& name) {
    const Function* function = find_function(name.name);
    return function != nullptr && function->nature == Nature::unsafe;
  });
}

TextRules Signature::merged_rules() const {
  TextRules rules{context.settings().connection_collation(), Derivation::number};
  for (const Node& argument : arguments) {
    if (argument.type.has_collation() || argument.type.kind == Type::Kind::json)
      rules = merge(rules, argument.type.rules);
  }
  return rules;
}

std::optional<std::int64_t> Signature::constant(std::size_t index) const {
  if (index >= arguments.size()) return std::nullopt;
  const Node& argument = arguments[index];
  if (argument.calls("negate")) {
    const auto positive = Signature{argument.arguments, context}.constant(0);
    return positive ? std::optional(-*positive) : std::nullopt;
  }
  const auto* value = argument.as<Value>();
  if (value == nullptr || value->kind() != Value::Kind::integer) return std::nullopt;
  return static_cast<std::int64_t>(std::clamp<WideInteger>(value->as_integer(), -1'000'000'000, 1'000'000'000));
}

std::int64_t Call::integer(std::size_t index) const {
  constexpr WideInteger largest = std::numeric_limits<std::int64_t>::max();
  return static_cast<std::int64_t>(std::clamp(to_integer(values_[index], diagnostics()), -largest, largest));
}

Collation Call::operand_collation() const {
  return Signature{std::span(node_.arguments).first(2), context()}.merged_rules().collation;
}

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

namespace yields {

Type boolean(const Signature& /*call*/) { return Type::integer(false, 1); }
Type integer(const Signature& /*call*/) { return Type::integer(); }
Type unsigned_integer(const Signature& /*call*/) { return Type::integer(true, 20); }
Type real(const Signature& /*call*/) { return Type::real(); }

Type joined_text(const Signature& call) {
  std::uint64_t length = 0;
  for (const Node& argument : call.arguments) length += argument.type.text_length();
  const TextRules rules = call.merged_rules();
  return Type::text(rules, rules.collation == Collation::binary ? length * 4 : length);
}

Type part_of_first(const Signature& call) { return joined_text({call.arguments.first(1), call.context}); }
Type grown_first(const Signature& call) { return Type::text(part_of_first(call).rules, ~0U); }
Type short_text(const Signature& call) { return Type::text(call.context.literal_rules(), 128); }
Type long_text(const Signature& call) { return Type::text(call.context.literal_rules(), ~0U); }
Type bytes(const Signature& /*call*/) { return Type::text({Collation::binary, Derivation::literal}, ~0U); }
Type json(const Signature& /*call*/) { return Type::json(); }
Type date(const Signature& /*call*/) { return Type::temporal(Type::Kind::date); }

}  // namespace yields
}  // namespace replsim
