#include "sim/commands/failover/repairs.hpp"

namespace replsim {

bool Repairs::point(FailoverDryRun& dry_run, ServerId id, ServerId source, std::int64_t delay) const {
  const Member& member = fleet_[id];
  const Wording sql(member);
  if (!dry_run.executed(id).contains(dry_run.executed(source))) dry_run.rely_on(source);
  if (member.is_mariadb() && id == Fleet::old_source)
    dry_run.run("SET GLOBAL gtid_slave_pos = @@GLOBAL.gtid_current_pos");
  if (member.link && std::ranges::count(member.link->ignored_ids, fleet_[source].server_id) > 0)
    dry_run.run(sql.ignore_no_ids());
  const auto linked = std::ranges::find_if(fleet_.members, [](const Member& one) { return one.link.has_value(); });
  dry_run.run(sql.point_at(fleet_[source], member.delay() > 0 ? std::optional(delay) : std::nullopt,
                           linked == fleet_.members.end() ? "" : linked->link.value().user));
  try {
    dry_run.run(sql.start());
  } catch (const Refusal&) {
    return false;
  }
  return true;
}

/// Those with the most to give come first, and of those, the ones that bring least that is errant.
std::vector<ServerId> Repairs::helpers(const FailoverDryRun& dry_run, ServerId id, const GtidSet& lacking) const {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, ServerId>> ranked;
  for (const ServerId other : helpers_) {
    if (other == id || !lacking.intersects(dry_run.executed(other)) ||
        (other != Fleet::old_source && !fleet_[other].filters().empty()))
      continue;
    ranked.emplace_back(lacking.without(dry_run.executed(other)).count(),
                        origins_.errant().within(dry_run.executed(other)).without(dry_run.executed(id)).count(), other);
  }
  std::ranges::sort(ranked);
  std::vector<ServerId> ids;
  ids.reserve(ranked.size());
  for (const auto& entry : ranked) ids.push_back(std::get<2>(entry));
  return ids;
}

bool Repairs::catch_up_from(FailoverDryRun& dry_run, ServerId id, ServerId helper, const GtidSet& lacking) const {
  FailoverDryRun trial = dry_run;
  trial.begin_step(
      id, fmt::format("catch up from {}{}.", fleet_[helper].name, fleet_[id].delay() > 0 ? ", without its delay" : ""));
  // MariaDB never sends the errant transactions that lie before the position that is asked for.
  if (!point(trial, id, helper, 0) || !lacking.intersects(trial.executed(id)) ||
      !trial.executed(id).contains(trial.executed(helper).without(origins_.errant())))
    return false;
  trial.wait_for(trial.executed(id).without(dry_run.executed(id)));
  trial.run(Wording(fleet_[id]).stop());
  if (const GtidSet errant = origins_.errant().within(trial.executed(id)).without(dry_run.executed(id));
      !errant.empty())
    trial.leave(fmt::format("{} gets {} from {} as it catches up, which may conflict with its rows and stop it.{}",
                            fleet_[id].name, origins_.describe(errant).phrase("errant"), fleet_[helper].name,
                            fleet_.is_mariadb() ? ""
                                                : " If their changes have been undone, first commit an empty "
                                                  "transaction for each of those GTIDs on the receiving server."));
  dry_run = std::move(trial);
  return true;
}

void Repairs::catch_up(FailoverDryRun& dry_run, ServerId id, const GtidSet& wanted) const {
  for (bool has_gained = fleet_[id].applier_error() == 0; has_gained;) {
    const GtidSet lacking = wanted.without(dry_run.executed(id));
    has_gained = std::ranges::any_of(helpers(dry_run, id, lacking),
                                     [&](ServerId helper) { return catch_up_from(dry_run, id, helper, lacking); });
  }
}

void Repairs::inject(FailoverDryRun& dry_run, ServerId id, const GtidSet& set, const std::string& why) const {
  if (set.empty() || fleet_.is_mariadb()) return;
  const Wording sql(fleet_[id]);
  dry_run.begin_step(id, fmt::format("mark {} as executed, because {}.", origins_.describe(set).phrase("errant"), why));
  for (const std::string& statement : sql.inject(set, dry_run.executed(id))) dry_run.run(statement);
  dry_run.leave(fmt::format("{} has the GTIDs of {}, but not their changes{}.", fleet_[id].name,
                            origins_.describe(set).phrase("errant"),
                            sql.injection_resets(set) ? ", and its binary log is emptied" : ""));
}

}  // namespace replsim
