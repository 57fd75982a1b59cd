#include "sim/commands/diagnose/repair.hpp"

#include <algorithm>

#include "sim/commands/diagnose/definition_repair.hpp"

namespace replsim::incident {
namespace {

class RepairPlanner {
 public:
  RepairPlanner(const LinkReplay& replay, const RepairStart& start)
      : replay_(replay),
        start_(start),
        replica_(start.replica),
        made_up_(differences_between(start.source.store(), start.twin.store())) {}

  Repair plan() && {
    DefinitionRepair restoration{start_.obstacles};
    for (const TableDifference& difference : certain_differences()) {
      if (!difference.replica && !replay_.baseline.has_rows) {
        restoration.gaps.push_back(
            fmt::format("{} is missing, and without a dump its rows are not known", difference.name.qualified()));
        continue;
      }
      restore_definition(difference, start_.source.store(), replica_.store(), restoration);
      if (!difference.replica)
        std::ranges::move(create_triggers(*difference.source, difference.name), std::back_inserter(creations_));
    }
    repair_.gaps = restoration.gaps;
    for (const TableDifference& difference : replay_.compare(start_.source, replica_)) {
      if (!is_certain(difference))
        repair_.gaps.push_back("the logs do not determine the rows of " + difference.name.qualified());
    }
    const std::vector<std::string>& definitions = restoration.statements;
    std::vector<std::string> session = unlogged_session();
    session.insert(session.end(), definitions.begin(), definitions.end());
    if (const std::optional<std::string> failure = run_statements(replica_.world, model_replica, session))
      return {.gaps = {"a table definition cannot be restored: " + *failure}};
    deletes_ = start_.clearance;
    for (const TableDifference& difference : certain_differences()) {
      if (difference.replica) plan_rows(difference);
    }
    assemble(definitions);
    repair_.position = replay_.link.source->log.start_of(replay_.lineup.applied_end);
    return std::move(repair_);
  }

 private:
  bool is_certain(const TableDifference& table) const {
    return !replay_.is_uncertain(table.source->name) || start_.open_tables.contains(table.source->name);
  }

  std::vector<TableDifference> certain_differences() const {
    std::vector<TableDifference> differences = replay_.compare(start_.source, replica_);
    std::erase_if(differences, [this](const TableDifference& one) { return !is_certain(one); });
    return differences;
  }

  /// Null unless the twin has that row otherwise.
  const RowDifference* made_up_row(const TableDifference& table, const Key& key) const {
    const auto other = std::ranges::find(made_up_, table.id, &TableDifference::id);
    if (other == made_up_.end() || !other->has_row(key)) return nullptr;
    return &*std::ranges::lower_bound(other->rows, key, {}, &RowDifference::key);
  }

  void plan_rows(const TableDifference& table) {
    std::size_t unknown = 0;
    for (const RowDifference& row : table.rows) unknown += plan_row(table, row) ? 0U : 1U;
    if (unknown > 0)
      repair_.gaps.push_back(fmt::format("the source's values are not known for {} of {}", count_of(unknown, "row"),
                                         table.name.qualified()));
    if (unknown < table.rows.size()) tables_.push_back(table.replica);
  }

  /// Returns false if what the source has is not known.
  bool plan_row(const TableDifference& table, const RowDifference& row) {
    const RowDifference* twin = made_up_row(table, row.key);
    const auto named = [&](const Row& values) {
      return replay_.inferred.known_part(table.id, NamedRow::of(table.replica, values));
    };
    if (table.source->period || table.source->columns.size() != table.replica->columns.size()) return false;
    if (row.source && row.replica) return plan_update(table, named(row.source), row.replica, twin);
    // A key that a statement made up is another on each real server.
    const auto has_own_key = [](const RowDifference& other) { return !other.source || !other.replica; };
    const auto varying = std::ranges::find(made_up_, table.id, &TableDifference::id);
    if (twin != nullptr ||
        (!row.source && varying != made_up_.end() && std::ranges::any_of(varying->rows, has_own_key)))
      return false;
    if (row.source) return plan_insert(table, named(row.source));
    if (has_suspect_key(table, named(row.replica))) return false;
    deletes_.push_back(delete_of(named(row.replica)));
    return true;
  }

  bool has_suspect_key(const TableDifference& table, const NamedRow& row) const {
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
      if (is_in_key(*row.schema, at) && replay_.dump_losses.is_suspect(table.id, row, at)) return true;
    }
    return false;
  }

  bool plan_insert(const TableDifference& table, const NamedRow& row) {
    if (!row.is_whole() || has_suspect_key(table, row)) return false;
    inserts_.push_back(insert_of(row, start_.is_assumed));
    std::map<std::size_t, std::string> variables;
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
      if (!row.schema->columns[at].is_set_by_server() && replay_.dump_losses.is_suspect(table.id, row, at))
        variables.emplace(at, fmt::format("@value_{}", variables.size() + 1));
    }
    if (!variables.empty()) copy_from_source({table.source, row.cells}, variables);
    return true;
  }

  bool plan_update(const TableDifference& table, const NamedRow& wanted, const Row& present,
                   const RowDifference* twin) {
    std::map<std::size_t, std::string> literals;
    std::map<std::size_t, std::string> variables;
    for (std::size_t at = 0; at < wanted.cells.size(); ++at) {
      const std::optional<Value>& cell = wanted.cells[at];
      if (table.replica->columns[at].is_set_by_server() || is_same_cell(cell.value_or(Value{}), present[at])) continue;
      const bool is_known = cell && !replay_.dump_losses.is_suspect(table.id, wanted, at) &&
                            (twin == nullptr || (twin->replica && is_same_cell(*cell, twin->replica[at])));
      is_known ? literals[at] = cell->to_literal() : variables[at] = fmt::format("@value_{}", variables.size() + 1);
    }
    if (!literals.empty()) updates_.push_back(update_of(wanted, literals));
    if (!variables.empty()) copy_from_source({table.source, wanted.cells}, variables);
    return true;
  }

  /// As a statement, an UPDATE is logged even if it changes nothing, and its variables travel with it.
  void copy_from_source(const NamedRow& row, const std::map<std::size_t, std::string>& variables) {
    std::vector<std::string> columns;
    std::vector<std::string> names;
    for (const auto& [at, name] : variables) {
      columns.push_back(quote_identifier(row.schema->columns[at].name));
      names.push_back(name);
    }
    if (repair_.on_source.empty())
      repair_.on_source = {"SET NAMES utf8mb4", "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
                           "SET binlog_format = 'STATEMENT', time_zone = '+00:00'"};
    repair_.on_source.insert(
        repair_.on_source.end(),
        {row.schema->is_transactional() ? "BEGIN" : fmt::format("LOCK TABLES {} WRITE", quoted(row.schema->name)),
         fmt::format("SELECT {} INTO {} FROM {} {} FOR UPDATE", join(columns, ", "), join(names, ", "),
                     quoted(row.schema->name), where_of(row)),
         update_of(row, variables), row.schema->is_transactional() ? "COMMIT" : "UNLOCK TABLES"});
  }

  /// A trigger would make changes of its own, so each is dropped first and created again afterwards.
  void assemble(const std::vector<std::string>& definitions) {
    std::vector<std::string> changes = std::move(deletes_);
    for (const std::vector<std::string>* more : {&updates_, &inserts_})
      changes.insert(changes.end(), more->begin(), more->end());
    if (definitions.empty() && changes.empty()) return;
    std::vector<std::string>& all = repair_.on_replica = unlogged_session();
    all.insert(all.end(), definitions.begin(), definitions.end());
    for (const SchemaPtr& table : tables_) {
      for (const Trigger& trigger : table->triggers)
        all.push_back("DROP TRIGGER " + quoted({table->name.database, trigger.routine->name.name}));
      std::ranges::move(create_triggers(*table, table->name), std::back_inserter(creations_));
    }
    if (!changes.empty()) {
      all.emplace_back("BEGIN");
      all.insert(all.end(), changes.begin(), changes.end());
      all.emplace_back("COMMIT");
    }
    all.insert(all.end(), creations_.begin(), creations_.end());
  }

  const LinkReplay& replay_;
  const RepairStart& start_;
  Replayed replica_;  // with its definitions restored
  std::vector<TableDifference> made_up_;
  Repair repair_;
  std::vector<SchemaPtr> tables_;  // whose rows it changes
  std::vector<std::string> deletes_;
  std::vector<std::string> updates_;
  std::vector<std::string> inserts_;
  std::vector<std::string> creations_;  // of triggers
};

}  // namespace

std::vector<std::string> unlogged_session() {
  return {"SET NAMES utf8mb4",
          "SET sql_log_bin = 0, foreign_key_checks = 0, time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO'"};
}

Repair plan_repair(const LinkReplay& replay, const RepairStart& start) { return RepairPlanner(replay, start).plan(); }

}  // namespace replsim::incident
