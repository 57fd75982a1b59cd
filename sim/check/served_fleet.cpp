// Findings about the topology that clients have left a served fleet in.
#include <algorithm>

#include "sim/check/all_findings.hpp"
#include "sim/check/replication_link.hpp"

namespace replsim {
namespace {

bool takes_writes(const Server& server) {
  return server.is_running && !server.instance.globals.is_on(Variable::read_only);
}

class FamilyCheck {
 public:
  FamilyCheck(const Scenario& scenario, const World& world, const Topology& topology, ServerId primary)
      : scenario_(scenario), world_(world), topology_(topology), primary_(world.server(primary)) {
    for (ServerId id = 0; id < world.server_count(); ++id) {
      if (world.primary_of(id) == primary) members_.push_back(id);
    }
  }

  std::vector<Finding> run() && {
    const std::vector<ServerId> writers = writable_servers();
    if (writers.size() > 1 && !std::ranges::all_of(writers, [this](ServerId id) { return was_writer(id); }))
      add_two_writable(writers);
    for (const ServerId id : members_) {
      if (id == primary_.id || !world_.server(id).is_running ||
          (writers.size() > 1 && std::ranges::count(writers, id) > 0))
        continue;
      if (std::optional<Cause> cause = why_orphaned(world_.server(id)))
        add_orphan(world_.server(id), std::move(*cause));
    }
    if (writers.empty() && primary_.is_running && (has_changed_primary() || role(primary_.id).was_writable))
      add_no_writable();
    for (Finding& finding : findings_) finding.is_fault = world_.is_judged();
    return std::move(findings_);
  }

 private:
  const Role& role(ServerId id) const { return world_.roles()[id]; }
  const std::string& primary_name() const { return primary_.instance.name; }
  bool was_writer(ServerId id) const { return role(id).was_writable && !role(id).first_source; }

  const PastPromotion* promotion() const {
    const std::vector<PastPromotion>& all = world_.promotions();
    const auto last = std::find_if(all.rbegin(), all.rend(),
                                   [this](const PastPromotion& one) { return one.promoted == primary_.id; });
    return last == all.rend() ? nullptr : &*last;
  }
  bool has_changed_primary() const { return promotion() != nullptr; }

  /// A replica that was always writable is not among them, nor is a demoted primary in a fleet that never uses
  /// read_only.
  std::vector<ServerId> writable_servers() const {
    const bool uses_read_only =
        std::ranges::any_of(members_, [this](ServerId id) { return role(id).first_source && !role(id).was_writable; });
    std::vector<ServerId> writers;
    for (const ServerId id : members_) {
      if (takes_writes(world_.server(id)) &&
          (id == primary_.id || role(id).acts_as_primary || (uses_read_only && was_writer(id))))
        writers.push_back(id);
    }
    return writers;
  }

  void add_two_writable(std::span<const ServerId> writers) {
    Finding& finding = findings_.emplace_back(Finding{.kind = FindingKind::two_writable});
    for (const ServerId id : writers) finding.servers.push_back(world_.name_of(id));
    finding.summary = fmt::format("{} each take writes", join(finding.servers, " and "));
    if (promotion() != nullptr) finding.place = scenario_.place_of(promotion()->step);
    finding.cause = {
        "split-brain",
        fmt::format("{} was made a primary, and read_only is off on more than one server.", primary_name()),
        "Make the old primary read-only, or shut it down, before another server takes writes."};
  }

  void add_no_writable() {
    findings_.push_back({.kind = FindingKind::no_writable,
                         .servers = {primary_name()},
                         .summary = fmt::format("the primary, {}, is read-only", primary_name()),
                         .cause = {"primary-read-only", "No server takes the application's writes.",
                                   fmt::format("Run SET GLOBAL read_only = OFF on {}.", primary_name())}});
  }

  std::optional<Cause> why_orphaned(const Server& replica) const {
    const std::string fix = primary_.is_running ? fmt::format("Point it at {}, and run START REPLICA.", primary_name())
                                                : "Promote a replica, and point the others at it.";
    const auto because = [&fix](const char* rule, std::string why) { return Cause{rule, std::move(why), fix}; };
    if (replica.channels.empty())
      return role(replica.id).first_source
                 ? std::optional(because("left-without-source", "It had a source, and now has none."))
                 : std::nullopt;
    for (const Channel& channel : replica.channels) {
      if (channel.is_astray)
        return because("unknown-source",
                       fmt::format("No server of the fleet has the address {}:{}.", channel.host, channel.port));
      if (!world_.server(channel.source).is_running)
        return because("follows-dead-source", fmt::format("It still replicates from {}, which is not running.",
                                                          world_.name_of(channel.source)));
      const bool is_idle = (!channel.receiver.running && channel.receiver.error.code == ErrorCode::none) ||
                           (!channel.applier.running && !channel.applier.stop);
      if (is_idle && has_changed_primary())
        return because("left-stopped", "Its replication threads were not started again.");
    }
    if (!has_changed_primary() || std::ranges::count(topology_.upstream_of(replica.id), primary_.id) > 0)
      return std::nullopt;
    return because("follows-old-primary", fmt::format("It replicates from {}, which gets nothing from {}.",
                                                      world_.name_of(replica.channels.front().source), primary_name()));
  }

  void add_orphan(const Server& replica, Cause cause) {
    const std::string& name = replica.instance.name;
    findings_.push_back({.kind = FindingKind::orphan,
                         .servers = {primary_name(), name},
                         .summary = primary_.is_running ? fmt::format("{} does not replicate from the primary, {}",
                                                                      name, primary_name())
                                                        : fmt::format("{} has no running primary", name),
                         .cause = std::move(cause)});
  }

  const Scenario& scenario_;
  const World& world_;
  const Topology& topology_;
  const Server& primary_;
  std::vector<ServerId> members_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_served_fleet(const Scenario& scenario, const World& world, const Topology& topology) {
  std::vector<Finding> findings;
  for (ServerId id = 0; id < world.roles().size(); ++id) {
    if (world.roles()[id].is_primary)
      std::ranges::move(FamilyCheck(scenario, world, topology, id).run(), std::back_inserter(findings));
  }
  return findings;
}

}  // namespace replsim
