#include "sim/commands/failover/link_graph.hpp"

#include "model/base/text.hpp"
#include "model/cluster/gtid_only_groups.hpp"

namespace replsim {
namespace {

bool contradicts(const ServerStatus& server, const SourceLink& link) {
  if (!server.uuid.empty() && !link.source_uuid.empty()) return server.uuid != link.source_uuid;
  return server.server_id && link.source_id != 0 && server.server_id != link.source_id;
}

void add_up_to(GtidSet& set, const DomainGtid& gtid) {
  if (gtid.sequence > 0) set.add(range_of(gtid, 1));
}

void add_up_to(GtidSet& set, const DomainPosition& position) {
  for (const auto& entry : position.by_domain) add_up_to(set, entry.second);
}

}  // namespace

bool is_at(const ServerStatus& server, const SourceLink& link) {
  const auto is_host = [&link](std::string_view name) {
    return !name.empty() && (same_word(name, link.host) || same_word(name, link.host.substr(0, link.host.find('.'))));
  };
  return (is_host(server.name) || is_host(server.hostname)) &&
         (!server.port || link.port.empty() || std::to_string(*server.port) == link.port);
}

LinkGraph::LinkGraph(std::vector<ServerStatus> given) : servers(std::move(given)), given_(servers.size()) {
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

/// Of servers that share an id, one that follows nobody is the likelier source.
std::optional<std::size_t> LinkGraph::find(const SourceLink& link, std::size_t replica,
                                           const std::function<bool(const ServerStatus&)>& fits) const {
  std::optional<std::size_t> found;
  for (std::size_t at = 0; at < servers.size(); ++at) {
    if (at != replica && fits(servers[at]) && !contradicts(servers[at], link) && (!found || servers[at].links.empty()))
      found = at;
  }
  return found;
}

std::size_t LinkGraph::resolve(const SourceLink& link, std::size_t replica) {
  const auto is_nameless_root = [&link](const ServerStatus& server) {
    const bool has_only_others = server.executed && !server.executed->empty() && !link.source_uuid.empty() &&
                                 server.executed->made_by(link.source_uuid).empty();
    return server.links.empty() && !server.server_id && server.uuid.empty() && !has_only_others;
  };
  const std::string address = link.host + ":" + link.port;
  auto found = find(link, replica, [&](const ServerStatus& server) {
    return !server.uuid.empty() && server.uuid == link.source_uuid;
  });
  if (!found)
    found = find(link, replica,
                 [&](const ServerStatus& server) { return link.source_id != 0 && server.server_id == link.source_id; });
  if (const auto known = addresses_.find(address);
      !found && known != addresses_.end() && !contradicts(servers[known->second], link))
    found = known->second;
  if (!found) found = find(link, replica, [&](const ServerStatus& server) { return is_at(server, link); });
  if (!found && std::ranges::count_if(servers, is_nameless_root) == 1) {
    found = find(link, replica, is_nameless_root);
    if (found) servers[*found].is_identity_guessed = true;
  }
  const std::size_t source = found ? *found : add_stand_in(link, replica);
  if (servers[source].uuid.empty()) servers[source].uuid = link.source_uuid;
  if (!servers[source].server_id && link.source_id != 0) servers[source].server_id = link.source_id;
  addresses_.emplace(address, source);
  return source;
}

std::size_t LinkGraph::add_stand_in(const SourceLink& link, std::size_t replica) {
  std::string name = link.host.empty() ? "source" : link.host;
  if (is_digit(name.front()) && !link.port.empty()) name += ":" + link.port;
  while (std::ranges::any_of(servers, [&name](const ServerStatus& server) { return same_word(server.name, name); }))
    name.insert(0, "old-");
  servers.push_back({.name = name, .is_running = false, .release = servers[replica].release});
  return servers.size() - 1;
}

std::size_t LinkGraph::replica_count(std::size_t server) const {
  return static_cast<std::size_t>(std::ranges::count(edges, server, &Edge::source));
}

bool LinkGraph::is_below(std::size_t server, std::size_t source) const {
  std::set<std::size_t> above;
  for (std::vector<std::size_t> next{server}; !next.empty();) {
    const std::size_t replica = next.back();
    next.pop_back();
    for (const Edge& edge : edges) {
      if (edge.replica == replica && above.insert(edge.source).second) next.push_back(edge.source);
    }
  }
  return above.contains(source);
}

bool LinkGraph::is_live_top(std::size_t server) const {
  if (is_live_root(server)) return true;
  return servers[server].is_running && replica_count(server) > 0 && is_below(server, server) &&
         std::ranges::none_of(edges, [&](const Edge& edge) {
           return !servers[edge.source].is_running && is_below(server, edge.source);
         });
}

std::vector<std::size_t> LinkGraph::servers_where(const std::function<bool(std::size_t)>& fits) const {
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at < servers.size(); ++at) {
    if (fits(at)) found.push_back(at);
  }
  return found;
}

std::vector<std::string> LinkGraph::names_of(std::span<const std::size_t> chosen) const {
  std::vector<std::string> names;
  names.reserve(chosen.size());
  for (const std::size_t at : chosen) names.push_back(servers[at].name);
  return names;
}

GtidSet LinkGraph::held_by(std::size_t server) const {
  const DomainStatus& domains = servers[server].domains;
  GtidSet held = servers[server].executed.value_or(GtidSet{});
  if (domains.applied) add_up_to(held, *domains.applied);
  if (domains.latest) add_up_to(held, *domains.latest);
  for (const DomainGtid& gtid : domains.logged.value_or(std::vector<DomainGtid>{})) add_up_to(held, gtid);
  for (const SourceLink& link : servers[server].links) {
    held.add(link.retrieved);
    add_up_to(held, link.received);
  }
  return held;
}

GtidSet LinkGraph::sent_by(std::size_t server) const {
  GtidSet sent;
  for (const Edge& edge : edges) {
    if (edge.source != server) continue;
    sent.add(servers[edge.replica].links.size() == 1 ? held_by(edge.replica) : link_of(edge).retrieved);
  }
  return sent;
}

GtidSet LinkGraph::made_by(const GtidSet& set, std::size_t server) const {
  const ServerStatus& maker = servers[server];
  if (!maker.uuid.empty()) return set.made_by(maker.uuid);
  return maker.server_id ? set.made_by(maker_of(*maker.server_id)) : GtidSet{};
}

}  // namespace replsim
