// The views of information_schema that describe databases and tables.
#include "model/exec/ddl/derived_columns.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/system/dictionary.hpp"
#include "model/exec/system/system_view.hpp"

namespace replsim {
namespace {

using FieldRows = std::vector<Fields>;
using Style = Dictionary::Style;

Fields joined(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Fields table_fields(const ObjectName& name) {
  return {{"table_catalog", "def"}, {"table_schema", name.database}, {"table_name", name.name}};
}

/// The rows that `rows_for` gives for each permanent table.
template <typename RowsFor>
FieldRows for_each_table(const Context& context, RowsFor rows_for) {
  FieldRows rows;
  for (const auto& database : context.store().catalog().databases) {
    for (const auto& entry : database.second.tables)
      std::ranges::move(rows_for(context.store().table(entry.second)), std::back_inserter(rows));
  }
  return rows;
}

/// The server's own tables that the model does not hold, of which only the names are known.
std::vector<ObjectName> absent_system_tables(const Context& context) {
  std::vector<ObjectName> names;
  const Catalog& catalog = context.store().catalog();
  for (const Inventory::Entry& entry : context.server.policy.inventory().entries(Inventory::Section::system_tables)) {
    const std::vector<std::string_view> parts = split(entry.name, '.');
    ObjectName name{std::string(parts[0]), parts[0] == "information_schema" ? upper(parts[1]) : std::string(parts[1])};
    if (context.store().find_table(name) == nullptr &&
        catalog.find(&Database::views, name.database, name.name) == nullptr)
      names.push_back(std::move(name));
  }
  return names;
}

FieldRows schemata(Context& context) {
  const Dictionary dictionary(context.server.policy);
  std::map<std::string, Collation> collations;
  for (const char* name : {"information_schema", "mysql", "performance_schema", "sys"})
    collations[name] = Collation::utf8mb3_general_ci;
  for (const auto& [name, database] : context.store().catalog().databases) collations[name] = database.collation;
  FieldRows rows;
  for (const auto& [name, collation] : collations)
    rows.push_back({{"catalog_name", "def"},
                    {"schema_name", name},
                    {"default_character_set_name", dictionary.name(charset_of(collation))},
                    {"default_collation_name", dictionary.name(collation)},
                    {"default_encryption", "NO"}});
  return rows;
}

std::string row_format_of(const TableSchema& table) {
  constexpr std::array<const char*, 4> innodb{"Redundant", "Compact", "Dynamic", "Compressed"};
  if (table.engine == Engine::innodb) return innodb[static_cast<std::size_t>(table.row_format)];
  if (table.engine == Engine::aria) return "Page";
  const auto varies = [](const Column& column) {
    return column.type.kind == Type::Kind::varying_text || column.type.kind == Type::Kind::long_text;
  };
  return table.engine != Engine::memory && std::ranges::any_of(table.columns, varies) ? "Dynamic" : "Fixed";
}

FieldRows tables(Context& context) {
  const Dictionary dictionary(context.server.policy);
  FieldRows rows = for_each_table(context, [&](const Table& table) {
    const TableSchema& schema = table.schema();
    return FieldRows{
        joined(table_fields(schema.name),
               {{"table_type", schema.is_sequence ? "SEQUENCE"
                               : schema.period    ? "SYSTEM VERSIONED"
                                                  : "BASE TABLE"},
                {"engine", name_of(schema.engine)},
                {"version", 10},
                {"row_format", row_format_of(schema)},
                {"auto_increment", schema.auto_column() ? Cell(table.next_auto_value()) : Cell()},
                {"table_collation", dictionary.name(schema.collation)},
                {"create_options", schema.partitioning               ? "partitioned"
                                   : schema.named_row_format.empty() ? ""
                                                                     : "row_format=" + upper(schema.named_row_format)},
                {"table_comment", schema.comment},
                {"temporary", "N"}})};
  });
  for (const auto& database : context.store().catalog().databases) {
    for (const auto& view : database.second.views)
      rows.push_back(joined(table_fields(view.second->name), {{"table_type", "VIEW"}, {"table_comment", "VIEW"}}));
  }
  for (const ObjectName& name : absent_system_tables(context))
    rows.push_back(joined(table_fields(name),
                          {{"table_type", name.database == "information_schema" ? "SYSTEM VIEW" : "BASE TABLE"}}));
  return rows;
}

const char* column_key(const TableSchema& table, std::size_t column) {
  if (table.has_primary_key() && std::ranges::count(table.indexes.front().parts, column, &IndexPart::column) > 0)
    return "PRI";
  const auto leads = [column](const Index& index) { return index.parts.front().column == column; };
  const auto is_alone = [&leads](const Index& index) {
    return leads(index) && index.is_unique() && index.parts.size() == 1;
  };
  return std::ranges::any_of(table.indexes, is_alone) ? "UNI" : std::ranges::any_of(table.indexes, leads) ? "MUL" : "";
}

FieldRows columns_of(const Context& context, const TableSchema& table, bool has_bare_defaults) {
  const Dictionary dictionary(context.server.policy);
  FieldRows rows;
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    const Column& column = table.columns[at];
    if (column.is_hidden()) continue;
    rows.push_back(
        joined(joined(table_fields(table.name), dictionary.type_fields(column.type)),
               {{"column_name", column.name},
                {"ordinal_position", rows.size() + 1},
                {"column_default", dictionary.default_value(column, context.settings().zone(), has_bare_defaults)},
                {"is_nullable", yes_or_no(column.nullable)},
                {"column_type", dictionary.column_type(column.type)},
                {"column_key", column_key(table, at)},
                {"extra", dictionary.extra(column)},
                {"privileges", "select,insert,update,references"},
                {"column_comment", column.comment},
                {"is_generated", column.generated ? "ALWAYS" : "NEVER"},
                {"generation_expression", column.generated                ? Cell(column.generated->text.view)
                                          : dictionary.is(Style::mariadb) ? Cell()
                                                                          : Cell("")},
                {"srs_id", column.srid ? Cell(*column.srid) : Cell()}}));
  }
  return rows;
}

/// Its columns are those that CREATE TABLE ... SELECT would make. Binding takes locks, so it is done on a copy.
TableSchema view_as_table(const Context& context, const View& view) {
  Instance server = context.server;
  server.store.locks = {};
  server.emptied_tables.clear();
  Session session(context.session.id, context.settings());
  Context copy{
      server,      session, server.store.transaction(session.id), context.log, context.log_status, context.committer,
      context.host};
  Binder binder(copy);
  binder.set_home(view.home);
  TableSchema table{.name = view.name, .columns = derive_columns(*binder.bind_query(*view.definition.query), copy)};
  table.columns.resize(view.columns.size());
  for (std::size_t at = 0; at < view.columns.size(); ++at) table.columns[at].name = view.columns[at];
  return table;
}

FieldRows columns(Context& context) {
  FieldRows rows =
      for_each_table(context, [&](const Table& table) { return columns_of(context, table.schema(), false); });
  const auto add_names = [&rows](const ObjectName& table, const auto& names) {
    std::size_t position = 0;
    for (const auto& name : names)
      rows.push_back(joined(table_fields(table), {{"column_name", name}, {"ordinal_position", ++position}}));
  };
  for (const auto& database : context.store().catalog().databases) {
    for (const auto& view : database.second.views) {
      try {
        std::ranges::move(columns_of(context, view_as_table(context, *view.second), false), std::back_inserter(rows));
      } catch (const SqlError&) {  // a view that has become invalid has no columns
        continue;
      } catch (const Refusal&) {
        add_names(view.second->name, view.second->columns);
      }
    }
  }
  for (const ObjectName& name : absent_system_tables(context))
    add_names(name, system_columns(name.qualified(), context.server.policy));
  return rows;
}

FieldRows statistics(Context& context) {
  return for_each_table(context, [](const Table& table) { return index_rows(table.schema()); });
}

Fields constraint_fields(const TableSchema& table, const std::string& name) {
  return joined(table_fields(table.name),
                {{"constraint_catalog", "def"}, {"constraint_schema", table.name.database}, {"constraint_name", name}});
}

FieldRows table_constraints(Context& context) {
  return for_each_table(context, [](const Table& table) {
    const TableSchema& schema = table.schema();
    FieldRows rows;
    const auto add = [&](const std::string& name, const char* type, bool is_enforced = true) {
      rows.push_back(
          joined(constraint_fields(schema, name), {{"constraint_type", type}, {"enforced", yes_or_no(is_enforced)}}));
    };
    for (const Index& index : schema.indexes) {
      if (index.is_unique()) add(index.name, index.kind == KeyKind::primary ? "PRIMARY KEY" : "UNIQUE");
    }
    for (const ForeignKey& key : schema.foreign_keys) add(key.name, "FOREIGN KEY");
    for (const Column& column : schema.columns) {
      if (column.must_be_json) add(column.name, "CHECK");
    }
    for (const sql::CheckDefinition& check : schema.checks) add(check.name, "CHECK", check.enforced);
    return rows;
  });
}

FieldRows check_constraints(Context& context) {
  FieldRows rows = table_constraints(context);
  std::erase_if(rows, [](const Fields& row) { return field_of(row, "constraint_type").as_text() != "CHECK"; });
  return rows;
}

FieldRows key_columns_of(const Table& table) {
  const TableSchema& schema = table.schema();
  FieldRows rows;
  for (const Index& index : schema.indexes) {
    for (std::size_t at = 0; index.is_unique() && at < index.parts.size(); ++at) {
      const Column& column = schema.columns[index.parts[at].column];
      if (!column.is_hidden())
        rows.push_back(joined(constraint_fields(schema, index.name),
                              {{"column_name", column.name}, {"ordinal_position", at + 1}}));
    }
  }
  for (const ForeignKey& key : schema.foreign_keys) {
    for (std::size_t at = 0; at < key.columns.size(); ++at)
      rows.push_back(joined(constraint_fields(schema, key.name), {{"column_name", schema.columns[key.columns[at]].name},
                                                                  {"ordinal_position", at + 1},
                                                                  {"position_in_unique_constraint", at + 1},
                                                                  {"referenced_table_schema", key.parent.database},
                                                                  {"referenced_table_name", key.parent.name},
                                                                  {"referenced_column_name", key.parent_columns[at]}}));
  }
  return rows;
}

FieldRows key_column_usage(Context& context) { return for_each_table(context, key_columns_of); }

Cell referenced_index(const Store& store, const ForeignKey& key) {
  const Table* parent = store.find_table(key.parent);
  if (parent == nullptr) return {};
  std::vector<std::size_t> positions;
  for (const std::string& name : key.parent_columns)
    positions.push_back(parent->schema().find_column(name).value_or(0));
  const std::optional<std::size_t> index = parent->schema().index_starting_with(positions);
  return index ? Cell(parent->schema().indexes[*index].name) : Cell();
}

FieldRows referential_constraints(Context& context) {
  const std::string_view usual = Dictionary(context.server.policy).is(Style::mysql_8) ? "NO ACTION" : "RESTRICT";
  return for_each_table(context, [&](const Table& table) {
    FieldRows rows;
    for (const ForeignKey& key : table.schema().foreign_keys)
      rows.push_back(joined(constraint_fields(table.schema(), key.name),
                            {{"unique_constraint_catalog", "def"},
                             {"unique_constraint_schema", key.parent.database},
                             {"unique_constraint_name", referenced_index(context.store(), key)},
                             {"match_option", "NONE"},
                             {"update_rule", key.rules.on_update.empty() ? usual : key.rules.on_update},
                             {"delete_rule", key.rules.on_delete.empty() ? usual : key.rules.on_delete},
                             {"referenced_table_name", key.parent.name}}));
    return rows;
  });
}

/// The bound or the members, as they stand between the brackets of its definition.
Cell partition_description(const Partitioning& partitioning, const Partition& partition) {
  if (!partitioning.has_values()) return {};
  const std::string text = describe_partition(partitioning, {"", partition.values});
  return text.substr(text.find('(') + 1, text.size() - text.find('(') - 2);
}

FieldRows partitions(Context& context) {
  return for_each_table(context, [](const Table& table) {
    const PartitioningPtr& partitioning = table.schema().partitioning;
    if (!partitioning) return FieldRows{joined(table_fields(table.schema().name), {{"nodegroup", ""}})};
    const std::string clause = describe_method(*partitioning);
    const std::string_view method =
        std::string_view(clause).substr(0, clause.find(" (")).substr(std::string_view("PARTITION BY ").size());
    FieldRows rows;
    for (const Partition& partition : partitioning->partitions)
      rows.push_back(joined(table_fields(table.schema().name),
                            {{"partition_name", partition.name},
                             {"partition_ordinal_position", rows.size() + 1},
                             {"partition_method", method},
                             {"partition_description", partition_description(*partitioning, partition)},
                             {"nodegroup", "default"}}));
    return rows;
  });
}

FieldRows views(Context& context) {
  const Dictionary dictionary(context.server.policy);
  const Collation collation = context.settings().connection_collation();
  FieldRows rows;
  for (const auto& database : context.store().catalog().databases) {
    for (const auto& [name, view] : database.second.views)
      rows.push_back(joined(table_fields(view->name),
                            {{"check_option", view->definition.check_option ? "CASCADED" : "NONE"},
                             {"definer", account_text(view->definer)},
                             {"character_set_client", dictionary.name(charset_of(collation))},
                             {"collation_connection", dictionary.name(collation)},
                             {"security_type", view->definition.runs_as_invoker == true ? "INVOKER" : "DEFINER"}}));
  }
  return rows;
}

constexpr auto views_of_tables = std::to_array<SystemView>({
    {"information_schema.schemata",
     "catalog_name schema_name default_character_set_name default_collation_name sql_path default_encryption",
     schemata},
    {"information_schema.tables",
     "table_catalog table_schema table_name table_type engine #version row_format #auto_increment table_collation "
     "#checksum create_options table_comment temporary",
     tables},
    {"information_schema.columns",
     "table_catalog table_schema table_name column_name #ordinal_position column_default is_nullable data_type "
     "#character_maximum_length #character_octet_length #numeric_precision #numeric_scale #datetime_precision "
     "character_set_name collation_name column_type column_key extra privileges column_comment is_generated "
     "generation_expression #srs_id",
     columns},
    {"information_schema.statistics",
     "table_catalog table_schema table_name #non_unique index_schema index_name #seq_in_index column_name collation "
     "#sub_part packed nullable index_type comment index_comment is_visible ignored",
     statistics},
    {"information_schema.table_constraints",
     "constraint_catalog constraint_schema constraint_name table_schema table_name constraint_type enforced",
     table_constraints},
    {"information_schema.check_constraints", "constraint_catalog constraint_schema constraint_name table_name",
     check_constraints},
    {"information_schema.key_column_usage",
     "constraint_catalog constraint_schema constraint_name table_catalog table_schema table_name column_name "
     "#ordinal_position #position_in_unique_constraint referenced_table_schema referenced_table_name "
     "referenced_column_name",
     key_column_usage},
    {"information_schema.referential_constraints",
     "constraint_catalog constraint_schema constraint_name unique_constraint_catalog unique_constraint_schema "
     "unique_constraint_name match_option update_rule delete_rule table_name referenced_table_name",
     referential_constraints},
    {"information_schema.partitions",
     "table_catalog table_schema table_name partition_name subpartition_name #partition_ordinal_position "
     "#subpartition_ordinal_position partition_method subpartition_method subpartition_expression "
     "partition_description nodegroup tablespace_name",
     partitions},
    {"information_schema.views",
     "table_catalog table_schema table_name check_option definer security_type character_set_client "
     "collation_connection",
     views},
});

}  // namespace

std::span<const SystemView> table_views() { return views_of_tables; }

std::vector<Fields> column_rows(Context& context, const ObjectName& name, bool has_bare_defaults) {
  if (const Table* table = context.find_table(name)) return columns_of(context, table->schema(), has_bare_defaults);
  if (const auto* view = context.store().catalog().find(&Database::views, name.database, name.name))
    return columns_of(context, view_as_table(context, **view), has_bare_defaults);
  return columns_of(context, context.open_table(name, TableHold::reading).schema(),
                    has_bare_defaults);  // for its error
}

std::vector<Fields> index_rows(const TableSchema& table) {
  FieldRows rows;
  for (const Index& index : table.indexes) {
    const char* type = index.kind == KeyKind::fulltext  ? "FULLTEXT"
                       : index.kind == KeyKind::spatial ? "SPATIAL"
                       : index.hashed                   ? "HASH"
                                                        : "BTREE";
    for (std::size_t at = 0; at < index.parts.size(); ++at) {
      const IndexPart& part = index.parts[at];
      const Column& column = table.columns[part.column];
      const bool has_order = index.kind != KeyKind::fulltext && !index.hashed;
      rows.push_back(joined(table_fields(table.name),
                            {{"non_unique", index.is_unique() ? 0 : 1},
                             {"index_schema", table.name.database},
                             {"index_name", index.name},
                             {"seq_in_index", at + 1},
                             {"column_name", column.role == ColumnRole::key_expression ? Cell() : Cell(column.name)},
                             {"collation", has_order ? Cell(part.descending ? "D" : "A") : Cell()},
                             {"sub_part", part.prefix != 0 ? Cell(part.prefix) : Cell()},
                             {"nullable", column.nullable ? "YES" : ""},
                             {"index_type", type},
                             {"comment", ""},
                             {"index_comment", index.comment},
                             {"is_visible", yes_or_no(!index.invisible)},
                             {"ignored", yes_or_no(index.invisible)}}));
    }
  }
  return rows;
}

}  // namespace replsim
