#include "model/value/type.hpp"

#include <fmt/core.h>

#include "model/base/text.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;

constexpr std::uint32_t longest_varchar = 16383;
constexpr std::uint32_t medium_text_bytes = (1U << 24U) - 1;

std::string_view size_prefix(std::uint32_t bytes) {
  return bytes < 256 ? "tiny" : bytes < 65536 ? "" : bytes <= medium_text_bytes ? "medium" : "long";
}

std::string list_members(const Type& type) {
  std::vector<std::string> quoted;
  for (const std::string& member : type.members) quoted.push_back(quote_string(member));
  return join(quoted, ",");
}

std::string number_name(const Type& type) {
  if (type.kind == Kind::decimal) return fmt::format("decimal({},{})", type.length, type.scale);
  if (type.is_floating()) {
    const std::string name = type.kind == Kind::single ? "float" : "double";
    return type.scale == Value::any_scale ? name : fmt::format("{}({},{})", name, type.length, type.scale);
  }
  const std::string name = type.bytes == 1   ? "tinyint"
                           : type.bytes == 2 ? "smallint"
                           : type.bytes == 3 ? "mediumint"
                           : type.bytes == 4 ? "int"
                                             : "bigint";
  return type.zerofill ? fmt::format("{}({})", name, type.length) : name;
}

Type common_number(const Type& a, const Type& b) {
  if (a.is_floating() || b.is_floating()) return Type::real(std::max(a.scale, b.scale));
  const int digits = std::max(a.integer_digits(), b.integer_digits());
  const bool needs_both_ranges = a.is_unsigned != b.is_unsigned && (a.is_unsigned ? a : b).bytes == 8;
  if (a.is_integral() && b.is_integral() && !needs_both_ranges) {
    Type type = Type::integer(a.is_unsigned && b.is_unsigned, static_cast<std::uint32_t>(digits));
    if (a.is_unsigned == b.is_unsigned && a.kind == Kind::integer && b.kind == Kind::integer)
      type.bytes = std::max(a.bytes, b.bytes);
    return type;
  }
  const int scale = std::max(a.scale, b.scale);
  return Type::decimal(digits + scale, scale);
}

TextRules rules_as_text(const Type& type) {
  const bool own = type.has_collation() || type.kind == Kind::json;
  return own ? type.rules : TextRules{Collation::utf8mb4_0900_ai_ci, Derivation::number};
}

}  // namespace

Type Type::integer(bool is_unsigned, std::uint32_t digits) {
  constexpr std::uint32_t digits_that_fit_int = 8;
  return {.kind = Kind::integer,
          .bytes = static_cast<std::uint8_t>(digits <= digits_that_fit_int ? 4 : 8),
          .is_unsigned = is_unsigned,
          .length = digits};
}

Type Type::decimal(int precision, int scale) {
  scale = std::min(scale, Decimal::max_scale);
  return {.kind = Kind::decimal,
          .scale = static_cast<std::uint8_t>(scale),
          .length = static_cast<std::uint32_t>(std::clamp(precision, std::max(scale, 1), Decimal::max_precision))};
}

Type Type::text(TextRules rules, std::uint64_t characters) {
  if (characters <= longest_varchar)
    return {.kind = Kind::varying_text, .rules = rules, .length = static_cast<std::uint32_t>(characters)};
  return {
      .kind = Kind::long_text, .rules = rules, .length = characters <= medium_text_bytes / 4 ? medium_text_bytes : ~0U};
}

Type Type::of(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::integer: {
      std::uint32_t digits = 1;
      const WideInteger number = value.as_integer();
      for (auto rest = static_cast<std::uint64_t>(number < 0 ? -number : number); rest >= 10; rest /= 10) ++digits;
      return integer(value.is_unsigned(), digits);
    }
    case Value::Kind::decimal:
      return decimal(std::max(value.as_decimal().integer_digits(), 1) + value.scale(), value.scale());
    case Value::Kind::real: return real();
    case Value::Kind::text: return text(value.rules(), character_count(value.as_text(), value.charset()));
    case Value::Kind::date: return temporal(Kind::date);
    case Value::Kind::datetime: return temporal(Kind::datetime, value.scale());
    case Value::Kind::time: return temporal(Kind::time, value.scale());
    case Value::Kind::json: return json();
    case Value::Kind::null: break;
  }
  return {};
}

std::uint64_t Type::text_length() const {
  const std::uint64_t fraction = scale == 0 ? 0 : scale + 1U;
  if (is_floating()) return 23;
  if (is_exact()) return std::uint64_t{length} + (is_unsigned ? 0 : 1) + (scale == 0 ? 0 : 1);
  if (kind == Kind::date || kind == Kind::time) return 10 + fraction;
  if (has_date()) return 19 + fraction;
  return kind == Kind::json ? ~0U : length;
}

bool Type::is_sorted_whole() const {
  constexpr std::uint64_t max_sort_length = 1024;
  return kind != Kind::json && (!is_text() || max_bytes() <= max_sort_length);
}

std::uint64_t Type::max_bytes() const {
  return kind == Kind::long_text ? length : std::uint64_t{length} * max_bytes_per_character(charset());
}

std::uint64_t Type::packed_bytes() const {
  constexpr std::uint64_t pointer_bytes = 8;
  const auto digit_bytes = [](std::uint64_t digits) { return digits / 9 * 4 + (digits % 9 + 1) / 2; };
  const std::uint64_t fraction = (scale + 1U) / 2;
  switch (kind) {
    case Kind::null: return 0;
    case Kind::integer: return bytes;
    case Kind::year: return 1;
    case Kind::bit: return (length + 7) / 8;
    case Kind::decimal: return digit_bytes(length - scale) + digit_bytes(scale);
    case Kind::single: return 4;
    case Kind::real: return 8;
    case Kind::date: return 3;
    case Kind::time: return 3 + fraction;
    case Kind::datetime: return 5 + fraction;
    case Kind::timestamp: return 4 + fraction;
    case Kind::fixed_text: return max_bytes();
    case Kind::varying_text: return max_bytes() + (max_bytes() < 256 ? 1 : 2);
    case Kind::long_text: return pointer_bytes + (std::bit_width(length) + 7U) / 8;
    case Kind::enumeration: return members.size() < 256 ? 1 : 2;
    case Kind::set: return members.size() > 32 ? 8 : (members.size() + 7) / 8;
    case Kind::json: break;
  }
  return pointer_bytes + 4;
}

WideInteger Type::smallest() const { return is_unsigned ? 0 : -largest() - 1; }
WideInteger Type::largest() const { return (WideInteger{1} << (bytes * 8 - (is_unsigned ? 0 : 1))) - 1; }

std::string Type::to_string() const {
  if (is_spatial()) return std::string(geometry_names[static_cast<std::size_t>(geometry)]);
  const bool binary = rules.collation == Collation::binary;
  const std::string fraction = scale == 0 ? "" : fmt::format("({})", scale);
  switch (kind) {
    case Kind::null: return "binary(0)";
    case Kind::year: return "year";
    case Kind::bit: return fmt::format("bit({})", length);
    case Kind::date: return "date";
    case Kind::time: return "time" + fraction;
    case Kind::datetime: return "datetime" + fraction;
    case Kind::timestamp: return "timestamp" + fraction;
    case Kind::fixed_text: return fmt::format("{}({})", binary ? "binary" : "char", length);
    case Kind::varying_text: return fmt::format("{}({})", binary ? "varbinary" : "varchar", length);
    case Kind::long_text: return fmt::format("{}{}", size_prefix(length), binary ? "blob" : "text");
    case Kind::enumeration: return fmt::format("enum({})", list_members(*this));
    case Kind::set: return fmt::format("set({})", list_members(*this));
    case Kind::json: return "json";
    default: return number_name(*this) + (is_unsigned ? " unsigned" : "") + (zerofill ? " zerofill" : "");
  }
}

bool Type::operator==(const Type& other) const {
  return kind == other.kind && bytes == other.bytes && scale == other.scale && is_unsigned == other.is_unsigned &&
         zerofill == other.zerofill && geometry == other.geometry && rules.collation == other.rules.collation &&
         (length == other.length || (kind == Kind::integer && !zerofill)) && std::ranges::equal(members, other.members);
}

Type common_type(const Type& a, const Type& b) {
  if (a.kind == Kind::null) return b;
  if (b.kind == Kind::null || (a == b && !a.has_collation() && a.kind != Kind::integer)) return a;
  if (a.is_spatial() && b.is_spatial()) return Type::spatial();
  if (a.is_number() && b.is_number()) return common_number(a, b);
  if (a.is_temporal() && b.is_temporal())
    return Type::temporal(a.kind == b.kind ? a.kind : Kind::datetime, std::max(a.scale, b.scale));
  return Type::text(merge(rules_as_text(a), rules_as_text(b)), std::max(a.text_length(), b.text_length()));
}

Value zero_value(const Type& type) {
  switch (type.kind) {
    case Kind::null: return {};
    case Kind::integer:
      return type.is_unsigned ? Value::unsigned_integer(0, type.zerofill ? static_cast<int>(type.length) : 0)
                              : Value::integer(0);
    case Kind::year: return Value::unsigned_integer(0, 4);
    case Kind::bit: return Value::bits(std::string((type.length + 7) / 8, '\0'));
    case Kind::decimal: return Value::decimal(Decimal().rounded(type.scale));
    case Kind::single: return Value::single(0, type.scale);
    case Kind::real: return Value::real(0, type.scale);
    case Kind::date: return Value::date({});
    case Kind::time: return Value::time(0, type.scale);
    case Kind::datetime:
    case Kind::timestamp: return Value::datetime({}, type.scale);
    case Kind::enumeration: return Value::member(type.members[0], 1, type.rules.collation);
    case Kind::set: return Value::member("", 0, type.rules.collation);
    case Kind::json: return Value::json("null");
    default:
      return Value::text(
          std::string(type.kind == Kind::fixed_text && type.charset() == Charset::binary ? type.length : 0, '\0'),
          type.rules);
  }
}

}  // namespace replsim
