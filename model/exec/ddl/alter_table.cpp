// ALTER TABLE: chooses the method and its locks, and rebuilds the rows where their shape or keys change.

#include "model/base/text.hpp"
#include "model/exec/ddl/partitions.hpp"
#include "model/exec/ddl/storage_limits.hpp"
#include "model/exec/ddl/table_draft.hpp"
#include "model/exec/ddl/tables.hpp"
#include "model/exec/dml/auto_increment.hpp"
#include "model/exec/dml/foreign_keys.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/dml/target.hpp"
#include "model/exec/functions/function.hpp"
#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

const Column* same_column(const TableSchema& schema, const Column& column) {
  const auto found = std::ranges::find(schema.columns, column.id, &Column::id);
  return found == schema.columns.end() ? nullptr : &*found;
}

/// Keeps other tables' foreign keys pointing at the same columns.
void follow_in_children(Context& context, const TableSchema& before, const TableSchema& after) {
  for (const Reference& reference : context.store().references_to(before.name)) {
    Table& child = context.store().table(reference.child);
    if (before.temporary || child.schema().name == before.name) continue;
    edit_schema(child, [&](TableSchema& schema) {
      for (ForeignKey& key : schema.foreign_keys) {
        for (std::size_t at = 0; at < key.parent_columns.size() && key.parent == before.name; ++at) {
          const std::optional<std::size_t> old = before.find_column(key.parent_columns[at]);
          if (!old) continue;
          const Column* now = same_column(after, before.columns[*old]);
          if (now == nullptr)
            fail(ErrorCode::column_needed_by_child, "Cannot drop column '{}': needed in a foreign key constraint",
                 key.parent_columns[at]);
          if (now->type.bytes != before.columns[*old].type.bytes)
            fail(ErrorCode::incompatible_foreign_key_columns,
                 "The columns of foreign key constraint '{}' are incompatible.", key.name);
          key.parent_columns[at] = now->name;
        }
      }
    });
  }
}

/// Whether both are VARCHARs of one collation, with a length prefix of one size.
bool are_stored_alike(const Type& a, const Type& b) {
  return a.kind == Type::Kind::varying_text && b.kind == a.kind && a.rules.collation == b.rules.collation &&
         (a.max_bytes() < 256) == (b.max_bytes() < 256);
}

/// Whether existing values stay as they are stored.
bool is_compatible(const Type& before, const Type& after) {
  if (before.kind != after.kind || before.rules.collation != after.rules.collation) return false;
  if (before.kind == Type::Kind::varying_text) return after.length >= before.length && are_stored_alike(before, after);
  if (!before.has_members()) return before == after;
  return after.members.size() >= before.members.size() &&
         std::equal(before.members.begin(), before.members.end(), after.members.begin());
}

bool has_same_layout(const TableSchema& before, const TableSchema& after) {
  return before.engine == after.engine && before.is_clustered() == after.is_clustered() &&
         std::ranges::equal(before.columns, after.columns,
                            [](const Column& a, const Column& b) {
                              return (a.id == b.id || (a.role == ColumnRole::key_expression && b.role == a.role)) &&
                                     is_compatible(a.type, b.type) && a.nullable == b.nullable &&
                                     a.generated == b.generated && a.auto_increment == b.auto_increment;
                            }) &&
         std::ranges::equal(before.indexes, after.indexes,
                            [](const Index& a, const Index& b) { return a.kind == b.kind && a.parts == b.parts; });
}

std::size_t added_foreign_keys(const Context& context, const sql::AlterTable& alter) {
  const bool keeps_inline = keeps_inline_references(context);
  return static_cast<std::size_t>(std::ranges::count_if(
      alter.added.foreign_keys, [keeps_inline](const auto& key) { return keeps_inline || !key.is_inline; }));
}

/// Whether the server would copy the rows, which is what it counts as affected.
bool copies_rows(const Context& context, const TableSchema& before, const TableSchema& after,
                 const sql::AlterTable& alter) {
  const auto is_enforced_anew = [&before](const sql::CheckDefinition& check) {
    return check.enforced && std::ranges::any_of(before.checks, [&check](const auto& old) {
             return old.name == check.name && !old.enforced;
           });
  };
  const auto is_unique_expression = [](const sql::KeyDefinition& key) {
    return key.kind == KeyKind::unique &&
           std::ranges::any_of(key.parts, [](const sql::KeyPart& part) { return part.expression != nullptr; });
  };
  if (!alter.order.empty() || alter.options.is_versioned || std::ranges::any_of(after.checks, is_enforced_anew) ||
      std::ranges::any_of(alter.added.keys, is_unique_expression))
    return true;
  if (before.temporary || before.engine != after.engine || alter.algorithm == "copy" ||
      (!alter.added.checks.empty() && !after.checks.empty()) || alter.options.partitioning ||
      alter.removes_partitioning)
    return true;
  if (!before.is_transactional()) {
    return !has_same_layout(before, after) || !alter.options.engine.empty() || alter.options.rebuilds ||
           alter.options.auto_increment || alter.convert_to ||
           !std::ranges::equal(before.columns, after.columns, {}, &Column::type, &Column::type);
  }
  if (before.has_primary_key() && !after.has_primary_key()) return true;
  if (added_foreign_keys(context, alter) > 0 && context.settings().is_on(Variable::foreign_key_checks)) return true;
  return std::ranges::any_of(after.columns, [&](const Column& column) {
    const Column* old = same_column(before, column);
    if (old == nullptr)
      return (column.generated && column.stored) ||
             (column.default_expression && column.default_expression->text.view.starts_with('('));
    return !is_compatible(old->type, column.type) || (column.auto_increment && !old->auto_increment) ||
           (column.stored && old->generated != column.generated) ||
           (old->nullable && !column.nullable && !context.diagnostics().is_strict());
  });
}

bool has_clauses(const sql::AlterTable& alter) {
  return !alter.alterations.empty() || !alter.added.keys.empty() || !alter.added.checks.empty() ||
         !alter.added.foreign_keys.empty();
}

bool touches_only_columns(const sql::AlterTable& alter) {
  return alter.added.keys.empty() && !alter.options.rebuilds && alter.options.engine.empty();
}

/// In place, it needs the table to itself twice, and in between lets in those who queued behind it. `is_prepared`
/// says that the first time is over. Returns false if it must wait.
bool lock_for_change(Context& context, const Table& table, bool copies, bool is_instant, bool& is_prepared) {
  if (copies && !context.hold_table(table, TableHold::no_write)) return false;
  if (!copies && !is_instant && !is_prepared) {
    if (!context.hold_table(table, TableHold::exclusive)) return false;
    is_prepared = true;
    context.store().locks.unlock(context.session.id,
                                 {ObjectLock::Object::definition, table.id(), TableHold::exclusive});
  }
  return context.hold_table(table, TableHold::exclusive);
}

void check_method_names(const sql::AlterTable& alter, const Policy& policy) {
  const bool has_instant = policy.is_on(Rule::instant_alter);
  if (has_instant && alter.algorithm == "nocopy") not_modelled("ALGORITHM=NOCOPY");
  if (!is_one_of(alter.algorithm, {"", "default", "copy", "inplace"}) && !(has_instant && alter.algorithm == "instant"))
    fail(ErrorCode::unknown_alter_algorithm, "Unknown ALGORITHM '{}'", alter.algorithm);
  if (!is_one_of(alter.lock, {"", "default", "none", "shared", "exclusive"}))
    fail(ErrorCode::unknown_alter_lock, "Unknown LOCK type '{}'", alter.lock);
  if (alter.partition_change && !(alter.algorithm.empty() && alter.lock.empty()))
    not_modelled("ALGORITHM or LOCK in a change of partitions");
}

/// Only InnoDB says why it cannot do a change in place, which has an error number of its own.
void check_method(const sql::AlterTable& alter, const TableSchema& table, bool copies) {
  if (copies && (is_one_of(alter.algorithm, {"inplace", "instant"}) || alter.lock == "none")) {
    fail(table.is_transactional() || alter.algorithm == "copy" ? ErrorCode::alter_needs_copy
                                                               : ErrorCode::alter_not_instant,
         "This change copies the table, which the ALGORITHM or LOCK asked for does not allow");
  }
  if (alter.algorithm == "instant" && !touches_only_columns(alter)) {
    fail(ErrorCode::alter_not_instant, "ALGORITHM=INSTANT is not supported for this operation.");
  }
}

class Rebuild {
 public:
  Rebuild(Context& context, Table& table, SchemaPtr before, bool copies)
      : context_(context), table_(table), before_(std::move(before)), target_(context, table), copies_(copies) {}

  void add(const Row& old_row) {
    const TableSchema& schema = table_.schema();
    std::vector<Value> row(schema.columns.size());
    for (std::size_t at = 0; at < row.size(); ++at) carry_over(old_row, row, at);
    ids_.fill(context_, table_, row);
    target_.generate(context_, row);
    target_.check_constraints(context_, row);
    target_.check_place(context_, row);
    if (table_.record_count() >= table_.capacity())
      fail(ErrorCode::table_full, "The table '{}' is full", schema.name.name);
    if (const auto duplicate = Store::find_duplicate(table_, row)) fail_duplicate(schema, *duplicate);
    context_.store().write(context_.transaction, table_, {}, {{}, Row::moved_from(row), context_.cause()});
  }

 private:
  void carry_over(const Row& old_row, std::vector<Value>& row, std::size_t at) {
    const Column& column = table_.schema().columns[at];
    const Column* old = same_column(*before_, column);
    if (column.generated) return;
    if (old == nullptr && column.role != ColumnRole::none) {
      const Microseconds now = context_.session.running.statement.now;
      row[at] = column.role == ColumnRole::row_end ? end_of_current_rows()
                                                   : Value::datetime(*DateTime::from_epoch(now), max_fraction_digits);
      return;
    }
    if (old == nullptr) {
      if (column.type.is_spatial() && !column.nullable && !column.default_expression &&
          context_.server.policy.value(Rule::spatial_checks) != "none")
        fail(ErrorCode::invalid_use_of_null, "Invalid use of NULL value in column '{}'", column.name);
      if (!column.auto_increment) target_.put_default(context_, row, at);
      if (column.type.has_date() && !row[at].is_null())
        target_.put(context_, row, at, row[at].as_datetime().is_zero() ? row[at] : seen(row[at], column));
      return;
    }
    const Value& value = old_row[static_cast<std::size_t>(old - before_->columns.data())];
    if (value.is_null() && !column.nullable && !column.auto_increment) {
      context_.diagnostics().complain(copies_ ? ErrorCode::data_truncated : ErrorCode::invalid_use_of_null,
                                      fmt::format("Invalid use of NULL value in column '{}'", column.name));
      row[at] = zero_value(column.type);
    } else if (old->type == column.type) {
      row[at] = value;
    } else {
      convert(row, at, seen(value, *old), old->type);
    }
  }

  Value seen(const Value& stored, const Column& column) const {
    return column.type.kind == Type::Kind::timestamp ? timestamp_in_zone(stored, context_.zone()) : stored;
  }

  /// Between two VARCHARs that are stored alike, the server copies bytes, and reports what does not fit as truncated.
  void convert(std::vector<Value>& row, std::size_t at, const Value& value, const Type& from) {
    const Column& column = table_.schema().columns[at];
    if (!value.is_null() && are_stored_alike(from, column.type)) {
      const std::string_view text = value.as_text();
      const std::size_t fits = character_offset(text, column.type.length, column.type.charset());
      if (fits < text.size())
        context_.diagnostics().complain(ErrorCode::data_truncated,
                                        fmt::format("Data truncated for column '{}'", column.name));
    }
    target_.put(context_, row, at, value);
  }

  Context& context_;
  Table& table_;
  SchemaPtr before_;
  Target target_;
  bool copies_;
  AutoIncrement ids_;
};

/// InnoDB keeps the order of a primary key, whatever ORDER BY says.
std::vector<Row> rows_to_copy(const Context& context, const Table& table, const TableSchema& after,
                              std::span<const sql::KeyPart> order) {
  const TableSchema& before = table.schema();
  std::vector<Row> rows = context.store().committed_rows(table);
  if (!after.period) std::erase_if(rows, [&before](const Row& row) { return !before.is_current(row); });
  Index sort;
  for (const sql::KeyPart& part : after.is_clustered() ? order.first(0) : order) {
    const std::optional<std::size_t> column = before.find_column(part.column);
    if (!column) fail(ErrorCode::unknown_column, "Unknown column '{}' in 'order clause'", part.column);
    sort.parts.push_back({*column, 0, part.descending});
  }
  if (!sort.parts.empty()) std::ranges::stable_sort(rows, {}, [&sort](const Row& row) { return sort.key_of(row); });
  return rows;
}

std::size_t rebuild(Context& context, Table& table, const SchemaPtr& after, bool copies, std::uint64_t counter,
                    std::span<const sql::KeyPart> order) {
  const SchemaPtr before = table.shared_schema();
  const std::vector<Row> rows = rows_to_copy(context, table, *after, order);
  context.store().rebuild(table, after, context.cause());
  size_memory_table(table, context.settings(), context.server.policy);
  table.start_auto_values_at(counter);
  Rebuild filler(context, table, before, copies);
  for (const Row& row : rows) filler.add(row);
  return rows.size();
}

bool differ_only_in_indexes(const TableSchema& before, const TableSchema& after) {
  TableSchema old_with_new_indexes = before;
  old_with_new_indexes.indexes = after.indexes;
  return has_same_layout(old_with_new_indexes, after) && before.is_transactional() &&
         before.is_clustered() == after.is_clustered() &&
         (!before.is_clustered() || before.indexes.front().parts == after.indexes.front().parts);
}

void reindex(Context& context, Table& table, const SchemaPtr& after) {
  context.store().reindex(table, after);
  table.for_each([&](const Key& record_key, const Record& record) {
    if (const auto duplicate =
            record.newest.row ? Store::find_duplicate(table, record.newest.row, record_key) : std::nullopt)
      fail_duplicate(*after, *duplicate);
  });
}

/// ALTER TABLE is logged as text, so each server would work such a default out for itself.
void check_added_defaults(const Context& context, const sql::AlterTable& alter) {
  if (!context.server.policy.is_on(Rule::volatile_defaults_cannot_be_added) ||
      !context.settings().is_on(Variable::sql_log_bin) || !context.server.globals.is_on(Variable::log_bin) ||
      context.settings().format() == BinlogFormat::statement)
    return;
  for (const sql::Alteration& alteration : alter.alterations) {
    const auto* placed = std::get_if<sql::PlaceColumn>(&alteration);
    if (placed != nullptr && placed->replaces.empty() && placed->column.default_value &&
        calls_unsafe_function(*placed->column.default_value->mentions))
      fail(ErrorCode::unsafe_function,
           "Statement is unsafe because it uses a system function that may return a different value on the replica.");
  }
}

void check_new_foreign_keys(Context& context, const Table& table, std::size_t count) {
  const std::vector<ForeignKey>& keys = table.schema().foreign_keys;
  if (count == 0 || keys.empty() || !context.settings().is_on(Variable::foreign_key_checks)) return;
  table.for_each([&](const Key&, const Record& record) {
    for (const ForeignKey& key : std::span(keys).last(count)) {
      if (!check_parent(context, table, key, record.newest.row)) return;
    }
  });
}

}  // namespace

Table& alter_table(Context& context, const sql::AlterTable& written, bool& is_prepared) {
  check_method_names(written, context.server.policy);
  Table& table = context.open_table(context.resolve(written.name), TableHold::upgradable);
  if (context.is_blocked()) return table;
  const sql::AlterTable alter = applicable_clauses(written, table.schema());
  if (alter.partition_change) {
    change_partitions(context, table, *alter.partition_change);
    return table;
  }
  check_added_defaults(context, alter);
  const SchemaPtr before = table.shared_schema();
  const SchemaPtr after = finish_draft(context, altered_draft(context, *before, alter));
  const bool only_renames = alter.new_name && alter.alterations.empty() && alter.added.checks.empty() &&
                            alter.added.foreign_keys.empty() && has_same_layout(*before, *after);
  const bool copies = !only_renames && copies_rows(context, *before, *after, alter);
  // RENAME and DISABLE KEYS by themselves do not make the definition anew.
  if (has_clauses(alter) || copies || alter.options.rebuilds || !alter.options.engine.empty() || alter.options.comment)
    check_required_primary_key(context, *after);
  check_method(alter, *before, copies);
  const bool is_instant =
      only_renames || (!copies && touches_only_columns(alter) && context.server.policy.is_on(Rule::instant_alter));
  // One that IF [NOT] EXISTS has emptied waits for no one.
  const bool is_emptied = has_clauses(written) && !has_clauses(alter) && !copies && is_instant && !alter.new_name;
  if (!is_emptied && !lock_for_change(context, table, copies, is_instant, is_prepared)) return table;
  follow_in_children(context, *before, *after);
  const std::uint64_t counter =
      std::max<std::uint64_t>(alter.options.auto_increment.value_or(table.next_auto_value()), 1);
  if (copies || (!has_same_layout(*before, *after) && !differ_only_in_indexes(*before, *after))) {
    const std::size_t rows = rebuild(context, table, after, copies, counter, alter.order);
    context.session.running.result.affected = copies ? rows : 0;
    table.set_rebuilt(
        {table.rebuilt().first_unseen, is_instant && !context.server.policy.is_on(Rule::instant_alter_ends_snapshots)});
  } else {
    if (!has_same_layout(*before, *after)) reindex(context, table, after);
    table.redefine(after);
    if (alter.options.auto_increment) table.start_auto_values_at(counter);
    if (alter.options.auto_increment)
      table.for_each([&table](const Key&, const Record& record) {
        if (record.newest.row) table.note_auto_value(record.newest.row);
      });
  }
  context.store().index_constraints(table);
  check_new_foreign_keys(context, table, added_foreign_keys(context, alter));
  if (!context.is_blocked() && alter.new_name && context.resolve(*alter.new_name) != before->name)
    rename_table(context, table.id(), context.resolve(*alter.new_name));
  return table;
}

}  // namespace replsim
