// UPDATE, DELETE and definitions.

#include "model/exec/functions/function.hpp"
#include "sim/commands/audit/proof/reasoner.hpp"
#include "sim/commands/audit/proof/type_families.hpp"

namespace replsim::audit {
namespace {

using enum NondeterminismRisk::Kind;

bool reads(const Expr& value, ColumnId column, const Outline& outline) {
  return outline.any_part(value, [&](const Expr& part) { return outline.column_of(part) == column; });
}

bool reads_a_column(const Expr& value, const Outline& outline) {
  return outline.any_part(value, [](const Expr& part) { return part.as<sql::ColumnRef>() != nullptr; });
}

/// Whether it adds to exact numbers that neither the amounts nor its conditions read.
bool only_counts(const sql::Update& update, const Outline& outline) {
  return outline.root().limit == nullptr &&
         std::ranges::all_of(update.assignments, [&](const sql::Assignment& assignment) {
           const ColumnId column = *outline.column_of(assignment.column);
           const sql::Call* sum = call_to(assignment.value, {"+", "-"});
           return sum != nullptr && outline.column_of(sum->arguments[0]) == column &&
                  !reads_a_column(sum->arguments[1], outline) &&
                  family_of(assignment.value, outline) == Family::exact &&
                  std::ranges::none_of(outline.root().conditions,
                                       [&](const Expr* term) { return reads(*term, column, outline); });
         });
}

Effect effect_of(const sql::Update& update, const Outline& outline) {
  if (!only_counts(update, outline)) return Effect::other;
  std::set<Effect> ways;
  for (const sql::Assignment& assignment : update.assignments) {
    const ColumnId column = *outline.column_of(assignment.column);
    if (!column.definition()->type.is_unsigned && column.table->table->checks.empty()) continue;
    const Expr& amount = call_to(assignment.value, {"+", "-"})->arguments[1];
    if (amount.as<sql::Literal>() == nullptr || amount.source.starts_with('-')) return Effect::other;
    ways.insert(call_to(assignment.value, {"+"}) != nullptr ? Effect::counts_up : Effect::counts_down);
  }
  return ways.empty() ? Effect::counts : ways.size() == 1 ? *ways.begin() : Effect::other;
}

bool refers_to(const TableSchema& child, const TableSchema& parent) {
  return std::ranges::count(child.foreign_keys, parent.name, &ForeignKey::parent) > 0;
}

bool fills_itself(const sql::ColumnDefinition& column) {
  return column.auto_increment || (column.default_value && calls_unsafe_function(*column.default_value->mentions));
}

}  // namespace

const TableSchema& base_table(const JoinedTable& target) {
  if (!target.table) not_modelled(fmt::format("a change through the view {}, in an audit", target.alias));
  return *target.table;
}

Repetition Reasoner::check_rows() {
  const QueryBlock& rows = outline_.root();
  check_selection(rows);
  for (const Expr* key : rows.order) check(*key, rows, Repetition::in_open_order, Purpose::compared);
  if (rows.limit != nullptr) {
    check_limit(rows, false);
  } else if (const FunctionalDependencies any_two(outline_, rows); any_two.is_same_row()) {
    ground(fmt::format("at most one row matches, by the unique key {}", any_two.keys_used()));
  } else {
    ground("every row that matches is changed, and none by the order in which they are read");
  }
  return order_of(rows);
}

void Reasoner::check_update(const sql::Update& update) {
  const QueryBlock& block = outline_.root();
  const Repetition rows = check_rows();
  std::set<const JoinedTable*> targets;
  for (const sql::Assignment& assignment : update.assignments) {
    const ColumnId column = *outline_.column_of(assignment.column);
    base_table(*column.table);
    targets.insert(column.table);
    check(assignment.value, block, rows, Purpose::stored);
    if (const auto& value = column.definition()->default_expression;
        value && assignment.value.as<sql::Default>() != nullptr)
      check(value->expression, block, rows, Purpose::stored);
  }
  if (block.tables.size() > 1) check_joined_update(update);
  for (const JoinedTable* target : block.tables) {
    if (!targets.contains(target)) continue;
    if (rows == Repetition::in_open_order) check_key_changes(update, *target);
    note_write(*target, {RowOperation::update}, effect_of(update, outline_),
               targets.size() > 1 ? Repetition::in_open_order : rows);
  }
}

/// A row is updated once, by the first row of the join that it is in. Whether a later assignment sees an earlier one
/// depends on which table the join starts with.
void Reasoner::check_joined_update(const sql::Update& update) {
  const FunctionalDependencies any_two(outline_, outline_.root());
  for (const sql::Assignment& assignment : update.assignments) {
    const ColumnId column = *outline_.column_of(assignment.column);
    if (any_two.given_row_of(*column.table).likeness(assignment.value) != Likeness::identical) {
      risk(row_order, fmt::format("several rows can join to one row of {}, and whichever is read first supplies {}",
                                  column.table->table->name.name, assignment.value.source));
    }
    for (const sql::Assignment& another : update.assignments) {
      const ColumnId written = *outline_.column_of(another.column);
      const bool may_come_first = written.table != column.table || &another < &assignment;
      if (may_come_first && reads(assignment.value, written, outline_))
        risk(other, fmt::format("whether it reads {} before or after setting it depends on the order of the join",
                                another.column.name));
      if (written.table != column.table && written.table->table == column.table->table)
        risk(row_order, fmt::format("it updates {} under two names", column.table->table->name.name));
    }
  }
  ground("each row that is updated gets its values from one row of the join");
}

/// Setting a key to constants collides in every order or in none. Any other change may collide on the way.
void Reasoner::check_key_changes(const sql::Update& update, const JoinedTable& target) {
  const TableSchema& table = *target.table;
  const std::optional<TextRewrite> text_rewrite =
      outline_.root().tables.size() == 1 ? total_order(outline_.root()) : std::nullopt;
  for (const sql::Assignment& assignment : update.assignments) {
    const ColumnId column = *outline_.column_of(assignment.column);
    const bool is_constant = assignment.value.as<sql::Literal>() != nullptr ||
                             assignment.value.as<sql::Parameter>() != nullptr ||
                             (!reads_a_column(assignment.value, outline_) && parts_of(assignment.value).empty());
    if (column.table != &target || (is_constant && !update.ignore && table.is_transactional())) continue;
    for (const Index& index : table.indexes) {
      const bool is_changed = std::ranges::any_of(index.parts, [&](const IndexPart& part) {
        return part.column == column.column || table.columns[part.column].generated;
      });
      if (!index.is_unique() || !is_changed) continue;
      risk(row_order,
           update.ignore ? fmt::format("the order of the rows decides which collide on the key {}, and are left alone",
                                       index.name)
                         : fmt::format("rows may collide on the key {} in one order and not in another", index.name),
           text_rewrite);
    }
  }
}

void Reasoner::check_delete(const sql::Delete& erase) {
  const QueryBlock& block = outline_.root();
  const Repetition rows = check_rows();
  std::vector<const JoinedTable*> targets = block.tables;
  std::erase_if(targets, [&erase](const JoinedTable* table) {
    return !erase.targets.empty() && std::ranges::count(erase.targets, table->alias, &ObjectName::name) == 0;
  });
  for (const JoinedTable* target : targets) {
    const TableSchema& table = base_table(*target);
    for (const JoinedTable* joined : block.tables) {
      const bool is_self = joined == target;
      if (!joined->table || !refers_to(*joined->table, table) || (is_self && rows != Repetition::in_open_order))
        continue;
      if (!is_self && std::ranges::count(targets, joined) == 0) continue;
      risk(row_order, fmt::format("a foreign key to {} makes the order of deletion matter", table.name.name),
           is_self && block.tables.size() == 1 ? total_order(block) : std::nullopt);
    }
    note_write(*target, {RowOperation::erase}, block.limit == nullptr ? Effect::erases : Effect::other,
               targets.size() > 1 ? Repetition::in_open_order : rows);
  }
}

void Reasoner::check_definition(const sql::Definition& definition) {
  if (const auto* alter = std::get_if<sql::AlterTable>(&definition.node)) {
    for (const sql::Alteration& alteration : alter->alterations) {
      const auto* placed = std::get_if<sql::PlaceColumn>(&alteration);
      if (placed != nullptr && placed->replaces.empty() && fills_itself(placed->column))
        risk(row_order, fmt::format("each server fills the new column {} for itself", placed->column.name));
    }
  }
  const sql::CreateTable* create = create_table_in(statement_);
  if (is_in_routine()) return risk(other, "a table is created or dropped");
  if (create != nullptr && create->options.engine.empty() && !create->temporary)
    check_setting(Variable::default_storage_engine, "default_storage_engine");
  if (create == nullptr || !create->query) return ground("it is DDL, which has the same effect on every server");
  check_create_select(*create);
}

void Reasoner::check_create_select(const sql::CreateTable& create) {
  const Repetition rows = order_of(*create.query);
  check_query(*create.query, rows == Repetition::once ? rows : Repetition::in_open_order, Purpose::stored);
  const bool has_volatile_default = std::ranges::any_of(create.columns, [](const sql::ColumnDefinition& column) {
    return fills_itself(column) && !column.auto_increment;
  });
  const bool heeds_order = create.ignore || create.on_duplicate != sql::OnDuplicate::fail ||
                           std::ranges::any_of(create.columns, fills_itself);
  if (has_volatile_default || (heeds_order && rows == Repetition::in_open_order))
    risk(row_order, "what the new table holds depends on the order in which the SELECT gives its rows");
  ground("the SELECT gives the same rows on every server");
}

}  // namespace replsim::audit
