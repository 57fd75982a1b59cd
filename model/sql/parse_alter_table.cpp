// ALTER TABLE, and the index statements that stand for it.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

PlaceColumn parse_placed_column(Parser& parser, AlterTable& alter, std::string replaces, bool is_conditional) {
  const std::size_t keys = alter.added.keys.size();
  PlaceColumn placed{std::move(replaces), parse_column(parser, alter.added)};
  for (KeyDefinition& key : std::span(alter.added.keys).subspan(keys)) key.if_not_exists = is_conditional;
  placed.first = parser.accept("FIRST");
  if (parser.accept("AFTER")) placed.after = parser.name();
  placed.is_conditional = is_conditional;
  return placed;
}

void parse_add(Parser& parser, AlterTable& alter) {
  if (parse_constraint(parser, alter.added)) return;
  if (parser.accept("PERIOD", "FOR", "SYSTEM_TIME")) return void(parser.name_list());
  parser.accept("COLUMN");
  const bool is_conditional = parser.accept_if_not_exists();
  const bool several = parser.accept("(");
  do {
    if (!parse_constraint(parser, alter.added))
      alter.alterations.emplace_back(parse_placed_column(parser, alter, {}, is_conditional));
  } while (several && parser.accept(","));
  if (several) parser.expect(")");
}

PlaceColumn parse_replaced_column(Parser& parser, AlterTable& alter) {
  const bool renames = same_word(parser.take().text, "CHANGE");
  parser.accept("COLUMN");
  const bool is_conditional = parser.accept_if_exists();
  PlaceColumn placed = parse_placed_column(parser, alter, renames ? parser.name() : std::string{}, is_conditional);
  if (!renames) placed.replaces = placed.column.name;
  return placed;
}

TablePart parse_table_part(Parser& parser) {
  if (parser.accept_any({"INDEX", "KEY"})) return TablePart::key;
  if (parser.accept("FOREIGN", "KEY")) return TablePart::foreign_key;
  if (parser.accept("CHECK")) return TablePart::check;
  if (parser.accept("CONSTRAINT")) return TablePart::constraint;
  parser.accept("COLUMN");
  return TablePart::column;
}

DropPart parse_drop_part(Parser& parser) {
  if (parser.accept("PRIMARY", "KEY")) return {TablePart::key, "PRIMARY"};
  DropPart drop{parse_table_part(parser)};
  drop.if_exists = parser.accept_if_exists();
  drop.name = parser.name();
  parser.accept_any({"RESTRICT", "CASCADE"});
  return drop;
}

void parse_rename_part(Parser& parser, AlterTable& alter) {
  if (!parser.at_any({"COLUMN", "INDEX", "KEY"})) {
    parser.accept_any({"TO", "AS"});
    alter.new_name = parser.table_name();
    return;
  }
  RenamePart rename{parse_table_part(parser)};
  if (rename.part == TablePart::column) parser.require(Feature::rename_column, "RENAME COLUMN");
  rename.if_exists = parser.accept_if_exists();
  rename.from = parser.name();
  parser.expect("TO");
  rename.to = parser.name();
  alter.alterations.emplace_back(std::move(rename));
}

/// What follows ALTER inside ALTER TABLE.
Alteration parse_altered_part(Parser& parser) {
  const TablePart part = parse_table_part(parser);
  const bool if_exists = parser.accept_if_exists();
  std::string name = parser.name();
  if (part == TablePart::column && parser.accept("DROP", "DEFAULT"))
    return SetDefault{std::move(name), nullptr, if_exists};
  if (part == TablePart::column && parser.accept("SET", "DEFAULT"))
    return SetDefault{std::move(name), parse_default(parser), if_exists};
  if (part == TablePart::column) parser.expect("SET");
  const bool is_negated = parser.accept("NOT");
  if (!parser.at_any({"VISIBLE", "INVISIBLE", "ENFORCED", "IGNORED"}))
    parser.unexpected("DEFAULT, VISIBLE or ENFORCED");
  const bool is_on = is_one_of(parser.take().text, {"VISIBLE", "ENFORCED"}) != is_negated;
  parser.require(Feature::invisible, "switching a column, index or check on or off");
  return SwitchPart{part, std::move(name), is_on};
}

KeyPart parse_sort_column(Parser& parser) {
  KeyPart part{parse_column_ref(parser).name};
  part.descending = !parser.accept("ASC") && parser.accept("DESC");
  return part;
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

  if (parser.at_any({"DISCARD", "IMPORT"})) parser.refuse("transportable tablespaces");
  if (parser.at("SYSTEM", 1) && parser.at("VERSIONING", 2) && parser.at_any({"ADD", "DROP"})) {
    alter.options.is_versioned = same_word(parser.take().text, "ADD");
    parser.expect("SYSTEM", "VERSIONING");
    parser.require(Feature::system_versioning, "system-versioned tables");
  } else if (parser.accept("ORDER", "BY")) {
    alter.order = parser.list_of(parse_sort_column);
  } else if (parser.accept("ADD")) {
    parse_add(parser, alter);
  } else if (parser.accept("DROP")) {
    alter.alterations.emplace_back(parse_drop_part(parser));
  } else if (parser.at_any({"MODIFY", "CHANGE"})) {
    alter.alterations.emplace_back(parse_replaced_column(parser, alter));
  } else if (parser.accept("RENAME")) {
    parse_rename_part(parser, alter);
  } else if (parser.accept("ALTER")) {
    alter.alterations.push_back(parse_altered_part(parser));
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

}  // namespace

AlterTable parse_alter_table(Parser& parser) {
  AlterTable alter{.if_exists = parser.accept_if_exists()};
  alter.name = parser.table_name();
  while (parse_alteration(parser, alter)) parser.accept(",");
  return alter;
}

AlterTable parse_create_index(Parser& parser, bool replaces) {
  KeyDefinition key{parse_key_kind(parser)};
  parser.expect("INDEX");
  key.if_not_exists = parser.accept_if_not_exists();
  key.name = parser.name();
  parse_key_options(parser, key);
  parser.expect("ON");
  AlterTable alter{.name = parser.table_name(), .is_index_statement = true};
  parse_key_parts(parser, key);
  if (replaces) alter.alterations.emplace_back(DropPart{TablePart::key, key.name, true});
  alter.added.keys.push_back(std::move(key));
  while (parse_alter_method(parser, alter)) {
  }
  return alter;
}

AlterTable parse_drop_index(Parser& parser) {
  const bool if_exists = parser.accept_if_exists();
  const DropPart drop{TablePart::key, parser.name(), if_exists};
  parser.expect("ON");
  AlterTable alter{.name = parser.table_name(), .alterations = {drop}, .is_index_statement = true};
  while (parse_alter_method(parser, alter)) {
  }
  return alter;
}

}  // namespace replsim::sql
