#include "sim/commands/failover/position_runbook.hpp"

#include <algorithm>

#include "sim/commands/failover/admin_statements.hpp"
#include "sim/commands/failover/log_positions.hpp"
#include "sim/commands/failover/risky_settings.hpp"
#include "sim/commands/failover/runbook.hpp"

namespace replsim {
namespace {

class PositionPlanner {
 public:
  PositionPlanner(const Fleet& fleet, const FleetLogs& logs, ServerId candidate)
      : fleet_(fleet), logs_(logs), candidate_(candidate), chosen_(fleet[candidate]) {}

  Runbook plan() && {
    fence();
    const std::vector<ServerId> followers = moved_followers();
    for (const ServerId id : followers) stop_follower(id);
    promote();
    for (const ServerId id : followers) attach(id);
    step(candidate_, "enable writes, and point clients at this server.", {"SET GLOBAL read_only = OFF"});
    take_stock();
    runbook_.candidate = chosen_.name;
    runbook_.is_by_position = true;
    runbook_.reminders = reminders_for(chosen_, true);
    return std::move(runbook_);
  }

 private:
  void step(ServerId id, std::string purpose, std::vector<std::string> statements) {
    runbook_.steps.push_back({fleet_[id].name, std::move(purpose), std::move(statements)});
  }

  /// Those that follow another replica stay with it.
  std::vector<ServerId> moved_followers() const {
    std::vector<ServerId> followers = fleet_.followers_of(candidate_, false);
    std::erase_if(followers,
                  [this](ServerId id) { return fleet_[id].upstream != Fleet::old_source && !fleet_[id].is_orphan(); });
    return followers;
  }

  void fence() {
    for (const std::string& name : fleet_.absent_servers())
      runbook_.steps.push_back({name, "keep clients away from it, and make sure that it is read-only if it returns."});
    for (ServerId id = fleet_.is_source_alive() ? 0 : 1; id < fleet_.size(); ++id) {
      if (id != candidate_ && fleet_[id].is_read_only != true)
        step(id, "stop its writes.", {Wording(fleet_[id]).fence()});
    }
  }

  void stop_follower(ServerId id) {
    const Member& member = fleet_[id];
    if (!member.link) return;
    step(id,
         member.link->applied ? fmt::format("stop replicating, and check that its status still shows position {}. If "
                                            "it does not, collect everything again.",
                                            member.link->applied->to_string())
                              : "stop replicating.",
         {Wording(member).stop()});
  }

  void promote() {
    if (!chosen_.link) return;
    const Wording sql(chosen_);
    if (chosen_.link->read && !chosen_.link->is_drained() && chosen_.applier_error() == 0 && chosen_.delay() == 0) {
      step(candidate_, "apply its relay log. This wait has failed if it returns -1 or NULL.",
           {sql.start("SQL_THREAD"), sql.wait_for(*chosen_.link->read)});
    } else if (!chosen_.link->is_drained()) {
      runbook_.leaves.push_back(fmt::format("{} cannot apply the rest of its relay log, which is lost.", chosen_.name));
    }
    step(candidate_, "remove its replica configuration, so that it becomes the source.",
         {sql.stop(), sql.forget_source()});
  }

  void attach(ServerId id) {
    const Member& member = fleet_[id];
    const FollowerStart start = find_start(fleet_, logs_, id, candidate_);
    if (start.kind == FollowerStart::Kind::found) {
      const Wording sql(member);
      step(id,
           fmt::format("replicate from {}, from just after the last transaction that it has applied.", chosen_.name),
           {sql.point_at(chosen_, start.position), sql.start()});
      if (member.applier_error() != 0)
        runbook_.leaves.push_back(fmt::format("{}'s applier had stopped with error {}, and may stop again.",
                                              member.name, member.applier_error()));
      return;
    }
    const std::string why =
        start.kind == FollowerStart::Kind::ahead
            ? fmt::format("it has transactions that {} lacks. Promote it instead, or rebuild it", chosen_.name)
            : start.reason;
    step(id, fmt::format("leave it stopped: {}.", why), {});
    if (start.kind == FollowerStart::Kind::ahead)
      runbook_.leaves.push_back(fmt::format("{} does not replicate from {}: {}.", member.name, chosen_.name, why));
    if (start.kind == FollowerStart::Kind::unknown)
      runbook_.doubts.push_back(fmt::format("where {} must start is not known, since {}", member.name, why));
  }

  void take_stock() {
    for (ServerId id = 1; id < fleet_.size(); ++id) {
      const std::optional<SourceLink>& link = fleet_[id].link;
      if (const std::size_t own = logs_.of(id) != nullptr ? own_transactions_in(*logs_.of(id)).size() : 0; own > 0)
        runbook_.leaves.push_back(
            fmt::format("{} keeps the changes of {} of its own.", fleet_[id].name, count_of(own, "transaction")));
      if (link && link->read && chosen_.link && chosen_.link->read && fleet_[id].upstream == chosen_.upstream &&
          !link->is_drained() && chosen_.link->read->position().is_before(link->read->position()))
        runbook_.leaves.push_back(fmt::format("The relay log of {} goes to {}, past that of {}, and is discarded.",
                                              fleet_[id].name, link->read->to_string(), chosen_.name));
    }
    const ServerLog* source = logs_.of(Fleet::old_source);
    if (const auto next = source != nullptr && chosen_.link && chosen_.link->read
                              ? source->first_from(*chosen_.link->read)
                              : std::nullopt;
        next && *next < source->size())
      runbook_.leaves.push_back(fmt::format("{} lacks {} of {}, from {} on.", chosen_.name,
                                            count_of(source->size() - *next, "transaction"), fleet_.source().name,
                                            source->start_of(*next).to_string()));
    for (const std::vector<FailoverHazard>& hazards : {candidate_hazards(fleet_, candidate_), common_hazards(fleet_)}) {
      for (const FailoverHazard& hazard : hazards) {
        if (hazard.is_fault) runbook_.leaves.push_back(hazard.text);
      }
    }
  }

  const Fleet& fleet_;
  const FleetLogs& logs_;
  ServerId candidate_;
  const Member& chosen_;
  Runbook runbook_;
};

}  // namespace

Runbook plan_by_position(const Fleet& fleet, const FleetLogs& logs, ServerId candidate) {
  if (fleet[candidate].log_bin == false)
    throw Refusal(fmt::format("{} has log_bin off, so it cannot be promoted", fleet[candidate].name));
  if (fleet[candidate].upstream != Fleet::old_source)
    not_modelled("a runbook without GTIDs that promotes the replica of a replica");
  if (std::any_of(fleet.members.begin() + 1, fleet.members.end(), [](const Member& member) { return !member.release; }))
    throw Refusal("a runbook needs the version of each replica", {}, "replsim failover --collect prints the queries");
  return PositionPlanner(fleet, logs, candidate).plan();
}

}  // namespace replsim
