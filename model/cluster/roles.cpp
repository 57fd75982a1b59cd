// Which server of a served fleet is the primary. Clients promote one by plain SQL, so that is inferred from what they
// do.
#include <algorithm>

#include "model/cluster/world.hpp"

namespace replsim {
namespace {

bool is_writable(const Server& server) { return !server.instance.globals.is_on(Variable::read_only); }

bool has_logged_own_since(const Server& server, StepId step) {
  const AppendLog<GroupPtr>& groups = server.binlog.groups;
  for (std::size_t at = groups.size(); at > groups.first() && groups[at - 1]->ended_at > step; --at) {
    if (groups[at - 1]->trail.hops == 0) return true;
  }
  return false;
}

}  // namespace

void World::assign_roles() {
  roles_.resize(server_count());
  for (ServerId id = 0; id < server_count(); ++id) {
    const Server& own = server(id);
    roles_[id] = {.family = id,
                  .was_writable = is_writable(own),
                  .has_been_read_only_replica = !is_root(id) && !is_writable(own)};
    if (!is_root(id)) roles_[id].first_source = own.channels.front().source;
  }
  for (ServerId id = 0; id < server_count(); ++id) {
    for (const Channel& channel : server(id).channels) {
      const auto [kept, merged] = std::minmax({roles_[id].family, roles_[channel.source].family});
      for (Role& role : roles_) role.family = role.family == merged ? kept : role.family;
    }
  }
  // A family's primary is the first that runs of its roots. In a ring it is the first that is writable.
  const auto rank = [this](ServerId id) {
    return std::tuple{is_root(id), server(id).is_running, is_writable(server(id))};
  };
  std::map<ServerId, ServerId> primaries;
  for (ServerId id = 0; id < server_count(); ++id) {
    ServerId& primary = primaries.try_emplace(roles_[id].family, id).first->second;
    if (rank(id) > rank(primary)) primary = id;
    roles_[id].acts_as_primary = acts_as_primary(id);
  }
  for (const auto& entry : primaries) roles_[entry.second].is_primary = true;
}

ServerId World::primary_of(ServerId id) const {
  const auto is_it = [&](const Role& role) { return role.is_primary && role.family == roles_[id].family; };
  return static_cast<ServerId>(std::ranges::find_if(roles_, is_it) - roles_.begin());
}

/// It takes writes and either has no source or used to be read-only; or it receives nothing, and has been given a
/// replica.
bool World::acts_as_primary(ServerId id) const {
  const Server& own = server(id);
  if (is_writable(own) && (is_root(id) || roles_[id].has_been_read_only_replica)) return true;
  if (std::ranges::any_of(own.channels, [](const Channel& channel) { return channel.receiver.running; })) return false;
  const auto is_new_follower = [&](const Cow<Server>& other) {
    return other->id != id && roles_[other->id].first_source != id &&
           std::ranges::count(other->channels, id, &Channel::source) > 0;
  };
  return std::ranges::any_of(servers_, is_new_follower);
}

/// A promotion that is taken back before its server has logged anything never counted.
void World::promote(ServerId id, StepId step) {
  const ServerId former = primary_of(id);
  roles_[former].is_primary = false;
  roles_[id].is_primary = true;
  ServerId dead = former;
  if (!promotions_.empty() && promotions_.back().is_inferred && promotions_.back().promoted == former &&
      !has_logged_own_since(server(former), promotions_.back().step)) {
    dead = promotions_.back().dead;
    promotions_.pop_back();
  }
  if (dead != id)
    promotions_.push_back({.dead = dead,
                           .promoted = id,
                           .step = step,
                           .unapplied_events = std::vector<std::size_t>(server_count()),
                           .is_inferred = true});
}

void World::follow_roles(ServerId id, StepId step) {
  roles_[id].has_been_read_only_replica |= !is_root(id) && !is_writable(server(id));
  std::vector<ServerId> acting;
  for (ServerId other = 0; other < server_count(); ++other) {
    if (roles_[other].family != roles_[id].family || !server(other).is_running) continue;
    const bool acts = acts_as_primary(other);
    if (!std::exchange(roles_[other].acts_as_primary, acts) && acts && !roles_[other].is_primary) promote(other, step);
    if (acts) acting.push_back(other);
  }
  const ServerId primary = primary_of(id);
  if (roles_[primary].acts_as_primary || !server(primary).is_running) return;
  if (acting.size() == 1) return promote(acting.front(), step);
  // It was detached only on the way to another source.
  if (!promotions_.empty() && promotions_.back().is_inferred && promotions_.back().promoted == primary &&
      !is_root(primary) && !has_logged_own_since(server(primary), promotions_.back().step))
    promote(promotions_.back().dead, step);
}

void World::begin_judging() {
  if (!is_served())
    throw Refusal("only a served fleet can be judged", {}, "put .serve before the statements that change the topology");
  is_judged_ = true;
}

}  // namespace replsim
