#include "sim/failover/hazards.hpp"
#include "sim/failover/rehearsal.hpp"

namespace replsim {
namespace {

std::string note_on_source(const Fleet& fleet) {
  const std::string& name = fleet.source().name;
  if (fleet.is_source_alive() && !fleet.has_gtids()) return name + " answered, but is taken as gone.";
  if (fleet.is_source_alive())
    return name +
           " answered, but is rehearsed as gone. While it is alive, --promote with --planned lets the candidate catch "
           "up first.";
  if (fleet.has_source_status) return name + " is not running.";
  return name + " has no status here, so it is taken as dead. It may have committed more than any replica received.";
}

}  // namespace

Rehearsal outline(const Fleet& fleet) {
  Rehearsal rehearsal{.source = fleet.source().name,
                      .is_source_alive = fleet.is_source_alive(),
                      .hazards = common_hazards(fleet),
                      .notes = fleet.notes};
  std::map<std::string, std::string_view> stand_ins;
  for (const Member& member : fleet.members) {
    const bool is_named = member.release && !member.is_release_guessed;
    rehearsal.servers.push_back(
        {member.name, member.link ? fleet[member.upstream].name : "", is_named ? member.release->series() : ""});
    if (is_named && !member.release->is_modelled() && member.release->has_gtids())
      stand_ins[member.release->series()] = member.release->policy().profile();
  }
  for (const auto& [series, profile] : stand_ins)
    rehearsal.notes.push_back(fmt::format("{} is not modelled; the rules of {} stand in for it.", series, profile));
  if (fleet.may_source_be_alive())
    rehearsal.warning = fmt::format(
        "A replica was still connected to {}, which may be alive. Fence it first, or two servers will take writes.",
        rehearsal.source);
  for (const SilentServer& silent : fleet.silent)
    rehearsal.unknowns.push_back(
        {silent.name, "everything, as it gave no status. If it is the dead source, leave its file out",
         fmt::format("the output of replsim failover --collect {}", fleet.is_mariadb() ? "mariadb" : "mysql")});
  rehearsal.notes.push_back(note_on_source(fleet));
  rehearsal.notes.emplace_back(
      "Status does not show rows: servers with the same GTIDs or positions can still hold other data.");
  return rehearsal;
}

}  // namespace replsim
