#include "sim/commands/failover/primary.hpp"

#include "model/base/text.hpp"
#include "reports/failover/report.hpp"

namespace replsim {
namespace {

using Indexes = std::vector<std::size_t>;

class PrimaryFinder {
 public:
  explicit PrimaryFinder(const LinkGraph& graph) : graph_(graph) {}

  Primary find() const {
    Indexes sources = graph_.servers_where([this](std::size_t at) { return graph_.replica_count(at) > 0; });
    if (sources.empty()) return without_links();
    narrow(sources);
    const std::size_t best = sources.front();
    const bool is_dead = !server(best).is_running;
    if (sources.size() == 1 && !is_dead) return {best, rivals_of(best, true)};
    if (sources.size() == 1) {
      Primary above = above_dead(best);
      return server(above.server).is_running ? above : acting_primary_below(best).value_or(above);
    }
    if (is_dead) {
      // Several relays may have died under one primary.
      if (Primary above = above_dead(best); server(above.server).is_running) return above;
    } else if (Indexes rivals = rivals_of(best, true); !rivals.empty()) {
      return {best, std::move(rivals)};
    }
    throw Refusal("it is not clear which source is to be replaced", {}, hint(sources));
  }

  Primary named(const std::string& wanted) const {
    const Indexes choices = graph_.servers_where([this](std::size_t at) {
      return graph_.replica_count(at) > 0 || graph_.is_live_root(at) ||
             (is_writable(at) && (has_stopped_receiving(at) || is_below_dead_server(at)));
    });
    const auto found =
        std::ranges::find_if(choices, [&](std::size_t at) { return same_word(server(at).name, wanted); });
    if (found == choices.end())
      throw Refusal(fmt::format("{} is not the source of any of these servers", wanted), {}, hint(choices));
    return {*found, rivals_of(*found, false)};
  }

 private:
  const ServerStatus& server(std::size_t at) const { return graph_.servers[at]; }
  std::string hint(const Indexes& choices) const {
    return "--source takes one of " + list_names(graph_.names_of(choices));
  }
  bool is_writable(std::size_t at) const { return server(at).is_running && server(at).is_read_only == false; }

  GtidSet own_transactions(std::size_t at) const { return graph_.made_by(graph_.held_by(at), at); }

  bool has_stopped_receiving(std::size_t at) const {
    return std::ranges::any_of(server(at).links,
                               [](const SourceLink& link) { return link.receiver == SourceLink::Receiver::stopped; });
  }

  bool is_below_dead_server(std::size_t at) const {
    return std::ranges::any_of(graph_.edges, [&](const LinkGraph::Edge& edge) {
      return !server(edge.source).is_running && graph_.is_below(at, edge.source);
    });
  }

  /// A replica of the dead server that may be the primary all the same: the active side of a ring, or one that was
  /// promoted by hand. Status cannot tell its writes from errant ones, so only --source settles it.
  std::optional<Primary> acting_primary_below(std::size_t dead) const {
    const Indexes writable = graph_.servers_where([this](std::size_t at) { return is_writable(at); });
    const bool has_made_any = !graph_.made_by(graph_.sent_by(dead), dead).empty();
    for (const std::size_t at : writable) {
      const GtidSet own = own_transactions(at);
      const bool stands_out = writable.size() == 1 || graph_.replica_count(at) > 0;
      const auto lacks_them = [&](const LinkGraph::Edge& edge) {
        return edge.source == dead && edge.replica != at && !graph_.held_by(edge.replica).contains(own);
      };
      if (own.empty() || !stands_out || !graph_.is_below(at, dead)) continue;
      if (has_made_any && std::ranges::none_of(graph_.edges, lacks_them)) continue;
      return Primary{at,
                     {},
                     {fmt::format("{0} is writable and has transactions of its own, so the primary may be {0} or {1} "
                                  "(say which with --source)",
                                  server(at).name, server(dead).name)}};
    }
    return std::nullopt;
  }

  /// Each clue narrows the choice, unless it would leave nothing.
  void narrow(Indexes& sources) const {
    const auto prefer = [&sources](const std::function<bool(std::size_t)>& clue) {
      if (std::ranges::any_of(sources, clue)) std::erase_if(sources, std::not_fn(clue));
    };
    prefer([this](std::size_t at) { return !server(at).is_running; });
    prefer([this](std::size_t at) { return server(at).links.empty(); });
    prefer([this](std::size_t at) {
      return std::ranges::none_of(graph_.edges, [&](const LinkGraph::Edge& edge) {
        return edge.source == at && graph_.link_of(edge).receiver == SourceLink::Receiver::connected;
      });
    });
    prefer([this](std::size_t at) { return server(at).is_read_only != true; });
    // Of dead servers, a relay has sent on what the primary made.
    prefer(
        [this](std::size_t at) { return !server(at).is_running && !graph_.made_by(graph_.sent_by(at), at).empty(); });
  }

  /// Servers that nobody replicates from are worth a report only if two are writable, or another is down.
  Primary without_links() const {
    Indexes roots = graph_.servers_where([this](std::size_t at) { return graph_.is_live_root(at); });
    if (roots.empty()) throw Refusal("none of these servers is running");
    std::ranges::stable_sort(roots, std::greater<>{}, [this](std::size_t at) {
      return std::pair{is_writable(at), graph_.held_by(at).count()};
    });
    return {roots.front(), rivals_of(roots.front(), false)};
  }

  Indexes rivals_of(std::size_t primary, bool in_ring_too) const {
    if (!is_writable(primary)) return {};
    const GtidSet origins = graph_.held_by(primary);
    return graph_.servers_where([&](std::size_t at) {
      if (at == primary || !is_writable(at)) return false;
      if (graph_.is_below(primary, at)) return in_ring_too && graph_.is_below(at, primary);
      if (graph_.is_below(at, primary)) return has_stopped_receiving(at) && !origins.contains(own_transactions(at));
      return graph_.is_live_root(at) && origins.intersects(graph_.held_by(at));
    });
  }

  /// A scenario knows whom a dead server followed.
  std::size_t top_of(std::size_t at) const {
    for (std::set<std::size_t> seen; seen.insert(at).second;) {
      const auto edge = std::ranges::find(graph_.edges, at, &LinkGraph::Edge::replica);
      if (edge != graph_.edges.end()) at = edge->source;
    }
    return at;
  }

  Primary above_dead(std::size_t dead) const {
    if (graph_.has_status(dead)) {
      const std::size_t top = top_of(dead);
      return graph_.is_live_top(top) ? Primary{top, rivals_of(top, true)} : Primary{dead};
    }
    const GtidSet sent = graph_.sent_by(dead);
    const GtidSet own = graph_.made_by(sent, dead);
    Indexes roots = graph_.servers_where([&](std::size_t at) { return may_be_above(at, dead, sent); });
    std::ranges::stable_sort(roots, std::greater<>{}, [&](std::size_t at) {
      return std::tuple{!graph_.made_by(sent, at).empty(), is_writable(at), graph_.replica_count(at)};
    });
    const std::string& name = server(dead).name;
    if (roots.empty()) {
      const bool is_identified =
          server(dead).is_mariadb() ? server(dead).server_id.has_value() : !server(dead).uuid.empty();
      if (sent.empty() || !own.empty() || !is_identified) return {dead};
      return {
          dead,
          {},
          {fmt::format("{0} made none of the transactions that it sent, so it may be a relay whose primary is not in "
                       "the input (if it was the primary, say --source {0})",
                       name)}};
    }
    const std::size_t root = roots.front();
    const std::string doubt =
        fmt::format("the primary may be {0} or {1} (say which with --source)", server(root).name, name);
    if (graph_.made_by(sent, root).empty())
      return {dead, {}, {fmt::format("{} has no source and may be taking writes, so {}", server(root).name, doubt)}};
    if (!graph_.held_by(root).contains(own))
      return {dead, {}, {fmt::format("{} made transactions that {} lacks, so {}", name, server(root).name, doubt)}};
    // A former primary that is now a replica of the dead server looks the same, if its replica status is left out.
    const bool is_top = graph_.replica_count(root) > 0 || server(root).no_source != NoSource::unknown;
    if (is_top && (own.empty() || is_writable(root))) return {root, rivals_of(root, true)};
    return {root,
            rivals_of(root, true),
            {fmt::format("{} {}, so {}", server(root).name,
                         is_top ? "is not known to be writable" : "shows no replica status, not even an empty one",
                         doubt)}};
  }

  /// Leaves out the sources of other channels, unrelated topologies, and read-only servers that made nothing.
  bool may_be_above(std::size_t root, std::size_t dead, const GtidSet& sent) const {
    if (!graph_.is_live_top(root)) return false;
    if (!graph_.made_by(sent, root).empty()) return true;
    const bool feeds_orphan = std::ranges::any_of(graph_.edges, [&](const LinkGraph::Edge& edge) {
      return edge.source == dead && graph_.is_below(edge.replica, root);
    });
    const GtidSet held = graph_.held_by(root);
    const bool is_unrelated =
        graph_.replica_count(root) > 0 && !held.empty() && !sent.empty() && !held.intersects(sent);
    return !feeds_orphan && !is_unrelated && server(root).is_read_only != true;
  }

  const LinkGraph& graph_;
};

}  // namespace

Primary find_primary(const LinkGraph& graph, const std::string& wanted) {
  const PrimaryFinder finder(graph);
  return wanted.empty() ? finder.find() : finder.named(wanted);
}

}  // namespace replsim
