// Operators, from the loosest binding to the tightest.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

const std::vector<Expr>* row_items(const Expr& expression) {
  const auto* call = expression.as<Call>();
  return call != nullptr && call->function.name == "row" ? &call->arguments : nullptr;
}

Expr quantified(Subquery::Kind kind, std::string comparison, Expr left, QueryPtr query, std::string_view source) {
  const std::vector<Expr>* row = row_items(left);
  std::vector<Expr> operands = row != nullptr ? *row : std::vector<Expr>{std::move(left)};
  return {Subquery{kind, std::move(query), std::move(comparison), std::move(operands)}, source};
}

bool is_ordering(std::string_view comparison) { return !is_one_of(comparison, {"=", "<=>", "<>"}); }

/// A comparison of rows becomes one of their members, so that nothing later needs to know of rows.
Expr compare(const std::string& comparison, Expr left, Expr right, std::string_view source) {
  const std::vector<Expr>* a = row_items(left);
  const std::vector<Expr>* b = row_items(right);
  if (a == nullptr || b == nullptr || a->size() != b->size()) {
    if (a != nullptr && right.as<Subquery>() != nullptr) not_modelled("comparing a row with a subquery", source);
    return make_call(comparison, std::move(left), std::move(right), source);
  }
  const bool ordering = is_ordering(comparison);
  std::vector<Expr> alternatives;
  std::vector<Expr> equal_so_far;
  for (std::size_t i = 0; i < a->size(); ++i) {
    const bool strict = ordering && i + 1 < a->size();
    std::vector<Expr> terms = equal_so_far;
    terms.push_back(make_call(strict ? comparison.substr(0, 1) : comparison, (*a)[i], (*b)[i], source));
    alternatives.push_back(make_call("and", std::move(terms), source));
    if (ordering) equal_so_far.push_back(make_call("=", (*a)[i], (*b)[i], source));
  }
  return make_call(ordering || comparison == "<>" ? "or" : "and", std::move(alternatives), source);
}

Expr parse_postfix(Parser& parser) {
  const std::size_t start = parser.position();
  Expr operand = parse_primary(parser);
  if (parser.at_any({"->", "->>"})) {
    const bool unquotes = parser.take().text == "->>";
    parser.require(Feature::json_arrows, "-> and ->>");
    if (parser.peek().kind != TokenKind::string) parser.unexpected("a path in quotes");
    Expr path = parse_primary(parser);
    operand = make_call("json_extract", std::move(operand), std::move(path), parser.since(start));
    if (unquotes) operand = make_call("json_unquote", std::move(operand), parser.since(start));
  }
  if (parser.accept("COLLATE")) {
    const std::string_view at = parser.peek().text;
    Expr name = make_literal(Literal::Kind::string, lower(parser.loose_name()), at);
    operand = make_call("collate", std::move(operand), std::move(name), parser.since(start));
  }
  return operand;
}

Expr parse_unary(Parser& parser) {
  if (!parser.at_any({"-", "+", "~", "!", "BINARY"}) && !(parser.dialect.high_not_precedence && parser.at("NOT")))
    return parse_postfix(parser);
  const Parser::Nesting nesting(parser);
  const std::size_t start = parser.position();
  const std::string sign = lower(parser.take().text);
  Expr operand = parse_unary(parser);
  if (sign == "+") return operand;
  return make_call(sign == "-" ? "negate" : sign == "!" ? "not" : sign, std::move(operand), parser.since(start));
}

/// Zero if the next token is no arithmetic operator.
int arithmetic_precedence(const Parser& parser) {
  if (parser.peek().kind == TokenKind::word) return parser.at_any({"DIV", "MOD"}) ? 5 : 0;
  if (parser.at("||")) return parser.dialect.pipes_as_concat ? 7 : 0;
  if (parser.at("^")) return 6;
  if (parser.at_any({"*", "/", "%"})) return 5;
  if (parser.at_any({"+", "-"})) return 4;
  if (parser.at_any({"<<", ">>"})) return 3;
  if (parser.at("&")) return 2;
  return parser.at("|") ? 1 : 0;
}

Expr parse_binary(Parser& parser, int least_precedence) {
  Parser::Nesting nesting(parser);
  const std::size_t start = parser.position();
  Expr left = parse_unary(parser);
  for (int precedence = 0; (precedence = arithmetic_precedence(parser)) >= least_precedence; nesting.deepen()) {
    std::string name = lower(parser.take().text);
    if ((name == "+" || name == "-") && parser.accept("INTERVAL")) {
      std::vector<Expr> arguments{std::move(left), parse_expression(parser), parse_interval_unit(parser)};
      left = make_call(name == "+" ? "date_add" : "date_sub", std::move(arguments), parser.since(start));
      continue;
    }
    if (name == "||") name = "concat";
    Expr right = parse_binary(parser, precedence + 1);
    left = make_call(name == "%" ? "mod" : std::move(name), std::move(left), std::move(right), parser.since(start));
  }
  return left;
}

Expr parse_in(Parser& parser, Expr left, std::size_t start, std::size_t left_weight) {
  if (parser.at("SELECT", 1) || parser.at("WITH", 1)) {
    QueryPtr query = parse_subquery(parser);
    return quantified(Subquery::Kind::any, "=", std::move(left), std::move(query), parser.since(start));
  }
  parser.expect("(");
  std::vector<Expr> items = parser.list_of(parse_expression);
  parser.expect(")");
  if (row_items(left) != nullptr) {
    parser.repeat(left_weight, items.size() - 1);
    for (Expr& item : items) item = compare("=", left, std::move(item), parser.since(start));
    return make_call("or", std::move(items), parser.since(start));
  }
  items.insert(items.begin(), std::move(left));
  return make_call("in", std::move(items), parser.since(start));
}

Expr parse_predicate(Parser& parser) {
  const std::size_t start = parser.position();
  const std::size_t weight_before = parser.weight();
  Expr left = parse_arithmetic(parser);
  if (parser.peek().kind != TokenKind::word) return left;
  const std::size_t left_weight = parser.weight() - weight_before;
  const bool negated = parser.at("NOT") && is_one_of(parser.peek(1).text, {"IN", "BETWEEN", "LIKE", "REGEXP", "RLIKE"});
  if (negated) parser.take();
  if (parser.accept("IN")) {
    left = parse_in(parser, std::move(left), start, left_weight);
  } else if (parser.accept("BETWEEN")) {
    const Parser::Nesting nesting(parser);
    std::vector<Expr> arguments{std::move(left), parse_arithmetic(parser)};
    parser.expect("AND");
    arguments.push_back(parse_predicate(parser));
    left = make_call("between", std::move(arguments), parser.since(start));
  } else if (parser.accept("LIKE")) {
    std::vector<Expr> arguments{std::move(left), parse_arithmetic(parser)};
    if (parser.accept("ESCAPE")) arguments.push_back(parse_primary(parser));
    left = make_call("like", std::move(arguments), parser.since(start));
  } else if (parser.accept_any({"REGEXP", "RLIKE"})) {
    Expr pattern = parse_arithmetic(parser);
    left = make_call("regexp", std::move(left), std::move(pattern), parser.since(start));
  } else if (parser.at("SOUNDS") && parser.at("LIKE", 1)) {
    parser.take();
    parser.take();
    Expr right = make_call("soundex", parse_arithmetic(parser), parser.since(start));
    left = make_call("=", make_call("soundex", std::move(left), parser.since(start)), std::move(right),
                     parser.since(start));
  } else if (parser.at("MEMBER") && parser.at("OF", 1)) {
    parser.take();
    parser.take();
    parser.require_form("MEMBER OF");
    parser.expect("(");
    Expr array = parse_expression(parser);
    parser.expect(")");
    left = make_call("member of", std::move(left), std::move(array), parser.since(start));
  }
  if (negated) return make_call("not", std::move(left), parser.since(start));
  return left;
}

Expr parse_is(Parser& parser, Expr operand, std::size_t start) {
  const bool negated = parser.accept("NOT");
  if (!parser.at_any({"NULL", "UNKNOWN", "TRUE", "FALSE"})) parser.unexpected("NULL, TRUE or FALSE");
  const std::string word = lower(parser.take().text);
  Expr test = make_call(word == "unknown" ? "is null" : "is " + word, std::move(operand), parser.since(start));
  return negated ? make_call("not", std::move(test), parser.since(start)) : test;
}

Expr parse_comparison(Parser& parser) {
  Parser::Nesting nesting(parser);
  const std::size_t start = parser.position();
  const std::size_t weight_before = parser.weight();
  Expr left = parse_predicate(parser);
  for (; parser.at_any({"=", "<=>", "<>", "!=", "<", "<=", ">", ">=", "IS"}); nesting.deepen()) {
    const std::string_view sign = parser.take().text;
    const std::string comparison(sign == "!=" ? "<>" : sign);
    if (same_word(sign, "IS")) {
      left = parse_is(parser, std::move(left), start);
    } else if (parser.at_any({"ANY", "SOME", "ALL"}) && parser.at("(", 1)) {
      const auto kind = same_word(parser.take().text, "ALL") ? Subquery::Kind::all : Subquery::Kind::any;
      QueryPtr query = parse_subquery(parser);
      left = quantified(kind, comparison, std::move(left), std::move(query), parser.since(start));
    } else {
      Expr right = parse_predicate(parser);
      if (const auto* row = row_items(left); row != nullptr && is_ordering(comparison) && !row->empty())
        parser.repeat(parser.weight() - weight_before, row->size() - 1);
      left = compare(comparison, std::move(left), std::move(right), parser.since(start));
    }
  }
  return left;
}

Expr parse_not(Parser& parser) {
  const std::size_t start = parser.position();
  if (parser.dialect.high_not_precedence || !parser.accept("NOT")) return parse_comparison(parser);
  const Parser::Nesting nesting(parser);
  Expr operand = parse_not(parser);
  return make_call("not", std::move(operand), parser.since(start));
}

/// A chain becomes one call, so that a thousand ORs are not a thousand levels.
Expr parse_chain(Parser& parser, std::string_view word, std::string_view symbol, Expr (*operand)(Parser&)) {
  const std::size_t start = parser.position();
  Expr first = operand(parser);
  if (!parser.at_any({word, symbol})) return first;
  std::vector<Expr> operands;
  operands.push_back(std::move(first));
  while (parser.accept_any({word, symbol})) operands.push_back(operand(parser));
  return make_call(std::string(word), std::move(operands), parser.since(start));
}

Expr parse_and(Parser& parser) { return parse_chain(parser, "and", "&&", parse_not); }
Expr parse_xor(Parser& parser) { return parse_chain(parser, "xor", "xor", parse_and); }

}  // namespace

Expr make_call(std::string name, std::vector<Expr> arguments, std::string_view source) {
  return {Call{{{}, std::move(name)}, std::move(arguments)}, source};
}

Expr make_call(std::string name, Expr operand, std::string_view source) {
  std::vector<Expr> arguments;
  arguments.push_back(std::move(operand));
  return make_call(std::move(name), std::move(arguments), source);
}

Expr make_call(std::string name, Expr left, Expr right, std::string_view source) {
  std::vector<Expr> arguments;
  arguments.reserve(2);
  arguments.push_back(std::move(left));
  arguments.push_back(std::move(right));
  return make_call(std::move(name), std::move(arguments), source);
}

Expr parse_arithmetic(Parser& parser) { return parse_binary(parser, 1); }

Expr parse_expression(Parser& parser) {
  // Most of a dump is literals in lists; they need not descend through every level.
  const bool lone = parser.peek().kind != TokenKind::symbol && (parser.at(",", 1) || parser.at(")", 1));
  return lone ? parse_primary(parser) : parse_chain(parser, "or", "||", parse_xor);
}

Expr parse_value_or_default(Parser& parser) {
  if (parser.at("DEFAULT") && !parser.at("(", 1)) return {Default{}, parser.take().text};
  return parse_expression(parser);
}

}  // namespace replsim::sql
