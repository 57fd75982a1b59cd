#include "sim/commands/diagnose/stop_analysis.hpp"

#include <algorithm>

#include "model/sql/secrets.hpp"
#include "sim/logs/log_matching.hpp"

namespace replsim::incident {
namespace {

/// One change of the transaction that failed.
struct FailedChange {
  TableId table = 0;
  std::optional<NamedRow> before;
  std::optional<NamedRow> after;

  const NamedRow& row() const { return before ? *before : after.value(); }
};

/// The errors that come of other rows or definitions, and of nothing else.
bool shows_other_data(const Policy& policy, int error) {
  using enum ErrorCode;
  return std::ranges::any_of(std::array{key_not_found, duplicate_entry, row_is_referenced, no_referenced_row,
                                        no_such_table, unknown_column, table_exists, duplicate_column,
                                        duplicate_key_name, cannot_drop_column_or_key, replica_conversion_failed},
                             [&](ErrorCode code) { return policy.shown({code}).number() == error; });
}

/// The text between the quotes that follow the label.
std::string_view quoted_after(std::string_view message, std::string_view label, std::string_view end) {
  const std::size_t start = message.find(label);
  if (start == std::string_view::npos) return {};
  message.remove_prefix(start + label.size());
  return message.substr(0, message.find(end));
}

class StopAnalyser {
 public:
  StopAnalyser(const LinkReplay& replay, const StatementRisks& risks, const CauseSearch& search,
               std::vector<std::string>& doubts)
      : replay_(replay),
        risks_(risks),
        search_(search),
        doubts_(doubts),
        step_(replay.history.pending.front()),
        failed_(replay.history[step_]),
        result_{stop_in(replay.link.status).value()} {}

  StopAnalysis analyse() && {
    ReplicaStop& stop = result_.stop;
    stop.transaction = failed_.describe();
    stop.file = stop.transaction->file;
    stop.position = stop.transaction->position;
    try {
      if (!failed_.unsupported.empty()) throw Refusal(failed_.unsupported);
      const std::optional<UnappliedEvent> failure = reproduce();
      stop.is_reproduced = failure.has_value();
      if (failure) stop.replayed_message = failure->error.message;
      failure ? find_failed_row(*failure) : find_possible_rows();
      for (const FailedChange& change : changes_)
        offer(stop.rows, most_rows_shown, [&] { return replay_.show(change.table, change.before, change.after); });
      if (!changes_.empty()) result_.table = changes_.front().table;
      failure ? find_logged_cause() : consider_unlogged_on_replica();
      if (failure && !result_.cause) consider_unlogged_on_source();
      if (!result_.cause)
        doubts_.push_back(
            fmt::format(fmt::runtime(failure ? "{} stops in the simulator too, but no transaction was found in the "
                                               "logs whose removal prevents that"
                                             : "the logs do not lead to the error of {} in the simulator"),
                        replay_.link.replica->name));
      if (!result_.cause) name_suspect();
    } catch (const Refusal& refusal) {
      doubts_.push_back(fmt::format("the transaction that {} stopped at could not be replayed ({})",
                                    replay_.link.replica->name, refusal.what()));
    }
    return std::move(result_);
  }

 private:
  std::optional<UnappliedEvent> attempt_on(Replayed server, const GroupPtr& group) const {
    return replay_.attempt(server, group);
  }
  bool is_real_error(const std::optional<UnappliedEvent>& failure) const {
    return failure && failure->error.number() == result_.stop.error;
  }

  /// Writes at the end of the replica's log may have been made after it stopped, to mend it. As many are left out as
  /// can be.
  std::optional<UnappliedEvent> reproduce() {
    constexpr std::size_t most_tried = 50;
    const std::vector<StepId>& order = replay_.history.in_order;
    const auto last_locals = static_cast<std::size_t>(
        std::find_if(order.rbegin(), order.rend(),
                     [this](StepId step) { return replay_.history[step].role != Transaction::Role::local; }) -
        order.rbegin());
    stopped_ = last_locals == 0 ? replay_.replica : replay_.play_replica({}, last_locals);
    for (left_out_ = last_locals;;) {
      if (std::optional<UnappliedEvent> failure = attempt_on(stopped_, failed_.group); is_real_error(failure))
        return failure;
      if (left_out_ == 0) return std::nullopt;
      const std::size_t count = last_locals - left_out_ < most_tried ? 1 : left_out_;
      replay_.play(stopped_, std::span(order).last(left_out_).first(count));
      left_out_ -= count;
    }
  }

  void add_changes_of(const Rows& event, std::span<const Rows::Images> rows) {
    const Instance& server = replay_.source.world.server(model_source).instance;
    const Table* table = server.store.find_table(event.table.name());
    for (const Rows::Images& images : table != nullptr ? rows : rows.first(0)) {
      const auto image = [&](bool is_after) {
        return NamedRow::of(table->shared_schema(), event, images, is_after, server);
      };
      changes_.push_back({table->id(), images.before ? std::optional(image(false)) : std::nullopt,
                          images.after ? std::optional(image(true)) : std::nullopt});
    }
  }

  /// The rows that its statements changed on the source, which a duplicate key may narrow.
  void add_changes_on_source() {
    Replayed source = replay_.source;
    replay_.play(source, {&step_, 1});
    ChangesByStep on_source = changes_in(source.store());
    for (const TableChange& one : on_source[step_]) {
      const auto named = [&one](const Row& row) {
        return row ? std::optional(NamedRow::of(one.schema, row)) : std::nullopt;
      };
      if (one.change.before || one.change.after)
        changes_.push_back({one.table, named(one.change.before), named(one.change.after)});
    }
    keep_duplicates();
  }

  /// The unique index in which the change's row has the entry that the error message names.
  const Index* duplicated_index(const FailedChange& change) const {
    const std::string_view entry = quoted_after(result_.stop.message, "Duplicate entry '", "' for key '");
    const std::string_view name = quoted_after(result_.stop.message, "' for key '", "'");
    if (!change.after || entry.empty()) return nullptr;
    const std::optional<std::size_t> index = change.after->schema->find_index(name.substr(name.find('.') + 1));
    if (!index) return nullptr;
    std::vector<std::string> parts;
    for (const IndexPart& part : change.after->schema->indexes[*index].parts)
      parts.push_back(change.after->cells[part.column].value_or(Value{}).to_string());
    return same_word(join(parts, "-"), entry) ? &change.after->schema->indexes[*index] : nullptr;
  }

  void keep_duplicates() {
    const auto is_other = [this](const FailedChange& change) { return duplicated_index(change) == nullptr; };
    if (!std::ranges::all_of(changes_, is_other)) std::erase_if(changes_, is_other);
  }

  /// The first row of the event with which the transaction fails.
  void find_failed_row(const UnappliedEvent& failure) {
    const std::size_t at = failure.event.value_or(0);
    const Rows* event = at < failed_.group->events.size() ? failed_.group->events[at].rows() : nullptr;
    if (event == nullptr) return add_changes_on_source();
    std::size_t fails = event->rows.size();
    for (std::size_t passes = 0; passes + 1 < fails;) {
      Group part = *failed_.group;
      part.events.resize(at + 1);
      std::get<Rows>(part.events.back().body).rows.resize((passes + fails) / 2);
      (is_real_error(attempt_on(stopped_, std::make_shared<const Group>(std::move(part)))) ? fails : passes) =
          (passes + fails) / 2;
    }
    add_changes_of(*event, {&event->rows[fails - 1], 1});
  }

  /// Those of the event that the error message names, or else of any.
  void find_possible_rows() {
    const std::vector<Event>& events = failed_.group->events;
    if (std::ranges::any_of(events, [](const Event& event) { return event.query() != nullptr; }))
      return add_changes_on_source();
    const bool has_end = std::ranges::count(failed_.event_ends, replay_.lineup.stop_event_end) > 0 &&
                         failed_.event_ends.size() == events.size();
    const std::string_view table = quoted_after(result_.stop.message, " event on table ", ";");
    for (std::size_t at = 0; at < events.size(); ++at) {
      const Rows& event = *events[at].rows();
      if ((!has_end || failed_.event_ends[at] == replay_.lineup.stop_event_end) &&
          (table.empty() || table == replay_.filter.rewritten(event.table.name()).qualified()))
        add_changes_of(event, {event.rows.data(), event.rows.size()});
    }
    keep_duplicates();
  }

  void find_logged_cause() {
    const std::set<ObjectName> tables = changes_.empty() ? tables_named_by(*failed_.group, replay_.source.store())
                                                         : std::set{changes_.front().row().schema->name};
    const auto is_gone = [this](const Undone& undone) {
      const std::optional<UnappliedEvent> before = attempt_on(stopped_, failed_.group);
      const std::optional<UnappliedEvent> now = attempt_on(replay_.play_replica(undone, left_out_), failed_.group);
      return !now || (now->event > before->event);
    };
    const auto is_of_row = [this](const TableChange& change) {
      return !changes_.empty() && change.schema->name == changes_.front().row().schema->name &&
             std::ranges::count(change.keys(), changes_.front().row().key()) > 0;
    };
    const bool has_row_suspect =
        std::ranges::any_of(search_.deviations(), [&](StepId step) { return search_.has_change(step, is_of_row); });
    const std::optional<CauseSearch::Found> found = search_.find(is_gone, [&](const TableChange& change) {
      return has_row_suspect ? is_of_row(change) : tables.contains(change.schema->name);
    });
    if (!found) return;
    result_.cause_step = found->step;
    result_.cause =
        search_.describe(*found, fmt::format("{} does not stop with this error", replay_.link.replica->name));
  }

  /// Judged by its row events alone, since the replay may have failed to apply them.
  bool writes_failed_row(const Group& group) const {
    const Instance& server = replay_.source.world.server(model_source).instance;
    const auto writes = [&server](const Rows& event, const NamedRow& row) {
      const std::optional<Key> key = row.key();
      return key && event.table.name() == row.schema->name &&
             std::ranges::any_of(event.rows, [&](const Rows::Images& images) {
               return NamedRow::of(row.schema, event, images, true, server).key() == key;
             });
    };
    return std::ranges::any_of(group.events, [&](const Event& event) {
      return event.rows() != nullptr && std::ranges::any_of(changes_, [&](const FailedChange& change) {
               return writes(*event.rows(), change.row());
             });
    });
  }

  /// For want of a proof: the replica's last own write to a row that it stopped at.
  void name_suspect() {
    constexpr std::size_t most_changes = 100;
    if (changes_.size() > most_changes) return;
    const std::vector<StepId>& steps = search_.deviations();
    const auto found = std::find_if(steps.rbegin(), steps.rend(), [this](StepId step) {
      return replay_.history[step].role == Transaction::Role::local && writes_failed_row(*replay_.history[step].group);
    });
    if (found == steps.rend()) return;
    doubts_.push_back(
        fmt::format("the local write at {} changed a row with the same key as a row of the transaction that failed; it "
                    "may be the cause, but the replay does not prove that",
                    replay_.history[*found].position()));
  }

  /// Whether the model's rows are the real ones in every table that the transaction names, as far as any log shows.
  bool is_model_sure() const {
    const std::set<ObjectName> tables = tables_named_by(*failed_.group, replay_.source.store());
    const std::vector<TableDifference> made_up = differences_between(replay_.source.store(), risks_.twin.store());
    return shows_other_data(stopped_.world.server(model_replica).instance.policy, result_.stop.error) &&
           replay_.link.replica->status.links.size() == 1 &&
           (!tables.empty() || failed_.server->log[failed_.index].has_ddl) &&
           std::ranges::none_of(tables, [&](const ObjectName& name) {
             return replay_.is_uncertain(name) || std::ranges::count(made_up, name, &TableDifference::name) > 0;
           });
  }

  /// The last of a server's transactions that changed the row, or 0.
  StepId last_change_of(const FailedChange& change, const ChangesByStep& changes) const {
    const std::optional<Key> key = change.row().key();
    const std::vector<StepId>& order = replay_.history.in_order;
    const auto found = std::find_if(order.rbegin(), order.rend(), [&](StepId step) {
      const auto own = changes.find(step);
      return own != changes.end() && replay_.history[step].server->log[replay_.history[step].index].has_rows &&
             std::ranges::any_of(own->second, [&](const TableChange& one) {
               return one.change.cause.agent != Agent::cascade && one.schema->name == change.row().schema->name &&
                      std::ranges::count(one.keys(), key) > 0;
             });
    });
    return found == order.rend() ? 0 : *found;
  }

  /// The source's first transaction after the last that shows the rows to have been as the model has them.
  std::optional<std::size_t> known_until(const ChangesByStep& changes) const {
    const bool is_about_row = result_.stop.error == static_cast<int>(ErrorCode::key_not_found) ||
                              result_.stop.error == static_cast<int>(ErrorCode::duplicate_entry);
    const std::optional<std::size_t> at_dump =
        replay_.baseline.has_rows ? std::optional(replay_.baseline.first) : std::nullopt;
    if (!is_about_row || changes_.empty() || changes_.size() > 100) return at_dump;
    std::optional<std::size_t> earliest = replay_.lineup.applied_end;
    for (const FailedChange& change : changes_) {
      const StepId step = last_change_of(change, changes);
      const bool is_shown = step != 0 && replay_.history[step].role == Transaction::Role::shared;
      earliest = std::min(earliest, is_shown ? std::optional(replay_.history[step].index + 1) : at_dump);
    }
    return earliest;
  }

  /// Where the replica's log was when it had applied the source's transactions before that one.
  LogCoordinates on_replica_before(std::size_t next) const {
    const std::vector<std::uint32_t>& copies = replay_.lineup.copies;
    while (next > 0 && copies[next - 1] == no_match) --next;
    return replay_.link.replica->log.start_of(next == 0 ? 0 : copies[next - 1] + 1);
  }

  void consider_unlogged_on_replica() {
    const Lineup& lineup = replay_.lineup;
    const std::optional<std::size_t> since = known_until(replay_.replica_changes);
    if (!since || lineup.shown_from > *since || (lineup.has_purged_locals && *since == replay_.baseline.first) ||
        !is_model_sure() || attempt_on(stopped_, failed_.group))
      return;
    const GivenServer& replica = *replay_.link.replica;
    result_.cause = {
        .kind = CauseKind::unlogged_change,
        .server = replica.name,
        .proof =
            fmt::format("With every transaction that {0} has logged, the simulator applies this one without an error. "
                        "So {0} was changed in a way that it did not log, as under sql_log_bin=0{1}.",
                        replica.name, *since == replay_.baseline.first ? ", or it differed from the dump already" : ""),
        .after = on_replica_before(*since).to_string(),
        .before = replica.log.start_of(replica.log.size()).to_string()};
    for (const FailedChange& change : changes_) assume_on_replica(change);
  }

  void assume_on_replica(const FailedChange& change) {
    if (result_.stop.error == static_cast<int>(ErrorCode::key_not_found) && change.before)
      result_.assumed.push_back(delete_of(*change.before));
    if (!is_duplicate_insert(change)) return;
    // With parallel workers the message does not name the key, which may then be any.
    const Index* named = duplicated_index(change);
    for (const Index& index : change.after->schema->indexes) {
      if (index.kind != KeyKind::unique || (named != nullptr && named != &index)) continue;
      const std::vector<std::string> clearance = clearance_of(change, index);
      result_.clearance.insert(result_.clearance.end(), clearance.begin(), clearance.end());
      if (clearance.empty() && named != nullptr) return;
    }
    result_.assumed.push_back(insert_of(*change.after));
  }

  bool is_duplicate_insert(const FailedChange& change) const {
    return result_.stop.error == static_cast<int>(ErrorCode::duplicate_entry) && !change.before;
  }

  /// Deletes the row that has the duplicate entry, unless the source has a row with its primary key: that one gets the
  /// source's entry back. Nothing if the source's keys are too many or not known.
  std::vector<std::string> clearance_of(const FailedChange& change, const Index& index) const {
    constexpr std::size_t most_keys = 1000;
    const Table& table = replay_.source.store().table(change.table);
    if (!replay_.baseline.has_rows || replay_.history.is_sliced || !table.schema().has_primary_key() ||
        table.record_count() > most_keys)
      return {};
    const auto columns_of = [](const Index& one) {
      std::vector<std::size_t> columns(one.parts.size());
      std::ranges::transform(one.parts, columns.begin(), &IndexPart::column);
      return columns;
    };
    const std::string has_entry = condition_on(*change.after, columns_of(index));
    std::vector<std::string> kept{"FALSE"};
    std::vector<std::string> statements{""};
    for (const Row& values : replay_.source.store().committed_rows(table)) {
      const NamedRow row = NamedRow::of(table.shared_schema(), values);
      kept.push_back(condition_on(row, columns_of(table.schema().indexes.front())));
      std::map<std::size_t, std::string> entry;
      for (const std::size_t column : columns_of(index)) {
        if (!table.schema().columns[column].is_set_by_server()) entry[column] = values[column].to_literal();
      }
      if (!entry.empty()) statements.push_back(fmt::format("{} AND {}", update_of(row, entry), has_entry));
    }
    statements.front() =
        fmt::format("DELETE FROM {} WHERE {} AND NOT ({})", quoted(table.schema().name), has_entry, join(kept, " OR "));
    return statements;
  }

  void consider_unlogged_on_source() {
    const GivenServer& source = *replay_.link.source;
    if (!replay_.baseline.has_rows || !is_model_sure() || !source.status.log_filters.empty() ||
        !is_real_error(attempt_on(replay_.source, failed_.group)))
      return;
    if (!source.status.links.empty() && source.status.logs_updates != true) return;
    result_.cause = {
        .kind = CauseKind::unlogged_change,
        .server = source.name,
        .proof = fmt::format(
            "From the dump and its own log, {0} itself could not have made this transaction: it fails there in the "
            "same way. So {0} was "
            "changed in a way that it did not log, as under sql_log_bin=0, unless the dump lacks something.",
            source.name),
        .after = source.log.start_of(known_until(replay_.source_changes).value_or(replay_.baseline.first)).to_string(),
        .before = source.log.start_of(failed_.index).to_string()};
    for (const FailedChange& change : changes_) {
      if (change.before && change.before->is_whole() &&
          result_.stop.error == static_cast<int>(ErrorCode::key_not_found))
        result_.assumed.push_back(insert_of(*change.before));
      if (is_duplicate_insert(change)) result_.assumed.push_back(delete_of(*change.after));
    }
  }

  const LinkReplay& replay_;
  const StatementRisks& risks_;
  const CauseSearch& search_;
  std::vector<std::string>& doubts_;
  StepId step_;
  const Transaction& failed_;
  StopAnalysis result_;
  Replayed stopped_;          // the replica as it was when it stopped
  std::size_t left_out_ = 0;  // of its transactions, that came after that
  std::vector<FailedChange> changes_;
};

}  // namespace

std::optional<ReplicaStop> stop_in(const SourceLink& status) {
  if (status.applier_error == 0 && status.receiver_error == 0) return std::nullopt;
  const bool is_receiver = status.applier_error == 0;
  const LogCoordinates position = (is_receiver ? status.read : status.applied).value_or(LogCoordinates{});
  const std::string& message = is_receiver ? status.receiver_message : status.applier_message;
  // The message quotes the statement that failed.
  const std::size_t query = std::min(message.find("Query: '"), message.size());
  return ReplicaStop{
      is_receiver ? status.receiver_error : status.applier_error,
      message.substr(0, query) +
          (query < message.size() ? "Query: '" + sql::mask_secrets(std::string_view(message).substr(query + 8)) : ""),
      is_receiver, position.file, position.offset};
}

StopAnalysis analyse_stop(const LinkReplay& replay, const StatementRisks& risks, const CauseSearch& search,
                          std::vector<std::string>& doubts) {
  return StopAnalyser(replay, risks, search, doubts).analyse();
}

}  // namespace replsim::incident
