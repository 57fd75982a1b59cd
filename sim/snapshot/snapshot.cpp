#include "sim/snapshot/snapshot.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

std::string positioning_of(const Channel& channel) {
  const char* how = channel.positioning == sql::Positioning::by_file ? "by position" : "by GTID";
  return channel.name.empty() ? how : fmt::format("{}, {}", channel.name, how);
}

/// What keeps a link that has not failed from moving, if anything does.
std::string obstacle_of(const Link& link) {
  const Receiver& receiver = link.channel.receiver;
  const Applier& applier = link.channel.applier;
  const auto threads = [](bool receives, bool applies, std::string_view word) {
    return fmt::format("{}{}", receives == applies ? "" : receives ? "receiver " : "applier ", word);
  };
  if (!link.replica.is_running) return "replica down";
  if (!link.source.is_running) return "source down";
  if (!receiver.running || !applier.running) return threads(!receiver.running, !applier.running, "stopped");
  if (!link.world.is_reachable(link.source.id, link.replica.id)) return "cut";
  return receiver.held || applier.held ? threads(receiver.held, applier.held, "held") : "";
}

LinkSnapshot snapshot_of(const Link& link, const Survey& survey) {
  using enum LinkSnapshot::State;
  const auto with = [&link](LinkSnapshot::State state, std::string text) {
    return LinkSnapshot{link.source_name(), state, std::move(text), positioning_of(link.channel)};
  };
  const std::vector ends{link.source_name(), link.replica_name()};
  for (const Finding& finding : survey.findings) {
    if (finding.kind == FindingKind::replication_stopped && finding.servers == ends)
      return with(failed, finding.error == 0 ? "stalled" : fmt::format("error {}", finding.error));
    if (finding.kind == FindingKind::loop && std::ranges::count(finding.servers, ends[0]) > 0 &&
        std::ranges::count(finding.servers, ends[1]) > 0)
      return with(failed, "looping");
  }
  const std::size_t lag = link.groups_behind();
  const std::string obstacle = obstacle_of(link);
  if (!obstacle.empty()) return with(idle, lag == 0 ? obstacle : fmt::format("{}, {} behind", obstacle, lag));
  return lag == 0 ? with(in_step, "caught up") : with(behind, fmt::format("{} behind", lag));
}

std::vector<std::pair<std::string, std::string>> gtids_of(const Server& server) {
  const Binlog& log = server.binlog;
  if (server.instance.policy.is_on(Rule::domain_gtids))
    return {{"gtid_binlog_pos", log.domains.latest().to_string()}, {"gtid_slave_pos", log.applied.to_string()}};
  std::vector<std::pair<std::string, std::string>> sets;
  if (!log.executed.empty()) sets.emplace_back("gtid_executed", log.executed.to_string());
  if (!log.purged.empty()) sets.emplace_back("gtid_purged", log.purged.to_string());
  return sets;
}

ServerSnapshot snapshot_of(const Server& server, const Sight& sight) {
  const Instance& instance = server.instance;
  ServerSnapshot shown{instance.name, std::string(instance.policy.profile()),
                       fmt::format("server_id {}", instance.globals.number(Variable::server_id)), server.is_running,
                       gtids_of(server)};
  for (const Channel& channel : server.channels) {
    if (shown.links.size() < sight.detail.servers)
      shown.links.push_back(snapshot_of(Link{sight.scenario, sight.world, server, channel}, sight.survey));
  }
  shown.connections = connections_of(server, sight.detail);
  shown.tables = tables_of(server, sight);
  shown.log = log_of(server, sight.detail);
  return shown;
}

}  // namespace

Snapshot snapshot_of(const Sight& sight) {
  std::set<std::string_view> at_fault;
  for (const Finding& finding : sight.survey.findings) {
    if (finding.is_fault) at_fault.insert(finding.servers.begin(), finding.servers.end());
  }
  const auto server = [&sight](std::size_t id) -> const Server& {
    return sight.world.server(static_cast<ServerId>(id));
  };
  Snapshot snapshot{.findings = first_few(sight.survey.findings, sight.detail.items, std::identity{})};
  for (const std::size_t id : choose(sight.world.server_count(), sight.detail.servers,
                                     [&](std::size_t at) { return at_fault.contains(server(at).instance.name); }))
    snapshot.servers.shown.push_back(snapshot_of(server(id), sight));
  snapshot.servers.more = sight.world.server_count() - snapshot.servers.shown.size();
  return snapshot;
}

}  // namespace replsim
