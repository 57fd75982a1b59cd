#include "sim/commands/failover/candidate_ranking.hpp"
#include "sim/commands/failover/diagnosis.hpp"
#include "sim/commands/failover/risky_settings.hpp"

namespace replsim {
namespace {

std::string note_on_source(const Fleet& fleet) {
  const std::string& name = fleet.source().name;
  if (fleet.is_source_alive() && !fleet.has_gtids())
    return name + " answered, but the ranking assumes that it is gone.";
  if (fleet.is_source_alive())
    return name +
           " answered, but the ranking assumes that it is gone. While it is alive, --promote with --planned lets the "
           "candidate catch up first.";
  if (fleet.has_source_status) return name + " is not running.";
  return name +
         " has no status in the input, so it is assumed to be dead. It may have committed transactions that no replica "
         "received.";
}

}  // namespace

Rehearsal outline(const Fleet& fleet) {
  Rehearsal rehearsal{.diagnosis = diagnose(fleet),
                      .unread = fleet.unread,
                      .source = fleet.source().name,
                      .is_source_alive = fleet.is_source_alive(),
                      .hazards = common_hazards(fleet),
                      .notes = fleet.notes};
  std::map<std::string, std::string_view> stand_ins;
  for (const Member& member : fleet.members) {
    const bool is_named = member.release && !member.is_release_guessed;
    const std::string& source = member.is_orphan() ? member.lost_relay : fleet[member.upstream].name;
    rehearsal.servers.push_back({member.name, member.link ? source : "", is_named ? member.release->series() : ""});
    if (is_named && !member.release->is_modelled() && member.release->has_gtids())
      stand_ins[member.release->series()] = member.release->policy().profile();
  }
  for (const std::string& relay : fleet.lost_relays())
    rehearsal.servers.push_back({.name = relay, .is_dead_relay = true});
  if (const std::vector<std::string>& writable = rehearsal.diagnosis.writable_replicas; !writable.empty())
    rehearsal.notes.push_back(
        fmt::format("read_only is OFF on {}, so clients can write to a replica.", list_names(writable)));
  for (const auto& [series, profile] : stand_ins)
    rehearsal.notes.push_back(fmt::format("{} is not modelled; the rules of {} are used instead.", series, profile));
  if (fleet.may_source_be_alive())
    rehearsal.warning = fmt::format(
        "A replica was still connected to {}, which may be alive. Fence it first, or two servers will take writes.",
        rehearsal.source);
  for (const SilentServer& silent : fleet.silent)
    rehearsal.unknowns.push_back(
        {silent.name, "any status at all. If that server is gone for good, remove its file from the input",
         fmt::format("the SQL that replsim failover --collect {} prints", fleet.is_mariadb() ? "mariadb" : "mysql")});
  if (fleet.size() > 1) rehearsal.notes.push_back(note_on_source(fleet));
  rehearsal.notes.emplace_back(
      "Status output says nothing about rows. Servers with the same GTIDs or positions can still hold different data.");
  return rehearsal;
}

}  // namespace replsim
