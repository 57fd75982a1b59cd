#include "sim/commands/verify/real/cluster.hpp"

#include "model/base/text.hpp"

namespace replsim::real {
namespace {

/// How far each server and channel has got.
struct Progress {
  std::vector<std::optional<LogEnd>> ends;  // none for a server that is down
  std::vector<std::vector<ChannelStatus>> channels;

  bool operator==(const Progress&) const = default;
};

Progress progress_of(const Cluster& cluster) {
  Progress progress;
  for (RealServer* server : cluster.servers) {
    progress.ends.push_back(server->is_running() ? std::optional(server->log_end()) : std::nullopt);
    progress.channels.push_back(server->is_running() ? server->channels() : std::vector<ChannelStatus>{});
  }
  return progress;
}

std::int64_t bytes_written(const Progress& progress) {
  std::int64_t bytes = 0;
  for (const std::optional<LogEnd>& end : progress.ends) bytes += end ? parse_integer(end->offset).value_or(0) : 0;
  return bytes;
}

bool has_caught_up(const ChannelStatus& channel, const std::optional<LogEnd>& source_end) {
  if (channel.receiver != "No" && source_end && (channel.receiver != "Yes" || channel.received != *source_end))
    return false;
  return !channel.is_applying || channel.applied == channel.received;
}

/// The servers that have a channel with work left.
std::vector<ServerId> laggards(const Cluster& cluster, const Progress& progress) {
  std::vector<ServerId> behind;
  for (ServerId id = 0; id < progress.channels.size(); ++id) {
    for (const ChannelStatus& channel : progress.channels[id]) {
      const std::optional<ServerId> source = cluster.listening_on(channel.source_port);
      if (source && !has_caught_up(channel, progress.ends[*source])) behind.push_back(id);
    }
  }
  return behind;
}

/// Whether any server is left once those that follow none of the rest have been taken away, again and again.
bool has_ring(const Cluster& cluster, const Progress& progress) {
  std::vector<bool> is_left(cluster.servers.size(), true);
  for (std::size_t round = 0; round < is_left.size(); ++round) {
    for (std::size_t at = 0; at < is_left.size(); ++at) {
      is_left[at] = std::ranges::any_of(progress.channels[at], [&](const ChannelStatus& channel) {
        const std::optional<ServerId> source = cluster.listening_on(channel.source_port);
        return source && is_left[*source];
      });
    }
  }
  return std::ranges::count(is_left, true) > 0;
}

}  // namespace

std::optional<ServerId> Cluster::listening_on(int port) const {
  const auto found = std::ranges::find(servers, port, &RealServer::port);
  return found == servers.end() ? std::nullopt : std::optional(static_cast<ServerId>(found - servers.begin()));
}

bool Cluster::settle() const {
  using namespace std::chrono_literals;
  constexpr std::int64_t spare_bytes = 60'000;
  Progress last = progress_of(*this);
  // Far more than copying every log to every server would write.
  const std::int64_t loop_bytes = spare_bytes + 10 * bytes_written(last);
  for (auto changed = std::chrono::steady_clock::now();;) {
    Progress now = progress_of(*this);
    if (bytes_written(now) > loop_bytes && has_ring(*this, now)) return false;
    if (now != last) {
      last = std::move(now);
      changed = std::chrono::steady_clock::now();
      continue;
    }
    const std::vector<ServerId> behind = laggards(*this, now);
    const auto still = std::chrono::steady_clock::now() - changed;
    if (behind.empty() || still > 1500ms) return true;
    if (still > 100ms && std::ranges::all_of(behind, [this](ServerId id) { return servers[id]->waiters() > 0; }))
      return true;
    pause(1ms);
  }
}

}  // namespace replsim::real
