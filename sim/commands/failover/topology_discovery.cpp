#include "sim/commands/failover/topology_discovery.hpp"

#include "reports/failover/report.hpp"
#include "sim/commands/failover/primary.hpp"

namespace replsim {
namespace {

using Edge = LinkGraph::Edge;

class Assembler {
 public:
  explicit Assembler(Statuses statuses)
      : graph_(std::move(statuses.servers)),
        fleet_{.silent = std::move(statuses.silent),
               .unread = std::move(statuses.unread),
               .notes = std::move(statuses.notes)} {
    for (std::size_t at = 0; at < graph_.servers.size(); ++at) {
      if (!graph_.has_status(at)) name_after_silent_server(at);
    }
  }

  Fleet assemble(const std::string& wanted) && {
    Primary primary = find_primary(graph_, wanted);
    fleet_.has_source_status = graph_.has_status(primary.server);
    fleet_.rivals = graph_.names_of(primary.rivals);
    fleet_.doubts = std::move(primary.doubts);
    add_tree(primary.server, nullptr);
    close_ring();
    while (add_orphans()) continue;
    add_detached();
    account_for_others();
    if (fleet_.size() == 1 && !fleet_.is_source_alive())
      throw Refusal(fmt::format("{} has no running replica to promote", fleet_.source().name));
    if (graph_.edges.empty() && fleet_.rivals.empty() && fleet_.silent.empty() && fleet_.unread.empty())
      throw Refusal("none of these servers shows a replica status", {}, "give the output of each replica");
    return std::move(fleet_);
  }

 private:
  bool has(std::size_t server) const { return std::ranges::count(order_, server) > 0; }

  /// Any other that gave no status may be the replica that is furthest ahead.
  void name_after_silent_server(std::size_t stand_in) {
    const SourceLink& link = graph_.link_of(*std::ranges::find(graph_.edges, stand_in, &Edge::source));
    const auto find = [this](const std::function<bool(const SilentServer&)>& fits) {
      return std::ranges::find_if(fleet_.silent, [&fits](const SilentServer& one) {
        return one.cause != SilentServer::Cause::server_error && fits(one);
      });
    };
    auto found = find([&link](const SilentServer& one) {
      return is_at({.name = one.name}, link) || one.address == link.host + ":" + link.port;
    });
    if (found == fleet_.silent.end())
      found = find([&link](const SilentServer& one) { return !link.host.empty() && one.address == link.host; });
    if (found == fleet_.silent.end()) return;
    graph_.servers[stand_in].name = found->name;
    fleet_.silent.erase(found);
  }

  void add(std::size_t server, const Edge* edge) {
    order_.push_back(server);
    Member& member = fleet_.members.emplace_back(Member{graph_.servers[server]});
    if (edge != nullptr) attach(member, *edge);
  }

  /// Adds it and every running server below it.
  void add_tree(std::size_t server, const Edge* link) {
    add(server, link);
    for (std::size_t next = order_.size() - 1; next < order_.size(); ++next) {
      for (const Edge& edge : graph_.edges) {
        if (edge.source == order_[next] && is_outside(edge.replica)) add(edge.replica, &edge);
      }
    }
  }

  bool is_outside(std::size_t server) const { return !has(server) && graph_.servers[server].is_running; }

  void attach(Member& member, const Edge& edge) const {
    member.link = graph_.link_of(edge);
    member.links.erase(member.links.begin() + static_cast<std::ptrdiff_t>(edge.link));
    if (has(edge.source)) {
      member.upstream = static_cast<ServerId>(std::ranges::find(order_, edge.source) - order_.begin());
    } else {
      member.lost_relay = graph_.servers[edge.source].name;
    }
  }

  void close_ring() {
    const auto edge = std::ranges::find_if(
        graph_.edges, [this](const Edge& one) { return one.replica == order_.front() && has(one.source); });
    if (edge != graph_.edges.end()) attach(fleet_.members.front(), *edge);
  }

  /// Only GTIDs with nothing in common show that a server is of another topology.
  bool may_share_history(std::size_t server) const {
    GtidSet origins;
    for (const std::size_t member : order_) origins.add(graph_.held_by(member));
    const GtidSet held = graph_.held_by(server);
    return held.empty() || origins.empty() || held.intersects(origins);
  }

  /// Adds the replicas of dead servers other than the primary, and returns whether there were any.
  bool add_orphans() {
    const std::size_t before = order_.size();
    for (const Edge& edge : graph_.edges) {
      if (graph_.servers[edge.source].is_running || !is_outside(edge.replica)) continue;
      if (graph_.is_below(edge.replica, order_.front()) || may_share_history(edge.replica))
        add_tree(edge.replica, &edge);
    }
    return order_.size() > before;
  }

  bool feeds_member(std::size_t server) const {
    return std::ranges::any_of(order_, [&](std::size_t member) { return graph_.is_below(member, server); });
  }

  /// One that follows nobody is taken for a replica whose link is gone, unless it feeds another channel of a member.
  void add_detached() {
    for (std::size_t at = 0; graph_.has_status(at); ++at) {
      if (has(at) || !graph_.is_live_root(at)) continue;
      const bool is_rival = std::ranges::count(fleet_.rivals, graph_.servers[at].name) > 0;
      if (is_rival || (!feeds_member(at) && (graph_.replica_count(at) == 0 || may_share_history(at))))
        add_tree(at, nullptr);
    }
  }

  void account_for_others() {
    std::vector<std::string> outside;
    const std::vector<std::string> relays = fleet_.lost_relays();
    for (std::size_t at = 0; graph_.has_status(at); ++at) {
      const ServerStatus& server = graph_.servers[at];
      if (has(at) || std::ranges::count(relays, server.name) > 0) continue;
      (!server.is_running && graph_.is_below(at, order_.front()) ? fleet_.dead_leaves : outside).push_back(server.name);
      if (server.is_running && server.is_read_only != true && !feeds_member(at) && may_share_history(at))
        fleet_.outsiders.push_back(server.name);
    }
    if (!outside.empty())
      fleet_.notes.push_back(
          fmt::format("These servers are left out, because they are not running as replicas of {}: {}.",
                      fleet_.source().name, list_names(outside)));
  }

  LinkGraph graph_;
  Fleet fleet_;
  std::vector<std::size_t> order_;  // the graph's servers that are members
};

}  // namespace

Fleet assemble(Statuses statuses, const std::string& source) {
  Fleet fleet = Assembler(std::move(statuses)).assemble(source);
  const auto known = std::ranges::find_if(fleet.members.rbegin(), fleet.members.rend(),
                                          [](const Member& member) { return member.release.has_value(); });
  for (Member& member : fleet.members) {
    if (member.release || member.link || known == fleet.members.rend()) continue;
    member.release = known->release;
    member.is_release_guessed = true;
  }
  return fleet;
}

}  // namespace replsim
