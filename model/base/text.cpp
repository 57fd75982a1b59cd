#include "model/base/text.hpp"

#include <charconv>

#include <boost/beast/core/detail/base64.hpp>
#include <fnmatch.h>

namespace replsim {
namespace {

/// Edit distance in which swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

int hex_value(char digit) { return is_digit(digit) ? digit - '0' : to_lower(digit) - 'a' + 10; }

}  // namespace

std::optional<std::size_t> index_of_word(std::string_view word, std::span<const std::string_view> words) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (same_word(word, words[index])) return index;
  }
  return std::nullopt;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_upper(c);
  return result;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view trim_trailing_spaces(std::string_view text) { return text.substr(0, text.find_last_not_of(' ') + 1); }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) result += separator;
    result += parts[i];
  }
  return result;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string result;
  for (const char byte : bytes) {
    result += digits[static_cast<unsigned char>(byte) / 16U];
    result += digits[static_cast<unsigned char>(byte) % 16U];
  }
  return result;
}

std::optional<std::string> from_hex(std::string_view digits) {
  if (!std::ranges::all_of(digits, is_hex_digit)) return std::nullopt;
  std::string bytes;
  if (digits.size() % 2 == 1) bytes += static_cast<char>(hex_value(digits[0]));
  for (std::size_t i = digits.size() % 2; i < digits.size(); i += 2) {
    bytes += static_cast<char>(hex_value(digits[i]) * 16 + hex_value(digits[i + 1]));
  }
  return bytes;
}

std::string to_base64(std::string_view bytes) {
  std::string text(boost::beast::detail::base64::encoded_size(bytes.size()), '\0');
  boost::beast::detail::base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, is_space);
  if (digits.size() % 4 != 0) return std::nullopt;
  std::string bytes(digits.size() / 4 * 3, '\0');
  std::size_t size = 0;
  for (std::size_t at = 0; at < digits.size();) {
    const auto [written, read] = boost::beast::detail::base64::decode(&bytes[size], &digits[at], digits.size() - at);
    const std::size_t end = at + (read + 3) / 4 * 4;
    if (read == 0 || digits.find_first_not_of('=', at + read) < end) return std::nullopt;
    size += written;
    at = end;
  }
  return bytes.substr(0, size);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return number;
}

std::string quote_identifier(std::string_view name) {
  std::string result = "`";
  for (const char c : name) result.append(c == '`' ? 2 : 1, c);
  return result + '`';
}

std::string quote_string(std::string_view text) {
  constexpr std::string_view special{"'\\\n\r\0\x1a", 6};
  constexpr std::string_view escaped = "'\\nr0Z";
  std::string result = "'";
  for (const char c : text) {
    const std::size_t at = special.find(c);
    if (at != std::string_view::npos) result += '\\';
    result += at == std::string_view::npos ? c : escaped[at];
  }
  return result + '\'';
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr std::size_t longest_name = 64;
  const std::string wanted = lower(word.substr(0, longest_name));
  return *std::ranges::min_element(candidates, {}, [&wanted](std::string_view candidate) {
    return std::pair{candidate.find(wanted) == std::string_view::npos, edit_distance(wanted, std::string(candidate))};
  });
}

bool is_like(std::string_view name, std::string_view pattern) {
  std::string glob;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '%' || pattern[at] == '_') {
      glob += pattern[at] == '%' ? '*' : '?';
    } else {
      glob += {'\\', pattern[pattern[at] == '\\' && at + 1 < pattern.size() ? ++at : at]};
    }
  }
  return fnmatch(glob.c_str(), std::string(name).c_str(), 0) == 0;
}

std::string suggest(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr std::size_t longest_name = 64;
  if (word.size() < 3 || word.size() > longest_name) return {};
  std::size_t best = word.size() < 6 ? 2 : 3;
  std::string_view nearest;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(lower(word), lower(candidate));
    if (distance == 0) return {};
    const bool same_letters = std::ranges::is_permutation(lower(word), lower(candidate));
    if (distance < best || (distance == best && !nearest.empty() && same_letters)) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? std::string{} : "did you mean " + std::string(nearest) + "?";
}

}  // namespace replsim
