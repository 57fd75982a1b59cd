#include "sim/commands/failover/fencing.hpp"

namespace replsim {
namespace {

std::string stop_writes(const Member& member) {
  return member.release.value().has_super_read_only()
             ? "stop writes"
             : "stop writes, and disconnect clients whose privileges get past read_only";
}

void fence_live_source(FailoverDryRun& dry_run, const Member& source, bool is_planned) {
  if (!is_planned) {
    dry_run.begin_step(
        Fleet::old_source,
        stop_writes(source) +
            ". It was ALIVE when the status was taken, and these steps leave it behind: --planned makes a switchover "
            "instead. If it no longer answers, make sure that it is down or cut off from clients, and stays that way.");
    return dry_run.run(Wording(source).fence());
  }
  const std::string shown = source.is_mariadb()
                                ? dry_run.world().server(Fleet::old_source).binlog.domains.latest().to_string()
                                : dry_run.executed(Fleet::old_source).to_string();
  dry_run.begin_step(Fleet::old_source,
                     fmt::format("{}. The SELECT must return '{}'. If it returns more, keep writes stopped, collect "
                                 "every server's status again and generate a new runbook.",
                                 stop_writes(source), shown));
  dry_run.run(Wording(source).fence());
  dry_run.run(source.is_mariadb() ? "SELECT @@GLOBAL.gtid_binlog_pos" : "SELECT @@GLOBAL.gtid_executed");
}

}  // namespace

void fence_others(FailoverDryRun& dry_run, const Fleet& fleet, ServerId candidate, bool is_planned) {
  if (fleet.is_source_alive()) fence_live_source(dry_run, fleet.source(), is_planned);
  for (const std::string& name : fleet.absent_servers()) {
    const bool was_alive = name == fleet.source().name && fleet.may_source_be_alive();
    dry_run.fence_by_hand(name, fmt::format("make sure that it is down or cut off from clients, and stays that way.{}",
                                            was_alive ? " It was ALIVE when the status was taken." : ""));
  }
  fence_replicas(dry_run, fleet, candidate);
}

void fence_replicas(FailoverDryRun& dry_run, const Fleet& fleet, ServerId primary) {
  for (ServerId id = 1; id < fleet.size(); ++id) {
    if (id == primary || fleet[id].is_read_only == true) continue;
    dry_run.begin_step(id, fmt::format("{}. Its read_only is {}.", stop_writes(fleet[id]),
                                       fleet[id].is_read_only ? "OFF" : "not in the status output"));
    dry_run.run(Wording(fleet[id]).fence());
  }
}

}  // namespace replsim
