// The finding that a scheduled event runs on two servers, or after a failover on none.

#include "sim/check/all_findings.hpp"
#include "sim/check/replication_link.hpp"

namespace replsim {
namespace {

const ScheduledEvent* event_on(const Server& server, const ObjectName& name) {
  return server.instance.store.catalog().find(&Database::events, name.database, lower(name.name));
}

bool runs_on(const Server& server, const ObjectName& name) {
  const ScheduledEvent* event = event_on(server, name);
  return event != nullptr && server.runs(*event);
}

template <typename Predicate>
const Server* find_server(const World& world, Predicate is_wanted) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    if (is_wanted(world.server(id))) return &world.server(id);
  }
  return nullptr;
}

/// An event that the replica alone has is a difference in the schema.
std::optional<Finding> check_on_replica(const Link& link, const ScheduledEvent& event) {
  const ObjectName& name = event.routine->name;
  if (!link.replica.runs(event) || !runs_on(link.source, name)) return std::nullopt;
  Finding finding = link.finding(
      FindingKind::scheduled_event, name.qualified(),
      fmt::format("the event {} runs on both {} and {}", name.qualified(), link.source_name(), link.replica_name()));
  finding.place = link.scenario.place_of(event.defined.step);
  finding.cause = {
      "event-runs-on-both",
      fmt::format("What it does on {0} is replicated, and {1} does it again itself.", link.source_name(),
                  link.replica_name()),
      fmt::format("On {}, run SET sql_log_bin = 0; ALTER EVENT {} DISABLE.", link.replica_name(), quoted(name))};
  return finding;
}

/// Of a server that follows no other, and so is where the event ought to run.
std::optional<Finding> check_on_source(const Scenario& scenario, const World& world, const Server& server,
                                       const ScheduledEvent& event) {
  const ObjectName& name = event.routine->name;
  const auto ran_it = [&](const Server& other) {
    const ScheduledEvent* own = event_on(other, name);
    return &other != &server && own != nullptr && own->status == sql::EventStatus::enabled && own->next_run &&
           other.instance.globals.as<EventScheduler>(Variable::event_scheduler) == EventScheduler::on;
  };
  const Server* former =
      event.defined.is_replicated() && event.is_enabled_at_origin ? find_server(world, ran_it) : nullptr;
  if (former == nullptr || server.runs(event)) return std::nullopt;
  // A source that was merely detached from this server still does the work.
  const Server* runner = find_server(world, [&](const Server& other) { return runs_on(other, name); });
  if (runner != nullptr && runner->channels.empty()) return std::nullopt;
  const std::string& promoted = server.instance.name;
  const bool has_scheduler =
      server.instance.globals.as<EventScheduler>(Variable::event_scheduler) == EventScheduler::on;
  return Finding{
      .kind = FindingKind::scheduled_event,
      .servers = {former->instance.name, promoted},
      .table = name.qualified(),
      .summary =
          fmt::format("the event {} runs {} since {} became the source", name.qualified(),
                      runner == nullptr ? "on no server" : "only on the replica " + runner->instance.name, promoted),
      .place = scenario.place_of(event.defined.step),
      .cause = {"event-disabled-after-failover",
                fmt::format("It ran on {}. An event arrives on a replica disabled, and a promotion does not enable it.",
                            former->instance.name),
                fmt::format("On {}, run {}ALTER EVENT {} ENABLE.", promoted,
                            has_scheduler ? "" : "SET GLOBAL event_scheduler = ON; ", quoted(name))}};
}

}  // namespace

std::vector<Finding> check_scheduled_events(const Scenario& scenario, const World& world, const Server& server) {
  std::vector<Finding> findings;
  const auto add = [&findings](std::optional<Finding> finding) {
    if (finding) findings.push_back(std::move(*finding));
  };
  for (const auto& database : server.instance.store.catalog().databases) {
    for (const auto& [name, event] : database.second.events) {
      if (server.is_running && server.channels.empty()) add(check_on_source(scenario, world, server, event));
      for (const Channel& channel : server.channels) add(check_on_replica({scenario, world, server, channel}, event));
    }
  }
  return findings;
}

}  // namespace replsim
