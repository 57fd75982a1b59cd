#include "model/exec/functions/function.hpp"

#include <unordered_map>

#include "model/base/text.hpp"
#include "model/exec/plan_assumptions.hpp"
#include "model/policy/rules.hpp"
#include "model/value/json.hpp"

namespace replsim {
namespace {

using Registry = std::unordered_map<std::string_view, const Function*>;

constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"asbinary", "st_asbinary"},
    {"astext", "st_astext"},
    {"atan2", "atan"},
    {"ceiling", "ceil"},
    {"character_length", "char_length"},
    {"current_date", "curdate"},
    {"current_time", "curtime"},
    {"current_timestamp", "now"},
    {"dayofmonth", "day"},
    {"geomfromtext", "st_geomfromtext"},
    {"geomfromwkb", "st_geomfromwkb"},
    {"ifnull", "coalesce"},
    {"isnull", "is null"},
    {"json_merge", "json_merge_preserve"},
    {"lcase", "lower"},
    {"localtime", "now"},
    {"localtimestamp", "now"},
    {"mid", "substring"},
    {"octet_length", "length"},
    {"power", "pow"},
    {"schema", "database"},
    {"session_user", "user"},
    {"sha", "sha1"},
    {"st_aswkb", "st_asbinary"},
    {"st_aswkt", "st_astext"},
    {"st_geometryfromtext", "st_geomfromtext"},
    {"st_geometryfromwkb", "st_geomfromwkb"},
    {"st_linestringfromtext", "st_linefromtext"},
    {"st_polygonfromtext", "st_polyfromtext"},
    {"substr", "substring"},
    {"system_user", "user"},
    {"ucase", "upper"},
});

Registry build_registry() {
  Registry registry;
  for (const auto family :
       {logic_functions(), numeric_functions(), string_functions(), list_functions(), pattern_functions(),
        regexp_functions(), encoding_functions(), address_functions(), date_functions(), date_format_functions(),
        json_functions(), spatial_functions(), session_functions(), waiting_functions()}) {
    for (const Function& function : family) registry.emplace(function.name, &function);
  }
  for (const auto& [synonym, name] : synonyms) registry.emplace(synonym, registry.at(name));
  return registry;
}

const Registry& registry() {
  static const Registry functions = build_registry();
  return functions;
}

}  // namespace

const Function* find_function(std::string_view name) {
  const auto found = registry().find(name);
  return found == registry().end() ? nullptr : found->second;
}

const Function* find_function(std::string_view name, const Policy& policy) {
  return sql::is_operator(name) || policy.function(name) != nullptr ? find_function(name) : nullptr;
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

bool is_pure(const sql::StoredExpr& expression) {
  const sql::Mentions& mentions = *expression.mentions;
  return mentions.tables.empty() && mentions.variables.empty() && mentions.sequences.empty() &&
         std::ranges::all_of(mentions.functions, [](const ObjectName& name) {
           const Function* function = find_function(name.name);
           return function == nullptr || function->nature == Nature::pure;
         });
}

namespace {

/// Whether it is a literal with a character that the character set lacks.
bool is_unconvertible(const Node& argument, Charset charset, const Context& context) {
  if (!argument.type.is_text() || argument.type.rules.derivation != Derivation::literal ||
      argument.type.charset() == charset || argument.type.charset() == Charset::binary || charset == Charset::binary)
    return false;
  const auto* slot = argument.as<Node::Slot>();
  if (slot != nullptr && context.assumptions != nullptr && context.assumptions->assume_ascii(slot->index)) return false;
  const Value* value = argument.constant_value(context);
  return value != nullptr && value->kind() == Value::Kind::text &&
         restrict_to(value->as_text(), charset) != value->as_text();
}

}  // namespace

TextRules Signature::merged_rules() const {
  TextRules rules{context.settings().connection_collation(), Derivation::number};
  for (const Node& argument : arguments) {
    if (argument.type.has_collation() || argument.type.kind == Type::Kind::json)
      rules = merge(rules, argument.type.rules);
  }
  // A constant is converted to the character set of a COLLATE clause, but a column only to a wider one.
  const auto clashes = [&](const Node& argument) {
    if (!argument.type.has_collation() || argument.type.charset() == charset_of(rules.collation)) return false;
    if (argument.type.rules.derivation == Derivation::explicit_clause)
      return context.server.policy.is_on(Rule::explicit_collations_must_agree);
    return argument.sources != 0 && argument.type.charset() > Charset::ascii && rules.collation != Collation::binary &&
           !is_unicode(charset_of(rules.collation));
  };
  const auto loses_characters = [&](const Node& argument) {
    return is_unconvertible(argument, charset_of(rules.collation), context);
  };
  if ((rules.derivation == Derivation::explicit_clause && std::ranges::any_of(arguments, clashes)) ||
      std::ranges::any_of(arguments, loses_characters))
    fail(arguments.size() == 2   ? ErrorCode::illegal_collation_mix
         : arguments.size() == 3 ? ErrorCode::illegal_mix_of_three_collations
                                 : ErrorCode::illegal_collation_mix_in_union,
         "Illegal mix of collations");
  return rules;
}

std::optional<std::int64_t> Signature::constant(std::size_t index) const {
  if (index >= arguments.size()) return std::nullopt;
  const Node& argument = arguments[index];
  if (argument.calls("negate")) {
    const auto positive = Signature{argument.arguments, context}.constant(0);
    return positive ? std::optional(-*positive) : std::nullopt;
  }
  const Value* value = argument.constant_value(context);
  if (value == nullptr || value->kind() != Value::Kind::integer) return std::nullopt;
  return static_cast<std::int64_t>(std::clamp<WideInteger>(value->as_integer(), -1'000'000'000, 1'000'000'000));
}

std::int64_t Call::integer(std::size_t index) const {
  constexpr WideInteger largest = std::numeric_limits<std::int64_t>::max();
  return static_cast<std::int64_t>(std::clamp(integer_operand(values_[index], diagnostics()), -largest, largest));
}

bool Call::fits_packet(std::size_t bytes) const {
  const auto most = context().settings().as<std::size_t>(Variable::max_allowed_packet);
  if (bytes <= most) {
    limit_value_size(bytes);
    return true;
  }
  diagnostics().complain(ErrorCode::packet_overflow,
                         fmt::format("Result of {}() was larger than max_allowed_packet ({}) - truncated",
                                     node_.as<Node::BuiltIn>()->function->name, most));
  return false;
}

int Call::compare_values(const Value& a, const Value& b) const {
  const auto may_be_time = [this](const Value& json, const Value& other) {
    if (json.kind() != Value::Kind::json || !json.as_text().starts_with('"')) return false;
    const std::string text = json::unquote(json.as_text());
    return other.is_date() || other.kind() == Value::Kind::time ||
           (context().server.has_put_time_in_json && text.find_first_of("-:") != std::string::npos &&
            text.find_first_not_of("0123456789-:. ") == std::string::npos);
  };
  if (may_be_time(a, b) || may_be_time(b, a))
    not_modelled("a comparison with a JSON value that may be a date or time, or a string", {},
                 "unquote it, as ->> does");
  return compare(a, b, conversion());
}

void note_json_members(std::span<const Value> members, const Context& context) {
  context.server.has_put_time_in_json |=
      !context.server.policy.is_on(Rule::json_is_text) &&
      std::ranges::any_of(members, [](const Value& one) { return one.is_date() || one.kind() == Value::Kind::time; });
}

Collation Call::operand_collation() const {
  return Signature{std::span(node_.arguments).first(2), context()}.merged_rules().collation;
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
