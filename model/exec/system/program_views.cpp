// The views of information_schema that describe triggers, routines and events.
#include "model/exec/system/dictionary.hpp"
#include "model/exec/system/system_view.hpp"

namespace replsim {
namespace {

/// With what every kind of program shows of where and how it was made.
Fields with_origin(Fields fields, const Routine& routine, const Context& context) {
  const Dictionary dictionary(context.server.policy);
  fields.insert(fields.end(),
                {{"definer", account_text(routine.definer)},
                 {"sql_mode", mode_text(routine.mode, context.server.policy)},
                 {"character_set_client", dictionary.name(charset_of(routine.connection_collation))},
                 {"collation_connection", dictionary.name(routine.connection_collation)},
                 {"database_collation", dictionary.name(context.database(routine.name.database).collation)}});
  return fields;
}

std::vector<Fields> trigger_rows(Context& context) {
  constexpr std::array<const char*, 3> operations{"INSERT", "UPDATE", "DELETE"};
  std::vector<Fields> rows;
  for (const auto& entry : context.store().tables()) {
    const TableSchema& table = entry.second.schema();
    std::map<std::pair<sql::TriggerTiming, RowOperation>, int> counts;
    for (const Trigger& trigger : table.triggers)
      rows.push_back(with_origin({{"trigger_catalog", "def"},
                                  {"trigger_schema", table.name.database},
                                  {"trigger_name", trigger.routine->name.name},
                                  {"event_manipulation", operations[static_cast<std::size_t>(trigger.operation)]},
                                  {"event_object_catalog", "def"},
                                  {"event_object_schema", table.name.database},
                                  {"event_object_table", table.name.name},
                                  {"action_order", ++counts[{trigger.timing, trigger.operation}]},
                                  {"action_statement", trigger.routine->body->text},
                                  {"action_orientation", "ROW"},
                                  {"action_timing", trigger.timing == sql::TriggerTiming::before ? "BEFORE" : "AFTER"},
                                  {"action_reference_old_row", "OLD"},
                                  {"action_reference_new_row", "NEW"}},
                                 *trigger.routine, context));
  }
  return rows;
}

Fields routine_row(const Routine& routine, bool is_function, const Context& context) {
  constexpr std::array<const char*, 4> accesses{"CONTAINS SQL", "NO SQL", "READS SQL DATA", "MODIFIES SQL DATA"};
  const Dictionary dictionary(context.server.policy);
  Fields fields = is_function ? dictionary.type_fields(routine.result) : Fields{{"data_type", ""}};
  fields.insert(fields.end(), {{"specific_name", routine.name.name},
                               {"routine_catalog", "def"},
                               {"routine_schema", routine.name.database},
                               {"routine_name", routine.name.name},
                               {"routine_type", is_function ? "FUNCTION" : "PROCEDURE"},
                               {"dtd_identifier", is_function ? Cell(dictionary.column_type(routine.result)) : Cell()},
                               {"routine_body", "SQL"},
                               {"routine_definition", routine.body->text},
                               {"external_language", dictionary.is(Dictionary::Style::mysql_8) ? Cell("SQL") : Cell()},
                               {"parameter_style", "SQL"},
                               {"is_deterministic", yes_or_no(routine.is_deterministic)},
                               {"sql_data_access", accesses[static_cast<std::size_t>(routine.access)]},
                               {"security_type", routine.runs_as_invoker ? "INVOKER" : "DEFINER"},
                               {"routine_comment", routine.comment}});
  return with_origin(std::move(fields), routine, context);
}

std::vector<Fields> routine_rows(Context& context) {
  std::vector<Fields> rows;
  for (const auto& database : context.store().catalog().databases) {
    for (const auto& entry : database.second.functions) rows.push_back(routine_row(*entry.second, true, context));
    for (const auto& entry : database.second.procedures) rows.push_back(routine_row(*entry.second, false, context));
  }
  return rows;
}

const char* event_status(sql::EventStatus status, const Policy& policy) {
  if (status != sql::EventStatus::replica_side_disabled)
    return status == sql::EventStatus::enabled ? "ENABLED" : "DISABLED";
  const bool has_old_words = policy.inventory().find(Inventory::Section::syntax, "^ SHOW SLAVE STATUS") == nullptr;
  return has_old_words ? "SLAVESIDE_DISABLED" : "REPLICA_SIDE_DISABLED";
}

Fields event_row(const ScheduledEvent& event, const Context& context) {
  const Routine& routine = *event.routine;
  const bool recurs = event.every_months + event.every_span > 0;
  Fields fields{{"event_catalog", "def"},
                {"event_schema", routine.name.database},
                {"event_name", routine.name.name},
                {"time_zone", event.zone.name()},
                {"event_body", "SQL"},
                {"event_definition", routine.body->text},
                {"event_type", recurs ? "RECURRING" : "ONE TIME"},
                {recurs ? "starts" : "execute_at", local_time(event.starts, event.zone)},
                {"ends", event.ends ? local_time(*event.ends, event.zone) : Value{}},
                {"status", event_status(event.status, context.server.policy)},
                {"on_completion", event.preserves ? "PRESERVE" : "NOT PRESERVE"},
                {"event_comment", routine.comment},
                {"originator", event.originator}};
  if (recurs)
    fields.insert(fields.end(), {{"interval_value", event.interval_value}, {"interval_field", event.interval_field}});
  return with_origin(std::move(fields), routine, context);
}

std::vector<Fields> event_rows(Context& context) {
  std::vector<Fields> rows;
  for (const auto& database : context.store().catalog().databases) {
    for (const auto& entry : database.second.events) rows.push_back(event_row(entry.second, context));
  }
  return rows;
}

constexpr auto views_of_programs = std::to_array<SystemView>({
    {"information_schema.triggers",
     "trigger_catalog trigger_schema trigger_name event_manipulation event_object_catalog event_object_schema "
     "event_object_table #action_order action_condition action_statement action_orientation action_timing "
     "action_reference_old_table action_reference_new_table action_reference_old_row action_reference_new_row sql_mode "
     "definer character_set_client collation_connection database_collation",
     trigger_rows},
    {"information_schema.routines",
     "specific_name routine_catalog routine_schema routine_name routine_type data_type #character_maximum_length "
     "#character_octet_length #numeric_precision #numeric_scale #datetime_precision character_set_name collation_name "
     "dtd_identifier routine_body routine_definition external_name external_language parameter_style is_deterministic "
     "sql_data_access sql_path security_type sql_mode routine_comment definer character_set_client "
     "collation_connection database_collation",
     routine_rows},
    {"information_schema.events",
     "event_catalog event_schema event_name definer time_zone event_body event_definition event_type @execute_at "
     "interval_value interval_field sql_mode @starts @ends status on_completion event_comment #originator "
     "character_set_client collation_connection database_collation",
     event_rows},
});

}  // namespace

std::span<const SystemView> program_views() { return views_of_programs; }

}  // namespace replsim
