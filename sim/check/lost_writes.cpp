// The finding that a promoted server lacks a commit that a client was told of.

#include "model/base/text.hpp"
#include "sim/check/causes.hpp"
#include "sim/check/survey.hpp"

namespace replsim {
namespace {

bool is_temporary(const Event& event) {
  const Query* query = event.query();
  if (query == nullptr) return false;
  if (!query->tables.empty()) return query->tables.front()->temporary;
  const std::vector<std::string_view> words = split(query->text.view.substr(0, 20), ' ');
  return words.size() > 1 && same_word(words[1], "TEMPORARY");
}

bool was_acknowledged(const Server& server, const Group& group) {
  return group.trail.hops == 0 && group.ending != Group::Ending::rollback &&
         !server.unanswered.contains(group.ended_at) && !std::ranges::all_of(group.events, is_temporary);
}

bool has(const Server& server, const Group& group) {
  return has_had(server, group.events.front().step) ||
         (group.gtid() != nullptr && server.binlog.executed.contains(*group.gtid()));
}

Cause explain_loss(const World& world, const PastPromotion& promotion, const Group& group) {
  const Server& dead = world.server(promotion.dead);
  const std::string& promoted = world.name_of(promotion.promoted);
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Incidents& incidents = world.server(id).incidents;
    bool had_received = id != dead.id && has(world.server(id), group);
    for (std::size_t at = 0; at < incidents.size(); ++at)
      had_received |= incidents[at].kind == Incident::Kind::relay_log_discarded && incidents[at].group.get() == &group;
    if (had_received && id == promotion.promoted)
      return {"promoted-without-draining", promoted + " had received it, but was promoted before it had applied it.",
              "Let the new source apply all of its relay log first."};
    if (had_received)
      return {"promoted-replica-was-behind",
              fmt::format("{} had received it, but {} was promoted.", world.name_of(id), promoted),
              "Promote the replica that has received the most, and let it apply all of that first."};
  }
  if (!dead.instance.globals.is_on(Variable::semi_sync_source))
    return {"asynchronous-replication",
            fmt::format("{} answered its client before any replica had received the commit.", dead.instance.name),
            "Use semi-synchronous replication, and promote the replica that has received the most."};
  return {"semi-sync-timed-out",
          fmt::format("No replica acknowledged in time, so {} went on without waiting for any.", dead.instance.name),
          "Raise rpl_semi_sync_source_timeout, and set rpl_semi_sync_replica_enabled on the replicas."};
}

}  // namespace

std::vector<Finding> check_lost_writes(const Scenario& scenario, const World& world) {
  std::vector<Finding> findings;
  for (const PastPromotion& promotion : world.promotions()) {
    const Server& dead = world.server(promotion.dead);
    std::vector<const Group*> lost;
    for (std::size_t at = dead.binlog.restored_at; at < promotion.groups; ++at) {
      const Group& group = *dead.binlog.groups[at];
      if (was_acknowledged(dead, group) && !has(world.server(promotion.promoted), group)) lost.push_back(&group);
    }
    if (lost.empty()) continue;
    Finding& finding = findings.emplace_back(Finding{
        .kind = FindingKind::lost_write,
        .servers = {dead.instance.name, world.name_of(promotion.promoted)},
        .summary = fmt::format("{} was promoted without {} that {} had acknowledged", world.name_of(promotion.promoted),
                               count_of(lost.size(), "commit"), dead.instance.name),
        .cause = explain_loss(world, promotion, *lost.front())});
    blame(finding, scenario, *lost.front());
    if (const std::vector<ObjectName> tables = tables_of(lost.front()->events.front()); !tables.empty())
      finding.table = tables.front().qualified();
  }
  return findings;
}

}  // namespace replsim
