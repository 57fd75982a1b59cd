#include "sim/check/divergence_point.hpp"

#include "model/exec/dml/row_writer.hpp"

namespace replsim {
namespace {

constexpr std::size_t most_rows_shown = 10;

void add(std::map<Difference::Cells, int>& balance, Difference::Cells cells, int count) {
  const auto entry = balance.try_emplace(std::move(cells), 0).first;
  entry->second += count;
  if (entry->second == 0) balance.erase(entry);
}

/// Shorter first, so that numbers come in their order.
bool in_reading_order(const Difference::Cells& a, const Difference::Cells& b) {
  return std::ranges::lexicographical_compare(a, b, [](const auto& x, const auto& y) {
    return std::pair{x ? x->size() : 0, x} < std::pair{y ? y->size() : 0, y};
  });
}

}  // namespace

TablePair::TablePair(const Server& from, const Table& source, const Server& to, const Table& replica,
                     std::span<const Feed> others)
    : sides_{{{from.instance.store, source}, {to.instance.store, replica}}},
      others_(others),
      has_shared_history_(source.schema().period && replica.schema().period) {
  const TableSchema& schema = source.schema();
  for (const Column& column : schema.columns) {
    const std::optional<std::size_t> other = replica.schema().find_column(column.name);
    if (!other || column.role == ColumnRole::key_expression) continue;
    columns_.push_back(column.name);
    sides_[0].column_ids.push_back(column.id);
    sides_[1].column_ids.push_back(replica.schema().columns[*other].id);
  }
  for (const IndexPart& part : schema.has_primary_key() ? schema.indexes.front().parts : std::vector<IndexPart>{}) {
    key_.push_back(
        static_cast<std::size_t>(std::ranges::find(columns_, schema.columns[part.column].name) - columns_.begin()));
  }
  if (std::ranges::count(key_, columns_.size()) > 0) key_.clear();
}

std::vector<std::optional<std::size_t>> TablePair::positions(const Side& side, const TableSchema& schema) {
  std::vector<std::optional<std::size_t>> found;
  for (const std::uint32_t id : side.column_ids) {
    const auto column = std::ranges::find(schema.columns, id, &Column::id);
    found.push_back(column == schema.columns.end() ? std::nullopt
                                                   : std::optional<std::size_t>(column - schema.columns.begin()));
  }
  return found;
}

TablePair::Cells TablePair::project(const Row& row, std::span<const std::optional<std::size_t>> positions) {
  Cells cells;
  for (const std::optional<std::size_t>& at : positions) cells.push_back(at ? row[*at].to_cell() : std::nullopt);
  return cells;
}

TablePair::Cells TablePair::key_of(const Cells& cells) const {
  Cells key;
  for (const std::size_t at : key_) key.push_back(cells[at]);
  return key;
}

/// The usual case, settled without turning any value into text.
bool TablePair::are_plainly_equal() const {
  const auto same_column = [](const Column& a, const Column& b) { return a.name == b.name && a.type == b.type; };
  return std::ranges::equal(sides_[0].table.schema().columns, sides_[1].table.schema().columns, same_column) &&
         std::ranges::equal(sides_[0].store.committed_rows(sides_[0].table),
                            sides_[1].store.committed_rows(sides_[1].table),
                            [](const Row& a, const Row& b) { return a.data() == b.data() || same_row(a, b); });
}

std::map<TablePair::Cells, int> TablePair::surplus() const {
  std::map<Cells, int> balance;
  if (are_plainly_equal()) return balance;
  for (const Side& side : sides_) {
    const auto at = positions(side, side.table.schema());
    for (const Row& row : side.store.committed_rows(side.table)) {
      if (counts(row, side.table.schema())) add(balance, project(row, at), &side == sides_.data() ? 1 : -1);
    }
  }
  for (const Feed& other : others_) {
    std::vector<std::optional<std::size_t>> at;
    for (const std::string& column : columns_) at.push_back(other.table->schema().find_column(column));
    for (const Row& row : other.server->instance.store.committed_rows(*other.table)) {
      const auto extra = balance.find(project(row, at));
      if (extra != balance.end() && extra->second < 0) add(balance, extra->first, 1);
    }
  }
  return balance;
}

std::optional<Difference> TablePair::difference() const {
  // Rows with the same key stand side by side. Without a key, they simply follow each other down both columns.
  std::map<Cells, std::array<std::vector<Cells>, 2>, decltype(&in_reading_order)> by_key(in_reading_order);
  for (const auto& [cells, count] : surplus()) {
    std::vector<Cells>& rows = by_key[key_of(cells)][count > 0 ? 0 : 1];
    rows.insert(rows.end(), static_cast<std::size_t>(std::abs(count)), cells);
  }
  if (by_key.empty()) return std::nullopt;
  Difference result{.columns = columns_, .key = key_};
  for (const auto& entry : by_key) {
    const auto& rows = entry.second;
    for (std::size_t at = 0; at < std::max(rows[0].size(), rows[1].size()); ++at) {
      const auto cells = [&](std::size_t side) {
        return at < rows[side].size() ? std::optional(rows[side][at]) : std::nullopt;
      };
      if (++result.total <= most_rows_shown) result.pairs.push_back({cells(0), cells(1)});
    }
  }
  return result;
}

std::vector<bool> TablePair::unmatched(bool on_source) const {
  std::map<Cells, int> balance = surplus();
  const Side& side = sides_[on_source ? 0 : 1];
  const std::vector<Row> rows = side.store.committed_rows(side.table);
  const auto columns = positions(side, side.table.schema());
  std::vector<bool> lacking(rows.size());
  for (std::size_t at = 0; at < rows.size() && !balance.empty(); ++at) {
    const auto entry = balance.find(project(rows[at], columns));
    lacking[at] = entry != balance.end() && (entry->second > 0) == on_source;
    if (lacking[at]) add(balance, entry->first, on_source ? -1 : 1);
  }
  return lacking;
}

std::optional<TablePair::DivergencePoint> TablePair::divergence() const {
  const std::vector<DivergencePoint> steps = unequal_steps();
  return steps.empty() ? std::nullopt : std::optional(steps.front());
}

template <typename Visit>
void TablePair::for_each_change(Visit visit) const {
  for (const Side& side : sides_) {
    for (const Era& era : side.table.history()) {
      const auto at = positions(side, *era.schema);
      for (std::size_t index = 0; index < era.changes.size(); ++index) {
        const Change& change = era.changes[index];
        if (counts(change.before, *era.schema))
          visit(&side == sides_.data(), change.cause, project(change.before, at), -1);
        if (counts(change.after, *era.schema))
          visit(&side == sides_.data(), change.cause, project(change.after, at), 1);
      }
    }
  }
}

std::optional<TablePair::DivergencePoint> TablePair::divergence_before(StepId step) const {
  std::set<Cells> keys;
  for_each_change([&](bool on_source, const Provenance& cause, const Cells& cells, int /*count*/) {
    if (on_source && cause.step == step) keys.insert(key_of(cells));
  });
  const std::vector<DivergencePoint> steps = unequal_steps(keys, step);
  return steps.empty() ? std::nullopt : std::optional(steps.front());
}

bool TablePair::is_explained_by_history() const {
  std::map<Cells, int> balance = surplus();
  std::set<Cells> keys;
  for (const auto& entry : balance) keys.insert(key_of(entry.first));
  for_each_change([&](bool on_source, const Provenance& /*cause*/, Cells cells, int count) {
    if (keys.contains(key_of(cells))) add(balance, std::move(cells), on_source ? -count : count);
  });
  return balance.empty();
}

std::vector<TablePair::DivergencePoint> TablePair::unequal_steps() const {
  std::set<Cells> keys;
  for (const auto& entry : surplus()) keys.insert(key_of(entry.first));
  return unequal_steps(keys, ~StepId{0});
}

std::vector<TablePair::DivergencePoint> TablePair::unequal_steps(const std::set<Cells>& keys, StepId end) const {
  struct Effect {
    DivergencePoint divergence;
    std::map<Cells, int> balance;
  };
  std::map<StepId, Effect> effects;
  for_each_change([&](bool on_source, const Provenance& cause, Cells cells, int count) {
    if (cause.step >= end || !keys.contains(key_of(cells))) return;
    Effect& effect = effects[cause.step];
    effect.divergence.step = cause.step;
    (on_source ? effect.divergence.on_source : effect.divergence.on_replica) = cause;
    add(effect.balance, std::move(cells), on_source ? count : -count);
  });
  // Add the steps up in order. The divergence point is the last one that turned agreement into difference.
  std::vector<DivergencePoint> steps;
  std::map<Cells, int> balance;
  for (const auto& entry : effects) {
    if (!entry.second.balance.empty()) steps.push_back(entry.second.divergence);
    for (const auto& [cells, count] : entry.second.balance) add(balance, cells, count);
    if (balance.empty()) steps.clear();
  }
  return steps;
}

}  // namespace replsim
