#include "sim/check/statement_kind.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

/// The words of a statement, but for those in plain comments.
std::vector<std::string> opening_words(std::string_view sql) {
  constexpr std::size_t enough = 16;
  std::vector<std::string> words;
  for (std::size_t at = 0; at < sql.size() && words.size() < enough; ++at) {
    const std::string_view rest = sql.substr(at);
    if (rest.starts_with("/*M!")) {
      at += 3;
    } else if (rest.starts_with("/*") && !rest.starts_with("/*!")) {
      at += std::min(rest.find("*/"), rest.size());
    } else if (is_letter(rest.front())) {
      const auto* end = std::ranges::find_if(rest, [](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; });
      at += words.emplace_back(upper({rest.begin(), end})).size() - 1;
    }
  }
  return words;
}

}  // namespace

std::string statement_kind(std::string_view sql) {
  const std::vector<std::string> words = opening_words(sql);
  if (words.empty()) return {};
  const auto object = std::ranges::find_if(words, [](const std::string& word) {
    return is_one_of(word,
                     {"TEMPORARY", "TABLE", "DATABASE", "INDEX", "TRIGGER", "VIEW", "PROCEDURE", "FUNCTION", "EVENT"});
  });
  const bool is_definition = object != words.end() && is_one_of(words.front(), {"CREATE", "DROP", "ALTER"});
  return is_definition ? words.front() + ' ' + *object : words.front();
}

}  // namespace replsim
