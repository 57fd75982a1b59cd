// The FROM clause: tables, joins and table functions.

#include <algorithm>

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::optional<IndexHint> parse_index_hint(Parser& parser) {
  if (!parser.at_any({"USE", "FORCE", "IGNORE"})) return std::nullopt;
  IndexHint hint{same_word(parser.take().text, "IGNORE") ? IndexHint::Kind::ignore : IndexHint::Kind::use};
  if (!parser.accept("KEY")) parser.expect("INDEX");
  if (parser.accept("FOR")) {
    parser.take();
    parser.accept("BY");
  }
  parser.expect("(");
  if (!parser.at(")")) hint.indexes = parser.list_of(&Parser::loose_name);
  parser.expect(")");
  return hint;
}

SystemTime parse_system_time(Parser& parser) {
  using enum SystemTime::Kind;
  parser.require(Feature::system_versioning, "FOR SYSTEM_TIME");
  if (parser.accept("ALL")) return {all};
  if (parser.accept("AS", "OF")) return {as_of, {parse_history_point(parser)}};
  if (!parser.at_any({"FROM", "BETWEEN"})) parser.unexpected("AS OF, FROM, BETWEEN or ALL");
  SystemTime period{same_word(parser.take().text, "FROM") ? from_to : between, {parse_history_point(parser)}};
  parser.expect(period.kind == from_to ? "TO" : "AND");
  period.moments.push_back(parse_history_point(parser));
  return period;
}

/// The innermost of that name. One whose query is still being read has none yet.
void use_common_table(Parser& parser, TableRef& table) {
  const auto common = std::find_if(parser.common_tables.rbegin(), parser.common_tables.rend(),
                                   [&table](const CommonTable& one) { return one.name == table.name.name; });
  if (!table.name.database.empty() || common == parser.common_tables.rend()) return;
  common->is_recursive |= !common->query;
  if (common->is_recursive)
    table.recursion = common->query ? TableRef::Recursion::use : TableRef::Recursion::self_reference;
  table.derived = common->query;
  table.column_names = common->columns;
  if (table.alias.empty()) table.alias = table.name.name;
  parser.repeat(common->weight);
}

void parse_named_table(Parser& parser, TableRef& table) {
  table.name = parser.table_name();
  table.partitions = parse_partition_selection(parser);
  if (parser.accept("FOR", "SYSTEM_TIME"))
    table.system_time = std::make_shared<const SystemTime>(parse_system_time(parser));
  table.alias = parser.folded(parse_alias(parser));
  while (auto hint = parse_index_hint(parser)) table.hints.push_back(std::move(*hint));
  use_common_table(parser, table);
  if (table.is_named()) parser.mentions.tables.push_back({table.name, {}, table.alias});
}

void parse_json_fallbacks(Parser& parser, JsonColumn& column) {
  while (parser.at_any({"NULL", "ERROR", "DEFAULT"})) {
    const std::string word = lower(parser.take().text);
    const JsonColumn::Fallback fallback{word == "error",
                                        word == "default" ? std::optional(parser.string()) : std::nullopt};
    parser.expect("ON");
    if (!parser.at_any({"EMPTY", "ERROR"})) parser.unexpected("EMPTY or ERROR");
    (same_word(parser.take().text, "EMPTY") ? column.on_empty : column.on_error) = fallback;
  }
}

JsonColumn parse_json_column(Parser& parser);

JsonColumn parse_json_rows(Parser& parser) {
  const Parser::Nesting nesting(parser);
  JsonColumn rows{.kind = JsonColumn::Kind::nested, .path = parser.string()};
  parser.expect("COLUMNS", "(");
  rows.nested = parser.list_of(parse_json_column);
  parser.expect(")");
  return rows;
}

JsonColumn parse_json_column(Parser& parser) {
  if (parser.accept("NESTED", "PATH") || (parser.peek(1).kind == TokenKind::string && parser.accept("NESTED")))
    return parse_json_rows(parser);
  JsonColumn column{.name = parser.name()};
  if (parser.accept("FOR", "ORDINALITY")) {
    column.kind = JsonColumn::Kind::ordinality;
    return column;
  }
  column.type = parse_type(parser);
  if (parser.accept("EXISTS")) column.kind = JsonColumn::Kind::exists;
  parser.expect("PATH");
  column.path = parser.string();
  parse_json_fallbacks(parser, column);
  return column;
}

void parse_table_function(Parser& parser, TableRef& table) {
  if (parser.accept("JSON_TABLE")) {
    table.json_table = std::make_shared<const JsonTable>(parse_json_table(parser));
  } else {
    table.is_lateral = parser.accept("LATERAL");
    if (table.is_lateral) parser.require(Feature::lateral, "LATERAL");
    table.derived = parse_subquery(parser);
  }
  table.alias = parser.folded(parse_alias(parser));
  if (table.alias.empty()) parser.unexpected("an alias for the derived table");
  if (table.derived && parser.at("(")) table.column_names = parser.name_list();
}

/// One table, or several if they stand in parentheses.
void parse_table_factor(Parser& parser, std::vector<TableRef>& tables) {
  if (parser.at("(") && !at_query(parser)) {
    const Parser::Nesting nesting(parser);
    parser.take();
    for (TableRef& table : parse_tables(parser)) tables.push_back(std::move(table));
    parser.expect(")");
    return;
  }
  TableRef& table = tables.emplace_back();
  table.source = parser.peek().text;
  if (parser.at("(") || (parser.at("(", 1) && parser.at_any({"LATERAL", "JSON_TABLE"})))
    return parse_table_function(parser, table);
  parse_named_table(parser, table);
}

/// Makes one operand of the tables from `first` on.
void group_from(std::vector<TableRef>& tables, std::size_t first) {
  if (tables.size() == first + 1) return;
  TableRef whole{.source = tables[first].source};
  whole.group.assign(std::make_move_iterator(tables.begin() + static_cast<std::ptrdiff_t>(first)),
                     std::make_move_iterator(tables.end()));
  tables.resize(first);
  tables.push_back(std::move(whole));
}

/// Nothing if no join starts here.
std::optional<TableRef::Join> parse_join_kind(Parser& parser, bool natural) {
  using enum TableRef::Join;
  if (parser.at_any({"LEFT", "RIGHT"})) {
    const bool is_left = same_word(parser.take().text, "LEFT");
    parser.accept("OUTER");
    parser.expect("JOIN");
    return is_left ? left : right;
  }
  if (parser.accept_any({"INNER", "CROSS"}) || natural) {
    parser.expect("JOIN");
    return inner;
  }
  return parser.accept_any({"JOIN", "STRAIGHT_JOIN"}) ? std::optional(inner) : std::nullopt;
}

/// The left operand is the tables from `left` on.
bool parse_join(Parser& parser, std::vector<TableRef>& tables, std::size_t left) {
  const bool natural = parser.accept("NATURAL");
  const std::optional<TableRef::Join> join = parse_join_kind(parser, natural);
  if (!join) return false;
  Parser::Nesting nesting(parser);
  if (join == TableRef::Join::right) group_from(tables, left);
  const std::size_t first = tables.size();
  parse_table_factor(parser, tables);
  const bool needs_condition = join != TableRef::Join::inner && !natural;
  while (needs_condition && parse_join(parser, tables, first)) nesting.deepen();
  group_from(tables, first);
  TableRef& table = tables.back();
  table.join = *join;
  table.natural = natural;
  if (!natural && parser.accept("ON")) {
    table.on = std::make_shared<const Expr>(parse_expression(parser));
  } else if (!natural && parser.accept("USING")) {
    table.using_columns = parser.name_list();
  } else if (needs_condition) {
    parser.unexpected("ON");
  }
  return true;
}

}  // namespace

std::string parse_alias(Parser& parser) {
  if (parser.accept("AS")) return parser.peek().kind == TokenKind::string ? parser.string() : parser.name();
  const bool starts_clause = parser.at("WINDOW") && parser.at("AS", 2);
  return parser.at_name() && !starts_clause ? parser.name() : std::string{};
}

Expr parse_history_point(Parser& parser) {
  if (parser.at("TRANSACTION")) parser.refuse("system versioning by transaction");
  if (parser.peek(1).kind != TokenKind::string) parser.accept("TIMESTAMP");
  const ShapeBuilder::Pause pause(parser.shape);
  return parse_arithmetic(parser);
}

JsonTable parse_json_table(Parser& parser) {
  parser.require(Feature::json_table, "JSON_TABLE");
  parser.mentions.forms.add(Form::json_table);
  const ShapeBuilder::Pause pause(parser.shape);
  parser.expect("(");
  Expr document = parse_expression(parser);
  parser.expect(",");
  JsonTable table{std::move(document), parse_json_rows(parser)};
  parser.expect(")");
  return table;
}

std::vector<TableRef> parse_tables(Parser& parser) {
  std::vector<TableRef> tables;
  do {
    Parser::Nesting nesting(parser);
    const std::size_t first = tables.size();
    parse_table_factor(parser, tables);
    while (parse_join(parser, tables, first)) {
      if (tables.back().join == TableRef::Join::right) nesting.deepen();
    }
  } while (parser.accept(","));
  return tables;
}

std::vector<const TableRef*> tables_in(std::span<const TableRef> from) {
  std::vector<const TableRef*> tables;
  for (const TableRef& table : from) {
    if (table.group.empty()) tables.push_back(&table);
    for (const TableRef* member : tables_in(table.group)) tables.push_back(member);
  }
  return tables;
}

}  // namespace replsim::sql
