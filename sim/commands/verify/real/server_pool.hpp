#pragma once

#include <deque>
#include <list>

#include "sim/commands/verify/real/real_server.hpp"

namespace replsim::real {

/// Real servers, which stay running from one scenario to the next, since a start takes seconds.
class ServerPool {
 public:
  static constexpr std::size_t most_servers = 16;

  /// Throws Refusal.
  explicit ServerPool(std::span<const std::string> base_directories);

  const std::deque<Installation>& installations() const { return installations_; }
  /// An empty, running server for each. They are the caller's until its next call. Refuses a profile that none of the
  /// installations has.
  std::vector<RealServer*> take(std::span<const Configuration> configurations);
  /// After a failure, when nothing is known of their state.
  void discard_all() { servers_.clear(); }

 private:
  Installation& installation_for(const Configuration& configuration);
  std::vector<RealServer*> reset_for(std::span<const Configuration> configurations);

  std::deque<Installation> installations_;
  std::list<RealServer> servers_;  // the most recently used last
};

}  // namespace replsim::real
