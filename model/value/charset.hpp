#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Character sets. Text is held as UTF-8 whatever its character set, which shows only in what it can hold and in its
/// encoded bytes. Binary strings are held as they are.
namespace replsim {

/// Those of Unicode come last.
enum class Charset : std::uint8_t {
  binary,
  ascii,
  latin1,
  latin2,
  latin5,
  latin7,
  cp1250,
  cp1251,
  cp1257,
  koi8r,
  gbk,
  ucs2,
  utf16,
  utf32,
  utf8mb3,
  utf8mb4
};

constexpr bool is_unicode(Charset charset) { return charset >= Charset::ucs2; }
constexpr bool is_utf8(Charset charset) { return charset >= Charset::utf8mb3; }
/// Whether even ASCII takes several bytes.
constexpr bool is_wide(Charset charset) { return is_unicode(charset) && !is_utf8(charset); }

std::string_view name_of(Charset charset);
/// Refuses a name that is not modelled.
Charset charset_named(std::string_view name, std::string_view near = {});
/// In lower case, and with utf8 as utf8mb3. For the name of a collation too.
std::string modern_charset_name(std::string_view name);
std::uint32_t max_bytes_per_character(Charset charset);
/// Whether a server converts the other's text to it where the two meet.
bool is_superset(Charset charset, Charset other);

/// The first byte starts a character even where the text is malformed, so only empty text has none.
std::size_t character_count(std::string_view text, Charset charset);
/// The byte offset of that character, or the size of the text if it is shorter.
std::size_t character_offset(std::string_view text, std::size_t characters, Charset charset);
/// The size of the longest start of the text that is encoded in at most so many bytes.
std::size_t prefix_within(std::string_view text, std::size_t bytes, Charset charset);
std::u32string code_points(std::string_view text);
std::string change_case(std::string_view text, Charset charset, bool to_upper_case);

std::string encode(std::string_view text, Charset charset);
/// Nothing if the bytes are not valid in the character set.
std::optional<std::string> decode(std::string_view bytes, Charset charset);
/// The text with `?` for each character that the character set lacks.
std::string restrict_to(std::string_view text, Charset charset);

}  // namespace replsim
