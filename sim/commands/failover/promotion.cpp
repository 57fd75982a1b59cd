#include "sim/commands/failover/promotion.hpp"

#include "model/cluster/replication_scheduler.hpp"
#include "model/replication/receiver.hpp"
#include "sim/commands/failover/model_world.hpp"

namespace replsim {
namespace {

Condition stop_of(const World& world, ServerId follower) {
  const std::optional<UnappliedEvent>& stop = channel_of(world, follower).applier.stop;
  return stop ? stop->error : Condition{};
}

std::vector<Attachment> try_promotion(World world, ServerId candidate, std::span<const ServerId> followers,
                                      const std::set<ServerId>& staying) {
  std::vector<Attachment> attachments(world.server_count());
  world.follow_instead(candidate, std::nullopt);
  for (const ServerId follower : followers) {
    attachments[follower].has_stayed = staying.contains(follower);
    // Whether an older release can follow depends on accounts and events that status output does not show.
    attachments[follower].is_modelled =
        reads_whole_log(world.server(follower).instance.policy, world.server(candidate).instance.policy);
    if (!staying.contains(follower)) world.follow_instead(follower, candidate);
    try {
      ReplicationScheduler().catch_up(world, follower);
    } catch (const Refusal&) {
      attachments[follower].is_modelled = false;
    }
  }
  for (const ServerId follower : followers) {
    Attachment& own = attachments[follower];
    own.refusal = channel_of(world, follower).receiver.error;
    own.executed = executed_on(world, follower);
  }
  const GtidSet write = world.commit_opaque(candidate);
  for (const ServerId follower : followers) {
    Attachment& own = attachments[follower];
    if (!own.is_modelled || own.refusal.code != ErrorCode::none) continue;
    ReplicationScheduler().catch_up(world, follower);
    own.later_refusal = channel_of(world, follower).receiver.error;
    own.stop = stop_of(world, follower);
    own.gets_writes = executed_on(world, follower).contains(write);
  }
  return attachments;
}

}  // namespace

bool Attachment::fares_like(const Attachment& other) const {
  return refusal.code == other.refusal.code && later_refusal.code == other.later_refusal.code &&
         executed.contains(other.executed) && other.executed.contains(executed);
}

std::vector<Attachment> promote(const World& world, ServerId candidate, std::span<const ServerId> followers,
                                std::set<ServerId> staying) {
  while (true) {
    std::vector<Attachment> attachments = try_promotion(world, candidate, followers, staying);
    const auto is_cut_off = [&](ServerId id) { return attachments[id].has_stayed && !attachments[id].gets_writes; };
    // Moving the topmost may be enough for those below it.
    const auto moved = std::erase_if(
        staying, [&](ServerId id) { return is_cut_off(id) && !is_cut_off(channel_of(world, id).source); });
    if (moved == 0) return attachments;
  }
}

}  // namespace replsim
