#include "model/sql/parser.hpp"

#include <charconv>
#include <limits>

#include "model/base/limits.hpp"
#include "model/inventory/syntax_forms.hpp"
#include "model/sql/parse.hpp"
#include "model/sql/release_syntax.hpp"

namespace replsim::sql {
namespace {

StatementPtr parse_whole(Parser& parser) {
  if (parser.dialect.is_strict &&
      !parser.at_any({"SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE", "BEGIN", "COMMIT"}))
    check_opening_form(parser.text.view, parser.dialect);
  auto statement = std::make_shared<Statement>();
  if (!parser.parameter_count && parser.at_any({"INSERT", "REPLACE", "UPDATE", "DELETE"}))
    parser.shape.start(parser.text.view);
  if (!parser.at_end()) statement->node = parse_statement_node(parser);
  while (parser.accept(";")) {
  }
  if (!parser.at_end()) parser.unexpected("the end of the statement");
  statement->shape = parser.shape.finish();
  statement->text = std::move(parser.text);
  statement->mentions = std::move(parser.mentions);
  statement->placeholders = std::move(parser.placeholders);
  return statement;
}

template <typename T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

void Mentions::add(const Mentions& other) {
  append(tables, other.tables);
  append(functions, other.functions);
  append(procedures, other.procedures);
  append(sequences, other.sequences);
  append(variables, other.variables);
  forms.add(other.forms);
  limits += other.limits;
  zero_limits += other.zero_limits;
}

Parser::Parser(Text sql, const Dialect& sql_dialect) : text(std::move(sql)), dialect(sql_dialect) {
  if (text.view.size() > limits::statement_bytes) {
    past_limit("bytes in one statement", limits::statement_bytes, text.view);
  }
  tokens_ = tokenize(text.view, dialect);
}

const Token& Parser::take() {
  const Token& token = peek();
  if (token.kind == TokenKind::end) unexpected("more");
  ++at_;
  return token;
}

bool Parser::accept_any(std::initializer_list<std::string_view> words) {
  if (!at_any(words)) return false;
  ++at_;
  return true;
}

bool Parser::at_name(std::size_t ahead) const {
  const Token& token = peek(ahead);
  return token.kind == TokenKind::quoted_name || (token.kind == TokenKind::word && !is_reserved(token.text, dialect));
}

std::string Parser::name() {
  if (at_name()) return loose_name();
  if (peek().kind != TokenKind::word) unexpected("a name");
  refuse_known_syntax();
  throw syntax_refusal(fmt::format("expected a name, found the reserved word {}", peek().text), peek().text,
                       fmt::format("if it is meant as a name, write {}", quote_identifier(peek().text)));
}

std::string Parser::loose_name() {
  if (peek().kind == TokenKind::word) return std::string(take().text);
  if (peek().kind != TokenKind::quoted_name && peek().kind != TokenKind::string) unexpected("a name");
  return unquote(take(), dialect);
}

ObjectName Parser::object_name() {
  std::string first = at(".", 1) ? loose_name() : name();
  if (at(".") && !at("*", 1)) {
    take();
    return {folded(std::move(first)), loose_name()};
  }
  return {{}, std::move(first)};
}

ObjectName Parser::table_name() {
  ObjectName table = object_name();
  table.name = folded(std::move(table.name));
  return table;
}

std::vector<std::string> Parser::name_list() {
  expect("(");
  std::vector<std::string> names = list_of(&Parser::name);
  expect(")");
  return names;
}

std::string Parser::string() {
  if (peek().kind != TokenKind::string) unexpected("a string");
  return unquote(take(), dialect);
}

std::uint64_t Parser::number() {
  std::uint64_t value = 0;
  const std::string_view digits = peek().text;
  if (peek().kind != TokenKind::integer ||
      std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) {
    unexpected("a number");
  }
  take();
  return value;
}

std::uint32_t Parser::size() {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(number(), std::numeric_limits<std::uint32_t>::max()));
}

std::string_view Parser::since(std::size_t start) const {
  if (at_ == start) return tokens_[start].text.substr(0, 0);
  const std::string_view last = tokens_[at_ - 1].text;
  return {tokens_[start].text.data(), last.data() + last.size()};
}

void Parser::skip_parenthesized() {
  expect("(");
  for (int open = 1; open > 0; take()) {
    if (peek().kind == TokenKind::end) unexpected(")");
    open += static_cast<int>(at("(")) - static_cast<int>(at(")"));
  }
}

void Parser::unexpected(std::string_view expected) const {
  constexpr std::size_t longest_quote = 40;
  refuse_known_syntax();
  const Token& token = peek();
  std::string hint = token.kind == TokenKind::word ? suggest_keyword(token.text) : std::string{};
  // A misspelt keyword is often taken for an alias, and the error then comes one token late.
  if (hint.empty() && at_ > 0 && tokens_[at_ - 1].kind == TokenKind::word)
    hint = suggest_keyword(tokens_[at_ - 1].text);
  if (hint.empty() && at_any({"SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "COMMIT"})) {
    hint = "is a ; missing before it?";
  }
  if (token.kind == TokenKind::end && program != nullptr) hint = "a body that holds ; needs another DELIMITER";
  const std::string found = token.kind == TokenKind::end ? "the end of the statement"
                                                         : fmt::format("'{}'", token.text.substr(0, longest_quote));
  throw syntax_refusal(fmt::format("expected {}, found {}", expected, found), token.text, hint);
}

void Parser::require(Feature feature, std::string_view name) const {
  if (dialect.missing.has(feature)) throw MissingSyntax(name, tokens_[at_ - 1].text);
}

void Parser::require_form(std::string_view words) const {
  if (dialect.inventory->find(Inventory::Section::syntax, words) == nullptr) return;
  throw MissingSyntax(SyntaxForm::name_of(words), tokens_[at_ - 1].text);
}

bool Parser::accept_if_exists(Feature feature) {
  if (!accept("IF", "EXISTS")) return false;
  require(feature, "IF EXISTS in this place");
  return true;
}

bool Parser::accept_if_not_exists(Feature feature) {
  if (!accept("IF", "NOT", "EXISTS")) return false;
  require(feature, "IF NOT EXISTS in this place");
  return true;
}

void Parser::Nesting::deepen() {
  if (++parser_.deepest_ > limits::nesting) past_limit("levels of nesting", limits::nesting, parser_.peek().text);
}

void Parser::repeat(std::size_t part, std::size_t times) {
  constexpr std::size_t always_allowed = 250'000;
  constexpr std::size_t allowed_for_each_token = 20;
  repeated_ += part * times;
  if (repeated_ > always_allowed + allowed_for_each_token * tokens_.size())
    refuse("comparisons of rows, or WITH tables, that repeat this much of a statement");
}

std::optional<std::size_t> Parser::find_local(std::string_view name) const {
  if (program == nullptr) return std::nullopt;
  for (auto variable = program->variables.rbegin(); variable != program->variables.rend(); ++variable) {
    if (same_word(variable->first, name)) return variable->second;
  }
  return std::nullopt;
}

StatementPtr parse_statement(Parser& parser, const std::function<StatementNode(Parser&)>& rule) {
  Mentions outer = std::exchange(parser.mentions, {});
  const std::size_t start = parser.position();
  auto statement = std::make_shared<Statement>();
  statement->node = rule(parser);
  statement->text = {parser.text.buffer, parser.since(start)};
  statement->mentions = std::exchange(parser.mentions, std::move(outer));
  statement->placeholders = std::exchange(parser.placeholders, {});
  parser.common_tables.clear();
  return statement;
}

StoredExprPtr parse_stored(Parser& parser, Expr (*rule)(Parser&)) {
  Mentions outer = std::exchange(parser.mentions, {});
  const std::size_t start = parser.position();
  Expr expression = rule(parser);
  return std::make_shared<const StoredExpr>(
      StoredExpr{std::move(expression),
                 {parser.text.buffer, parser.since(start)},
                 std::make_shared<const Mentions>(std::exchange(parser.mentions, std::move(outer)))});
}

StatementPtr parse(Text text, const Dialect& dialect) {
  Parser parser(std::move(text), dialect);
  return parse_whole(parser);
}

StatementPtr parse_for_client(const Text& text, const Dialect& dialect) {
  try {
    return parse(text, dialect);
  } catch (const MissingSyntax& missing) {
    return std::make_shared<const Statement>(Statement{SyntaxError{missing.what()}, text});
  }
}

StatementPtr parse_prepared(Text text, const Dialect& dialect) {
  Parser parser(std::move(text), dialect);
  parser.parameter_count = 0;
  return parse_whole(parser);
}

StoredExprPtr parse_stored_expression(Text text, const Dialect& dialect) {
  Parser parser(std::move(text), dialect);
  StoredExprPtr expression = parse_stored(parser, parse_expression);
  if (!parser.at_end()) parser.unexpected("the end of the expression");
  return expression;
}

}  // namespace replsim::sql
