#include "sim/commands/diagnose/differences.hpp"

#include <algorithm>
#include <set>

namespace replsim::incident {
namespace {

std::set<std::string> constraints_of(const TableSchema& table) {
  std::set<std::string> texts;
  for (const Index& index : table.indexes) {
    if (index.is_unique()) texts.insert(describe_index(index, table));
  }
  for (const ForeignKey& key : table.foreign_keys) texts.insert(describe_foreign_key(key, table));
  for (const sql::CheckDefinition& check : table.checks) texts.insert(describe_check(check));
  return texts;
}

void drop_other_constraints(const TableSchema& replica, const std::set<std::string>& wanted,
                            std::vector<std::string>& clauses) {
  for (const ForeignKey& key : replica.foreign_keys) {
    if (!wanted.contains(describe_foreign_key(key, replica)))
      clauses.push_back("DROP FOREIGN KEY " + quote_identifier(key.name));
  }
  for (const Index& index : replica.indexes) {
    if (index.is_unique() && !wanted.contains(describe_index(index, replica)))
      clauses.push_back(index.kind == KeyKind::primary ? "DROP PRIMARY KEY"
                                                       : "DROP INDEX " + quote_identifier(index.name));
  }
  for (const sql::CheckDefinition& check : replica.checks) {
    if (!wanted.contains(describe_check(check))) clauses.push_back("DROP CONSTRAINT " + quote_identifier(check.name));
  }
}

std::vector<std::string> column_clauses(const TableSchema& source, const TableSchema& replica) {
  std::vector<std::string> clauses;
  std::vector<std::string> order;  // of the replica's columns, as the clauses leave it
  for (const Column& column : replica.columns) {
    if (column.is_hidden()) continue;
    source.find_column(column.name) ? order.push_back(lower(column.name))
                                    : clauses.push_back("DROP COLUMN " + quote_identifier(column.name));
  }
  std::string place = "FIRST";
  for (const Column& column : source.columns) {
    if (column.is_hidden()) continue;
    const std::optional<std::size_t> own = replica.find_column(column.name);
    const std::string definition = describe_column(column, replica.collation);
    const bool is_same = own && order.front() == lower(column.name) &&
                         describe_column(replica.columns[*own], replica.collation) == definition;
    if (!is_same) clauses.push_back(fmt::format("{} COLUMN {} {}", own ? "MODIFY" : "ADD", definition, place));
    std::erase(order, lower(column.name));
    place = "AFTER " + quote_identifier(column.name);
  }
  return clauses;
}

std::vector<std::string> alterations_for(const ObjectName& name, const TableSchema& source,
                                         const TableSchema* replica) {
  if (replica == nullptr) return {describe_table(source, quoted(name))};
  if (&source == replica) return {};
  std::vector<std::string> clauses;
  const std::set<std::string> wanted = constraints_of(source);
  const std::set<std::string> present = constraints_of(*replica);
  drop_other_constraints(*replica, wanted, clauses);
  std::ranges::move(column_clauses(source, *replica), std::back_inserter(clauses));
  for (const std::string& constraint : wanted) {
    if (!present.contains(constraint)) clauses.push_back("ADD " + constraint);
  }
  if (clauses.empty()) return {};
  return {fmt::format("ALTER TABLE {} {}", quoted(name), join(clauses, ", "))};
}

/// The replica's rows are keyed as the source's would be, by the columns of the same names.
std::vector<RowDifference> row_differences(const Store& source, const Table& own, const Store& replica,
                                           const Table& other) {
  const TableSchema& schema = own.schema();
  std::vector<std::optional<std::size_t>> columns;
  for (const Column& column : schema.columns) columns.push_back(other.schema().find_column(column.name));
  const bool is_alike = std::ranges::equal(schema.columns, other.schema().columns, {}, &Column::name, &Column::name);
  std::multimap<Key, Row> unmatched;
  for (Row& row : replica.committed_rows(other)) {
    std::vector<Value> values;
    for (std::size_t at = 0; !is_alike && at < columns.size(); ++at)
      values.push_back(columns[at] ? row[*columns[at]] : Value{});
    Key key = is_alike ? key_of(schema, row) : key_of(schema, values);
    unmatched.emplace(std::move(key), std::move(row));
  }
  std::vector<RowDifference> rows;
  for (const Row& row : source.committed_rows(own)) {
    Key key = key_of(schema, row);
    const auto found = unmatched.find(key);
    const Row copy = found == unmatched.end() ? Row{} : unmatched.extract(found).mapped();
    bool is_same = static_cast<bool>(copy);
    for (std::size_t at = 0; is_same && copy.data() != row.data() && at < columns.size(); ++at)
      is_same = !columns[at] || is_same_cell(row[at], copy[*columns[at]]);
    if (!is_same) rows.push_back({std::move(key), row, copy});
  }
  for (const auto& [key, row] : unmatched) rows.push_back({key, {}, row});
  std::ranges::stable_sort(rows, {}, &RowDifference::key);
  return rows;
}

bool is_unchanged_since_baseline(const Table& table) {
  const AppendLog<Change>& changes = table.history().back().changes;
  return table.definitions().back().step == 0 && (changes.size() == 0 || changes[changes.size() - 1].cause.step == 0);
}

}  // namespace

bool is_same_cell(const Value& one, const Value& other) {
  return one.is_identical(other) || (one.kind() != other.kind() && one.to_cell() == other.to_cell());
}

std::vector<TableDifference> differences_between(const Store& source, const Store& replica,
                                                 const ReplicaFilter& filter) {
  std::vector<TableDifference> differences;
  for (const auto& [database, objects] : source.catalog().databases) {
    for (const auto& entry : objects.tables) {
      const Table& own = source.table(entry.second);
      const ObjectName name = filter.rewritten(own.schema().name);
      const Table* other = replica.find_table(name);
      if (is_system_database(database) || !filter.keeps(name)) continue;
      if (other != nullptr && &other->schema() == &own.schema() && is_unchanged_since_baseline(own) &&
          is_unchanged_since_baseline(*other))
        continue;
      TableDifference difference{name, own.id(), own.shared_schema(),
                                 other != nullptr ? other->shared_schema() : nullptr};
      difference.alterations = alterations_for(name, own.schema(), difference.replica.get());
      if (other != nullptr) difference.rows = row_differences(source, own, replica, *other);
      if (!difference.alterations.empty() || !difference.rows.empty()) differences.push_back(std::move(difference));
    }
  }
  return differences;
}

std::vector<Key> TableChange::keys() const {
  std::vector<Key> both;
  for (const Row* row : {&change.before, &change.after}) {
    if (*row) both.push_back(key_of(*schema, *row));
  }
  return both;
}

ChangesByStep changes_in(const Store& store) {
  ChangesByStep changes;
  for (const auto& [id, table] : store.tables()) {
    for (const Provenance& definition : table.definitions())
      changes[definition.step].push_back({id, table.shared_schema()});
    for (const Era& era : table.history()) {
      for (std::size_t at = 0; at < era.changes.size(); ++at) {
        if (era.changes[at].cause.step != 0)
          changes[era.changes[at].cause.step].push_back({id, era.schema, era.changes[at]});
      }
    }
  }
  changes.erase(0);
  return changes;
}

}  // namespace replsim::incident
