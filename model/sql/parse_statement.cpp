// Chooses the rule for a statement, and reads the short ones.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

SelectStatement parse_select_statement(Parser& parser) {
  SelectStatement select;
  parser.into = &select;
  select.query = parse_query(parser);
  parser.into = nullptr;
  return select;
}

Begin parse_start_transaction(Parser& parser) {
  Begin begin;
  do {
    if (parser.accept("WITH", "CONSISTENT", "SNAPSHOT")) begin.consistent_snapshot = true;
    if (parser.accept("READ", "ONLY")) begin.read_only = true;
    if (parser.accept("READ", "WRITE")) begin.read_only = false;
  } while (parser.accept(","));
  return begin;
}

StatementNode parse_end_transaction(Parser& parser) {
  const bool commit = same_word(parser.take().text, "COMMIT");
  parser.accept("WORK");
  if (!commit && parser.accept("TO")) {
    parser.accept("SAVEPOINT");
    return Savepoint{Savepoint::Action::roll_back, parser.name()};
  }
  const bool chain = !parser.accept("AND", "NO", "CHAIN") && parser.accept("AND", "CHAIN");
  if (!parser.accept("NO", "RELEASE") && parser.at("RELEASE")) parser.refuse("RELEASE after a transaction");
  return EndTransaction{commit, chain};
}

LockTables::Item parse_lock_item(Parser& parser) {
  LockTables::Item item{parser.table_name()};
  if (parser.accept("AS") || parser.at_name()) item.alias = parser.folded(parser.name());
  parser.accept("LOW_PRIORITY");
  item.write = parser.accept("WRITE");
  if (!item.write) parser.expect("READ");
  parser.accept("LOCAL");
  return item;
}

CallProcedure parse_call(Parser& parser) {
  CallProcedure call{parser.object_name()};
  if (parser.accept("(")) {
    if (!parser.at(")")) call.arguments = parser.list_of(parse_expression);
    parser.expect(")");
  }
  parser.mentions.procedures.push_back(call.name);
  return call;
}

Prepare parse_prepare(Parser& parser) {
  Prepare prepare{lower(parser.name())};
  parser.expect("FROM");
  if (!parser.at("@") && parser.peek().kind != TokenKind::string) parser.refuse("PREPARE from an expression");
  prepare.text = parse_primary(parser);
  return prepare;
}

Execute parse_execute(Parser& parser) {
  Execute execute{lower(parser.name())};
  if (execute.name == "immediate" && !parser.at_end() && !parser.at("USING")) {
    parser.require(Feature::execute_expressions, "EXECUTE IMMEDIATE");
    execute.text = parse_expression(parser);
  }
  if (!parser.accept("USING")) return execute;
  if (parser.at_any({"DEFAULT", "IGNORE"})) parser.refuse("DEFAULT or IGNORE as an argument of EXECUTE");
  execute.arguments =
      parser.list_of(parser.dialect.missing.has(Feature::execute_expressions) ? parse_receiver : parse_expression);
  return execute;
}

GetDiagnostics::Item parse_diagnostics_item(Parser& parser) {
  using Item = GetDiagnostics::Item;
  if (parser.accept("ROW_COUNT")) return Item::row_count;
  if (parser.accept("NUMBER")) return Item::number;
  if (parser.accept("RETURNED_SQLSTATE")) return Item::sqlstate;
  if (parser.accept("MYSQL_ERRNO")) return Item::error_number;
  if (parser.accept("MESSAGE_TEXT")) return Item::message;
  parser.refuse("the diagnostics item " + upper(parser.peek().text));
}

GetDiagnostics parse_get_diagnostics(Parser& parser) {
  parser.accept_any({"CURRENT", "STACKED"});
  parser.expect("DIAGNOSTICS");
  if (parser.accept("CONDITION") && !parser.accept("1")) parser.refuse("diagnostics of any condition but the first");
  return {parser.list_of([](Parser& inner) {
    Expr receiver = parse_receiver(inner);
    inner.expect("=");
    return std::pair{std::move(receiver), parse_diagnostics_item(inner)};
  })};
}

SetStatement parse_set_statement(Parser& parser) {
  parser.require(Feature::set_statement, "SET STATEMENT");
  SetStatement scoped{parse_assignments(parser)};
  for (const SetVariable& assignment : scoped.settings.assignments) {
    if (assignment.target.as<SystemVariable>() == nullptr)
      throw syntax_refusal("SET STATEMENT takes only system variables", assignment.target.source);
  }
  if (parser.program != nullptr || parser.parameter_count)
    parser.refuse("SET STATEMENT in a routine or prepared statement");
  parser.expect("FOR");
  const Parser::Nesting nesting(parser);
  scoped.statement = parse_statement(parser, parse_statement_node);
  return scoped;
}

/// Names a statement by its first words.
[[noreturn]] void refuse_statement(const Parser& parser) {
  std::string name = upper(parser.peek().text);
  const std::size_t words = parser.at_any({"SHOW", "CHANGE"})                   ? 3
                            : parser.at_any({"LOAD", "RESET", "PURGE", "LOCK"}) ? 2
                                                                                : 1;
  for (std::size_t i = 1; i < words && parser.peek(i).kind == TokenKind::word; ++i)
    name += ' ' + upper(parser.peek(i).text);
  parser.refuse(name);
}

std::optional<StatementNode> parse_transaction_statement(Parser& parser) {
  if (parser.accept("BEGIN")) {
    parser.accept("WORK");
    return Begin{};
  }
  if (parser.at_any({"COMMIT", "ROLLBACK"})) return parse_end_transaction(parser);
  if (parser.accept("START", "TRANSACTION")) return parse_start_transaction(parser);
  if (parser.accept("SAVEPOINT")) return Savepoint{Savepoint::Action::set, parser.name()};
  if (parser.accept("RELEASE", "SAVEPOINT")) return Savepoint{Savepoint::Action::release, parser.name()};
  if (parser.accept("LOCK", "TABLES") || parser.accept("LOCK", "TABLE"))
    return LockTables{parser.list_of(parse_lock_item)};
  if (parser.accept("FLUSH", "TABLES", "WITH", "READ", "LOCK") ||
      parser.accept("FLUSH", "LOCAL", "TABLES", "WITH", "READ", "LOCK"))
    return LockTables{.global = true};
  if (parser.accept("UNLOCK", "TABLES") || parser.accept("UNLOCK", "TABLE")) return LockTables{};
  return std::nullopt;
}

BinlogEvents parse_binlog_events(Parser& parser) {
  if (!parser.at("@")) return {parser.string()};
  BinlogEvents events;
  do {
    parser.expect("@");
    events.fragments.push_back(lower(parser.loose_name()));
  } while (parser.accept(","));
  return events;
}

}  // namespace

std::string parse_sqlstate(Parser& parser) {
  parser.expect("SQLSTATE");
  parser.accept("VALUE");
  const std::string_view source = parser.peek().text;
  std::string state = parser.string();
  if (state.size() != 5 || state.starts_with("00"))
    throw Refusal("not a SQLSTATE that can be signalled or handled", source);
  return state;
}

Signal parse_signal_items(Parser& parser, Signal signal) {
  if (!parser.accept("SET")) return signal;
  do {
    const std::string item = lower(parser.loose_name());
    parser.expect("=");
    Expr value = parse_primary(parser);
    if (item == "message_text") {
      signal.message = std::move(value);
    } else if (item == "mysql_errno") {
      signal.number = std::move(value);
    }
  } while (parser.accept(","));
  return signal;
}

StatementNode parse_statement_node(Parser& parser) {
  if (parser.at_any({"INSERT", "REPLACE"})) return parse_insert(parser);
  parse_common_tables(parser);
  if (parser.at("UPDATE")) return parse_update(parser);
  if (parser.at("DELETE")) return parse_delete(parser);
  if (at_query(parser)) return parse_select_statement(parser);
  if (auto node = parse_transaction_statement(parser)) return std::move(*node);
  if (DefinitionPtr accounts = parse_account_statement(parser)) return accounts;
  if (!parser.at("=", 2) && parser.accept("SET", "STATEMENT")) return parse_set_statement(parser);
  if (parser.at("SET")) return parse_set(parser);
  if (parser.accept("DEALLOCATE", "PREPARE") || parser.accept("DROP", "PREPARE")) return Prepare{lower(parser.name())};
  if (DefinitionPtr definition = parse_definition(parser)) return definition;
  if (parser.accept("USE")) return Use{parser.folded(parser.name())};
  if (parser.accept("CALL")) return parse_call(parser);
  if (parser.accept("PREPARE")) return parse_prepare(parser);
  if (parser.accept("EXECUTE")) return parse_execute(parser);
  if (parser.accept("DO")) return Evaluate{parser.list_of(parse_expression)};
  if (parser.accept("SIGNAL")) return parse_signal_items(parser, {false, parse_sqlstate(parser)});
  if (parser.accept("GET")) return parse_get_diagnostics(parser);
  if (AdministrationPtr administration = parse_administration(parser)) return administration;
  if (std::optional<Show> show = parse_show(parser)) return std::move(*show);
  if (parser.accept("LOAD", "DATA")) return parse_load(parser);
  if (parser.accept("XA")) return parse_xa(parser);
  if (parser.accept("BINLOG")) return parse_binlog_events(parser);
  if (parser.at_any({"SHOW", "LOAD", "CHANGE", "RESET", "PURGE", "HANDLER", "INSTALL", "UNINSTALL", "CHECK", "CHECKSUM",
                     "RESTART", "CLONE", "TABLE", "VALUES", "LOCK", "CACHE", "IMPORT", "HELP", "SOURCE"})) {
    refuse_statement(parser);
  }
  parser.unexpected("a statement");
}

}  // namespace replsim::sql
