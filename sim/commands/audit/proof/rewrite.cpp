#include "sim/commands/audit/proof/rewrite.hpp"

#include "model/base/text.hpp"
#include "sim/commands/audit/proof/text_edits.hpp"

namespace replsim::audit {
namespace {

using Tokens = std::span<const sql::Token>;

const char* end_of(std::string_view text) { return text.data() + text.size(); }

std::size_t token_at(Tokens tokens, const char* position) {
  return static_cast<std::size_t>(
      std::ranges::find_if(tokens, [position](const sql::Token& token) { return end_of(token.text) > position; }) -
      tokens.begin());
}

/// The first token from `start` on that ends a clause, leaving aside what is in parentheses.
std::size_t end_of_clause(Tokens tokens, std::size_t start) {
  std::size_t depth = 0;
  std::size_t at = start;
  for (; tokens[at].kind != sql::TokenKind::end; ++at) {
    const std::string_view word = tokens[at].text;
    if (depth == 0 && (is_one_of(word, {")", "separator", "for", "lock"}) ||
                       (same_word(word, "on") && same_word(tokens[at + 1].text, "duplicate"))))
      break;
    depth = word == "(" ? depth + 1 : word == ")" ? depth - 1 : depth;
  }
  return at;
}

std::size_t limit_before(Tokens tokens, std::string_view count) {
  std::size_t at = token_at(tokens, count.data());
  while (at > 1 && !same_word(tokens[at].text, "limit")) --at;
  return at;
}

}  // namespace

std::optional<Rewritten> rewritten(std::string_view text, std::span<const TextRewrite> text_rewrites,
                                   const sql::Dialect& dialect) {
  const std::vector<sql::Token> tokens = sql::tokenize(text, dialect);
  const auto before = [&tokens](std::size_t token) { return end_of(tokens[token - 1].text); };
  TextEdits edits(text);
  std::vector<std::string> assignments;
  for (const TextRewrite& text_rewrite : text_rewrites) {
    if (!edits.covers(text_rewrite.at)) continue;
    const std::size_t first = token_at(tokens, text_rewrite.at.data());
    switch (text_rewrite.kind) {
      case TextRewrite::Kind::order_before_limit:
        edits.insert(before(limit_before(tokens, text_rewrite.at)), text_rewrite.text);
        break;
      case TextRewrite::Kind::order_at_end: edits.insert(before(end_of_clause(tokens, 1)), text_rewrite.text); break;
      case TextRewrite::Kind::order_aggregate:
        edits.insert(before(end_of_clause(tokens, first + 2)), text_rewrite.text);
        break;
      case TextRewrite::Kind::use_now: edits.replace({text_rewrite.at.data(), tokens[first].text.size()}, "NOW"); break;
      case TextRewrite::Kind::drop_limit:
        edits.replace({before(limit_before(tokens, text_rewrite.at)), end_of(text_rewrite.at)}, "");
        break;
      case TextRewrite::Kind::use_variable: {
        if (edits.has_edit_at(text_rewrite.at)) break;
        const std::string name = fmt::format("@value{}", assignments.size() + 1);
        edits.replace(text_rewrite.at, name);
        assignments.push_back(fmt::format("{} = {}", name, text_rewrite.at));
      }
    }
  }
  if (edits.empty()) return std::nullopt;
  return Rewritten{assignments.empty() ? "" : "SET " + join(assignments, ", "), edits.result()};
}

}  // namespace replsim::audit
