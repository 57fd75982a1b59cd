// The two ways in which discarding by server_id goes wrong: an event that nobody discards, and one that somebody should
// not have.

#include "model/base/text.hpp"
#include "sim/check/all_findings.hpp"
#include "sim/check/statement_kind.hpp"

namespace replsim {
namespace {

/// Back along its trail, to where a client made it, or with `stops_at_replay`, to where it was last replayed.
GroupRef origin_of(const World& world, GroupRef copy, bool stops_at_replay = false) {
  while (world.has_group(copy)) {
    const Trail& trail = world.group(copy).trail;
    if (!trail.from || (stops_at_replay && trail.is_replayed)) break;
    copy = *trail.from;
  }
  return copy;
}

/// Discarding it loses no write.
bool drops_temporary_tables(const Event& event) {
  return event.query() != nullptr && statement_kind(event.query()->text.view) == "DROP TEMPORARY";
}

Cause explain_stray_id(const World& world, const Loop& loop) {
  const GroupRef entry = origin_of(world, loop.group, true);
  const Server& maker = world.server(entry.server);
  const std::string& name = maker.instance.name;
  const std::uint32_t id = world.group(loop.group).server_id;
  const std::int64_t present_id = maker.instance.globals.number(Variable::server_id);
  if (const Trail& trail = world.group(entry).trail; trail.is_replayed)
    return {"foreign-binlog-replayed",
            fmt::format("It was replayed on {} from the log of {}, and kept that server's id.", name,
                        trail.from ? world.name_of(trail.from->server) : "a real server")};
  if (std::ranges::count(loop.cycle, entry.server) == 0)
    return {"origin-outside-ring",
            fmt::format("It was made on {}, which has been removed from the ring or was never in it.", name)};
  if (present_id == id)
    return {"replicate-same-server-id", name + " made it, but replicate_same_server_id is on there."};
  return {"server-id-changed",
          fmt::format("{} made it under that id, and was using server_id {} when it came back.", name, present_id)};
}

bool has_been_at(const World& world, GroupRef copy, const Server& server) {
  for (std::optional<GroupRef> at = copy; at; at = world.group(*at).trail.from) {
    if (!world.has_group(*at)) return true;  // every server had had what was trimmed
    if (at->server == server.id)
      return at->index >= server.binlog.restored_at || world.group(*at).ended_at < server.restored_through;
  }
  return false;
}

std::set<StepId> steps_applied(const Server& server) {
  std::set<StepId> steps;
  for (std::size_t at = 0; at < server.applied_steps.size(); ++at) steps.insert(server.applied_steps[at]);
  return steps;
}

Finding describe_dropped(const Scenario& scenario, const Server& maker, const Server& replica,
                         std::span<const UnappliedEvent* const> dropped) {
  const Group& first = *dropped.front()->group;
  const std::string& name = replica.instance.name;
  Finding finding{.kind = FindingKind::dropped_events,
                  .servers = {maker.instance.name, name},
                  .summary = fmt::format("{} discarded {} that it {}", name, count_of(dropped.size(), "transaction"),
                                         &maker == &replica ? "no longer has" : "never had")};
  blame(finding, scenario, first);
  finding.cause = {
      "same-server-id",
      fmt::format("A server discards every event that carries its own server_id, without an error. {} {}.",
                  &maker == &replica
                      ? "It made these itself before it lost them, and still has the id"
                      : fmt::format("These were made on {}, and both servers used the id", maker.instance.name),
                  first.server_id),
      fmt::format("Give {} a server_id that no server has used, then copy what it missed or fetch it again.", name)};
  return finding;
}

}  // namespace

Finding describe_loop(const Scenario& scenario, const World& world, const Loop& loop) {
  const Group& group = world.group(loop.group);
  std::vector<ServerId> cycle = loop.cycle;
  std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());
  Finding finding{.kind = FindingKind::loop};
  for (const ServerId id : cycle) finding.servers.push_back(world.name_of(id));
  const std::string& first = finding.servers.front();
  finding.summary =
      fmt::format("an event with server_id {} circles {} without end", group.server_id,
                  cycle.size() > 6 ? count_of(cycle.size(), "server") : join(finding.servers, " -> ") + " -> " + first);
  blame(finding, scenario, group);
  finding.details = {
      {"cycle", join(finding.servers, " -> ") + " -> " + first},
      {"proof", loop.changes_data
                    ? fmt::format("It came back {} times, changing data each time. Only an error in the data, such as "
                                  "an overflow, could end it.",
                                  loop.laps)
                    : "It came back, and a whole lap changed nothing, so every later lap will be the same."}};
  finding.cause = explain_stray_id(world, loop);
  finding.cause.why =
      "In a ring, an event stops only when it reaches the server whose server_id it carries, and no server here "
      "discards this one. " +
      finding.cause.why;
  finding.cause.fix = fmt::format(
      "On {}, run STOP REPLICA; CHANGE MASTER TO IGNORE_SERVER_IDS = ({}); START REPLICA. Then repair the rows that "
      "the repeated event has changed.",
      first, group.server_id);
  return finding;
}

std::vector<Finding> check_dropped_events(const Scenario& scenario, const World& world, const Server& replica) {
  std::map<ServerId, std::vector<const UnappliedEvent*>> by_maker;
  std::optional<std::set<StepId>> had;
  for (std::size_t at = 0; at < replica.unapplied_events.size(); ++at) {
    const UnappliedEvent& unapplied = replica.unapplied_events[at];
    const Group& group = *unapplied.group;
    if (unapplied.kind != UnappliedEvent::Kind::own_server_id ||
        std::ranges::all_of(group.events, drops_temporary_tables))
      continue;
    if (group.gtid() != nullptr ? replica.binlog.executed.contains(*group.gtid())
                                : has_been_at(world, unapplied.origin, replica))
      continue;
    if (!had) had = steps_applied(replica);
    if (group.ended_at >= replica.restored_through && had->insert(group.events.front().step).second)
      by_maker[origin_of(world, unapplied.origin, true).server].push_back(&unapplied);
  }
  std::vector<Finding> findings;
  findings.reserve(by_maker.size());
  for (const auto& [maker, dropped] : by_maker)
    findings.push_back(describe_dropped(scenario, world.server(maker), replica, dropped));
  return findings;
}

}  // namespace replsim
