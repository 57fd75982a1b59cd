// CREATE TABLE, and the columns, keys and options that ALTER TABLE shares with it.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

StoredExprPtr parse_parenthesized_expression(Parser& parser) {
  parser.expect("(");
  StoredExprPtr expression = parse_stored(parser, parse_expression);
  parser.expect(")");
  return expression;
}

bool at_clock(const Parser& parser) {
  return parser.at_any({"CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP"});
}

Expr parse_default_value(Parser& parser) {
  const std::size_t start = parser.position();
  const bool negative = !parser.accept("+") && parser.accept("-");
  const bool is_clock = at_clock(parser);
  const bool parenthesized = parser.at("(");
  Expr value = parse_primary(parser);
  if (!is_clock && !parenthesized && value.as<Literal>() == nullptr)
    parser.require(Feature::bare_defaults, "a default expression without parentheses");
  return negative ? make_call("negate", std::move(value), parser.since(start)) : value;
}

KeyPart parse_key_part(Parser& parser) {
  KeyPart part;
  if (parser.at("(")) {
    part.expression = parse_parenthesized_expression(parser);
    parser.require(Feature::functional_indexes, "functional indexes");

  } else {
    part.column = parser.name();
  }
  if (parser.accept("(")) {
    part.prefix = parser.size();
    parser.expect(")");
  }
  part.descending = !parser.accept("ASC") && parser.accept("DESC");
  return part;
}

std::pair<ReferenceAction, std::string_view> parse_reference_action(Parser& parser) {
  if (parser.accept("CASCADE")) return {ReferenceAction::cascade, "CASCADE"};
  if (parser.accept("SET", "NULL")) return {ReferenceAction::set_null, "SET NULL"};
  if (parser.at("SET")) parser.refuse("SET DEFAULT in a foreign key");
  if (parser.accept("NO", "ACTION")) return {ReferenceAction::restrict, "NO ACTION"};
  parser.expect("RESTRICT");
  return {ReferenceAction::restrict, "RESTRICT"};
}

void parse_reference(Parser& parser, ForeignKeyDefinition& key) {
  parser.expect("REFERENCES");
  key.parent = parser.table_name();
  if (parser.at("(") || !key.is_inline) key.parent_columns = parser.name_list();
  if (parser.accept("MATCH")) parser.take();
  while (true) {
    if (parser.accept("ON", "DELETE")) {
      std::tie(key.on_delete, key.rules.on_delete) = parse_reference_action(parser);
    } else if (parser.accept("ON", "UPDATE")) {
      std::tie(key.on_update, key.rules.on_update) = parse_reference_action(parser);
    } else {
      return;
    }
  }
}

std::string parse_constraint_name(Parser& parser) {
  return parser.accept("CONSTRAINT") && parser.at_name() ? parser.name() : std::string{};
}

CheckDefinition parse_check(Parser& parser, std::string name) {
  parser.expect("CHECK");
  CheckDefinition check{std::move(name), parse_parenthesized_expression(parser)};
  check.enforced = parser.accept("ENFORCED") || !parser.accept("NOT", "ENFORCED");
  return check;
}

bool parse_column_constraint(Parser& parser, const ColumnDefinition& column, Constraints& constraints) {
  if (parser.accept("PRIMARY", "KEY") || parser.accept("KEY")) {
    constraints.keys.push_back({KeyKind::primary, {}, {{column.name}}});
  } else if (parser.accept("UNIQUE")) {
    parser.accept("KEY");
    constraints.keys.push_back({KeyKind::unique, {}, {{column.name}}});
  } else if (parser.at_any({"CONSTRAINT", "CHECK"})) {
    constraints.checks.push_back(parse_check(parser, parse_constraint_name(parser)));
    constraints.checks.back().column = column.name;
  } else if (parser.at("REFERENCES")) {
    parse_reference(parser, constraints.foreign_keys.emplace_back(
                                ForeignKeyDefinition{.columns = {column.name}, .is_inline = true}));
  } else {
    return false;
  }
  return true;
}

bool parse_versioning_attribute(Parser& parser, ColumnDefinition& column) {
  if (parser.accept("GENERATED", "ALWAYS", "AS", "ROW") || parser.accept("AS", "ROW")) {
    if (!parser.at_any({"START", "END"})) parser.unexpected("START or END");
    column.role = same_word(parser.take().text, "START") ? ColumnRole::row_start : ColumnRole::row_end;
  } else if (parser.at("SYSTEM", 1) && parser.at_any({"WITH", "WITHOUT"})) {
    column.is_versioned = same_word(parser.take().text, "WITH");
    parser.expect("SYSTEM", "VERSIONING");
  } else {
    return false;
  }
  parser.require(Feature::system_versioning, "system-versioned tables");
  return true;
}

bool parse_column_attribute(Parser& parser, ColumnDefinition& column) {
  if (parser.accept("NOT", "NULL")) {
    column.nullable = false;
  } else if (parser.accept("NULL")) {
    column.nullable = true;
  } else if (parser.accept("DEFAULT")) {
    column.default_value = parse_default(parser);
  } else if (parser.accept("AUTO_INCREMENT")) {
    column.auto_increment = true;
  } else if (parser.accept("ON", "UPDATE")) {
    if (!at_clock(parser)) parser.unexpected("CURRENT_TIMESTAMP");
    if (parser.at("(", 1) && parser.peek(2).kind == TokenKind::integer)
      column.on_update_digits = parse_integer(parser.peek(2).text);
    parse_stored(parser, parse_primary);
    column.on_update_now = true;
  } else if (parser.accept("COLLATE")) {
    column.type.collation = lower(parser.loose_name());
  } else if (parser.accept("GENERATED", "ALWAYS", "AS") || parser.accept("AS")) {
    column.generated = parse_parenthesized_expression(parser);
    column.stored = !parser.accept("VIRTUAL") && parser.accept_any({"STORED", "PERSISTENT"});
  } else if (parser.at_any({"VISIBLE", "INVISIBLE"})) {
    column.invisible = same_word(parser.take().text, "INVISIBLE");
    parser.require(Feature::invisible, "invisible columns");
  } else if (parser.accept("COMMENT")) {
    column.comment = parser.string();
  } else if (parser.accept("SRID")) {
    column.srid = parser.size();
  } else if (parser.accept_any({"COLUMN_FORMAT", "STORAGE"})) {
    parser.take();
  } else {
    return false;
  }
  return true;
}

void parse_table_elements(Parser& parser, CreateTable& create) {
  parser.expect("(");
  do {
    if (parser.at("PERIOD") && parser.at("FOR", 1) && !parser.at("SYSTEM_TIME", 2))
      parser.refuse("application-time periods");
    if (parser.accept("PERIOD", "FOR", "SYSTEM_TIME")) {
      parser.name_list();  // the columns say so themselves
    } else if (!parse_constraint(parser, create.constraints)) {
      create.columns.push_back(parse_column(parser, create.constraints));
    }
  } while (parser.accept(","));
  parser.expect(")");
}

}  // namespace

void parse_key_options(Parser& parser, KeyDefinition& key) {
  while (true) {
    if (parser.accept("USING")) {
      key.btree = same_word(parser.take().text, "BTREE");
    } else if (parser.at_any({"VISIBLE", "INVISIBLE"})) {
      key.invisible = same_word(parser.take().text, "INVISIBLE");
      parser.require(Feature::invisible, "invisible indexes");
    } else if (parser.accept("COMMENT")) {
      key.comment = parser.string();
    } else if (parser.at("IGNORED") || (parser.at("NOT") && parser.at("IGNORED", 1))) {
      key.invisible = !parser.accept("NOT");
      parser.take();
    } else if (parser.accept("KEY_BLOCK_SIZE") || parser.accept("WITH", "PARSER")) {
      parser.accept("=");
      parser.take();
    } else {
      return;
    }
  }
}

void parse_key_parts(Parser& parser, KeyDefinition& key) {
  parse_key_options(parser, key);
  parser.expect("(");
  key.parts = parser.list_of(parse_key_part);
  parser.expect(")");
  parse_key_options(parser, key);
}

KeyKind parse_key_kind(Parser& parser) {
  if (parser.accept("SPATIAL")) return KeyKind::spatial;
  if (parser.accept("PRIMARY")) return KeyKind::primary;
  if (parser.accept("UNIQUE")) return KeyKind::unique;
  return parser.accept("FULLTEXT") ? KeyKind::fulltext : KeyKind::plain;
}

bool parse_constraint(Parser& parser, Constraints& constraints) {
  if (!parser.at_any({"CONSTRAINT", "PRIMARY", "UNIQUE", "KEY", "INDEX", "FULLTEXT", "SPATIAL", "FOREIGN", "CHECK"})) {
    return false;
  }
  const bool is_named = parser.accept("CONSTRAINT");
  const bool is_conditional = is_named && parser.accept_if_not_exists();
  std::string name = is_named && parser.at_name() ? parser.name() : std::string{};
  if (parser.at("CHECK")) {
    constraints.checks.emplace_back(parse_check(parser, std::move(name))).if_not_exists = is_conditional;
  } else if (parser.accept("FOREIGN", "KEY")) {
    ForeignKeyDefinition key{.name = std::move(name), .if_not_exists = parser.accept_if_not_exists()};
    if (parser.at_name()) key.index_name = parser.name();
    key.columns = parser.name_list();
    parse_reference(parser, key);
    constraints.foreign_keys.push_back(std::move(key));
  } else {
    KeyDefinition key{parse_key_kind(parser), std::move(name)};
    parser.accept_any({"KEY", "INDEX"});
    key.if_not_exists = parser.accept_if_not_exists();
    if (parser.at_name()) key.name = parser.name();
    parse_key_parts(parser, key);
    constraints.keys.push_back(std::move(key));
  }
  return true;
}

ColumnDefinition parse_column(Parser& parser, Constraints& constraints) {
  ColumnDefinition column{parser.name()};
  if (parser.accept("SERIAL")) {
    column.type = {.name = "bigint", .is_unsigned = true};
    column.auto_increment = true;
    constraints.keys.push_back({KeyKind::unique, {}, {{column.name}}});
  } else {
    column.type = parse_type(parser);
  }
  while (parse_versioning_attribute(parser, column) || parse_column_attribute(parser, column) ||
         parse_column_constraint(parser, column, constraints)) {
  }
  return column;
}

bool parse_table_option(Parser& parser, TableOptions& options) {
  if (accept_charset_option(parser, options.text)) return true;
  if (parser.accept("WITH", "SYSTEM", "VERSIONING")) {
    parser.require(Feature::system_versioning, "system-versioned tables");
    options.is_versioned = true;
    return true;
  }
  if (parser.accept("PARTITION", "BY")) {
    options.partitioning = parse_partition_scheme(parser);
    return true;
  }
  if (!parser.at_any({"ENGINE",          "AUTO_INCREMENT",    "COMMENT",          "ROW_FORMAT",
                      "KEY_BLOCK_SIZE",  "AVG_ROW_LENGTH",    "CHECKSUM",         "COMPRESSION",
                      "DELAY_KEY_WRITE", "ENCRYPTION",        "MAX_ROWS",         "MIN_ROWS",
                      "PACK_KEYS",       "STATS_AUTO_RECALC", "STATS_PERSISTENT", "STATS_SAMPLE_PAGES",
                      "TABLESPACE",      "AUTOEXTEND_SIZE",   "PAGE_CHECKSUM",    "TRANSACTIONAL"})) {
    return false;
  }
  const std::string option = lower(parser.take().text);
  parser.accept("=");
  if (option == "engine") {
    options.engine = parser.loose_name();
  } else if (option == "auto_increment") {
    options.auto_increment = parser.number();
  } else if (option == "row_format") {
    if (!parser.at_any({"DEFAULT", "DYNAMIC", "FIXED", "COMPRESSED", "REDUNDANT", "COMPACT", "PAGE"}))
      parser.refuse("ROW_FORMAT=" + upper(parser.peek().text));
    options.row_format = lower(parser.take().text);
    options.rebuilds = true;
  } else if (option == "key_block_size" || option == "max_rows") {
    (option == "max_rows" ? options.max_rows : options.key_block_size) = parser.number();
    options.rebuilds = true;
  } else if (option == "comment") {
    options.comment = parser.string();
  } else {
    options.rebuilds = true;
    parser.take();
  }
  return true;
}

StoredExprPtr parse_default(Parser& parser) {
  if (parser.at("(")) parser.require(Feature::default_expressions, "expressions as defaults");
  return parse_stored(parser, parse_default_value);
}

CreateTable parse_create_table(Parser& parser, bool replaces) {
  CreateTable create;
  create.temporary = parser.accept("TEMPORARY");
  parser.expect("TABLE");
  create.if_not_exists = parser.accept("IF", "NOT", "EXISTS");
  create.name = parser.table_name();
  if (const bool parenthesized = parser.accept("(", "LIKE"); parenthesized || parser.accept("LIKE")) {
    create.like = parser.table_name();
    if (parenthesized) parser.expect(")");
    return create;
  }
  if (parser.at("(") && !at_query(parser)) parse_table_elements(parser, create);
  while (parse_table_option(parser, create.options)) parser.accept(",");
  create.starts_transaction = parser.accept("START", "TRANSACTION");
  if (create.starts_transaction) parser.require(Feature::atomic_create, "START TRANSACTION after a definition");
  create.ignore = parser.accept("IGNORE");
  if (parser.accept("REPLACE")) create.on_duplicate = OnDuplicate::replace;
  if (parser.accept("AS") || at_query(parser)) create.query = parse_query(parser);
  if (create.columns.empty() && !create.query && parser.at_end() && replaces)
    parser.refuse("CREATE OR REPLACE TABLE without columns");
  if (create.columns.empty() && !create.query && parser.at_end())
    fail(ErrorCode::table_without_columns, "A table must have at least 1 column");
  if (create.columns.empty() && !create.query) parser.unexpected("columns or a SELECT");
  if (create.query && !create.temporary) parser.mentions.forms.add(Form::create_select);
  if (create.ignore) parser.mentions.forms.add(Form::insert_ignore_select);
  if (create.on_duplicate == OnDuplicate::replace) parser.mentions.forms.add(Form::replace_select);
  return create;
}

}  // namespace replsim::sql
