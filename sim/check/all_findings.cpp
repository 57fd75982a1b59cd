#include "sim/check/all_findings.hpp"

#include "reports/event_text.hpp"
#include "sim/check/advice_terminology.hpp"

namespace replsim {
namespace {

constexpr std::size_t most_rehearsals = 10;

class Surveyor {
 public:
  Surveyor(const Scenario& scenario, const World& world)
      : scenario_(scenario), world_(world), topology_(world), is_unsettled_(world.server_count()) {}

  Survey run(const std::optional<Loop>& loop) {
    if (loop) add_loop(*loop);
    for_each_link([this](const Link& link) { check_progress(link); });
    for_each_link([this](const Link& link) { compare(link); });
    std::size_t errant = 0;
    for (ServerId id = 0; id < world_.server_count(); ++id) {
      add(check_dropped_events(scenario_, world_, world_.server(id)));
      add(check_scheduled_events(scenario_, world_, world_.server(id)));
      if (add(check_errant_gtids(scenario_, world_, topology_, world_.server(id), errant < most_rehearsals))) ++errant;
    }
    add(check_reused_gtids(scenario_, world_));
    add(check_lost_writes(scenario_, world_));
    add(check_served_fleet(scenario_, world_, topology_));
    for (Finding& finding : result_.findings) {
      // Advice is carried out on the last server that a finding names, but for a loop, which is broken at its first.
      const std::string& server = finding.kind == FindingKind::loop ? finding.servers.front() : finding.servers.back();
      finding.cause.fix =
          in_vocabulary_of(world_.server(scenario_.server_named(server)).instance.policy, std::move(finding.cause.fix));
    }
    std::ranges::stable_sort(result_.findings, {}, [](const Finding& finding) {
      return std::pair{finding.kind, finding.place ? finding.place->line : 0};
    });
    return std::move(result_);
  }

 private:
  template <typename Visit>
  void for_each_link(Visit visit) const {
    for (ServerId id = 0; id < world_.server_count(); ++id) {
      for (const Channel& channel : world_.server(id).channels)
        visit(Link{scenario_, world_, world_.server(id), channel});
    }
  }

  bool add(std::optional<Finding> finding) {
    if (finding) result_.findings.push_back(std::move(*finding));
    return finding.has_value();
  }
  void add(std::vector<Finding> findings) { std::ranges::move(findings, std::back_inserter(result_.findings)); }

  /// What a loop reaches never stands still to be compared.
  void add_loop(const Loop& loop) {
    add(describe_loop(scenario_, world_, loop));
    in_loop_.assign(world_.server_count(), false);
    for (const ServerId id : loop.cycle) in_loop_[id] = true;
    for (const ReplicationAction& channel : topology_.channels())
      in_loop_[channel.replica] =
          in_loop_[channel.replica] || in_loop_[world_.server(channel.replica).channels[channel.channel].source];
  }

  void check_progress(const Link& link) {
    const ServerId id = link.replica.id;
    const bool is_unsettled = link.channel.is_astray || add(check_stopped(link)) ||
                              (!in_loop_.empty() && in_loop_[id]) || add(check_behind(link));
    is_unsettled_[id] = is_unsettled_[id] || is_unsettled;
  }

  /// In a ring, a server's own writes have to go all the way round before its source has them.
  bool can_compare(const Link& link) const {
    if (!topology_.share_a_ring(link.source.id, link.replica.id)) return !is_unsettled_[link.replica.id];
    for (ServerId id = 0; id < world_.server_count(); ++id) {
      if (is_unsettled_[id] && topology_.share_a_ring(id, link.replica.id)) return false;
    }
    return true;
  }

  void compare(const Link& link) {
    const std::pair back{link.replica.id, link.source.id};
    if (!can_compare(link) ||
        (topology_.has_cycle() && std::ranges::find(result_.compared, back) != result_.compared.end()))
      return;
    result_.compared.emplace_back(link.source.id, link.replica.id);
    add(check_contents(link));
  }

  const Scenario& scenario_;
  const World& world_;
  Topology topology_;
  std::vector<bool> is_unsettled_;
  std::vector<bool> in_loop_;
  Survey result_;
};

}  // namespace

Survey survey(const Scenario& scenario, const World& world, const std::optional<Loop>& loop) {
  return Surveyor(scenario, world).run(loop);
}

void blame(Finding& finding, const Scenario& scenario, const Group& group) {
  finding.place = scenario.place_of(group.events.empty() ? group.ended_at : group.events.front().step);
  if (!group.events.empty()) finding.event = event_name(group.events.front());
}

}  // namespace replsim
