// SELECT, WITH and set operations.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

void parse_into(Parser& parser, SelectStatement* into) {
  if (into == nullptr || !parser.accept("INTO")) return;
  if (parser.at_any({"OUTFILE", "DUMPFILE"})) {
    into->file = std::make_shared<const DataFile>(parse_output_file(parser, same_word(parser.take().text, "DUMPFILE")));
  } else {
    into->into = parser.list_of(parse_receiver);
  }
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

Query parse_select(Parser& parser, SelectStatement* into) {
  parser.expect("SELECT");
  parser.windows.named.clear();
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
    select.with_rollup = parser.accept("WITH", "ROLLUP");
  }
  if (parser.accept("HAVING")) select.having = parse_expression(parser);
  parse_window_clause(parser);
  resolve_windows(parser);
  query.body = std::move(select);
  return query;
}

Query parse_query_term(Parser& parser, SelectStatement* into) {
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

Query parse_intersection(Parser& parser, SelectStatement* into) {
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
  if (table.is_named() && mention != mentions.tables.end()) mention->is_for_update = true;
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

SelectItem parse_select_item(Parser& parser) {
  const std::size_t start = parser.position();
  if (parser.at("*")) return {{Star{}, parser.take().text}};
  if (parser.at(".", 1) && (parser.at("*", 2) || (parser.at(".", 3) && parser.at("*", 4)))) {
    ObjectName table = parser.table_name();
    parser.expect(".", "*");
    return {{Star{std::move(table)}, parser.since(start)}};
  }
  Expr expression = parse_expression(parser);
  const std::size_t end = parser.position();
  std::string alias = parser.peek().kind == TokenKind::string ? parser.string() : parse_alias(parser);
  const bool is_empty = alias.empty() && parser.position() != end;
  return {std::move(expression), std::move(alias), is_empty};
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
  const bool may_recur = parser.accept("RECURSIVE");
  do {
    CommonTable table{parser.folded(parser.name())};
    if (parser.at("(")) table.columns = parser.name_list();
    parser.expect("AS");
    SelectStatement* into = std::exchange(parser.into, nullptr);
    const std::size_t weight_before = parser.weight();
    if (may_recur) parser.common_tables.push_back(table);
    table.query = parse_subquery(parser);
    if (may_recur) {
      table.is_recursive = parser.common_tables.back().is_recursive;
      parser.common_tables.pop_back();
    }
    table.weight = parser.weight() - weight_before;
    parser.into = into;
    parser.common_tables.push_back(std::move(table));
  } while (parser.accept(","));
}

QueryPtr parse_query(Parser& parser) {
  const ShapeBuilder::Pause pause(parser.shape);

  Parser::Nesting nesting(parser);
  SelectStatement* into = std::exchange(parser.into, nullptr);
  const std::size_t outer_tables = parser.common_tables.size();
  WindowScope outer_windows = std::exchange(parser.windows, {});
  parse_common_tables(parser);
  Query query = parse_intersection(parser, into);
  for (; parser.at_any({"UNION", "EXCEPT"}); nesting.deepen()) {
    const auto kind = same_word(parser.take().text, "UNION") ? SetOperation::Kind::unite : SetOperation::Kind::except;
    const bool distinct = parse_distinct(parser);
    query = combine(kind, distinct, std::move(query), parse_intersection(parser, into));
  }
  if (query.limit && parser.at_any({"ORDER", "LIMIT"})) query = wrap(std::move(query), parser.peek().text);
  if (parser.at("ORDER")) query.order = parse_order_by(parser);
  resolve_windows(parser);
  parser.windows = std::move(outer_windows);
  if (parser.at("LIMIT")) query.limit = parse_limit(parser);
  parse_into(parser, into);
  if (auto* select = std::get_if<Select>(&query.body)) {
    select->locking = std::max(select->locking, parse_locking(parser));
    if (select->locking != RowLocking::none) select->on_locked = std::max(select->on_locked, parse_on_locked(parser));
    for (const TableRef* table : tables_in(select->from)) {
      if (select->locking == RowLocking::exclusive) mention_for_update(parser.mentions, *table);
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
