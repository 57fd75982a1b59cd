#include "sim/commands/verify/real/server_pool.hpp"

namespace replsim::real {

ServerPool::ServerPool(std::span<const std::string> base_directories) {
  require_connector();
  for (const std::string& base : base_directories) installations_.emplace_back(base);
}

Installation& ServerPool::installation_for(const Configuration& configuration) {
  const auto found = std::ranges::find(installations_, configuration.policy.profile(), &Installation::profile);
  if (found == installations_.end())
    throw Refusal(fmt::format("no --server is a {}", configuration.policy.profile()), {}, "--server may be repeated");
  return *found;
}

std::vector<RealServer*> ServerPool::reset_for(std::span<const Configuration> configurations) {
  constexpr std::size_t most_kept = 8;
  servers_.remove_if([](const RealServer& server) { return !server.is_running(); });
  for (RealServer& server : servers_) server.forget_sources();
  std::vector<RealServer*> taken;
  for (const Configuration& configuration : configurations) {
    Installation& installation = installation_for(configuration);
    const auto spare = std::ranges::find_if(servers_, [&](const RealServer& server) {
      return std::ranges::count(taken, &server) == 0 && server.can_become(installation, configuration);
    });
    if (spare != servers_.end()) {
      servers_.splice(servers_.end(), servers_, spare);
    } else {
      servers_.emplace_back(installation, configuration);
    }
    taken.push_back(&servers_.back());
  }
  while (servers_.size() > std::max(most_kept, taken.size())) servers_.pop_front();
  for (std::size_t at = 0; at < taken.size(); ++at) taken[at]->reset(configurations[at]);
  return taken;
}

std::vector<RealServer*> ServerPool::take(std::span<const Configuration> configurations) {
  if (configurations.size() > most_servers) past_limit("real servers", most_servers);
  for (const Configuration& configuration : configurations) installation_for(configuration);
  const bool has_used_ones = !servers_.empty();
  try {
    return reset_for(configurations);
  } catch (const RealRunFailure&) {
    discard_all();
    if (!has_used_ones) throw;
  }
  return reset_for(configurations);  // a scenario had left something that could not be undone
}

}  // namespace replsim::real
