#include "sim/commands/diagnose/inferred_rows.hpp"

#include <algorithm>

namespace replsim::incident {

InferredRows::InferredRows(const Baseline& baseline, const History& history)
    : baseline_(store_of(baseline.world, model_source)) {
  SchemaFollower schemas(baseline.world);
  for (const std::vector<StepId>* steps : {&history.in_order, &history.pending}) {
    for (const StepId step : *steps) {
      const Transaction& one = history[step];
      if (one.role != Transaction::Role::local && one.server->log[one.index].has_ddl) schemas.follow(*one.group);
      for (const Event& event : one.group->events) {
        if (event.rows() != nullptr) learn(*event.rows(), schemas);
      }
    }
  }
}

std::optional<NamedRow> InferredRows::at_baseline(TableId table, const NamedRow& row) const {
  if (!baseline_.has_table(table)) return std::nullopt;
  NamedRow earlier{baseline_.table(table).shared_schema()};
  for (const Column& column : earlier.schema->columns) {
    const auto now = std::ranges::find(row.schema->columns, column.id, &Column::id);
    const bool is_kept = now != row.schema->columns.end() && now->type.kind == column.type.kind;
    earlier.cells.push_back(is_kept ? row.cells[static_cast<std::size_t>(now - row.schema->columns.begin())]
                                    : std::nullopt);
  }
  return earlier;
}

InferredRows::Seed* InferredRows::seed_for(TableId table, const NamedRow& row, bool exists) {
  const std::optional<NamedRow> earlier = at_baseline(table, row);
  const std::optional<Key> key = earlier ? earlier->key() : std::nullopt;
  if (!key) return nullptr;
  Seed& seed =
      seeds_.try_emplace({table, *key}, Seed{exists, *earlier, std::vector<bool>(earlier->cells.size())}).first->second;
  for (std::size_t at = 0; exists && at < earlier->cells.size(); ++at) {
    if (!seed.row.cells[at] && !seed.is_written[at]) seed.row.cells[at] = earlier->cells[at];
  }
  return &seed;
}

void InferredRows::learn(const Rows& event, const SchemaFollower& now) {
  const Table* table = now.store().find_table(event.table.name());
  if (table == nullptr || table->schema().logged_columns() != event.table.column_count()) return;
  for (const Rows::Images& images : event.rows) {
    const NamedRow before = NamedRow::of(table->shared_schema(), event, images, false, now.server());
    const NamedRow after = NamedRow::of(table->shared_schema(), event, images, true, now.server());
    Seed* seed = images.before ? seed_for(table->id(), before, true) : nullptr;
    for (std::size_t at = 0; seed != nullptr && at < seed->is_written.size(); ++at) {
      const auto column = std::ranges::find(table->schema().columns, seed->row.schema->columns[at].id, &Column::id) -
                          table->schema().columns.begin();
      if (!images.after ||
          (std::cmp_less(column, event.table.column_count()) && event.has_after(static_cast<std::size_t>(column))))
        seed->is_written[at] = true;
    }
    if (images.after) seed_for(table->id(), after, false);
    if (event.checks_foreign_keys) learn_parents(after, now.store());
  }
}

void InferredRows::learn_parents(const NamedRow& child, const Store& now) {
  for (const ForeignKey& key : child.schema->foreign_keys) {
    const Table* table = now.find_table(key.parent);
    if (table == nullptr) continue;
    NamedRow parent{table->shared_schema(), std::vector<std::optional<Value>>(table->schema().columns.size())};
    for (std::size_t at = 0; at < key.columns.size(); ++at) {
      const std::optional<Value>& value = child.cells[key.columns[at]];
      const std::optional<std::size_t> column = table->schema().find_column(key.parent_columns[at]);
      if (column && value && !value->is_null()) parent.cells[*column] = value;
    }
    seed_for(table->id(), parent, true);
  }
}

void InferredRows::put_into(World& world) const {
  for (const auto& entry : seeds_) {
    if (!entry.second.exists) continue;
    std::vector<Value> values;
    for (const std::optional<Value>& cell : entry.second.row.cells) values.push_back(cell.value_or(Value{}));
    world.put_row(model_source, entry.second.row.schema->name, Row::moved_from(values));
  }
  const Store seeded = store_of(world, model_source);
  for (const ServerId id : {model_replica, model_twin}) world.put_data(id, seeded);
}

std::vector<NamedRow> InferredRows::rows_of(TableId table) const {
  std::vector<NamedRow> rows;
  for (auto seed = seeds_.lower_bound({table, ""}); seed != seeds_.end() && seed->first.first == table; ++seed) {
    if (seed->second.exists) rows.push_back(seed->second.row);
  }
  return rows;
}

NamedRow InferredRows::known_part(TableId table, NamedRow row) const {
  const std::optional<NamedRow> earlier = seeds_.empty() ? std::nullopt : at_baseline(table, row);
  const auto found = earlier ? seeds_.find({table, earlier->key().value_or("")}) : seeds_.end();
  if (found == seeds_.end() || !found->second.exists) return row;
  const NamedRow& seed = found->second.row;
  for (std::size_t at = 0; at < row.cells.size(); ++at) {
    const auto column = std::ranges::find(seed.schema->columns, row.schema->columns[at].id, &Column::id);
    const bool is_unknown = column != seed.schema->columns.end() &&
                            !seed.cells[static_cast<std::size_t>(column - seed.schema->columns.begin())];
    if (is_unknown && row.cells[at] && row.cells[at]->is_null()) row.cells[at].reset();
  }
  return row;
}

}  // namespace replsim::incident
