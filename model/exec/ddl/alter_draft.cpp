// What the clauses of ALTER TABLE do to a table's definition.

#include "model/base/overloaded.hpp"
#include "model/base/text.hpp"
#include "model/exec/ddl/implied_columns.hpp"
#include "model/exec/ddl/storage_limits.hpp"
#include "model/exec/ddl/table_draft.hpp"
#include "model/exec/ddl/tables.hpp"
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
    draft_.add_column(std::move(column), placed.first           ? first_place()
                                         : placed.after.empty() ? position
                                                                : existing(placed.after) + 1);
  }

  void operator()(const sql::SetDefault& change) {
    set_default(context_, columns_[existing(change.column)], change.value);
  }

  void operator()(const sql::SwitchPart& change) {
    if (change.part == sql::TablePart::column) {
      columns_[existing(change.name)].invisible = !change.is_on;
    } else if (change.part == sql::TablePart::key) {
      existing_key(change.name).invisible = !change.is_on;
    } else {
      const auto check =
          std::ranges::find_if(draft_.table.checks, [&](const auto& one) { return same_word(one.name, change.name); });
      if (check == draft_.table.checks.end())
        fail(change.part == sql::TablePart::check ? ErrorCode::no_such_check : ErrorCode::no_such_constraint,
             "Constraint '{}' is not found in the table.", change.name);
      check->enforced = change.is_on;
    }
  }

  void operator()(const sql::RenamePart& rename) {
    if (rename.part == sql::TablePart::column) return rename_column(existing(rename.from), rename.to);
    existing_key(rename.from).name = rename.to;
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
  /// A generated primary key stays first.
  std::size_t first_place() const {
    return (context_.session.is_applier || context_.settings().is_on(Variable::generate_primary_key)) &&
                   !columns_.empty() && columns_.front().invisible && columns_.front().name == "my_row_id" &&
                   columns_.front().auto_increment
               ? 1
               : 0;
  }

  std::size_t existing(const std::string& name) const {
    const std::optional<std::size_t> column = draft_.table.find_column(name);
    if (!column) fail(ErrorCode::unknown_column, "Unknown column '{}' in '{}'", name, draft_.table.name.name);
    return *column;
  }

  sql::KeyDefinition& existing_key(const std::string& name) const {
    const auto key = std::ranges::find_if(
        draft_.keys, [&name](const Draft::Key& one) { return same_word(one.definition.name, name); });
    if (key == draft_.keys.end())
      fail(ErrorCode::no_such_key, "Key '{}' doesn't exist in table '{}'", name, draft_.table.name.name);
    return key->definition;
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
    for (const Draft::Key& key : draft_.keys) {
      for (const sql::KeyPart& part : key.definition.parts) {
        if (part.expression && mentions_column(part.expression->expression, name))
          fail(ErrorCode::column_needed_by_functional_key,
               "Column '{}' has a functional index dependency and cannot be dropped or renamed.", name);
      }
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

template <typename Part>
bool has_named(const std::vector<Part>& parts, std::string_view name) {
  return std::ranges::any_of(parts, [name](const Part& part) { return same_word(part.name, name); });
}

bool has_part(const TableSchema& schema, sql::TablePart part, std::string_view name) {
  using Part = sql::TablePart;
  const auto is = [part](Part kind) { return part == kind || part == Part::constraint; };
  if (part == Part::column) return has_named(schema.columns, name);
  return (is(Part::key) && has_named(schema.indexes, name)) ||
         (is(Part::foreign_key) && has_named(schema.foreign_keys, name)) ||
         (is(Part::check) && has_named(schema.checks, name));
}

bool is_passed_over(const sql::Alteration& alteration, const TableSchema& schema) {
  constexpr sql::TablePart column = sql::TablePart::column;
  return std::visit(
      Overloaded{
          [&](const sql::PlaceColumn& placed) {
            return placed.is_conditional && (placed.replaces.empty() ? has_part(schema, column, placed.column.name)
                                                                     : !has_part(schema, column, placed.replaces));
          },
          [&](const sql::DropPart& drop) { return drop.if_exists && !has_part(schema, drop.part, drop.name); },
          [&](const sql::RenamePart& rename) {
            return rename.if_exists && !has_part(schema, rename.part, rename.from);
          },
          [&](const sql::SetDefault& change) { return change.if_exists && !has_part(schema, column, change.column); },
          [](const sql::SwitchPart&) { return false; },
      },
      alteration);
}

void check_versioning_change(const Context& context, const TableSchema& schema, const sql::AlterTable& alter) {
  const std::string& name = schema.name.name;
  if (schema.is_sequence) not_modelled("ALTER TABLE on a sequence");
  if (alter.options.is_versioned == true && schema.period)
    fail(ErrorCode::already_versioned, "Table `{}` is already system-versioned", name);
  if (alter.options.is_versioned == false && !schema.period)
    fail(ErrorCode::not_versioned, "Table `{}` is not system-versioned", name);
  if (alter.options.is_versioned == true && !context.store().references_to(schema.name).empty())
    not_modelled("a foreign key to a system-versioned table");
  const bool changes_columns =
      !alter.options.engine.empty() || std::ranges::any_of(alter.alterations, [](const sql::Alteration& one) {
        const auto* drop = std::get_if<sql::DropPart>(&one);
        return std::holds_alternative<sql::PlaceColumn>(one) ||
               (drop != nullptr && drop->part == sql::TablePart::column);
      });
  if (schema.period && changes_columns && !context.session.is_applier &&
      !context.settings().is_on(Variable::alter_keeps_history))
    fail(ErrorCode::history_prevents_alter,
         "Not allowed for system-versioned `{}`. Change @@system_versioning_alter_history to proceed with ALTER.",
         name);
}

}  // namespace

sql::AlterTable applicable_clauses(const sql::AlterTable& alter, const TableSchema& schema) {
  sql::AlterTable kept = alter;
  std::erase_if(kept.alterations, [&schema](const sql::Alteration& one) { return is_passed_over(one, schema); });
  const auto is_there = [&](sql::TablePart part, const std::string& name) {
    return has_part(schema, part, name) && std::ranges::none_of(kept.alterations, [&](const sql::Alteration& one) {
             const auto* drop = std::get_if<sql::DropPart>(&one);
             return drop != nullptr && drop->part == part && same_word(drop->name, name);
           });
  };
  std::erase_if(kept.added.keys, [&](const sql::KeyDefinition& key) {
    return key.if_not_exists && is_there(sql::TablePart::key, key.kind == KeyKind::primary ? "PRIMARY"
                                                              : key.name.empty()           ? key.parts.front().column
                                                                                           : key.name);
  });
  std::erase_if(kept.added.foreign_keys, [&](const sql::ForeignKeyDefinition& key) {
    return key.if_not_exists && is_there(sql::TablePart::foreign_key, key.name.empty() ? key.index_name : key.name);
  });
  std::erase_if(kept.added.checks, [&](const sql::CheckDefinition& check) {
    return check.if_not_exists && is_there(sql::TablePart::check, check.name);
  });
  return kept;
}

Draft altered_draft(Context& context, const TableSchema& schema, const sql::AlterTable& alter) {
  check_versioning_change(context, schema, alter);
  check_generated_key_change(context, schema, alter);
  Draft draft = Draft::of(schema);
  draft.table.engine = available_engine(alter.options.engine, context.settings()).value_or(schema.engine);
  draft.table.comment = alter.options.comment.value_or(schema.comment);
  draft.is_versioned = alter.options.is_versioned.value_or(draft.is_versioned);
  draft.table.collation =
      resolve_collation(context, alter.convert_to.value_or(alter.options.text), draft.table.collation);
  // Constraints are dropped before the columns that they hold, whatever the order written.
  std::vector<sql::Alteration> alterations = alter.alterations;
  std::stable_partition(alterations.begin(), alterations.end(), [](const sql::Alteration& one) {
    const auto* drop = std::get_if<sql::DropPart>(&one);
    return drop != nullptr && drop->part != sql::TablePart::column;
  });
  for (const sql::Alteration& alteration : alterations) std::visit(DraftEditor(context, draft), alteration);
  if (std::ranges::all_of(draft.table.columns, &Column::is_hidden))
    fail(ErrorCode::cannot_drop_all_columns, "You can't delete all columns with ALTER TABLE; use DROP TABLE instead");
  for (Column& column : draft.table.columns) {
    if (!alter.convert_to || !column.type.has_collation() || column.type.charset() == Charset::binary) continue;
    if (column.type.kind == Type::Kind::long_text) {
      const std::uint64_t characters = column.type.length / max_bytes_per_character(column.type.charset());
      column.type.length = long_text_holding(characters * max_bytes_per_character(charset_of(draft.table.collation)));
    }
    column.type.rules.collation = draft.table.collation;
    if (column.default_value)
      column.default_value = assign(*column.default_value, column.type, column.name, context.conversion());
  }
  draft.add(alter.added, context);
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
