#include "model/value/charset.hpp"

#include <algorithm>
#include <array>

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

struct CharsetInfo {
  std::string_view name;
  const char* converter = nullptr;  // ICU's name for it
  std::uint32_t max_bytes = 1;
  UChar32 last = 0xFFFF;  // it holds no later character
};

/// In the order of the enumeration. MySQL's latin1 is Windows code page 1252, with the five unassigned bytes standing
/// for themselves, as ICU has it too.
constexpr auto charsets = std::to_array<CharsetInfo>({
    {"binary"},
    {"ascii", "US-ASCII", 1, 0x7F},
    {"latin1", "windows-1252"},
    {"latin2", "ISO-8859-2"},
    {"latin5", "ISO-8859-9"},
    {"latin7", "ISO-8859-13"},
    {"cp1250", "windows-1250"},
    {"cp1251", "windows-1251"},
    {"cp1257", "windows-1257"},
    {"koi8r", "KOI8-R"},
    {"gbk", "GBK", 2},
    {"ucs2", "UTF-16BE", 2},
    {"utf16", "UTF-16BE", 4, UCHAR_MAX_VALUE},
    {"utf32", "UTF-32BE", 4, UCHAR_MAX_VALUE},
    {"utf8mb3", "UTF-8", 3},
    {"utf8mb4", "UTF-8", 4, UCHAR_MAX_VALUE},
});

const CharsetInfo& info_about(Charset charset) { return charsets[static_cast<std::size_t>(charset)]; }

icu::UnicodeString to_unicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}
icu::UnicodeString to_unicode(std::string_view bytes, Charset charset) {
  return {bytes.data(), static_cast<std::int32_t>(bytes.size()), info_about(charset).converter};
}

std::string to_bytes(const icu::UnicodeString& text, Charset charset) {
  std::string bytes(4 * static_cast<std::size_t>(text.length() + 1), '\0');
  bytes.resize(static_cast<std::size_t>(text.extract(
      0, text.length(), bytes.data(), static_cast<std::uint32_t>(bytes.size()), info_about(charset).converter)));
  return bytes;
}

/// ICU gives a meaning to bytes that the servers leave unassigned: controls in the code pages, and in GBK the euro
/// sign and the private use area.
bool is_only_in_icu(UChar32 character, Charset charset) {
  if (charset == Charset::gbk) return character == 0x20AC || u_charType(character) == U_PRIVATE_USE_CHAR;
  return charset >= Charset::cp1250 && charset <= Charset::cp1257 && u_charType(character) == U_CONTROL_CHAR;
}

bool has_character(Charset charset, UChar32 character) {
  if (character < 0x80 || character > info_about(charset).last) return character < 0x80;
  if (is_unicode(charset)) return true;
  const icu::UnicodeString one(character);
  return !is_only_in_icu(character, charset) && to_unicode(to_bytes(one, charset), charset) == one;
}

template <typename Mapping>
std::string map_characters(std::string_view text, Mapping mapping) {
  const icu::UnicodeString source = to_unicode(text);
  icu::UnicodeString mapped;
  for (std::int32_t at = 0; at < source.length(); at = source.moveIndex32(at, 1))
    mapped.append(static_cast<UChar32>(mapping(source.char32At(at))));
  std::string result;
  return mapped.toUTF8String(result);
}

bool all_ascii(std::string_view text) { return std::ranges::all_of(text, is_ascii); }
bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

std::string_view name_of(Charset charset) { return info_about(charset).name; }

std::string modern_charset_name(std::string_view name) {
  std::string result = lower(name);
  if (result == "utf8" || result.starts_with("utf8_")) result.insert(4, "mb3");
  return result;
}

Charset charset_named(std::string_view name, std::string_view near) {
  std::array<std::string_view, charsets.size()> names;
  std::ranges::transform(charsets, names.begin(), &CharsetInfo::name);
  if (const auto index = index_of_word(modern_charset_name(name), names)) return static_cast<Charset>(*index);
  not_modelled(fmt::format("character set {}", name), near, suggest(name, names));
}

std::uint32_t max_bytes_per_character(Charset charset) { return info_about(charset).max_bytes; }

bool is_superset(Charset charset, Charset other) {
  if (is_unicode(charset) && is_unicode(other)) return charset == Charset::utf8mb4 && other == Charset::utf8mb3;
  return is_unicode(charset) || other == Charset::ascii;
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

std::size_t prefix_within(std::string_view text, std::size_t bytes, Charset charset) {
  if (max_bytes_per_character(charset) == 1) return character_offset(text, bytes, charset);
  if (text.size() * (is_wide(charset) ? 4 : 1) <= bytes) return text.size();
  if (is_utf8(charset)) return character_offset(text, character_count(text.substr(0, bytes + 1), charset) - 1, charset);
  std::size_t characters = 0;
  for (const char32_t character : code_points(text)) {
    const std::size_t size = charset == Charset::utf32 || character > 0xFFFF ? 4
                             : is_wide(charset) || character > 0x7F          ? 2
                                                                             : 1;
    if (size > bytes) break;
    bytes -= size;
    ++characters;
  }
  return character_offset(text, characters, charset);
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
  if (charset == Charset::latin5 && text.find_first_of("iI") != std::string_view::npos)
    not_modelled("changing the case of an I in latin5");
  if (all_ascii(text)) return to_upper_case ? upper(text) : lower(text);
  return map_characters(text, [=](UChar32 character) {
    const UChar32 changed = to_upper_case ? u_toupper(character) : u_tolower(character);
    return has_character(charset, changed) ? changed : character;
  });
}

std::string encode(std::string_view text, Charset charset) {
  if (charset <= Charset::ascii || is_utf8(charset) || (!is_wide(charset) && all_ascii(text))) return std::string(text);
  return to_bytes(to_unicode(restrict_to(text, charset)), charset);
}

std::optional<std::string> decode(std::string_view bytes, Charset charset) {
  if (charset == Charset::binary || (!is_wide(charset) && all_ascii(bytes))) return std::string(bytes);
  // Bytes that make no whole character are taken to lack their leading zeros.
  const std::size_t unit = charset == Charset::utf32 ? 4 : is_wide(charset) ? 2 : 1;
  const std::string whole = std::string((unit - bytes.size() % unit) % unit, '\0').append(bytes);
  std::string text;
  text = restrict_to(to_unicode(whole, charset).toUTF8String(text), charset);
  return encode(text, charset) == whole ? std::optional(text) : std::nullopt;
}

std::string restrict_to(std::string_view text, Charset charset) {
  if (charset == Charset::binary || info_about(charset).last == UCHAR_MAX_VALUE || all_ascii(text))
    return std::string(text);
  return map_characters(text,
                        [charset](UChar32 character) { return has_character(charset, character) ? character : '?'; });
}

}  // namespace replsim
