#include "model/exec/resolve_type.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;

void check_size(std::uint32_t size, std::uint32_t most, ErrorCode code) {
  if (size > most) fail(code, "Size {} is too big for this type (max = {})", size, most);
}

Type integer_type(const sql::TypeSpec& spec) {
  const std::uint8_t bytes = spec.name == "tinyint"     ? 1
                             : spec.name == "smallint"  ? 2
                             : spec.name == "mediumint" ? 3
                             : spec.name == "int"       ? 4
                                                        : 8;
  Type type{.kind = Kind::integer, .bytes = bytes, .is_unsigned = spec.is_unsigned, .zerofill = spec.zerofill};
  const auto digits = static_cast<std::uint32_t>(fmt::format("{}", type.largest()).size());
  type.display_width = static_cast<std::uint8_t>(std::min(spec.length.value_or(0), 255U));
  type.length = spec.zerofill ? std::min(spec.length.value_or(digits), 255U) : digits;
  return type;
}

Type fractional_type(const sql::TypeSpec& spec) {
  constexpr std::uint32_t bits_of_float = 24;
  constexpr std::uint32_t widest_display = 255;
  if (spec.zerofill) not_modelled("ZEROFILL on a type with a fraction", spec.source);
  const bool exact = spec.name == "decimal";
  const std::uint32_t precision = spec.length.value_or(0) == 0 ? 10 : *spec.length;
  const std::uint32_t scale = spec.scale.value_or(0);
  check_size(scale, Decimal::max_scale, ErrorCode::scale_too_big);
  if (exact) check_size(precision, Decimal::max_precision, ErrorCode::precision_too_big);
  if (!exact && spec.scale) check_size(precision, widest_display, ErrorCode::display_width_too_big);
  if (scale > precision)
    fail(ErrorCode::scale_above_precision, "For float(M,D), double(M,D) or decimal(M,D), M must be >= D");
  Type type = exact ? Type::decimal(static_cast<int>(precision), static_cast<int>(scale)) : Type::real();
  if (spec.name == "float" && (spec.scale || precision <= bits_of_float)) type.kind = Kind::single;
  if (!exact && spec.scale) {
    type.length = precision;
    type.scale = static_cast<std::uint8_t>(scale);
  }
  type.is_unsigned = spec.is_unsigned;
  return type;
}

Type member_type(const sql::TypeSpec& spec, TextRules rules) {
  constexpr std::size_t largest_set = 64;
  Type type{.kind = spec.name == "enum" ? Kind::enumeration : Kind::set, .rules = rules};
  if (type.kind == Kind::set && spec.members.size() > largest_set)
    throw Refusal("a SET has at most 64 members", spec.source);
  std::vector<std::string> members;
  for (const std::string& member : spec.members) {
    members.emplace_back(trim_trailing_spaces(member));
    const auto size = static_cast<std::uint32_t>(member.size());
    type.length = type.kind == Kind::set ? type.length + size + 1 : std::max(type.length, size);
  }
  type.members = SharedArray<std::string>::moved_from(members);
  return type;
}

std::uint32_t long_text_bytes(const sql::TypeSpec& spec, Charset charset) {
  const std::uint64_t wanted = spec.name.starts_with("tiny")     ? 1
                               : spec.name.starts_with("medium") ? 1U << 16U
                               : spec.name.starts_with("long")   ? 1U << 24U
                               : spec.length ? std::uint64_t{*spec.length} * max_bytes_per_character(charset)
                                             : 1U << 8U;
  return long_text_holding(wanted);
}

Type string_type(const Context& context, const sql::TypeSpec& spec, Collation default_collation) {
  const bool binary = spec.name.ends_with("binary") || spec.name.ends_with("blob");
  Collation collation =
      binary ? Collation::binary
             : resolve_collation(context, {spec.charset, spec.collation}, default_collation, spec.source);
  if (spec.binary_collation) collation = binary_collation(charset_of(collation));
  const TextRules rules{collation, Derivation::column};
  if (!spec.members.empty()) return member_type(spec, rules);
  if (spec.name.ends_with("text") || spec.name.ends_with("blob")) {
    return {.kind = Kind::long_text, .rules = rules, .length = long_text_bytes(spec, charset_of(collation))};
  }
  const bool varying = spec.name.starts_with("var");
  check_size(spec.length.value_or(1), varying ? 65535 / max_bytes_per_character(charset_of(collation)) : 255,
             ErrorCode::column_too_long);
  return {.kind = varying ? Kind::varying_text : Kind::fixed_text, .rules = rules, .length = spec.length.value_or(1)};
}

/// Under either name of utf8mb3. MariaDB lists its newest collations without a character set.
bool has_collation(const Inventory& inventory, std::string_view name) {
  const std::string_view rest = name.substr(std::min(name.find('_'), name.size()));
  const auto has = [&inventory](std::string_view one) {
    return inventory.find(Inventory::Section::collations, one) != nullptr;
  };
  const bool is_mb3 = is_one_of(name.substr(0, name.size() - rest.size()), {"utf8", "utf8mb3"});
  return has(name) || (!rest.empty() && has(rest.substr(1))) ||
         (is_mb3 && (has(fmt::format("utf8{}", rest)) || has(fmt::format("utf8mb3{}", rest))));
}

bool has_charset(const Inventory& inventory, std::string_view name) {
  return is_one_of(name, {"utf8", "utf8mb3"}) ||
         std::ranges::any_of(inventory.entries(Inventory::Section::collations),
                             [name](const Inventory::Entry& one) { return same_word(one.kind, name); });
}

/// A name that no release has is left to be refused, as a slip.
bool is_only_in_others(const Policy& policy, std::string_view name, bool (*has)(const Inventory&, std::string_view)) {
  return !has(policy.inventory(), name) &&
         std::ranges::any_of(Inventory::all(), [&](const Inventory* other) { return has(*other, name); });
}

}  // namespace

void check_has_collation(const Policy& policy, std::string_view name) {
  const bool is_unicode_9 = lower(name).find("_0900_") != std::string::npos;
  if (is_unicode_9 ? !policy.is_on(Rule::unicode_9_collations) : is_only_in_others(policy, name, has_collation))
    fail(ErrorCode::unknown_collation, "Unknown collation: '{}'", name);
}

void check_has_charset(const Policy& policy, std::string_view name) {
  if (is_only_in_others(policy, name, has_charset))
    fail(ErrorCode::unknown_charset, "Unknown character set: '{}'", name);
}

Collation resolve_collation(const Context& context, const sql::CharsetSpec& spec, Collation otherwise,
                            std::string_view near) {
  if (!spec.charset.empty()) check_has_charset(context.server.policy, spec.charset);
  if (spec.collation.empty())
    return spec.charset.empty() ? otherwise
                                : context.settings().default_collation_of(charset_named(spec.charset, near));
  check_has_collation(context.server.policy, spec.collation);
  const Collation collation = collation_named(spec.collation, near);
  if (!spec.charset.empty() && charset_named(spec.charset, near) != charset_of(collation)) {
    fail(ErrorCode::collation_mismatch, "COLLATION '{}' is not valid for CHARACTER SET '{}'", spec.collation,
         spec.charset);
  }
  return collation;
}

Type resolve_type(const Context& context, const sql::TypeSpec& spec, Collation default_collation) {
  const std::string& name = spec.name;
  if (const auto held = index_of_word(name, geometry_names)) return Type::spatial(static_cast<GeometryKind>(*held));
  if (name.ends_with("int")) return integer_type(spec);
  if (is_one_of(name, {"decimal", "float", "double"})) return fractional_type(spec);
  if (name == "year") return {.kind = Kind::year, .bytes = 2, .is_unsigned = true, .length = 4};
  if (name == "date") return Type::temporal(Kind::date);
  if (name == "json") return Type::json();
  if (name == "bit") {
    if (spec.length == 0U || spec.length > 64U) throw Refusal("a BIT has from 1 to 64 bits", spec.source);
    return {.kind = Kind::bit, .bytes = 8, .is_unsigned = true, .length = spec.length.value_or(1)};
  }
  if (!is_one_of(name, {"time", "datetime", "timestamp"})) return string_type(context, spec, default_collation);
  check_size(spec.length.value_or(0), max_fraction_digits, ErrorCode::precision_too_big);
  return Type::temporal(name == "time"       ? Kind::time
                        : name == "datetime" ? Kind::datetime
                                             : Kind::timestamp,
                        static_cast<int>(spec.length.value_or(0)));
}

std::uint32_t long_text_holding(std::uint64_t wanted) {
  for (const std::uint32_t size : {0xFFU, 0xFFFFU, 0xFFFFFFU}) {
    if (wanted <= size) return size;
  }
  return ~0U;
}

}  // namespace replsim
