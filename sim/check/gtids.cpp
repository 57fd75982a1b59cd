// Findings about GTIDs: those that a replica has and its sources lack, and one that names two transactions.

#include "model/base/text.hpp"
#include "model/cluster/replication_scheduler.hpp"
#include "model/policy/rules.hpp"
#include "reports/event_text.hpp"
#include "sim/check/all_findings.hpp"

namespace replsim {
namespace {

constexpr std::size_t most_listed = 3;

struct Errant {
  std::string gtids;
  std::uint64_t count = 0;
  std::string purged;
  std::vector<const Group*> groups;  // those that it has logged itself
};

Errant errant_set(const World& world, const Binlog& log, std::span<const ServerId> upstream) {
  GtidSet extra = log.executed;
  for (std::size_t at = 0; at < upstream.size() && !extra.empty(); ++at)
    extra = extra.without(world.server(upstream[at]).binlog.executed);
  Errant errant{extra.to_string(), extra.count(), extra.without(extra.without(log.purged)).to_string()};
  for (std::size_t at = std::max(log.restored_at, log.groups.first()); errant.count > 0 && at < log.groups.size();
       ++at) {
    if (log.groups[at]->gtid() != nullptr && extra.contains(*log.groups[at]->gtid()))
      errant.groups.push_back(log.groups[at].get());
  }
  return errant;
}

Errant errant_in_domains(const World& world, const Binlog& log, std::span<const ServerId> upstream) {
  const auto is_known = [&](const DomainGtid& gtid) {
    return std::ranges::any_of(upstream, [&](ServerId id) {
      const Binlog& other = world.server(id).binlog;
      const DomainGtid* applied = other.applied.find(gtid.domain);
      return other.domains.has_reached(gtid) ||
             (applied != nullptr && applied->server_id == gtid.server_id && applied->sequence >= gtid.sequence);
    });
  };
  Errant errant;
  if (std::ranges::all_of(log.domains.all(), is_known)) return errant;
  std::vector<std::string> names;
  std::vector<std::string> purged;
  for (std::size_t at = std::max(log.restored_at, log.groups.first()); at < log.groups.size(); ++at) {
    const Group& group = *log.groups[at];
    const DomainGtid* gtid = group.domain_gtid();
    // An applier numbers a group itself where its source gave no GTID, or where it logs one group as two.
    if (gtid == nullptr || !log.domains.has_reached(*gtid) || is_known(*gtid) ||
        (group.trail.hops > 0 &&
         (!world.has_group(*group.trail.from) || world.group(*group.trail.from).id != group.id)))
      continue;
    errant.groups.push_back(&group);
    if (names.size() < most_listed) names.push_back(group.name());
    if (at < log.first_kept() && purged.size() < most_listed) purged.push_back(group.name());
  }
  errant.count = errant.groups.size();
  // Of trimmed groups, only each server's last GTID is known.
  for (const DomainGtid& gtid :
       errant.groups.empty() && log.groups.first() > 0 ? log.domains.all() : std::vector<DomainGtid>{}) {
    if (is_known(gtid)) continue;
    ++errant.count;
    names.push_back(gtid.to_string());
    purged.push_back(gtid.to_string());
  }
  errant.gtids = join(names, ",") + (errant.count > names.size() ? ",..." : "");
  errant.purged = join(purged, ",");
  return errant;
}

std::string describe(const Scenario& scenario, const Group& group) {
  constexpr std::size_t longest = 80;
  if (group.events.empty()) return "an empty transaction at " + line_of(scenario, group.ended_at);
  const std::string name = event_name(group.events.front());
  return fmt::format("{}{} at {}", name.substr(0, character_offset(name, longest, Charset::utf8mb4)),
                     group.events.size() > 1 ? " and more" : "", line_of(scenario, group.events.front().step));
}

/// Points the follower at the candidate by GTID, in a copy of the world.
std::string rehearse(World world, ServerId candidate, ServerId follower) {
  const std::string name = world.name_of(follower);
  world.unlink(candidate);
  world.unlink(follower);
  world.link(candidate, follower, {}, false, 0);
  try {
    ReplicationScheduler().catch_up(world);
  } catch (const Refusal& refusal) {
    return fmt::format("what becomes of {} is {}", name, refusal.what());
  }
  const Channel& channel = world.server(follower).channels.front();
  if (const std::optional<UnappliedEvent>& stop = channel.applier.stop)
    return fmt::format("{} would stop with error {} ({})", name, stop->error.number(), stop->error.message);
  const Condition& refusal = channel.receiver.error;
  if (refusal.code != ErrorCode::none)
    return fmt::format("{} would be refused with error {} ({})", name, refusal.number(), refusal.message);
  const Binlog& log = world.server(follower).binlog;
  const std::array followers{follower};
  const bool gets_all =
      errant_set(world, world.server(candidate).binlog, followers).count == 0 &&
      (!log.executed.empty() || errant_in_domains(world, world.server(candidate).binlog, followers).count == 0);
  return name +
         (gets_all ? " would apply them without an error" : " would connect without an error, but never receive them");
}

std::string promotion(const World& world, const Server& replica) {
  const ServerId source = replica.channels.front().source;
  std::vector<std::string> fates;
  for (ServerId id = 0; id < world.server_count() && fates.size() < most_listed; ++id) {
    const Server& other = world.server(id);
    if (id != replica.id && other.is_running && std::ranges::count(other.channels, source, &Channel::source) > 0)
      fates.push_back(rehearse(world, replica.id, id));
  }
  if (fates.empty() && world.server(source).is_running) fates.push_back(rehearse(world, replica.id, source));
  return fates.empty() ? "" : fmt::format("If {} is promoted, {}.", replica.instance.name, join(fates, "; "));
}

Cause explain_errant(const World& world, const Errant& errant, const Server& replica, const std::string& source) {
  const std::string& name = replica.instance.name;
  if (std::ranges::count(world.promotions(), replica.id, &PastPromotion::dead) > 0)
    return {"former-source", fmt::format("{} logged them before it failed, and they never reached {}.", name, source),
            fmt::format("Rebuild {} from a backup of {} before it rejoins.", name, source)};
  if (errant.groups.empty() || errant.groups.front()->trail.hops > 0) {
    return {"ahead-of-source",
            fmt::format("{} has them from an earlier source, a backup or gtid_purged, or else {} has lost them.", name,
                        source),
            fmt::format("Let {} fetch them from {}, or rebuild {}.", source, name, name)};
  }
  const bool has_domains = replica.instance.policy.is_on(Rule::domain_gtids);
  return {"logged-write-on-replica",
          fmt::format("They were logged on {} itself. Replication shows no error until another server replicates from "
                      "it, or asks it for those transactions.",
                      name),
          has_domains ? "Undo them with sql_log_bin=0 if they are unwanted. Make local changes with sql_log_bin=0, and "
                        "keep replicas read_only."
                      : fmt::format("Undo them with sql_log_bin=0 if they are unwanted, and commit an empty "
                                    "transaction under each GTID on {}. Make local changes with sql_log_bin=0.",
                                    source)};
}

bool do_the_same(const Group& a, const Group& b) {
  const auto same_images = [](const Rows::Images& x, const Rows::Images& y) {
    const auto same = [](const Row& p, const Row& q) {
      return std::ranges::equal(p, q, [](const Value& v, const Value& w) { return v.is_identical(w); });
    };
    return same(x.before, y.before) && same(x.after, y.after);
  };
  return std::ranges::equal(a.events, b.events, [&](const Event& x, const Event& y) {
    return event_name(x) == event_name(y) &&
           (x.rows() == nullptr || std::ranges::equal(x.rows()->rows, y.rows()->rows, same_images));
  });
}

Finding describe_reuse(const Scenario& scenario, const World& world, GroupRef first, GroupRef second,
                       std::size_t count) {
  const Group& group = world.group(second);
  Finding finding{
      .kind = FindingKind::gtid_reused,
      .servers = {world.name_of(first.server), world.name_of(second.server)},
      .summary = fmt::format("GTID {} names two different transactions{}", group.name(),
                             count > 1 ? fmt::format(", like {} after it", count_of(count - 1, "GTID")) : "")};
  blame(finding, scenario, group);
  finding.details = {{"gtids", group.name()},
                     {"first", fmt::format("On {}: {}", finding.servers[0], describe(scenario, world.group(first)))}};
  finding.cause = {"gtid-reused",
                   "A reset or restored log, a copied server_uuid or server_id, or a GTID set by hand gave out the "
                   "number again. Servers compare GTIDs, never contents, so a server that has one of the two "
                   "transactions will never be sent the other.",
                   "Rebuild the servers that have the first transaction from the server that committed the second. "
                   "After a reset or restore, set the GTID state before taking writes."};
  return finding;
}

/// Whether any server still counts the GTID as that transaction.
bool is_still_held(const World& world, GroupRef original) {
  const Group& made = world.group(original);
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Server& server = world.server(id);
    for (std::size_t at = std::max(server.binlog.reset_at, server.binlog.groups.first());
         at < server.binlog.groups.size(); ++at) {
      if (server.binlog.groups[at]->id == made.id && server.binlog.groups[at]->ended_at == made.ended_at) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Finding> check_errant_gtids(const Scenario& scenario, const World& world, const Topology& topology,
                                          const Server& replica, bool rehearses) {
  const std::vector<ServerId> upstream = topology.upstream_of(replica.id);
  if (upstream.empty() || std::ranges::count(upstream, replica.id) > 0) return std::nullopt;
  const bool has_domains = replica.instance.policy.is_on(Rule::domain_gtids);
  const Errant errant = (has_domains ? errant_in_domains : errant_set)(world, replica.binlog, upstream);
  if (errant.count == 0) return std::nullopt;
  const std::string& source = world.name_of(upstream.front());
  Finding finding{.kind = FindingKind::errant_gtid,
                  .servers = {source, replica.instance.name},
                  .summary = fmt::format("{} has {} that {} lacks", replica.instance.name,
                                         count_of(errant.count, "errant transaction"), source),
                  .cause = explain_errant(world, errant, replica, source),
                  .details = {{"gtids", errant.gtids}}};
  std::vector<std::string> deeds;
  for (const Group* group : std::span(errant.groups).first(std::min(errant.groups.size(), most_listed)))
    deeds.push_back(describe(scenario, *group));
  if (!deeds.empty()) blame(finding, scenario, *errant.groups.front());
  if (deeds.size() > 1) finding.details.emplace_back("did", join(deeds, "; "));
  finding.details.emplace_back("purged", errant.purged.empty() ? "none" : errant.purged);
  if (std::string fate = rehearses && replica.is_running ? promotion(world, replica) : ""; !fate.empty())
    finding.details.emplace_back("risk", std::move(fate));
  return finding;
}

std::vector<Finding> check_reused_gtids(const Scenario& scenario, const World& world) {
  std::vector<GroupRef> originals;
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const AppendLog<GroupPtr>& groups = world.server(id).binlog.groups;
    for (auto at = static_cast<std::uint32_t>(groups.first()); at < groups.size(); ++at) {
      if (!groups[at]->trail.from && groups[at]->id.index() != 0 && !groups[at]->events.empty())
        originals.push_back({id, at});
    }
  }
  const auto is_before = [&world](GroupRef a, GroupRef b) {
    return std::tie(world.group(a).id, world.group(a).ended_at) < std::tie(world.group(b).id, world.group(b).ended_at);
  };
  if (!std::ranges::is_sorted(originals, is_before)) std::ranges::stable_sort(originals, is_before);
  std::map<std::pair<ServerId, ServerId>, std::vector<std::size_t>> clashes;
  for (std::size_t at = 1; at < originals.size(); ++at) {
    const Group& earlier = world.group(originals[at - 1]);
    if (earlier.id == world.group(originals[at]).id && !do_the_same(earlier, world.group(originals[at])))
      clashes[{originals[at - 1].server, originals[at].server}].push_back(at);
  }
  std::vector<Finding> findings;
  for (const auto& entry : clashes) {
    const std::size_t at = entry.second.front();
    if (is_still_held(world, originals[at - 1]) && is_still_held(world, originals[at]))
      findings.push_back(describe_reuse(scenario, world, originals[at - 1], originals[at], entry.second.size()));
  }
  return findings;
}

}  // namespace replsim
