// Syntax that some server has and the parser has not, so that it is refused by name and not taken for a slip.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

struct UncoveredSyntax {
  std::string_view words;
  std::string_view name;
};

constexpr auto uncovered_syntax = std::to_array<UncoveredSyntax>({
    {"ARRAY )", "multi-valued indexes"},
    {"BACKUP", "BACKUP"},
    {"BEGIN NOT ATOMIC", "BEGIN NOT ATOMIC"},
    {"COMPRESSED", "compressed columns"},
    {"DATA DIRECTORY", "DATA DIRECTORY"},
    {"DELETE_DOMAIN_ID", "DELETE_DOMAIN_ID"},
    {"FETCH FIRST", "FETCH FIRST"},
    {"GROUP_REPLICATION", "Group Replication"},
    {"IF EXISTS", "IF EXISTS in this place"},
    {"IF NOT EXISTS", "IF NOT EXISTS in this place"},
    {"INET4", "the type INET4"},
    {"INET6", "the type INET6"},
    {"INSERT_METHOD", "MERGE tables"},
    {"NOWAIT", "WAIT and NOWAIT in this place"},
    {"PERIOD FOR", "periods"},
    {"RESIGNAL", "RESIGNAL outside a stored program"},
    {"RETURNING", "RETURNING in this place"},

    {"ROW (", "ROW variables"},
    {"SPATIAL REFERENCE", "spatial reference systems"},
    {"SYSTEM_TIME", "SYSTEM_TIME in this place"},
    {"TYPE OF", "TYPE OF"},
    {"UNION (", "MERGE tables"},
    {"UNION =", "MERGE tables"},

    {"UNLOCK INSTANCE", "UNLOCK INSTANCE"},
    {"UPGRADE DATA", "UPGRADE DATA DIRECTORY NAME"},
    {"UUID", "the type UUID"},
    {"WAIT", "WAIT and NOWAIT in this place"},
});

}  // namespace

void Parser::refuse_known_syntax() const {
  for (const UncoveredSyntax& syntax : uncovered_syntax) {
    const std::vector<std::string_view> words = split(syntax.words, ' ');
    // The parser may have got part of the way through a phrase.
    for (std::size_t taken = 0; taken < words.size() && taken <= at_; ++taken) {
      const std::span<const Token> rest = std::span(tokens_).subspan(at_ - taken);
      if (std::ranges::equal(words, rest.first(std::min(words.size(), rest.size())), same_word, {}, &Token::text))
        not_modelled(syntax.name, rest.front().text);
    }
  }
}

}  // namespace replsim::sql
