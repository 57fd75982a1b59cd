#include "sim/commands/failover/command.hpp"

#include "model/base/text.hpp"
#include "reports/dot.hpp"
#include "sim/commands/failover/candidate_ranking.hpp"
#include "sim/commands/failover/input/inputs.hpp"
#include "sim/commands/failover/missing_input.hpp"
#include "sim/commands/failover/position_runbook.hpp"
#include "sim/commands/failover/runbook.hpp"
#include "sim/commands/failover/sampling_skew.hpp"
#include "sim/commands/failover/topology_discovery.hpp"
#include "sim/io/output.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim {
namespace {

Rehearsal rehearsal_by_position(const Fleet& fleet, const FleetLogs& logs, const FailoverOptions& options) {
  Rehearsal rehearsal = rank_by_position(fleet, logs);
  if (options.promote.empty()) return rehearsal;
  if (logs.empty())
    not_modelled("a runbook for replicas that do not all show GTIDs of one kind", {},
                 "status output cannot tell where a replica must start in another server's binary log; give the logs "
                 "with --logs");
  if (options.is_planned)
    not_modelled("a planned switchover without GTIDs", {},
                 "make the source read-only, let the replicas catch up, and leave --planned out");
  std::vector<std::string>& doubts =
      rehearsal.runbook.emplace(plan_by_position(fleet, logs, fleet.replica_named(options.promote))).doubts;
  doubts.insert(doubts.begin(), rehearsal.diagnosis.doubts.begin(), rehearsal.diagnosis.doubts.end());
  return rehearsal;
}

std::vector<ServerFiles> server_files_in(const FailoverOptions& options) {
  std::vector<ServerFiles> servers;
  for (const std::string& path : options.files) {
    if (std::filesystem::is_directory(path)) add_server_folders(servers, path);
  }
  for (const std::string& logs : options.logs) add_server_files(servers, logs);
  return servers;
}

Rehearsal rehearsal_of(const Fleet& fleet, const FleetLogs& logs, const FailoverOptions& options) {
  if (fleet.size() == 1 && !options.promote.empty())
    throw Refusal("no replica has given a status, so none can be promoted");
  if (!fleet.has_gtids()) return rehearsal_by_position(fleet, logs, options);
  const TransactionOrigins origins(fleet);
  Rehearsal rehearsal = rehearse(fleet, origins);
  rehearsal.errant = origins.describe_errant(logs);
  for (const std::string& defect : logs.defects()) rehearsal.notes.push_back(defect + '.');
  const bool repoints = fleet.is_source_alive() && !rehearsal.diagnosis.orphans.empty() &&
                        (options.promote.empty() ? rehearsal.diagnosis.kind == Diagnosis::Kind::dead_relay
                                                 : same_word(options.promote, fleet.source().name));
  if (options.promote.empty() && !repoints) return rehearsal;
  Runbook runbook = repoints ? plan_repointing(fleet, origins)
                             : plan_runbook(fleet, origins, fleet.replica_named(options.promote), options.is_planned);
  runbook.doubts = rehearsal.diagnosis.doubts;
  runbook.unknowns.insert(runbook.unknowns.begin(), rehearsal.unknowns.begin(), rehearsal.unknowns.end());
  rehearsal.runbook = std::move(runbook);
  return rehearsal;
}

}  // namespace

ExitStatus failover_command(const FailoverOptions& options, const Overrides& overrides, const Console& console) {
  if (!options.collect.empty()) {
    console.out << collection_sql(options.collect == "mariadb");
    return ExitStatus::ok;
  }
  if (options.files.empty() && options.logs.empty())
    throw Refusal("failover needs the servers' status output", {},
                  "--collect mysql or --collect mariadb prints the queries");
  FileGuard::add_outputs({{"--dot", options.dot}, {"--html", options.html}});
  const std::vector<ServerFiles> servers = server_files_in(options);
  Fleet fleet = assemble(read_inputs(options.files, servers, overrides), options.source);
  fleet.rules = overrides.rules;
  remove_skew(fleet);
  const Rehearsal rehearsal = rehearsal_of(fleet, FleetLogs(fleet, servers), options);
  if (!options.dot.empty()) save(options.dot, [&rehearsal](std::ostream& out) { write_dot(out, rehearsal); });
  if (!options.html.empty()) {
    const std::string json = text_of([&rehearsal](std::ostream& out) { write_rehearsal_json(out, rehearsal); });
    save_page(options.html, {"failover", "Failover from " + rehearsal.source, json}, {});
  }
  if (options.json) {
    write_rehearsal_json(console.out, rehearsal);
  } else if (rehearsal.runbook && !options.promote.empty()) {
    write_runbook(console.out, *rehearsal.runbook);
  } else {
    write_rehearsal(console.out, rehearsal, {console.colours_output});
  }
  return rehearsal.status();
}

}  // namespace replsim
