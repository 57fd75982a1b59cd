#include "sim/failover/assembly.hpp"

#include "model/base/text.hpp"
#include "reports/failover_report.hpp"

namespace replsim {
namespace {

bool contradicts(const ServerStatus& server, const SourceLink& link) {
  if (!server.uuid.empty() && !link.source_uuid.empty()) return server.uuid != link.source_uuid;
  return server.server_id && link.source_id != 0 && server.server_id != link.source_id;
}

bool is_at(const ServerStatus& server, const SourceLink& link) {
  const auto is_host = [&link](std::string_view name) {
    return !name.empty() && (same_word(name, link.host) || same_word(name, link.host.substr(0, link.host.find('.'))));
  };
  return (is_host(server.name) || is_host(server.hostname)) &&
         (!server.port || link.port.empty() || std::to_string(*server.port) == link.port);
}

/// The servers that have a status, then a stand-in for each source that has none, and the links between them.
class Graph {
 public:
  struct Edge {
    std::size_t replica = 0;
    std::size_t link = 0;
    std::size_t source = 0;
  };

  explicit Graph(std::vector<ServerStatus> given) : servers(std::move(given)), given_(servers.size()) {
    // A link that has never connected shows no id, so it waits for another to say what is at its address.
    for (const bool is_identified : {true, false}) {
      for (std::size_t replica = 0; replica < given_; ++replica) {
        for (std::size_t at = 0; at < servers[replica].links.size(); ++at) {
          const SourceLink link = servers[replica].links[at];
          if ((link.source_id != 0 || !link.source_uuid.empty()) == is_identified)
            edges.push_back({replica, at, resolve(link, replica)});
        }
      }
    }
  }

  bool has_status(std::size_t server) const { return server < given_; }
  const SourceLink& link_of(const Edge& edge) const { return servers[edge.replica].links[edge.link]; }
  std::size_t replica_count(std::size_t server) const {
    return static_cast<std::size_t>(std::ranges::count(edges, server, &Edge::source));
  }

  std::vector<ServerStatus> servers;
  std::vector<Edge> edges;

 private:
  /// Of servers that share an id, one that follows nobody is the likelier source.
  std::optional<std::size_t> find(const SourceLink& link, std::size_t replica,
                                  const std::function<bool(const ServerStatus&)>& fits) const {
    std::optional<std::size_t> found;
    for (std::size_t at = 0; at < servers.size(); ++at) {
      if (at != replica && fits(servers[at]) && !contradicts(servers[at], link) &&
          (!found || servers[at].links.empty()))
        found = at;
    }
    return found;
  }

  std::size_t resolve(const SourceLink& link, std::size_t replica) {
    const auto is_nameless_root = [](const ServerStatus& server) {
      return server.links.empty() && !server.server_id && server.uuid.empty();
    };
    const std::string address = link.host + ":" + link.port;
    auto found = find(link, replica, [&](const ServerStatus& server) {
      return !server.uuid.empty() && server.uuid == link.source_uuid;
    });
    if (!found)
      found = find(link, replica, [&](const ServerStatus& server) {
        return link.source_id != 0 && server.server_id == link.source_id;
      });
    if (const auto known = addresses_.find(address);
        !found && known != addresses_.end() && !contradicts(servers[known->second], link))
      found = known->second;
    if (!found) found = find(link, replica, [&](const ServerStatus& server) { return is_at(server, link); });
    if (!found && std::ranges::count_if(servers, is_nameless_root) == 1) found = find(link, replica, is_nameless_root);
    const std::size_t source = found ? *found : add_stand_in(link, replica);
    if (servers[source].uuid.empty()) servers[source].uuid = link.source_uuid;
    if (!servers[source].server_id && link.source_id != 0) servers[source].server_id = link.source_id;
    addresses_.emplace(address, source);
    return source;
  }

  std::size_t add_stand_in(const SourceLink& link, std::size_t replica) {
    std::string name = link.host.empty() ? "source" : link.host;
    if (is_digit(name.front()) && !link.port.empty()) name += ":" + link.port;
    while (std::ranges::any_of(servers, [&name](const ServerStatus& server) { return same_word(server.name, name); }))
      name.insert(0, "old-");
    servers.push_back({.name = name, .is_running = false, .release = servers[replica].release});
    return servers.size() - 1;
  }

  std::size_t given_;
  std::map<std::string, std::size_t> addresses_;
};

/// Each clue narrows the choice, unless it would leave nothing.
std::size_t choose_source(const Graph& graph, const std::string& wanted) {
  std::vector<std::size_t> sources;
  for (std::size_t at = 0; at < graph.servers.size(); ++at) {
    if (graph.replica_count(at) > 0) sources.push_back(at);
  }
  if (sources.empty())
    throw Refusal("none of these servers shows a replica status", {}, "give the output of each replica");
  const auto prefer = [&sources](const std::function<bool(std::size_t)>& clue) {
    if (std::ranges::any_of(sources, clue)) std::erase_if(sources, std::not_fn(clue));
  };
  const auto is_named = [&](std::size_t at) { return same_word(graph.servers[at].name, wanted); };
  const bool is_known = wanted.empty() || std::ranges::any_of(sources, is_named);
  if (is_known) {
    prefer(is_named);
    prefer([&](std::size_t at) { return !graph.servers[at].is_running; });
    prefer([&](std::size_t at) { return graph.servers[at].links.empty(); });
    prefer([&](std::size_t at) {
      return std::ranges::none_of(graph.edges, [&](const Graph::Edge& edge) {
        return edge.source == at && graph.link_of(edge).receiver == SourceLink::Receiver::connected;
      });
    });
    prefer([&](std::size_t at) { return graph.servers[at].is_read_only != true; });
  }
  if (is_known && sources.size() == 1) return sources.front();
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const std::size_t at : sources) names.push_back(graph.servers[at].name);
  throw Refusal(is_known ? "it is not plain which source is to be replaced"
                         : fmt::format("{} is not the source of any of these servers", wanted),
                {}, fmt::format("--source takes one of {}", list_names(names)));
}

class Assembler {
 public:
  Assembler(Statuses statuses, const std::string& wanted)
      : graph_(std::move(statuses.servers)),
        fleet_{.silent = std::move(statuses.silent), .notes = std::move(statuses.notes)} {
    const std::size_t source = choose_source(graph_, wanted);
    fleet_.has_source_status = graph_.has_status(source);
    add(source, nullptr);
  }

  Fleet assemble() && {
    for (std::size_t next = 0; next < order_.size(); ++next) {
      for (const Graph::Edge& edge : graph_.edges) {
        if (edge.source == order_[next] && !has(edge.replica) && graph_.servers[edge.replica].is_running)
          add(edge.replica, &edge);
      }
    }
    if (fleet_.size() == 1) throw Refusal(fmt::format("{} has no running replica to promote", fleet_.source().name));
    close_ring();
    add_others();
    if (!fleet_.has_source_status) find_silent_source();
    return std::move(fleet_);
  }

 private:
  bool has(std::size_t server) const { return std::ranges::count(order_, server) > 0; }

  void add(std::size_t server, const Graph::Edge* edge) {
    order_.push_back(server);
    Member& member = fleet_.members.emplace_back(Member{graph_.servers[server]});
    if (edge != nullptr) attach(member, *edge);
  }

  void attach(Member& member, const Graph::Edge& edge) const {
    member.link = graph_.link_of(edge);
    member.links.erase(member.links.begin() + static_cast<std::ptrdiff_t>(edge.link));
    member.upstream = static_cast<ServerId>(std::ranges::find(order_, edge.source) - order_.begin());
  }

  /// Any other that gave no status may be the replica that is furthest ahead.
  void find_silent_source() {
    const SourceLink& link = fleet_[1].link.value();
    const auto source = std::ranges::find_if(fleet_.silent, [&link](const SilentServer& one) {
      return !one.has_answered && (is_at({.name = one.name}, link) || one.address == link.host + ":" + link.port ||
                                   (!link.host.empty() && one.address == link.host));
    });
    if (source == fleet_.silent.end()) return;
    fleet_.members.front().name = source->name;
    fleet_.silent.erase(source);
  }

  void close_ring() {
    const auto edge = std::ranges::find_if(
        graph_.edges, [this](const Graph::Edge& one) { return one.replica == order_.front() && has(one.source); });
    if (edge != graph_.edges.end()) attach(fleet_.members.front(), *edge);
  }

  /// One that follows nobody and that nobody follows is taken for a replica whose status is missing.
  void add_others() {
    std::vector<std::string> outside;
    for (std::size_t at = 0; graph_.has_status(at); ++at) {
      const ServerStatus& server = graph_.servers[at];
      if (has(at)) continue;
      if (server.is_running && server.links.empty() && graph_.replica_count(at) == 0) {
        add(at, nullptr);
      } else {
        outside.push_back(server.name);
      }
    }
    if (!outside.empty())
      fleet_.notes.push_back(
          fmt::format("Left out, as not running below {}: {}.", fleet_.source().name, list_names(outside)));
  }

  Graph graph_;
  Fleet fleet_;
  std::vector<std::size_t> order_;  // the graph's servers that are members
};

}  // namespace

Fleet assemble(Statuses statuses, const std::string& source) {
  Fleet fleet = Assembler(std::move(statuses), source).assemble();
  for (Member& member : fleet.members) {
    if (member.release || member.link) continue;
    member.release = fleet[1].release;
    member.is_release_guessed = true;
  }
  return fleet;
}

}  // namespace replsim
