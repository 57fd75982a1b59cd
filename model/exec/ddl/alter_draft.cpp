// What the clauses of ALTER TABLE do to a table's definition.

#include "model/base/text.hpp"
#include "model/exec/ddl/storage_limits.hpp"
#include "model/exec/ddl/table_draft.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/resolve_type.hpp"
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
    if (const PartitioningPtr& partitioning = draft_.table.partitioning) {
      const auto is_it = [&name](const std::string& other) { return same_word(other, name); };
      if (partitioning->expression ? mentions_column(partitioning->expression->expression, name)
                                   : std::ranges::any_of(partitioning->columns, is_it))
        fail(ErrorCode::column_needed_by_partitioning, "Column '{}' has a partitioning function dependency", name);
    }
    for (const Column& column : columns_) {
      if (column.generated && mentions_column(column.generated->expression, name))
        fail(ErrorCode::generated_column_dependency, "Column '{}' has a generated column dependency.", name);
    }
    for (const sql::CheckDefinition& check : draft_.table.checks) {
      if (mentions_column(check.condition->expression, name))
        fail(ErrorCode::column_needed_by_check, "Check constraint '{}' uses column '{}'", check.name, name);
    }
  }

  /// Before MySQL 8.0 a release either fails or rewrites the function.
  void check_rename_is_known(const std::string& name) const {
    const Partitioning& partitioning = *draft_.table.partitioning;
    if (partitioning.expression ? mentions_column(partitioning.expression->expression, name)
                                : std::ranges::count(partitioning.columns, name) > 0)
      not_modelled("renaming a column that partitions its table");
  }

  void rename_column(std::size_t position, const std::string& to) {
    const std::string from = columns_[position].name;
    if (!same_word(from, to) && draft_.table.partitioning &&
        !context_.server.policy.is_on(Rule::only_innodb_partitions))
      check_rename_is_known(from);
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

}  // namespace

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
  choose_row_format(context, alter.options, true, draft.table);
  if (alter.removes_partitioning && !schema.partitioning)
    fail(ErrorCode::not_partitioned, "Partition management on a not partitioned table is not possible");
  if (alter.removes_partitioning || alter.options.partitioning) draft.table.partitioning = nullptr;
  draft.partitioning = alter.options.partitioning;
  const bool has_references = !schema.foreign_keys.empty() || !context.store().references_to(schema.name).empty();
  if (has_references && draft.table.engine != schema.engine)
    fail(ErrorCode::engine_change_with_foreign_key,
         "Cannot change table's storage engine because the table participates in a foreign key constraint.");
  return draft;
}

}  // namespace replsim
