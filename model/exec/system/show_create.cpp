#include "model/exec/system/show_create.hpp"

#include "model/exec/ddl/objects.hpp"
#include "model/exec/sequence.hpp"
#include "model/exec/system/dictionary.hpp"

namespace replsim {
namespace {

ResultSet one_row(const Fields& fields) {
  ResultSet result;
  std::vector<Value> values;
  for (const auto& [name, cell] : fields) {
    result.columns.emplace_back(name);
    values.push_back(cell.value);
  }
  result.rows.push_back(Row::moved_from(values));
  return result;
}

std::string comment_clause(std::string_view words, const std::string& comment) {
  return comment.empty() ? "" : std::string(words) + quote_string(comment);
}

class CreateWriter {
 public:
  explicit CreateWriter(const Context& context) : context_(context), dictionary_(context.server.policy) {}

  std::string table(const Table& table) const {
    const TableSchema& schema = table.schema();
    std::vector<std::string> lines;
    for (const Column& own : schema.columns) {
      if (!own.is_hidden()) lines.push_back(column(own, schema));
    }
    for (const Index& index : schema.indexes)
      lines.push_back(describe_index(index, schema) + comment_clause(" COMMENT ", index.comment) +
                      (!index.invisible ? ""
                       : is_mariadb()   ? " IGNORED"
                                        : " /*!80000 INVISIBLE */"));
    if (schema.period && !schema.columns[schema.period->end].is_hidden())
      lines.push_back(fmt::format("PERIOD FOR SYSTEM_TIME ({}, {})",
                                  quote_identifier(schema.columns[schema.period->start].name),
                                  quote_identifier(schema.columns[schema.period->end].name)));
    for (const ForeignKey& key : schema.foreign_keys) lines.push_back(describe_foreign_key(key, schema));
    for (const sql::CheckDefinition& check : schema.checks) lines.push_back(describe_check(check));
    return fmt::format("CREATE {}TABLE {} (\n  {}\n) ENGINE={}{}", schema.temporary ? "TEMPORARY " : "",
                       quote_identifier(schema.name.name), join(lines, ",\n  "), name_of(schema.engine),
                       options(table));
  }

  std::string database(const std::string& name, bool is_conditional) const {
    const Collation collation = context_.database(name).collation;
    return fmt::format("CREATE DATABASE {}{} /*!40100 DEFAULT CHARACTER SET {}{} */{}",
                       is_conditional ? "/*!32312 IF NOT EXISTS*/ " : "", quote_identifier(name),
                       dictionary_.name(charset_of(collation)), collate(" COLLATE ", collation),
                       dictionary_.is(Dictionary::Style::mysql_8) ? " /*!80016 DEFAULT ENCRYPTION='N' */" : "");
  }

  std::string routine(const Routine& routine, bool is_function) const {
    constexpr std::array<const char*, 4> accesses{"", "    NO SQL\n", "    READS SQL DATA\n",
                                                  "    MODIFIES SQL DATA\n"};
    std::string text =
        fmt::format("CREATE {} {} {}({})", definer(routine.definer), is_function ? "FUNCTION" : "PROCEDURE",
                    quote_identifier(routine.name.name), routine.parameters);
    if (is_function) text += " RETURNS " + dictionary_.column_type(routine.result);
    if (is_function && routine.result.has_collation() && routine.result.charset() != Charset::binary)
      text += " CHARSET " + dictionary_.name(routine.result.charset()) +
              (is_mariadb() ? collate(" COLLATE ", routine.result.rules.collation) : "");
    text += fmt::format("\n{}{}{}", accesses[static_cast<std::size_t>(routine.access)],
                        routine.is_deterministic ? "    DETERMINISTIC\n" : "",
                        routine.runs_as_invoker ? "    SQL SECURITY INVOKER\n" : "");
    return text + comment_clause("    COMMENT ", routine.comment) + (routine.comment.empty() ? "" : "\n") +
           std::string(routine.body->text);
  }

  static std::string trigger(const Trigger& trigger, const TableSchema& table) {
    constexpr std::array<const char*, 3> operations{"INSERT", "UPDATE", "DELETE"};
    return fmt::format("CREATE {} TRIGGER {} {} {} ON {} FOR EACH ROW {}", definer(trigger.routine->definer),
                       quote_identifier(trigger.routine->name.name),
                       trigger.timing == sql::TriggerTiming::before ? "BEFORE" : "AFTER",
                       operations[static_cast<std::size_t>(trigger.operation)], quote_identifier(table.name.name),
                       trigger.routine->body->text);
  }

  static std::string event(const ScheduledEvent& event) {
    const auto moment = [&event](Microseconds utc) { return quote_string(local_time(utc, event.zone).to_string()); };
    const std::string schedule =
        event.every_months + event.every_span == 0
            ? "AT " + moment(event.starts)
            : fmt::format(
                  "EVERY {} {} STARTS {}{}",
                  parse_integer(event.interval_value) ? event.interval_value : quote_string(event.interval_value),
                  event.interval_field, moment(event.starts), event.ends ? " ENDS " + moment(*event.ends) : "");
    constexpr std::array<const char*, 3> states{"ENABLE", "DISABLE", "DISABLE ON SLAVE"};
    return fmt::format("CREATE {} EVENT {} ON SCHEDULE {} ON COMPLETION {}PRESERVE {}{} DO {}",
                       definer(event.routine->definer), quote_identifier(event.routine->name.name), schedule,
                       event.preserves ? "" : "NOT ", states[static_cast<std::size_t>(event.status)],
                       comment_clause(" COMMENT ", event.routine->comment), event.routine->body->text);
  }

  static std::string view(const View& view) {
    return fmt::format("CREATE ALGORITHM={} {} SQL SECURITY {} VIEW {} AS {}{}",
                       view.definition.materialized ? "TEMPTABLE" : "UNDEFINED", definer(view.definer),
                       view.definition.runs_as_invoker == true ? "INVOKER" : "DEFINER",
                       quote_identifier(view.name.name), view.definition.query_text,
                       view.definition.check_option ? " WITH CASCADED CHECK OPTION" : "");
  }

  static std::string sequence(const Table& table) {
    const SequenceRow row = SequenceRow::of(table);
    return fmt::format("CREATE SEQUENCE {} start with {} minvalue {} maxvalue {} increment by {} {} {} ENGINE={}",
                       quote_identifier(table.schema().name.name), row.start, row.minimum, row.maximum, row.increment,
                       row.cache == 0 ? "nocache" : fmt::format("cache {}", row.cache),
                       row.cycles ? "cycle" : "nocycle", name_of(table.schema().engine));
  }

  /// With the columns that say under which settings it was made.
  ResultSet program_row(Fields fields, const Routine& routine) const {
    fields.insert(fields.begin() + 1, {"sql_mode", mode_text(routine.mode, context_.server.policy)});
    fields.insert(fields.end(),
                  {{"character_set_client", dictionary_.name(charset_of(routine.connection_collation))},
                   {"collation_connection", dictionary_.name(routine.connection_collation)},
                   {"Database Collation", dictionary_.name(context_.database(routine.name.database).collation)}});
    return one_row(fields);
  }

 private:
  bool is_mariadb() const { return dictionary_.is(Dictionary::Style::mariadb); }
  static std::string definer(const AccountName& account) {
    return fmt::format("DEFINER={}@{}", quote_identifier(account.user), quote_identifier(account.host));
  }

  /// MySQL leaves out a collation that is its character set's default, but for that of utf8mb4.
  std::string collate(std::string_view words, Collation collation) const {
    const bool is_default =
        collation == context_.settings().default_collation_of(charset_of(collation)) && !is_unicode_9(collation);
    return is_default && !is_mariadb() ? "" : std::string(words) + dictionary_.name(collation);
  }

  std::string column(const Column& column, const TableSchema& table) const {
    if (column.role != ColumnRole::none) return describe_column(column, table.collation);
    std::string text = quote_identifier(column.name) + ' ' + dictionary_.column_type(column.type);
    const Collation collation = column.type.rules.collation;
    if (column.type.has_collation() && collation != Collation::binary && collation != table.collation)
      text += " CHARACTER SET " + dictionary_.name(charset_of(collation)) +
              (dictionary_.is(Dictionary::Style::mysql_5) ? collate(" COLLATE ", collation)
                                                          : " COLLATE " + dictionary_.name(collation));
    if (column.generated)
      text += fmt::format(" GENERATED ALWAYS AS ({}) {}", column.generated->text.view,
                          column.stored ? "STORED" : "VIRTUAL");
    text += !column.nullable ? " NOT NULL" : column.type.kind == Type::Kind::timestamp ? " NULL" : "";
    const std::optional<std::string> value = dictionary_.default_clause(column, context_.settings().zone());
    const bool hides_null =
        column.generated || (!is_mariadb() && column.type.kind == Type::Kind::long_text && !column.type.is_spatial());
    if (value && (value != "NULL" || !hides_null)) text += " DEFAULT " + *value;
    if (column.on_update_now) text += " ON UPDATE " + dictionary_.current_timestamp(column.type);
    if (column.auto_increment) text += " AUTO_INCREMENT";
    if (column.srid) text += fmt::format(" /*!80003 SRID {} */", *column.srid);
    if (column.is_unversioned) text += " WITHOUT SYSTEM VERSIONING";
    if (column.invisible) text += is_mariadb() ? " INVISIBLE" : " /*!80023 INVISIBLE */";
    return text + comment_clause(" COMMENT ", column.comment) +
           (column.must_be_json ? fmt::format(" CHECK (json_valid({}))", quote_identifier(column.name)) : "");
  }

  std::string options(const Table& table) const {
    const TableSchema& schema = table.schema();
    std::string text = schema.auto_column() && table.next_auto_value() > 1
                           ? fmt::format(" AUTO_INCREMENT={}", table.next_auto_value())
                           : "";
    text +=
        " DEFAULT CHARSET=" + dictionary_.name(charset_of(schema.collation)) + collate(" COLLATE=", schema.collation);
    if (!schema.named_row_format.empty()) text += " ROW_FORMAT=" + upper(schema.named_row_format);
    text += comment_clause(" COMMENT=", schema.comment) + (schema.period ? " WITH SYSTEM VERSIONING" : "");
    if (!schema.partitioning) return text;
    std::vector<std::string> partitions;
    for (const Partition& partition : schema.partitioning->partitions)
      partitions.push_back(
          fmt::format("{} ENGINE = {}", describe_partition(*schema.partitioning, partition), name_of(schema.engine)));
    return fmt::format("{}\n {}\n({})", text, describe_method(*schema.partitioning), join(partitions, ",\n "));
  }

  const Context& context_;
  Dictionary dictionary_;
};

ResultSet show_relation(const Context& context, const sql::Show& show, const ObjectName& name) {
  using enum sql::Show::Subject;
  const Table* table = context.find_table(name);
  if (const auto* view = context.store().catalog().find(&Database::views, name.database, name.name);
      view != nullptr && table == nullptr && show.subject != create_sequence) {
    const Dictionary dictionary(context.server.policy);
    const Collation collation = context.settings().connection_collation();
    return one_row({{"View", name.name},
                    {"Create View", CreateWriter::view(**view)},
                    {"character_set_client", dictionary.name(charset_of(collation))},
                    {"collation_connection", dictionary.name(collation)}});
  }
  if (table == nullptr) table = &context.open_table(name, TableHold::reading);  // for its error
  if (show.subject == create_view) fail(ErrorCode::wrong_object, "'{}' is not VIEW", name.qualified());
  return one_row(
      {{"Table", name.name},
       {"Create Table", show.subject == create_sequence ? CreateWriter::sequence(find_sequence(context, name))
                                                        : CreateWriter(context).table(*table)}});
}

ResultSet show_trigger(const Context& context, const ObjectName& name) {
  const Table* table = table_with_trigger(context, name);
  if (table == nullptr) fail(ErrorCode::no_such_trigger, "Trigger does not exist");
  const Trigger& trigger = *std::ranges::find_if(
      table->schema().triggers, [&name](const Trigger& one) { return same_word(one.routine->name.name, name.name); });
  return CreateWriter(context).program_row(
      {{"Trigger", trigger.routine->name.name},
       {"SQL Original Statement", CreateWriter::trigger(trigger, table->schema())}},
      *trigger.routine);
}

}  // namespace

ResultSet show_create(const Context& context, const sql::Show& show) {
  using enum sql::Show::Subject;
  const CreateWriter writer(context);
  const ObjectName name = context.resolve(show.name);
  const Catalog& catalog = context.store().catalog();
  if (show.subject == create_database)
    return one_row({{"Database", name.database}, {"Create Database", writer.database(name.database, show.is_full)}});
  if (show.subject == create_trigger) return show_trigger(context, name);
  if (show.subject == create_event) {
    const ScheduledEvent* event = catalog.find(&Database::events, name.database, lower(name.name));
    if (event == nullptr) fail(ErrorCode::no_such_event, "Unknown event '{}'", name.name);
    return writer.program_row({{"Event", event->routine->name.name},
                               {"time_zone", event->zone.name()},
                               {"Create Event", CreateWriter::event(*event)}},
                              *event->routine);
  }
  if (show.subject != create_function && show.subject != create_procedure) return show_relation(context, show, name);
  const bool is_function = show.subject == create_function;
  const RoutinePtr* routine =
      catalog.find(is_function ? &Database::functions : &Database::procedures, name.database, lower(name.name));
  if (routine == nullptr)
    fail(ErrorCode::does_not_exist, "{} {} does not exist", is_function ? "FUNCTION" : "PROCEDURE", name.name);
  return writer.program_row(
      {{is_function ? "Function" : "Procedure", (*routine)->name.name},
       {is_function ? "Create Function" : "Create Procedure", writer.routine(**routine, is_function)}},
      **routine);
}

}  // namespace replsim
