// CREATE TABLE, ALTER TABLE and the index statements that stand for it.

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
  if (!is_clock && !parenthesized && value.as<Literal>() == nullptr) {
    not_modelled("a default that is neither a literal nor in parentheses", value.source);
  }
  return negative ? make_call("negate", std::move(value), parser.since(start)) : value;
}

KeyPart parse_key_part(Parser& parser) {
  if (parser.at("(")) parser.refuse("functional indexes");
  KeyPart part{parser.name()};
  if (parser.accept("(")) {
    part.prefix = parser.size();
    parser.expect(")");
  }
  part.descending = !parser.accept("ASC") && parser.accept("DESC");
  return part;
}

void parse_key_options(Parser& parser, KeyDefinition& key) {
  while (true) {
    if (parser.accept("USING")) {
      key.btree = same_word(parser.take().text, "BTREE");
    } else if (parser.at_any({"VISIBLE", "INVISIBLE"})) {
      key.invisible = same_word(parser.take().text, "INVISIBLE");
      parser.require(Feature::invisible, "invisible indexes");
    } else if (parser.accept_any({"COMMENT", "KEY_BLOCK_SIZE"}) || parser.accept("WITH", "PARSER")) {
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

ReferenceAction parse_reference_action(Parser& parser) {
  if (parser.accept("CASCADE")) return ReferenceAction::cascade;
  if (parser.accept("SET", "NULL")) return ReferenceAction::set_null;
  if (parser.at("SET")) parser.refuse("SET DEFAULT in a foreign key");
  if (!parser.accept("NO", "ACTION")) parser.expect("RESTRICT");
  return ReferenceAction::restrict;
}

void parse_reference(Parser& parser, ForeignKeyDefinition& key) {
  parser.expect("REFERENCES");
  key.parent = parser.object_name();
  key.parent_columns = parser.name_list();
  if (parser.accept("MATCH")) parser.take();
  while (true) {
    if (parser.accept("ON", "DELETE")) {
      key.on_delete = parse_reference_action(parser);
    } else if (parser.accept("ON", "UPDATE")) {
      key.on_update = parse_reference_action(parser);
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

KeyKind parse_key_kind(Parser& parser) {
  if (parser.at("SPATIAL")) parser.refuse("spatial indexes");
  if (parser.accept("PRIMARY")) return KeyKind::primary;
  if (parser.accept("UNIQUE")) return KeyKind::unique;
  return parser.accept("FULLTEXT") ? KeyKind::fulltext : KeyKind::plain;
}

bool parse_constraint(Parser& parser, Constraints& constraints) {
  if (!parser.at_any({"CONSTRAINT", "PRIMARY", "UNIQUE", "KEY", "INDEX", "FULLTEXT", "SPATIAL", "FOREIGN", "CHECK"})) {
    return false;
  }
  std::string name = parse_constraint_name(parser);
  if (parser.at("CHECK")) {
    constraints.checks.push_back(parse_check(parser, std::move(name)));
  } else if (parser.accept("FOREIGN", "KEY")) {
    ForeignKeyDefinition key{std::move(name), parser.at_name() ? parser.name() : std::string{}, parser.name_list()};
    parse_reference(parser, key);
    constraints.foreign_keys.push_back(std::move(key));
  } else {
    KeyDefinition key{parse_key_kind(parser), std::move(name)};
    parser.accept_any({"KEY", "INDEX"});
    if (parser.at_name()) key.name = parser.name();
    parse_key_parts(parser, key);
    constraints.keys.push_back(std::move(key));
  }
  return true;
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
    ForeignKeyDefinition ignored;  // MySQL reads an inline reference and does nothing with it
    parse_reference(parser, ignored);
  } else {
    return false;
  }
  return true;
}

bool parse_column_attribute(Parser& parser, ColumnDefinition& column) {
  if (parser.accept("NOT", "NULL")) {
    column.nullable = false;
  } else if (parser.accept("NULL")) {
    column.nullable = true;
  } else if (parser.accept("DEFAULT")) {
    if (parser.at("(")) parser.require(Feature::default_expressions, "expressions as defaults");
    column.default_value = parse_stored(parser, parse_default_value);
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
  } else if (parser.accept_any({"COMMENT", "COLUMN_FORMAT", "STORAGE"})) {
    parser.take();
  } else {
    return false;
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
  while (parse_column_attribute(parser, column) || parse_column_constraint(parser, column, constraints)) {
  }
  return column;
}

bool parse_table_option(Parser& parser, TableOptions& options) {
  if (accept_charset_option(parser, options.text)) return true;
  if (parser.accept("PARTITION", "BY")) {
    options.partitioning = parse_partition_scheme(parser);
    return true;
  }
  if (!parser.at_any({"ENGINE", "AUTO_INCREMENT", "COMMENT", "ROW_FORMAT", "KEY_BLOCK_SIZE", "AVG_ROW_LENGTH",
                      "CHECKSUM", "COMPRESSION", "DELAY_KEY_WRITE", "ENCRYPTION", "MAX_ROWS", "MIN_ROWS", "PACK_KEYS",
                      "STATS_AUTO_RECALC", "STATS_PERSISTENT", "STATS_SAMPLE_PAGES", "TABLESPACE",
                      "AUTOEXTEND_SIZE"})) {
    return false;
  }
  const std::string option = lower(parser.take().text);
  parser.accept("=");
  if (option == "engine") {
    options.engine = parser.loose_name();
  } else if (option == "auto_increment") {
    options.auto_increment = parser.number();
  } else if (option == "row_format") {
    if (!parser.at_any({"DEFAULT", "DYNAMIC", "FIXED", "COMPRESSED", "REDUNDANT", "COMPACT"}))
      parser.refuse("ROW_FORMAT=" + upper(parser.peek().text));
    options.row_format = lower(parser.take().text);
    options.rebuilds = true;
  } else if (option == "key_block_size" || option == "max_rows") {
    (option == "max_rows" ? options.max_rows : options.key_block_size) = parser.number();
    options.rebuilds = true;
  } else {
    options.rebuilds |= option != "comment";
    parser.take();
  }
  return true;
}

PlaceColumn parse_placed_column(Parser& parser, AlterTable& alter, std::string replaces) {
  PlaceColumn placed{std::move(replaces), parse_column(parser, alter.added)};
  placed.first = parser.accept("FIRST");
  if (parser.accept("AFTER")) placed.after = parser.name();
  return placed;
}

void parse_add(Parser& parser, AlterTable& alter) {
  if (parse_constraint(parser, alter.added)) return;
  parser.accept("COLUMN");
  const bool several = parser.accept("(");
  do {
    if (!parse_constraint(parser, alter.added)) alter.alterations.emplace_back(parse_placed_column(parser, alter, {}));
  } while (several && parser.accept(","));
  if (several) parser.expect(")");
}

DropPart parse_drop_part(Parser& parser) {
  if (parser.accept("PRIMARY", "KEY")) return {TablePart::key, "PRIMARY"};
  if (parser.accept_any({"INDEX", "KEY"})) return {TablePart::key, parser.name()};
  if (parser.accept("FOREIGN", "KEY")) return {TablePart::foreign_key, parser.name()};
  if (parser.accept("CHECK")) return {TablePart::check, parser.name()};
  if (parser.accept("CONSTRAINT")) return {TablePart::constraint, parser.name()};
  parser.accept("COLUMN");
  return {TablePart::column, parser.name()};
}

void parse_rename_part(Parser& parser, AlterTable& alter) {
  if (!parser.at_any({"COLUMN", "INDEX", "KEY"})) {
    parser.accept_any({"TO", "AS"});
    alter.new_name = parser.object_name();
    return;
  }
  RenamePart rename{same_word(parser.take().text, "COLUMN") ? TablePart::column : TablePart::key, parser.name()};
  if (rename.part == TablePart::column) parser.require(Feature::rename_column, "RENAME COLUMN");
  parser.expect("TO");
  rename.to = parser.name();
  alter.alterations.emplace_back(std::move(rename));
}

SetDefault parse_set_default(Parser& parser) {
  if (parser.at_any({"INDEX", "CHECK", "CONSTRAINT"}))
    parser.refuse("ALTER TABLE ... ALTER " + upper(parser.peek().text));
  parser.accept("COLUMN");
  SetDefault change{parser.name()};
  if (parser.accept("DROP", "DEFAULT")) return change;
  if (parser.at("SET") && !parser.at("DEFAULT", 1)) parser.refuse("changing a column's visibility");
  parser.expect("SET", "DEFAULT");
  change.value = parse_stored(parser, parse_default_value);
  return change;
}

bool parse_alter_method(Parser& parser, AlterTable& alter) {
  if (!parser.at_any({"ALGORITHM", "LOCK"})) return false;
  const bool is_algorithm = same_word(parser.take().text, "ALGORITHM");
  parser.accept("=");
  (is_algorithm ? alter.algorithm : alter.lock) = lower(parser.loose_name());
  return true;
}

bool parse_alteration(Parser& parser, AlterTable& alter) {
  if (std::optional<PartitionChange> change = parse_partition_change(parser)) {
    alter.partition_change = std::move(change);
    return true;
  }
  if (parser.at("ORDER")) parser.refuse("ALTER TABLE ... ORDER BY");
  if (parser.at_any({"DISCARD", "IMPORT"})) parser.refuse("transportable tablespaces");
  if (parser.accept("ADD")) {
    parse_add(parser, alter);
  } else if (parser.accept("DROP")) {
    alter.alterations.emplace_back(parse_drop_part(parser));
  } else if (parser.accept("MODIFY")) {
    parser.accept("COLUMN");
    PlaceColumn placed = parse_placed_column(parser, alter, {});
    placed.replaces = placed.column.name;
    alter.alterations.emplace_back(std::move(placed));
  } else if (parser.accept("CHANGE")) {
    parser.accept("COLUMN");
    alter.alterations.emplace_back(parse_placed_column(parser, alter, parser.name()));
  } else if (parser.accept("RENAME")) {
    parse_rename_part(parser, alter);
  } else if (parser.accept("ALTER")) {
    alter.alterations.emplace_back(parse_set_default(parser));
  } else if (parser.accept("CONVERT", "TO")) {
    alter.convert_to.emplace();
    while (accept_charset_option(parser, *alter.convert_to)) {
    }
  } else if (parser.accept("REMOVE", "PARTITIONING")) {
    alter.removes_partitioning = true;
  } else if (parser.accept("FORCE")) {
    alter.options.rebuilds = true;
  } else {
    return parser.accept("DISABLE", "KEYS") || parser.accept("ENABLE", "KEYS") || parse_alter_method(parser, alter) ||
           parse_table_option(parser, alter.options);
  }
  return true;
}

void parse_table_elements(Parser& parser, CreateTable& create) {
  parser.expect("(");
  do {
    if (!parse_constraint(parser, create.constraints))
      create.columns.push_back(parse_column(parser, create.constraints));
  } while (parser.accept(","));
  parser.expect(")");
}

}  // namespace

CreateTable parse_create_table(Parser& parser) {
  CreateTable create;
  create.temporary = parser.accept("TEMPORARY");
  parser.expect("TABLE");
  create.if_not_exists = parser.accept("IF", "NOT", "EXISTS");
  create.name = parser.object_name();
  if (const bool parenthesized = parser.accept("(", "LIKE"); parenthesized || parser.accept("LIKE")) {
    create.like = parser.object_name();
    if (parenthesized) parser.expect(")");
    return create;
  }
  if (parser.at("(") && !at_query(parser)) parse_table_elements(parser, create);
  while (parse_table_option(parser, create.options)) parser.accept(",");
  create.starts_transaction = parser.accept("START", "TRANSACTION");
  create.ignore = parser.accept("IGNORE");
  if (parser.accept("REPLACE")) create.on_duplicate = OnDuplicate::replace;
  if (parser.accept("AS") || at_query(parser)) create.query = parse_query(parser);
  if (create.columns.empty() && !create.query) parser.unexpected("columns or a SELECT");
  if (create.query && !create.temporary) parser.mentions.forms.add(Form::create_select);
  if (create.ignore) parser.mentions.forms.add(Form::insert_ignore_select);
  if (create.on_duplicate == OnDuplicate::replace) parser.mentions.forms.add(Form::replace_select);
  return create;
}

AlterTable parse_alter_table(Parser& parser) {
  AlterTable alter{parser.object_name()};
  while (parse_alteration(parser, alter)) parser.accept(",");
  return alter;
}

AlterTable parse_create_index(Parser& parser) {
  KeyDefinition key{parse_key_kind(parser)};
  parser.expect("INDEX");
  key.name = parser.name();
  parse_key_options(parser, key);
  parser.expect("ON");
  AlterTable alter{parser.object_name()};
  parse_key_parts(parser, key);
  alter.added.keys.push_back(std::move(key));
  while (parse_alter_method(parser, alter)) {
  }
  return alter;
}

AlterTable parse_drop_index(Parser& parser) {
  const DropPart drop{TablePart::key, parser.name()};
  parser.expect("ON");
  AlterTable alter{parser.object_name(), {drop}};
  while (parse_alter_method(parser, alter)) {
  }
  return alter;
}

}  // namespace replsim::sql
