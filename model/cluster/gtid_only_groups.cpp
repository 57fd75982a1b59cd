#include "model/base/text.hpp"
#include "model/cluster/administration.hpp"
#include "model/cluster/world.hpp"
#include "model/policy/rules.hpp"

namespace replsim {

std::string maker_of(std::uint32_t server_id) { return fmt::format("{}:", server_id); }

GtidRange range_of(const DomainGtid& last, std::uint64_t first) {
  return {maker_of(last.server_id) + std::to_string(last.domain), static_cast<std::int64_t>(first),
          static_cast<std::int64_t>(last.sequence)};
}

DomainGtid last_of(const GtidRange& range) {
  const std::vector<std::string_view> parts = split(range.source, ':');
  return {static_cast<std::uint32_t>(parse_integer(parts.back()).value()),
          static_cast<std::uint32_t>(parse_integer(parts.front()).value()), static_cast<std::uint64_t>(range.last)};
}

void World::give_past(ServerId id, const OpaqueLog& log, const OpaqueChannel& channel) {
  Server& host = edit(id);
  Binlog& binlog = host.binlog;
  binlog.executed = binlog.purged = log.unlogged;
  binlog.start_after(log.before);
  for (const Group& group : log.groups) binlog.add_opaque(group, true);
  binlog.applied = log.applied;
  for (const auto& entry : log.applied.by_domain) binlog.domains.count_past(entry.second);

  Channel& own = add_channel(host, channel.name, channel.source);
  own.positioning = channel.positioning;
  own.delay = channel.delay;
  own.ignored_ids = channel.ignored_ids;
  if (channel.is_applying) start_threads(host, own, {.receiver = false});
  if (channel.failure.code != ErrorCode::none) own.applier.stop = {UnappliedEvent::Kind::stopped, channel.failure};
  own.receiver.running = channel.is_receiving;
  own.receiver.received = channel.received;
  for (Group group : channel.relay_log) {
    group.committed_at = clock_;  // so that a delay holds it back
    own.receiver.retrieved.add(group.stands_for);
    own.relay_log.push_back({RelayEntry::Kind::group, std::make_shared<const Group>(std::move(group))});
  }
  ++link_changes_;
}

GtidSet World::commit_opaque(ServerId id) {
  Server& host = edit(id);
  Group group{.server_id = host.instance.globals.as<std::uint32_t>(Variable::server_id)};
  if (host.instance.policy.is_on(Rule::domain_gtids)) {
    const auto domain = host.instance.globals.as<std::uint32_t>(Variable::gtid_domain_id);
    const DomainGtid gtid{domain, group.server_id, host.binlog.domains.next_sequence(domain)};
    group.id = gtid;
    group.stands_for.add(range_of(gtid, gtid.sequence));
  } else {
    group.id = host.binlog.executed.next_for(host.instance.uuid);
    group.stands_for.add(*group.gtid());
  }
  host.binlog.add_opaque(group, true);
  return group.stands_for;
}

}  // namespace replsim
