#include "model/cluster/topology.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/topological_sort.hpp>

namespace replsim {

std::optional<std::vector<ServerId>> downstream_order(const World& world) {
  // Edges run from replica to source, since the sort gives the ends of edges first.
  boost::adjacency_list<> graph(world.server_count());
  for (ServerId replica = 0; replica < world.server_count(); ++replica) {
    for (const Channel& channel : world.server(replica).channels) boost::add_edge(replica, channel.source, graph);
  }
  std::vector<ServerId> order;
  try {
    boost::topological_sort(graph, std::back_inserter(order));
  } catch (const boost::not_a_dag&) {
    return std::nullopt;
  }
  return order;
}

}  // namespace replsim
