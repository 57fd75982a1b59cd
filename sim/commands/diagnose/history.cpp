#include "sim/commands/diagnose/history.hpp"

#include <algorithm>
#include <map>

#include "model/sql/scanner.hpp"
#include "sim/commands/diagnose/row_slice.hpp"
#include "sim/logs/group_description.hpp"
#include "sim/logs/log_matching.hpp"

namespace replsim::incident {
namespace {

using Role = Transaction::Role;

// A log is replayed whole up to these sizes. What a statement does depends on rows that it does not name, so a log that
// has any is sliced only when it must be.
constexpr std::uint64_t most_bytes_of_rows = std::uint64_t{8} << 20U;
constexpr std::uint64_t most_bytes_with_statements = std::uint64_t{128} << 20U;

class HistoryReader {
 public:
  HistoryReader(const GivenLink& link, const Lineup& lineup, const Baseline& baseline)
      : link_(link),
        lineup_(lineup),
        baseline_(baseline),
        source_(link.source->log),
        replica_(link.replica->log),
        filter_(replica_filter(baseline.world)) {}

  History read() && {
    bool has_dml = false;
    for (std::size_t at = baseline_.first; at < source_.size(); ++at) has_dml |= source_[at].has_dml;
    history_.is_sliced =
        source_.bytes_from(baseline_.first) > (has_dml ? most_bytes_with_statements : most_bytes_of_rows);
    history_.lacks_statements = history_.is_sliced && has_dml;
    read_locals();
    if (history_.is_sliced) {
      read_slice();
    } else {
      source_.read(
          baseline_.first, [](std::size_t) { return true; }, keep_all_rows,
          [this](std::size_t at, LoggedGroup& logged) { take(at, logged); });
    }
    place_locals_before(source_.size());
    read_replica_clocks();
    return std::move(history_);
  }

 private:
  struct ReadLocal {
    StepId step = 0;
    std::size_t before = 0;
  };

  StepId add(Role role, const GivenServer& server, std::size_t index, LoggedGroup& logged) {
    const auto step = static_cast<StepId>(history_.transactions.size() + 1);
    std::string gtid = logged.group.name();
    history_.transactions.push_back({role, playable(std::move(logged.group), step), &server, index, std::move(gtid),
                                     logged.thread_id, std::move(logged.event_ends), logged.logged_at,
                                     logged.logged_at});
    if (logged.unsupported) history_.transactions.back().unsupported = logged.unsupported->what();
    return step;
  }

  void read_locals() {
    std::map<std::size_t, const Lineup::Local*> wanted;
    for (const Lineup::Local& local : lineup_.locals) {
      const std::uint32_t original = link_.originals[local.index];
      const bool is_in_baseline =
          original != no_match ? original < baseline_.first : baseline_.has_rows && local.before < baseline_.first;
      if (!is_in_baseline) wanted.emplace(local.index, &local);
    }
    replica_.read(
        0, [&wanted](std::size_t at) { return wanted.contains(at); }, keep_all_rows,
        [&](std::size_t at, LoggedGroup& logged) {
          locals_.push_back({add(Role::local, *link_.replica, at, logged), wanted[at]->before});
          history_.transactions.back().is_placed =
              wanted[at]->is_placed && (wanted[at]->before >= baseline_.first || link_.originals[at] != no_match);
          if (link_.originals[at] != no_match) returned_[link_.originals[at]] = locals_.back().step;
        });
  }

  void place_locals_before(std::size_t at) {
    for (; placed_ < locals_.size() && locals_[placed_].before <= at; ++placed_)
      history_.in_order.push_back(locals_[placed_].step);
  }

  bool is_filtered(const Group& group) const {
    return incident::is_filtered(group, filter_, store_of(baseline_.world, model_source));
  }

  /// Under ROW, a replica logs nothing for a statement that changes no row, or only a temporary table.
  bool may_leave_no_trace(std::size_t at, const Group& group) const {
    const auto is_temporary = [](const Event& event) {
      const std::vector<sql::Lexeme> words =
          event.query() != nullptr ? sql::scan_code(event.query()->text.view) : std::vector<sql::Lexeme>{};
      return words.size() > 1 && words[1].is("TEMPORARY");
    };
    return link_.replica->status.format.value_or(BinlogFormat::row) == BinlogFormat::row &&
           lineup_.copies[at] == no_match && (source_[at].has_dml || std::ranges::any_of(group.events, is_temporary));
  }

  bool is_skipped(std::size_t at) const { return std::ranges::binary_search(lineup_.skipped, at); }
  bool is_stop(std::size_t at) const { return lineup_.has_stop && at == lineup_.applied_end; }

  void take(std::size_t at, LoggedGroup& logged) {
    place_locals_before(at);
    if (const auto own = returned_.find(at); own != returned_.end()) return history_.on_source.push_back(own->second);
    if (logged.group.events.empty() && !logged.unsupported && !is_stop(at)) return;
    const bool is_absent = is_skipped(at) && !is_filtered(logged.group);
    const bool may_be_skipped = is_absent && may_leave_no_trace(at, logged.group);
    const Role role = at >= lineup_.applied_end      ? Role::pending
                      : is_absent && !may_be_skipped ? Role::skipped
                                                     : Role::shared;
    const StepId step = add(role, *link_.source, at, logged);
    if (role == Role::pending) return history_.pending.push_back(step);
    history_.transactions.back().may_be_skipped = may_be_skipped;
    history_.transactions.back().is_altered = role == Role::shared && lineup_.copies[at] != no_match &&
                                              replica_[lineup_.copies[at]].content != source_[at].content;
    history_.in_order.push_back(step);
    history_.on_source.push_back(step);
  }

  RowSlice slice_of_deviations() const {
    RowSlice slice;
    SchemaFollower schemas(baseline_.world);
    auto local = locals_.begin();
    const auto add_locals_before = [&](std::size_t at) {
      for (; local != locals_.end() && local->before <= at; ++local)
        slice.add(*history_[local->step].group, schemas.store());
    };
    source_.read(
        baseline_.first, [this](std::size_t at) { return source_[at].has_ddl || is_skipped(at) || is_stop(at); },
        keep_all_rows,
        [&](std::size_t at, const LoggedGroup& logged) {
          add_locals_before(at);
          if (source_[at].has_ddl) schemas.follow(logged.group);
          if ((is_skipped(at) && !is_filtered(logged.group)) || is_stop(at)) slice.add(logged.group, schemas.store());
        });
    add_locals_before(source_.size());
    return slice;
  }

  void read_slice() {
    RowSlice slice = slice_of_deviations();
    SchemaFollower schemas(baseline_.world);
    const auto is_whole = [this](std::size_t at) { return source_[at].has_ddl || is_skipped(at) || is_stop(at); };
    source_.read(
        baseline_.first, [&](std::size_t at) { return is_whole(at) || (source_[at].has_rows && !slice.empty()); },
        [&](RowCursor& rows, const std::function<void()>& keep_row) { slice.choose(rows, schemas.store(), keep_row); },
        [&](std::size_t at, LoggedGroup& logged) {
          if (source_[at].has_ddl) schemas.follow(logged.group);
          if (!is_whole(at))
            std::erase_if(logged.group.events, [](const Event& event) { return event.query() != nullptr; });
          take(at, logged);
        });
  }

  /// SYSDATE() reads them. A statement that the replica did not log is taken to have run at once.
  void read_replica_clocks() {
    std::map<std::size_t, Transaction*> by_copy;
    for (Transaction& one : history_.transactions) {
      if (one.role == Role::shared && source_[one.index].has_dml && lineup_.copies[one.index] != no_match)
        by_copy[lineup_.copies[one.index]] = &one;
    }
    replica_.read(
        0, [&by_copy](std::size_t at) { return by_copy.contains(at); }, keep_no_rows,
        [&by_copy](std::size_t at, const LoggedGroup& copy) { by_copy[at]->replica_clock = copy.logged_at; });
  }

  const GivenLink& link_;
  const Lineup& lineup_;
  const Baseline& baseline_;
  const ServerLog& source_;
  const ServerLog& replica_;
  ReplicaFilter filter_;
  History history_;
  std::vector<ReadLocal> locals_;
  std::size_t placed_ = 0;  // of those
  std::map<std::size_t, StepId>
      returned_;  // the locals that have come round a ring, by their index in the source's log
};

}  // namespace

LoggedTransaction Transaction::describe() const {
  const LogCoordinates start = server->log.start_of(index);
  LoggedTransaction described = describe_transaction(server->name, start.file, {*group, start.offset});
  described.gtid = gtid;
  if (!unsupported.empty()) described.summary = "uses something that is " + unsupported;
  return described;
}

History read_history(const GivenLink& link, const Lineup& lineup, const Baseline& baseline) {
  return HistoryReader(link, lineup, baseline).read();
}

}  // namespace replsim::incident
