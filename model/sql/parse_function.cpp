// Function calls, among them those with a syntax of their own.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

using Arguments = std::vector<Expr>;

Expr word_argument(Parser& parser) {
  const std::string_view source = parser.peek().text;
  return make_literal(Literal::Kind::string, lower(parser.loose_name()), source);
}

Aggregate parse_aggregate(Parser& parser, std::string name) {
  Aggregate aggregate{std::move(name)};
  aggregate.distinct = parser.accept("DISTINCT");
  parser.accept("ALL");
  if (aggregate.name == "count" && parser.accept("*")) return aggregate;
  const bool takes_several = aggregate.name == "group_concat" || aggregate.name == "json_objectagg" ||
                             (aggregate.name == "count" && aggregate.distinct);
  aggregate.arguments = takes_several ? parser.list_of(parse_expression) : Arguments{parse_expression(parser)};
  if (aggregate.name == "json_objectagg" && aggregate.arguments.size() != 2) parser.unexpected("a key and a value");
  if (aggregate.name == "group_concat") {
    aggregate.order = parse_order_by(parser);
    if (parser.accept("SEPARATOR")) aggregate.separator = parser.string();
  }
  return aggregate;
}

/// Reads the character set that follows USING.
Cast converted(Expr text, Parser& parser) {
  TypeSpec type{.name = "char", .source = parser.peek().text};
  type.charset = lower(parser.loose_name());
  return {{std::move(text)}, std::make_shared<const TypeSpec>(std::move(type))};
}

Cast parse_cast(Parser& parser) {
  Cast cast{{parse_expression(parser)}};
  if (parser.accept("USING")) return converted(std::move(cast.operand.front()), parser);
  if (!parser.accept(",")) parser.expect("AS");
  TypeSpec type;
  if (parser.at_any({"SIGNED", "UNSIGNED"})) {
    type = {.name = "bigint", .is_unsigned = parser.at("UNSIGNED")};
    parser.take();
    parser.accept_any({"INTEGER", "INT"});
  } else if (parser.at_any({"CHAR", "NCHAR", "BINARY", "DATE", "DATETIME", "TIME", "DECIMAL", "DOUBLE", "FLOAT", "REAL",
                            "JSON", "YEAR"})) {
    parser.require_form(fmt::format("AS {} )", upper(parser.peek().text)));
    type = parse_type(parser);
  } else {
    parser.unexpected("a type that CAST accepts, such as SIGNED or CHAR");
  }
  cast.type = std::make_shared<const TypeSpec>(std::move(type));
  return cast;
}

/// Gives (text, what to remove, which side).
Arguments parse_trim(Parser& parser) {
  const std::string_view source = parser.peek().text;
  const bool has_side = parser.at_any({"BOTH", "LEADING", "TRAILING"});
  Expr side = has_side ? word_argument(parser) : make_literal(Literal::Kind::string, "both", source);
  Expr space = make_literal(Literal::Kind::string, " ", source);
  if (has_side && parser.accept("FROM")) return {parse_expression(parser), std::move(space), std::move(side)};
  Expr first = parse_expression(parser);
  if (parser.accept("FROM")) return {parse_expression(parser), std::move(first), std::move(side)};
  return {std::move(first), std::move(space), std::move(side)};
}

/// Gives (date, amount, unit).
Arguments parse_date_arithmetic(Parser& parser, bool days_allowed) {
  Expr date = parse_expression(parser);
  parser.expect(",");
  if (days_allowed && !parser.at("INTERVAL")) {
    return {std::move(date), parse_expression(parser), make_literal(Literal::Kind::string, "day", parser.peek().text)};
  }
  parser.expect("INTERVAL");
  return {std::move(date), parse_expression(parser), parse_interval_unit(parser)};
}

Arguments parse_substring(Parser& parser) {
  Arguments arguments = parser.list_of(parse_expression);
  if (parser.accept("FROM")) {
    arguments.push_back(parse_expression(parser));
    if (parser.accept("FOR")) arguments.push_back(parse_expression(parser));
  }
  return arguments;
}

/// May change `name` to that of the function which does the work.
Arguments parse_arguments(Parser& parser, std::string& name) {
  if (name == "trim") return parse_trim(parser);
  if (is_one_of(name, {"substring", "substr"})) return parse_substring(parser);
  if (is_one_of(name, {"date_add", "date_sub", "adddate", "subdate"})) {
    const bool days_allowed = !name.starts_with("date_");
    name = name.find("add") != std::string::npos ? "date_add" : "date_sub";
    return parse_date_arithmetic(parser, days_allowed);
  }
  if (name == "position") {
    name = "locate";
    Expr needle = parse_arithmetic(parser);
    parser.expect("IN");
    return {std::move(needle), parse_expression(parser)};
  }
  if (is_one_of(name, {"extract", "timestampdiff", "timestampadd"})) {
    if (name == "timestampdiff" && parser.peek().text.find('_') != std::string_view::npos)
      parser.unexpected("a single unit such as DAY");
    Expr unit = parse_interval_unit(parser);
    parser.expect(name == "extract" ? "FROM" : ",");
    Arguments arguments = parser.list_of(parse_expression);
    if (name == "timestampadd") {
      name = "date_add";
      std::ranges::reverse(arguments);
    }
    arguments.push_back(std::move(unit));
    return arguments;
  }
  Arguments arguments = parser.at(")") ? Arguments{} : parser.list_of(parse_expression);
  if (name == "json_value" && !parser.at(")")) parser.refuse("JSON_VALUE() with RETURNING, ON EMPTY or ON ERROR");
  return arguments;
}

/// Operators are calls under these names, and what reads the tree relies on the operands that their syntax gives them.
void refuse_operator_name(const Parser& parser, std::string_view name) {
  if (!is_operator(name)) return;
  if (!parser.at_name()) parser.unexpected("a value");
  parser.refuse(fmt::format("a function named {}", quote_identifier(name)));
}

void refuse_uncovered(const Parser& parser, std::string_view name) {
  if (name == "match") parser.refuse("full-text search");
}

/// Takes over the call or aggregate that OVER follows.
WindowCall windowed(Expr call) {
  if (auto* aggregate = std::get_if<Aggregate>(&call.node))
    return {std::move(aggregate->name), std::move(aggregate->arguments), aggregate->distinct};
  auto* plain = std::get_if<Call>(&call.node);
  if (plain == nullptr) throw syntax_refusal("OVER cannot follow a cast", call.source);
  return {std::move(plain->function.name), std::move(plain->arguments)};
}

}  // namespace

bool is_aggregate(std::string_view name) {
  return is_one_of(
      name, {"count", "sum", "avg", "min", "max", "group_concat", "bit_and", "bit_or", "bit_xor", "std", "stddev",
             "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp", "json_arrayagg", "json_objectagg"});
}

bool is_operator(std::string_view name) {
  return name.find_first_not_of(":=<>+-*/&|^~") == std::string_view::npos ||
         is_one_of(name, {"and", "or", "xor", "not", "in", "between", "like", "regexp", "div", "collate", "negate",
                          "case", "simple case", "is null", "is true", "is false", "member of"});
}

Expr parse_interval_unit(Parser& parser) {
  if (!parser.at_any({"MICROSECOND", "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR",
                      "MINUTE_SECOND", "HOUR_SECOND", "HOUR_MINUTE", "DAY_SECOND", "DAY_MINUTE", "DAY_HOUR",
                      "YEAR_MONTH"})) {
    if (lower(parser.peek().text).ends_with("_microsecond")) parser.refuse("compound units with microseconds");
    parser.unexpected("a unit such as DAY");
  }
  return word_argument(parser);
}

Expr parse_function(Parser& parser) {
  const std::size_t start = parser.position();
  ObjectName function;
  if (parser.at(".", 1)) {
    function.database = parser.loose_name();
    parser.take();
  } else {
    const Token& token = parser.peek();
    refuse_uncovered(parser, lower(token.text));
    refuse_operator_name(
        parser, token.kind == TokenKind::quoted_name ? unquote(token, parser.dialect) : std::string(token.text));
  }
  function.name = lower(parser.loose_name());
  Expr result{Call{function}};
  const bool built_in = function.database.empty();
  if (parser.accept("(")) {
    if (built_in && is_aggregate(function.name)) {
      result.node = parse_aggregate(parser, function.name);
    } else if (built_in && is_one_of(function.name, {"cast", "convert"})) {
      result.node = parse_cast(parser);
    } else {
      std::string plain;
      Arguments arguments = parse_arguments(parser, built_in ? function.name : plain);
      result.node = Call{function, std::move(arguments)};
      if (built_in && function.name == "char" && parser.accept("USING"))
        result = {converted(std::move(result), parser)};
    }
    parser.expect(")");
  }
  result.source = parser.since(start);
  if (parser.accept("OVER") || parser.accept("RESPECT", "NULLS", "OVER") || parser.accept("FROM", "FIRST", "OVER")) {
    result = {parse_window_call(parser, windowed(std::move(result)))};
    parser.mentions.forms.add(Form::window);
  }
  if (result.as<Call>() != nullptr) parser.mentions.functions.push_back(std::move(function));
  result.source = parser.since(start);
  return result;
}

}  // namespace replsim::sql
