// INSERT, REPLACE, UPDATE and DELETE.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::vector<Expr> parse_row(Parser& parser) {
  parser.accept("ROW");
  parser.expect("(");
  std::vector<Expr> values;
  values.reserve(4);
  while (!parser.at(")") && (values.empty() || parser.accept(","))) values.push_back(parse_value_or_default(parser));
  parser.expect(")");
  return values;
}

std::vector<std::string> parse_insert_columns(Parser& parser) {
  parser.expect("(");
  if (parser.accept(")")) return {};
  auto names = parser.list_of([](Parser& inner) { return parse_column_ref(inner).name; });
  parser.expect(")");
  return names;
}

void parse_insert_source(Parser& parser, Insert& insert) {
  if (parser.at("(") && !at_query(parser)) insert.columns = parse_insert_columns(parser);
  if (parser.accept_any({"VALUES", "VALUE"})) {
    insert.rows = parser.list_of(parse_row);
  } else if (parser.accept("SET")) {
    insert.columns.emplace();
    insert.rows.emplace_back();
    for (Assignment& assignment : parser.list_of(parse_assignment)) {
      insert.columns->push_back(std::move(assignment.column.name));
      insert.rows.back().push_back(std::move(assignment.value));
    }
  } else if (at_query(parser)) {
    insert.query = parse_query(parser);
  } else {
    parser.unexpected("VALUES, SET or SELECT");
  }
  if (!insert.query && parser.accept("AS")) {
    parser.require(Feature::row_alias, "an alias for the inserted row");
    insert.row_alias = parser.name();
    if (parser.at("(")) insert.column_aliases = parser.name_list();
  }
}

void mention_insert(Mentions& mentions, std::size_t target, const Insert& insert) {
  EnumSet<RowOperation>& writes = mentions.tables[target].writes;
  writes.add(RowOperation::insert);
  if (insert.on_duplicate == OnDuplicate::replace) writes.add(RowOperation::erase);
  if (insert.on_duplicate == OnDuplicate::update) {
    writes.add(RowOperation::update);
    mentions.forms.add(insert.query ? Form::insert_select_update : Form::upsert);
  }
  if (insert.query && insert.ignore) mentions.forms.add(Form::insert_ignore_select);
  if (insert.query && insert.on_duplicate == OnDuplicate::replace) mentions.forms.add(Form::replace_select);
}

void mention_write(Parser& parser, const TableRef& table, RowOperation operation) {
  const auto mention = std::ranges::find_if(parser.mentions.tables, [&table](const TableMention& one) {
    return one.name == table.name && one.alias == table.alias;
  });
  if (table.is_named() && mention != parser.mentions.tables.end()) mention->writes.add(operation);
}

void parse_row_filter(Parser& parser, RowSelection& rows) {
  if (parser.accept("WHERE")) rows.where = parse_expression(parser);
  rows.order = parse_order_by(parser);
  if (auto limit = parse_limit(parser)) {
    if (limit->offset) throw syntax_refusal("UPDATE and DELETE take no offset", limit->offset->source);
    rows.limit = std::make_unique<const Limit>(std::move(*limit));
  }
}

ObjectName parse_delete_target(Parser& parser) {
  ObjectName name = parser.table_name();
  parser.accept(".", "*");
  return name;
}

std::vector<SelectItem> parse_returning(Parser& parser) {
  if (!parser.accept("RETURNING")) return {};
  parser.require(Feature::returning, "RETURNING");
  const ShapeBuilder::Pause pause(parser.shape);
  return parser.list_of(parse_select_item);
}

Delete parse_delete_history(Parser& parser) {
  parser.require(Feature::system_versioning, "DELETE HISTORY");
  TableRef table{.source = parser.peek().text};
  table.name = parser.table_name();
  SystemTime period{SystemTime::Kind::history};
  if (parser.accept("BEFORE", "SYSTEM_TIME")) period.moments.push_back(parse_history_point(parser));
  table.system_time = std::make_shared<const SystemTime>(std::move(period));
  parser.mentions.tables.push_back({table.name, {RowOperation::erase}});
  return {{{std::move(table)}}};
}

/// Whether this is DELETE FROM a, b USING ...
bool names_targets_first(const Parser& parser) {
  std::size_t ahead = 0;
  while (parser.at_name(ahead) || is_one_of(parser.peek(ahead).text, {".", "*", ","})) ++ahead;
  return parser.at("USING", ahead);
}

}  // namespace

Assignment parse_assignment(Parser& parser) {
  ColumnRef column = parse_column_ref(parser);
  if (!parser.accept(":=")) parser.expect("=");
  return {std::move(column), parse_value_or_default(parser)};
}

Insert parse_insert(Parser& parser) {
  Insert insert;
  if (same_word(parser.take().text, "REPLACE")) insert.on_duplicate = OnDuplicate::replace;
  insert.delayed = !parser.accept_any({"LOW_PRIORITY", "HIGH_PRIORITY"}) && parser.accept("DELAYED");
  insert.ignore = parser.accept("IGNORE");
  parser.accept("INTO");
  insert.table = parser.table_name();
  insert.partitions = parse_partition_selection(parser);
  const std::size_t target = parser.mentions.tables.size();
  parser.mentions.tables.push_back({insert.table});
  parse_insert_source(parser, insert);
  if (insert.on_duplicate == OnDuplicate::fail && parser.accept("ON")) {
    parser.expect("DUPLICATE", "KEY", "UPDATE");
    insert.on_duplicate = OnDuplicate::update;
    insert.updates = parser.list_of(parse_assignment);
  }
  insert.returning = parse_returning(parser);
  mention_insert(parser.mentions, target, insert);
  return insert;
}

Update parse_update(Parser& parser) {
  Update update;
  parser.expect("UPDATE");
  parser.accept("LOW_PRIORITY");
  update.ignore = parser.accept("IGNORE");
  if (update.ignore) parser.mentions.forms.add(Form::update_ignore);
  update.rows.tables = parse_tables(parser);
  for (const TableRef* table : tables_in(update.rows.tables)) mention_write(parser, *table, RowOperation::update);
  if (update.rows.tables.size() > 1) parser.mentions.forms.add(Form::multi_update);
  parser.expect("SET");
  update.assignments = parser.list_of(parse_assignment);
  parse_row_filter(parser, update.rows);
  return update;
}

Delete parse_delete(Parser& parser) {
  Delete statement;
  parser.expect("DELETE");
  if (!parser.dialect.missing.has(Feature::system_versioning) && parser.accept("HISTORY", "FROM"))
    return parse_delete_history(parser);
  while (parser.at_any({"LOW_PRIORITY", "QUICK", "IGNORE"}))
    statement.ignore |= same_word(parser.take().text, "IGNORE");
  const bool from_first = parser.accept("FROM");
  if (!from_first || names_targets_first(parser)) {
    statement.targets = parser.list_of(parse_delete_target);
    parser.expect(from_first ? "USING" : "FROM");
  }
  statement.rows.tables = parse_tables(parser);
  if (statement.targets.empty() && statement.rows.tables.size() > 1) {
    throw syntax_refusal("a DELETE over several tables must name those to delete from",
                         statement.rows.tables[1].source);
  }
  for (const TableRef* table : tables_in(statement.rows.tables)) {
    const std::string& name = table->alias.empty() ? table->name.name : table->alias;
    if (statement.targets.empty() || std::ranges::count(statement.targets, name, &ObjectName::name) > 0) {
      mention_write(parser, *table, RowOperation::erase);
    }
  }
  parse_row_filter(parser, statement.rows);
  if (statement.targets.empty()) statement.returning = parse_returning(parser);
  return statement;
}

}  // namespace replsim::sql
