#include "sim/runner/served_refusal.hpp"

#include <algorithm>

#include "model/sql/scanner.hpp"

namespace replsim {

Condition error_for(const Refusal& refusal) {
  const std::string hint = refusal.hint().empty() ? "" : "; " + refusal.hint();
  if (refusal.is_syntax_error()) return {ErrorCode::parse_error, fmt::format("{}{}", refusal.what(), hint)};
  return {ErrorCode::not_supported_yet, fmt::format("replsim: {}{}", refusal.what(), hint)};
}

bool may_write(std::string_view statement) {
  const std::vector<sql::Lexeme> words = sql::scan_code(statement);
  const auto has = [&words](std::initializer_list<std::string_view> any) {
    return std::ranges::any_of(words, [any](const sql::Lexeme& word) { return word.is_any(any); });
  };
  if (words.empty()) return false;
  if (words.front().is("with")) return has({"update", "delete"});
  if (words.front().is("set")) return has({"global", "persist", "persist_only", "password", "statement", "default"});
  return !words.front().is_any({"select", "(", "show", "explain", "describe", "desc", "help", "check", "checksum",
                                "table", "values", "handler", "use"});
}

}  // namespace replsim
