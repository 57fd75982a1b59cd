#include "sim/commands/diagnose/lineup.hpp"

#include <algorithm>

#include "reports/run/report.hpp"
#include "sim/logs/log_matching.hpp"

namespace replsim::incident {
namespace {

/// From "...the event's source log binlog.000003, end_log_pos 3940".
std::optional<LogCoordinates> event_end_in(std::string_view message) {
  constexpr std::string_view label = ", end_log_pos ";
  const std::size_t at = message.rfind(label);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view digits = message.substr(at + label.size());
  const std::optional<std::int64_t> offset = parse_integer(digits.substr(0, digits.find_first_not_of("0123456789")));
  const std::size_t name = message.substr(0, at).rfind(' ') + 1;
  return offset > 0 ? std::optional(LogCoordinates{std::string(message.substr(name, at - name)),
                                                   static_cast<std::uint64_t>(*offset)})
                    : std::nullopt;
}

class LineupMaker {
 public:
  LineupMaker(const GivenLink& link, std::vector<std::string>& doubts, std::vector<std::string>& notes)
      : link_(link),
        source_(link.source->log),
        replica_(link.replica->log),
        name_(link.replica->name),
        doubts_(doubts),
        notes_(notes) {}

  Lineup make() && {
    lineup_.copies.assign(source_.size(), no_match);
    for (std::uint32_t at = 0; at < replica_.size(); ++at) {
      if (link_.originals[at] != no_match) lineup_.copies[link_.originals[at]] = at;
      if (is_applied(at)) matched_end_ = std::max<std::size_t>(matched_end_, link_.originals[at] + 1);
    }
    find_applied_end();
    if (link_.status.applier_error != 0 && lineup_.applied_end < source_.size() && is_position_known_) find_stop();
    if (!lineup_.has_stop) lineup_.applied_end = std::max(lineup_.applied_end, matched_end_);
    const bool logs_updates = replica_.description() && link_.replica->status.logs_updates.value_or(matched_end_ > 0);
    logs_updates ? place_locals_by_order() : place_locals_by_time();
    logs_updates&& link_.replica->status.log_filters.empty() ? find_skipped() : doubt_unlogged_updates();
    check_purged_locals();
    if (logs_updates) check_log_reaches_dump();
    return std::move(lineup_);
  }

 private:
  bool is_own(std::size_t at) const { return replica_[at].server_id == link_.replica->server_id; }
  /// An empty transaction of the replica's own under the source's GTID counts, as the way to skip one.
  bool is_applied(std::size_t at) const {
    return link_.originals[at] != no_match && (!is_own(at) || replica_[at].is_empty());
  }

  /// An applier that drops the temporary tables of a source that has restarted logs that under the source's server_id.
  bool is_appliers_own_drop(std::size_t unmatched) const { return replica_[unmatched].only_drops_temporaries; }

  void find_applied_end() {
    const std::optional<LogCoordinates>& applied = link_.status.applied;
    const std::optional<std::size_t> end = applied ? source_.first_from(*applied) : std::nullopt;
    lineup_.applied_end = end.value_or(matched_end_);
    is_position_known_ = end && source_.is_boundary(*applied);
    if (!source_.description()) {
      doubts_.push_back(fmt::format("no binary log of {}, the source of {}, was given", link_.source->name, name_));
    } else if (!is_position_known_) {
      doubts_.push_back(fmt::format("the logs of {} do not have the position that {} has applied to{}",
                                    link_.source->name, name_, applied ? ", " + applied->to_string() : ""));
    }
  }

  /// Parallel workers leave the position behind the transaction that failed, which the message then names.
  void find_stop() {
    lineup_.has_stop = true;
    const std::optional<LogCoordinates> event_end = event_end_in(link_.status.applier_message);
    if (const std::optional<std::size_t> next = event_end ? source_.first_from(*event_end) : std::nullopt;
        next > lineup_.applied_end) {
      unfinished_from_ = std::exchange(lineup_.applied_end, *next - 1);
      lineup_.stop_event_end = event_end->offset;
    }
    if (matched_end_ > lineup_.applied_end)
      doubts_.push_back(
          fmt::format("the log of {} has the transaction that it stopped at, or later ones, which were ignored; its "
                      "status may be older than its logs",
                      name_));
  }

  void place_locals_by_order() {
    std::optional<std::size_t> next;
    std::size_t strangers = 0;
    for (std::size_t at = 0; at < replica_.size(); ++at) {
      if (is_applied(at) && link_.originals[at] >= lineup_.applied_end) break;
      if (is_applied(at)) {
        if (!next) settle_leading_locals(link_.originals[at]);
        next = std::max<std::size_t>(next.value_or(0), link_.originals[at] + 1);
      } else if (is_own(at) && !replica_[at].is_empty()) {
        lineup_.locals.push_back({at, next.value_or(0)});
      } else if (!is_own(at) && !next) {
        for (Lineup::Local& earlier : std::span(lineup_.locals).subspan(leading_unplaced_)) earlier.is_placed = false;
        leading_unplaced_ = lineup_.locals.size();
      } else if (!is_own(at) && !replica_[at].is_empty() && !is_appliers_own_drop(at)) {
        ++strangers;
        lineup_.shown_from = *next + 1;
      }
    }
    if (strangers > 0)
      doubts_.push_back(fmt::format("{} has applied {} that the logs of {} do not have", name_,
                                    count_of(strangers, "transaction"), link_.source->name));
    if (link_.is_in_ring) doubt_locals_in_flight();
  }

  /// A first log that opens with DDL of the server's own holds the import with which the replica was set up.
  void settle_leading_locals(std::size_t first_applied) {
    std::vector<Lineup::Local>& locals = lineup_.locals;
    for (Lineup::Local& local : locals) local.before = first_applied;
    if (!replica_.has_first_file() || leading_unplaced_ > 0 || locals.size() < 2 ||
        !replica_[locals.front().index].has_ddl)
      return;
    notes_.push_back(fmt::format("The {} that {} logged before it applied any are assumed to be its initial setup.",
                                 count_of(locals.size(), "transaction"), name_));
    locals.clear();
  }

  /// In a ring, the replica's latest writes may be on their way to the source.
  void doubt_locals_in_flight() {
    for (auto local = lineup_.locals.rbegin();
         local != lineup_.locals.rend() && link_.originals[local->index] == no_match; ++local)
      local->is_placed = false;
  }

  void place_locals_by_time() {
    std::size_t next = 0;
    for (std::size_t at = 0; at < replica_.size(); ++at) {
      if (!is_own(at) || replica_[at].is_empty()) continue;
      while (next < lineup_.applied_end && source_[next].seconds <= replica_[at].seconds) ++next;
      lineup_.locals.push_back({at, next, next > 0 || source_.has_first_file()});
    }
    if (link_.is_in_ring) doubt_locals_in_flight();
  }

  void doubt_unlogged_updates() {
    lineup_.shown_from = lineup_.applied_end + 1;
    doubts_.push_back(
        !replica_.description()
            ? fmt::format("no binary log of {} was given, so its own writes and what it skipped cannot be seen", name_)
            : fmt::format("{} does not log all that it applies, so what it skipped cannot be seen, and its own writes "
                          "were placed by their times",
                          name_));
  }

  bool is_log_whole_at_end() const {
    const std::optional<LogCoordinates>& end = link_.replica->status.log_end;
    return !end || replica_.first_from(*end);
  }

  /// Those of the source's that lie between two that the replica logged, or after the last.
  void judge_gap(std::size_t first, std::size_t end, bool is_whole) {
    for (std::size_t at = first; at < end; ++at) {
      if (source_[at].is_empty() || source_[at].server_id == link_.replica->server_id) continue;
      if (is_whole && at < unfinished_from_) {
        lineup_.skipped.push_back(at);
      } else {
        lineup_.shown_from = std::max(lineup_.shown_from, at + 1);
      }
    }
  }

  void find_skipped() {
    std::size_t gap = 0;
    std::optional<std::size_t> last_copy;
    for (std::size_t at = 0; at < lineup_.applied_end; ++at) {
      const std::uint32_t copy = lineup_.copies[at];
      if (copy == no_match || !is_applied(copy)) continue;
      const bool has_hole = replica_.has_hole(last_copy ? *last_copy + 1 : 0, copy);
      judge_gap(std::exchange(gap, at + 1), at, last_copy && !has_hole);
      if (has_hole) lineup_.shown_from = std::max(lineup_.shown_from, at);
      if (is_own(copy) && !source_[at].is_empty()) lineup_.skipped.push_back(at);
      last_copy = copy;
    }
    const bool is_whole = is_log_whole_at_end() && !replica_.has_hole(last_copy ? *last_copy + 1 : 0, replica_.size());
    judge_gap(gap, lineup_.applied_end, last_copy && is_whole);
    if (!is_whole) lineup_.shown_from = lineup_.applied_end + 1;
    if (!is_log_whole_at_end())
      doubts_.push_back(fmt::format("the logs of {} end before {}, where its status says that they do", name_,
                                    link_.replica->status.log_end->to_string()));
  }

  /// Without GTIDs, nothing shows what a purged file held.
  void check_log_reaches_dump() {
    const std::optional<std::size_t> dump = link_.source->after_dump;
    const bool has_gtids = link_.replica->release.is_mariadb || !replica_.previous_gtids().empty();
    if (!dump || has_gtids || replica_.has_first_file()) return;
    for (std::size_t at = 0; at < replica_.size(); ++at) {
      if (is_own(at)) continue;
      if (link_.originals[at] == no_match || link_.originals[at] < *dump) return;
      break;
    }
    lineup_.has_purged_locals = true;
    doubts_.push_back(fmt::format(
        "the logs of {} may start after the dump was taken, so an earlier one may hold a write of its own", name_));
  }

  void check_purged_locals() {
    const ServerStatus& source = link_.source->status;
    const std::string& uuid = link_.replica->status.uuid;
    const GtidSet own =
        uuid.empty()
            ? GtidSet{}
            : replica_.previous_gtids().made_by(uuid).without(source.executed.value_or(source_.previous_gtids()));
    const auto is_errant = [&](const DomainGtid& gtid) {
      return gtid.server_id == link_.replica->server_id && std::ranges::count(source_.gtid_list(), gtid) == 0 &&
             std::ranges::count(source.domains.logged.value_or(std::vector<DomainGtid>{}), gtid) == 0;
    };
    lineup_.has_purged_locals =
        !link_.is_in_ring && (!own.empty() || std::ranges::any_of(replica_.gtid_list(), is_errant));
    if (lineup_.has_purged_locals)
      doubts_.push_back(fmt::format("{} made transactions of its own{} before its oldest log that was given", name_,
                                    own.empty() ? "" : " (" + own.to_string() + ")"));
  }

  const GivenLink& link_;
  const ServerLog& source_;
  const ServerLog& replica_;
  const std::string& name_;
  std::vector<std::string>& doubts_;
  std::vector<std::string>& notes_;
  Lineup lineup_;
  std::size_t matched_end_ = 0;
  std::size_t unfinished_from_ = ~std::size_t{0};  // from which parallel workers may have left transactions undone
  std::size_t leading_unplaced_ = 0;
  bool is_position_known_ = false;
};

}  // namespace

Lineup line_up(const GivenLink& link, std::vector<std::string>& doubts, std::vector<std::string>& notes) {
  return LineupMaker(link, doubts, notes).make();
}

}  // namespace replsim::incident
