#include "sim/commands/diagnose/command.hpp"

#include <algorithm>
#include <atomic>
#include <ostream>

#include "sim/commands/diagnose/link_diagnosis.hpp"
#include "sim/commands/diagnose/repair_files.hpp"
#include "sim/io/file_guard.hpp"
#include "sim/io/output.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim {
namespace {

std::vector<ServerFiles> server_files_for(const DiagnoseOptions& options) {
  std::vector<ServerFiles> servers;
  if (!options.folder.empty()) add_server_folders(servers, options.folder);
  for (const std::string& server : options.servers) add_server_files(servers, server);
  if (servers.empty())
    throw Refusal(options.folder.empty() ? "diagnose needs a folder, or --server"
                                         : options.folder + " has no folder with a server's logs or status",
                  {}, "it takes FOLDER/SERVER/binlog.000001, FOLDER/SERVER/status.txt and FOLDER/dump.sql");
  return servers;
}

std::optional<incident::DumpFile> dump_for(const DiagnoseOptions& options) {
  if (!options.dump.empty() || !options.schema.empty())
    return incident::DumpFile::read(options.dump.empty() ? options.schema : options.dump, options.dump.empty());
  for (const std::string_view name : {"dump.sql", "dump.sql.gz", "schema.sql", "schema.sql.gz"}) {
    const std::filesystem::path path = std::filesystem::path(options.folder) / name;
    if (!options.folder.empty() && std::filesystem::exists(path))
      return incident::DumpFile::read(path, name.starts_with("schema"));
  }
  return std::nullopt;
}

void drop_repeats(std::vector<std::string>& texts) {
  std::set<std::string> seen;
  std::erase_if(texts, [&seen](const std::string& text) { return !seen.insert(text).second; });
}

struct Investigation {
  IncidentReport report;
  incident::RepairFiles repairs;
  std::optional<std::string> scenario;  // of the main fault
};

Investigation investigate(const DiagnoseOptions& options, const Overrides& overrides, const Console& console) {
  ProgressBar progress(console);
  std::atomic<std::uint64_t> bytes_read = 0;
  const incident::Evidence evidence(server_files_for(options), dump_for(options), [&](std::uint64_t bytes) {
    progress.show(
        [megabytes = (bytes_read += bytes) / 1'000'000] { return fmt::format("{} MB of logs read", megabytes); });
  });
  Investigation found{{.doubts = evidence.doubts, .notes = evidence.notes}};
  IncidentReport& report = found.report;
  report.has_damaged_log = std::ranges::any_of(
      evidence.servers, [](const incident::GivenServer& server) { return !server.log.defects().empty(); });
  incident::Baselines baselines(evidence, overrides, report.doubts);
  std::map<const incident::GivenServer*, incident::Repair> repairs;
  for (const incident::GivenLink& link : evidence.links) {
    progress.show([&link] { return "replaying the logs of " + link.replica->name; });
    const incident::Repair upstream = link.is_in_ring ? incident::Repair{} : repairs[link.source];
    incident::LinkFindings findings =
        incident::diagnose_link({link, baselines, upstream, !options.scenario.empty()}, report);
    report.replicas.push_back(std::move(findings.diagnosis));
    if (report.main_fault() == &report.replicas.back()) found.scenario = std::move(findings.scenario);
    found.repairs.add(link, findings.repair);
    repairs[link.replica] = std::move(findings.repair);
  }
  drop_repeats(report.doubts);
  drop_repeats(report.notes);
  return found;
}

void save_outputs(Investigation& found, const DiagnoseOptions& options) {
  std::vector<std::string>& notes = found.report.notes;
  if (!options.repairs.empty())
    notes.push_back(found.repairs.empty() ? "There is no repair to write."
                                          : fmt::format("The repair is in {}. It contains real row data.",
                                                        join(found.repairs.save_in(options.repairs), " and ")));
  if (found.scenario) save(options.scenario, [&found](std::ostream& out) { out << *found.scenario; });
  if (!options.scenario.empty())
    notes.push_back(found.scenario
                        ? options.scenario + " reproduces the fault under replsim run. It contains real row data."
                        : "No scenario was written: that needs a fault whose cause was found, and that can be "
                          "reproduced with a few rows.");
  if (!options.html.empty())
    save_page(options.html, {"diagnose", "Diagnosis of a replication incident", incident_page_data(found.report)}, {});
}

}  // namespace

ExitStatus diagnose_command(const DiagnoseOptions& options, const Overrides& overrides, const Console& console) {
  FileGuard::add_outputs({{"--html", options.html}, {"--scenario", options.scenario}});
  Investigation found = investigate(options, overrides, console);
  save_outputs(found, options);
  options.json ? write_incident_json(console.out, found.report)
               : write_incident(console.out, found.report, {console.colours_output});
  return found.report.status();
}

}  // namespace replsim
