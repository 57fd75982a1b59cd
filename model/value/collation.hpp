#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Character sets and collations. Text is held as UTF-8 whatever its character set, which shows only in what it can
/// hold and in its encoded bytes. Binary strings are held as they are.
namespace replsim {

enum class Charset : std::uint8_t { binary, ascii, latin1, utf8mb3, utf8mb4 };  // each holds those before it

enum class Collation : std::uint8_t {
  binary,
  ascii_general_ci,
  ascii_bin,
  latin1_swedish_ci,
  latin1_bin,
  utf8mb3_general_ci,
  utf8mb3_unicode_ci,
  utf8mb3_bin,
  utf8mb4_0900_ai_ci,
  utf8mb4_0900_as_ci,
  utf8mb4_0900_as_cs,
  utf8mb4_0900_bin,
  utf8mb4_general_ci,
  utf8mb4_unicode_ci,
  utf8mb4_unicode_520_ci,
  utf8mb4_bin,
};

/// How firmly a string keeps its collation when it meets another. The earlier one wins.
enum class Derivation : std::uint8_t { explicit_clause, conflict, column, system, literal, number, null };

struct TextRules {
  Collation collation = Collation::binary;
  Derivation derivation = Derivation::null;

  bool operator==(const TextRules&) const = default;
};

std::string_view name_of(Charset charset);
std::string_view name_of(Collation collation);
/// These two refuse a name that is not modelled.
Charset charset_named(std::string_view name, std::string_view near = {});
Collation collation_named(std::string_view name, std::string_view near = {});

Charset charset_of(Collation collation);
Collation default_collation(Charset charset);
Collation binary_collation(Charset charset);
std::uint32_t max_bytes_per_character(Charset charset);
bool is_case_sensitive(Collation collation);

/// The rules for an operation on both strings. Raises 1267 where there are none.
TextRules merge(TextRules a, TextRules b);

/// As WEIGHT_STRING() gives them, with a zero between levels. A binary collation weighs each byte as itself.
using Weights = std::u16string;
/// Trailing spaces count, as they do for LIKE.
Weights weights(std::string_view text, Collation collation);
/// Without the trailing spaces that a PAD SPACE collation ignores.
Weights significant_weights(std::string_view text, Collation collation);
/// Bytes that compare as the text does under the collation.
std::string sort_key(std::string_view text, Collation collation);
/// The start of the text that a filesort looks at.
std::string_view sorted_prefix(std::string_view text, Collation collation, std::size_t max_sort_length);

/// The first byte starts a character even where the text is malformed, so only empty text has none.
std::size_t character_count(std::string_view text, Charset charset);
/// The byte offset of that character, or the size of the text if it is shorter.
std::size_t character_offset(std::string_view text, std::size_t characters, Charset charset);
std::u32string code_points(std::string_view text);
std::string change_case(std::string_view text, Charset charset, bool to_upper_case);

std::string encode(std::string_view text, Charset charset);
/// Nothing if the bytes are not valid in the character set.
std::optional<std::string> decode(std::string_view bytes, Charset charset);
/// The text with `?` for each character that the character set lacks.
std::string restrict_to(std::string_view text, Charset charset);

}  // namespace replsim
