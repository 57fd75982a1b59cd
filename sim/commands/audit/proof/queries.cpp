// Whether a query gives the same rows on every server, and whether in the same order.

#include "model/base/text.hpp"
#include "sim/commands/audit/proof/reasoner.hpp"
#include "sim/commands/audit/proof/type_families.hpp"

namespace replsim::audit {
namespace {

using enum NondeterminismRisk::Kind;

bool removes_duplicates(const sql::Query& query) {
  const auto* operation = std::get_if<sql::SetOperation>(&query.body);
  return operation != nullptr && (operation->distinct || operation->kind != sql::SetOperation::Kind::unite ||
                                  removes_duplicates(*operation->left) || removes_duplicates(*operation->right));
}

bool limits_a_union(const sql::Query& query) {
  const auto* operation = std::get_if<sql::SetOperation>(&query.body);
  return operation != nullptr && (query.limit || limits_a_union(*operation->left) || limits_a_union(*operation->right));
}

std::string shown_name(const std::string& name) {
  const bool is_plain = !is_digit(name.front()) && !sql::is_reserved(name, {}) &&
                        std::ranges::all_of(name, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
  return is_plain ? name : quote_identifier(name);
}

}  // namespace

void Reasoner::check_subquery(const sql::Subquery& subquery, Purpose purpose) {
  using Kind = sql::Subquery::Kind;
  check_query(*subquery.query, Repetition::in_open_order,
              subquery.kind == Kind::exists   ? std::nullopt
              : subquery.kind == Kind::scalar ? std::optional(purpose)
                                              : Purpose::compared);
}

void Reasoner::check_query(const sql::Query& query, Repetition repetition, std::optional<Purpose> purpose) {
  if (limits_a_union(query)) risk(row_order, "LIMIT takes rows of a UNION, whose order may have ties");
  for (const QueryBlock* block : outline_.blocks_of(query)) {
    check_selection(*block);
    for (const Expr* key : block->group) check(*key, *block, Repetition::in_open_order, Purpose::compared);
    Expressions later = block->order;
    if (block->having != nullptr) later.push_back(block->having);
    for (const Expr* key : later) {
      check(*key, *block, Repetition::in_open_order, Purpose::compared);
      // Without GROUP BY an aggregate gives one row, which has nothing to be sorted against.
      if (key == block->having || !block->group.empty()) check_grouped(*key, *block, Purpose::compared);
    }
    if (block->is_distinct) check_order_of_distinct(*block);
    const Likeness needed = purpose == Purpose::stored ? Likeness::identical : Likeness::equal;
    if (block->limit != nullptr)
      check_limit(
          *block,
          !purpose ||
              FunctionalDependencies(outline_, *block).given_tie(block->order).likeness(block->outputs) >= needed);
  }
  for (std::size_t column = 0; purpose && column < outline_.blocks_of(query).front()->outputs.size(); ++column)
    check_output(query, column, repetition, *purpose);
}

void Reasoner::check_output(const sql::Query& query, std::size_t column, Repetition repetition, Purpose purpose) {
  for (const QueryBlock* block : outline_.blocks_of(query)) {
    if (column >= block->outputs.size()) throw Refusal("the SELECTs of a UNION differ in their number of columns");
    const Expr& output = *block->outputs[column];
    check(output, *block, repetition, purpose);
    check_grouped(output, *block, purpose);
    if (purpose == Purpose::compared || !has_spellings(output, outline_)) continue;
    const FunctionalDependencies rows(outline_, *block);
    if (removes_duplicates(query) ||
        (block->is_distinct && rows.given_equal(block->outputs).likeness(output) != Likeness::identical))
      risk(spelling,
           fmt::format("of values of {} that compare as equal, the first that is read is kept", output.source));
    if (block->limit != nullptr)
      check_limit(*block, rows.given_tie(block->order).likeness(output) == Likeness::identical);
  }
}

/// The number of times that a condition is tested depends on the plan.
void Reasoner::check_selection(const QueryBlock& block) {
  for (const JoinedTable* table : block.tables) {
    if (table->query != nullptr) check_query(*table->query, Repetition::in_open_order, Purpose::compared);
    if (table->is_system_table) risk(server_value, fmt::format("a replica reads its own {}", table->alias));
    for (const Expr* condition : table->on) check(*condition, block, Repetition::in_open_order, Purpose::compared);
  }
  for (const Expr* condition : block.conditions) check(*condition, block, Repetition::in_open_order, Purpose::compared);
  for (const Expr* value : block.unproven) check(*value, block, Repetition::in_open_order, Purpose::stored);
}

void Reasoner::check_grouped(const Expr& expression, const QueryBlock& block, Purpose purpose) {
  if (!block.is_grouped) return;
  const Likeness alike = FunctionalDependencies(outline_, block).given_equal(block.group).likeness(expression);
  if (alike == Likeness::open) {
    risk(row_order, fmt::format("{} is taken from whichever row of its group is read first", expression.source));
  } else if (alike == Likeness::equal && purpose == Purpose::stored) {
    risk(spelling, fmt::format("values of {} that differ only in case or accents form one group, which is spelt as "
                               "its first row is",
                               expression.source));
  }
}

void Reasoner::check_order_of_distinct(const QueryBlock& block) {
  const FunctionalDependencies duplicates = FunctionalDependencies(outline_, block).given_equal(block.outputs);
  for (const Expr* key : block.order) {
    if (duplicates.likeness(*key) == Likeness::open)
      risk(row_order,
           fmt::format("DISTINCT rows are sorted by the {} of whichever duplicate is read first", key->source));
  }
}

void Reasoner::check_limit(const QueryBlock& block, bool is_tie_harmless) {
  const FunctionalDependencies rows(outline_, block);
  const FunctionalDependencies tied = rows.given_tie(block.order);
  const auto by_key = [](const FunctionalDependencies& dependencies) {
    return dependencies.keys_used().empty() ? "" : fmt::format(", by the unique key {}", dependencies.keys_used());
  };
  if (rows.is_same_result()) {
    ground(fmt::format("at most one row matches{}, so LIMIT has nothing to choose", by_key(rows)));
    const auto* count = block.limit->count.as<sql::Literal>();
    if (!is_in_routine() && count != nullptr && count->text != "0" && !block.limit->offset)
      inquiry_.argument.quieting.push_back({TextRewrite::Kind::drop_limit, block.limit->count.source});
  } else if (tied.is_same_result()) {
    ground(fmt::format("ORDER BY leaves no ties{}", by_key(tied)));
  } else if (is_tie_harmless) {
    ground("rows that LIMIT could choose between give the same result");
  } else {
    risk(row_order,
         block.order.empty() ? "LIMIT without ORDER BY takes whichever matching rows are read first"
                             : "ORDER BY leaves ties, and LIMIT takes whichever of those rows are read first",
         total_order(block));
  }
}

Repetition Reasoner::order_of(const QueryBlock& block) const {
  const FunctionalDependencies rows(outline_, block);
  if (rows.is_same_result() || is_limit_of_one(block.limit)) return Repetition::once;
  return rows.given_tie(block.order).is_same_result() ? Repetition::in_fixed_order : Repetition::in_open_order;
}

Repetition Reasoner::order_of(const sql::Query& query) const {
  const std::vector<const QueryBlock*>& blocks = outline_.blocks_of(query);
  if (blocks.size() > 1) return Repetition::in_open_order;
  const QueryBlock& block = *blocks.front();
  const bool are_ties_alike =
      FunctionalDependencies(outline_, block).given_tie(block.order).likeness(block.outputs) == Likeness::identical;
  return std::min(order_of(block), are_ties_alike ? Repetition::in_fixed_order : Repetition::in_open_order);
}

std::optional<TextRewrite> Reasoner::total_order(const QueryBlock& block) const {
  std::vector<std::string> keys;
  FunctionalDependencies tied = FunctionalDependencies(outline_, block).given_tie(block.order);
  for (const Expr* key : block.is_grouped ? block.group : block.is_distinct ? block.outputs : Expressions{})
    keys.emplace_back(key->source);
  for (const JoinedTable* table : keys.empty() ? block.tables : std::vector<const JoinedTable*>{}) {
    if (tied.is_same_row_of(*table)) continue;
    if (!table->table || !table->table->has_primary_key()) return std::nullopt;
    for (const IndexPart& part : table->table->indexes.front().parts) {
      if (tied.likeness(ColumnId{table, part.column}) == Likeness::open)
        keys.push_back((block.tables.size() > 1 ? shown_name(table->alias) + '.' : "") +
                       shown_name(table->columns[part.column]));
    }
    tied = tied.given_row_of(*table);
  }
  const std::string text = (block.order.empty() ? " ORDER BY " : ", ") + join(keys, ", ");
  if (keys.empty()) return std::nullopt;
  if (block.limit == nullptr) return TextRewrite{TextRewrite::Kind::order_at_end, statement_.text.view, text};
  return TextRewrite{TextRewrite::Kind::order_before_limit, block.limit->count.source, text};
}

}  // namespace replsim::audit
