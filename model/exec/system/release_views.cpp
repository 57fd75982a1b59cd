// The system views that say what a release has: its engines, character sets, plugins and variables.
#include "model/exec/system/dictionary.hpp"
#include "model/exec/system/show.hpp"
#include "model/exec/system/system_view.hpp"
#include "model/exec/variables.hpp"

namespace replsim {
namespace {

std::span<const Inventory::Entry> listed(const Context& context, Inventory::Section section) {
  return context.server.policy.inventory().entries(section);
}

std::vector<Fields> engine_rows(Context& context) {
  std::vector<Fields> rows;
  for (const std::string_view name : {"InnoDB", "MyISAM", "MEMORY", "BLACKHOLE", "Aria", "CSV"}) {
    if (context.server.policy.inventory().find(Inventory::Section::plugins, name) == nullptr) continue;
    const char* is_transactional = yes_or_no(name == "InnoDB");
    rows.push_back({{"engine", name},
                    {"support", context.server.globals.text("default_storage_engine") == name ? "DEFAULT" : "YES"},
                    {"comment", ""},
                    {"transactions", is_transactional},
                    {"xa", is_transactional},
                    {"savepoints", is_transactional}});
  }
  return rows;
}

std::vector<Fields> collation_rows(Context& context) {
  std::vector<Fields> rows;
  for (const Inventory::Entry& entry : listed(context, Inventory::Section::collations)) {
    const std::optional<Collation> known = find_collation(entry.name);
    rows.push_back({{"collation_name", entry.name},
                    {"character_set_name", entry.kind},
                    {"id", known ? Cell(id_of(*known)) : Cell()},
                    {"is_default", entry.detail},
                    {"is_compiled", "Yes"}});
  }
  return rows;
}

std::vector<Fields> character_set_rows(Context& context) {
  std::vector<Fields> rows;
  for (const Inventory::Entry& entry : listed(context, Inventory::Section::collations)) {
    const std::optional<Collation> known = find_collation(entry.name);
    if (!entry.detail.empty())
      rows.push_back({{"character_set_name", entry.kind},
                      {"default_collate_name", entry.name},
                      {"maxlen", known ? Cell(max_bytes_per_character(charset_of(*known))) : Cell()}});
  }
  return rows;
}

std::vector<Fields> plugin_rows(Context& context) {
  std::vector<Fields> rows;
  for (const Inventory::Entry& entry : listed(context, Inventory::Section::plugins))
    rows.push_back({{"plugin_name", entry.name}, {"plugin_status", entry.detail}, {"plugin_type", entry.kind}});
  return rows;
}

template <sql::VariableScope Scope>
std::vector<Fields> variable_rows(Context& context) {
  const ResultSet shown = show_rows(context, {.subject = sql::Show::Subject::variables, .scope = Scope});
  std::vector<Fields> rows;
  rows.reserve(shown.rows.size());
  for (const Row& row : shown.rows) rows.push_back({{"variable_name", row[0]}, {"variable_value", row[1]}});
  return rows;
}

/// The model has no tablespace and keeps no histogram.
std::vector<Fields> no_rows(Context& /*context*/) { return {}; }

constexpr auto views_of_release = std::to_array<SystemView>({
    {"information_schema.engines", "engine support comment transactions xa savepoints", engine_rows},
    {"information_schema.collations", "collation_name character_set_name #id is_default is_compiled", collation_rows},
    {"information_schema.character_sets", "character_set_name default_collate_name #maxlen", character_set_rows},
    {"information_schema.plugins", "plugin_name plugin_status plugin_type", plugin_rows},
    {"information_schema.global_variables", "variable_name variable_value", variable_rows<sql::VariableScope::global>},
    {"performance_schema.global_variables", "variable_name variable_value", variable_rows<sql::VariableScope::global>},
    {"information_schema.session_variables", "variable_name variable_value",
     variable_rows<sql::VariableScope::unspecified>},
    {"performance_schema.session_variables", "variable_name variable_value",
     variable_rows<sql::VariableScope::unspecified>},
    {"information_schema.column_statistics", "schema_name table_name column_name histogram", no_rows},
    {"information_schema.files",
     "file_name file_type tablespace_name table_schema table_name logfile_group_name engine #total_extents "
     "#extent_size #initial_size extra",
     no_rows},
});

}  // namespace

std::span<const SystemView> release_views() { return views_of_release; }

}  // namespace replsim
