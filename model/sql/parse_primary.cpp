// Literals, names, variables and parentheses.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::string_view digits_of(std::string_view literal) {
  return literal.back() == '\'' ? literal.substr(2, literal.size() - 3) : literal.substr(2);
}

std::string hex_bytes(const Token& token) {
  const std::optional<std::string> bytes = from_hex(digits_of(token.text));
  if (!bytes) throw syntax_refusal("not a hexadecimal literal", token.text);
  return *bytes;
}

std::string bit_bytes(const Token& token) {
  const std::string_view digits = digits_of(token.text);
  if (digits.find_first_not_of("01") != std::string_view::npos) throw syntax_refusal("not a bit literal", token.text);
  std::string bytes((digits.size() + 7) / 8, '\0');
  for (std::size_t bit = 0; bit < digits.size(); ++bit) {
    char& byte = bytes[bytes.size() - 1 - bit / 8];
    if (digits[digits.size() - 1 - bit] == '1') byte = static_cast<char>(byte | (1 << (bit % 8)));
  }
  return bytes;
}

bool is_string_like(const Token& token) {
  return token.kind == TokenKind::string || token.kind == TokenKind::hex || token.kind == TokenKind::bits;
}

Literal parse_string_like(Parser& parser) {
  if (parser.peek().kind == TokenKind::hex) return {Literal::Kind::bytes, hex_bytes(parser.take())};
  if (parser.peek().kind == TokenKind::bits) return {Literal::Kind::bytes, bit_bytes(parser.take())};
  std::string text = parser.string();
  while (parser.peek().kind == TokenKind::string) text += parser.string();
  return {Literal::Kind::string, std::move(text)};
}

/// A string after a word that types it: _latin1'a', N'a' or DATE '2024-01-01'.
std::optional<Literal> parse_introduced(Parser& parser) {
  const std::string word = lower(parser.peek().text);
  if (word == "n" || word.starts_with('_')) {
    parser.take();
    return Literal{Literal::Kind::string, parse_string_like(parser).text, word == "n" ? "utf8mb3" : word.substr(1)};
  }
  if (!parser.accept_any({"DATE", "TIME", "TIMESTAMP"})) return std::nullopt;
  const auto kind = word == "date"   ? Literal::Kind::date
                    : word == "time" ? Literal::Kind::time
                                     : Literal::Kind::timestamp;
  return Literal{kind, parser.string()};
}

UserVariable parse_user_variable(Parser& parser) {
  parser.expect("@");
  const std::size_t start = parser.position();
  if (parser.peek().kind == TokenKind::integer) return {std::string(parser.take().text)};
  std::string name = parser.loose_name();
  while (parser.accept(".")) {
    parser.loose_name();
    name = parser.since(start);
  }
  return {lower(name)};
}

Expr parse_parenthesized(Parser& parser) {
  const std::size_t start = parser.position();
  if (parser.at("SELECT", 1) || parser.at("WITH", 1)) {
    QueryPtr query = parse_subquery(parser);
    return {Subquery{Subquery::Kind::scalar, std::move(query)}, parser.since(start)};
  }
  parser.expect("(");
  std::vector<Expr> items = parser.list_of(parse_expression);
  parser.expect(")");
  return items.size() == 1 ? std::move(items.front()) : make_call("row", std::move(items), parser.since(start));
}

Expr parse_symbol(Parser& parser) {
  const std::size_t start = parser.position();
  if (parser.at("(")) return parse_parenthesized(parser);
  if (parser.at("@@")) {
    parser.mentions.variables.push_back(parse_system_variable(parser));
    return {parser.mentions.variables.back(), parser.since(start)};
  }
  if (parser.at("@")) {
    Expr variable{parse_user_variable(parser), parser.since(start)};
    if (!parser.accept(":=")) return variable;
    Expr value = parse_expression(parser);
    return make_call(":=", std::move(variable), std::move(value), parser.since(start));
  }
  if (!parser.at("?") || !parser.parameter_count) parser.unexpected("a value");
  const std::size_t index = (*parser.parameter_count)++;
  parser.placeholders.push_back({parser.take().text, index, true});
  return {Parameter{index}, parser.since(start)};
}

/// Searched CASE is "case"(when, then, ..., else); the simple form has its operand first.
Expr parse_case(Parser& parser) {
  const std::size_t start = parser.position();
  parser.expect("CASE");
  const bool simple = !parser.at("WHEN");
  std::vector<Expr> arguments;
  if (simple) arguments.push_back(parse_expression(parser));
  do {
    parser.expect("WHEN");
    arguments.push_back(parse_expression(parser));
    parser.expect("THEN");
    arguments.push_back(parse_expression(parser));
  } while (parser.at("WHEN"));
  arguments.push_back(parser.accept("ELSE") ? parse_expression(parser) : Expr{Literal{}, parser.peek().text});
  parser.expect("END");
  return make_call(simple ? "simple case" : "case", std::move(arguments), parser.since(start));
}

/// Tells the function INTERVAL(a, b) from INTERVAL (a) DAY.
bool has_several_arguments(const Parser& parser) {
  if (!parser.at("(", 1)) return false;
  for (std::size_t ahead = 2, depth = 1; depth > 0 && parser.peek(ahead).kind != TokenKind::end; ++ahead) {
    if (depth == 1 && parser.at(",", ahead)) return true;
    if (parser.at("(", ahead)) ++depth;
    if (parser.at(")", ahead)) --depth;
  }
  return false;
}

Expr parse_leading_interval(Parser& parser) {
  const std::size_t start = parser.position();
  parser.expect("INTERVAL");
  Expr amount = parse_expression(parser);
  Expr unit = parse_interval_unit(parser);
  parser.expect("+");
  std::vector<Expr> arguments{parse_arithmetic(parser), std::move(amount), std::move(unit)};
  return make_call("date_add", std::move(arguments), parser.since(start));
}

Expr parse_name(Parser& parser) {
  const std::size_t start = parser.position();
  if (!parser.at_name() && !parser.at(".", 1)) parser.unexpected("a value");
  ColumnRef column = parse_column_ref(parser);
  const std::string_view source = parser.since(start);
  ProgramScope* program = parser.program;
  if (program == nullptr) return {std::move(column), source};
  if (const auto slot = column.table.name.empty() ? parser.find_local(column.name) : std::nullopt) {
    parser.placeholders.push_back({source, *slot});
    return {LocalVariable{*slot}, source};
  }
  const bool is_new = same_word(column.table.name, "NEW");
  if ((!is_new && !same_word(column.table.name, "OLD")) || (!program->has_new && !program->has_old)) {
    return {std::move(column), source};
  }
  if (is_new ? !program->has_new : !program->has_old) {
    throw Refusal(fmt::format("this kind of trigger has no {} row", upper(column.table.name)), source);
  }
  program->trigger_columns.push_back(column.name);
  return {TriggerColumn{is_new, column.name}, source};
}

Expr parse_word(Parser& parser) {
  const std::size_t start = parser.position();
  if (parser.at("NULL")) return {Literal{}, parser.take().text};
  if (parser.at_any({"TRUE", "FALSE"})) {
    const bool truth = parser.at("TRUE");
    return make_literal(Literal::Kind::boolean, truth ? "1" : "0", parser.take().text);
  }
  if (parser.at("CASE")) return parse_case(parser);
  if (parser.at("INTERVAL"))
    return has_several_arguments(parser) ? parse_function(parser) : parse_leading_interval(parser);
  if (parser.at("(", 1) && parser.accept("EXISTS")) {
    QueryPtr query = parse_subquery(parser);
    return {Subquery{Subquery::Kind::exists, std::move(query)}, parser.since(start)};
  }
  if (std::optional<SequenceCall> call = parse_sequence_call(parser)) return {std::move(*call), parser.since(start)};
  if (is_string_like(parser.peek(1))) {
    if (auto literal = parse_introduced(parser)) return {std::move(*literal), parser.since(start)};
  }
  const bool is_call = parser.at("(", 1) || (parser.at(".", 1) && parser.at("(", 3)) ||
                       parser.at_any({"CURRENT_TIMESTAMP", "CURRENT_DATE", "CURRENT_TIME", "CURRENT_USER", "LOCALTIME",
                                      "LOCALTIMESTAMP", "UTC_TIMESTAMP", "UTC_DATE", "UTC_TIME"});
  return is_call ? parse_function(parser) : parse_name(parser);
}

}  // namespace

Expr make_literal(Literal::Kind kind, std::string text, std::string_view source) {
  return {Literal{kind, std::move(text)}, source};
}

Expr parse_primary(Parser& parser) {
  const std::size_t start = parser.position();
  const auto offered = [&](Literal literal) {
    Expr expression{std::move(literal), parser.since(start)};
    parser.shape.offer(expression);
    return expression;
  };
  const auto number = [&](Literal::Kind kind) { return offered({kind, std::string(parser.take().text)}); };
  switch (parser.peek().kind) {
    case TokenKind::integer: return number(Literal::Kind::integer);
    case TokenKind::decimal: return number(Literal::Kind::decimal);
    case TokenKind::real: return number(Literal::Kind::real);
    case TokenKind::string:
    case TokenKind::hex:
    case TokenKind::bits: return offered(parse_string_like(parser));
    case TokenKind::word:
    case TokenKind::quoted_name: return parse_word(parser);
    case TokenKind::symbol:
    case TokenKind::end: break;
  }
  return parse_symbol(parser);
}

ColumnRef parse_column_ref(Parser& parser) {
  ObjectName head = parser.object_name();
  if (parser.accept(".")) return {{std::move(head.database), parser.folded(std::move(head.name))}, parser.loose_name()};
  return {{{}, std::move(head.database)}, std::move(head.name)};
}

SystemVariable parse_system_variable(Parser& parser) {
  parser.expect("@@");
  SystemVariable variable;
  if (parser.accept("GLOBAL", ".") || parser.accept("PERSIST", ".")) {
    variable.scope = VariableScope::global;
  } else if (parser.accept("SESSION", ".") || parser.accept("LOCAL", ".")) {
    variable.scope = VariableScope::session;
  }
  variable.name = lower(parser.loose_name());
  return variable;
}

Expr parse_receiver(Parser& parser) {
  const std::size_t start = parser.position();
  if (parser.at("@")) return {parse_user_variable(parser), parser.since(start)};
  const std::string name = parser.name();
  const std::optional<std::size_t> slot = parser.find_local(name);
  if (!slot) throw Refusal(fmt::format("undeclared variable {}", name), parser.since(start));
  return {LocalVariable{*slot}, parser.since(start)};
}

}  // namespace replsim::sql
