#include "sim/audit/proof/rewrite.hpp"

#include "model/base/text.hpp"
#include "sim/audit/proof/text_edits.hpp"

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

std::optional<Mended> mended(std::string_view text, std::span<const Mend> mends, const sql::Dialect& dialect) {
  const std::vector<sql::Token> tokens = sql::tokenize(text, dialect);
  const auto before = [&tokens](std::size_t token) { return end_of(tokens[token - 1].text); };
  TextEdits edits(text);
  std::vector<std::string> assignments;
  for (const Mend& mend : mends) {
    if (!edits.covers(mend.at)) continue;
    const std::size_t first = token_at(tokens, mend.at.data());
    switch (mend.kind) {
      case Mend::Kind::order_before_limit: edits.insert(before(limit_before(tokens, mend.at)), mend.text); break;
      case Mend::Kind::order_at_end: edits.insert(before(end_of_clause(tokens, 1)), mend.text); break;
      case Mend::Kind::order_aggregate: edits.insert(before(end_of_clause(tokens, first + 2)), mend.text); break;
      case Mend::Kind::use_now: edits.replace({mend.at.data(), tokens[first].text.size()}, "NOW"); break;
      case Mend::Kind::drop_limit: edits.replace({before(limit_before(tokens, mend.at)), end_of(mend.at)}, ""); break;
      case Mend::Kind::use_variable: {
        if (edits.has_edit_at(mend.at)) break;
        const std::string name = fmt::format("@value{}", assignments.size() + 1);
        edits.replace(mend.at, name);
        assignments.push_back(fmt::format("{} = {}", name, mend.at));
      }
    }
  }
  if (edits.empty()) return std::nullopt;
  return Mended{assignments.empty() ? "" : "SET " + join(assignments, ", "), edits.result()};
}

}  // namespace replsim::audit
