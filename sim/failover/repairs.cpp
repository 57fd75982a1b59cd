#include "sim/failover/repairs.hpp"

namespace replsim {

bool Repairs::point(Drill& drill, ServerId id, ServerId source, std::int64_t delay) const {
  const Member& member = fleet_[id];
  const Wording sql(member);
  if (!drill.executed(id).contains(drill.executed(source))) drill.rely_on(source);
  if (member.is_mariadb() && id == Fleet::old_source)
    drill.run("SET GLOBAL gtid_slave_pos = @@GLOBAL.gtid_current_pos");
  if (member.link && std::ranges::count(member.link->ignored_ids, fleet_[source].server_id) > 0)
    drill.run(sql.ignore_no_ids());
  const auto linked = std::ranges::find_if(fleet_.members, [](const Member& one) { return one.link.has_value(); });
  drill.run(sql.point_at(fleet_[source], member.delay() > 0 ? std::optional(delay) : std::nullopt,
                         linked == fleet_.members.end() ? "" : linked->link.value().user));
  try {
    drill.run(sql.start());
  } catch (const Refusal&) {
    return false;
  }
  return true;
}

/// Those with the most to give come first, and of those, the ones that bring least that is errant.
std::vector<ServerId> Repairs::helpers(const Drill& drill, ServerId id, const GtidSet& lacking) const {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, ServerId>> ranked;
  for (const ServerId other : helpers_) {
    if (other == id || !lacking.intersects(drill.executed(other)) ||
        (other != Fleet::old_source && !fleet_[other].filters().empty()))
      continue;
    ranked.emplace_back(lacking.without(drill.executed(other)).count(),
                        history_.errant().within(drill.executed(other)).without(drill.executed(id)).count(), other);
  }
  std::ranges::sort(ranked);
  std::vector<ServerId> ids;
  ids.reserve(ranked.size());
  for (const auto& entry : ranked) ids.push_back(std::get<2>(entry));
  return ids;
}

bool Repairs::catch_up_from(Drill& drill, ServerId id, ServerId helper, const GtidSet& lacking) const {
  Drill trial = drill;
  trial.begin_step(
      id, fmt::format("catch up from {}{}.", fleet_[helper].name, fleet_[id].delay() > 0 ? ", without its delay" : ""));
  if (!point(trial, id, helper, 0) || !lacking.intersects(trial.executed(id)) ||
      !trial.executed(id).contains(trial.executed(helper)))
    return false;
  trial.wait_for(trial.executed(id).without(drill.executed(id)));
  trial.run(Wording(fleet_[id]).stop());
  if (const GtidSet errant = history_.errant().within(trial.executed(id)).without(drill.executed(id)); !errant.empty())
    trial.leave(fmt::format("{} gets {} from {} as it catches up.", fleet_[id].name,
                            history_.describe(errant).phrase("errant"), fleet_[helper].name));
  drill = std::move(trial);
  return true;
}

void Repairs::catch_up(Drill& drill, ServerId id, const GtidSet& wanted) const {
  for (bool has_gained = fleet_[id].applier_error() == 0; has_gained;) {
    const GtidSet lacking = wanted.without(drill.executed(id));
    has_gained = std::ranges::any_of(helpers(drill, id, lacking),
                                     [&](ServerId helper) { return catch_up_from(drill, id, helper, lacking); });
  }
}

void Repairs::inject(Drill& drill, ServerId id, const GtidSet& set, const std::string& why) const {
  if (set.empty() || fleet_.is_mariadb()) return;
  const Wording sql(fleet_[id]);
  drill.begin_step(id, fmt::format("count {} as executed, since {}.", history_.describe(set).phrase("errant"), why));
  for (const std::string& statement : sql.inject(set, drill.executed(id))) drill.run(statement);
  drill.leave(fmt::format("{} has the GTIDs of {}, but not their changes{}.", fleet_[id].name,
                          history_.describe(set).phrase("errant"),
                          sql.injection_resets(set) ? ", and its binary log is emptied" : ""));
}

}  // namespace replsim
