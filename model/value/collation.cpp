#include "model/value/collation.hpp"

#include <array>

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/value/weight_table.hpp"

namespace replsim {
namespace {

/// Which table of weights a collation uses. The last three are versions of the Unicode Collation Algorithm.
enum class Weighing : std::uint8_t { bytes, swedish, general, uca_400, uca_520, uca_900 };
constexpr std::array<std::string_view, 6> weight_table_names{"",
                                                             "latin1_swedish_ci",
                                                             "utf8mb4_general_ci",
                                                             "utf8mb4_unicode_ci",
                                                             "utf8mb4_unicode_520_ci",
                                                             "utf8mb4_0900_as_cs"};

struct CollationInfo {
  std::string_view name;
  Charset charset;
  Weighing weighing;
  bool pads;
  std::size_t levels = 1;
};

/// In the order of the enumeration, with each character set's default first.
constexpr std::array<CollationInfo, 16> collations{{
    {"binary", Charset::binary, Weighing::bytes, false},
    {"ascii_general_ci", Charset::ascii, Weighing::general, true},
    {"ascii_bin", Charset::ascii, Weighing::bytes, true},
    {"latin1_swedish_ci", Charset::latin1, Weighing::swedish, true},
    {"latin1_bin", Charset::latin1, Weighing::bytes, true},
    {"utf8mb3_general_ci", Charset::utf8mb3, Weighing::general, true},
    {"utf8mb3_unicode_ci", Charset::utf8mb3, Weighing::uca_400, true},
    {"utf8mb3_bin", Charset::utf8mb3, Weighing::bytes, true},
    {"utf8mb4_0900_ai_ci", Charset::utf8mb4, Weighing::uca_900, false},
    {"utf8mb4_0900_as_ci", Charset::utf8mb4, Weighing::uca_900, false, 2},
    {"utf8mb4_0900_as_cs", Charset::utf8mb4, Weighing::uca_900, false, 3},
    {"utf8mb4_0900_bin", Charset::utf8mb4, Weighing::bytes, false},
    {"utf8mb4_general_ci", Charset::utf8mb4, Weighing::general, true},
    {"utf8mb4_unicode_ci", Charset::utf8mb4, Weighing::uca_400, true},
    {"utf8mb4_unicode_520_ci", Charset::utf8mb4, Weighing::uca_520, true},
    {"utf8mb4_bin", Charset::utf8mb4, Weighing::bytes, true},
}};

constexpr std::array<std::string_view, 5> charset_names{"binary", "ascii", "latin1", "utf8mb3", "utf8mb4"};
constexpr UChar32 last_of_basic_plane = 0xFFFF;

const CollationInfo& info(Collation collation) { return collations[static_cast<std::size_t>(collation)]; }

icu::UnicodeString to_unicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

template <typename Mapping>
std::string map_characters(std::string_view text, Mapping mapping) {
  const icu::UnicodeString source = to_unicode(text);
  icu::UnicodeString mapped;
  for (std::int32_t at = 0; at < source.length(); at = source.moveIndex32(at, 1)) {
    mapped.append(static_cast<UChar32>(mapping(source.char32At(at))));
  }
  std::string result;
  return mapped.toUTF8String(result);
}

template <Weighing Kind, char32_t Last>
const WeightTable& weights_up_to() {
  static const WeightTable table(weight_table_names[static_cast<std::size_t>(Kind)], Last);
  return table;
}

/// Reading a whole table takes as long as a typical run, so ASCII text reads only its start.
template <char32_t Last>
const WeightTable& weight_table(Weighing kind) {
  using enum Weighing;
  return kind == swedish   ? weights_up_to<swedish, Last>()
         : kind == general ? weights_up_to<general, Last>()
         : kind == uca_400 ? weights_up_to<uca_400, Last>()
         : kind == uca_520 ? weights_up_to<uca_520, Last>()
                           : weights_up_to<uca_900, Last>();
}

template <typename Characters>
Weights weigh(const Characters& characters, const WeightTable& table, std::size_t levels) {
  Weights weights;
  weights.reserve(characters.size());
  for (std::size_t level = 0; level < levels; ++level) {
    if (level > 0) weights += u'\0';
    for (const auto character : characters)
      table.run_of(static_cast<char32_t>(character)).append(static_cast<char32_t>(character), level, weights);
  }
  return weights;
}

/// In one to three bytes that sort as the weight does.
void append_weight(std::string& key, char16_t weight) {
  if (weight >= 0x7F00) key += '\xFF';
  if (weight >= 0x80) key += static_cast<char>(weight >> 8U | (weight < 0x7F00 ? 0x80U : 0U));
  key += static_cast<char>(weight);
}

bool all_ascii(std::string_view text) { return std::ranges::all_of(text, is_ascii); }
bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

/// MySQL's latin1 is Windows code page 1252, with the five unassigned bytes standing for themselves.
constexpr std::u32string_view latin1_from_0x80 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

std::optional<char> latin1_byte(UChar32 character) {
  const std::size_t at = latin1_from_0x80.find(static_cast<char32_t>(character));
  if (at != std::u32string_view::npos) return static_cast<char>(0x80 + at);
  if (character < 0x80 || (character >= 0xA0 && character <= 0xFF)) return static_cast<char>(character);
  return std::nullopt;
}

std::string modern_name(std::string_view name) {
  std::string result = lower(name);
  if (result == "utf8" || result.starts_with("utf8_")) result.insert(4, "mb3");
  return result;
}

}  // namespace

std::string_view name_of(Charset charset) { return charset_names[static_cast<std::size_t>(charset)]; }
std::string_view name_of(Collation collation) { return info(collation).name; }
Charset charset_of(Collation collation) { return info(collation).charset; }

Charset charset_named(std::string_view name, std::string_view near) {
  if (const auto index = index_of_word(modern_name(name), charset_names)) return static_cast<Charset>(*index);
  not_modelled(fmt::format("character set {}", name), near, suggest(name, charset_names));
}

Collation collation_named(std::string_view name, std::string_view near) {
  std::array<std::string_view, collations.size()> names;
  std::ranges::transform(collations, names.begin(), &CollationInfo::name);
  if (const auto index = index_of_word(modern_name(name), names)) return static_cast<Collation>(*index);
  not_modelled(fmt::format("collation {}", name), near, suggest(name, names));
}

Collation default_collation(Charset charset) {
  return static_cast<Collation>(std::ranges::find(collations, charset, &CollationInfo::charset) - collations.begin());
}

Collation binary_collation(Charset charset) {
  return charset == Charset::binary ? Collation::binary : collation_named(std::string(name_of(charset)) + "_bin");
}

std::uint32_t max_bytes_per_character(Charset charset) {
  return charset == Charset::utf8mb4 ? 4 : charset == Charset::utf8mb3 ? 3 : 1;
}

bool is_case_sensitive(Collation collation) {
  return info(collation).weighing == Weighing::bytes || info(collation).levels == WeightTable::most_levels;
}

TextRules merge(TextRules a, TextRules b) {
  if (a.derivation != b.derivation) return a.derivation < b.derivation ? a : b;
  if (a.collation == b.collation || a.collation == Collation::binary) return a;
  if (b.collation == Collation::binary) return b;
  if (charset_of(a.collation) != charset_of(b.collation))
    return charset_of(a.collation) > charset_of(b.collation) ? a : b;
  if (a.derivation == Derivation::explicit_clause) {
    fail(ErrorCode::illegal_collation_mix, "Illegal mix of collations ({}) and ({})", name_of(a.collation),
         name_of(b.collation));
  }
  if (info(a.collation).weighing == Weighing::bytes) return a;
  if (info(b.collation).weighing == Weighing::bytes) return b;
  return {binary_collation(charset_of(a.collation)), Derivation::conflict};
}

Weights weights(std::string_view text, Collation collation) {
  const CollationInfo& own = info(collation);
  if (own.weighing == Weighing::bytes) {
    Weights bytes;
    for (const char byte : encode(text, own.charset)) bytes += static_cast<unsigned char>(byte);
    return bytes;
  }
  return all_ascii(text) ? weigh(text, weight_table<0x7F>(own.weighing), own.levels)
                         : weigh(code_points(text), weight_table<UCHAR_MAX_VALUE>(own.weighing), own.levels);
}

Weights significant_weights(std::string_view text, Collation collation) {
  Weights all = weights(text, collation);
  if (info(collation).pads) all.resize(all.find_last_not_of(weights(" ", collation)) + 1);
  return all;
}

std::string sort_key(std::string_view text, Collation collation) {
  const CollationInfo& own = info(collation);
  if (own.weighing == Weighing::bytes && !own.pads) return std::string(text);
  const Weights all = significant_weights(text, collation);
  const char16_t space = weights(" ", collation).front();
  std::string key;
  key.reserve(all.size() + 2);
  // Under PAD SPACE the text goes on with spaces for ever. That sorts after spaces that lead to something lower, such
  // as a tab, and before spaces that lead to something higher. A byte after each space says which of the three it is.
  for (std::size_t at = 0, next = 0; at < all.size(); ++at) {
    append_weight(key, all[at]);
    if (!own.pads || all[at] != space) continue;
    if (next < at + 1) next = all.find_first_not_of(space, at);
    key += all[next] < space ? '\1' : '\3';
  }
  if (!own.pads) return key;
  append_weight(key, space);
  return key += '\2';
}

std::string_view sorted_prefix(std::string_view text, Collation collation, std::size_t max_sort_length) {
  const CollationInfo& own = info(collation);
  if (!own.pads && own.charset != Charset::binary) return text;
  const std::size_t weight_bytes = own.charset <= Charset::latin1 ? 1 : collation == Collation::utf8mb4_bin ? 3 : 2;
  return text.substr(0, character_offset(text, max_sort_length / weight_bytes, own.charset));
}

std::size_t character_count(std::string_view text, Charset charset) {
  if (charset == Charset::binary || text.empty()) return text.size();
  return 1 + static_cast<std::size_t>(std::ranges::count_if(text.substr(1), starts_character));
}

std::size_t character_offset(std::string_view text, std::size_t characters, Charset charset) {
  if (charset == Charset::binary || characters >= text.size()) return std::min(characters, text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((at == 0 || starts_character(text[at])) && characters-- == 0) return at;
  }
  return text.size();
}

std::u32string code_points(std::string_view text) {
  const icu::UnicodeString source = to_unicode(text);
  std::u32string points;
  for (std::int32_t at = 0; at < source.length(); at = source.moveIndex32(at, 1))
    points += static_cast<char32_t>(source.char32At(at));
  return points;
}

std::string change_case(std::string_view text, Charset charset, bool to_upper_case) {
  if (charset == Charset::binary) return std::string(text);
  if (all_ascii(text)) return to_upper_case ? upper(text) : lower(text);
  return map_characters(text, [to_upper_case](UChar32 c) { return to_upper_case ? u_toupper(c) : u_tolower(c); });
}

std::string encode(std::string_view text, Charset charset) {
  if (charset != Charset::latin1 || all_ascii(text)) return std::string(text);
  const icu::UnicodeString source = to_unicode(text);
  std::string bytes;
  for (std::int32_t at = 0; at < source.length(); at = source.moveIndex32(at, 1)) {
    bytes += latin1_byte(source.char32At(at)).value_or('?');
  }
  return bytes;
}

std::optional<std::string> decode(std::string_view bytes, Charset charset) {
  if (charset == Charset::binary || all_ascii(bytes)) return std::string(bytes);
  std::string text;
  if (charset != Charset::latin1) {
    text = restrict_to(to_unicode(bytes).toUTF8String(text), charset);
    return text == bytes ? std::optional(text) : std::nullopt;
  }
  icu::UnicodeString characters;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    characters.append(code >= 0x80 && code < 0xA0 ? static_cast<UChar32>(latin1_from_0x80[code - 0x80U])
                                                  : UChar32{code});
  }
  return characters.toUTF8String(text);
}

std::string restrict_to(std::string_view text, Charset charset) {
  if (charset == Charset::binary || charset == Charset::utf8mb4 || all_ascii(text)) return std::string(text);
  return map_characters(text, [charset](UChar32 c) {
    const bool held = charset == Charset::latin1 ? latin1_byte(c).has_value()
                                                 : c <= (charset == Charset::ascii ? 0x7F : last_of_basic_plane);
    return held ? c : '?';
  });
}

}  // namespace replsim
