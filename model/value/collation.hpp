#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/value/charset.hpp"

/// Collations: how text compares and sorts.
namespace replsim {

/// Those that the model names. The others follow, in the order of the table in collation.cpp.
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

std::string_view name_of(Collation collation);
/// Refuses a name that is not modelled.
Collation collation_named(std::string_view name, std::string_view near = {});
/// Nothing for one that is not modelled.
std::optional<Collation> find_collation(std::string_view name);

/// The number by which logs and the protocol name it.
std::uint16_t id_of(Collation collation);
/// Refuses a number that is not modelled.
Collation collation_with_id(std::uint64_t id);
Charset charset_of(Collation collation);
Collation default_collation(Charset charset);
Collation binary_collation(Charset charset);
constexpr bool is_unicode_9(Collation collation) {
  return collation >= Collation::utf8mb4_0900_ai_ci && collation <= Collation::utf8mb4_0900_bin;
}
/// Whether it has the hash function of one of the collations that the model names.
bool has_known_hash(Collation collation);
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

}  // namespace replsim
