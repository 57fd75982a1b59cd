#include "model/value/collation.hpp"

#include <array>
#include <memory>

#include <unicode/coll.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

enum class Weighing : std::uint8_t { bytes, general, swedish, uca_letters, uca_accents, uca_case };

struct CollationInfo {
  std::string_view name;
  Charset charset;
  Weighing weighing;
  bool pads;
};

/// In the order of the enumeration, with each character set's default first.
constexpr std::array<CollationInfo, 16> collations{{
    {"binary", Charset::binary, Weighing::bytes, false},
    {"ascii_general_ci", Charset::ascii, Weighing::general, true},
    {"ascii_bin", Charset::ascii, Weighing::bytes, true},
    {"latin1_swedish_ci", Charset::latin1, Weighing::swedish, true},
    {"latin1_bin", Charset::latin1, Weighing::bytes, true},
    {"utf8mb3_general_ci", Charset::utf8mb3, Weighing::general, true},
    {"utf8mb3_unicode_ci", Charset::utf8mb3, Weighing::uca_letters, true},
    {"utf8mb3_bin", Charset::utf8mb3, Weighing::bytes, true},
    {"utf8mb4_0900_ai_ci", Charset::utf8mb4, Weighing::uca_letters, false},
    {"utf8mb4_0900_as_ci", Charset::utf8mb4, Weighing::uca_accents, false},
    {"utf8mb4_0900_as_cs", Charset::utf8mb4, Weighing::uca_case, false},
    {"utf8mb4_0900_bin", Charset::utf8mb4, Weighing::bytes, false},
    {"utf8mb4_general_ci", Charset::utf8mb4, Weighing::general, true},
    {"utf8mb4_unicode_ci", Charset::utf8mb4, Weighing::uca_letters, true},
    {"utf8mb4_unicode_520_ci", Charset::utf8mb4, Weighing::uca_letters, true},
    {"utf8mb4_bin", Charset::utf8mb4, Weighing::bytes, true},
}};

constexpr std::array<std::string_view, 5> charset_names{"binary", "ascii", "latin1", "utf8mb3", "utf8mb4"};
constexpr UChar32 replacement_character = 0xFFFD;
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

/// The _general_ci collations weigh a character as its capital without accents.
UChar32 general_weight(UChar32 character) {
  if (character > last_of_basic_plane) return replacement_character;
  if (character == UChar32{U'ß'}) return 'S';
  if (u_toupper(character) == UChar32{U'Й'}) return U'Й';
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString parts;
  constexpr UChar32 last_accented = 0x1FFF;  // later scripts, such as kana and Hangul, keep their marks
  const bool decomposes =
      character <= last_accented && icu::Normalizer2::getNFDInstance(status)->getDecomposition(character, parts) != 0;
  return u_toupper(decomposes ? parts.char32At(0) : character);
}

UChar32 swedish_weight(UChar32 character) {
  constexpr std::u32string_view special = U"ÅÄÆÖÜÐØßÞ";
  constexpr std::u32string_view weighed = U"[\\\\]YDØßÞ";
  const std::size_t at = special.find(static_cast<char32_t>(u_toupper(character)));
  if (at != std::u32string_view::npos) return static_cast<UChar32>(weighed[at]);
  return character >= 0xC0 && character < 0xFF ? general_weight(character)
         : character < 0x80                    ? u_toupper(character)
                                               : character;
}

std::unique_ptr<const icu::Collator> make_collator(icu::Collator::ECollationStrength strength) {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::Collator> collator(icu::Collator::createInstance(icu::Locale::getRoot(), status));
  ensure(collator != nullptr, "ICU has a root collator");
  collator->setStrength(strength);
  return collator;
}

template <icu::Collator::ECollationStrength Strength>
std::string uca_weights(std::string_view text) {
  static const std::unique_ptr<const icu::Collator> collator = make_collator(Strength);
  const icu::UnicodeString source = to_unicode(text);
  std::string key(text.size() * 2 + 8, '\0');
  while (true) {
    const auto size = static_cast<std::size_t>(collator->getSortKey(source, reinterpret_cast<std::uint8_t*>(key.data()),
                                                                    static_cast<std::int32_t>(key.size())));
    const bool fits = size <= key.size();
    key.resize(fits ? size - 1 : size);
    if (fits) return key;
  }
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
  return info(collation).weighing == Weighing::bytes || info(collation).weighing == Weighing::uca_case;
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

std::string weights(std::string_view text, Collation collation) {
  switch (info(collation).weighing) {
    case Weighing::bytes: return encode(text, charset_of(collation));
    case Weighing::general: return all_ascii(text) ? upper(text) : map_characters(text, general_weight);
    case Weighing::swedish: return all_ascii(text) ? upper(text) : map_characters(text, swedish_weight);
    case Weighing::uca_letters: return uca_weights<icu::Collator::PRIMARY>(text);
    case Weighing::uca_accents: return uca_weights<icu::Collator::SECONDARY>(text);
    case Weighing::uca_case: break;
  }
  return uca_weights<icu::Collator::TERTIARY>(text);
}

std::string sort_key(std::string_view text, Collation collation) {
  if (collation != Collation::utf8mb4_unicode_ci)
    return weights(info(collation).pads ? trim_trailing_spaces(text) : text, collation);
  // This collation is older than emoji: all that lies past the basic plane weighs the same.
  return weights(all_ascii(text)
                     ? std::string(trim_trailing_spaces(text))
                     : map_characters(trim_trailing_spaces(text),
                                      [](UChar32 c) { return c > last_of_basic_plane ? replacement_character : c; }),
                 collation);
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
