#include "sim/commands/diagnose/reproduction.hpp"

#include <algorithm>

#include "reports/event_text.hpp"
#include "sim/commands/diagnose/repair_files.hpp"
#include "sim/runner/runner.hpp"

namespace replsim::incident {
namespace {

/// The rows that some transactions change, by their tables' names and their keys.
using InvolvedRows = std::map<ObjectName, std::set<Key>>;

std::string statement_for(const TableChange& one) {
  const Change& change = one.change;
  if (!change.before) return insert_of(NamedRow::of(one.schema, change.after));
  if (!change.after) return delete_of(NamedRow::of(one.schema, change.before));
  std::map<std::size_t, std::string> values;
  for (std::size_t at = 0; at < change.after.size(); ++at) {
    if (!change.before[at].is_identical(change.after[at]) && !one.schema->columns[at].is_set_by_server())
      values[at] = change.after[at].to_literal();
  }
  return values.empty() ? "DO 0" : update_of(NamedRow::of(one.schema, change.before), values);
}

class Reproducer {
 public:
  Reproducer(const LinkReplay& replay, StepId cause, const StopAnalysis* stop)
      : replay_(replay), history_(replay.history), cause_(cause), stop_(stop), source_changes_(replay.source_changes) {
    if (stop == nullptr) return;
    Replayed source = replay.source;
    if (cause == 0 && !is_cause_on_replica()) run_statements(source.world, model_source, stop->assumed);
    replay.play(source, {&history_.pending.front(), 1});
    source_changes_ = changes_in(source.store());
  }

  /// The rows start as they were before the cause or before the stop, and are those involved or all.
  std::optional<std::string> find() const {
    Replayed before_cause{replay_.baseline.world, model_source};
    std::vector<StepId> earlier(history_.in_order.begin(), std::ranges::find(history_.in_order, cause_));
    std::erase_if(earlier, [this](StepId step) { return history_[step].role == Transaction::Role::local; });
    replay_.play(before_cause, earlier);
    for (const bool has_all_rows : {false, true}) {
      for (const Store* store : {&before_cause.store(), &replay_.source.store()}) {
        if (std::optional<std::string> text = scenario_from(*store, has_all_rows); text && has_fault(*text))
          return text;
      }
    }
    return std::nullopt;
  }

 private:
  bool is_cause_on_replica() const {
    return cause_ != 0 ? history_[cause_].role == Transaction::Role::local
                       : stop_->cause.value().server == replay_.link.replica->name;
  }

  std::vector<StepId> steps() const {
    std::vector<StepId> all;
    if (cause_ != 0) all.push_back(cause_);
    if (stop_ != nullptr) all.push_back(history_.pending.front());
    return all;
  }

  std::span<const TableChange> changes_of(StepId step) const {
    const ChangesByStep& all =
        history_[step].role == Transaction::Role::local ? replay_.replica_changes : source_changes_;
    return all.contains(step) ? all.at(step) : std::span<const TableChange>{};
  }

  /// With the parents that their foreign keys need.
  static void add_row(const Store& store, const TableSchema& table, const Row& row, InvolvedRows& involved) {
    const bool is_new = involved[table.name].insert(key_of(table, row)).second;
    for (const ForeignKey& key : is_new ? std::span(table.foreign_keys) : std::span<const ForeignKey>{}) {
      const Table* parent = store.find_table(key.parent);
      for (const Row& other : parent != nullptr ? store.committed_rows(*parent) : std::vector<Row>{}) {
        const auto is_referenced = [&](std::size_t column, const std::string& name) {
          return is_same_cell(row[column], other[parent->schema().find_column(name).value_or(0)]);
        };
        if (std::ranges::equal(key.columns, key.parent_columns, is_referenced))
          add_row(store, parent->schema(), other, involved);
      }
    }
  }

  InvolvedRows involved_in(const Store& store) const {
    InvolvedRows involved;
    for (const StepId step : steps()) {
      for (const ObjectName& name : tables_named_by(*history_[step].group, store)) involved[name];
      for (const TableChange& one : changes_of(step)) {
        for (const Row* row : {&one.change.before, &one.change.after}) {
          if (*row) add_row(store, *one.schema, *row, involved);
        }
      }
    }
    for (std::size_t known = 0; std::exchange(known, involved.size()) < involved.size();) {
      for (const auto& entry : involved) {
        const Table* table = store.find_table(entry.first);
        for (const ForeignKey& key :
             table != nullptr ? std::span(table->schema().foreign_keys) : std::span<const ForeignKey>{})
          involved[key.parent];
      }
    }
    return involved;
  }

  std::string settings() const {
    const auto has_statements = [this](StepId step) {
      return history_[step].role != Transaction::Role::local &&
             history_[step].server->log[history_[step].index].has_dml;
    };
    return fmt::format(
        ".profile {}\n.defaults binlog_format={}{}\n.server source\n.server replica\n.replicate source -> replica "
        "using=file\n",
        replay_.baseline.world.server(model_source).instance.policy.profile(),
        std::ranges::any_of(steps(), has_statements) ? "STATEMENT" : "ROW",
        replay_.link.source->release.is_mariadb ? "" : " gtid_mode=OFF");
  }

  /// Nothing if it would not be small.
  std::optional<std::string> setup_from(const Store& store, bool has_all_rows) const {
    constexpr std::size_t most_rows = 200;
    std::string text =
        "source> SET foreign_key_checks = 0, time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO';\n";
    std::set<std::string> databases;
    std::size_t rows = 0;
    for (const auto& [name, keys] : involved_in(store)) {
      if (databases.insert(name.database).second)
        text += terminated("CREATE DATABASE IF NOT EXISTS " + quote_identifier(name.database));
      const Table* table = store.find_table(name);
      if (table == nullptr) continue;
      text += terminated(describe_table(table->schema(), quoted(name)));
      for (const Row& row : store.committed_rows(*table)) {
        if (!has_all_rows && !keys.contains(key_of(table->schema(), row))) continue;
        if (++rows > most_rows) return std::nullopt;
        text +=
            terminated(insert_of(replay_.inferred.known_part(table->id(), NamedRow::of(table->shared_schema(), row))));
      }
    }
    return text + "SET foreign_key_checks = 1;\n";
  }

  std::string script_for(StepId step, std::string_view server) const {
    const Group& group = *history_[step].group;
    std::string text = fmt::format("{}> SET time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO';\n", server);
    if (group.ending != Group::Ending::none) text += "BEGIN;\n";
    for (const Event& event : group.events) {
      const Query* query = event.query();
      if (query == nullptr) continue;
      if (!query->database.empty() && !query->defines_database)
        text += terminated("USE " + quote_identifier(query->database));
      for (const ContextEvent& context : context_of(query->inputs)) text += terminated(context.sql);
      text += terminated(std::string(query->text.view));
    }
    for (const TableChange& one : history_[step].server->log[history_[step].index].has_rows
                                      ? changes_of(step)
                                      : std::span<const TableChange>{}) {
      if ((one.change.before || one.change.after) && one.change.cause.agent != Agent::cascade)
        text += terminated(statement_for(one));
    }
    return text + (group.ending == Group::Ending::none       ? ""
                   : group.ending == Group::Ending::rollback ? "ROLLBACK;\n"
                                                             : "COMMIT;\n");
  }

  std::string cause_script() const {
    if (cause_ == 0) {
      std::string text =
          fmt::format("{}> SET sql_log_bin = 0, time_zone = '+00:00';\n", is_cause_on_replica() ? "replica" : "source");
      for (const std::string& statement : stop_->assumed) text += terminated(statement);
      return text + "SET sql_log_bin = 1;\n";
    }
    const std::string skip = "replica> STOP REPLICA;\nSET GLOBAL sql_replica_skip_counter = 1;\nSTART REPLICA;\n";
    return (history_[cause_].role == Transaction::Role::skipped ? skip : "") +
           script_for(cause_, is_cause_on_replica() ? "replica" : "source");
  }

  std::optional<std::string> scenario_from(const Store& store, bool has_all_rows) const {
    const std::optional<std::string> setup = setup_from(store, has_all_rows);
    if (!setup) return std::nullopt;
    return fmt::format(
        "-- This scenario contains real row data. Read it before you share it.\n.title {}\n{}\n{}\n.note The "
        "cause.\n{}{}",
        stop_ != nullptr ? fmt::format("A replica stops with error {}", stop_->stop.error)
                         : "A replica differs from its source",
        settings(), *setup, cause_script(),
        stop_ != nullptr
            ? "\n.note The transaction that the replica stops at.\n" + script_for(history_.pending.front(), "source")
            : "");
  }

  bool has_fault(const std::string& text) const {
    const RunReport report = run_scenario("reproduction.sql", text);
    return !report.refusal && report.error_count == 0 &&
           std::ranges::any_of(report.findings, [this](const Finding& finding) {
             return stop_ != nullptr
                        ? finding.kind == FindingKind::replication_stopped && finding.error == stop_->stop.error
                        : finding.kind == FindingKind::divergence || finding.kind == FindingKind::schema_difference;
           });
  }

  const LinkReplay& replay_;
  const History& history_;
  StepId cause_;
  const StopAnalysis* stop_;
  ChangesByStep source_changes_;  // with those of the transaction that failed
};

}  // namespace

std::optional<std::string> reproduction_of(const LinkReplay& replay, StepId cause, const StopAnalysis* stop) {
  return Reproducer(replay, cause, stop).find();
}

}  // namespace replsim::incident
