#include "model/value/collation.hpp"

#include <array>
#include <mutex>

#include <boost/container/small_vector.hpp>

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/value/weight_table.hpp"

namespace replsim {
namespace {

/// The files of weights that several collations share. All but the first are versions of the Unicode Collation
/// Algorithm.
constexpr std::string_view general = "utf8mb4_general_ci";
constexpr std::string_view uca_400 = "utf8mb4_unicode_ci";
constexpr std::string_view uca_520 = "utf8mb4_unicode_520_ci";
constexpr std::string_view uca_900 = "utf8mb4_0900_as_cs";
constexpr std::string_view uca_1400 = "utf8mb4_uca1400_ai_ci";
constexpr std::string_view by_bytes;

struct CollationInfo {
  std::string_view name;
  std::uint16_t id;
  Charset charset;
  std::string_view weights;
  bool pads = true;
  std::size_t levels = 1;

  bool is_by_bytes() const { return weights.empty(); }
};

/// Each character set's default comes first.
constexpr auto collations = std::to_array<CollationInfo>({
    {"binary", 63, Charset::binary, by_bytes, false},
    {"ascii_general_ci", 11, Charset::ascii, general},
    {"ascii_bin", 65, Charset::ascii, by_bytes},
    {"latin1_swedish_ci", 8, Charset::latin1, "latin1_swedish_ci"},
    {"latin1_bin", 47, Charset::latin1, by_bytes},
    {"utf8mb3_general_ci", 33, Charset::utf8mb3, general},
    {"utf8mb3_unicode_ci", 192, Charset::utf8mb3, uca_400},
    {"utf8mb3_bin", 83, Charset::utf8mb3, by_bytes},
    {"utf8mb4_0900_ai_ci", 255, Charset::utf8mb4, uca_900, false},
    {"utf8mb4_0900_as_ci", 305, Charset::utf8mb4, uca_900, false, 2},
    {"utf8mb4_0900_as_cs", 278, Charset::utf8mb4, uca_900, false, 3},
    {"utf8mb4_0900_bin", 309, Charset::utf8mb4, by_bytes, false},
    {"utf8mb4_general_ci", 45, Charset::utf8mb4, general},
    {"utf8mb4_unicode_ci", 224, Charset::utf8mb4, uca_400},
    {"utf8mb4_unicode_520_ci", 246, Charset::utf8mb4, uca_520},
    {"utf8mb4_bin", 46, Charset::utf8mb4, by_bytes},
    {"latin1_general_ci", 48, Charset::latin1, "latin1_general_ci"},
    {"latin1_general_cs", 49, Charset::latin1, "latin1_general_cs"},
    {"latin1_german1_ci", 5, Charset::latin1, "latin1_german1_ci"},
    {"latin1_spanish_ci", 94, Charset::latin1, "latin1_spanish_ci"},
    {"latin1_danish_ci", 15, Charset::latin1, "latin1_danish_ci"},
    {"latin2_general_ci", 9, Charset::latin2, "latin2_general_ci"},
    {"latin5_turkish_ci", 30, Charset::latin5, "latin5_turkish_ci"},
    {"latin7_general_ci", 41, Charset::latin7, "latin7_general_ci"},
    {"cp1250_general_ci", 26, Charset::cp1250, "cp1250_general_ci"},
    {"cp1251_general_ci", 51, Charset::cp1251, "cp1251_general_ci"},
    {"cp1251_general_cs", 52, Charset::cp1251, "cp1251_general_cs"},
    {"cp1257_general_ci", 59, Charset::cp1257, "cp1257_general_ci"},
    {"koi8r_general_ci", 7, Charset::koi8r, "koi8r_general_ci"},
    {"gbk_chinese_ci", 28, Charset::gbk, "gbk_chinese_ci"},
    {"latin2_bin", 77, Charset::latin2, by_bytes},
    {"latin5_bin", 78, Charset::latin5, by_bytes},
    {"latin7_bin", 79, Charset::latin7, by_bytes},
    {"cp1250_bin", 66, Charset::cp1250, by_bytes},
    {"cp1251_bin", 50, Charset::cp1251, by_bytes},
    {"cp1257_bin", 58, Charset::cp1257, by_bytes},
    {"koi8r_bin", 74, Charset::koi8r, by_bytes},
    {"gbk_bin", 87, Charset::gbk, by_bytes},
    {"ucs2_general_ci", 35, Charset::ucs2, general},
    {"ucs2_unicode_ci", 128, Charset::ucs2, uca_400},
    {"ucs2_bin", 90, Charset::ucs2, by_bytes},
    {"utf16_general_ci", 54, Charset::utf16, general},
    {"utf16_unicode_ci", 101, Charset::utf16, uca_400},
    {"utf16_bin", 55, Charset::utf16, by_bytes},
    {"utf32_general_ci", 60, Charset::utf32, general},
    {"utf32_unicode_ci", 160, Charset::utf32, uca_400},
    {"utf32_bin", 61, Charset::utf32, by_bytes},
    {"utf8mb3_unicode_520_ci", 214, Charset::utf8mb3, uca_520},
    {"utf8mb4_uca1400_ai_ci", 2304, Charset::utf8mb4, uca_1400},
    {"utf8mb3_uca1400_ai_ci", 2048, Charset::utf8mb3, uca_1400},
    {"utf8mb4_general_nopad_ci", 1069, Charset::utf8mb4, general, false},
    {"utf8mb4_nopad_bin", 1070, Charset::utf8mb4, by_bytes, false},
});

const CollationInfo& info(Collation collation) { return collations[static_cast<std::size_t>(collation)]; }

/// Reading a whole table takes as long as a typical run, so ASCII text reads only its start.
template <char32_t Last>
const WeightTable& weight_table(Collation collation) {
  static std::array<std::once_flag, collations.size()> once;
  static std::array<std::optional<WeightTable>, collations.size()> tables;
  const auto at = static_cast<std::size_t>(collation);
  std::call_once(once[at], [at] { tables[at].emplace(collations[at].weights, Last); });
  return *tables[at];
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

Weights weigh_ascii(std::string_view text, const WeightTable& table, std::size_t levels) {
  if (levels > 1) return weigh(text, table, levels);
  Weights weights(text.size(), u'\0');
  std::ranges::transform(text, weights.begin(), [&table](char character) { return table.sole_weight(character); });
  return weights.find(u'\0') == Weights::npos ? weights : weigh(text, table, levels);
}

/// In one to three bytes that sort as the weight does. Returns their end.
char* put_weight(char* key, char16_t weight) {
  if (weight >= 0x7F00) *key++ = '\xFF';
  if (weight >= 0x80) *key++ = static_cast<char>(weight >> 8U | (weight < 0x7F00 ? 0x80U : 0U));
  *key++ = static_cast<char>(weight);
  return key;
}

}  // namespace

std::string_view name_of(Collation collation) { return info(collation).name; }
std::uint16_t id_of(Collation collation) { return info(collation).id; }

Collation collation_with_id(std::uint64_t id) {
  const auto* found = std::ranges::find(collations, id, &CollationInfo::id);
  if (found == collations.end()) not_modelled(fmt::format("the collation with the number {}", id));
  return static_cast<Collation>(found - collations.begin());
}

Charset charset_of(Collation collation) { return info(collation).charset; }

std::optional<Collation> find_collation(std::string_view name) {
  const std::string wanted = modern_charset_name(name);
  const auto* found = std::ranges::find(collations, wanted, &CollationInfo::name);
  return found == collations.end() ? std::nullopt : std::optional(static_cast<Collation>(found - collations.begin()));
}

Collation collation_named(std::string_view name, std::string_view near) {
  if (const std::optional<Collation> found = find_collation(name)) return *found;
  std::array<std::string_view, collations.size()> names;
  std::ranges::transform(collations, names.begin(), &CollationInfo::name);

  not_modelled(fmt::format("collation {}", name), near, suggest(name, names));
}

Collation default_collation(Charset charset) {
  return static_cast<Collation>(std::ranges::find(collations, charset, &CollationInfo::charset) - collations.begin());
}

Collation binary_collation(Charset charset) {
  return charset == Charset::binary ? Collation::binary : collation_named(std::string(name_of(charset)) + "_bin");
}

bool is_case_sensitive(Collation collation) { return !info(collation).name.ends_with("_ci"); }

bool has_known_hash(Collation collation) {
  return collation <= Collation::utf8mb4_bin || max_bytes_per_character(charset_of(collation)) == 1;
}

TextRules merge(TextRules a, TextRules b) {
  if (a.derivation != b.derivation) return a.derivation < b.derivation ? a : b;
  if (a.collation == b.collation || a.collation == Collation::binary) return a;
  if (b.collation == Collation::binary) return b;
  const Charset left = charset_of(a.collation);
  const Charset right = charset_of(b.collation);
  if (left != right && (is_superset(left, right) || is_superset(right, left))) return is_superset(left, right) ? a : b;
  if (left != right && (is_wide(left) || is_wide(right)))
    not_modelled(fmt::format("an operation on text in both {} and {}", name_of(left), name_of(right)), {},
                 "CONVERT one of them");
  if (left != right || a.derivation == Derivation::explicit_clause) {
    fail(ErrorCode::illegal_collation_mix, "Illegal mix of collations ({}) and ({})", name_of(a.collation),
         name_of(b.collation));
  }
  if (info(a.collation).is_by_bytes()) return a;
  if (info(b.collation).is_by_bytes()) return b;
  return {binary_collation(charset_of(a.collation)), Derivation::conflict};
}

Weights weights(std::string_view text, Collation collation) {
  const CollationInfo& own = info(collation);
  if (own.is_by_bytes()) {
    Weights bytes;
    for (const char byte : is_unicode(own.charset) ? std::string(text) : encode(text, own.charset))
      bytes += static_cast<unsigned char>(byte);
    return bytes;
  }
  return std::ranges::all_of(text, is_ascii) ? weigh_ascii(text, weight_table<0x7F>(collation), own.levels)
                                             : weigh(code_points(text), weight_table<0x10FFFF>(collation), own.levels);
}

Weights significant_weights(std::string_view text, Collation collation) {
  Weights all = weights(text, collation);
  if (info(collation).pads) all.resize(all.find_last_not_of(weights(" ", collation)) + 1);
  return all;
}

std::string sort_key(std::string_view text, Collation collation) {
  const CollationInfo& own = info(collation);
  if (own.is_by_bytes() && !own.pads) return std::string(text);
  const Weights all = significant_weights(text, collation);
  const char16_t space = weights(" ", collation).front();
  constexpr std::size_t most_bytes_each = 4;
  boost::container::small_vector<char, 1024> key((all.size() + 1) * most_bytes_each, boost::container::default_init);
  char* end = key.data();
  // Under PAD SPACE the text goes on with spaces for ever. That sorts after spaces that lead to something lower, such
  // as a tab, and before spaces that lead to something higher. A byte after each space says which of the three it is.
  for (std::size_t at = 0, next = 0; at < all.size(); ++at) {
    end = put_weight(end, all[at]);
    if (!own.pads || all[at] != space) continue;
    if (next < at + 1) next = all.find_first_not_of(space, at);
    *end++ = all[next] < space ? '\1' : '\3';
  }
  if (own.pads) {
    end = put_weight(end, space);
    *end++ = '\2';
  }
  return {key.data(), end};
}

std::string_view sorted_prefix(std::string_view text, Collation collation, std::size_t max_sort_length) {
  const CollationInfo& own = info(collation);
  if (!own.pads && own.charset != Charset::binary) return text;
  const std::size_t weight_bytes = max_bytes_per_character(own.charset) == 1 ? 1
                                   : collation == Collation::utf8mb4_bin     ? 3
                                                                             : 2;
  return text.substr(0, character_offset(text, max_sort_length / weight_bytes, own.charset));
}

}  // namespace replsim
