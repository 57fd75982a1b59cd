#include "model/exec/ddl/implied_columns.hpp"

#include <algorithm>

#include "model/exec/functions/function.hpp"
#include "model/exec/query/binder.hpp"

namespace replsim {
namespace {

constexpr std::string_view generated_key_name = "my_row_id";

bool is_period_column(const Column& column) {
  return column.role == ColumnRole::row_start || column.role == ColumnRole::row_end;
}

Type key_expression_type(Context& context, const TableSchema& table, const sql::StoredExpr& expression) {
  if (expression.expression.as<sql::ColumnRef>() != nullptr)
    fail(ErrorCode::functional_key_on_column,
         "Functional index on a column is not allowed. Consider using a regular index instead.");
  if (!is_pure(expression))
    fail(ErrorCode::functional_key_function, "The expression of a functional index contains a disallowed function.");
  Type type = bind_stored(context, expression, std::make_shared<const TableSchema>(table)).type;
  if (type.kind == Type::Kind::json || type.is_spatial())
    fail(ErrorCode::functional_key_on_json,
         "Cannot create a functional index on a function that returns a JSON or GEOMETRY value.");
  // The model's lengths of computed text are bounds, where a server's are exact.
  if (type.kind == Type::Kind::long_text &&
      std::ranges::count(expression.mentions->functions, "json_unquote", &ObjectName::name) == 0 &&
      expression.text.view.find("->>") == std::string_view::npos)
    not_modelled("a functional index on text whose length is not known", expression.text.view, "CAST it to CHAR(n)");
  if (type.kind == Type::Kind::long_text)
    fail(ErrorCode::functional_key_on_text,
         "Cannot create a functional index on an expression that returns a BLOB or TEXT. Please consider using CAST.");
  if (type.kind == Type::Kind::integer) type.bytes = sizeof(std::int64_t);
  if (type.has_collation()) type.rules.derivation = Derivation::column;
  return type;
}

void add_key_expressions(Context& context, Draft& draft) {
  for (Draft::Key& key : draft.keys) {
    std::vector<sql::KeyPart>& parts = key.definition.parts;
    for (std::size_t at = 0; at < parts.size(); ++at) {
      if (!parts[at].expression) continue;
      if (key.definition.kind == KeyKind::primary)
        fail(ErrorCode::functional_primary_key, "The primary key cannot be a functional index");
      parts[at].column = fmt::format("!hidden!{}!{}!0", key.definition.name, at);
      draft.add_column({.name = parts[at].column,
                        .type = key_expression_type(context, draft.table, *parts[at].expression),
                        .invisible = true,
                        .default_value = Value{},
                        .generated = parts[at].expression,
                        .role = ColumnRole::key_expression},
                       draft.table.columns.size());
    }
  }
}

std::size_t period_column(Draft& draft, ColumnRole role) {
  std::vector<Column>& columns = draft.table.columns;
  const auto at = static_cast<std::size_t>(std::ranges::find(columns, role, &Column::role) - columns.begin());
  const Type type = Type::temporal(Type::Kind::timestamp, max_fraction_digits);
  if (at == columns.size())
    draft.add_column({.name = role == ColumnRole::row_start ? "row_start" : "row_end",
                      .type = type,
                      .invisible = true,
                      .role = role},
                     at);
  Column& column = columns[at];
  if (column.type != type) not_modelled("system versioning by anything but TIMESTAMP(6)");
  column.nullable = column.on_update_now = false;
  column.default_expression = nullptr;
  column.default_value = end_of_current_rows();
  return at;
}

void settle_period(Draft& draft) {
  TableSchema& table = draft.table;
  table.period.reset();
  if (!draft.is_versioned) {
    std::erase_if(table.columns, [](const Column& column) { return is_period_column(column) && column.is_hidden(); });
    if (std::ranges::any_of(table.columns, is_period_column))
      not_modelled("ROW START or ROW END in a table without system versioning");
    for (Column& column : table.columns) column.is_unversioned = false;
    return;
  }
  if (table.temporary || !draft.foreign_keys.empty())
    not_modelled("system versioning on a temporary table, or with foreign keys");
  std::stable_partition(table.columns.begin(), table.columns.end(), std::not_fn(&Column::is_hidden));
  table.period = {period_column(draft, ColumnRole::row_start), period_column(draft, ColumnRole::row_end)};
  const std::string& end = table.columns[table.period->end].name;
  for (Draft::Key& key : draft.keys) {
    std::vector<sql::KeyPart>& parts = key.definition.parts;
    if (key.definition.kind <= KeyKind::unique && std::ranges::count(parts, end, &sql::KeyPart::column) == 0)
      parts.push_back({end});
  }
}

}  // namespace

void add_generated_key(Context& context, Draft& draft) {
  TableSchema& table = draft.table;
  const auto is_primary = [](const Draft::Key& key) { return key.definition.kind == KeyKind::primary; };
  if (!context.settings().is_on(Variable::generate_primary_key) || !table.is_transactional() ||
      std::ranges::any_of(draft.keys, is_primary))
    return;
  if (table.find_column(generated_key_name))
    fail(ErrorCode::generated_key_name_taken,
         "Failed to generate invisible primary key. Column 'my_row_id' already exists.");
  if (table.auto_column())
    fail(ErrorCode::generated_key_with_counter,
         "Failed to generate invisible primary key. Auto-increment column already exists.");
  const std::string name(generated_key_name);
  draft.add_column(
      {.name = name, .type = Type::integer(true, 20), .nullable = false, .auto_increment = true, .invisible = true}, 0);
  draft.keys.push_back({{KeyKind::primary, {}, {{name}}}});
}

bool has_added_key(const TableSchema& table, const sql::CreateTable& create) {
  return table.has_generated_key() && !create.like &&
         std::ranges::count(create.columns, generated_key_name, &sql::ColumnDefinition::name) == 0;
}

void check_generated_key_change(const Context& context, const TableSchema& before, const sql::AlterTable& alter) {
  if (!context.settings().is_on(Variable::generate_primary_key) || !before.has_generated_key()) return;
  bool drops_column = false;
  bool drops_key = false;
  for (const sql::Alteration& alteration : alter.alterations) {
    const auto* placed = std::get_if<sql::PlaceColumn>(&alteration);
    if (placed != nullptr && same_word(placed->replaces, generated_key_name))
      fail(ErrorCode::generated_key_altered,
           "Altering generated invisible primary key column 'my_row_id' is not allowed.");
    const auto* drop = std::get_if<sql::DropPart>(&alteration);
    drops_column |=
        drop != nullptr && drop->part == sql::TablePart::column && same_word(drop->name, generated_key_name);
    drops_key |= drop != nullptr && drop->part != sql::TablePart::column && same_word(drop->name, "PRIMARY");
  }
  if ((drops_column || drops_key) &&
      std::ranges::count(alter.added.keys, KeyKind::primary, &sql::KeyDefinition::kind) == 0)
    fail(ErrorCode::not_supported_yet,
         "A generated invisible primary key cannot be dropped without adding a new primary key");
  if (drops_key && !drops_column)
    fail(ErrorCode::generated_key_column_kept,
         "Please drop primary key column to be able to drop generated invisible primary key.");
}

bool asks_for_versioning(const sql::CreateTable& create) {
  const bool by_column = std::ranges::count(create.columns, true, &sql::ColumnDefinition::is_versioned) > 0;
  if (by_column && !create.options.is_versioned) not_modelled("WITH SYSTEM VERSIONING on columns alone");
  return create.options.is_versioned.value_or(false);
}

void settle_implied_columns(Context& context, Draft& draft) {
  settle_period(draft);
  add_key_expressions(context, draft);
}

}  // namespace replsim
