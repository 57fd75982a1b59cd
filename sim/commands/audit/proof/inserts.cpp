// INSERT and REPLACE.

#include "model/base/text.hpp"
#include "sim/commands/audit/proof/reasoner.hpp"
#include "sim/commands/audit/proof/type_families.hpp"

namespace replsim::audit {
namespace {

using enum NondeterminismRisk::Kind;

constexpr std::int64_t interleaved_lock_mode = 2;

bool is_null(const Expr& value) {
  const auto* literal = value.as<sql::Literal>();
  return literal != nullptr && literal->kind == sql::Literal::Kind::null;
}

std::optional<std::size_t> position_of(std::size_t column, const sql::Insert& insert, const Outline& outline) {
  const std::vector<ColumnId>& inserted = outline.inserted();
  const auto found = std::ranges::find(inserted, column, &ColumnId::column);
  const bool is_empty_row = !insert.rows.empty() && insert.rows.front().empty();
  return found == inserted.end() || is_empty_row ? std::nullopt
                                                 : std::optional(static_cast<std::size_t>(found - inserted.begin()));
}

/// A row that collides on the key has collided on the other as well.
bool includes(const Index& key, const Index& other) {
  return std::ranges::all_of(other.parts,
                             [&key](const IndexPart& part) { return std::ranges::count(key.parts, part) > 0; });
}

}  // namespace

/// Null unless one SELECT gives the column its value.
const Expr* Reasoner::selected_for(const sql::Insert& insert, std::size_t column) const {
  const std::optional<std::size_t> position = position_of(column, insert, outline_);
  const std::vector<const QueryBlock*>& blocks = outline_.blocks_of(*insert.query);
  return position && blocks.size() == 1 && *position < blocks.front()->outputs.size()
             ? blocks.front()->outputs[*position]
             : nullptr;
}

/// A generated id is new, and NULL collides with nothing. Only the first value of a row is trusted to be NULL in
/// every run of the digest; see Folded::traits.
std::vector<const Index*> Reasoner::colliding_keys(const sql::Insert& insert) const {
  const TableSchema& table = *outline_.root().tables.front()->table;
  const bool may_be_changed = std::ranges::count(table.triggers, sql::TriggerTiming::before, &Trigger::timing) > 0;
  const auto never_collides = [&](const IndexPart& part) {
    const Column& column = table.columns[part.column];
    const std::optional<std::size_t> position = position_of(part.column, insert, outline_);
    if (!position) {
      return column.auto_increment || (column.nullable && !column.generated && !column.default_expression &&
                                       column.default_value.value_or(Value{}).is_null());
    }
    return column.auto_increment && *position == 0 && !insert.rows.empty() &&
           std::ranges::all_of(insert.rows, [](const std::vector<Expr>& row) { return is_null(row.front()); });
  };
  std::vector<const Index*> keys;
  for (const Index& index : table.indexes) {
    if (!index.is_unique() || (!may_be_changed && std::ranges::any_of(index.parts, never_collides))) continue;
    if (std::ranges::any_of(keys, [&index](const Index* known) { return includes(index, *known); })) continue;
    std::erase_if(keys, [&index](const Index* known) { return includes(*known, index); });
    keys.push_back(&index);
  }
  return keys;
}

void Reasoner::check_insert(const sql::Insert& insert) {
  const QueryBlock& root = outline_.root();
  const JoinedTable& target = *root.tables.front();
  const TableSchema& table = base_table(target);
  const Repetition rows = insert.query                            ? order_of(*insert.query)
                          : insert.load || insert.rows.size() > 1 ? Repetition::in_fixed_order
                                                                  : Repetition::once;
  if (insert.query) {
    // A server may work out the select list before it sorts, or before LIMIT.
    const std::vector<const QueryBlock*>& blocks = outline_.blocks_of(*insert.query);
    const bool is_one_row = blocks.size() == 1 && FunctionalDependencies(outline_, *blocks.front()).is_same_result();
    check_query(*insert.query, is_one_row ? Repetition::once : Repetition::in_open_order, Purpose::stored);
    ground(rows == Repetition::once             ? "the SELECT gives at most one row"
           : rows == Repetition::in_fixed_order ? "the SELECT gives its rows in a fixed order"
                                                : "nothing depends on the order in which the SELECT gives its rows");
  } else {
    ground(insert.load ? "the log carries the file that it reads" : "the statement lists the rows that it inserts");
  }
  for (const Expr* value : root.outputs) check(*value, root, rows, Purpose::stored);
  const bool names_default =
      std::ranges::any_of(root.outputs, [](const Expr* value) { return value->as<sql::Default>() != nullptr; });
  check_defaults(target,
                 names_default || (!insert.rows.empty() && insert.rows.front().empty()) ? std::vector<ColumnId>{}
                                                                                        : outline_.inserted(),
                 rows);

  const bool is_plain = !insert.ignore && insert.on_duplicate == sql::OnDuplicate::fail;
  const std::vector<const Index*> keys = colliding_keys(insert);
  if (insert.on_duplicate == sql::OnDuplicate::update) check_upsert_keys(insert, keys);
  if (!is_plain && rows == Repetition::in_open_order && !keys.empty()) check_collisions(insert, keys);
  if (rows == Repetition::in_open_order && std::ranges::count(table.foreign_keys, table.name, &ForeignKey::parent) > 0)
    risk(row_order, "its rows may refer to each other, so that they can be inserted only in some orders");
  check_generated_ids(insert, rows);

  EnumSet<RowOperation> operations{RowOperation::insert};
  if (insert.on_duplicate == sql::OnDuplicate::update) operations.add(RowOperation::update);
  if (insert.on_duplicate == sql::OnDuplicate::replace) operations.add(RowOperation::erase);
  note_write(target, operations, is_plain && !table.auto_column() ? Effect::inserts : Effect::other, rows);
}

void Reasoner::check_upsert_keys(const sql::Insert& insert, const std::vector<const Index*>& keys) {
  const bool changes_nothing = std::ranges::all_of(insert.updates, [this](const sql::Assignment& assignment) {
    return outline_.column_of(assignment.value) == outline_.column_of(assignment.column);
  });
  if (keys.size() <= 1) return ground("a row can collide on one unique key only");
  if (changes_nothing && outline_.root().tables.front()->table->triggers.empty())
    return ground("a row that collides changes nothing");
  risk(key_order, fmt::format("a row can collide with one row on the key {} and with another on {}, and the order of "
                              "the indexes decides which is updated",
                              keys[0]->name, keys[1]->name));
}

/// The order is harmless if two rows of the SELECT with the same key are the same row, or as good as that.
void Reasoner::check_collisions(const sql::Insert& insert, const std::vector<const Index*>& keys) {
  const TableSchema& table = *outline_.root().tables.front()->table;
  const QueryBlock& block = *outline_.blocks_of(*insert.query).front();
  const bool is_one_select = outline_.blocks_of(*insert.query).size() == 1;
  const auto is_harmless = [&](const Index* key) {
    Expressions values;
    for (const IndexPart& part : key->parts) {
      const Expr* value = selected_for(insert, part.column);
      if (value != nullptr && part.prefix == 0 && stays_distinct(*value, table.columns[part.column].type, outline_))
        values.push_back(value);
    }
    const FunctionalDependencies colliding = FunctionalDependencies(outline_, block).given_equal(values);
    return colliding.is_same_result() || colliding.likeness(block.outputs) == Likeness::identical;
  };
  const bool may_change_key = std::ranges::any_of(insert.updates, [&](const sql::Assignment& assignment) {
    const ColumnId column = *outline_.column_of(assignment.column);
    return outline_.column_of(assignment.value) != column && std::ranges::any_of(keys, [&](const Index* key) {
             return std::ranges::count(key->parts, column.column, &IndexPart::column) > 0;
           });
  });
  if (is_one_select && !may_change_key && std::ranges::all_of(keys, is_harmless))
    return ground("rows of the SELECT that differ cannot collide with each other");
  risk(row_order,
       fmt::format("rows of the SELECT can collide on the key {}, and their order decides what is left",
                   keys.front()->name),
       is_one_select ? total_order(block) : std::nullopt);
}

void Reasoner::check_generated_ids(const sql::Insert& insert, Repetition rows) {
  const TableSchema& table = *outline_.root().tables.front()->table;
  const std::optional<std::size_t> counter = table.auto_column();
  if (!counter) return;
  if (const Expr* given = insert.query ? selected_for(insert, *counter) : nullptr) {
    const std::optional<ColumnId> column = outline_.column_of(*given);
    if (column && column->definition() != nullptr && column->definition()->auto_increment &&
        !column->table->is_optional)
      return;
    // At most one row then has the 0 that asks for an id.
    if (column && !has_spellings(*given, outline_) &&
        FunctionalDependencies(outline_, *column->table->block).given_equal({given}).is_same_result())
      rows = Repetition::once;
  }
  inquiry_.id_generations += runs_ == Repetition::once ? 1 : 2;
  inquiry_.routine_generates_ids |= is_in_routine();
  ground("the first id that it generates is logged");
  if (!insert.query || rows == Repetition::once) return;
  const std::vector<const QueryBlock*>& blocks = outline_.blocks_of(*insert.query);
  if (rows == Repetition::in_open_order) {
    risk(row_order, "AUTO_INCREMENT ids are handed out in whatever order the SELECT returns its rows",
         blocks.size() == 1 ? total_order(*blocks.front()) : std::nullopt);
  } else if (table.is_transactional() &&
             inquiry_.globals.number(Variable::innodb_autoinc_lock_mode) == interleaved_lock_mode) {
    risk(interleaved_ids,
         "with innodb_autoinc_lock_mode=2 another connection can take an id in the middle of this statement's ids, and "
         "only the first id is logged");
  }
}

}  // namespace replsim::audit
