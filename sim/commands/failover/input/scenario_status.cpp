#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "model/replication/applier.hpp"
#include "sim/commands/failover/input/inputs.hpp"

namespace replsim {
namespace {

std::vector<std::string> options_named(const Settings& globals, std::initializer_list<std::string_view> names) {
  std::vector<std::string> options;
  for (const std::string_view name : names) {
    if (!globals.text(name).empty()) options.push_back(fmt::format("{}={}", name, globals.text(name)));
  }
  return options;
}

SourceLink link_of(const World& world, const Server& server, const Channel& channel) {
  const Receiver& receiver = channel.receiver;
  const Instance& source = world.server(channel.source).instance;
  const auto coordinates = [&channel](const LogPosition& position) {
    return LogCoordinates{LogName{channel.log_base, position.file}.to_string(), position.offset};
  };
  const Settings options = filter_options(channel, server.instance);
  return {.channel = channel.name,
          .host = source.name,
          .receiver = !receiver.running                        ? SourceLink::Receiver::stopped
                      : receiver.dump_thread && !receiver.held ? SourceLink::Receiver::connected
                                                               : SourceLink::Receiver::connecting,
          .is_applying = channel.applier.running,
          .applier_error = channel.applier.stop ? channel.applier.stop->error.number() : 0,
          .delay = channel.delay / one_second,
          .positioning = channel.positioning,
          .read = coordinates(receiver.position),
          .applied = coordinates(channel.applier.position),
          .retrieved = receiver.retrieved,
          .received = receiver.received,
          .ignored_ids = channel.ignored_ids,
          .filters = options_named(
              options, {"replicate_do_db", "replicate_ignore_db", "replicate_do_table", "replicate_ignore_table",
                        "replicate_wild_do_table", "replicate_wild_ignore_table", "replicate_rewrite_db"}),
          .is_whole = true};
}

DomainStatus domains_of(const Server& server) {
  const Binlog& log = server.binlog;
  DomainStatus domains{.applied = log.applied,
                       .latest = log.domains.latest(),
                       .logged = log.domains.all(),
                       .before = log.files.empty() ? log.domains.all() : log.files.front().before.all(),
                       .is_strict = server.instance.globals.is_on(Variable::gtid_strict_mode),
                       .ignores_duplicates = server.instance.globals.is_on(Variable::gtid_ignore_duplicates),
                       .own_domain = server.instance.globals.as<std::uint32_t>(Variable::gtid_domain_id)};
  for (const std::size_t at : log.kept_groups()) {
    if (const DomainGtid* gtid = log.groups[at]->domain_gtid())
      domains.first_logged.by_domain.emplace(gtid->domain, *gtid);
  }
  return domains;
}

ServerStatus status_of(const World& world, const Server& server) {
  const Instance& instance = server.instance;
  const Settings& globals = instance.globals;
  ServerStatus status{.name = instance.name,
                      .is_running = server.is_running,
                      .release = Release::of(instance.policy),
                      .server_id = globals.as<std::uint32_t>(Variable::server_id),
                      .log_bin = globals.is_on(Variable::log_bin),
                      .logs_updates = globals.is_on(Variable::log_replica_updates),
                      .is_read_only = globals.is_on(Variable::read_only),
                      .format = globals.format(),
                      .log_filters = options_named(globals, {"binlog_do_db", "binlog_ignore_db"})};
  if (status.is_mariadb()) {
    status.domains = domains_of(server);
  } else {
    status.uuid = instance.uuid;
    status.gtid_mode = globals.gtid_mode();
    status.executed = server.binlog.executed;
    status.purged = server.binlog.purged;
  }
  for (const Channel& channel : server.channels) status.links.push_back(link_of(world, server, channel));
  if (status.links.empty()) status.no_source = NoSource::shown;
  return status;
}

}  // namespace

Statuses statuses_of(const RunReport& run) {
  Statuses statuses;
  for (ServerId id = 0; id < run.world.server_count(); ++id) {
    ServerStatus& status = statuses.servers.emplace_back(status_of(run.world, run.world.server(id)));
    status.place.file = run.file;
    for (SourceLink& link : status.links) link.place = status.place;
  }
  for (const Finding& finding : run.findings) {
    const bool is_in_data =
        finding.kind != FindingKind::errant_gtid && finding.kind != FindingKind::replication_stopped;
    if (finding.is_fault && !finding.is_resolved && is_in_data)
      statuses.servers[run.world.server_named(finding.servers.back())].faults.push_back(finding.summary);
  }
  return statuses;
}

}  // namespace replsim
