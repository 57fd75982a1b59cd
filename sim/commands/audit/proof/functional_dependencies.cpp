#include "sim/commands/audit/proof/functional_dependencies.hpp"

#include "model/base/text.hpp"
#include "sim/commands/audit/proof/type_families.hpp"

namespace replsim::audit {
namespace {

/// The operands that cannot be NULL where the condition holds.
Expressions never_null_in(const Expr& condition) {
  if (call_to(condition, {"=", "<>", "<", "<=", ">", ">=", "between", "like"}) != nullptr) return parts_of(condition);
  if (const sql::Call* list = call_to(condition, {"in"})) return {&list->arguments.front()};
  const sql::Call* negation = call_to(condition, {"not"});
  return negation != nullptr && call_to(negation->arguments.front(), {"is null"}) != nullptr
             ? parts_of(negation->arguments.front())
             : Expressions{};
}

}  // namespace

bool is_limit_of_one(const sql::Limit* limit) {
  const auto* count = limit != nullptr ? limit->count.as<sql::Literal>() : nullptr;
  return count != nullptr && count->text == "1";
}

FunctionalDependencies::FunctionalDependencies(const Outline& outline, const QueryBlock& block)
    : outline_(&outline), block_(&block) {
  const auto note_not_null = [&](const Expr* condition, const JoinedTable* only) {
    for (const Expr* operand : never_null_in(*condition)) {
      const std::optional<ColumnId> column = outline.column_of(*operand);
      if (column && (only == nullptr || column->table == only)) not_null_.insert(*column);
    }
  };
  for (const Expr* condition : block.conditions) note_not_null(condition, nullptr);
  // Two rows in which an outer join has filled a table with NULLs agree on that table.
  for (const JoinedTable* table : block.tables) {
    for (const Expr* condition : table->on) note_not_null(condition, table);
  }
  close();
}

void FunctionalDependencies::assume_equal(const Expr& key) {
  const std::optional<ColumnId> column = outline_->column_of(key);
  if (!column) return assumed_.push_back(&outline_->meaning(key));
  raise(*column, has_spellings(key, *outline_) ? Likeness::equal : Likeness::identical);
}

FunctionalDependencies FunctionalDependencies::given_equal(const Expressions& keys) const {
  FunctionalDependencies further = *this;
  for (const Expr* key : keys) further.assume_equal(*key);
  further.close();
  return further;
}

FunctionalDependencies FunctionalDependencies::given_tie(const Expressions& keys) const {
  Expressions whole = keys;
  std::erase_if(whole, [this](const Expr* key) {
    const Type* type = declared_type(*key, *outline_);
    return type != nullptr && !type->is_sorted_whole();
  });
  return given_equal(whole);
}

FunctionalDependencies FunctionalDependencies::given_row_of(const JoinedTable& table) const {
  FunctionalDependencies further = *this;
  further.fixed_.emplace(&table, nullptr);
  further.close();
  return further;
}

bool FunctionalDependencies::raise(ColumnId column, Likeness to) {
  if (likeness(column) >= to) return false;
  columns_[column] = to;
  return true;
}

/// ROLLUP makes several rows of one, and puts NULL into their keys, so nothing follows there.
void FunctionalDependencies::close() {
  for (bool grew = !block_->rolls_up; grew;) {
    grew = false;
    for (const Expr* condition : block_->conditions) grew |= apply(*condition, nullptr);
    for (const JoinedTable* table : block_->tables) {
      if (is_same_row_of(*table)) continue;
      for (const Expr* condition : can_apply_on(*table) ? table->on : Expressions{}) grew |= apply(*condition, table);
      grew |= table->table ? fix_by_key(*table) : fix_derived(*table);
    }
  }
}

/// Whether the two rows are alike in all that the outer join reads of the other tables, so that either both have a
/// match or neither has.
bool FunctionalDependencies::can_apply_on(const JoinedTable& table) const {
  return std::ranges::none_of(table.on, [&](const Expr* condition) {
    return outline_->any_part(*condition, [&](const Expr& part) {
      const std::optional<ColumnId> column = outline_->column_of(part);
      return column && column->table != &table && likeness(*column) == Likeness::open;
    });
  });
}

bool FunctionalDependencies::apply(const Expr& condition, const JoinedTable* only) {
  if (const sql::Call* test = call_to(condition, {"is null"})) {
    const std::optional<ColumnId> column = outline_->column_of(test->arguments.front());
    const Type* type = column ? declared_type(*column, *outline_) : nullptr;
    // A date that is zero counts as NULL here.
    return type != nullptr && !type->has_date() && (only == nullptr || column->table == only) &&
           raise(*column, Likeness::identical);
  }
  const sql::Call* equality = call_to(condition, {"=", "<=>", "in"});
  if (equality == nullptr || equality->arguments.size() != 2) return false;
  // A digest or an ORM writes a list of any length as one placeholder.
  if (call_to(condition, {"in"}) != nullptr && equality->arguments[1].as<sql::Parameter>() != nullptr) return false;
  const bool left_grew = equate(equality->arguments[0], equality->arguments[1], only);
  return equate(equality->arguments[1], equality->arguments[0], only) || left_grew;
}

bool FunctionalDependencies::equate(const Expr& column, const Expr& value, const JoinedTable* only) {
  const std::optional<ColumnId> id = outline_->column_of(column);
  if (!id || (only != nullptr && id->table != only)) return false;
  if (likeness(value) < (outline_->column_of(value) ? Likeness::equal : Likeness::identical)) return false;
  if (const Type* type = declared_type(*id, *outline_)) {
    return matches_one_value(*type, value, *outline_) &&
           raise(*id, has_spellings(*type) ? Likeness::equal : Likeness::identical);
  }
  const Family family = family_of(column, *outline_);
  return (family == Family::exact || family == Family::temporal) && family == family_of(value, *outline_) &&
         raise(*id, Likeness::identical);
}

/// A unique key lets any number of rows have NULL.
bool FunctionalDependencies::fix_by_key(const JoinedTable& table) {
  for (const Index& index : table.table->indexes) {
    const bool is_agreed = std::ranges::all_of(index.parts, [&](const IndexPart& part) {
      const ColumnId column{&table, part.column};
      return likeness(column) != Likeness::open && (!column.definition()->nullable || not_null_.contains(column));
    });
    if (index.is_unique() && is_agreed) return fixed_.emplace(&table, &index).second;
  }
  return false;
}

bool FunctionalDependencies::fix_derived(const JoinedTable& table) {
  if (table.query == nullptr || table.is_lateral) return false;
  const std::vector<const QueryBlock*>& blocks = outline_->blocks_of(*table.query);
  Expressions agreed;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (likeness(ColumnId{&table, column}) != Likeness::open) agreed.push_back(blocks.front()->outputs[column]);
  }
  const bool is_fixed =
      (table.query->limit && is_limit_of_one(&*table.query->limit)) ||
      (blocks.size() == 1 && FunctionalDependencies(*outline_, *blocks.front()).given_equal(agreed).is_same_result());
  return is_fixed && fixed_.emplace(&table, nullptr).second;
}

Likeness FunctionalDependencies::likeness(ColumnId column) const {
  if (column.table->block != block_ || is_same_row_of(*column.table)) return Likeness::identical;
  const auto found = columns_.find(column);
  return found == columns_.end() ? Likeness::open : found->second;
}

bool FunctionalDependencies::is_assumed(const Expr& expression) const {
  // Two texts with a ? in them may be given different values.
  return std::ranges::any_of(assumed_, [&expression](const Expr* key) {
    return key == &expression || (key->source == expression.source && key->node.index() == expression.node.index() &&
                                  key->source.find('?') == std::string_view::npos);
  });
}

/// An aggregate is alike in two rows of the same group, and GROUP BY is what says whether they are.
Likeness FunctionalDependencies::likeness(const Expr& expression) const {
  const Expr& meant = outline_->meaning(expression);
  if (const std::optional<ColumnId> column = outline_->column_of(meant)) return likeness(*column);
  Likeness least = Likeness::identical;
  const auto assigns = [](const Expr& part) { return call_to(part, {":="}) != nullptr; };
  if (meant.as<sql::ColumnRef>() != nullptr ||
      (meant.as<sql::UserVariable>() != nullptr && outline_->any_part(assigns))) {
    least = Likeness::open;
  } else if (meant.as<sql::Aggregate>() != nullptr) {
    const bool is_in_own_key = std::ranges::any_of(block_->group, [&](const Expr* key) {
      return outline_->any_part(*key, [&meant](const Expr& part) { return &part == &meant; });
    });
    least = is_in_own_key || likeness(block_->group) == Likeness::open ? Likeness::open : Likeness::identical;
  } else if (meant.as<sql::WindowCall>() != nullptr) {
    least = is_same_row_of_window() ? likeness(parts_of(meant)) : Likeness::open;
  } else if (meant.as<sql::Subquery>() != nullptr) {
    outline_->any_part(meant, [&](const Expr& part) {
      if (const std::optional<ColumnId> read = outline_->column_of(part)) least = std::min(least, likeness(*read));
      return false;
    });
  } else {
    least = likeness(parts_of(meant));
  }
  if (!is_assumed(meant)) return least;
  return std::max(least, has_spellings(meant, *outline_) ? Likeness::equal : Likeness::identical);
}

Likeness FunctionalDependencies::likeness(const Expressions& expressions) const {
  Likeness least = Likeness::identical;
  for (const Expr* expression : expressions) least = std::min(least, likeness(*expression));
  return least;
}

bool FunctionalDependencies::is_same_row() const { return fixed_.size() == block_->tables.size(); }

bool FunctionalDependencies::is_same_row_of_window() const {
  return !block_->rolls_up && (is_same_row() || (block_->is_grouped && likeness(block_->group) != Likeness::open));
}

bool FunctionalDependencies::is_same_result() const {
  const auto are_agreed = [this](const Expressions& keys) {
    return std::ranges::all_of(keys, [this](const Expr* key) {
      const bool is_whole = outline_->column_of(*key) || is_assumed(outline_->meaning(*key));
      return likeness(*key) >= (is_whole ? Likeness::equal : Likeness::identical);
    });
  };
  return (!block_->rolls_up && (is_same_row() || (block_->is_grouped && are_agreed(block_->group)))) ||
         (block_->is_distinct && are_agreed(block_->outputs));
}

std::string FunctionalDependencies::keys_used() const {
  std::vector<std::string> keys;
  for (const JoinedTable* table : block_->tables) {
    const auto found = fixed_.find(table);
    if (found == fixed_.end() || found->second == nullptr) continue;
    std::vector<std::string> names;
    for (const IndexPart& part : found->second->parts) names.push_back(table->columns[part.column]);
    keys.push_back(fmt::format("{}({})", table->table->name.name, join(names, ", ")));
  }
  return join(keys, " and ");
}

}  // namespace replsim::audit
