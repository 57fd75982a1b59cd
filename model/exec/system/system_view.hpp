#pragma once

#include "model/exec/query/plan.hpp"
#include "model/exec/system/fields.hpp"

/// The tables of information_schema, performance_schema and mysql that are read-only views of the model. A release's
/// inventory says which columns each has there.
namespace replsim {

struct SystemView {
  std::string_view name;  // with its database, in lower case
  /// The columns that the model knows. A # marks a number, and an @ a moment.
  std::string_view columns;
  /// Null where the host has them.
  std::vector<Fields> (*rows)(Context&) = nullptr;
};

/// Null if it is no such view, or the release lacks it.
const SystemView* find_system_view(const ObjectName& name, const Policy& policy);
std::vector<Fields> rows_of(const SystemView& view, Context& context);
QueryPlanPtr plan_of(const SystemView& view, const Context& context);

/// The release's columns of a system table, in order and in lower case. None if it lacks the table.
std::vector<std::string_view> system_columns(std::string_view table, const Policy& policy);
/// In capitals.
std::vector<std::string> unmodelled_columns(const SystemView& view, const Policy& policy);
/// Tells the user that those are shown as NULL.
void note_unmodelled_columns(const Context& context, std::span<const std::string> columns);

/// In table_views.cpp.
std::span<const SystemView> table_views();
/// In program_views.cpp.
std::span<const SystemView> program_views();
/// In release_views.cpp.
std::span<const SystemView> release_views();

/// What DESCRIBE shows of a table or view.
std::vector<Fields> column_rows(Context& context, const ObjectName& name, bool has_bare_defaults);
std::vector<Fields> index_rows(const TableSchema& table);

}  // namespace replsim
