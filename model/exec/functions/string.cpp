// Cutting, joining and searching strings.

#include <utility>

#include "model/base/limits.hpp"
#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/resolve_type.hpp"

namespace replsim {
namespace {

Charset charset_of_argument(const Value& value) {
  return value.kind() == Value::Kind::text ? value.charset() : Charset::utf8mb4;
}

std::int64_t length_of(std::string_view text, Charset charset) {
  return static_cast<std::int64_t>(character_count(text, charset));
}

/// `count` characters from the zero-based `start`. Neither is negative.
std::string_view slice(std::string_view text, std::int64_t start, std::int64_t count, Charset charset) {
  text.remove_prefix(character_offset(text, static_cast<std::size_t>(start), charset));
  return text.substr(0, character_offset(text, static_cast<std::size_t>(count), charset));
}

constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();

std::string repeated(std::string_view text, std::int64_t times) {
  std::string result;
  for (std::int64_t i = 0; i < times && !text.empty(); ++i) result += text;
  return result;
}

/// A count of characters or repeats, cut to where it is past any max_allowed_packet.
std::size_t bounded(std::int64_t count) {
  return static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, std::int64_t{1} << 31));
}

Value repeat(const Call& call, std::string_view text, std::int64_t times) {
  return call.fits_packet(bounded(times) * text.size()) ? call.result(repeated(text, times)) : Value{};
}

Value concat(const Call& call) {
  std::string text;
  for (std::size_t at = 0; at < call.size(); ++at) {
    text += call.text(at);
    if (!call.fits_packet(text.size())) return {};
  }
  return call.result(text);
}

Value concat_with_separator(const Call& call) {
  if (call[0].is_null()) return {};
  const std::string separator = call.text(0);
  std::string text;
  bool is_first = true;
  for (std::size_t at = 1; at < call.size(); ++at) {
    if (call[at].is_null()) continue;
    if (!std::exchange(is_first, false)) text += separator;
    text += call.text(at);
    if (!call.fits_packet(text.size())) return {};
  }
  return call.result(text);
}

Value substring(const Call& call) {
  const std::string text = call.text(0);
  const std::int64_t position = call.integer(1);
  const std::int64_t start = position < 0 ? length_of(text, call.type().charset()) + position : position - 1;
  const std::int64_t count = call.size() > 2 ? call.integer(2) : all;
  return call.result(start < 0 || count < 0 ? "" : slice(text, start, count, call.type().charset()));
}

Value left(const Call& call) {
  return call.result(slice(call.text(0), 0, std::max<std::int64_t>(call.integer(1), 0), call.type().charset()));
}

Value right(const Call& call) {
  const std::string text = call.text(0);
  const std::int64_t length = length_of(text, call.type().charset());
  return call.result(
      slice(text, length - std::clamp<std::int64_t>(call.integer(1), 0, length), all, call.type().charset()));
}

Value substring_index(const Call& call) {
  const std::string text = call.text(0);
  const std::string delimiter = call.text(1);
  const std::int64_t count = call.integer(2);
  if (count == 0 || delimiter.empty()) return call.result("");
  std::vector<std::size_t> places;
  for (std::size_t at = text.find(delimiter); at != std::string::npos; at = text.find(delimiter, at + delimiter.size()))
    places.push_back(at);
  const auto wanted = static_cast<std::size_t>(std::abs(count));
  if (wanted > places.size()) return call.result(text);
  return call.result(count > 0 ? text.substr(0, places[wanted - 1])
                               : text.substr(places[places.size() - wanted] + delimiter.size()));
}

Value trimmed(const Call& call, std::string_view unwanted, std::string_view side) {
  const std::string whole = call.text(0);
  std::string_view text = whole;
  while (!unwanted.empty() && side != "trailing" && text.starts_with(unwanted)) text.remove_prefix(unwanted.size());
  while (!unwanted.empty() && side != "leading" && text.ends_with(unwanted)) text.remove_suffix(unwanted.size());
  return call.result(text);
}

Value replace(const Call& call) {
  const std::string text = call.text(0);
  const std::string from = call.text(1);
  const std::string to = call.text(2);
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from, done)) != std::string::npos;
       done = at + from.size()) {
    result.append(text, done, at - done).append(to);
    if (!call.fits_packet(result.size() + text.size() - at - from.size())) return {};
  }
  return call.result(result.append(text, done));
}

Value insert(const Call& call) {
  const std::string text = call.text(0);
  const Charset charset = call.type().charset();
  const std::int64_t length = length_of(text, charset);
  const std::int64_t start = call.integer(1) - 1;
  if (start < 0 || start >= length) return call.result(text);
  const std::int64_t count = call.integer(2) < 0 ? length : std::min(call.integer(2), length);
  const std::string result = std::string(slice(text, 0, start, charset)) + call.text(3) +
                             std::string(slice(text, start + count, all, charset));
  return call.fits_packet(result.size()) ? call.result(result) : Value{};
}

template <bool OnLeft>
Value pad(const Call& call) {
  const Charset charset = call.type().charset();
  const std::string text = call.text(0);
  const std::string filler = call.size() > 2 ? call.text(2) : " ";
  if (call.integer(1) < 0) return {};
  const std::int64_t missing = call.integer(1) - length_of(text, charset);
  if (missing <= 0) return call.result(slice(text, 0, call.integer(1), charset));
  if (!call.fits_packet(bounded(call.integer(1)) * max_bytes_per_character(charset))) return {};
  if (filler.empty()) return call.is_on(Rule::empty_padding_gives_null) ? Value{} : call.result("");
  const std::string padding(
      slice(repeated(filler, (missing - 1) / length_of(filler, charset) + 1), 0, missing, charset));
  return call.result(OnLeft ? padding + text : text + padding);
}

Value reverse(const Call& call) {
  const std::string text = call.text(0);
  std::string result(text.size(), '\0');
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view character = slice(rest, 0, 1, call.type().charset());
    rest.remove_prefix(character.size());
    result.replace(rest.size(), character.size(), character);
  }
  return call.result(result);
}

Value locate(const Call& call, std::size_t needle_at, std::size_t text_at) {
  const Collation collation = call.operand_collation();
  const Charset charset = charset_of(collation);
  const std::string needle = to_text(call[needle_at], charset);
  const std::string text = to_text(call[text_at], charset);
  std::int64_t position = call.size() > 2 ? call.integer(2) : 1;
  if (position < 1 || position > length_of(text, charset) + 1) return Value::integer(0);
  const Weights wanted = weights(needle, collation);
  const std::int64_t length = length_of(needle, charset);
  for (std::string_view rest = slice(text, position - 1, all, charset);; ++position) {
    if (weights(slice(rest, 0, length, charset), collation) == wanted) return Value::integer(position);
    if (rest.empty()) return Value::integer(0);
    rest = slice(rest, 1, all, charset);
  }
}

/// STRCMP() compares numbers as text too.
Value compare_strings(const Call& call) {
  const TextRules rules{call.operand_collation(), Derivation::column};
  const auto text = [&](std::size_t at) { return Value::text(to_text(call[at], charset_of(rules.collation)), rules); };
  return Value::integer(call.compare_values(text(0), text(1)));
}

Value coercibility(const Call& call) {
  const Type& type = call.node().arguments[0].type;
  const Derivation derivation = type.kind == Type::Kind::null                           ? Derivation::null
                                : type.has_collation() || type.kind == Type::Kind::json ? type.rules.derivation
                                                                                        : Derivation::number;
  return Value::integer(static_cast<std::int64_t>(derivation));
}

Value format_number(const Call& call) {
  if (call.size() > 2) not_modelled("FORMAT() with a locale");
  if (call[0].is_null() || call[1].is_null()) return {};
  const auto places = static_cast<int>(std::clamp<std::int64_t>(call.integer(1), 0, Decimal::max_scale));
  std::string text = to_decimal(to_number(call[0], call.diagnostics()), call.diagnostics()).rounded(places).to_string();
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  for (std::size_t at = std::min(text.find('.'), text.size()); at > first + 3; at -= 3) text.insert(at - 3, ",");
  return call.result(text);
}

Type collated(const Signature& call) {
  check_has_collation(call.context.server.policy, call.arguments[1].constant_value(call.context)->as_text());
  const Collation collation = collation_named(call.arguments[1].constant_value(call.context)->as_text());
  if (call[0].has_collation() && call[0].charset() != charset_of(collation)) {
    fail(ErrorCode::collation_mismatch, "COLLATION '{}' is not valid for CHARACTER SET '{}'", name_of(collation),
         name_of(call[0].charset()));
  }
  return Type::text({collation, Derivation::explicit_clause}, call[0].text_length());
}

Type as_binary(const Signature& call) {
  return Type::text({Collation::binary, Derivation::column}, call[0].text_length() * 4);
}
Type separated(const Signature& call) {
  return Type::text(call.merged_rules(), yields::joined_text(call).text_length() * call.arguments.size());
}

/// The other arguments must be convertible, though the result has the first one's collation.
Type replaced(const Signature& call) {
  call.merged_rules();
  return yields::grown_first(call);
}

Type padded(const Signature& call) {
  const std::optional<std::int64_t> length = call.constant(1);
  return length && *length >= 0 ? Type::text(yields::part_of_first(call).rules, static_cast<std::uint64_t>(*length))
                                : yields::grown_first(call);
}

Value unchanged(const Call& call) { return call.result(call.text(0)); }

constexpr auto string_table = std::to_array<Function>({
    {"concat", 1, many, yields::joined_text, concat},
    {"concat_ws", 2, many, separated, concat_with_separator, Passing::eager},
    {"substring", 2, 3, yields::part_of_first, substring},
    {"left", 2, 2, yields::part_of_first, left},
    {"right", 2, 2, yields::part_of_first, right},
    {"substring_index", 3, 3, yields::part_of_first, substring_index},
    {"trim", 3, 3, yields::part_of_first,
     [](const Call& call) { return trimmed(call, call.text(1), call[2].as_text()); }},
    {"ltrim", 1, 1, yields::part_of_first, [](const Call& call) { return trimmed(call, " ", "leading"); }},
    {"rtrim", 1, 1, yields::part_of_first, [](const Call& call) { return trimmed(call, " ", "trailing"); }},
    {"upper", 1, 1, yields::part_of_first,
     [](const Call& call) { return call.result(change_case(call.text(0), call.type().charset(), true)); }},
    {"lower", 1, 1, yields::part_of_first,
     [](const Call& call) { return call.result(change_case(call.text(0), call.type().charset(), false)); }},
    {"replace", 3, 3, replaced, replace},
    {"insert", 4, 4, yields::joined_text, insert},
    {"lpad", 2, 3, padded, pad<true>},
    {"rpad", 2, 3, padded, pad<false>},
    {"repeat", 2, 2, yields::grown_first, [](const Call& call) { return repeat(call, call.text(0), call.integer(1)); }},
    {"space", 1, 1, yields::long_text, [](const Call& call) { return repeat(call, " ", call.integer(0)); }},
    {"reverse", 1, 1, yields::part_of_first, reverse},
    {"length", 1, 1, yields::integer, [](const Call& call) { return Value::integer(std::ssize(call.bytes(0))); }},
    {"bit_length", 1, 1, yields::integer,
     [](const Call& call) { return Value::integer(std::ssize(call.bytes(0)) * 8); }},
    {"char_length", 1, 1, yields::integer,
     [](const Call& call) { return Value::integer(length_of(call[0].to_string(), charset_of_argument(call[0]))); }},
    {"locate", 2, 3, yields::integer, [](const Call& call) { return locate(call, 0, 1); }},
    {"instr", 2, 2, yields::integer, [](const Call& call) { return locate(call, 1, 0); }},
    {"strcmp", 2, 2, yields::integer, compare_strings},
    {"format", 2, 3, yields::short_text, format_number, Passing::eager, Nature::pure, "nn"},
    {"quote", 1, 1, yields::grown_first,
     [](const Call& call) { return call.result(call[0].is_null() ? "NULL" : quote_string(call.text(0))); },
     Passing::eager},
    {"coercibility", 1, 1, yields::integer, coercibility, Passing::lazy},
    {"collate", 2, 2, collated, unchanged},
    {"binary", 1, 1, as_binary, unchanged},
    {"charset", 1, 1, yields::short_text,
     [](const Call& call) { return call.result(name_of(call.node().arguments[0].type.charset())); }, Passing::lazy},
    {"collation", 1, 1, yields::short_text,
     [](const Call& call) { return call.result(name_of(call.node().arguments[0].type.rules.collation)); },
     Passing::lazy},
});

}  // namespace

std::span<const Function> string_functions() { return string_table; }

}  // namespace replsim
