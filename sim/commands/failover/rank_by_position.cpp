// Without GTIDs, all that can be compared is how far the old source's own replicas have read its log.

#include "sim/commands/failover/candidate_ranking.hpp"
#include "sim/commands/failover/log_positions.hpp"
#include "sim/commands/failover/risky_settings.hpp"

namespace replsim {
namespace {

/// What it will have applied once it has got through its relay log, if it can.
std::optional<LogCoordinates> reach_of(const Member& member) {
  if (!member.link || member.upstream != Fleet::old_source || member.is_orphan()) return std::nullopt;
  const bool is_stuck = member.applier_error() != 0 || member.delay() > 0;
  return is_stuck ? member.link->applied : member.link->read;
}

bool is_behind(const std::optional<LogCoordinates>& one, const std::optional<LogCoordinates>& other) {
  return other && (!one || one->position().is_before(other->position()));
}

Follower follower_of(const Member& follower, const Member& candidate) {
  const std::optional<LogCoordinates> own = reach_of(follower);
  const std::optional<LogCoordinates> offered = reach_of(candidate);
  if (!own || !offered) return {.name = follower.name, .detail = "unknown: their positions are not in the same log"};
  if (is_behind(offered, own))
    return {.name = follower.name,
            .fate = Fate::ahead,
            .detail = fmt::format("is ahead, at {}, so its data differs", own->to_string())};
  if (is_behind(own, offered))
    return {.name = follower.name,
            .detail = fmt::format(
                "unknown: it is behind, at {}, and the status output cannot tell where that is in {}'s binary log",
                own->to_string(), candidate.name)};
  return {.name = follower.name,
          .detail = fmt::format("unknown, but it is at the same position: once both have applied their relay logs, it "
                                "can start from the end of {}'s binary log",
                                candidate.name)};
}

/// Logs say where a follower must start, which status cannot.
void locate(Follower& follower, const Member& member, const FollowerStart& start) {
  if (follower.fate == Fate::ahead || start.kind == FollowerStart::Kind::ahead) return;
  if (start.kind == FollowerStart::Kind::unknown) return void(follower.detail = "unknown, since " + start.reason);
  follower.start = {start.position.file, start.position.offset};
  follower.fate = member.applier_error() != 0 ? Fate::stops : Fate::catches_up;
  follower.io_errno = 0;
  follower.detail = fmt::format(
      "would connect at {}, {}", start.position.to_string(),
      member.applier_error() == 0
          ? "and catch up"
          : fmt::format("but its applier has stopped with {}, and will stop again", member.applier_error()));
}

/// With the logs of every replica, nothing is left open.
void judge_by_logs(Candidate& candidate, const Rehearsal& rehearsal, const Fleet& fleet, const FleetLogs& logs) {
  if (candidate.verdict != Verdict::open) return;
  const auto worst = std::ranges::max_element(candidate.followers, {}, &Follower::fate);
  const Fate fate = worst == candidate.followers.end() ? Fate::catches_up : worst->fate;
  const bool has_all = std::ranges::all_of(fleet.followers_of(Fleet::old_source, false),
                                           [&logs](ServerId id) { return logs.of(id) != nullptr; });
  if (!rehearsal.errant.empty() || fate > Fate::unknown ||
      std::ranges::any_of(rehearsal.hazards, &FailoverHazard::is_fault)) {
    candidate.verdict = Verdict::not_clean;
    candidate.reason =
        fmt::format("no replica has read further, but {}",
                    !rehearsal.errant.empty() ? rehearsal.errant.front().maker + " has made transactions of its own"
                    : fate > Fate::unknown    ? worst->name + " would not keep up"
                                              : "there is a hazard");
  } else if (has_all && fate == Fate::catches_up && !rehearsal.diagnosis.is_open() && rehearsal.unknowns.empty()) {
    candidate.verdict = Verdict::clean;
    candidate.reason = "no replica has read further, and the logs show where every replica must start";
  }
}

std::vector<ErrantTransactions> own_writes_in(const Fleet& fleet, const FleetLogs& logs) {
  std::vector<ErrantTransactions> all;
  for (ServerId id = 1; id < fleet.size(); ++id) {
    const std::vector<std::size_t> own =
        logs.of(id) != nullptr ? own_transactions_in(*logs.of(id)) : std::vector<std::size_t>{};
    if (!own.empty())
      all.push_back({{"without GTIDs", own.size()}, fleet[id].name, {fleet[id].name}, logs.describe(id, own)});
  }
  return all;
}

Candidate candidate_of(const Fleet& fleet, const FleetLogs& logs, ServerId id,
                       const std::optional<LogCoordinates>& furthest) {
  const Member& member = fleet[id];
  const std::optional<LogCoordinates> reach = reach_of(member);
  Candidate candidate{.name = member.name,
                      .rejoin = "without GTIDs, the status output cannot tell whether it can rejoin",
                      .hazards = candidate_hazards(fleet, id)};
  candidate.lost.count = candidate.errant.count = std::nullopt;
  const bool lags = reach && is_behind(reach, furthest);
  candidate.verdict =
      lags || std::ranges::any_of(candidate.hazards, &FailoverHazard::is_fault) ? Verdict::not_clean : Verdict::open;
  candidate.reason =
      !reach ? fmt::format("it shows no position in {}'s log", fleet.source().name)
      : lags ? fmt::format("it reaches only {}, and {} to {}", reach->to_string(),
                           member.link && member.link->read == furthest
                               ? "cannot apply the rest of its own relay log, which goes"
                               : "another replica has read",
                           furthest.value().to_string())
             : fmt::format(
                   "no replica has read further than its {}, but without GTIDs the status output tells nothing more",
                   reach->to_string());
  for (const ServerId other : fleet.followers_of(id, false)) {
    candidate.followers.push_back(follower_of(fleet[other], member));
    if (!logs.empty() && fleet[other].upstream != Fleet::old_source && fleet[other].is_replicating())
      candidate.followers.back() = {fleet[other].name, Fate::catches_up, 0, std::nullopt,
                                    "would keep replicating from " + fleet[fleet[other].upstream].name};
    else if (!logs.empty())
      locate(candidate.followers.back(), fleet[other], find_start(fleet, logs, other, id));
    if (reach && candidate.followers.back().fate == Fate::ahead) candidate.holders.push_back(fleet[other].name);
  }
  return candidate;
}

std::string why_not_by_gtid(const Fleet& fleet) {
  const std::vector<std::string> names = fleet.replica_names(std::not_fn(&Member::shows_gtids));
  return names.empty() ? "MySQL and MariaDB do not share their GTIDs"
                       : "No GTIDs are in the output of " + list_names(names);
}

}  // namespace

Rehearsal rank_by_position(const Fleet& fleet, const FleetLogs& logs) {
  Rehearsal rehearsal = outline(fleet);
  rehearsal.has_gtids = false;
  std::optional<LogCoordinates> furthest;
  std::vector<ServerId> order;
  for (ServerId id = 1; id < fleet.size(); ++id) {
    order.push_back(id);
    const std::optional<SourceLink>& link = fleet[id].link;
    if (!link) continue;
    if (reach_of(fleet[id]) && is_behind(furthest, link->read)) furthest = link->read;
    if (link->read && link->applied && !link->is_drained())
      rehearsal.hazards.push_back(
          {"relay-log",
           {fleet[id].name},
           fmt::format("{} has read to {} but applied only to {}. Re-pointing would discard the rest.", fleet[id].name,
                       link->read->to_string(), link->applied->to_string())});
  }
  std::ranges::stable_sort(
      order, [&fleet](ServerId a, ServerId b) { return is_behind(reach_of(fleet[b]), reach_of(fleet[a])); });
  rehearsal.errant = own_writes_in(fleet, logs);
  std::ranges::move(logs.defects(), std::back_inserter(rehearsal.diagnosis.doubts));
  for (const ServerId id : order) {
    Candidate& candidate = rehearsal.candidates.emplace_back(candidate_of(fleet, logs, id, furthest));
    if (!logs.empty() && reach_of(fleet[id])) judge_by_logs(candidate, rehearsal, fleet, logs);
  }
  std::ranges::stable_sort(rehearsal.candidates, {}, &Candidate::verdict);
  rehearsal.has_logs = !logs.empty();
  if (fleet.size() == 1 || rehearsal.has_logs) return rehearsal;
  rehearsal.notes.insert(rehearsal.notes.begin(),
                         why_not_by_gtid(fleet) +
                             ", so replicas are ranked by their positions in the source's log. Positions cannot show "
                             "errant writes, how many transactions are lost, or where a replica must start in another "
                             "server's log. To find those out, pass the binary logs with --logs.");
  return rehearsal;
}

}  // namespace replsim
