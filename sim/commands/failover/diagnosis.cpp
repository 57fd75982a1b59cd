#include "sim/commands/failover/diagnosis.hpp"

#include "model/base/text.hpp"
#include "sim/commands/failover/missing_input.hpp"

namespace replsim {
namespace {

using Names = std::vector<std::string>;

/// As in "a is" or "a and b are".
std::string subject(const Names& names, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", list_names(names), names.size() == 1 ? one : several);
}

Names silent_names(const Fleet& fleet, std::optional<SilentServer::Cause> cause = {}) {
  Names names;
  for (const SilentServer& silent : fleet.silent) {
    if (!cause || silent.cause == cause) names.push_back(silent.name);
  }
  return names;
}

void add_silent(const Fleet& fleet, Names& doubts) {
  using enum SilentServer::Cause;
  for (const auto& [cause, what] : {std::pair{unreachable, "could not be reached"},
                                    {connection_refused, "refused the connection"},
                                    {server_error, "answered with an error"},
                                    {no_output, "printed nothing"}}) {
    if (const Names names = silent_names(fleet, cause); !names.empty())
      doubts.push_back(fmt::format("{} {}, and so gave no status{}", list_names(names), what,
                                   cause == no_output ? " (if it is dead, remove its empty file)" : ""));
  }
}

void add_unread(const Fleet& fleet, Names& doubts) {
  Names places;
  for (const UnreadLines& lines : fleet.unread) places.push_back(place_of(lines));
  if (!places.empty()) doubts.push_back(subject(places, "was", "were") + " not read");
}

/// A server whose source or transactions are not shown could be anywhere in the ranking.
void add_partial(const Fleet& fleet, Names& doubts) {
  const Names unplaced = fleet.replica_names([&fleet](const Member& member) {
    return !member.link && member.no_source != NoSource::shown && std::ranges::count(fleet.rivals, member.name) == 0;
  });
  if (!unplaced.empty()) doubts.push_back(subject(unplaced, "shows", "show") + " no replica status");
  const auto is_linked = [](const Member& member) { return member.link.has_value(); };
  for (ServerId id = 1; id < fleet.size(); ++id) {
    const Member& member = fleet[id];
    const bool has_replicas = std::ranges::count(fleet.members, id, &Member::upstream) > 0;
    if (std::ranges::count(fleet.rivals, member.name) > 0 && !member.link && member.no_source != NoSource::shown &&
        !has_replicas && !fleet.has_own_transactions(id) && std::ranges::any_of(fleet.members, is_linked))
      doubts.push_back(member.name + " may be a replica whose replica status is left out");
  }
}

/// Where some servers' output is whole, another's that is not has probably lost a part, and its rank is unfair.
void add_uneven(const Fleet& fleet, Names& doubts) {
  Names partial;
  bool is_any_whole = false;
  for (ServerId id = fleet.has_source_status ? 0 : 1; id < fleet.size(); ++id) {
    const bool is_whole = gaps_of(fleet, id).unknowns.empty();
    if (!is_whole) partial.push_back(fleet[id].name);
    is_any_whole |= is_whole && id != Fleet::old_source;
  }
  if (is_any_whole && !partial.empty())
    doubts.push_back(subject(partial, "shows", "show") + " less status output than the other servers");
}

Names doubts_about(const Fleet& fleet) {
  Names doubts;
  add_silent(fleet, doubts);
  add_unread(fleet, doubts);
  if (fleet.may_source_be_alive())
    doubts.push_back(fleet.source().name + " gave no status, but a replica is still connected to it");
  for (const Member& member : fleet.members) {
    if (member.is_orphan() && member.is_connected())
      doubts.push_back(
          fmt::format("{} gave no status, but {} is still connected to it", member.lost_relay, member.name));
  }
  if (fleet.source().is_identity_guessed && std::ranges::none_of(fleet.members, &Member::is_connected))
    doubts.push_back(fleet.source().name + " shows no server_id, so it is only assumed to be the replicas' source");
  doubts.insert(doubts.end(), fleet.doubts.begin(), fleet.doubts.end());
  if (fleet.doubts.empty()) add_partial(fleet, doubts);
  for (ServerId id = 1; id < fleet.size() && fleet.is_source_alive() && fleet.source().is_read_only == true; ++id) {
    if (fleet[id].is_read_only == false && fleet.has_own_transactions(id))
      doubts.push_back(fmt::format(
          "{} is read-only and {} has taken writes, so the latter may be the primary now (say which with --source)",
          fleet.source().name, fleet[id].name));
  }
  if (doubts.empty() && fleet.rivals.empty()) add_uneven(fleet, doubts);
  return doubts;
}

Diagnosis under_live_primary(const Fleet& fleet) {
  using enum Diagnosis::Kind;
  const std::string alive = fmt::format("the primary, {}, is alive{}", fleet.source().name,
                                        fleet.source().is_read_only == true ? " and read-only" : "");
  if (const Names relays = fleet.lost_relays(); !relays.empty()) {
    const bool may_be_alive = std::ranges::any_of(
        fleet.members, [](const Member& member) { return member.is_orphan() && member.is_connected(); });
    if (may_be_alive) return {unreachable, relays, alive};
    return {dead_relay, relays, fmt::format("{} dead, but {}", subject(relays, "is", "are"), alive)};
  }
  if (!fleet.dead_leaves.empty())
    return {
        dead_leaf, fleet.dead_leaves,
        fmt::format("{} dead, with no replica to re-point, and {}", subject(fleet.dead_leaves, "is", "are"), alive)};
  const Names silent = silent_names(fleet);
  if (!silent.empty() && silent == silent_names(fleet, SilentServer::Cause::connection_refused))
    return {dead_leaf, silent,
            fmt::format("{}, and {} to be dead, with no replica to re-point", alive,
                        subject(silent, "seems", "each seem"))};
  if (!silent.empty()) return {unreachable, silent, alive};
  if (const Names stalled = fleet.replica_names(std::not_fn(&Member::is_replicating)); !stalled.empty())
    return {not_replicating, stalled, fmt::format("{}, but {} not replicating", alive, subject(stalled, "is", "are"))};
  return {healthy, {}, alive + ", and every replica that is shown is replicating"};
}

Diagnosis what_failed(const Fleet& fleet) {
  using enum Diagnosis::Kind;
  const std::string& primary = fleet.source().name;
  if (!fleet.rivals.empty()) {
    Names writable{primary};
    writable.insert(writable.end(), fleet.rivals.begin(), fleet.rivals.end());
    return {two_writable, writable,
            list_names(writable) + " share a GTID history, and each acts as a primary with read_only OFF"};
  }
  if (fleet.is_source_alive()) return under_live_primary(fleet);
  if (fleet.may_source_be_alive()) return {unreachable, {primary}, "the primary may be alive"};
  Names dead = fleet.lost_relays();
  dead.insert(dead.end(), fleet.dead_leaves.begin(), fleet.dead_leaves.end());
  std::string text =
      fmt::format(fmt::runtime(fleet.doubts.empty() ? "the primary, {}, is dead" : "{} is dead"), primary);
  if (!dead.empty()) text += fmt::format(", as {} {}", dead.size() == 1 ? "is" : "are", list_names(dead));
  dead.insert(dead.begin(), primary);
  return {dead_primary, dead, text};
}

}  // namespace

Diagnosis diagnose(const Fleet& fleet) {
  Diagnosis diagnosis = what_failed(fleet);
  diagnosis.orphans = fleet.replica_names(&Member::is_orphan);
  diagnosis.writable_replicas =
      fleet.replica_names([](const Member& member) { return member.link && member.is_read_only == false; });
  diagnosis.doubts = doubts_about(fleet);
  return diagnosis;
}

}  // namespace replsim
