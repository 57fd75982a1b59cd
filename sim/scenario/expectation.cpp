#include "sim/scenario/expectation.hpp"

#include "model/base/text.hpp"
#include "model/sql/parser.hpp"

namespace replsim {
namespace {

using Words = std::span<const std::string_view>;

void expect_at_most(Words words, std::size_t count) {
  if (words.size() > count) throw Refusal(fmt::format("unexpected '{}' in .expect", words[count]), words[count]);
}

std::optional<int> parse_number(Words words) {
  expect_at_most(words, 1);
  if (words.empty()) return std::nullopt;
  const std::optional<std::int64_t> number = parse_integer(words[0]);
  if (!number || *number < 0 || *number > std::numeric_limits<int>::max())
    throw Refusal(fmt::format("expected a number, found '{}'", words[0]), words[0]);
  return static_cast<int>(*number);
}

sql::Parser parser_for(Words words) {
  return {{nullptr, {words.front().data(), words.back().data() + words.back().size()}}, {}};
}

std::optional<std::string> parse_cell(sql::Parser& parser) {
  if (parser.accept("NULL")) return std::nullopt;
  if (parser.peek().kind == sql::TokenKind::string) return parser.string();
  const std::string sign = parser.accept("-") ? "-" : "";
  const sql::TokenKind kind = parser.peek().kind;
  if (kind != sql::TokenKind::integer && kind != sql::TokenKind::decimal && kind != sql::TokenKind::real)
    parser.unexpected("a number, a string or NULL");
  return sign + std::string(parser.take().text);
}

Expectation::Returned parse_rows(Words words) {
  if (words.empty()) return {};
  sql::Parser parser = parser_for(words);
  Expectation::Returned returned{parser.list_of([](sql::Parser& inner) {
    inner.expect("(");
    Difference::Cells cells = inner.list_of(parse_cell);
    inner.expect(")");
    return cells;
  })};
  if (!parser.at_end()) parser.unexpected("a comma");
  return returned;
}

Expectation::Logged parse_groups(Words words, std::string_view kind) {
  if (words.empty())
    throw Refusal(".expect binlog needs the groups that the log ends with", kind,
                  "as in: .expect binlog 'BEGIN | Write_rows | COMMIT'");
  sql::Parser parser = parser_for(words);
  Expectation::Logged logged;
  for (const std::string& group : parser.list_of(&sql::Parser::string)) {
    logged.groups.emplace_back();
    for (const std::string_view event : split(group, '|')) logged.groups.back().emplace_back(trim(event));
  }
  if (!parser.at_end()) parser.unexpected("a comma");
  return logged;
}

Expectation::ReplicaState parse_state(Words words, std::string_view kind) {
  constexpr std::array<std::string_view, 3> states{"running", "stopped", "behind"};
  const auto state = words.empty() ? std::nullopt : index_of_word(words[0], states);
  if (!state) throw Refusal(".expect replica needs running, stopped or behind", words.empty() ? kind : words[0]);
  if (!same_word(words[0], "stopped")) expect_at_most(words, 1);
  return {static_cast<Expectation::ReplicaState::Kind>(*state), parse_number(words.subspan(1))};
}

Expectation::ErrorLogged parse_error_log(Words words) {
  const bool has_text = !words.empty() && unquoted(words[0]) != words[0];
  return {has_text ? parser_for(words.first(1)).string() : "", parse_number(words.subspan(has_text ? 1 : 0))};
}

decltype(Expectation::claim) parse_claim(std::string_view kind, Words words) {
  if (const auto finding = index_of_word(kind, finding_names)) {
    expect_at_most(words, 1);
    return Expectation::Found{static_cast<FindingKind>(*finding), words.empty() ? "" : std::string(unquoted(words[0]))};
  }
  if (is_one_of(kind, {"error", "warning"})) return Expectation::Raised{same_word(kind, "error"), parse_number(words)};
  if (same_word(kind, "rows")) return parse_rows(words);
  if (same_word(kind, "binlog")) return parse_groups(words, kind);
  if (same_word(kind, "errorlog")) return parse_error_log(words);
  if (same_word(kind, "replica")) return parse_state(words, kind);
  if (same_word(kind, "affected")) {
    const std::optional<int> count = parse_number(words);
    if (!count) throw Refusal(".expect affected needs a number", kind);
    return Expectation::Affected{static_cast<std::uint64_t>(*count)};
  }
  if (same_word(kind, "consistent")) {
    expect_at_most(words, 0);
    return Expectation::Consistent{};
  }
  if (same_word(kind, "wait")) {
    expect_at_most(words, 0);
    return Expectation::Waited{};
  }

  std::vector<std::string_view> kinds{"error",    "warning",    "rows", "binlog",  "replica",
                                      "affected", "consistent", "wait", "errorlog"};
  kinds.insert(kinds.end(), finding_names.begin(), finding_names.end());
  throw Refusal(
      fmt::format("unknown kind of expectation '{}'", kind), kind,
      is_one_of(kind, {"stopped", "running"}) ? fmt::format("did you mean replica {}?", kind) : suggest(kind, kinds));
}

Expectation::When parse_condition(std::string_view word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos || equals == 0)
    throw Refusal("a condition is OPTION=VALUE or OPTION!=VALUE", word);
  Expectation::When condition{.equal = word[equals - 1] != '!',
                              .values = split(unquoted(word.substr(equals + 1)), ',')};
  condition.option = word.substr(0, condition.equal ? equals : equals - 1);
  if (const std::size_t dot = condition.option.rfind('.'); dot != std::string_view::npos) {
    condition.server = condition.option.substr(0, dot);
    condition.option.remove_prefix(dot + 1);
  }
  return condition;
}

/// Takes the clause that `keyword` opens off the end of the words.
Words take_clause(Words& words, std::string_view keyword) {
  const auto at = index_of_word(keyword, words);
  if (!at) return {};
  const Words clause = words.subspan(*at + 1);
  if (clause.empty()) throw Refusal(fmt::format("nothing follows '{}'", keyword), words[*at]);
  words = words.first(*at);
  return clause;
}

}  // namespace

std::vector<std::string_view> directive_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trim(text)).empty() && !sql::starts_line_comment(text, 0)) {
    std::size_t end = 0;
    while (end < text.size() && !is_space(text[end])) {
      const std::size_t next = text[end] == '\'' || text[end] == '"' ? sql::skip_quoted(text, end, true) : end + 1;
      if (next == std::string_view::npos) throw Refusal("this quote is never closed", text.substr(end));
      end = next;
    }
    words.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  // Habit ends a line with a semicolon.
  if (!words.empty() && words.back().ends_with(';')) words.back().remove_suffix(1);
  if (!words.empty() && words.back().empty()) words.pop_back();
  return words;
}

std::string_view unquoted(std::string_view word) {
  const bool is_quoted =
      word.size() >= 2 && (word.front() == '\'' || word.front() == '"') && word.back() == word.front();
  return is_quoted ? word.substr(1, word.size() - 2) : word;
}

Expectation parse_expectation(std::string_view text) {
  const std::vector<std::string_view> all = directive_words(text);
  Words words = all;
  Expectation expectation;
  for (const std::string_view condition : take_clause(words, "when"))
    expectation.conditions.push_back(parse_condition(condition));
  const Words servers = take_clause(words, "on");
  expectation.servers.assign(servers.begin(), servers.end());
  expectation.negated = !words.empty() && is_one_of(words.front(), {"no", "not"});
  words = words.subspan(expectation.negated ? 1 : 0);
  if (words.empty()) throw Refusal(".expect needs something to expect", text, "as in: .expect divergence test.t");
  expectation.claim = parse_claim(words.front(), words.subspan(1));
  return expectation;
}

}  // namespace replsim
