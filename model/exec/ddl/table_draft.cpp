#include "model/exec/ddl/table_draft.hpp"

#include "model/base/text.hpp"
#include "model/exec/ddl/implied_columns.hpp"
#include "model/exec/ddl/partitions.hpp"
#include "model/exec/ddl/storage_limits.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "model/sql/parse.hpp"
#include "model/sql/scanner.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

bool is_large(const Type& type) { return type.kind == Type::Kind::long_text || type.kind == Type::Kind::json; }

template <typename Taken>
std::string first_free(std::string_view stem, int from, Taken is_taken) {
  while (is_taken(fmt::format("{}{}", stem, from))) ++from;
  return fmt::format("{}{}", stem, from);
}

void check_name_length(const std::string& name) {
  constexpr std::size_t longest = 64;
  if (character_count(name, Charset::utf8mb4) > longest)
    fail(ErrorCode::name_too_long, "Identifier name '{}' is too long", name);
}

void check_members(Context& context, const Column& column) {
  std::set<std::string> keys;
  for (const std::string& member : column.type.members) {
    if (keys.insert(sort_key(member, column.type.rules.collation)).second) continue;
    context.diagnostics().complain(ErrorCode::duplicate_member,
                                   fmt::format("Column '{}' has duplicated value '{}'", column.name, member));
  }
}

bool serves(const sql::KeyDefinition& key, const sql::KeyDefinition& needed) {
  return is_ordered(key.kind) && key.parts.size() >= needed.parts.size() &&
         std::equal(needed.parts.begin(), needed.parts.end(), key.parts.begin(),
                    [](const sql::KeyPart& a, const sql::KeyPart& b) {
                      return same_word(a.column, b.column) && b.prefix == 0;
                    });
}

/// Drops the keys made for foreign keys that another key can serve, and names those without a name.
void settle_keys(std::vector<Draft::Key>& keys) {
  constexpr std::size_t most_keys = 64;
  for (std::size_t at = keys.size(); at-- > 0;) {
    const bool redundant = keys[at].implied && std::ranges::any_of(keys, [&](const Draft::Key& other) {
                             return &other != &keys[at] && serves(other.definition, keys[at].definition);
                           });
    if (redundant) keys.erase(keys.begin() + static_cast<std::ptrdiff_t>(at));
  }
  if (keys.size() > most_keys) not_modelled(fmt::format("a table with more than {} keys", most_keys));
  const auto is_taken = [&keys](std::string_view name) {
    return std::ranges::any_of(keys, [name](const Draft::Key& key) { return same_word(key.definition.name, name); });
  };
  for (Draft::Key& key : keys) {
    const sql::KeyPart& first = key.definition.parts.front();
    const std::string column = first.expression ? "functional_index" : first.column;
    if (key.definition.kind == KeyKind::primary) key.definition.name = "PRIMARY";
    if (key.definition.name.empty())
      key.definition.name = is_taken(column) ? first_free(column + '_', 2, is_taken) : column;
  }
}

std::size_t key_column(const TableSchema& table, const std::string& name) {
  const std::optional<std::size_t> column = table.find_column(name);
  if (!column) fail(ErrorCode::key_column_missing, "Key column '{}' doesn't exist in table", name);
  return *column;
}

/// How much of the column the key holds, with 0 for all. A key that is not unique may be cut short to fit.
std::uint32_t fitting_prefix(const Context& context, const TableSchema& table, const Index& index, const Column& column,
                             std::uint32_t asked) {
  const Type& type = column.type;
  const bool is_lenient = context.server.policy.is_on(Rule::long_keys_are_accepted);
  if (asked > 0 && (!type.is_text() || asked > type.length)) fail(ErrorCode::wrong_prefix_key, "Incorrect prefix key");
  if (is_large(type) && asked == 0 && (!is_lenient || index.kind == KeyKind::primary))
    fail(ErrorCode::blob_key_without_length, "BLOB/TEXT column '{}' used in key specification without a key length",
         column.name);
  const std::uint64_t width = max_bytes_per_character(type.charset());
  const std::uint64_t bytes = type.is_text() ? (asked > 0 ? asked : type.length) * width : 0;
  const bool knows_format =
      !table.named_row_format.empty() && context.server.policy.is_on(Rule::row_format_limits_keys_early);
  const std::uint64_t early_limit = knows_format ? longest_key_part(table) : longest_key(table);
  if (is_lenient && index.kind == KeyKind::unique && (bytes > early_limit || (is_large(type) && asked == 0)))
    not_modelled("a unique key on a hash of a long column");
  if (is_large(type) && bytes > type.length && context.diagnostics().is_strict() &&
      context.server.policy.is_on(Rule::row_format_limits_keys_early))
    fail(ErrorCode::key_too_long, "Specified key was too long; max key length is {} bytes", type.length);
  if (bytes > early_limit && (index.is_unique() || (context.diagnostics().is_strict() && !is_lenient)))
    fail(ErrorCode::key_too_long, "Specified key was too long; max key length is {} bytes", early_limit);
  if (std::min(bytes, early_limit) > longest_key_part(table))
    fail(ErrorCode::index_column_too_long, "Index column size too large. The maximum column size is {} bytes.",
         longest_key_part(table));
  if (bytes > early_limit) return static_cast<std::uint32_t>(early_limit / width);
  return is_large(type) ? (asked > 0 ? asked : type.length) : asked == type.length ? 0 : asked;
}

Index build_index(const Context& context, TableSchema& table, const Draft::Key& key) {
  const sql::KeyDefinition& definition = key.definition;
  check_name_length(definition.name);
  if (table.find_index(definition.name)) {
    if (definition.kind == KeyKind::primary) fail(ErrorCode::multiple_primary_keys, "Multiple primary key defined");
    fail(ErrorCode::duplicate_key_name, "Duplicate key name '{}'", definition.name);
  }
  Index index{
      definition.name, definition.kind,   {}, table.engine == Engine::memory && !definition.btree, definition.invisible,
      key.implied,     definition.comment};
  std::uint64_t bytes = 0;
  for (const sql::KeyPart& part : definition.parts) {
    const std::size_t position = key_column(table, part.column);
    Column& column = table.columns[position];
    if (column.type.kind == Type::Kind::json)
      fail(ErrorCode::json_used_as_key, "JSON column '{}' cannot be indexed", column.name);
    if (index.kind == KeyKind::spatial && !column.type.is_spatial())
      fail(ErrorCode::spatial_key_needs_geometry, "A SPATIAL index may only contain a geometrical type column");
    if (index.kind == KeyKind::spatial && column.nullable)
      fail(ErrorCode::spatial_key_on_nullable, "All parts of a SPATIAL index must be NOT NULL");
    if (index.kind != KeyKind::spatial && column.type.is_spatial())
      not_modelled("an index on a spatial column that is not SPATIAL");
    const std::uint32_t prefix =
        !is_ordered(index.kind) ? 0 : fitting_prefix(context, table, index, column, part.prefix);
    if (index.kind == KeyKind::primary) {
      column.nullable = false;
      if (column.default_value && column.default_value->is_null()) column.default_value.reset();
    }
    index.parts.push_back({position, prefix, part.descending});
    if (column.type.is_text())
      bytes += std::uint64_t{prefix > 0 ? prefix : column.type.length} * max_bytes_per_character(column.type.charset());
  }
  const std::uint64_t longest = longest_key(table);
  if (bytes > longest && is_ordered(index.kind))
    fail(ErrorCode::key_too_long, "Specified key was too long; max key length is {} bytes", longest);
  return index;
}

/// The primary key, unique keys without NULLs, other unique keys, and then the rest.
void sort_indexes(TableSchema& table) {
  std::ranges::stable_sort(table.indexes, {}, [&table](const Index& index) {
    return index.kind == KeyKind::primary ? 0 : table.identifies_rows(index) ? 1 : index.is_unique() ? 2 : 3;
  });
}

bool can_refer_to(const Type& child, const Type& parent) {
  if (child.is_text() && parent.is_text()) return child.rules.collation == parent.rules.collation;
  return child.kind == parent.kind && child.bytes == parent.bytes && child.is_unsigned == parent.is_unsigned;
}

void check_parent_table(const Context& context, const TableSchema& table, const ForeignKey& key) {
  const Table* found = context.store().find_table(key.parent);
  const TableSchema* parent = key.parent == table.name ? &table : found != nullptr ? &found->schema() : nullptr;
  if (parent == nullptr || !parent->is_transactional()) {
    if (!context.settings().is_on(Variable::foreign_key_checks)) return;
    fail(ErrorCode::cannot_open_referenced_table, "Failed to open the referenced table '{}'", key.parent.name);
  }
  if (parent->period) not_modelled("a foreign key to a system-versioned table");
  if (parent->partitioning)
    fail(ErrorCode::foreign_key_with_partitions, "Foreign keys are not yet supported in conjunction with partitioning");
  std::vector<std::size_t> columns;
  for (const std::string& name : key.parent_columns) {
    const std::optional<std::size_t> column = parent->find_column(name);
    if (!column)
      fail(ErrorCode::missing_referenced_column, "Missing column '{}' in the referenced table '{}'", name,
           key.parent.name);
    if (!can_refer_to(table.columns[key.columns[columns.size()]].type, parent->columns[*column].type)) {
      fail(ErrorCode::incompatible_foreign_key_columns, "The columns of foreign key constraint '{}' are incompatible.",
           key.name);
    }
    columns.push_back(*column);
  }
  if (!context.server.policy.is_on(Rule::parent_key_must_be_unique) || context.session.is_applier) {
    if (!parent->index_starting_with(columns))
      fail(ErrorCode::missing_referenced_index, "Missing index for constraint '{}' in the referenced table '{}'",
           key.name, key.parent.name);
  } else if (std::ranges::none_of(parent->indexes, [&](const Index& index) {
               return index.is_unique() && index.parts.size() == columns.size() && index.starts_with(columns);
             })) {
    fail(ErrorCode::missing_referenced_unique_key,
         "Missing unique key for constraint '{}' in the referenced table '{}'", key.name, key.parent.name);
  }
}

ForeignKey build_foreign_key(const Context& context, const TableSchema& table,
                             const sql::ForeignKeyDefinition& definition) {
  if (table.temporary) fail(ErrorCode::cannot_add_foreign_key, "Cannot add foreign key constraint");
  if (definition.parent_columns.empty()) not_modelled("REFERENCES without the parent's columns");
  if (definition.columns.size() != definition.parent_columns.size())
    fail(ErrorCode::foreign_key_mismatch, "Key reference and table reference don't match");
  ForeignKey key{
      definition.name, {}, definition.parent, definition.parent_columns, definition.on_delete, definition.on_update,
      definition.rules};
  if (key.parent.database.empty()) key.parent.database = table.name.database;
  for (const std::string& name : definition.columns) {
    key.columns.push_back(key_column(table, name));
    const bool sets_null =
        key.on_delete == sql::ReferenceAction::set_null || key.on_update == sql::ReferenceAction::set_null;
    if (sets_null && !table.columns[key.columns.back()].nullable)
      fail(ErrorCode::foreign_key_column_not_null, "Column '{}' cannot be NOT NULL: a foreign key sets it to NULL",
           name);
  }
  if (!table.index_starting_with(key.columns))
    fail(ErrorCode::index_needed_by_foreign_key, "Cannot drop an index that is needed in a foreign key constraint");
  check_parent_table(context, table, key);
  return key;
}

bool names_other_column(const sql::CheckDefinition& check, const TableSchema& table, const sql::Dialect& dialect) {
  const std::vector<sql::Lexeme> words = sql::scan_code(check.condition->text.view, dialect);
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_name =
        words[at].kind != sql::Lexeme::Kind::string && (at + 1 == words.size() || !words[at + 1].is("("));
    if (is_name && !same_word(words[at].bare(), check.column) && table.find_column(words[at].bare())) return true;
  }
  return false;
}

/// Names of foreign keys and checks are unique in a whole database.
template <typename Constraint>
void check_unique_names(const Context& context, const TableSchema& table, std::vector<Constraint> TableSchema::*list,
                        ErrorCode code) {
  if ((table.*list).empty() || table.temporary) return;
  const Store& store = context.store();
  std::set<std::string> names;
  for (const Constraint& own : table.*list) {
    const auto has_name = [&](TableId id) {
      if (!store.has_table(id)) return false;
      const TableSchema& other = store.table(id).schema();
      return !other.temporary && other.name.database == table.name.database && other.name != table.name &&
             std::ranges::any_of(other.*list, [&own](const Constraint& one) { return same_word(one.name, own.name); });
    };
    if (!names.insert(lower(own.name)).second ||
        std::ranges::any_of(store.constraints().owners_of(table.name.database, own.name), has_name))
      fail(code, "Duplicate constraint name '{}'", own.name);
  }
}

void check_columns(const TableSchema& table) {
  constexpr std::uint64_t largest_row = 65535;
  std::uint64_t row_bytes = 0;
  for (const Column& column : table.columns) {
    if (&table.columns[*table.find_column(column.name)] != &column)
      fail(ErrorCode::duplicate_column, "Duplicate column name '{}'", column.name);
    if (is_large(column.type) && table.engine == Engine::memory)
      fail(ErrorCode::engine_lacks_blobs, "The used table type doesn't support BLOB/TEXT columns");
    if (column.nullable && table.engine == Engine::csv)
      fail(ErrorCode::engine_lacks_feature, "The storage engine for the table doesn't support nullable columns");
    row_bytes += column.type.packed_bytes();
  }
  row_bytes += table.null_bitmap_bytes();
  if (row_bytes > largest_row) fail(ErrorCode::row_too_large, "Row size too large.");
  const std::optional<std::size_t> counted = table.auto_column();
  if (!counted) return;
  const bool is_keyed = std::ranges::any_of(table.indexes, [&](const Index& index) {
    return index.parts.front().column == *counted ||
           ((table.engine == Engine::myisam || table.engine == Engine::aria) &&
            std::ranges::count(index.parts, *counted, &IndexPart::column) > 0);
  });
  if (!is_keyed || std::ranges::count_if(table.columns, &Column::auto_increment) > 1) {
    fail(ErrorCode::wrong_auto_key,
         "Incorrect table definition; there can be only one auto column and it must be defined as a key");
  }
}

void check_pure(const sql::StoredExpr& expression, ErrorCode code) {
  if (!is_pure(expression)) fail(code, "The expression '{}' contains a disallowed function.", expression.text.view);
}

void check_keys(const TableSchema& table) {
  if (table.engine == Engine::csv && !table.indexes.empty())
    fail(ErrorCode::too_many_keys, "Too many keys specified; max 0 keys allowed");
  if (table.has_primary_key() && table.indexes.front().invisible)
    fail(ErrorCode::primary_key_invisible, "A primary key index cannot be invisible");
}

bool reads_column(const Node& node, std::optional<std::size_t> column) {
  if (node.own_column() != nullptr) return node.own_column()->column == column;
  return std::ranges::any_of(node.arguments, [column](const Node& argument) { return reads_column(argument, column); });
}

void check_expressions(Context& context, const SchemaPtr& schema) {
  for (const Column& column : schema->columns) {
    if (column.generated) check_pure(*column.generated, ErrorCode::generated_function_not_allowed);
    if (const auto& expression = column.generated ? column.generated : column.default_expression)
      bind_stored(context, *expression, schema);
  }
  for (const sql::CheckDefinition& check : schema->checks) {
    check_pure(*check.condition, ErrorCode::check_function_not_allowed);
    if (reads_column(bind_stored(context, *check.condition, schema), schema->auto_column())) {
      fail(ErrorCode::check_on_auto_increment, "Check constraint '{}' cannot refer to an auto-increment column.",
           check.name);
    }
  }
}

bool is_datetime(const Type& type) { return type.kind == Type::Kind::datetime || type.kind == Type::Kind::timestamp; }

/// Outside strict mode a VARCHAR that is too long becomes a TEXT.
Type column_type(const Context& context, sql::TypeSpec spec, Collation collation) {
  try {
    return resolve_type(context, spec, collation);
  } catch (const SqlError& error) {
    if (error.code() != ErrorCode::column_too_long || !spec.name.starts_with("var") ||
        context.diagnostics().is_strict())
      throw;
  }
  context.diagnostics().warn(ErrorCode::column_converted, "Converting a column from VARCHAR to TEXT");
  spec.name = spec.name == "varchar" ? "text" : "blob";
  return resolve_type(context, spec, collation);
}

[[noreturn]] void invalid_default(const Column& column) {
  fail(ErrorCode::invalid_default, "Invalid default value for '{}'", column.name);
}

/// Without explicit_defaults_for_timestamp, a TIMESTAMP is NOT NULL, and the first one follows the clock.
sql::ColumnDefinition with_implied_attributes(const Context& context, sql::ColumnDefinition column,
                                              const TableSchema& table) {
  if (column.type.name != "timestamp" || column.role != ColumnRole::none ||
      context.settings().is_on(Variable::explicit_defaults_for_timestamp))
    return column;
  column.nullable = column.nullable.value_or(false);
  if (*column.nullable || column.default_value || column.generated) return column;
  const auto first =
      std::ranges::find_if(table.columns, [](const Column& other) { return other.type.kind == Type::Kind::timestamp; });
  const bool follows_clock =
      !column.on_update_now && (first == table.columns.end() || same_word(first->name, column.name));
  const std::string text =
      follows_clock ? fmt::format("CURRENT_TIMESTAMP({})", column.type.length.value_or(0)) : "'0000-00-00 00:00:00'";
  column.default_value = sql::parse_stored_expression(sql::Text::of(text), context.dialect());
  column.on_update_now |= follows_clock;
  return column;
}

bool can_have_default(const Context& context, const Type& type) {
  return !is_large(type) || context.server.policy.is_on(Rule::text_can_have_default);
}

Value constant_default(Context& context, const Column& column, const Value& value) {
  if (value.is_null() && !column.nullable && !column.auto_increment) invalid_default(column);
  if (!value.is_null() && !can_have_default(context, column.type))
    fail(ErrorCode::blob_cannot_have_default, "BLOB, TEXT or JSON column '{}' can't have a default value", column.name);
  Diagnostics strict{.strictness = Strictness::always};
  const SqlMode mode = context.diagnostics().is_strict() ? context.settings().mode() : SqlMode{};
  try {
    return assign(value, column.type, column.name, {strict, mode, context.zone()});
  } catch (const SqlError&) {
    invalid_default(column);
  }
}

}  // namespace

void set_default(Context& context, Column& column, const sql::StoredExprPtr& value) {
  column.default_value.reset();
  column.default_expression = nullptr;
  if (!value) return;
  const sql::Expr& written = value->expression;
  const auto* call = written.as<sql::Call>();
  const bool is_plain = written.as<sql::Literal>() != nullptr ||
                        (call != nullptr && is_one_of(call->function.name, {"negate", "now", "current_timestamp",
                                                                            "localtime", "localtimestamp"}));
  if (value->text.view.starts_with('(') || !is_plain) {
    column.default_expression = value;
    return;
  }
  const Node node = bind_stored(context, *value, std::make_shared<TableSchema>());
  const bool is_empty_text = node.as<Value>() != nullptr && node.as<Value>()->kind() == Value::Kind::text &&
                             node.as<Value>()->as_text().empty();
  // Outside strict mode a TEXT column's empty default is dropped.
  if (is_empty_text && !can_have_default(context, column.type) && !context.diagnostics().is_strict()) {
    if (column.nullable) column.default_value = Value{};
  } else if (!node.calls("now")) {
    column.default_value = constant_default(context, column, evaluate(node, {context}));
  } else if (context.server.policy.is_on(Rule::clock_defaults_take_column_digits)) {
    const bool inherits = node.arguments.empty() && is_datetime(column.type) && column.type.scale > 0;
    column.default_expression =
        inherits ? sql::parse_stored_expression(sql::Text::of(fmt::format("CURRENT_TIMESTAMP({})", column.type.scale)),
                                                context.dialect())
                 : value;
  } else if (is_datetime(column.type) && node.type.scale == column.type.scale) {
    column.default_expression = value;
  } else {
    invalid_default(column);
  }
}

Column define_column(Context& context, const sql::ColumnDefinition& written, const TableSchema& table) {
  const sql::ColumnDefinition definition = with_implied_attributes(context, written, table);
  check_name_length(definition.name);
  Column column{.name = definition.name,
                .type = column_type(context, definition.type, table.collation),
                .nullable = definition.nullable.value_or(true) && !definition.auto_increment,
                .auto_increment = definition.auto_increment,
                .on_update_now = definition.on_update_now,
                .invisible = definition.invisible,
                .generated = definition.generated,
                .stored = definition.stored,
                .role = definition.role,
                .is_unversioned = definition.is_versioned == false,
                .srid = definition.srid,
                .comment = definition.comment};
  if (column.auto_increment && column.type.is_floating() &&
      context.server.policy.is_on(Rule::floats_can_auto_increment))
    not_modelled("AUTO_INCREMENT on a FLOAT or DOUBLE", definition.type.source);
  if (column.auto_increment && column.type.kind != Type::Kind::integer)
    fail(ErrorCode::wrong_column_specifier, "Incorrect column specifier for column '{}'", column.name);
  const bool has_other_digits = written.on_update_now && written.on_update_digits.value_or(0) != column.type.scale &&
                                !context.server.policy.is_on(Rule::clock_defaults_take_column_digits);
  if (column.on_update_now && (!is_datetime(column.type) || has_other_digits))
    fail(ErrorCode::invalid_on_update, "Invalid ON UPDATE clause for '{}' column", column.name);
  if (column.type.kind == Type::Kind::json && context.server.policy.is_on(Rule::json_is_text)) {
    column.type = resolve_type(context, {.name = "longtext", .collation = "utf8mb4_bin"}, table.collation);
    column.must_be_json = true;
  }
  check_members(context, column);
  set_default(context, column, definition.default_value);
  if (column.auto_increment && column.default_value && !column.default_value->is_null()) invalid_default(column);
  if (column.auto_increment) column.default_value.reset();
  if (column.nullable && !definition.default_value) column.default_value = Value{};
  return column;
}

Draft Draft::of(const TableSchema& schema) {
  Draft draft{schema};
  draft.table.indexes.clear();
  draft.table.foreign_keys.clear();
  draft.table.columns.resize(schema.logged_columns());
  draft.is_versioned = schema.period.has_value();
  for (const Index& index : schema.indexes) {
    sql::KeyDefinition key{index.kind,      index.name, {},           !index.hashed && schema.engine == Engine::memory,
                           index.invisible, false,      index.comment};
    for (const IndexPart& part : index.parts) {
      const Column& column = schema.columns[part.column];
      if (column.role == ColumnRole::key_expression) key.parts.push_back({{}, 0, part.descending, column.generated});
      if (!column.is_hidden()) key.parts.push_back({column.name, part.prefix, part.descending});
    }
    draft.keys.push_back({std::move(key), index.implied});
  }
  for (const ForeignKey& key : schema.foreign_keys) {
    draft.foreign_keys.push_back(
        {key.name, {}, {}, key.parent, key.parent_columns, key.on_delete, key.on_update, key.rules});
    for (const std::size_t column : key.columns)
      draft.foreign_keys.back().columns.push_back(schema.columns[column].name);
  }
  return draft;
}

void Draft::add_column(Column column, std::size_t position) {
  if (column.id == 0) column.id = ++table.columns_ever;
  table.columns.insert(table.columns.begin() + static_cast<std::ptrdiff_t>(position), std::move(column));
}

bool keeps_inline_references(const Context& context) {
  constexpr int first_that_did = 90'000;
  const Policy& policy = context.server.policy;
  return policy.is_on(Rule::inline_references_are_keys) &&
         (context.settings().number(Variable::original_server_version) >=
              std::min(first_that_did, policy.dialect().version) ||
          !has_variable(policy, "original_server_version"));
}

void Draft::add(const sql::Constraints& constraints, const Context& context) {
  for (const sql::KeyDefinition& key : constraints.keys) keys.push_back({key});
  for (sql::ForeignKeyDefinition key : constraints.foreign_keys) {
    if (key.is_inline && !keeps_inline_references(context)) continue;
    Key implied{{KeyKind::plain, key.name.empty() ? key.index_name : key.name}, true};
    for (const std::string& column : key.columns) implied.definition.parts.push_back({column});
    keys.push_back(std::move(implied));
    const auto is_taken = [this](const std::string& name) {
      return std::ranges::count(foreign_keys, name, &sql::ForeignKeyDefinition::name) > 0;
    };
    if (key.name.empty() && key.if_not_exists) key.name = key.index_name;
    if (key.name.empty()) key.name = first_free(table.name.name + "_ibfk_", 1, is_taken);
    foreign_keys.push_back(std::move(key));
  }
  for (sql::CheckDefinition check : constraints.checks) {
    const auto is_taken = [this](const std::string& name) {
      return std::ranges::count(table.checks, name, &sql::CheckDefinition::name) > 0;
    };
    if (check.name.empty()) check.name = first_free(table.name.name + "_chk_", 1, is_taken);
    table.checks.push_back(std::move(check));
  }
}

void check_required_primary_key(const Context& context, const TableSchema& table) {
  if (context.settings().number(Variable::require_primary_key) == 1 &&
      std::ranges::count(table.indexes, KeyKind::primary, &Index::kind) == 0)
    fail(ErrorCode::table_without_primary_key,
         "Unable to create or change a table without a primary key, when the system variable 'sql_require_primary_key' "
         "is set.");
}

SchemaPtr finish_draft(Context& context, Draft draft) {
  TableSchema& table = draft.table;
  const Policy& policy = context.server.policy;
  if (!policy.is_on(Rule::checks_are_enforced)) table.checks.clear();
  for (sql::CheckDefinition& check : table.checks) {
    if (!check.column.empty() && policy.is_on(Rule::column_checks_stay_in_column) &&
        names_other_column(check, table, context.dialect()))
      fail(ErrorCode::column_check_names_other, "Column check constraint '{}' references other column.", check.name);
    check.column.clear();
  }
  for (Draft::Key& key : draft.keys) {
    for (sql::KeyPart& part : key.definition.parts) part.descending &= policy.is_on(Rule::descending_indexes);
  }
  settle_keys(draft.keys);
  settle_implied_columns(context, draft);
  for (const Draft::Key& key : draft.keys) table.indexes.push_back(build_index(context, table, key));
  sort_indexes(table);
  check_keys(table);
  check_columns(table);
  // Other engines read a foreign key, make its index, and forget it.
  if (!table.is_transactional()) draft.foreign_keys.clear();
  for (const sql::ForeignKeyDefinition& key : draft.foreign_keys)
    table.foreign_keys.push_back(build_foreign_key(context, table, key));
  check_unique_names(context, table, &TableSchema::foreign_keys, ErrorCode::duplicate_foreign_key_name);
  check_unique_names(context, table, &TableSchema::checks, ErrorCode::duplicate_check_name);
  check_rows_fit_page(context, table);
  if (draft.partitioning) table.partitioning = define_partitioning(context, *draft.partitioning, table);
  table.defined = context.cause();
  SchemaPtr schema = std::make_shared<const TableSchema>(std::move(table));
  check_expressions(context, schema);
  if (schema->partitioning) check_partitioning(context, schema);
  return schema;
}

}  // namespace replsim
