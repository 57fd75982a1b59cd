#include "sim/commands/failover/input/server_headings.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

bool is_host_character(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.'; }

std::string_view host_at(std::string_view text) {
  return text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_host_character) - text.begin()));
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words = split(line, ' ');
  std::erase(words, "");
  return words;
}

std::string_view heading_in(std::string_view line) {
  constexpr std::string_view decoration = "#-=*<>[]:/` ";
  const std::size_t first = line.find_first_not_of(decoration);
  if (first == std::string_view::npos) return {};
  std::string_view inside = line.substr(first, line.find_last_not_of(decoration) + 1 - first);
  if (first > 0) inside = inside.substr(0, inside.find(" ("));
  const std::vector<std::string_view> words = words_of(inside);
  const bool is_decorated = first > 0 || line.ends_with(':');
  const bool has_role = is_decorated && words.size() == 2 && is_letter(words.back().front()) &&
                        is_one_of(words.front(), {"replica", "slave", "source", "master", "primary", "relay", "node"});
  const bool is_introduced =
      has_role || (words.size() == 2 && is_one_of(words.front(), {"on", "server", "server:", "host", "host:"}));
  if (!is_introduced && (words.size() != 1 || !is_decorated)) return {};
  std::string_view name = words.back().substr(words.back().rfind('/') + 1);
  if (name.ends_with(".txt")) name.remove_suffix(4);
  if (name.starts_with('`')) name.remove_prefix(1);
  // The end of a GTID set that was wrapped, such as `:1-5`, names nothing.
  if (name.empty() || (first < 2 && name.find_first_not_of("0123456789-") == std::string_view::npos)) return {};
  // `Last_Error:` is a field that has no value.
  if (first == 0 && !is_introduced && name.find('_') != std::string_view::npos) return {};
  const bool is_topic = is_one_of(name, {"variables", "status", "output", "note", "gtid", "gtids", "binlog", "error",
                                         "value", "file", "info", "encrypted", "notes", "password"});
  return is_topic || host_at(name) != name || !(is_letter(name.front()) || is_digit(name.front())) ? "" : name;
}

/// What is in quotes is passed over, since it may be a password.
std::vector<std::string_view> unquoted_words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (true) {
    const std::size_t open = line.find_first_of("'\"");
    std::ranges::copy(words_of(line.substr(0, open)), std::back_inserter(words));
    const std::size_t close = open == std::string_view::npos ? open : line.find(line[open], open + 1);
    if (close == std::string_view::npos) return words;
    line.remove_prefix(close + 1);
  }
}

std::string_view remote_host_in(std::string_view line) {
  const std::vector<std::string_view> words = unquoted_words_of(line);
  if (words.size() > 2 && words[1] == "|" && is_one_of(words[2], {"changed", "success"}))
    return host_at(words[0]);  // Ansible
  const auto ssh = std::ranges::find(words, "ssh");
  return words.end() - ssh < 2 || ssh[1].starts_with('-') ? "" : host_at(ssh[1].substr(ssh[1].find('@') + 1));
}

std::string_view command_host_in(std::string_view line) {
  const std::vector<std::string_view> words = unquoted_words_of(line);
  const auto client = std::ranges::find_if(words, [](std::string_view word) {
    return is_one_of(word, {"mysql", "mariadb"});
  });
  for (auto word = client; word != words.end(); ++word) {
    if (*word == "-h" || *word == "--host") return word + 1 == words.end() ? "" : host_at(word[1]);
    if (word->starts_with("--host=")) return host_at(word->substr(word->find('=') + 1));
    if (word->starts_with("-h")) return host_at(word->substr(2));
  }
  return {};
}

/// Only the prompt is looked at, since the statement after it may have a password.
std::string_view prompt_host_in(std::string_view line) {
  const std::size_t end = line.find_first_of(">$#");
  const std::size_t at = line.substr(0, end).find('@');
  return end == std::string_view::npos || at == std::string_view::npos || at == 0 ? "" : host_at(line.substr(at + 1));
}

}  // namespace

std::optional<Label> label_in(std::string_view line) {
  using enum Label::Kind;
  for (const auto& [name, kind] : {std::pair{command_host_in(line), client},
                                   {remote_host_in(line), remote_shell},
                                   {heading_in(line), heading},
                                   {prompt_host_in(line), prompt}}) {
    if (!name.empty() && !is_one_of(name, {"localhost", "127.0.0.1"}))
      return Label{std::string(name), kind, kind == heading ? line.find_first_not_of('#') : 0};
  }
  return std::nullopt;
}

}  // namespace replsim
