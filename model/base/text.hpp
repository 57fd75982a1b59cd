#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// ASCII helpers for keywords and names. Users' data goes through model/value/collation.hpp instead.
namespace replsim {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_hex_digit(char c) { return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Equality without regard to letter case.
[[gnu::always_inline]] constexpr bool same_word(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (to_lower(a[i]) != to_lower(b[i])) return false;
  }
  return true;
}

/// Inlined, so that the parser's many tests against literal words come down to comparing lengths.
[[gnu::always_inline]] constexpr bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  for (const std::string_view other : words) {
    if (same_word(word, other)) return true;
  }
  return false;
}

std::optional<std::size_t> index_of_word(std::string_view word, std::span<const std::string_view> words);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view trim_trailing_spaces(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
std::string to_hex(std::string_view bytes);
/// An odd count of digits is read as if it had a leading zero.
std::optional<std::string> from_hex(std::string_view digits);
/// On one line.
std::string to_base64(std::string_view bytes);
/// Passes over white space. Several padded texts may follow one another.
std::optional<std::string> from_base64(std::string_view text);
/// The whole text as a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

std::string quote_identifier(std::string_view name);
std::string quote_string(std::string_view text);

/// The candidate that takes the fewest edits to reach, or that has the word in it.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);
/// LIKE as servers apply it to names: byte for byte.
bool is_like(std::string_view name, std::string_view pattern);

/// "did you mean X?" for the candidate that `word` is most likely a slip for, or nothing.
std::string suggest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace replsim
