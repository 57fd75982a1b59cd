#include "sim/commands/failover/log_positions.hpp"

#include <algorithm>

#include "sim/logs/log_matching.hpp"

namespace replsim {
namespace {

FollowerStart unknown_since(std::string reason) { return {.reason = std::move(reason)}; }

bool is_own(const ServerLog& log, std::size_t at) { return log[at].server_id == log.description().value().server_id; }

/// Whether the files go as far as the server's status says, with nothing missing from `first` on.
bool is_whole_from(const ServerLog& log, std::size_t first, const Member& server) {
  return !log.has_hole(first, log.size()) && (!server.log_end || log.first_from(*server.log_end));
}

/// Without GTIDs, two logs can be lined up within a second only if both have all of that second.
bool has_whole_second(const ServerLog& log, std::size_t at) {
  return log[at].has_gtid || log.has_first_file() || log[0].seconds < log[at].seconds;
}

/// `guide` is a log whose transaction `last` is the last that the follower has applied.
FollowerStart start_after(const ServerLog& guide, std::size_t last, const ServerLog& own, const Member& candidate) {
  const std::vector<std::uint32_t> matches = match_transactions(guide, own);
  const std::uint32_t copy = matches[last];
  if (copy == no_match)
    return unknown_since(
        fmt::format("the logs of {} do not have the last transaction that it applied", candidate.name));
  std::size_t twins = 0;
  for (std::size_t at = 0; at < own.size(); ++at)
    twins += own[at].identity == own[copy].identity && own[at].content == own[copy].content ? 1U : 0U;
  if ((twins > 1 || own[copy].content != guide[last].content) &&
      !(has_whole_second(guide, last) && has_whole_second(own, copy)))
    return unknown_since(fmt::format(
        "several transactions of one second in the log of {} could be the last that it applied", candidate.name));
  // Parallel workers may have logged earlier transactions after that one.
  std::size_t next = copy + 1;
  for (std::size_t at = 0; at < last; ++at)
    next = matches[at] == no_match ? next : std::max<std::size_t>(next, matches[at] + 1);
  const auto copies_after = std::count_if(matches.begin(), matches.begin() + static_cast<std::ptrdiff_t>(last),
                                          [copy](std::uint32_t one) { return one != no_match && one > copy; });
  if (std::cmp_not_equal(copies_after, next - copy - 1))
    return unknown_since(fmt::format("{} applied the source's transactions in another order", candidate.name));
  if (own.has_hole(next, own.size()))
    return unknown_since(fmt::format("the logs of {} are incomplete after that point", candidate.name));
  return {FollowerStart::Kind::found, own.start_of(next)};
}

/// The last transaction that a replica has from its source.
std::optional<std::size_t> last_applied_in(const ServerLog& log) {
  for (std::size_t at = log.size(); at-- > 0;) {
    if (!is_own(log, at)) return at;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::size_t> own_transactions_in(const ServerLog& log) {
  std::vector<std::size_t> own;
  for (std::size_t at = 0; at < log.size(); ++at) {
    if (is_own(log, at) && !log[at].is_empty()) own.push_back(at);
  }
  return own;
}

FollowerStart find_start(const Fleet& fleet, const FleetLogs& logs, ServerId follower, ServerId candidate) {
  const Member& member = fleet[follower];
  const Member& chosen = fleet[candidate];
  if (!member.link || !chosen.link || !member.link->applied || !chosen.link->applied ||
      member.upstream != chosen.upstream || member.is_orphan())
    return unknown_since("their positions are not in the same log");
  const LogPosition applied = member.link->applied->position();
  const bool can_drain = chosen.applier_error() == 0 && chosen.delay() == 0 && chosen.link->read;
  if ((can_drain ? *chosen.link->read : *chosen.link->applied).position().is_before(applied))
    return {FollowerStart::Kind::ahead};
  if (chosen.link->applied->position().is_before(applied))
    return unknown_since(fmt::format(
        "{} has not yet applied its relay log that far; let it catch up, and collect its logs again", chosen.name));
  if (member.link->is_applying && !member.link->is_drained())
    return unknown_since("it was still applying; stop it, and collect its status and logs again");
  const ServerLog* own = logs.of(candidate);
  if (own == nullptr || !own->description())
    return unknown_since(fmt::format("the logs of {} were not given", chosen.name));
  if (member.link->applied == chosen.link->applied && chosen.log_end && own->first_from(*chosen.log_end) &&
      (chosen.link->is_drained() || !chosen.link->is_applying))
    return {FollowerStart::Kind::found, *chosen.log_end};
  if (chosen.logs_updates == false) return unknown_since(fmt::format("{} does not log what it applies", chosen.name));
  if (const ServerLog* source = logs.of(member.upstream);
      source != nullptr && source->is_boundary(*member.link->applied) && source->first_from(*member.link->applied) > 0)
    return start_after(*source, source->first_from(*member.link->applied).value() - 1, *own, chosen);
  const ServerLog* guide = logs.of(follower);
  const std::optional<std::size_t> last = guide != nullptr ? last_applied_in(*guide) : std::nullopt;
  if (!last)
    return unknown_since("neither its own logs nor the old source's show the last transaction that it applied");
  if (!member.filters().empty() || !is_whole_from(*guide, *last + 1, member))
    return unknown_since("its logs may lack the last transaction that it applied");
  return start_after(*guide, *last, *own, chosen);
}

}  // namespace replsim
