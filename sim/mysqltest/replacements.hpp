#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace replsim::mysqltest {

/// What replace_column, replace_result and replace_regex do to the output of the next command.
class Replacements {
 public:
  /// Each takes the arguments of its command, and throws Refusal.
  void set_columns(std::span<const std::string> words);
  void set_strings(std::span<const std::string> words);
  void set_patterns(std::string_view text);

  bool replaces_column(std::size_t column) const { return columns_.contains(column + 1); }
  /// Columns count from 0.
  std::string applied(std::string text, std::size_t column) const;
  std::string applied(std::string text) const;

 private:
  struct Pattern {
    std::string regex;
    std::string replacement;
    bool ignores_case = false;
  };

  static std::string replaced(const std::string& text, const Pattern& pattern);

  std::map<std::size_t, std::string> columns_;
  std::vector<std::pair<std::string, std::string>> strings_;
  std::vector<Pattern> patterns_;
};

}  // namespace replsim::mysqltest
