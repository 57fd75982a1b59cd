#include "sim/commands/failover/missing_input.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

std::string status_query(const Member& member) {
  if (member.is_mariadb()) return "SHOW ALL SLAVES STATUS;";
  return member.release && member.release->says_source() && !member.is_release_guessed
             ? "SHOW REPLICA STATUS;"
             : "SHOW SLAVE STATUS; or from 8.0.22, SHOW REPLICA STATUS;";
}

/// Adds those that are missing to `names`, and returns whether any is.
bool lacks(std::vector<std::string>& names, std::initializer_list<std::pair<std::string_view, bool>> variables) {
  const std::size_t before = names.size();
  for (const auto& [name, is_known] : variables) {
    if (!is_known) names.emplace_back(name);
  }
  return names.size() > before;
}

Unknown unknown_variables(const Member& member, std::span<const std::string> names) {
  return {member.name, list_names(names), fmt::format("SELECT @@GLOBAL.{};", join(names, ", @@GLOBAL."))};
}

}  // namespace

Gaps gaps_of(const Fleet& fleet, ServerId id) {
  const Member& member = fleet[id];
  const DomainStatus& domains = member.domains;
  const bool is_mysql = !member.is_mariadb();
  const bool is_source = id == Fleet::old_source;
  const bool is_drained = member.link && member.link->is_drained();
  const bool is_by_gtid = member.link && member.link->positioning != sql::Positioning::by_file;
  Gaps gaps;
  std::vector<std::string> names;
  gaps.hides_following =
      lacks(names, {{"server_id", member.server_id.has_value()},
                    {"server_uuid", !is_mysql || !member.uuid.empty()},
                    {"gtid_mode", !is_mysql || member.gtid_mode || is_by_gtid || is_source},
                    {"gtid_executed", !is_mysql || member.executed},
                    {"gtid_slave_pos", is_mysql || domains.applied || (is_drained && is_by_gtid) || is_source},
                    {"gtid_binlog_pos", is_mysql || domains.latest || domains.logged}});
  if (!is_source) {
    gaps.hides_serving =
        lacks(names, {{"log_bin", member.log_bin || (domains.latest && !domains.latest->by_domain.empty())}});
    gaps.hides_logging = lacks(names, {{"log_slave_updates", member.logs_updates || member.log_bin == false}});
    lacks(names, {{"version", member.release && !member.is_release_guessed},
                  {"binlog_format", member.format.has_value()},
                  {"gtid_binlog_state", is_mysql || domains.logged},
                  {"gtid_strict_mode", is_mysql || domains.is_strict}});
  }
  if (!names.empty()) gaps.unknowns.push_back(unknown_variables(member, names));
  if (!is_source && (member.link ? !member.link->is_whole : member.no_source != NoSource::shown))
    gaps.unknowns.push_back(
        {member.name, member.link ? "its filters, delay and errors" : "its replica status", status_query(member)});
  if (!is_source && member.link && !is_by_gtid && !is_drained && member.link->retrieved.empty()) {
    gaps.unknowns.push_back({member.name, "the GTIDs in its relay log, until it has applied them",
                             is_mysql ? "SELECT @@GLOBAL.gtid_executed;" : "SELECT @@GLOBAL.gtid_slave_pos;"});
    gaps.hides_following = true;
  }
  gaps.hides_serving |= gaps.hides_following;
  if (member.log_bin != false && is_mysql && !member.purged)
    gaps.log_start = unknown_variables(member, std::array{std::string("gtid_purged")});
  if (member.log_bin != false && !is_mysql && !domains.before)
    gaps.log_start = {member.name, "where its oldest log starts", "SHOW BINLOG EVENTS LIMIT 6;"};
  return gaps;
}

std::string collection_sql(bool is_mariadb) {
  const std::string opening =
      "-- Run on each server, and save the output as NAME.txt. It changes nothing.\n"
      "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_id', 'version', 'hostname', 'port', 'read_only', "
      "'log_bin',\n"
      "  'log_slave_updates', 'binlog_format', ";
  if (is_mariadb) {
    return opening +
           "'gtid_domain_id', 'gtid_strict_mode', 'gtid_slave_pos', 'gtid_binlog_pos',\n  'gtid_binlog_state', "
           "'gtid_ignore_duplicates');\n"
           "SHOW ALL SLAVES STATUS;\nSHOW MASTER STATUS;\nSHOW BINLOG EVENTS LIMIT 6;\n";
  }
  return opening +
         "'log_replica_updates', 'server_uuid', 'gtid_mode');\n"
         "SELECT @@GLOBAL.gtid_purged, @@GLOBAL.gtid_executed;\n"
         "-- These two were renamed in 8.0.22 and 8.2.\n"
         "SET @replica_status = 'SHOW SLAVE STATUS' /*!80022 , @replica_status = 'SHOW REPLICA STATUS' */;\n"
         "SET @log_status = 'SHOW MASTER STATUS' /*!80200 , @log_status = 'SHOW BINARY LOG STATUS' */;\n"
         "PREPARE replica_status FROM @replica_status;\nEXECUTE replica_status;\n"
         "PREPARE log_status FROM @log_status;\nEXECUTE log_status;\n";
}

}  // namespace replsim
