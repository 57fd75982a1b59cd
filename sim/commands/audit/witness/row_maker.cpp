#include "sim/commands/audit/witness/row_maker.hpp"

#include <random>

#include "model/base/text.hpp"
#include "sim/commands/audit/witness/sample_values.hpp"

namespace replsim::audit {
namespace {

using enum RowConstraint::Kind;

/// Added in this order they give 1, and in the other 0.
constexpr std::array<std::string_view, 3> uneven_sum{"1e16", "-1e16", "1"};
constexpr std::size_t numbers_per_table = 20;
constexpr std::size_t parent_rounds = 3;

bool is_reference(const TableSchema& table, std::size_t column) {
  return std::ranges::any_of(table.foreign_keys,
                             [column](const ForeignKey& key) { return std::ranges::count(key.columns, column) > 0; });
}

/// A value so many steps from the bound, which are negative to go below it.
std::string stepped(const Column& column, const std::string& bound, std::int64_t steps) {
  if (column.type.has_date()) return fmt::format("{} + INTERVAL {} DAY", bound, steps);
  if (column.type.is_text())
    return steps > 0 ? fmt::format("CONCAT({}, {})", bound, steps) : fmt::format("'!{}'", 99 + steps);
  return fmt::format("{} + {}", bound, steps);
}

}  // namespace

class RowMaker::Attempt {
 public:
  Attempt(const RowMaker& maker, std::uint32_t number)
      : maker_(maker), sandbox_(maker.empty_), number_(number), random_(number + 1) {
    rows_ = std::max(maker.row_constraints_.rows + (number > 1 && flip() ? 1 : 0),
                     maker.argument_.has(NondeterminismRisk::Kind::rounding) ? uneven_sum.size() : 0);
    merges_aliases_ = number < 2 || flip();
  }

  TableRows run() {
    const Extract& extract = maker_.outline_.surroundings().extract;
    list_tables();
    for (const auto& [one, other] : maker_.row_constraints_.joins) link(one, other);
    for (std::size_t at = 0; at < tables_.size(); ++at) fill(*tables_[at], at);
    add_collisions();
    for (const auto& [name, table] : extract.tables) {
      const bool is_in_statement =
          std::ranges::any_of(tables_, [&table = table](const JoinedTable* one) { return one->table == table.schema; });
      if (is_in_statement || table.writes == EnumSet<RowOperation>{RowOperation::insert}) continue;
      if (collided_ != table.schema) fill_for_routine(*table.schema);
    }
    for (std::size_t round = 0; round < parent_rounds; ++round) {
      for (const auto& entry : extract.tables) add_parents(*entry.second.schema);
    }
    TableRows made;
    for (const auto& entry : extract.tables) made[entry.first] = sandbox_.rows_of(entry.first);
    return made;
  }

 private:
  /// Columns that the statement wants equal, and what all of them get.
  struct Bundle {
    const Column* pattern = nullptr;
    std::vector<RowConstraint> row_constraints;
    bool is_shared = false;  // by all the rows
    bool is_null = false;
    std::size_t first_number = 1;
  };

  bool flip() { return (random_() >> 8U) % 2 == 0; }

  /// Those with the most constraints go first, as a row whose key is taken is left out.
  void list_tables() {
    for (const QueryBlock& block : maker_.outline_.blocks()) {
      const bool is_insert_target = &block == &maker_.outline_.root() && !maker_.outline_.inserted().empty();
      for (const JoinedTable* table : block.tables) {
        if (table->table && !is_insert_target) tables_.push_back(table);
      }
    }
    const auto constraint_count = [this](const JoinedTable* table) {
      return std::ranges::count_if(maker_.row_constraints_.values,
                                   [table](const auto& entry) { return entry.first.table == table; });
    };
    std::ranges::stable_sort(tables_, std::greater{}, constraint_count);
    for (const JoinedTable* table : merges_aliases_ ? tables_ : std::vector<const JoinedTable*>{}) {
      const JoinedTable* first = *std::ranges::find(tables_, table->table, &JoinedTable::table);
      for (std::size_t column = 0; column < table->columns.size(); ++column) link({table, column}, {first, column});
    }
  }

  ColumnId leader(ColumnId column) const {
    for (auto next = leaders_.find(column); next != leaders_.end(); next = leaders_.find(column)) column = next->second;
    return column;
  }

  void link(ColumnId one, ColumnId other) {
    if (leader(one) != leader(other)) leaders_[leader(one)] = leader(other);
  }

  const Bundle& bundle_of(ColumnId column, std::size_t first_number) {
    const ColumnId head = leader(column);
    if (const auto known = bundles_.find(head); known != bundles_.end()) return known->second;
    const RowConstraints& row_constraints = maker_.row_constraints_;
    Bundle bundle{head.definition(), {}, false, false, first_number};
    bool is_tie = false;
    for (const JoinedTable* table : tables_) {
      for (std::size_t at = 0; at < table->columns.size(); ++at) {
        const ColumnId member{table, at};
        if (leader(member) != head) continue;
        is_tie |= row_constraints.ties.contains(member) || row_constraints.unique_keys.contains(member);
        if (const auto own = row_constraints.values.find(member); own != row_constraints.values.end())
          bundle.row_constraints.insert(bundle.row_constraints.end(), own->second.begin(), own->second.end());
      }
    }
    if (number_ > 1)
      std::erase_if(bundle.row_constraints,
                    [this](const RowConstraint& constraint) { return constraint.is_one_of_several && flip(); });
    const bool is_joined =
        std::ranges::any_of(row_constraints.joins, [&](const auto& join) { return leader(join.first) == head; });
    bundle.is_shared = number_ == 0   ? is_tie || is_joined
                       : number_ == 1 ? is_tie
                                      : flip() && (is_tie || is_joined || flip());
    bundle.is_null = is_tie && number_ > 1 && bundle.row_constraints.empty() && column.definition()->nullable && flip();
    return bundles_[head] = std::move(bundle);
  }

  std::optional<std::string> constrained_value(const Bundle& bundle, const Column& column, std::size_t row) const {
    std::vector<const RowConstraint*> equals;
    const RowConstraint* bound = nullptr;
    bool may_be_null = bundle.is_null;
    for (const RowConstraint& constraint : bundle.row_constraints) {
      if (constraint.kind == equal) equals.push_back(&constraint);
      if ((constraint.kind == below || constraint.kind == above) && (bound == nullptr || constraint.kind == above))
        bound = &constraint;
      may_be_null |= constraint.kind == null && column.nullable;
    }
    const auto step = static_cast<std::int64_t>(row);
    // As numbers, '5' and '05' are equal.
    if (!equals.empty() && column.type.is_text() && is_digit(equals.front()->value.front()) && number_ % 2 == 1)
      return quote_string(std::string(row, '0') + equals.front()->value);
    if (!equals.empty() && (bound == nullptr || bundle.is_shared)) return equals[row % equals.size()]->value;
    if (may_be_null) return "NULL";
    if (bound == nullptr) return std::nullopt;
    return stepped(column, bound->value, bound->kind == above ? step + 1 : step - static_cast<std::int64_t>(rows_));
  }

  std::string value_of(ColumnId id, std::size_t row, std::size_t first_number) {
    const Bundle& bundle = bundle_of(id, first_number);
    const Column& column = *id.definition();
    const TableSchema& table = *id.table->table;
    const std::size_t place = bundle.is_shared ? 0 : row;
    if (std::optional<std::string> value = constrained_value(bundle, column, place)) return std::move(*value);
    if (column.type.is_floating() && maker_.argument_.has(NondeterminismRisk::Kind::rounding))
      return std::string(uneven_sum[row % uneven_sum.size()]);
    const bool is_free = leader(id) == id && bundle.row_constraints.empty() && !bundle.is_shared;
    if (is_free && column.nullable && is_reference(table, id.column) &&
        table.foreign_keys.front().parent == table.name && number_ % 2 == 0)
      return "NULL";
    const bool falls = !is_indexed(*leader(id).table->table, leader(id).column) && !is_indexed(table, id.column);
    std::size_t number = bundle.first_number + (falls && !bundle.is_shared ? rows_ - 1 - row : place);
    while (std::ranges::count(bundle.row_constraints, sample(*bundle.pattern, number), &RowConstraint::value) > 0 &&
           number < numbers_per_table)
      ++number;
    const std::string value = sample(*bundle.pattern, number);
    const bool is_respelt =
        maker_.argument_.has(NondeterminismRisk::Kind::spelling) && column.type.is_text() && row % 2 == 1;
    return is_respelt ? upper(value) : value;
  }

  void fill(const JoinedTable& table, std::size_t position) {
    // An empty table is what a NOT EXISTS, or an outer join, may be looking for.
    if (number_ > 1 && (table.is_optional || table.block->outer != nullptr) && flip() && flip()) return;
    const auto earlier = std::ranges::count(std::span(tables_).first(position), table.table, &JoinedTable::table);
    if (earlier > 0 && merges_aliases_) return;
    for (std::size_t row = 0; row < rows_; ++row) {
      std::map<std::size_t, std::string> values;
      for (std::size_t column = 0; column < table.columns.size(); ++column)
        values[column] =
            value_of({&table, column}, row, 1 + static_cast<std::size_t>(earlier) * std::max(numbers_per_table, rows_));
      insert(*table.table, values, 0);
    }
  }

  /// What a trigger or function asks of a table is not worked out. In some attempts all its rows share their keys.
  void fill_for_routine(const TableSchema& table) {
    std::map<std::size_t, std::string> shared;
    for (const Index& index : table.indexes) {
      const std::size_t column = index.parts.front().column;
      if (number_ % 2 == 1 && (!index.is_unique() || index.parts.size() > 1))
        shared[column] = sample(table.columns[column], 1);
    }
    for (std::size_t row = 0; row < rows_; ++row) insert(table, shared, row + 1);
  }

  void add_collisions() {
    if (maker_.outline_.inserted().empty()) return;
    collided_ = maker_.outline_.root().tables.front()->table;
    std::size_t number = 0;
    for (const auto& key : maker_.row_constraints_.collisions)
      insert(*collided_, key, ++number + number_ * numbers_per_table % 80);
  }

  void add_parents(const TableSchema& child) {
    const Extract& extract = maker_.outline_.surroundings().extract;
    for (const ForeignKey& key : child.foreign_keys) {
      const TableSchema& parent = *extract.find_table(key.parent)->schema;
      for (const Row& row : sandbox_.rows_of(child.name)) {
        std::map<std::size_t, std::string> values;
        for (std::size_t at = 0; at < key.columns.size() && !row[key.columns[at]].is_null(); ++at)
          values[parent.find_column(key.parent_columns[at]).value_or(0)] = row[key.columns[at]].to_literal();
        if (values.size() < key.columns.size()) continue;
        for (std::size_t at = 0; at < parent.columns.size(); ++at) {
          if (parent.columns[at].nullable && is_reference(parent, at)) values.emplace(at, "NULL");
        }
        insert(parent, values, parents_ < numbers_per_table ? 99 - parents_ : 99 + rows_ + parents_);
        ++parents_;
      }
    }
  }

  /// The columns that have no value get samples.
  void insert(const TableSchema& table, const std::map<std::size_t, std::string>& values, std::size_t number) {
    std::vector<std::string> names;
    std::vector<std::string> given;
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
      if (table.columns[at].generated) continue;
      names.push_back(quote_identifier(table.columns[at].name));
      given.push_back(values.contains(at) ? values.at(at) : sample(table.columns[at], number));
    }
    sandbox_.run(fmt::format("INSERT IGNORE INTO {} ({}) VALUES ({})", quoted(table.name), join(names, ", "),
                             join(given, ", ")));
  }

  const RowMaker& maker_;
  Sandbox sandbox_;
  std::uint32_t number_;
  std::minstd_rand random_;
  std::size_t rows_ = 0;
  bool merges_aliases_ = true;  // one set of rows is to meet the conditions on all the aliases of a table
  std::vector<const JoinedTable*> tables_;
  std::map<ColumnId, ColumnId> leaders_;
  std::map<ColumnId, Bundle> bundles_;
  SchemaPtr collided_;
  std::size_t parents_ = 0;
};

RowMaker::RowMaker(const Outline& outline, const RowConstraints& row_constraints, const Argument& argument,
                   const Setup& setup, const std::string& variables)
    : outline_(outline), row_constraints_(row_constraints), argument_(argument), empty_(setup) {
  empty_.create_tables(outline.surroundings().extract, true);
  // A row's value may be a constant of the statement's that calls one.
  empty_.create_functions(outline.surroundings().extract);
  empty_.use(outline.surroundings().database);
  if (!variables.empty()) empty_.require(variables);
}

TableRows RowMaker::make(std::uint32_t attempt) const { return Attempt(*this, attempt).run(); }

}  // namespace replsim::audit
