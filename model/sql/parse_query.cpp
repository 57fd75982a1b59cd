// SELECT, its FROM clause and set operations.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::string parse_alias(Parser& parser) {
  if (parser.accept("AS")) return parser.peek().kind == TokenKind::string ? parser.string() : parser.name();
  return parser.at_name() ? parser.name() : std::string{};
}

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

void parse_named_table(Parser& parser, TableRef& table) {
  table.name = parser.object_name();
  table.partitions = parse_partition_selection(parser);
  table.alias = parse_alias(parser);
  while (auto hint = parse_index_hint(parser)) table.hints.push_back(std::move(*hint));
  for (const CommonTable& common : parser.common_tables) {
    if (!table.name.database.empty() || common.name != table.name.name) continue;
    table.derived = common.query;
    table.column_names = common.columns;
    parser.repeat(common.weight);
  }
  if (!table.derived) {
    parser.mentions.tables.push_back({table.name, {}, table.alias});
  } else if (table.alias.empty()) {
    table.alias = table.name.name;
  }
}

/// One table, or several if they stand in parentheses.
void parse_table_factor(Parser& parser, std::vector<TableRef>& tables) {
  if (parser.at_any({"LATERAL", "JSON_TABLE"})) parser.refuse(upper(parser.peek().text));
  if (parser.at("(") && !at_query(parser)) {
    const Parser::Nesting nesting(parser);
    parser.take();
    for (TableRef& table : parse_tables(parser)) tables.push_back(std::move(table));
    parser.expect(")");
    return;
  }
  TableRef& table = tables.emplace_back();
  table.source = parser.peek().text;
  if (!parser.at("(")) return parse_named_table(parser, table);
  table.derived = parse_subquery(parser);
  table.alias = parse_alias(parser);
  if (table.alias.empty()) parser.unexpected("an alias for the derived table");
  if (parser.at("(")) table.column_names = parser.name_list();
}

bool parse_join(Parser& parser, std::vector<TableRef>& tables) {
  const bool natural = parser.accept("NATURAL");
  TableRef::Join join = TableRef::Join::inner;
  if (parser.at_any({"LEFT", "RIGHT"})) {
    join = same_word(parser.take().text, "LEFT") ? TableRef::Join::left : TableRef::Join::right;
    parser.accept("OUTER");
    parser.expect("JOIN");
  } else if (parser.accept_any({"INNER", "CROSS"}) || natural) {
    parser.expect("JOIN");
  } else if (!parser.accept_any({"JOIN", "STRAIGHT_JOIN"})) {
    return false;
  }
  const std::size_t first = tables.size();
  parse_table_factor(parser, tables);
  TableRef& table = tables.back();
  const bool nested = tables.size() > first + 1;
  if (nested &&
      (natural || join != TableRef::Join::inner || table.join != TableRef::Join::inner || parser.at("USING"))) {
    not_modelled("an outer join nested on the right of another join", table.source);
  }
  table.join = join;
  table.natural = natural;
  if (parser.accept("ON")) {
    Expr on = parse_expression(parser);
    if (table.on) on = make_call("and", *table.on, std::move(on), table.source);
    table.on = std::make_shared<const Expr>(std::move(on));
  } else if (parser.accept("USING")) {
    table.using_columns = parser.name_list();
  } else if (join != TableRef::Join::inner && !natural) {
    parser.unexpected("ON");
  }
  return true;
}

SelectItem parse_select_item(Parser& parser) {
  const std::size_t start = parser.position();
  if (parser.at("*")) return {{Star{}, parser.take().text}};
  if (parser.at(".", 1) && (parser.at("*", 2) || (parser.at(".", 3) && parser.at("*", 4)))) {
    ObjectName table = parser.object_name();
    parser.expect(".", "*");
    return {{Star{std::move(table)}, parser.since(start)}};
  }
  Expr expression = parse_expression(parser);
  return {std::move(expression), parser.peek().kind == TokenKind::string ? parser.string() : parse_alias(parser)};
}

void parse_into(Parser& parser, std::vector<Expr>* into) {
  if (into == nullptr || !parser.accept("INTO")) return;
  if (parser.at_any({"OUTFILE", "DUMPFILE"})) parser.refuse("SELECT ... INTO a file");
  *into = parser.list_of(parse_receiver);
}

RowLocking parse_locking(Parser& parser) {
  if (parser.accept("LOCK", "IN", "SHARE", "MODE")) return RowLocking::shared;
  const bool exclusive = parser.accept("FOR", "UPDATE");
  if (!exclusive && !parser.accept("FOR", "SHARE")) return RowLocking::none;
  if (!exclusive) parser.require(Feature::for_share, "FOR SHARE");
  if (parser.at("OF")) parser.refuse("locking only some tables, with OF");
  return exclusive ? RowLocking::exclusive : RowLocking::shared;
}

OnLocked parse_on_locked(Parser& parser) {
  const bool skips = parser.accept("SKIP", "LOCKED");
  if (!skips && !parser.accept("NOWAIT")) return OnLocked::wait;
  parser.require(Feature::skip_locked, "NOWAIT and SKIP LOCKED");
  parser.mentions.forms.add(Form::skip_locked);
  return skips ? OnLocked::skip : OnLocked::fail;
}

Query parse_select(Parser& parser, std::vector<Expr>* into) {
  parser.expect("SELECT");
  Query query;
  Select select;
  while (
      parser.at_any({"ALL", "DISTINCT", "DISTINCTROW", "HIGH_PRIORITY", "STRAIGHT_JOIN", "SQL_NO_CACHE",
                     "SQL_SMALL_RESULT", "SQL_BIG_RESULT", "SQL_BUFFER_RESULT", "SQL_CALC_FOUND_ROWS"}) ||
      (parser.at("SQL_CACHE") && parser.dialect.inventory->find(Inventory::Section::syntax, "SQL_CACHE") == nullptr)) {
    select.distinct |= parser.at_any({"DISTINCT", "DISTINCTROW"});
    query.counts_found_rows |= same_word(parser.take().text, "SQL_CALC_FOUND_ROWS");
  }
  select.items = parser.list_of(parse_select_item);
  parse_into(parser, into);
  if (parser.accept("FROM") && !parser.accept("DUAL")) select.from = parse_tables(parser);
  if (!select.from.empty()) parser.mentions.forms.add(Form::select_from_table);
  if (parser.accept("WHERE")) select.where = parse_expression(parser);
  if (parser.accept("GROUP")) {
    parser.expect("BY");
    select.group_by = parser.list_of([](Parser& inner) {
      Expr key = parse_expression(inner);
      if (inner.accept("ASC")) inner.require_form("GROUP BY ... ASC");
      if (!inner.accept("DESC")) return key;
      inner.require_form("GROUP BY ... DESC");
      not_modelled("GROUP BY ... DESC", key.source, "use ORDER BY");
    });
    if (parser.at("WITH") && parser.at("ROLLUP", 1)) parser.refuse("WITH ROLLUP");
  }
  if (parser.accept("HAVING")) select.having = parse_expression(parser);
  if (parser.at("WINDOW")) parser.refuse("window functions");
  query.body = std::move(select);
  return query;
}

Query parse_query_term(Parser& parser, std::vector<Expr>* into) {
  if (parser.at_any({"TABLE", "VALUES"})) parser.refuse(fmt::format("the {} statement", upper(parser.peek().text)));
  if (!parser.at("(")) return parse_select(parser, into);
  return *parse_subquery(parser);
}

Query combine(SetOperation::Kind kind, bool distinct, Query left, Query right) {
  const bool counts_found_rows = left.counts_found_rows;
  return {.body = SetOperation{kind, distinct, std::make_shared<const Query>(std::move(left)),
                               std::make_shared<const Query>(std::move(right))},
          .counts_found_rows = counts_found_rows};
}

bool parse_distinct(Parser& parser) { return parser.accept("DISTINCT") || !parser.accept("ALL"); }

Query parse_intersection(Parser& parser, std::vector<Expr>* into) {
  Parser::Nesting nesting(parser);
  Query query = parse_query_term(parser, into);
  for (; parser.accept("INTERSECT"); nesting.deepen()) {
    parser.require(Feature::intersect, "INTERSECT");
    const bool distinct = parse_distinct(parser);
    query = combine(SetOperation::Kind::intersect, distinct, std::move(query), parse_query_term(parser, into));
  }
  return query;
}

/// SELECT * FROM (query), for an ORDER BY or LIMIT that follows a parenthesized query with its own LIMIT.
Query wrap(Query inner, std::string_view source) {
  Select select{.items = {{{Star{}, source}}}};
  select.from.push_back({.derived = std::make_shared<const Query>(std::move(inner)), .alias = "(query)"});
  return {std::move(select)};
}

Expr parse_limit_value(Parser& parser) {
  if (parser.peek().kind != TokenKind::integer && !parser.at("?") && !parser.find_local(parser.peek().text)) {
    parser.unexpected("a number");
  }
  Expr value = parse_primary(parser);
  if (value.as<Literal>() != nullptr) return value;
  if (value.as<LocalVariable>() == nullptr && value.as<Parameter>() == nullptr)
    throw syntax_refusal("LIMIT takes a number or a variable", value.source);
  parser.placeholders.back().is_bare = true;
  return value;
}

void mention_for_update(Mentions& mentions, const TableRef& table) {
  const auto mention = std::ranges::find_if(mentions.tables, [&table](const TableMention& one) {
    return one.name == table.name && one.alias == table.alias && one.writes.empty() && !one.is_for_update;
  });
  if (!table.derived && mention != mentions.tables.end()) mention->is_for_update = true;
}

OrderItem parse_order_item(Parser& parser) {
  Expr expression = parse_expression(parser);
  return {std::move(expression), !parser.accept("ASC") && parser.accept("DESC")};
}

}  // namespace

bool at_query(const Parser& parser) {
  std::size_t ahead = 0;
  while (parser.at("(", ahead)) ++ahead;
  return parser.at("SELECT", ahead) || parser.at("WITH", ahead);
}

std::vector<TableRef> parse_tables(Parser& parser) {
  std::vector<TableRef> tables;
  do {
    const std::size_t first = tables.size();
    parse_table_factor(parser, tables);
    while (parse_join(parser, tables)) {
      if (tables.back().join == TableRef::Join::right && (first != 0 || tables.size() != 2)) {
        not_modelled("RIGHT JOIN after another join", tables.back().source, "write it as a LEFT JOIN");
      }
    }
  } while (parser.accept(","));
  return tables;
}

std::vector<OrderItem> parse_order_by(Parser& parser) {
  if (!parser.accept("ORDER")) return {};
  parser.expect("BY");
  const ShapeBuilder::Pause pause(parser.shape);
  return parser.list_of(parse_order_item);
}

std::optional<Limit> parse_limit(Parser& parser) {
  if (!parser.accept("LIMIT")) return std::nullopt;
  const ShapeBuilder::Pause pause(parser.shape);
  ++parser.mentions.limits;
  Limit limit{parse_limit_value(parser)};
  if (parser.accept(",")) {
    limit.offset = std::exchange(limit.count, parse_limit_value(parser));
  } else if (parser.accept("OFFSET")) {
    limit.offset = parse_limit_value(parser);
  }
  if (const auto* count = limit.count.as<Literal>(); count != nullptr && parse_integer(count->text) == 0)
    ++parser.mentions.zero_limits;
  return limit;
}

void parse_common_tables(Parser& parser) {
  if (!parser.accept("WITH")) return;
  parser.require(Feature::common_tables, "WITH");
  if (parser.at("RECURSIVE")) parser.refuse("WITH RECURSIVE");
  do {
    CommonTable table{parser.name()};
    if (parser.at("(")) table.columns = parser.name_list();
    parser.expect("AS");
    std::vector<Expr>* into = std::exchange(parser.into, nullptr);
    const std::size_t weight_before = parser.weight();
    table.query = parse_subquery(parser);
    table.weight = parser.weight() - weight_before;
    parser.into = into;
    parser.common_tables.push_back(std::move(table));
  } while (parser.accept(","));
}

QueryPtr parse_query(Parser& parser) {
  const ShapeBuilder::Pause pause(parser.shape);

  Parser::Nesting nesting(parser);
  std::vector<Expr>* into = std::exchange(parser.into, nullptr);
  const std::size_t outer_tables = parser.common_tables.size();
  parse_common_tables(parser);
  Query query = parse_intersection(parser, into);
  for (; parser.at_any({"UNION", "EXCEPT"}); nesting.deepen()) {
    const auto kind = same_word(parser.take().text, "UNION") ? SetOperation::Kind::unite : SetOperation::Kind::except;
    const bool distinct = parse_distinct(parser);
    query = combine(kind, distinct, std::move(query), parse_intersection(parser, into));
  }
  if (query.limit && parser.at_any({"ORDER", "LIMIT"})) query = wrap(std::move(query), parser.peek().text);
  if (parser.at("ORDER")) query.order = parse_order_by(parser);
  if (parser.at("LIMIT")) query.limit = parse_limit(parser);
  parse_into(parser, into);
  if (auto* select = std::get_if<Select>(&query.body)) {
    select->locking = std::max(select->locking, parse_locking(parser));
    if (select->locking != RowLocking::none) select->on_locked = std::max(select->on_locked, parse_on_locked(parser));
    for (const TableRef& table : select->from) {
      if (select->locking == RowLocking::exclusive) mention_for_update(parser.mentions, table);
    }
  }
  parse_into(parser, into);
  parser.common_tables.resize(outer_tables);
  return std::make_shared<const Query>(std::move(query));
}

QueryPtr parse_subquery(Parser& parser) {
  parser.expect("(");
  QueryPtr query = parse_query(parser);
  parser.expect(")");
  return query;
}

}  // namespace replsim::sql
