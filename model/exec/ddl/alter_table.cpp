// ALTER TABLE: edits a draft of the definition, and rebuilds the rows where their shape or keys change.

#include "model/base/text.hpp"
#include "model/exec/ddl/draft.hpp"
#include "model/exec/ddl/tables.hpp"
#include "model/exec/dml/auto_increment.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/dml/target.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

bool mentions_column(const sql::Expr& expression, std::string_view name) {
  const auto in_any = [name](const std::vector<sql::Expr>& parts) {
    return std::ranges::any_of(parts, [name](const sql::Expr& part) { return mentions_column(part, name); });
  };
  if (const auto* call = expression.as<sql::Call>()) return in_any(call->arguments);
  if (const auto* cast = expression.as<sql::Cast>()) return in_any(cast->operand);
  return expression.as<sql::ColumnRef>() != nullptr && same_word(expression.as<sql::ColumnRef>()->name, name);
}

class DraftEditor {
 public:
  DraftEditor(Context& context, Draft& draft) : context_(context), draft_(draft), columns_(draft.table.columns) {}

  void operator()(const sql::PlaceColumn& placed) {
    Column column = define_column(context_, placed.column, draft_.table);
    std::size_t position = columns_.size();
    if (!placed.replaces.empty()) {
      position = existing(placed.replaces);
      column.id = columns_[position].id;
      rename_column(position, column.name);
      columns_.erase(columns_.begin() + static_cast<std::ptrdiff_t>(position));
    }
    draft_.add_column(std::move(column), placed.first           ? 0
                                         : placed.after.empty() ? position
                                                                : existing(placed.after) + 1);
  }

  void operator()(const sql::SetDefault& change) {
    set_default(context_, columns_[existing(change.column)], change.value);
  }

  void operator()(const sql::RenamePart& rename) {
    if (rename.part == sql::TablePart::column) return rename_column(existing(rename.from), rename.to);
    const auto key = std::ranges::find_if(
        draft_.keys, [&rename](const Draft::Key& one) { return same_word(one.definition.name, rename.from); });
    if (key == draft_.keys.end())
      fail(ErrorCode::no_such_key, "Key '{}' doesn't exist in table '{}'", rename.from, draft_.table.name.name);
    key->definition.name = rename.to;
  }

  void operator()(const sql::DropPart& drop) {
    using Part = sql::TablePart;
    const auto applies = [&drop](Part part, std::string_view name) {
      return (drop.part == part || drop.part == Part::constraint) && same_word(name, drop.name);
    };
    const bool found =
        drop.part == Part::column
            ? drop_column(drop.name)
            : std::erase_if(draft_.foreign_keys,
                            [&](const auto& key) { return applies(Part::foreign_key, key.name); }) > 0 ||
                  std::erase_if(draft_.table.checks,
                                [&](const auto& check) { return applies(Part::check, check.name); }) > 0 ||
                  std::erase_if(draft_.keys, [&](const auto& key) { return applies(Part::key, key.definition.name); }) >
                      0;
    if (found) return;
    fail(drop.part == Part::check        ? ErrorCode::no_such_check
         : drop.part == Part::constraint ? ErrorCode::no_such_constraint
                                         : ErrorCode::cannot_drop_column_or_key,
         "Can't DROP '{}'; check that it exists", drop.name);
  }

 private:
  std::size_t existing(const std::string& name) const {
    const std::optional<std::size_t> column = draft_.table.find_column(name);
    if (!column) fail(ErrorCode::unknown_column, "Unknown column '{}' in '{}'", name, draft_.table.name.name);
    return *column;
  }

  void check_no_expression_needs(const std::string& name) const {
    for (const Column& column : columns_) {
      if (column.generated && mentions_column(column.generated->expression, name))
        fail(ErrorCode::generated_column_dependency, "Column '{}' has a generated column dependency.", name);
    }
    for (const sql::CheckDefinition& check : draft_.table.checks) {
      if (mentions_column(check.condition->expression, name))
        fail(ErrorCode::column_needed_by_check, "Check constraint '{}' uses column '{}'", check.name, name);
    }
  }

  void rename_column(std::size_t position, const std::string& to) {
    const std::string from = columns_[position].name;
    if (!same_word(from, to)) check_no_expression_needs(from);
    const auto follow = [&](std::string& name) { name = same_word(name, from) ? to : name; };
    follow(columns_[position].name);
    for (Draft::Key& key : draft_.keys) {
      for (sql::KeyPart& part : key.definition.parts) follow(part.column);
    }
    for (sql::ForeignKeyDefinition& key : draft_.foreign_keys) {
      std::ranges::for_each(key.columns, follow);
      if (key.parent == draft_.table.name) std::ranges::for_each(key.parent_columns, follow);
    }
  }

  bool drop_column(const std::string& name) {
    const auto is_it = [&name](std::string_view other) { return same_word(other, name); };
    if (std::erase_if(columns_, [&](const Column& column) { return is_it(column.name); }) == 0) return false;
    // A check on this column alone goes with it.
    std::erase_if(draft_.table.checks, [&](const sql::CheckDefinition& check) {
      return mentions_column(check.condition->expression, name) &&
             std::ranges::none_of(columns_, [&check](const Column& other) {
               return mentions_column(check.condition->expression, other.name);
             });
    });
    check_no_expression_needs(name);
    for (const sql::ForeignKeyDefinition& key : draft_.foreign_keys) {
      if (std::ranges::any_of(key.columns, is_it))
        fail(ErrorCode::column_needed_by_foreign_key, "Cannot drop column '{}': needed in a foreign key constraint",
             name);
    }
    for (Draft::Key& key : draft_.keys)
      std::erase_if(key.definition.parts, [&](const sql::KeyPart& part) { return is_it(part.column); });
    std::erase_if(draft_.keys, [](const Draft::Key& key) { return key.definition.parts.empty(); });
    return true;
  }

  Context& context_;
  Draft& draft_;
  std::vector<Column>& columns_;
};

Draft altered_draft(Context& context, const TableSchema& schema, const sql::AlterTable& alter) {
  Draft draft = Draft::of(schema);
  if (!alter.options.engine.empty()) draft.table.engine = engine_named(alter.options.engine);
  draft.table.collation =
      resolve_collation(context, alter.convert_to.value_or(alter.options.text), draft.table.collation);
  // Constraints are dropped before the columns that they hold, whatever the order written.
  std::vector<sql::Alteration> alterations = alter.alterations;
  std::stable_partition(alterations.begin(), alterations.end(), [](const sql::Alteration& one) {
    const auto* drop = std::get_if<sql::DropPart>(&one);
    return drop != nullptr && drop->part != sql::TablePart::column;
  });
  for (const sql::Alteration& alteration : alterations) std::visit(DraftEditor(context, draft), alteration);
  if (draft.table.columns.empty())
    fail(ErrorCode::cannot_drop_all_columns, "You can't delete all columns with ALTER TABLE; use DROP TABLE instead");
  for (Column& column : draft.table.columns) {
    if (!alter.convert_to || !column.type.has_collation() || column.type.charset() == Charset::binary) continue;
    column.type.rules.collation = draft.table.collation;
    if (column.default_value)
      column.default_value = assign(*column.default_value, column.type, column.name, context.conversion());
  }
  draft.add(alter.added);
  const bool has_references = !schema.foreign_keys.empty() || !references_to(context.store(), schema.name).empty();
  if (has_references && draft.table.engine != schema.engine)
    fail(ErrorCode::engine_change_with_foreign_key,
         "Cannot change table's storage engine because the table participates in a foreign key constraint.");
  return draft;
}

const Column* same_column(const TableSchema& schema, const Column& column) {
  const auto found = std::ranges::find(schema.columns, column.id, &Column::id);
  return found == schema.columns.end() ? nullptr : &*found;
}

/// Keeps other tables' foreign keys pointing at the same columns.
void follow_in_children(Context& context, const TableSchema& before, const TableSchema& after) {
  for (const Reference& reference : references_to(context.store(), before.name)) {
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
                              return a.id == b.id && is_compatible(a.type, b.type) && a.nullable == b.nullable &&
                                     a.generated == b.generated && a.auto_increment == b.auto_increment;
                            }) &&
         std::ranges::equal(before.indexes, after.indexes,
                            [](const Index& a, const Index& b) { return a.kind == b.kind && a.parts == b.parts; });
}

/// Whether the server would copy the rows, which is what it counts as affected.
bool copies_rows(const Context& context, const TableSchema& before, const TableSchema& after,
                 const sql::AlterTable& alter) {
  if (before.temporary || before.engine != after.engine || alter.algorithm == "copy" ||
      (!alter.added.checks.empty() && !after.checks.empty()) || alter.options.partitioned)
    return true;
  if (!before.is_transactional()) {
    return !has_same_layout(before, after) || !alter.options.engine.empty() || alter.options.rebuilds ||
           alter.options.auto_increment || alter.convert_to ||
           !std::ranges::equal(before.columns, after.columns, {}, &Column::type, &Column::type);
  }
  if (before.has_primary_key() && !after.has_primary_key()) return true;
  if (!alter.added.foreign_keys.empty() && context.settings().is_on(Variable::foreign_key_checks)) return true;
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

bool touches_only_columns(const sql::AlterTable& alter) {
  return alter.added.keys.empty() && !alter.options.rebuilds && alter.options.engine.empty();
}

/// In place, it needs the table to itself twice, and in between lets in those who queued behind it. `is_prepared`
/// says that the first time is over.
void lock_for_change(Context& context, const Table& table, bool copies, bool is_instant, bool& is_prepared) {
  if (copies) context.hold_table(table, TableHold::no_write);
  if (!copies && !is_instant && !is_prepared) {
    context.hold_table(table, TableHold::exclusive);
    is_prepared = true;
    context.store().locks.unlock(context.session.id,
                                 {ObjectLock::Object::definition, table.id(), TableHold::exclusive});
  }
  context.hold_table(table, TableHold::exclusive);
}

void check_method(const sql::AlterTable& alter, bool copies) {
  if (copies && (is_one_of(alter.algorithm, {"inplace", "instant"}) || alter.lock == "none")) {
    fail(ErrorCode::alter_needs_copy,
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
    if (const auto duplicate = Store::find_duplicate(table_, row)) fail_duplicate(schema, *duplicate);
    context_.store().write(context_.transaction, table_, {}, {{}, Row::moved_from(row), context_.cause()});
  }

 private:
  void carry_over(const Row& old_row, std::vector<Value>& row, std::size_t at) {
    const Column& column = table_.schema().columns[at];
    const Column* old = same_column(*before_, column);
    if (column.generated) return;
    if (old == nullptr) {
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
    return column.type.kind == Type::Kind::timestamp ? timestamp_in_zone(stored, context_.settings().zone()) : stored;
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

std::size_t rebuild(Context& context, Table& table, const SchemaPtr& after, bool copies, std::uint64_t counter) {
  const SchemaPtr before = table.shared_schema();
  const std::vector<Row> rows = context.store().committed_rows(table);
  context.store().rebuild(table, after, context.cause());
  table.set_next_auto_value(counter);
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

void check_new_foreign_keys(Context& context, const Table& table, std::size_t count) {
  const std::vector<ForeignKey>& keys = table.schema().foreign_keys;
  if (count == 0 || keys.empty() || !context.settings().is_on(Variable::foreign_key_checks)) return;
  table.for_each([&](const Key&, const Record& record) {
    for (const ForeignKey& key : std::span(keys).last(count)) check_parent(context, table, key, record.newest.row);
  });
}

}  // namespace

Table& alter_table(Context& context, const sql::AlterTable& alter, bool& is_prepared) {
  Table& table = context.open_table(context.resolve(alter.name), TableHold::upgradable);
  const SchemaPtr before = table.shared_schema();
  const SchemaPtr after = finish_draft(context, altered_draft(context, *before, alter));
  const bool only_renames = alter.new_name && alter.alterations.empty() && has_same_layout(*before, *after);
  const bool copies = !only_renames && copies_rows(context, *before, *after, alter);
  check_method(alter, copies);
  const bool is_instant =
      only_renames || (!copies && touches_only_columns(alter) && context.server.policy.is_on(Rule::instant_alter));
  lock_for_change(context, table, copies, is_instant, is_prepared);
  follow_in_children(context, *before, *after);
  const std::uint64_t counter =
      std::max<std::uint64_t>(alter.options.auto_increment.value_or(table.next_auto_value()), 1);
  if (copies || (!has_same_layout(*before, *after) && !differ_only_in_indexes(*before, *after))) {
    const std::size_t rows = rebuild(context, table, after, copies, counter);
    context.session.result.affected = copies ? rows : 0;
    table.set_rebuilt(
        {table.rebuilt().first_unseen, is_instant && !context.server.policy.is_on(Rule::instant_alter_ends_snapshots)});
  } else {
    if (!has_same_layout(*before, *after)) reindex(context, table, after);
    table.redefine(after);
    table.set_next_auto_value(counter);
    if (alter.options.auto_increment)
      table.for_each([&table](const Key&, const Record& record) {
        if (record.newest.row) table.note_auto_value(record.newest.row);
      });
  }
  check_new_foreign_keys(context, table, alter.added.foreign_keys.size());
  note_table_options(context.session, alter.options, alter.added);
  if (alter.new_name && context.resolve(*alter.new_name) != before->name)
    rename_table(context, table.id(), context.resolve(*alter.new_name));
  return table;
}

}  // namespace replsim
