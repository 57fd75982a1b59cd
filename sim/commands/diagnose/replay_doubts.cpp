#include "sim/commands/diagnose/replay_doubts.hpp"

#include <algorithm>

#include "sim/logs/log_matching.hpp"

namespace replsim::incident {
namespace {

using Role = Transaction::Role;

class ReplayReview {
 public:
  ReplayReview(LinkReplay& replay, std::vector<std::string>& doubts, std::vector<std::string>& notes)
      : replay_(replay),
        history_(replay.history),
        source_(*replay.link.source),
        replica_(*replay.link.replica),
        doubts_(doubts),
        notes_(notes) {}

  void review() {
    review_coverage();
    for (const auto& [step, why] : replay_.unmodelled) {
      if (history_[step].role != Role::pending)
        doubt(step, "unmodelled",
              fmt::format("the transaction at {} could not be replayed ({})", history_[step].position(), why));
    }
    for (const auto& [step, error] : replay_.source.errors) review_source_error(step, error);
    for (const auto& [step, error] : replay_.replica.errors) review_replica_error(step, error);
    for (const StepId step : history_.in_order) {
      if (!history_[step].is_placed && !tables_of(step).empty())
        doubt(step, "unplaced",
              fmt::format("it is not known where the transaction at {} falls among the source's transactions",
                          history_[step].position()));
    }
    for (const StepId step : replay_.perhaps_skipped)
      doubt(step, "skipped",
            fmt::format("{} has logged no rows for one of the statements of the second at {}, and may have skipped it",
                        replica_.name, history_[step].position()));
    if (outside_ > 0)
      notes_.push_back(
          fmt::format("{} of {} changed tables that are not in the dump or schema, which were not compared.",
                      count_of(outside_, "transaction"), source_.name));
    compare_before_images();
  }

 private:
  std::set<ObjectName> tables_of(StepId step) const {
    return tables_named_by(*history_[step].group, replay_.source.store());
  }

  /// Only the first doubt of each kind is put into words.
  void doubt(StepId step, std::string_view kind, std::string text) {
    replay_.uncertain.merge(tables_of(step));
    if (kinds_.insert(kind).second) doubts_.push_back(std::move(text));
  }

  void review_coverage() {
    const Lineup& lineup = replay_.lineup;
    replay_.is_all_uncertain =
        history_.lacks_statements ||
        (lineup.applied_end > replay_.baseline.first &&
         source_.log.has_hole(replay_.baseline.first + 1, lineup.applied_end - (lineup.has_stop ? 0 : 1)));
    if (history_.lacks_statements)
      doubts_.push_back(
          fmt::format("the log of {} is too large to replay with its statements, so they were left out", source_.name));
    if (lineup.shown_from > replay_.baseline.first && lineup.shown_from <= lineup.applied_end)
      doubts_.push_back(fmt::format("the logs of {} do not show all that it did before it reached {} of {}",
                                    replica_.name, source_.log.start_of(lineup.shown_from).to_string(), source_.name));
    if (!source_.status.log_filters.empty())
      doubts_.push_back(
          fmt::format("{} logs only some databases ({})", source_.name, join(source_.status.log_filters, ", ")));
    if (history_.is_sliced)
      notes_.push_back(fmt::format(
          "The log of {} is large, so only the rows that a local, skipped or failed transaction changes were replayed.",
          source_.name));
    if (history_.is_sliced &&
        std::ranges::any_of(history_.in_order, [this](StepId step) { return is_local_statement(step); }))
      doubts_.push_back(
          fmt::format("{} ran statements of its own, and the source's log is too large to replay every row that they "
                      "may have changed",
                      replica_.name));
  }

  bool is_local_statement(StepId step) const {
    return history_[step].role == Role::local && replica_.log[history_[step].index].has_dml;
  }
  static bool is_about_definition(ErrorCode error) {
    return error == ErrorCode::no_such_table || error == ErrorCode::unknown_database ||
           error == ErrorCode::unknown_table;
  }

  void review_source_error(StepId step, const Condition& error) {
    const bool is_expected = !replay_.baseline.has_rows && history_[step].server->log[history_[step].index].has_dml;
    // A schema that was dumped later has the programs that the log creates.
    const bool is_in_schema = error.code == ErrorCode::routine_exists || error.code == ErrorCode::trigger_exists ||
                              error.code == ErrorCode::event_exists;
    if (is_in_schema && !replay_.baseline.has_rows) return;
    if (tables_of(step).empty()) {
      outside_ += is_about_definition(error.code) ? 1U : 0U;
    } else if (is_expected) {
      replay_.uncertain.merge(tables_of(step));
    } else {
      doubt(step, "source",
            fmt::format("the transaction at {} does not fit what came before it (error {}: {}), so the dump or the log "
                        "lacks something",
                        history_[step].position(), error.number(), error.message));
    }
  }

  static std::size_t changes_of(const Group& group) {
    std::size_t count = 0;
    for (const Event& event : group.events) count += event.rows() != nullptr ? event.rows()->rows.size() : 1;
    return count;
  }

  /// A replica that skips errors logs less than it was sent.
  bool has_skipped_errors(const Transaction& one) const {
    return one.is_altered && changes_of(replica_.log.read_one(replay_.lineup.copies[one.index]).group) <
                                 changes_of(source_.log.read_one(one.index).group);
  }

  void review_replica_error(StepId step, const Condition& error) {
    const Transaction& one = history_[step];
    if (replay_.source.errors.contains(step) || has_skipped_errors(one)) return;
    const bool is_outside = one.role == Role::local && tables_of(step).empty();
    if (is_outside && is_about_definition(error.code))
      doubt(step, "outside",
            fmt::format("{} made a write of its own, at {}, to something that is not in the dump or schema ({})",
                        replica_.name, replica_.log.start_of(one.index).to_string(), error.message));
    if (!is_outside)
      doubt(
          step, "replica",
          fmt::format(
              "{0} {1} at {2}, which fails in the simulator (error {3}: {4}); {0} may have "
              "been changed without logging, as by an earlier repair, or when a replication error is repaired by hand",
              replica_.name, one.role == Role::local ? "made a write of its own" : "applied the transaction",
              one.position(), error.number(), error.message));
  }

  static bool have_other_before_images(const Group& original, const Group& copy) {
    for (std::size_t at = 0; at < std::min(original.events.size(), copy.events.size()); ++at) {
      const Rows* one = original.events[at].rows();
      const Rows* other = copy.events[at].rows();
      if (one == nullptr || other == nullptr || one->rows.size() != other->rows.size() ||
          one->table.name() != other->table.name() || one->operation != other->operation ||
          one->table.column_count() != other->table.column_count())
        return false;
      if (one->operation != RowOperation::insert && !has_same_before_images(*one, *other)) return true;
    }
    return false;
  }

  /// In any order, since a replica may find the rows of one event in another.
  static bool has_same_before_images(const Rows& one, const Rows& other) {
    const auto texts = [&](const Rows& event) {
      std::multiset<std::string> all;
      for (const Rows::Images& row : event.rows) {
        std::string text;
        for (std::size_t at = 0; at < event.table.column_count(); ++at)
          text += one.has_before(at) && other.has_before(at) && one.table.type(at) == other.table.type(at)
                      ? row.before[at].to_literal() + ','
                      : "";
        all.insert(std::move(text));
      }
      return all;
    };
    return texts(one) == texts(other);
  }

  /// The replica logs each row as it found it. Where nothing in the logs has made that differ, something else has.
  void compare_before_images() {
    constexpr std::size_t most_compared = 1000;
    std::set<ObjectName> explained;
    for (const StepId step : history_.in_order) {
      if (history_[step].role == Role::local) explained.merge(tables_of(step));
    }
    for (const ChangesByStep* changes : {&replay_.source_changes, &replay_.replica_changes}) {
      for (const auto& [step, own] : *changes) {
        if (history_[step].role == Role::shared && !source_.log[history_[step].index].has_dml) continue;
        for (const TableChange& change : own) explained.insert(change.schema->name);
      }
    }
    const std::vector<std::uint32_t>& copies = replay_.lineup.copies;
    std::map<std::size_t, Group> originals;
    const auto is_wanted = [&](std::size_t at) {
      return originals.size() < most_compared && at < replay_.lineup.applied_end && copies[at] != no_match &&
             source_.log[at].has_rows && replica_.log[copies[at]].content != source_.log[at].content;
    };
    source_.log.read(replay_.baseline.first, is_wanted, keep_all_rows,
                     [&](std::size_t at, LoggedGroup& logged) { originals[copies[at]] = std::move(logged.group); });
    replica_.log.read(
        0, [&](std::size_t at) { return originals.contains(at) && !kinds_.contains("image"); }, keep_all_rows,
        [&](std::size_t at, const LoggedGroup& copy) {
          const std::set<ObjectName> tables = tables_named_by(copy.group, replay_.source.store());
          if (std::ranges::any_of(tables, [&](const ObjectName& name) { return explained.contains(name); }) ||
              !have_other_before_images(originals[at], copy.group))
            return;
          kinds_.insert("image");
          doubts_.push_back(
              fmt::format("at {}, {} logged a row with values that differ from its source's, and no log explains that; "
                          "a change that was not logged may have left other rows different",
                          replica_.log.start_of(at).to_string(), replica_.name));
        });
  }

  LinkReplay& replay_;
  const History& history_;
  const GivenServer& source_;
  const GivenServer& replica_;
  std::vector<std::string>& doubts_;
  std::vector<std::string>& notes_;
  std::set<std::string_view> kinds_;
  std::size_t outside_ = 0;
};

}  // namespace

void review_replay(LinkReplay& replay, std::vector<std::string>& doubts, std::vector<std::string>& notes) {
  ReplayReview(replay, doubts, notes).review();
}

}  // namespace replsim::incident
