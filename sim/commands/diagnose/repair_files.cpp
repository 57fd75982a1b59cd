#include "sim/commands/diagnose/repair_files.hpp"

#include <ostream>

#include "sim/commands/failover/admin_statements.hpp"
#include "sim/io/output.hpp"

namespace replsim::incident {
namespace {

std::string comment_of(std::string_view text) {
  return text_of([text](std::ostream& out) { write_wrapped(out, "--", "--", one_line(text, text.size() * 4 + 3)); });
}

/// It fails on any other server, which ends the client's run.
std::string guard_for(const GivenServer& server, std::string_view log_bin) {
  return terminated(
      fmt::format("SET sql_log_bin = IF(@@GLOBAL.server_id = {}, '{}', 'this file is for another server')",
                  server.server_id, log_bin));
}

std::string script_of(std::span<const std::string> statements) {
  std::string script;
  for (const std::string& statement : statements) script += terminated(statement);
  return script;
}

std::string replica_script(const GivenLink& link, const Repair& repair) {
  const Member member = link.member();
  const Wording sql(member);
  const bool should_run = link.status.is_applying || link.status.applier_error != 0;
  return comment_of(fmt::format(
             "Review this, and then run it on {0} with the mysql client, which stops at the first error. It gives {0} "
             "what {1} had at {2}, and contains real row data. If {0} has applied more since its status was taken, "
             "diagnose it again first. Nothing here is logged, so it makes no GTID and reaches no other server. It "
             "needs super_read_only to be off.",
             link.replica->name, link.source->name, repair.position.to_string())) +
         guard_for(*link.replica, "OFF") + terminated(sql.stop("SQL_THREAD")) + script_of(repair.on_replica) +
         (should_run ? terminated(sql.start("SQL_THREAD")) : "");
}

std::string source_script(const GivenLink& link, const Repair& repair) {
  return comment_of(fmt::format("Review this, and then run it on {} with the mysql client. It sets some cells to the "
                                "values that they have, as statements, which carry those values to {}. "
                                "Any UPDATE trigger of these tables fires.",
                                link.source->name, link.replica->name)) +
         guard_for(*link.source, "ON") + script_of(repair.on_source);
}

}  // namespace

std::string terminated(const std::string& statement) {
  if (!statement.starts_with("CREATE DEFINER")) return statement + ";\n";
  std::string delimiter = "//";
  while (statement.find(delimiter) != std::string::npos) delimiter += '$';
  return fmt::format("DELIMITER {0}\n{1}\n{0}\nDELIMITER ;\n", delimiter, statement);
}

void RepairFiles::add(const GivenLink& link, const Repair& repair) {
  if (!repair.on_replica.empty()) scripts_[link.replica->name] += replica_script(link, repair);
  if (!repair.on_source.empty()) scripts_[link.source->name] += source_script(link, repair);
}

std::vector<std::string> RepairFiles::save_in(const std::filesystem::path& folder) const {
  std::vector<std::string> paths;
  for (const auto& entry : scripts_) {
    if (std::filesystem::exists(paths.emplace_back(folder / (entry.first + ".sql"))))
      throw Refusal(paths.back() + " exists already", {}, "it may have been edited; remove it, or name another folder");
  }
  if (!scripts_.empty()) std::filesystem::create_directories(folder);
  for (const auto& entry : scripts_)
    save(folder / (entry.first + ".sql"), [&entry](std::ostream& out) { out << entry.second; });
  return paths;
}

}  // namespace replsim::incident
