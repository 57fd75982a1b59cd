// The finding that a promoted server lacks a commit that a client was told of.

#include "sim/check/all_findings.hpp"
#include "sim/check/causes.hpp"
#include "sim/check/statement_kind.hpp"

namespace replsim {
namespace {

bool is_temporary(const Event& event) {
  const Query* query = event.query();
  if (query == nullptr || query->notes.writes_permanent_table) return false;
  if (!query->notes.tables.empty()) return query->notes.tables.front()->temporary;
  return statement_kind(query->text.view).ends_with(" TEMPORARY");
}

bool was_acknowledged(const Server& server, const Group& group) {
  return group.trail.hops == 0 && group.ending != Group::Ending::rollback &&
         !server.unanswered.contains(group.ended_at) && !std::ranges::all_of(group.events, is_temporary);
}

/// A server that clients have made a primary may still be a replica too.
bool is_on_its_way(const World& world, const Server& server, const Group& group) {
  return server.instance.served && std::ranges::any_of(server.channels, [&](const Channel& channel) {
           const auto is_it = [&group](const RelayEntry& entry) {
             return entry.group && entry.group->ended_at == group.ended_at;
           };
           const bool is_from_origin =
               world.server(channel.source).instance.globals.number(Variable::server_id) == group.server_id;
           return channel.applier.running &&
                  ((channel.receiver.dump_thread && is_from_origin) || std::ranges::any_of(channel.relay_log, is_it));
         });
}

/// The end of what the former primary logged as one. Until a fleet is judged, one that still takes writes has not been
/// replaced.
std::size_t end_of_reign(const World& world, const PastPromotion& promotion) {
  const Server& former = world.server(promotion.dead);
  if (!promotion.is_inferred) return promotion.groups;
  if (former.is_running && world.roles()[former.id].acts_as_primary && !world.is_judged()) return 0;
  const AppendLog<GroupPtr>& groups = former.binlog.groups;
  const StepId demoted =
      former.channels.empty() ? ~StepId{0} : std::max(former.channels.front().pointed_at, promotion.step);
  std::size_t end = groups.size();
  while (end > groups.first() && groups[end - 1]->ended_at > demoted) --end;
  return end;
}

/// Which groups each server has had.
class Holdings {
 public:
  explicit Holdings(const World& world) : world_(world) {}

  bool has(ServerId id, const Group& group) {
    const Server& server = world_.server(id);
    return group.events.front().step < world_.horizon() || is_on_its_way(world_, server, group) ||
           indexes_.try_emplace(id, server).first->second.has_had(group.events.front().step) ||
           (group.gtid() != nullptr && server.binlog.executed.contains(*group.gtid()));
  }

 private:
  const World& world_;
  std::map<ServerId, LogIndex> indexes_;
};

/// Of the promotion and those that have since replaced its server, the one that first left the group behind. Null if
/// the last of those servers has it.
const PastPromotion* losing_promotion(Holdings& holdings, std::span<const PastPromotion> promotions,
                                      const Group& group) {
  const PastPromotion* losing = nullptr;
  ServerId source = promotions.front().dead;
  for (const PastPromotion& promotion : promotions) {
    if (promotion.dead != source) continue;
    source = promotion.promoted;
    losing = holdings.has(source, group) ? nullptr : losing != nullptr ? losing : &promotion;
  }
  return losing;
}

/// Where among the server's incidents it last threw the group away with its relay log.
std::optional<std::size_t> last_discard(const Server& server, const Group& group) {
  for (std::size_t at = server.unapplied_events.size(); at-- > 0;) {
    const UnappliedEvent& unapplied = server.unapplied_events[at];
    if (unapplied.kind == UnappliedEvent::Kind::relay_log_discarded && unapplied.group.get() == &group) return at;
  }
  return std::nullopt;
}

/// Nothing unless some replica had received it.
std::optional<Cause> explain_received(const World& world, const PastPromotion& promotion, const Server& origin,
                                      const Group& group) {
  const std::string& promoted = world.name_of(promotion.promoted);
  std::optional<Cause> cause;
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (id == promotion.dead || id == origin.id) continue;
    const std::optional<std::size_t> discard = last_discard(world.server(id), group);
    const bool had_it = Holdings(world).has(id, group) || (discard && *discard >= promotion.unapplied_events[id]);
    if (had_it && id == promotion.promoted && promotion.drained)
      return Cause{
          "promoted-with-stopped-applier",
          promoted + " had received the transaction, but its applier stopped with an error before it got there.",
          "Repair that, and let the new source apply all of its relay log first."};
    if (had_it && id == promotion.promoted)
      return Cause{"promoted-without-draining",
                   promoted + " had received the transaction, but was promoted before it had applied it.",
                   "Let the new source apply all of its relay log first."};
    if (had_it)
      return Cause{"promoted-replica-was-behind",
                   fmt::format("{} had received the transaction, but {} was promoted.", world.name_of(id), promoted),
                   "Promote the replica that has received the most, and let it apply all of that first."};
    if (discard && !cause)
      cause = {"relay-log-discarded",
               world.name_of(id) +
                   " had received the transaction, but had discarded its relay log and not yet fetched it again.",
               "Let a replica apply all that it has received before anything discards its relay log."};
  }
  return cause;
}

Cause explain_loss(const World& world, const PastPromotion& promotion, const Server& origin, const Group& group) {
  if (std::optional<Cause> cause = explain_received(world, promotion, origin, group)) return std::move(*cause);
  const Server& dead = world.server(promotion.dead);
  const std::string& promoted = world.name_of(promotion.promoted);
  if (dead.id != origin.id)
    return {"lost-in-second-failover",
            fmt::format("Only {} had it from {}, and failed before {} had caught up.", dead.instance.name,
                        origin.instance.name, promoted),
            "After a failover, let the other replicas catch up before relying on them."};
  if (promotion.is_inferred && dead.is_running)
    return group.ended_at > promotion.step
               ? Cause{"old-primary-not-fenced",
                       fmt::format("{} still took writes after {} had been promoted.", dead.instance.name, promoted),
                       "Make the old primary read-only first, then let the new one catch up, and only then promote it."}
               : Cause{
                     "promoted-before-catching-up",
                     fmt::format("{} had not yet received it from {} when it was promoted.", promoted,
                                 dead.instance.name),
                     "Make the old primary read-only first, then let the new one catch up, and only then promote it."};
  if (!dead.instance.globals.is_on(Variable::semi_sync_source))
    return {"asynchronous-replication",
            fmt::format("{} acknowledged the commit to its client before any replica had received the commit.",
                        dead.instance.name),
            "Use semi-synchronous replication, and promote the replica that has received the most."};
  return {"semi-sync-timed-out",
          fmt::format("No replica acknowledged in time, so {} went on without waiting for any.", dead.instance.name),
          "Raise rpl_semi_sync_source_timeout, and set rpl_semi_sync_replica_enabled on the replicas."};
}

Finding describe_loss(const Scenario& scenario, const World& world, const PastPromotion& promotion,
                      const Server& origin, std::span<const Group* const> lost) {
  const std::string& promoted = world.name_of(promotion.promoted);
  Finding finding{.kind = FindingKind::lost_write,
                  .servers = {origin.instance.name, promoted},
                  .summary = fmt::format("{} was promoted without {} that {} had acknowledged", promoted,
                                         count_of(lost.size(), "commit"), origin.instance.name),
                  .cause = explain_loss(world, promotion, origin, *lost.front())};
  blame(finding, scenario, *lost.front());
  if (const std::vector<ObjectName> tables = tables_of(lost.front()->events.front()); !tables.empty())
    finding.table = tables.front().qualified();
  return finding;
}

}  // namespace

std::vector<Finding> check_lost_writes(const Scenario& scenario, const World& world) {
  std::vector<Finding> findings;
  Holdings holdings(world);
  for (std::span<const PastPromotion> promotions = world.promotions(); !promotions.empty();
       promotions = promotions.subspan(1)) {
    const Server& origin = world.server(promotions.front().dead);
    std::map<const PastPromotion*, std::vector<const Group*>> lost;  // they are in one array, and so in order
    const std::size_t end = end_of_reign(world, promotions.front());
    for (std::size_t at = std::max(origin.binlog.restored_at, origin.binlog.groups.first()); at < end; ++at) {
      const Group& group = *origin.binlog.groups[at];
      if (!was_acknowledged(origin, group)) continue;
      if (const PastPromotion* losing = losing_promotion(holdings, promotions, group)) lost[losing].push_back(&group);
    }
    for (const auto& [promotion, groups] : lost)
      findings.push_back(describe_loss(scenario, world, *promotion, origin, groups));
  }
  return findings;
}

}  // namespace replsim
