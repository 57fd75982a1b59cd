// CREATE, ALTER and DROP of everything but a table's structure.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

using Node = decltype(Definition::node);

CharsetSpec parse_database_options(Parser& parser) {
  CharsetSpec spec;
  while (true) {
    if (parser.accept("DEFAULT", "ENCRYPTION") || parser.accept("ENCRYPTION")) {
      parser.accept("=");
      parser.string();
    } else if (!accept_charset_option(parser, spec)) {
      return spec;
    }
  }
}

/// Reads what may stand between CREATE or ALTER and the kind of a stored object.
CreateView parse_object_prefix(Parser& parser, CreateView::Mode mode) {
  CreateView view{.mode = mode};
  if (parser.accept("ALGORITHM", "=")) view.materialized = same_word(parser.take().text, "TEMPTABLE");
  if (parser.accept("DEFINER", "=")) parser.definer = parse_account_name(parser);
  if (parser.accept("SQL", "SECURITY")) view.runs_as_invoker = same_word(parser.take().text, "INVOKER");
  return view;
}

CreateView parse_view(Parser& parser, CreateView view) {
  view.name = parser.object_name();
  if (parser.at("(")) view.columns = parser.name_list();
  parser.expect("AS");
  view.query = parse_query(parser);
  view.mentions = std::make_shared<const Mentions>(std::exchange(parser.mentions, {}));
  if (parser.accept("WITH")) {
    parser.accept_any({"CASCADED", "LOCAL"});
    parser.expect("CHECK", "OPTION");
    view.check_option = true;
  }
  return view;
}

CreateTrigger parse_trigger(Parser& parser) {
  CreateTrigger trigger;
  trigger.if_not_exists = parser.accept("IF", "NOT", "EXISTS");
  trigger.name = parser.object_name();
  if (!parser.accept("BEFORE")) {
    parser.expect("AFTER");
    trigger.timing = TriggerTiming::after;
  }
  if (parser.accept("UPDATE")) {
    trigger.operation = RowOperation::update;
  } else if (parser.accept("DELETE")) {
    trigger.operation = RowOperation::erase;
  } else {
    parser.expect("INSERT");
  }
  parser.expect("ON");
  trigger.table = parser.object_name();
  parser.expect("FOR", "EACH", "ROW");
  if (parser.at_any({"FOLLOWS", "PRECEDES"})) {
    trigger.precedes = same_word(parser.take().text, "PRECEDES");
    trigger.neighbour = parser.loose_name();
  }
  const bool has_new = trigger.operation != RowOperation::erase;
  const ProgramScope scope{.has_new = has_new,
                           .has_old = trigger.operation != RowOperation::insert,
                           .can_set_new = has_new && trigger.timing == TriggerTiming::before};
  trigger.body = parse_program(parser, {}, scope, ObjectKind::trigger);
  return trigger;
}

Local parse_parameter(Parser& parser) {
  Local::Mode mode = Local::Mode::in;
  if (parser.accept("OUT")) {
    mode = Local::Mode::out;
  } else if (parser.accept("INOUT")) {
    mode = Local::Mode::inout;
  } else {
    parser.accept("IN");
  }
  return {parser.name(), parse_type(parser), mode};
}

bool parse_characteristic(Parser& parser, CreateRoutine& routine) {
  if (parser.accept("DETERMINISTIC") || parser.accept("NO", "SQL") || parser.accept("READS", "SQL", "DATA")) {
    routine.declared_harmless = true;
    return true;
  }
  if (parser.accept("SQL", "SECURITY")) {
    routine.runs_as_invoker = same_word(parser.take().text, "INVOKER");
    return true;
  }
  if (parser.accept("COMMENT")) {
    parser.take();
    return true;
  }
  return parser.accept("NOT", "DETERMINISTIC") || parser.accept("LANGUAGE", "SQL") ||
         parser.accept("CONTAINS", "SQL") || parser.accept("MODIFIES", "SQL", "DATA");
}

CreateRoutine parse_routine(Parser& parser, ObjectKind kind) {
  CreateRoutine routine{kind};
  routine.if_not_exists = parser.accept("IF", "NOT", "EXISTS");
  routine.name = parser.object_name();
  if (parser.at("RETURNS")) parser.refuse("loadable functions");
  Program program;
  parser.expect("(");
  if (!parser.at(")")) program.locals = parser.list_of(parse_parameter);
  parser.expect(")");
  if (kind == ObjectKind::function) {
    parser.expect("RETURNS");
    routine.returns = parse_type(parser);
  }
  while (parse_characteristic(parser, routine)) {
  }
  routine.body = parse_program(parser, std::move(program), {}, kind);
  return routine;
}

[[noreturn]] void refuse_object(Parser& parser, std::string_view verb) {
  if (parser.at_any({"TABLESPACE", "SERVER", "LOGFILE", "RESOURCE", "INSTANCE", "UNDO", "SEQUENCE", "PROCEDURE",
                     "FUNCTION", "PACKAGE", "AGGREGATE"})) {
    parser.refuse(fmt::format("{} {}", verb, upper(parser.peek().text)));
  }
  parser.unexpected("TABLE or another kind of object");
}

Node parse_create(Parser& parser) {
  if (parser.at_any({"TABLE", "TEMPORARY"})) return parse_create_table(parser);
  if (parser.at_any({"INDEX", "UNIQUE", "FULLTEXT", "SPATIAL"})) return parse_create_index(parser);
  if (parser.accept_any({"DATABASE", "SCHEMA"})) {
    const bool if_not_exists = parser.accept("IF", "NOT", "EXISTS");
    return CreateDatabase{parser.name(), if_not_exists, parse_database_options(parser)};
  }
  const bool replaces = parser.accept("OR", "REPLACE");
  if (replaces && parser.at_any({"TABLE", "TEMPORARY"})) {
    parser.require(Feature::replace_table, "CREATE OR REPLACE TABLE");
    CreateTable create = parse_create_table(parser);
    create.replaces = true;
    return create;
  }
  if (replaces && parser.at_any({"TRIGGER", "PROCEDURE", "FUNCTION", "DATABASE", "INDEX", "EVENT"}))
    parser.refuse("CREATE OR REPLACE " + upper(parser.peek().text));
  CreateView view =
      parse_object_prefix(parser, replaces ? CreateView::Mode::create_or_replace : CreateView::Mode::create);
  if (parser.accept("VIEW")) return parse_view(parser, std::move(view));
  if (replaces) parser.unexpected("VIEW");
  if (parser.accept("TRIGGER")) return parse_trigger(parser);
  if (parser.accept("PROCEDURE")) return parse_routine(parser, ObjectKind::procedure);
  if (parser.accept("FUNCTION")) return parse_routine(parser, ObjectKind::function);
  if (parser.accept("EVENT")) return parse_event(parser, false);
  refuse_object(parser, "CREATE");
}

Node parse_alter(Parser& parser) {
  if (parser.accept("TABLE")) return parse_alter_table(parser);
  if (parser.accept_any({"DATABASE", "SCHEMA"})) {
    const bool named = parser.at_name() && !parser.at("CHARSET");
    return AlterDatabase{named ? parser.name() : std::string{}, parse_database_options(parser)};
  }
  CreateView view = parse_object_prefix(parser, CreateView::Mode::alter);
  if (parser.accept("VIEW")) return parse_view(parser, std::move(view));
  if (parser.accept("EVENT")) return parse_event(parser, true);
  refuse_object(parser, "ALTER");
}

ObjectKind parse_dropped_kind(Parser& parser) {
  if (parser.accept_any({"DATABASE", "SCHEMA"})) return ObjectKind::database;
  if (parser.accept("VIEW")) return ObjectKind::view;
  if (parser.accept("TRIGGER")) return ObjectKind::trigger;
  if (parser.accept("PROCEDURE")) return ObjectKind::procedure;
  if (parser.accept("FUNCTION")) return ObjectKind::function;
  if (parser.accept("EVENT")) return ObjectKind::event;
  refuse_object(parser, "DROP");
}

Node parse_drop(Parser& parser) {
  if (parser.accept("INDEX")) return parse_drop_index(parser);
  const bool temporary = parser.accept("TEMPORARY");
  const bool tables = parser.accept_any({"TABLE", "TABLES"});
  if (temporary && !tables) parser.unexpected("TABLE");
  const ObjectKind kind = tables ? ObjectKind::view : parse_dropped_kind(parser);
  const bool if_exists = parser.accept("IF", "EXISTS");
  auto names = kind == ObjectKind::view ? parser.list_of(&Parser::object_name) : std::vector{parser.object_name()};
  parser.accept_any({"RESTRICT", "CASCADE"});
  if (tables) return DropTables{std::move(names), temporary, if_exists};
  return DropObjects{kind, std::move(names), if_exists};
}

RenameTables parse_rename(Parser& parser) {
  if (!parser.accept("TABLES")) parser.expect("TABLE");
  return {parser.list_of([](Parser& inner) {
    ObjectName from = inner.object_name();
    inner.expect("TO");
    return std::pair{std::move(from), inner.object_name()};
  })};
}

void parse_flushed(Parser& parser, Maintenance& flush) {
  if (parser.accept("LOGS") || parser.accept("BINARY", "LOGS")) {
    flush.rotates_log = true;
    flush.logged = false;
  } else if (parser.accept("RELAY", "LOGS")) {
    flush.rotates_relay_log = true;
  } else if (parser.accept_any({"ENGINE", "ERROR", "GENERAL", "SLOW"})) {
    parser.expect("LOGS");
  } else if (parser.accept("HOSTS")) {
    parser.require_form("^ FLUSH HOSTS");
  } else if (parser.accept("QUERY", "CACHE")) {
    parser.require_form("^ FLUSH ... QUERY CACHE");
  } else if (!parser.accept_any({"PRIVILEGES", "STATUS", "USER_RESOURCES"})) {
    parser.refuse("FLUSH " + upper(parser.peek().text));
  }
}

Maintenance parse_maintenance(Parser& parser) {
  Maintenance maintenance{lower(parser.take().text)};
  maintenance.logged = !parser.accept_any({"NO_WRITE_TO_BINLOG", "LOCAL"});
  if (maintenance.operation != "flush") {
    if (!parser.accept("TABLES")) parser.expect("TABLE");
    maintenance.tables = parser.list_of(&Parser::object_name);
  } else if (parser.accept_any({"TABLES", "TABLE"})) {
    if (parser.at_name()) parser.list_of(&Parser::object_name);
    if (parser.at_any({"WITH", "FOR"})) parser.refuse("FLUSH TABLES with a lock on some tables");
  } else {
    do {
      parse_flushed(parser, maintenance);
    } while (parser.accept(","));
  }
  return maintenance;
}

}  // namespace

DefinitionPtr parse_definition(Parser& parser) {
  const auto share = [&parser](Node node) {
    return std::make_shared<const Definition>(Definition{std::move(node), parser.definer});
  };
  if (parser.accept("CREATE")) return share(parse_create(parser));
  if (parser.accept("ALTER")) return share(parse_alter(parser));
  if (parser.accept("DROP")) return share(parse_drop(parser));
  if (parser.accept("RENAME")) return share(parse_rename(parser));
  if (parser.at_any({"ANALYZE", "OPTIMIZE", "REPAIR", "FLUSH"})) return share(parse_maintenance(parser));
  if (!parser.accept("TRUNCATE")) return nullptr;
  parser.accept("TABLE");
  return share(Truncate{parser.object_name()});
}

}  // namespace replsim::sql
