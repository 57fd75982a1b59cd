#include "model/cluster/loop_detection.hpp"

namespace replsim {
namespace {

/// Enough for a doubling to overflow a BIGINT, and in a small ring for a count to overflow a TINYINT.
constexpr std::size_t least_laps = 70;
constexpr std::size_t least_hops = 600;
/// For an event that multiplies rows or copies of itself.
constexpr std::uint64_t most_changes = 200'000;
constexpr std::size_t most_actions = 200'000;

/// The servers of its last lap, if the group has been to its own server before.
std::vector<ServerId> last_lap(const World& world, GroupRef latest) {
  std::vector<ServerId> lap{latest.server};
  for (const Group* group = &world.group(latest); group->trail.hops > 0 && lap.size() <= world.server_count();
       group = &world.group(*group->trail.from)) {
    if (group->trail.from->server == latest.server) return {lap.rbegin(), lap.rend()};
    lap.push_back(group->trail.from->server);
  }
  return {};
}

}  // namespace

std::optional<Loop> LoopWatch::after_pass(std::size_t actions, bool is_known) {
  std::optional<Loop> loop = returning_group();
  const std::uint64_t changes = changes_made();
  const bool has_changed = std::exchange(last_changes_, changes) != changes;
  if (!loop) return std::nullopt;
  if (laps_++ == 0) first_changes_ = changes;
  actions_ += actions;
  quiet_laps_ = has_changed ? 0 : quiet_laps_ + 1;
  loop->laps = laps_;
  loop->changes_data = quiet_laps_ == 0;
  const std::size_t hops = world_.group(loop->group).trail.hops;
  if (quiet_laps_ <= 1) quiet_from_ = hops;
  const bool is_proven = hops >= quiet_from_ + loop->cycle.size();
  const bool is_watched = laps_ >= (is_known ? 3 : std::max(least_laps, least_hops / loop->cycle.size()));
  return is_proven || is_watched || changes - first_changes_ > most_changes || actions_ > most_actions ? loop
                                                                                                       : std::nullopt;
}

std::uint64_t LoopWatch::changes_made() const {
  std::uint64_t total = 0;
  for (ServerId id = 0; id < world_.server_count(); ++id) total += world_.server(id).instance.store.changes_made();
  return total;
}

std::optional<Loop> LoopWatch::returning_group() {
  std::optional<Loop> loop;
  for (ServerId id = 0; id < world_.server_count(); ++id) {
    const std::size_t size = world_.server(id).binlog.groups.size();
    if (std::exchange(sizes_[id], size) == size || loop) continue;
    const GroupRef latest{id, static_cast<std::uint32_t>(size - 1)};
    if (std::vector<ServerId> cycle = last_lap(world_, latest); !cycle.empty()) loop = Loop{latest, std::move(cycle)};
  }
  return loop;
}

}  // namespace replsim
