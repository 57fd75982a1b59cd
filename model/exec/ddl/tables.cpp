#include "model/exec/ddl/tables.hpp"

#include "model/base/text.hpp"
#include "model/exec/ddl/derived_columns.hpp"
#include "model/exec/ddl/implied_columns.hpp"
#include "model/exec/ddl/storage_limits.hpp"
#include "model/exec/ddl/table_draft.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/exec/transaction.hpp"
#include "model/exec/xa.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

Draft draft_like(Context& context, const ObjectName& original, const ObjectName& name) {
  Draft draft = Draft::of(context.open_table(original, TableHold::reading).schema());
  draft.foreign_keys.clear();
  draft.table.triggers.clear();
  draft.table.name = name;
  sql::Constraints checks{.checks = std::exchange(draft.table.checks, {})};
  for (sql::CheckDefinition& check : checks.checks) check.name.clear();
  draft.add(checks, context);
  if (draft.table.is_sequence) not_modelled("a table LIKE a sequence");
  return draft;
}

/// Declared columns come first, but one that the query also gives stands in the query's order.
void add_query_columns(Draft& draft, std::vector<Column> selected) {
  std::vector<Column>& columns = draft.table.columns;
  std::size_t declared = columns.size();
  for (Column& column : selected) {
    if (const auto at = draft.table.find_column(column.name); at && *at < declared) {
      column = columns[*at];
      columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(*at));
      --declared;
    }
    draft.add_column(std::move(column), columns.size());
  }
}

void check_not_declared_null(const sql::KeyDefinition& key, std::span<const sql::ColumnDefinition> columns) {
  for (const sql::ColumnDefinition& column : columns) {
    const bool in_key = std::ranges::any_of(
        key.parts, [&column](const sql::KeyPart& part) { return same_word(part.column, column.name); });
    if (in_key && column.nullable == true)
      fail(ErrorCode::nullable_primary_key, "All parts of a PRIMARY KEY must be NOT NULL");
  }
}

Draft draft_declared(Context& context, const sql::CreateTable& create, const ObjectName& name, const QueryPlan* query) {
  Draft draft{
      {.name = name,
       .engine = engine_for(create, context.settings()),
       .collation = resolve_collation(context, create.options.text, context.database(name.database).collation)}};
  for (const sql::ColumnDefinition& column : create.columns)
    draft.add_column(define_column(context, column, draft.table), draft.table.columns.size());
  for (const sql::KeyDefinition& key : create.constraints.keys) {
    if (key.kind == KeyKind::primary) check_not_declared_null(key, create.columns);
  }
  if (query != nullptr) add_query_columns(draft, derive_columns(*query, context));
  draft.add(create.constraints, context);
  draft.table.comment = create.options.comment.value_or("");
  draft.is_versioned = asks_for_versioning(create);
  add_generated_key(context, draft);
  return draft;
}

bool exists(const Context& context, const ObjectName& name, bool temporary) {
  if (temporary) return context.session.temporary_tables.contains(context.session.temporary_name(name));
  const Database& database = context.database(name.database);
  return database.tables.contains(name.name) || database.views.contains(name.name);
}

/// A table that has a foreign key to this one, other than those listed.
const TableSchema* referencing_table(const Context& context, const ObjectName& parent,
                                     std::span<const ObjectName> excepted) {
  if (!context.settings().is_on(Variable::foreign_key_checks)) return nullptr;
  for (const Reference& reference : context.store().references_to(parent)) {
    const TableSchema& child = context.store().table(reference.child).schema();
    if (std::ranges::find(excepted, child.name) == excepted.end()) return &child;
  }
  return nullptr;
}

/// Takes the parents that must stay out of both lists, and gives the error. Where DROP is not atomic, the tables go one
/// by one, so only a child that is named earlier is out of the way.
std::optional<Condition> spare_referenced_tables(const Context& context, std::vector<ObjectName>& names,
                                                 std::vector<TableId>& doomed) {
  const bool is_atomic = context.server.policy.is_on(Rule::drop_is_atomic);
  std::optional<Condition> error;
  for (std::size_t at = 0; at < names.size();) {
    const Table* table = context.find_table(names[at]);
    const TableSchema* child =
        table == nullptr
            ? nullptr
            : referencing_table(context, names[at], std::span(names).first(is_atomic ? names.size() : at + 1));
    if (child == nullptr) {
      ++at;
      continue;
    }
    error = {ErrorCode::table_is_referenced,
             fmt::format("Cannot drop table '{}' referenced by a foreign key constraint on table '{}'.", names[at].name,
                         child->name.name)};
    if (is_atomic) break;
    std::erase(doomed, table->id());
    names.erase(names.begin() + static_cast<std::ptrdiff_t>(at));
  }
  return error;
}

void forget_name(Context& context, const TableSchema& schema) {
  if (schema.temporary) {
    context.session.temporary_tables.erase(context.session.temporary_name(schema.name));
    return;
  }
  Catalog& catalog = context.store().edit_catalog();
  catalog.databases.at(schema.name.database).tables.erase(schema.name.name);
  catalog.dropped[schema.name] = context.cause();
}

void register_name(Context& context, const Table& table) {
  context.store().index_constraints(table);
  const ObjectName& name = table.schema().name;
  if (table.schema().temporary) {
    context.session.temporary_tables[context.session.temporary_name(name)] = table.id();
  } else {
    context.store().edit_catalog().databases.at(name.database).tables[name.name] = table.id();
  }
}

void rename_view(Context& context, const ObjectName& from, const ObjectName& to) {
  if (from.database != to.database) not_modelled("moving a view to another database");
  check_name_free(context, to);
  auto& views = context.store().edit_catalog().databases.at(from.database).views;
  View view = *views.extract(from.name).mapped();
  view.name = to;
  views[to.name] = std::make_shared<const View>(std::move(view));
}

/// Generated names, such as t_ibfk_1, follow the table's.
void follow_table_name(std::string& constraint, const std::string& from, const std::string& to) {
  if (constraint.starts_with(from + "_ibfk_") || constraint.starts_with(from + "_chk_"))
    constraint.replace(0, from.size(), to);
}

/// Some releases count even the drop of a temporary table that is not there as past undoing.
bool marks_unsafe_rollback(const ddl::TablesDropped& dropped, const Policy& policy) {
  return (dropped.temporary_only && policy.is_on(Rule::rollback_logged_by_format)) ||
         std::ranges::any_of(dropped.temporary, [&policy](const ddl::TablesDropped::Temporary& table) {
           return table.id != 0 || policy.is_on(Rule::drop_temporary_always_logged);
         });
}

}  // namespace

std::optional<Engine> available_engine(std::string_view name, const Settings& settings) {
  if (name.empty()) return std::nullopt;
  const Engine engine = engine_named(name);
  if (engine != Engine::aria || settings.inventory().find(Inventory::Section::plugins, name_of(engine)) != nullptr)
    return engine;
  if (settings.mode().has(Mode::no_engine_substitution))
    fail(ErrorCode::unknown_engine, "Unknown storage engine '{}'", name);
  return std::nullopt;
}

Engine engine_for(const sql::CreateTable& create, const Settings& settings) {
  if (const std::optional<Engine> named = available_engine(create.options.engine, settings)) return *named;
  const bool has_own_default =
      create.temporary && settings.number(Variable::default_tmp_storage_engine) != Settings::unset;
  return settings.as<Engine>(has_own_default ? Variable::default_tmp_storage_engine : Variable::default_storage_engine);
}

void check_name_free(const Context& context, const ObjectName& name) {
  if (exists(context, name, false)) fail(ErrorCode::table_exists, "Table '{}' already exists", name.name);
}

void rewrite_table(Context& context, Table& table, const SchemaPtr& schema, std::span<const Row> rows) {
  const std::uint64_t counter = table.next_auto_value();
  const std::uint64_t lost = table.highest_lost_auto_value();
  context.store().rebuild(table, schema, context.cause());
  table.start_auto_values_at(lost + 1);
  table.set_next_auto_value(counter);
  for (const Row& row : rows) context.store().write(context.transaction, table, {}, {{}, row, context.cause()});
}

Table* create_table(Context& context, const sql::CreateTable& create, const QueryPlan* query) {
  const ObjectName name = context.resolve(create.name);
  context.database(name.database);
  const bool replaces = create.replaces || (context.forgives_definitions() && !create.if_not_exists);
  if (const Table* old = create.temporary ? context.find_table(name) : context.store().find_table(name);
      replaces && old != nullptr && old->schema().temporary == create.temporary) {
    if (std::ranges::count(context.session.running.statement.open_tables, old->id()) > 0)
      fail(ErrorCode::update_table_used, "Table '{}' is both replaced and read", name.name);
    if (!context.hold_table(*old, TableHold::exclusive)) return nullptr;
    remove_table(context, old->id());
  }
  if (exists(context, name, create.temporary)) {
    if (!create.if_not_exists) fail(ErrorCode::table_exists, "Table '{}' already exists", name.name);
    context.diagnostics().warn(ErrorCode::table_exists, fmt::format("Table '{}' already exists", name.name));
    return nullptr;
  }
  if (!create.temporary && !context.session.locked_tables.empty())
    fail(ErrorCode::table_not_locked, "Table '{}' was not locked with LOCK TABLES", name.name);
  Draft draft = create.like ? draft_like(context, context.resolve(*create.like), name)
                            : draft_declared(context, create, name, query);
  if (context.is_blocked()) return nullptr;
  draft.table.temporary = create.temporary;
  if (create.temporary) check_xa_allows_temporary_tables(context.session);
  if (!create.like) choose_row_format(context, create.options, false, draft.table);
  draft.partitioning = create.options.partitioning;
  const SchemaPtr schema = finish_draft(context, std::move(draft));
  check_required_primary_key(context, *schema);
  Table& table = context.store().add_table(schema);
  table.start_auto_values_at(std::max<std::uint64_t>(create.options.auto_increment.value_or(1), 1));
  register_name(context, table);
  size_memory_table(table, context.settings(), context.server.policy);
  return &table;
}

void remove_table(Context& context, TableId id) {
  forget_name(context, context.store().table(id).schema());
  context.store().remove_table(id);
}

void drop_tables(Context& context, const sql::DropTables& drop) {
  ddl::TablesDropped dropped{.if_exists = drop.if_exists || context.forgives_definitions(),
                             .temporary_only = drop.temporary,
                             .of_sequences = drop.of_sequences};
  std::optional<ObjectName> missing;
  std::vector<TableId> doomed;
  for (const ObjectName& given : drop.names) {
    const ObjectName name = context.resolve(given);
    const Table* table = context.find_table(name);
    const bool is_temporary = table != nullptr && table->schema().temporary;
    if (drop.of_sequences && !dropped.if_exists && (table == nullptr || !table->schema().is_sequence))
      fail(table == nullptr ? ErrorCode::unknown_sequence : ErrorCode::dropped_is_no_sequence, "'{}' is no SEQUENCE",
           name.qualified());
    if (table == nullptr || (drop.temporary && !is_temporary) || (drop.of_sequences && !table->schema().is_sequence)) {
      if (!dropped.if_exists) {
        missing = name;
      } else if (drop.temporary) {
        dropped.temporary.push_back({name, 0, true});
      } else {
        dropped.permanent.push_back(name);
      }
      continue;
    }
    if (std::ranges::count(doomed, table->id()) > 0)
      fail(ErrorCode::duplicate_alias, "Not unique table/alias: '{}'", name.name);
    doomed.push_back(context.open_table(name, TableHold::exclusive).id());
    if (context.is_blocked()) return;
    if (is_temporary) {
      dropped.temporary.push_back({name, table->id(), table->schema().is_transactional()});
    } else {
      dropped.permanent.push_back(name);
    }
  }
  const bool is_atomic = context.server.policy.is_on(Rule::drop_is_atomic);
  const std::optional<Condition> referenced = spare_referenced_tables(context, dropped.permanent, doomed);
  if (!is_atomic || (!missing && !referenced)) {
    for (const TableId id : doomed) remove_table(context, id);
    if (marks_unsafe_rollback(dropped, context.server.policy))
      mark_unsafe_rollback(context.session, UnsafeRollbackFlag::dropped_temporary);
    context.log.notify(dropped);
  }
  if (referenced) throw SqlError(*referenced);
  if (missing) fail(ErrorCode::unknown_table, "Unknown table '{}'", missing->qualified());
}

void rename_table(Context& context, TableId id, const ObjectName& to) {
  Table& table = context.store().table(id);
  const ObjectName from = table.schema().name;
  if (exists(context, to, table.schema().temporary))
    fail(ErrorCode::table_exists, "Table '{}' already exists", to.name);
  if (from.database != to.database && !table.schema().triggers.empty())
    not_modelled("moving a table with triggers to another database");
  forget_name(context, table.schema());
  edit_schema(table, [&](TableSchema& schema) {
    schema.name = to;
    schema.defined = context.cause();
    for (ForeignKey& key : schema.foreign_keys) follow_table_name(key.name, from.name, to.name);
    for (sql::CheckDefinition& check : schema.checks) follow_table_name(check.name, from.name, to.name);
  });
  register_name(context, table);
  if (table.schema().temporary) return;
  for (const Reference& reference : context.store().references_to(from)) {
    edit_schema(context.store().table(reference.child), [&](TableSchema& schema) {
      for (ForeignKey& key : schema.foreign_keys) key.parent = key.parent == from ? to : key.parent;
    });
    context.store().index_constraints(context.store().table(reference.child));
  }
}

void rename_tables(Context& context, const sql::RenameTables& rename) {
  const auto find = [&context](const ObjectName& name) {
    return context.server.policy.is_on(Rule::rename_takes_temporary_tables) ? context.find_table(name)
                                                                            : context.store().find_table(name);
  };
  for (const auto& pair : rename.pairs) {
    const Table* table = find(context.resolve(pair.first));
    if (table != nullptr && !context.hold_table(*table, TableHold::exclusive)) return;
  }
  for (const auto& [given_from, given_to] : rename.pairs) {
    const ObjectName from = context.resolve(given_from);
    const ObjectName to = context.resolve(given_to);
    const Table* table = find(from);
    if (table == nullptr && rename.if_exists && !exists(context, from, false)) continue;
    if (table == nullptr && context.database(from.database).views.contains(from.name)) {
      rename_view(context, from, to);
      continue;
    }
    if (table == nullptr) fail(ErrorCode::no_such_table, "Table '{}' doesn't exist", from.qualified());
    if (!context.session.locked_tables.empty()) not_modelled("RENAME TABLE under LOCK TABLES");

    rename_table(context, table->id(), to);
  }
}

void truncate_table(Context& context, const sql::Truncate& truncate, const sql::Text& text) {
  Table& table = context.open_table(context.resolve(truncate.name), TableHold::exclusive);
  if (context.is_blocked()) return;
  if (table.schema().is_sequence) not_modelled("TRUNCATE of a sequence");
  if (table.schema().period)
    fail(ErrorCode::versioned_truncate, "System-versioned tables do not support TRUNCATE TABLE");
  const ObjectName& name = table.schema().name;
  if (const TableSchema* child =
          table.schema().temporary ? nullptr : referencing_table(context, name, std::array{name})) {
    if (context.server.policy.is_on(Rule::truncate_deletes_rows))
      not_modelled("a TRUNCATE that deletes the rows of a parent table one by one");
    fail(ErrorCode::truncate_referenced_table, "Cannot truncate a table referenced in a foreign key constraint ({})",
         child->name.qualified());
  }
  context.log.notify(ddl::Truncating{table, text});
  const Table::Rebuilt before = table.rebuilt();
  context.store().rebuild(table, table.shared_schema(), context.cause());
  size_memory_table(table, context.settings(), context.server.policy);
  if (!context.server.policy.is_on(Rule::truncate_ends_snapshots)) table.set_rebuilt(before);
}

}  // namespace replsim
