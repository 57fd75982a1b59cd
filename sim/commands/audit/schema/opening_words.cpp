#include "sim/commands/audit/schema/opening_words.hpp"

#include "model/base/text.hpp"

namespace replsim::audit {
namespace {

/// The words and names before the first parenthesis. There may be none.
std::vector<std::string_view> opening_words(std::string_view sql) {
  constexpr std::size_t enough = 40;
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < sql.size() && words.size() < enough && sql[at] != '(';) {
    std::size_t end = at;
    if (sql[at] == '`') {
      end = std::min(sql.find('`', at + 1), sql.size());
      words.push_back(sql.substr(at + 1, end - at - 1));
      at = end + 1;
      continue;
    }
    while (end < sql.size() && (is_letter(sql[end]) || is_digit(sql[end]) || sql[end] == '_' || !is_ascii(sql[end])))
      ++end;
    if (sql[at] == '.' || (end > at && !is_digit(sql[at])))
      words.push_back(sql.substr(at, std::max(end - at, std::size_t{1})));
    at = std::max(end, at + 1);
  }
  return words;
}

}  // namespace

std::optional<ObjectName> subject_of(std::string_view sql, const std::string& database) {
  const std::vector<std::string_view> words = opening_words(sql);
  const auto find = [&words](auto from, std::initializer_list<std::string_view> wanted) {
    return std::find_if(from, words.end(), [wanted](std::string_view word) { return is_one_of(word, wanted); });
  };
  if (words.empty() || !is_one_of(words.front(), {"create", "alter"})) return std::nullopt;
  auto word = find(words.begin(), {"table", "view", "function", "procedure", "trigger", "index", "sequence", "event"});
  if (word == words.end() || same_word(*word, "event")) return std::nullopt;
  const bool is_routine = is_one_of(*word, {"function", "procedure"});
  if (is_one_of(*word, {"trigger", "index"})) word = find(word, {"on"});
  if (word != words.end()) ++word;
  while (word != words.end() && is_one_of(*word, {"if", "not", "exists"})) ++word;
  if (word == words.end()) return std::nullopt;
  ObjectName name{database, std::string(*word)};
  if (words.end() - word > 2 && word[1] == ".") name = {name.name, std::string(word[2])};
  if (is_routine) name.name = lower(name.name);
  return name;
}

bool is_data_or_setting(std::string_view sql) {
  const std::vector<std::string_view> words = opening_words(sql);
  return !words.empty() && is_one_of(words.front(), {"insert", "replace", "set"});
}

}  // namespace replsim::audit
