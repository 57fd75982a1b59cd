// SHOW, DESCRIBE, EXPLAIN, CHECKSUM TABLE and CHECK TABLE.
#include "model/sql/parse.hpp"
#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

using Shown = Show::Subject;

Show with_filter(Parser& parser, Show show) {
  if (parser.accept("LIKE")) {
    show.like = parser.string();
  } else if (parser.accept("WHERE")) {
    show.where = std::make_shared<const Expr>(parse_expression(parser));
  }
  return show;
}

Show parse_in_database(Parser& parser, Show show) {
  if (parser.accept_any({"FROM", "IN"})) show.name.database = parser.folded(parser.name());
  return with_filter(parser, std::move(show));
}

Show parse_in_table(Parser& parser, Show show) {
  if (!parser.accept_any({"FROM", "IN"})) parser.unexpected("FROM");
  show.name = parser.table_name();
  return parse_in_database(parser, std::move(show));
}

Show parse_show_create(Parser& parser) {
  if (parser.accept("TABLE")) return {Shown::create_table, parser.table_name()};
  if (parser.accept("VIEW")) return {Shown::create_view, parser.table_name()};
  if (parser.accept("TRIGGER")) return {Shown::create_trigger, parser.object_name()};
  if (parser.accept("PROCEDURE")) return {Shown::create_procedure, parser.object_name()};
  if (parser.accept("FUNCTION")) return {Shown::create_function, parser.object_name()};
  if (parser.accept("EVENT")) return {Shown::create_event, parser.object_name()};
  if (parser.accept("SEQUENCE")) {
    parser.require(Feature::sequences, "SHOW CREATE SEQUENCE");
    return {Shown::create_sequence, parser.table_name()};
  }
  if (!parser.accept_any({"DATABASE", "SCHEMA"})) parser.refuse("SHOW CREATE " + upper(parser.peek().text));
  const bool is_conditional = parser.accept("IF", "NOT", "EXISTS");
  return {.subject = Shown::create_database, .name = {parser.folded(parser.name())}, .is_full = is_conditional};
}

Show parse_show_grants(Parser& parser) {
  Show show{Shown::grants};
  show.account = parser.accept("FOR") ? parse_account_name(parser) : parser.current_user();
  if (parser.at("USING")) parser.refuse("SHOW GRANTS with USING");
  return show;
}

std::optional<Show> parse_listing(Parser& parser) {
  const bool is_full = parser.at("FULL", 1);
  const auto shows = [&](std::initializer_list<std::string_view> words) {
    if (!is_one_of(parser.peek(is_full ? 2 : 1).text, words)) return false;
    for (int word = is_full ? 3 : 2; word > 0; --word) parser.take();
    return true;
  };
  if (shows({"DATABASES", "SCHEMAS"})) return with_filter(parser, {Shown::databases});
  if (shows({"TABLES"})) return parse_in_database(parser, {.subject = Shown::tables, .is_full = is_full});
  if (shows({"COLUMNS", "FIELDS"})) return parse_in_table(parser, {.subject = Shown::columns, .is_full = is_full});
  if (shows({"INDEX", "INDEXES", "KEYS"})) return parse_in_table(parser, {Shown::indexes});
  if (shows({"TRIGGERS"})) return parse_in_database(parser, {Shown::triggers});
  if (shows({"EVENTS"})) return parse_in_database(parser, {Shown::events});
  if (shows({"PROCESSLIST"})) return Show{Shown::processes};
  if (shows({"WARNINGS"})) return Show{Shown::warnings};
  if (shows({"ERRORS"})) return Show{Shown::errors};
  if (shows({"ENGINES"}) || parser.accept("SHOW", "STORAGE", "ENGINES")) return Show{Shown::engines};
  if (shows({"PLUGINS"})) return Show{Shown::plugins};
  if (shows({"COLLATION"})) return with_filter(parser, {Shown::collations});
  if (shows({"CHARSET"}) || parser.accept("SHOW", "CHARACTER", "SET"))
    return with_filter(parser, {Shown::character_sets});
  if (shows({"STATUS"}) || parser.accept("SHOW", "GLOBAL", "STATUS") || parser.accept("SHOW", "SESSION", "STATUS"))
    return with_filter(parser, {Shown::status});
  if (shows({"GRANTS"})) return parse_show_grants(parser);
  if (shows({"CREATE"})) return parse_show_create(parser);
  if (parser.accept("SHOW", "TABLE", "STATUS")) return parse_in_database(parser, {Shown::table_status});
  if (parser.accept("SHOW", "PROCEDURE", "STATUS")) return with_filter(parser, {Shown::procedures});
  if (parser.accept("SHOW", "FUNCTION", "STATUS")) return with_filter(parser, {Shown::functions});
  if (parser.accept("SHOW", "PACKAGE", "STATUS") || parser.accept("SHOW", "PACKAGE", "BODY", "STATUS")) {
    if (parser.dialect.inventory->find(Inventory::Section::statements, "show_package_status") == nullptr)
      throw MissingSyntax("packages", parser.peek().text);
    return with_filter(parser, {Shown::packages});
  }
  if (parser.accept("SHOW", "GLOBAL", "VARIABLES"))
    return with_filter(parser, {.subject = Shown::variables, .scope = VariableScope::global});
  if (shows({"VARIABLES"}) || parser.accept("SHOW", "SESSION", "VARIABLES"))
    return with_filter(parser, {Shown::variables});
  return std::nullopt;
}

Show parse_explained(Parser& parser) {
  if (!parser.dialect.missing.has(Feature::mariadb_comments)) parser.accept("EXTENDED");
  if (!at_query(parser)) parser.refuse("EXPLAIN " + upper(parser.peek().text));
  return {.subject = Shown::plan, .query = parse_query(parser)};
}

Show parse_examined(Parser& parser, Shown subject) {
  Show show{.subject = subject, .tables = parser.list_of(&Parser::table_name)};
  if (subject == Shown::checksums && parser.at("QUICK")) parser.refuse("CHECKSUM TABLE ... QUICK");
  while (parser.accept_any({"QUICK", "FAST", "MEDIUM", "EXTENDED", "CHANGED"}) || parser.accept("FOR", "UPGRADE"))
    continue;
  return show;
}

}  // namespace

std::optional<Show> parse_show(Parser& parser) {
  if (parser.at("SHOW")) return parse_listing(parser);
  if (parser.accept("CHECKSUM", "TABLE") || parser.accept("CHECKSUM", "TABLES"))
    return parse_examined(parser, Shown::checksums);
  if (parser.accept("CHECK", "TABLE") || parser.accept("CHECK", "TABLES")) return parse_examined(parser, Shown::checks);
  const bool names_table = parser.at_name(1) && !parser.at("=", 2) && !parser.at("SELECT", 2);
  if (!parser.accept_any({"DESCRIBE", "DESC", "EXPLAIN"})) return std::nullopt;
  if (!names_table) return parse_explained(parser);
  Show show{Shown::columns, parser.table_name()};
  if (!parser.at_end()) show.like = parser.loose_name();
  return show;
}

}  // namespace replsim::sql
