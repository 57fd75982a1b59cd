// CREATE, ALTER and DROP of everything but a table's structure.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

using Node = decltype(Definition::node);

CharsetSpec parse_database_options(Parser& parser) {
  CharsetSpec spec;
  while (true) {
    if (parser.accept("DEFAULT", "ENCRYPTION") || parser.accept("ENCRYPTION") || parser.accept("COMMENT")) {
      parser.accept("=");
      parser.string();
    } else if (parser.at("READ")) {
      parser.refuse("READ ONLY on a database");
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
  view.if_not_exists = parser.accept_if_not_exists(Feature::conditional_views);
  view.name = parser.table_name();
  if (parser.at("(")) view.columns = parser.name_list();
  parser.expect("AS");
  const std::size_t start = parser.position();
  view.query = parse_query(parser);
  view.query_text = parser.since(start);
  view.mentions = std::make_shared<const Mentions>(std::exchange(parser.mentions, {}));
  if (parser.accept("WITH")) {
    parser.accept_any({"CASCADED", "LOCAL"});
    parser.expect("CHECK", "OPTION");
    view.check_option = true;
  }
  return view;
}

CreateTrigger parse_trigger(Parser& parser, bool replaces) {
  CreateTrigger trigger{.replaces = replaces};
  trigger.if_not_exists = parser.accept_if_not_exists(Feature::conditional_routines);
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
  trigger.table = parser.table_name();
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

std::optional<DataAccess> parse_data_access(Parser& parser) {
  if (parser.accept("CONTAINS", "SQL")) return DataAccess::contains_sql;
  if (parser.accept("NO", "SQL")) return DataAccess::no_sql;
  if (parser.accept("READS", "SQL", "DATA")) return DataAccess::reads_sql_data;
  return parser.accept("MODIFIES", "SQL", "DATA") ? std::optional(DataAccess::modifies_sql_data) : std::nullopt;
}

Characteristics parse_characteristics(Parser& parser) {
  Characteristics given;
  while (true) {
    if (const bool is_deterministic = parser.accept("DETERMINISTIC");
        is_deterministic || parser.accept("NOT", "DETERMINISTIC")) {
      given.is_deterministic = is_deterministic;
    } else if (const std::optional<DataAccess> access = parse_data_access(parser)) {
      given.access = access;
    } else if (parser.accept("SQL", "SECURITY")) {
      given.runs_as_invoker = same_word(parser.take().text, "INVOKER");
    } else if (parser.accept("COMMENT")) {
      given.comment = parser.string();
    } else if (!parser.accept("LANGUAGE", "SQL")) {
      return given;
    }
  }
}

AlterRoutine parse_alter_routine(Parser& parser, ObjectKind kind) {
  AlterRoutine alter{kind, parser.object_name()};
  const std::string_view source = parser.peek().text;
  alter.characteristics = parse_characteristics(parser);
  if (alter.characteristics.is_deterministic)
    throw syntax_refusal("ALTER cannot change whether a routine is DETERMINISTIC", source);
  return alter;
}

CreateRoutine parse_routine(Parser& parser, ObjectKind kind, bool replaces) {
  CreateRoutine routine{
      .kind = kind, .if_not_exists = parser.accept_if_not_exists(Feature::conditional_routines), .replaces = replaces};
  routine.name = parser.object_name();
  if (parser.at("RETURNS")) parser.refuse("loadable functions");
  Program program;
  parser.expect("(");
  const std::size_t start = parser.position();
  if (!parser.at(")")) program.locals = parser.list_of(parse_parameter);
  routine.parameters = parser.since(start);
  parser.expect(")");
  if (kind == ObjectKind::function) {
    parser.expect("RETURNS");
    routine.returns = parse_type(parser);
  }
  routine.characteristics = parse_characteristics(parser);
  routine.body = parse_program(parser, std::move(program), {}, kind);
  return routine;
}

[[noreturn]] void refuse_object(Parser& parser, std::string_view verb) {
  if (parser.at_any(
          {"TABLESPACE", "SERVER", "LOGFILE", "RESOURCE", "INSTANCE", "UNDO", "PACKAGE", "AGGREGATE", "LIBRARY"})) {
    parser.refuse(fmt::format("{} {}", verb, upper(parser.peek().text)));
  }
  parser.unexpected("TABLE or another kind of object");
}

Node parse_stored_object(Parser& parser, bool replaces) {
  CreateView view =
      parse_object_prefix(parser, replaces ? CreateView::Mode::create_or_replace : CreateView::Mode::create);
  if (parser.accept("VIEW")) return parse_view(parser, std::move(view));
  if (replaces) parser.require(Feature::replace_objects, "CREATE OR REPLACE of anything but a view");
  if (parser.accept("TRIGGER")) return parse_trigger(parser, replaces);
  if (parser.accept("PROCEDURE")) return parse_routine(parser, ObjectKind::procedure, replaces);
  if (parser.accept("FUNCTION")) return parse_routine(parser, ObjectKind::function, replaces);
  if (!parser.accept("EVENT")) refuse_object(parser, "CREATE");
  DefineEvent event = parse_event(parser, false);
  event.replaces = replaces;
  return event;
}

Node parse_create(Parser& parser) {
  const bool replaces = parser.accept("OR", "REPLACE");
  if (parser.at("TEMPORARY") && parser.at("SEQUENCE", 1)) parser.refuse("temporary sequences");
  if (parser.at_any({"TABLE", "TEMPORARY"})) {
    if (replaces) parser.require(Feature::replace_table, "CREATE OR REPLACE TABLE");
    CreateTable create = parse_create_table(parser, replaces);
    create.replaces = replaces;
    return create;
  }
  if (!parser.at_any({"INDEX", "UNIQUE", "FULLTEXT", "SPATIAL", "DATABASE", "SCHEMA", "SEQUENCE"}))
    return parse_stored_object(parser, replaces);
  if (replaces) parser.require(Feature::replace_objects, "CREATE OR REPLACE of anything but a view");
  if (parser.accept_any({"DATABASE", "SCHEMA"})) {
    const bool if_not_exists = parser.accept("IF", "NOT", "EXISTS");
    return CreateDatabase{parser.folded(parser.name()), if_not_exists, parse_database_options(parser), replaces};
  }
  if (!parser.accept("SEQUENCE")) return parse_create_index(parser, replaces);
  DefineSequence sequence = parse_sequence(parser, false);
  sequence.replaces = replaces;
  return sequence;
}

Node parse_creation(Parser& parser) {
  const bool replaces = parser.at("OR");
  Node node = parse_create(parser);
  const auto is_conditional = [](const auto& create) {
    if constexpr (requires { create.if_not_exists; }) return create.if_not_exists;
    return false;
  };
  if (replaces && std::visit(is_conditional, node))
    fail(ErrorCode::wrong_usage, "Incorrect usage of OR REPLACE and IF NOT EXISTS");
  return node;
}

Node parse_alter(Parser& parser) {
  if (parser.accept("TABLE")) return parse_alter_table(parser);
  if (parser.accept("ONLINE", "TABLE")) {
    parser.require(Feature::conditional_clauses, "ALTER ONLINE TABLE");
    AlterTable alter = parse_alter_table(parser);
    alter.lock = "none";
    return alter;
  }
  if (parser.accept("SEQUENCE")) return parse_sequence(parser, true);
  if (parser.accept("PROCEDURE")) return parse_alter_routine(parser, ObjectKind::procedure);
  if (parser.accept("FUNCTION")) return parse_alter_routine(parser, ObjectKind::function);
  if (parser.accept_any({"DATABASE", "SCHEMA"})) {
    const bool named = parser.at_name() && !parser.at("CHARSET");
    return AlterDatabase{named ? parser.folded(parser.name()) : std::string{}, parse_database_options(parser)};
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
  const bool sequences = parser.accept("SEQUENCE");
  if (sequences) parser.require(Feature::sequences, "sequences");
  const bool tables = sequences || parser.accept_any({"TABLE", "TABLES"});
  if (temporary && !tables) parser.unexpected("TABLE");
  const ObjectKind kind = tables ? ObjectKind::view : parse_dropped_kind(parser);
  const bool if_exists = parser.accept("IF", "EXISTS");
  auto names = kind == ObjectKind::view
                   ? parser.list_of(&Parser::table_name)
                   : std::vector{kind == ObjectKind::database ? parser.table_name() : parser.object_name()};
  parser.accept_any({"RESTRICT", "CASCADE"});
  if (tables) return DropTables{std::move(names), temporary, if_exists, sequences};
  return DropObjects{kind, std::move(names), if_exists};
}

RenameTables parse_rename(Parser& parser) {
  if (!parser.accept("TABLES")) parser.expect("TABLE");
  const bool if_exists = parser.accept_if_exists();
  return {parser.list_of([](Parser& inner) {
            ObjectName from = inner.table_name();
            inner.expect("TO");
            return std::pair{std::move(from), inner.table_name()};
          }),
          if_exists};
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
  } else if (parser.accept("PRIVILEGES")) {
    flush.reloads_accounts = true;
  } else if (!parser.accept_any({"STATUS", "USER_RESOURCES"})) {
    parser.refuse("FLUSH " + upper(parser.peek().text));
  }
}

/// A histogram steers only the choice of a plan.
void skip_histogram(Parser& parser) {
  if (!parser.accept("UPDATE", "HISTOGRAM", "ON") && !parser.accept("DROP", "HISTOGRAM", "ON")) return;
  parser.list_of(&Parser::name);
  if (parser.accept("USING", "DATA")) parser.string();
  if (parser.accept("WITH")) {
    parser.number();
    parser.expect("BUCKETS");
  }
  if (parser.accept_any({"AUTO", "MANUAL"})) parser.expect("UPDATE");
}

Maintenance parse_maintenance(Parser& parser) {
  Maintenance maintenance{lower(parser.take().text)};
  maintenance.logged = !parser.accept_any({"NO_WRITE_TO_BINLOG", "LOCAL"});
  if (maintenance.operation != "flush") {
    if (!parser.accept("TABLES")) parser.expect("TABLE");
    maintenance.tables = parser.list_of(&Parser::table_name);
    if (maintenance.operation == "analyze") skip_histogram(parser);
  } else if (parser.accept_any({"TABLES", "TABLE"})) {
    if (parser.at_name()) parser.list_of(&Parser::table_name);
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
    return std::make_shared<const Definition>(
        Definition{std::move(node), parser.definer.value_or(parser.current_user())});
  };
  if (parser.accept("CREATE")) return share(parse_creation(parser));
  if (parser.accept("ALTER")) return share(parse_alter(parser));
  if (parser.accept("DROP")) return share(parse_drop(parser));
  if (parser.accept("RENAME")) return share(parse_rename(parser));
  if (parser.at_any({"ANALYZE", "OPTIMIZE", "REPAIR", "FLUSH"})) return share(parse_maintenance(parser));
  if (!parser.accept("TRUNCATE")) return nullptr;
  parser.accept("TABLE");
  return share(Truncate{parser.table_name()});
}

}  // namespace replsim::sql
