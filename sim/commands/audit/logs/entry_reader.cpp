#include "sim/commands/audit/logs/entry_reader.hpp"

#include "model/base/text.hpp"
#include "model/sql/scanner.hpp"

namespace replsim::audit {

bool hides_entry(std::string_view line) {
  for (const std::string_view command : {"Query", "Execute", "Connect", "Init DB"}) {
    for (std::size_t at = line.find(command); at != std::string_view::npos; at = line.find(command, at + 1)) {
      const std::string_view before = trim(line.substr(0, at));
      const std::string_view gap = line.substr(at + command.size(), 1);
      if (gap == "\t" || (gap == " " && !before.empty() && is_digit(before.back()))) return true;
    }
  }
  return has_part(line, "Unsafe statement written") || has_part(line, "# Query_time:");
}

bool may_hold_statement(std::string_view line) {
  std::string words(line);
  std::ranges::replace_if(
      words, [](char c) { return c == '\'' || c == '"' || c == '`' || c == '#' || c == '-' || is_digit(c); }, ' ');
  const std::vector<sql::Lexeme> lexemes = sql::scan(words);
  const auto changes_rows = [](const sql::Lexeme& word) {
    return word.is_any({"insert", "replace", "update", "delete", "truncate"});
  };
  return hides_entry(line) || std::ranges::any_of(lexemes, changes_rows) ||
         (!lexemes.empty() &&
          lexemes.front().is_any({"select", "with", "set", "use", "begin", "start", "commit", "call", "rollback",
                                  "load", "create", "alter", "drop", "rename", "do"}));
}

bool is_server_chatter(std::string_view line) {
  return (line.starts_with("InnoDB: ") || line.starts_with("Version: '")) && !hides_entry(line);
}

}  // namespace replsim::audit
