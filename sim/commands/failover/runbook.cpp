#include "sim/commands/failover/runbook.hpp"

#include "sim/commands/failover/fencing.hpp"
#include "sim/commands/failover/missing_input.hpp"
#include "sim/commands/failover/model_world.hpp"
#include "sim/commands/failover/repairs.hpp"
#include "sim/commands/failover/risky_settings.hpp"

namespace replsim {
namespace {

/// With the old source for its candidate, it only re-points orphans.
class Planner {
 public:
  Planner(const Fleet& fleet, const TransactionOrigins& origins, ServerId candidate, bool is_planned)
      : fleet_(fleet),
        origins_(origins),
        candidate_(candidate),
        is_planned_(is_planned),
        dry_run_(fleet, world_of(fleet, origins.histories(), is_source_kept())),
        others_(fleet.followers_of(candidate, is_planned)),
        repairs_(fleet, origins, others_) {}

  Runbook plan_promotion() && {
    fence_others(dry_run_, fleet_, candidate_, is_planned_);
    stop_replicas();
    repairs_.catch_up(dry_run_, candidate_, origins_.inherited());
    restore_own_gtids();
    dry_run_.begin_step(candidate_, "remove its replica configuration, so that it becomes the source.");
    if (fleet_[candidate_].link) dry_run_.run(Wording(fleet_[candidate_]).forget_source());
    attach_followers();
    // A MariaDB source that has not logged a follower's position starts it after its latest write.
    const bool must_be_attached = fleet_.is_mariadb() && fleet_[candidate_].logs_updates != true;
    dry_run_.begin_step(candidate_,
                        fmt::format("enable writes{}, and point clients at this server.",
                                    must_be_attached ? " only once every replica shows Slave_IO_Running: Yes" : ""));
    dry_run_.open_writes();
    return finish();
  }

  Runbook plan_repointing() && {
    for (const std::string& relay : fleet_.lost_relays())
      dry_run_.fence_by_hand(relay, "keep clients away from it, and make sure that it is read-only if it returns.");
    fence_replicas(dry_run_, fleet_, candidate_);
    stop_replicas();
    attach_followers();
    if (fleet_.source().is_read_only == true)
      dry_run_.leave(name(candidate_) +
                     " is read-only, so no server takes writes. If it is to stay the primary, set its read_only OFF.");
    return finish();
  }

 private:
  bool is_promotion() const { return candidate_ != Fleet::old_source; }
  bool is_source_kept() const { return is_planned_ || !is_promotion(); }
  /// Whether its link is left as it is, unless that turns out to cut it off.
  bool stays(ServerId id) const { return is_promotion() ? fleet_.can_stay(id, candidate_) : !fleet_[id].is_orphan(); }

  Runbook finish() {
    await_followers();
    take_stock();
    using enum Runbook::Kind;
    Runbook runbook{.candidate = name(candidate_),
                    .kind = !is_promotion() ? repointing
                            : is_planned_   ? switchover
                                            : failover,
                    .steps = dry_run_.steps(),
                    .leaves = dry_run_.leaves(),
                    .reminders = reminders_for(fleet_[candidate_], is_promotion())};
    for (const ServerId id : dry_run_.logs_read()) {
      if (const std::optional<Unknown> start = gaps_of(fleet_, id).log_start) runbook.unknowns.push_back(*start);
    }
    return runbook;
  }

  const std::string& name(ServerId id) const { return fleet_[id].name; }
  std::string phrase(const GtidSet& set, std::string_view adjective = {}) const {
    return origins_.describe(set).phrase(adjective);
  }

  /// Only while its receiver runs does a change of delay keep the relay log, and on MariaDB not even then.
  bool can_end_delay(const Member& member) const {
    return member.delay() > 0 && !member.is_mariadb() && member.applier_error() == 0 &&
           member.link.value().receiver != SourceLink::Receiver::stopped;
  }

  /// Nobody waits for a follower to apply what the candidate can send it again. It is taken to apply none of that.
  void hold_needless() {
    if (gaps_of(fleet_, candidate_).log_start) return;
    FailoverDryRun trial = dry_run_;
    start_appliers(trial);
    const GtidSet offered = trial.executed(candidate_).without(trial.purged(candidate_));
    std::set<ServerId> feeders{Fleet::old_source};
    for (ServerId id = candidate_; id != Fleet::old_source; id = fleet_[id].upstream) feeders.insert(id);
    for (const ServerId id : others_) {
      if (feeders.contains(id) || stays(id) || !offered.contains(trial.executed(id).without(dry_run_.executed(id))))
        continue;
      hold_threads(dry_run_.world(), id, true);
    }
  }

  void start_appliers(FailoverDryRun& dry_run) const {
    run_replication(dry_run.world());
    for (ServerId id = 1; id < fleet_.size(); ++id) {
      const Member& member = fleet_[id];
      const Wording sql(member);
      const bool ends_delay = id == candidate_ && can_end_delay(member) && !origins_.of(id).pending.empty();
      if (stays(id) || (!ends_delay && !needs_start(member, origins_.of(id)))) continue;
      FailoverDryRun trial = dry_run;
      trial.begin_step(id, ends_delay ? "end its delay, and keep its relay log." : "start its applier.");
      if (ends_delay) {
        trial.run(sql.stop("SQL_THREAD"));
        trial.run(sql.set_delay(0));
      }
      trial.run(sql.start("SQL_THREAD"));
      if (trial.executed(id).intersects(origins_.of(id).pending)) dry_run = std::move(trial);
    }
  }

  /// From the bottom up, so that no replica's source stops first.
  void stop_replicas() {
    hold_needless();
    start_appliers(dry_run_);
    for (ServerId id = fleet_.size(); id-- > (is_planned_ ? 0 : 1);) {
      if (!fleet_[id].link || stays(id)) continue;
      GtidSet wanted = dry_run_.executed(id).without(origins_.of(id).executed);
      if (is_planned_ && id == candidate_) wanted.add(origins_.made_by(dry_run_.executed(id), Fleet::old_source));
      dry_run_.begin_step(id, wanted.empty() ? "stop replicating." : "apply its relay log, and stop replicating.");
      if (!wanted.empty()) dry_run_.wait_for(wanted);
      dry_run_.run(Wording(fleet_[id]).stop());
    }
    release_threads(dry_run_.world());
    save_relay_logs();
  }

  void save_relay_logs() {
    GtidSet applied;
    for (ServerId id = is_source_kept() ? 0 : 1; id < fleet_.size(); ++id) applied.add(dry_run_.executed(id));
    for (ServerId id = 1; id < fleet_.size(); ++id) {
      if (const GtidSet only = origins_.of(id).pending.without(applied); !only.empty() && !stays(id))
        dry_run_.begin_step(
            id, fmt::format(
                    "copy its relay log files, which a later step discards. They have {} that no replica has applied.",
                    phrase(only)));
    }
  }

  void restore_own_gtids() {
    GtidSet forgotten;
    for (const ServerId id : others_) forgotten.add(origins_.made_by(dry_run_.executed(id), candidate_));
    repairs_.inject(dry_run_, candidate_, forgotten.without(dry_run_.executed(candidate_)),
                    "they have its UUID, and it would use them again");
  }

  bool has_twin(ServerId id) const {
    const auto is_twin = [&](ServerId other) {
      return !fleet_[id].uuid.empty() && fleet_[other].uuid == fleet_[id].uuid;
    };
    return is_twin(candidate_) || std::ranges::any_of(attached_, is_twin);
  }

  /// Those that need a repair come after those that can help them, and a chain is looked at from its top.
  void attach_followers() {
    std::vector<ServerId> refused;
    std::ranges::copy_if(others_, std::back_inserter(refused),
                         [this](ServerId id) { return !stays(id) && !try_attach(dry_run_, id); });
    for (const ServerId id : refused) repair(id);
    for (const ServerId id : others_) {
      if (stays(id)) keep_or_move(id);
    }
  }

  void keep_or_move(ServerId id) {
    const Member& member = fleet_[id];
    if (!is_promotion() && !member.is_replicating())
      return dry_run_.leave(name(id) + " is not replicating, and no step changes that.");
    if (!is_promotion() && !is_below_orphan(id)) return;
    if (dry_run_.keeps_up(id, candidate_)) {
      const GtidSet sent = dry_run_.executed(id).without(origins_.of(id).executed);
      return count_as_attached(dry_run_, id, sent);
    }
    dry_run_.begin_step(id, fmt::format("stop replicating, since {} would not pass on {}'s writes.",
                                        name(member.upstream), name(candidate_)));
    dry_run_.run(Wording(member).stop());
    if (!try_attach(dry_run_, id)) repair(id);
  }

  bool is_below_orphan(ServerId id) const {
    while (id != Fleet::old_source && !fleet_[id].is_orphan()) id = fleet_[id].upstream;
    return id != Fleet::old_source;
  }

  bool try_attach(FailoverDryRun trial, ServerId id) {
    const GtidSet before = trial.executed(id);
    const Member& member = fleet_[id];
    trial.begin_step(id,
                     fmt::format("replicate from {}.{}", name(candidate_),
                                 member.link ? "" : " Add the password and TLS options that the other replicas use."));
    if (has_twin(id) || !repairs_.point(trial, id, candidate_, member.delay()) || !trial.keeps_up(id, candidate_))
      return false;
    const GtidSet missed = trial.executed(candidate_).without(trial.executed(id));
    if (!origins_.errant().contains(missed)) return false;
    if (!missed.empty()) trial.leave(fmt::format("{} is never sent {}.", name(id), phrase(missed, "errant")));
    count_as_attached(trial, id, trial.executed(id).without(before));
    dry_run_ = std::move(trial);
    return true;
  }

  void count_as_attached(FailoverDryRun& trial, ServerId id, const GtidSet& sent) {
    const Member& member = fleet_[id];
    if (const GtidSet errant = origins_.errant().within(sent).within(origins_.of(candidate_).executed); !errant.empty())
      trial.leave(fmt::format("{} gets {} from {}, which may conflict with its rows.", name(id),
                              phrase(errant, "errant"), name(candidate_)));
    if (member.applier_error() != 0) {
      trial.leave(
          fmt::format("{}'s applier had stopped with error {}, and may stop again.", name(id), member.applier_error()));
    } else if (member.delay() == 0 && !sent.empty()) {
      awaited_.emplace_back(id, sent);
    }
    attached_.push_back(id);
  }

  void change_id(FailoverDryRun& dry_run, ServerId id) {
    const auto is_taken = [this](const Member& member) { return member.server_id == last_free_id_; };
    do ++last_free_id_;
    while (std::ranges::any_of(fleet_.members, is_taken));
    dry_run.begin_step(
        id, fmt::format(
                "stop sharing {}'s server_id. Check that no other server has the new one, and put it in my.cnf too.",
                name(candidate_)));
    dry_run.run(fmt::format("SET GLOBAL server_id = {}", last_free_id_));
  }

  void repair(ServerId id) {
    FailoverDryRun trial = dry_run_;
    if (fleet_[id].server_id && fleet_[id].server_id == fleet_[candidate_].server_id) change_id(trial, id);
    const GtidSet unsent = trial.purged(candidate_);
    repairs_.catch_up(trial, id, unsent.without(origins_.errant()));
    repairs_.inject(trial, id, origins_.errant().within(unsent).without(trial.executed(id)),
                    name(candidate_) + " has them, and cannot send them");
    if (try_attach(std::move(trial), id)) return;
    const std::string cure =
        has_twin(id) ? "it shares a server_uuid. Stop it, delete auto.cnf, start it, and make a new runbook"
        : fleet_[id].release.value().is_older_than(fleet_[candidate_].release.value())
            ? "its release is too old. Upgrade it"
            : fmt::format("no repair lets it replicate. Rebuild it from a backup of {}", name(candidate_));
    dry_run_.begin_step(id, fmt::format("leave it stopped: {}.", cure));
    dry_run_.leave(fmt::format("{} does not replicate from {}: {}.", name(id), name(candidate_), cure));
  }

  /// Last, so that a follower that is far behind does not keep clients waiting.
  void await_followers() {
    for (const auto& [id, sent] : awaited_) {
      dry_run_.begin_step(id, "check that it catches up.");
      dry_run_.wait_for(sent);
    }
  }

  void take_stock() {
    const GtidSet own = dry_run_.executed(candidate_);
    if (const GtidSet lost = origins_.inherited().without(own); !lost.empty())
      dry_run_.leave(fmt::format("{} lacks {}.", name(candidate_), phrase(lost)));
    if (const GtidSet errant = origins_.errant().within(origins_.of(candidate_).executed); !errant.empty())
      dry_run_.leave(fmt::format("{} keeps the changes of its {}.", name(candidate_), phrase(errant, "errant")));
    for (const ServerId id : attached_) {
      if (const GtidSet ahead = dry_run_.executed(id).without(own); !ahead.empty())
        dry_run_.leave(
            fmt::format("{} has {} that {} lacks, so its data differs.", name(id), phrase(ahead), name(candidate_)));
    }
    for (const FailoverHazard& hazard : candidate_hazards(fleet_, candidate_)) {
      if (hazard.is_fault && is_promotion())
        dry_run_.leave(fmt::format("a hazard of promoting {}. {}", name(candidate_), hazard.text));
    }
    for (const FailoverHazard& hazard : common_hazards(fleet_)) {
      if (hazard.is_fault) dry_run_.leave(hazard.text);
    }
  }

  const Fleet& fleet_;
  const TransactionOrigins& origins_;
  ServerId candidate_;
  bool is_planned_;
  FailoverDryRun dry_run_;
  std::vector<ServerId> others_;
  Repairs repairs_;
  std::vector<ServerId> attached_;
  std::vector<std::pair<ServerId, GtidSet>> awaited_;
  std::uint32_t last_free_id_ = 1000;
};

}  // namespace

std::vector<std::string> reminders_for(const Member& primary, bool is_promoted) {
  std::vector<std::string> reminders;
  if (is_promoted)
    reminders.push_back(fmt::format(
        "Scheduled events are disabled on a replica. On {}, find them with SELECT EVENT_SCHEMA, EVENT_NAME FROM "
        "information_schema.EVENTS WHERE STATUS LIKE '%SIDE_DISABLED', enable each with ALTER EVENT, and check "
        "event_scheduler. Keep the old primary's events from running when it returns.",
        primary.name));
  else
    reminders.push_back(
        fmt::format("Scheduled events go on running on {}. Leave them disabled on the replicas.", primary.name));
  reminders.push_back(
      fmt::format("Semi-synchronous settings do not follow a change of source. Check SHOW GLOBAL VARIABLES LIKE "
                  "'rpl_semi_sync%' on "
                  "{} and its replicas: without acknowledgements, its commits wait until the timeout.",
                  primary.name));
  return reminders;
}

Runbook plan_runbook(const Fleet& fleet, const TransactionOrigins& origins, ServerId candidate, bool is_planned) {
  if (is_planned && !(fleet.is_source_alive() && !origins.of(Fleet::old_source).executed.empty()))
    throw Refusal(fmt::format("--planned needs the status of a running source, with its GTIDs, and {} has given none",
                              fleet.source().name));
  if (fleet[candidate].log_bin == false)
    throw Refusal(fmt::format("{} has log_bin off, so it cannot be promoted", fleet[candidate].name));
  return Planner(fleet, origins, candidate, is_planned).plan_promotion();
}

Runbook plan_repointing(const Fleet& fleet, const TransactionOrigins& origins) {
  return Planner(fleet, origins, Fleet::old_source, false).plan_repointing();
}

}  // namespace replsim
