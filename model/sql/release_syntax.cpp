#include "model/sql/release_syntax.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "model/sql/parse.hpp"

namespace replsim::sql {
namespace {

bool opens_with_form(std::span<const std::string_view> form, std::span<const Lexeme> words) {
  if (form.empty()) return true;
  if (form.front() != "...")
    return !words.empty() && words.front().is(form.front()) && opens_with_form(form.subspan(1), words.subspan(1));
  for (; !words.empty(); words = words.subspan(1)) {
    if (opens_with_form(form.subspan(1), words)) return true;
    // A form does not reach into the next clause.
    if (words.front().is_any({";", ")", "order", "having", "limit", "union"})) break;
  }
  return false;
}

}  // namespace

bool has_form(const SyntaxForm& form, std::span<const Lexeme> words) {
  const std::vector<std::string_view> parts = split(form.words, ' ');
  const bool opens = parts.front() == "^";
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool starts_statement = at == 0 || words[at - 1].is_any({";", "begin", "then", "else"});
    if ((starts_statement || !opens) && opens_with_form(std::span(parts).subspan(opens ? 1 : 0), words.subspan(at)))
      return true;
  }
  return false;
}

void check_opening_form(std::string_view text, const Dialect& dialect) {
  const std::vector<Lexeme> words = scan_code(text, dialect);
  for (const SyntaxForm& form : syntax_forms()) {
    if (form.words.starts_with('^') && dialect.inventory->find(Inventory::Section::syntax, form.words) != nullptr &&
        has_form(form, words))
      throw MissingSyntax(SyntaxForm::name_of(form.words), text);
  }
}

}  // namespace replsim::sql
