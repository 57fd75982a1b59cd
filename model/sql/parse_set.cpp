// SET in all its forms, each read as assignments to variables.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

void assign(Set& set, VariableScope scope, std::string name, std::string value, std::string_view source) {
  set.assignments.push_back({{SystemVariable{scope, std::move(name)}, source},
                             make_literal(Literal::Kind::string, std::move(value), source)});
}

std::string parse_isolation_level(Parser& parser) {
  if (parser.accept("READ", "UNCOMMITTED")) return "READ-UNCOMMITTED";
  if (parser.accept("READ", "COMMITTED")) return "READ-COMMITTED";
  if (parser.accept("REPEATABLE", "READ")) return "REPEATABLE-READ";
  if (!parser.accept("SERIALIZABLE")) parser.unexpected("an isolation level");
  return "SERIALIZABLE";
}

void parse_transaction_characteristics(Parser& parser, VariableScope scope, Set& set) {
  do {
    const std::string_view source = parser.peek().text;
    if (parser.accept("READ", "ONLY")) {
      assign(set, scope, "transaction_read_only", "ON", source);
    } else if (parser.accept("READ", "WRITE")) {
      assign(set, scope, "transaction_read_only", "OFF", source);
    } else {
      parser.expect("ISOLATION", "LEVEL");
      assign(set, scope, "transaction_isolation", parse_isolation_level(parser), source);
    }
  } while (parser.accept(","));
}

void parse_names(Parser& parser, bool sets_connection, Set& set) {
  const std::string_view source = parser.peek().text;
  if (parser.at("DEFAULT")) parser.refuse("SET NAMES DEFAULT");
  const std::string charset = parser.loose_name();
  assign(set, VariableScope::session, "character_set_client", charset, source);
  assign(set, VariableScope::session, "character_set_results", charset, source);
  if (!sets_connection) {
    set.assignments.push_back({{SystemVariable{VariableScope::session, "collation_connection"}, source},
                               {SystemVariable{VariableScope::session, "collation_database"}, source}});
    return;
  }
  assign(set, VariableScope::session, "character_set_connection", charset, source);
  if (parser.accept("COLLATE"))
    assign(set, VariableScope::session, "collation_connection", parser.loose_name(), source);
}

/// A bare word is text here: SET binlog_format = ROW.
Expr parse_setting(Parser& parser) {
  const bool stands_alone =
      parser.at(",", 1) || parser.at(";", 1) || parser.at("FOR", 1) || parser.peek(1).kind == TokenKind::end;
  const bool is_word = parser.peek().kind == TokenKind::word || parser.peek().kind == TokenKind::quoted_name;
  if (stands_alone && is_word && !parser.at_any({"DEFAULT", "NULL", "TRUE", "FALSE"}) &&
      !parser.find_local(parser.peek().text)) {
    const std::string_view source = parser.peek().text;
    return make_literal(Literal::Kind::string, parser.loose_name(), source);
  }
  return parse_value_or_default(parser);
}

Expr parse_target(Parser& parser, VariableScope scope) {
  const std::size_t start = parser.position();
  if (parser.at("@@")) return {parse_system_variable(parser), parser.since(start)};
  if (parser.program != nullptr && parser.at_any({"NEW", "OLD"}) && parser.at(".", 1)) {
    if (parser.at("OLD") || !parser.program->can_set_new) {
      throw Refusal("only a BEFORE INSERT or BEFORE UPDATE trigger can change its row, through NEW",
                    parser.peek().text);
    }
    Expr column = parse_primary(parser);
    if (column.as<TriggerColumn>() == nullptr) throw syntax_refusal("expected a column of NEW", column.source);
    return column;
  }
  const std::string name = parser.peek().kind == TokenKind::quoted_name ? unquote(parser.peek(), parser.dialect)
                                                                        : std::string(parser.peek().text);
  if (parser.at("@") || parser.find_local(name)) return parse_receiver(parser);
  return {SystemVariable{scope, lower(parser.name())}, parser.since(start)};
}

std::optional<VariableScope> parse_scope(Parser& parser) {
  if (parser.at("PERSIST_ONLY")) parser.refuse("SET PERSIST_ONLY");
  if (parser.accept_any({"GLOBAL", "PERSIST"})) return VariableScope::global;
  if (parser.accept_any({"SESSION", "LOCAL"})) return VariableScope::session;
  return std::nullopt;
}

}  // namespace

Set parse_set(Parser& parser) {
  parser.expect("SET");
  if (parser.at_any({"ROLE", "RESOURCE"}) && !parser.find_local(parser.peek().text)) {
    parser.refuse("SET " + upper(parser.peek().text));
  }
  return parse_assignments(parser);
}

Set parse_assignments(Parser& parser) {
  Set set;
  VariableScope scope = VariableScope::session;
  do {
    set.persists |= parser.at("PERSIST");
    const std::optional<VariableScope> named_scope = parse_scope(parser);
    scope = named_scope.value_or(scope);
    if (parser.accept("TRANSACTION")) {
      parse_transaction_characteristics(parser, named_scope.value_or(VariableScope::unspecified), set);
    } else if (!parser.at("=", 1) && parser.accept("NAMES")) {
      parse_names(parser, true, set);
    } else if (!parser.at("=", 1) && accept_charset_keyword(parser)) {
      parse_names(parser, false, set);
    } else {
      Expr target = parse_target(parser, scope);
      if (!parser.accept(":=")) parser.expect("=");
      Expr value = target.as<SystemVariable>() != nullptr ? parse_setting(parser) : parse_expression(parser);
      set.assignments.push_back({std::move(target), std::move(value)});
    }
  } while (parser.accept(","));
  return set;
}

}  // namespace replsim::sql
