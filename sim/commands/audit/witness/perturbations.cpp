#include "sim/commands/audit/witness/perturbations.hpp"

#include "model/base/text.hpp"
#include "sim/commands/audit/witness/sample_values.hpp"

namespace replsim::audit {
namespace {

using Perturbations = std::vector<Perturbation>;
using Parts = std::vector<IndexPart>;

constexpr std::size_t outsider = 77;  // the number of a row that another connection makes
constexpr std::size_t most_falling = 2;

bool has_column(const Parts& parts, std::size_t column) {
  return std::ranges::count(parts, column, &IndexPart::column) > 0;
}

bool can_index(const Column& column) {
  constexpr std::uint64_t longest_part = 1000;
  return column.type.kind != Type::Kind::json && (!column.type.is_text() || column.type.max_bytes() <= longest_part);
}

std::string key_text(const TableSchema& table, KeyKind kind, std::string name, Parts parts) {
  return describe_index({std::move(name), kind, std::move(parts)}, table);
}

std::string drop_text(const Index& index) {
  return index.kind == KeyKind::primary ? "DROP PRIMARY KEY" : "DROP KEY " + quote_identifier(index.name);
}

std::string alter_text(const TableSchema& table, const std::vector<std::string>& clauses) {
  return fmt::format("ALTER TABLE {} {}", quoted(table.name), join(clauses, ", "));
}

/// The columns that an index would start with, to serve the statement: those that it fixes, and then its order.
Parts leading_parts(const JoinedTable& table, const Outline& outline, const RowConstraints& row_constraints,
                    bool with_joins) {
  Parts parts;
  const auto add = [&](std::optional<ColumnId> column) {
    if (column && column->table == &table && can_index(*column->definition()) && !has_column(parts, column->column))
      parts.push_back({column->column});
  };
  const auto fixes = [](const RowConstraint& constraint) {
    return constraint.kind == RowConstraint::Kind::equal && !constraint.is_one_of_several;
  };
  for (const auto& [column, constrained] : row_constraints.values) {
    if (std::ranges::any_of(constrained, fixes)) add(column);
  }
  for (const auto& [one, other] : with_joins ? row_constraints.joins : decltype(row_constraints.joins){}) {
    add(one);
    add(other);
  }
  for (const Expr* key : table.block->order) add(outline.column_of(*key));
  return parts;
}

/// The replica has that index in place of those that an optimiser might prefer to it.
Perturbation with_index(const TableSchema& table, const Parts& parts) {
  std::vector<std::string> clauses;
  for (const Index& index : table.indexes) {
    const bool serves_reference = std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& key) {
      return index.starts_with(key.columns) && key.columns.front() != parts.front().column;
    });
    if (index.kind == KeyKind::plain && has_column(parts, index.parts.front().column) && !serves_reference)
      clauses.push_back(drop_text(index));
  }
  clauses.push_back("ADD " + key_text(table, KeyKind::plain, "on_replica", parts));
  return {fmt::format("the replica has a different index on {}", table.name.name), {alter_text(table, clauses)}};
}

/// A few of the columns that fall from one made-up row to the next.
std::vector<std::size_t> falling_columns(const TableSchema& table, const RowConstraints& row_constraints) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns.size() && columns.size() < most_falling; ++column) {
    const auto is_it = [&](ColumnId id) { return id.table->table.get() == &table && id.column == column; };
    const bool is_steered =
        std::ranges::any_of(row_constraints.ties, is_it) ||
        std::ranges::any_of(row_constraints.values, [&](const auto& entry) { return is_it(entry.first); });
    if (!is_steered && !is_indexed(table, column) && can_index(table.columns[column])) columns.push_back(column);
  }
  return columns;
}

void add_indexes(const TableSchema& table, const Parts& leading, const RowConstraints& row_constraints,
                 Perturbations& perturbations) {
  if (leading.empty()) return;
  perturbations.push_back(with_index(table, leading));
  for (const std::size_t column : falling_columns(table, row_constraints)) {
    Parts parts = leading;
    parts.push_back({column});
    if (!has_column(leading, column)) perturbations.push_back(with_index(table, parts));
  }
}

/// Those that no foreign key or counter needs go, so that the replica reads the table itself.
void drop_plain_indexes(const TableSchema& table, std::vector<std::string>& clauses) {
  for (const Index& index : table.indexes) {
    const bool is_needed =
        index.starts_with(std::array{table.auto_column().value_or(table.columns.size())}) ||
        std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& key) { return index.starts_with(key.columns); });
    if (index.kind == KeyKind::plain && !is_needed) clauses.push_back(drop_text(index));
  }
}

/// For a release that has no descending indexes.
Perturbation clustered_by(const TableSchema& table, std::size_t column) {
  const Index& primary = table.indexes.front();
  Parts parts = primary.parts;
  parts.insert(parts.begin(), {column});
  std::vector<std::string> clauses{drop_text(primary), "ADD " + key_text(table, KeyKind::primary, "", parts),
                                   "ADD " + key_text(table, KeyKind::unique, "on_replica", primary.parts)};
  drop_plain_indexes(table, clauses);
  return {fmt::format("the replica keeps {} in order of {}", table.name.name, table.columns[column].name),
          {alter_text(table, clauses)}};
}

/// Rows then lie the other way round, in the table and among the equal keys of each index.
Perturbation with_reversed_key(const TableSchema& table, bool with_unique_keys) {
  std::vector<std::string> clauses;
  for (const Index& index : table.indexes) {
    Parts parts = index.parts;
    for (IndexPart& part : parts) part.descending = !part.descending;
    if (&index == table.indexes.data() || (index.is_unique() && with_unique_keys))
      clauses.push_back(fmt::format("{}, ADD {}", drop_text(index), key_text(table, index.kind, index.name, parts)));
  }
  drop_plain_indexes(table, clauses);
  return {fmt::format("the replica keeps {} in descending order of its {}", table.name.name,
                      with_unique_keys ? "unique keys" : "primary key"),
          {alter_text(table, clauses)}};
}

void add_other_indexes(const Outline& outline, const RowConstraints& row_constraints, Perturbations& perturbations) {
  for (const QueryBlock& block : outline.blocks()) {
    for (const JoinedTable* table : block.tables) {
      if (!table->table) continue;
      const TableSchema& schema = *table->table;
      for (const bool with_joins : {true, false}) {
        const Parts leading = leading_parts(*table, outline, row_constraints, with_joins);
        // An optimiser that can narrow its search by the primary key will, whatever other index it has.
        if (!schema.is_clustered() || !has_column(leading, schema.indexes.front().parts.front().column))
          add_indexes(schema, leading, row_constraints, perturbations);
      }
    }
  }
}

Perturbations for_row_order(const Outline& outline, const RowConstraints& row_constraints) {
  Perturbations perturbations;
  const auto& tables = outline.surroundings().extract.tables;
  if (std::ranges::any_of(tables, [](const auto& entry) { return !entry.second.schema->is_clustered(); }))
    perturbations.push_back({.rests_on = "the replica was given its rows in another order", .loads_in_reverse = true});
  add_other_indexes(outline, row_constraints, perturbations);
  for (const bool with_unique_keys : {false, true}) {
    for (const auto& entry : tables) {
      if (entry.second.schema->has_primary_key())
        perturbations.push_back(with_reversed_key(*entry.second.schema, with_unique_keys));
    }
  }
  for (const auto& entry : tables) {
    const TableSchema& table = *entry.second.schema;
    const bool gets_values = entry.second.writes.intersects({RowOperation::insert, RowOperation::update});
    for (const std::size_t column : falling_columns(table, row_constraints)) {
      // A primary key makes its columns NOT NULL, which would be a fault of the perturbation's own.
      if (table.is_clustered() && !(gets_values && table.columns[column].nullable))
        perturbations.push_back(clustered_by(table, column));
    }
  }
  perturbations.push_back({.rests_on = "the replica reads rows backwards where SQL leaves their order open",
                           .before = ".order replica reversed\n",
                           .is_forced = true});
  return perturbations;
}

Perturbations for_key_order(const Outline& outline) {
  Perturbations perturbations;
  if (outline.inserted().empty()) return perturbations;
  const TableSchema& table = *outline.root().tables.front()->table;
  for (const Index& index : table.indexes) {
    if (index.kind != KeyKind::unique) continue;
    perturbations.push_back(
        {fmt::format("the replica's key {} was dropped and added again, and so is checked last", index.name),
         {alter_text(table, {drop_text(index)}), alter_text(table, {"ADD " + describe_index(index, table)})}});
  }
  const Index& first = table.indexes.front();
  for (const Index& index : std::span(table.indexes).subspan(1)) {
    if (first.kind != KeyKind::primary || !table.identifies_rows(index)) continue;
    perturbations.push_back(
        {fmt::format("the replica has {} for its primary key", index.name),
         {alter_text(table,
                     {drop_text(first), drop_text(index), "ADD " + key_text(table, KeyKind::primary, "", index.parts),
                      "ADD " + key_text(table, KeyKind::unique, "on_replica", first.parts)})}});
  }
  return perturbations;
}

Perturbations for_clock() {
  return {{.rests_on = "the replica lags by two seconds",
           .before = "replica> STOP SLAVE SQL_THREAD;\n",
           .after = "source> DO SLEEP(2);\nreplica> START SLAVE SQL_THREAD;\n"},
          {.rests_on = "the replica runs it a year later", .before = ".clock replica +400d\n", .is_forced = true}};
}

Perturbations for_counter_gap(const Outline& outline) {
  Perturbations perturbations;
  for (const auto& [name, table] : outline.surroundings().extract.tables) {
    if (!table.writes.has(RowOperation::insert) || !table.schema->auto_column()) continue;
    if (table.schema->is_transactional()) {
      perturbations.push_back(
          {.rests_on =
               fmt::format("an insert into {} was rolled back, which used up an id on the source alone", name.name),
           .before = fmt::format("source/setup> BEGIN;\nsource/setup> {};\nsource/setup> ROLLBACK;\n",
                                 sample_insert(*table.schema, outsider))});
    }
    perturbations.push_back({fmt::format("the replica's counter for {} is ahead of the source's", name.name),
                             {alter_text(*table.schema, {"AUTO_INCREMENT = 100"})}});
  }
  return perturbations;
}

/// The statement is made to wait at its last row.
Perturbations for_interleaved_ids(const Outline& outline) {
  Perturbations perturbations;
  if (outline.inserted().empty()) return perturbations;
  for (const auto& [name, table] : outline.surroundings().extract.tables) {
    if (!table.writes.empty() || !table.schema->is_clustered()) continue;
    const std::string& key = table.schema->columns[table.schema->indexes.front().parts.front().column].name;
    perturbations.push_back(
        {.rests_on = "another connection inserts a row while the statement runs",
         .before =
             fmt::format("source/other> BEGIN;\nsource/other> SELECT * FROM {} ORDER BY {} DESC LIMIT 1 FOR UPDATE;\n",
                         quoted(name), quote_identifier(key)),
         .after = fmt::format("source/other> {};\nsource/other> COMMIT;\n",
                              sample_insert(*outline.root().tables.front()->table, outsider))});
  }
  return perturbations;
}

Perturbations for_late_logging(const Outline& outline) {
  Perturbations perturbations;
  for (const auto& [name, table] : outline.surroundings().extract.tables) {
    if (table.schema->can_roll_back() || table.is_temporary) continue;
    for (const std::string& write : {"DELETE FROM " + quoted(name), sample_insert(*table.schema, 1)}) {
      perturbations.push_back(
          {.rests_on = fmt::format("another connection changes {} before the transaction ends", name.name),
           .after = fmt::format("source/other> USE {};\nsource/other> {};\n", quote_identifier(name.database), write)});
    }
  }
  return perturbations;
}

}  // namespace

Perturbations perturbations_for(NondeterminismRisk::Kind risk, const Outline& outline,
                                const RowConstraints& row_constraints) {
  using enum NondeterminismRisk::Kind;
  switch (risk) {
    case row_order:
    case spelling:
    case rounding: return for_row_order(outline, row_constraints);
    case key_order: return for_key_order(outline);
    case clock: return for_clock();
    case counter_gap: return for_counter_gap(outline);
    case interleaved_ids: return for_interleaved_ids(outline);
    case logged_late: return for_late_logging(outline);
    case replica_differs: return {{.rests_on = "the replica has the schema that was given with --replica-schema"}};
    default: return {{.rests_on = "always: it happens on any replica"}};
  }
}

}  // namespace replsim::audit
