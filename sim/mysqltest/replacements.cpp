#include "sim/mysqltest/replacements.hpp"

#include <algorithm>
#include <memory>

#include <unicode/regex.h>

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "sim/mysqltest/limits.hpp"

namespace replsim::mysqltest {
namespace {

/// Each byte stands for one character, since a test's output need not be text.
icu::UnicodeString as_characters(std::string_view bytes) {
  std::u16string wide(bytes.size(), 0);
  std::ranges::transform(bytes, wide.begin(), [](char c) { return static_cast<unsigned char>(c); });
  return {wide.data(), static_cast<std::int32_t>(wide.size())};
}

std::string as_bytes(const icu::UnicodeString& text) {
  std::string bytes;
  for (std::int32_t at = 0; at < text.length(); ++at) bytes += static_cast<char>(text[at]);
  return bytes;
}

/// mysqltest writes a group as \1, and ICU as $1.
std::string in_icu_notation(std::string_view replacement) {
  std::string written;
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    const bool is_group = replacement[at] == '\\' && at + 1 < replacement.size() && is_digit(replacement[at + 1]);
    if (is_group) written += {'$', replacement[++at]};
    if (!is_group && !is_letter(replacement[at])) written += '\\';
    if (!is_group) written += replacement[at];
  }
  return written;
}

/// Up to the closing mark, which a backslash escapes.
std::string take_until(std::string_view& text, char mark) {
  std::string taken;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == mark) return text.remove_prefix(at + 1), taken;
    if (text[at] == '\\' && at + 1 < text.size() && text[++at] != mark) taken += '\\';
    taken += text[at];
  }
  throw Refusal("replace_regex takes /PATTERN/REPLACEMENT/");
}

char closing_mark(char opening) {
  constexpr std::string_view pairs = "()[]{}<>";
  const std::size_t at = pairs.find(opening);
  return at == std::string_view::npos ? opening : pairs[at | 1U];
}

}  // namespace

void Replacements::set_columns(std::span<const std::string> words) {
  columns_.clear();
  for (std::size_t at = 0; at < words.size(); at += 2) {
    const std::int64_t column = parse_integer(words[at]).value_or(0);
    if (column < 1 || at + 1 == words.size())
      throw Refusal("replace_column takes pairs of a column's number and its text");
    columns_[static_cast<std::size_t>(column)] = words[at + 1];
  }
}

void Replacements::set_strings(std::span<const std::string> words) {
  if (words.size() % 2 != 0) throw Refusal("replace_result takes pairs of a text and its replacement");
  strings_.clear();
  for (std::size_t at = 0; at < words.size(); at += 2) {
    if (!words[at].empty()) strings_.emplace_back(words[at], words[at + 1]);
  }
  std::ranges::stable_sort(strings_, std::greater{}, [](const auto& pair) { return pair.first.size(); });
}

void Replacements::set_patterns(std::string_view text) {
  patterns_.clear();
  while (!(text = trim(text)).empty()) {
    const char opening = text.front();
    text.remove_prefix(1);
    Pattern& pattern = patterns_.emplace_back(Pattern{take_until(text, closing_mark(opening))});
    const char second = closing_mark(opening) == opening || text.empty() ? opening : text.front();
    if (closing_mark(opening) != opening && !text.empty()) text.remove_prefix(1);
    pattern.replacement = take_until(text, closing_mark(second));
    pattern.ignores_case = text.starts_with('i');
    text.remove_prefix(pattern.ignores_case ? 1 : 0);
  }
}

std::string Replacements::replaced(const std::string& text, const Pattern& pattern) {
  constexpr std::int32_t most_match_steps = 2000;  // ICU's unit, which is about a tenth of a millisecond
  if (text.size() * (pattern.replacement.size() + 1) > most_bytes_handled)
    past_limit("bytes that replace_regex may give", most_bytes_handled);
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString subject = as_characters(text);
  icu::RegexMatcher matcher(as_characters(pattern.regex), subject,
                            UREGEX_DOTALL | (pattern.ignores_case ? UREGEX_CASE_INSENSITIVE : 0), status);
  matcher.setTimeLimit(most_match_steps, status);
  const icu::UnicodeString result = matcher.replaceAll(as_characters(in_icu_notation(pattern.replacement)), status);
  if (U_FAILURE(status) != 0)
    not_modelled("this pattern of replace_regex", {}, fmt::format("{}: {}", pattern.regex, u_errorName(status)));
  return as_bytes(result);
}

std::string Replacements::applied(std::string text, std::size_t column) const {
  if (replaces_column(column)) text = columns_.at(column + 1);
  return applied(std::move(text));
}

std::string Replacements::applied(std::string text) const {
  for (const Pattern& pattern : patterns_) text = replaced(text, pattern);
  if (strings_.empty()) return text;
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const auto found =
        std::ranges::find_if(strings_, [rest](const auto& pair) { return rest.starts_with(pair.first); });
    result += found == strings_.end() ? rest.substr(0, 1) : found->second;
    rest.remove_prefix(found == strings_.end() ? 1 : found->first.size());
    if (result.size() > largest_value) past_limit("bytes of a test's output", largest_value);
  }
  return result;
}

}  // namespace replsim::mysqltest
