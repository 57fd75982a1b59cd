#include "model/cluster/topology.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace replsim {
namespace {

using Graph = boost::adjacency_list<>;

struct FinishOrder : boost::default_dfs_visitor {
  std::vector<ServerId>& finished;
  bool& has_cycle;

  void finish_vertex(std::size_t vertex, const Graph& /*graph*/) const {
    finished.push_back(static_cast<ServerId>(vertex));
  }
  void back_edge(Graph::edge_descriptor /*edge*/, const Graph& /*graph*/) const { has_cycle = true; }
};

}  // namespace

Topology::Topology(const World& world) : sources_(world.server_count()), components_(world.server_count()) {
  // Edges run from replica to source, so a search finishes with the sources first.
  Graph graph(world.server_count());
  for (ServerId replica = 0; replica < world.server_count(); ++replica) {
    for (const Channel& channel : world.server(replica).channels) {
      boost::add_edge(replica, channel.source, graph);
      sources_[replica].push_back(channel.source);
    }
    is_forest_ &= sources_[replica].size() <= 1;
  }
  std::vector<ServerId> order;
  boost::depth_first_search(graph, boost::visitor(FinishOrder{{}, order, has_cycle_}));
  boost::strong_components(graph, components_.data());
  for (const ServerId replica : order) {
    for (std::size_t channel = 0; channel < sources_[replica].size(); ++channel)
      channels_.push_back({ReplicationAction::Kind::fetch, replica, channel});
  }
}

bool Topology::describes(const World& world) const {
  if (sources_.size() != world.server_count()) return false;
  for (ServerId id = 0; id < sources_.size(); ++id) {
    if (!std::ranges::equal(sources_[id], world.server(id).channels, {}, {}, &Channel::source)) return false;
  }
  return true;
}

std::vector<ServerId> Topology::upstream_of(ServerId replica) const {
  std::vector<ServerId> found;
  std::vector<bool> is_found(sources_.size());
  for (std::size_t next = 0; next <= found.size(); ++next) {
    for (const ServerId source : sources_[next == 0 ? replica : found[next - 1]]) {
      if (!is_found[source]) found.push_back(source);
      is_found[source] = true;
    }
  }
  return found;
}

}  // namespace replsim
