#include "sim/commands/verify/real/observation.hpp"

#include "model/base/text.hpp"
#include "sim/commands/verify/decoded_log.hpp"
#include "sim/io/input_file.hpp"

namespace replsim::real {
namespace {

Json log_json(RealServer& server) {
  Json groups = Json::array();
  for (const std::filesystem::path& file : server.log_files())
    add_decoded_groups(file.filename(), read_stored_text(file), groups);
  return groups;
}

Json channels_json(RealServer& server, const Cluster& cluster) {
  constexpr std::array connection_errors{2002, 2003, 2006, 2013};
  Json channels = Json::array();
  for (const ChannelStatus& channel : server.channels()) {
    const std::optional<ServerId> source = cluster.listening_on(channel.source_port);
    if (!source) continue;
    const bool cannot_connect = std::ranges::count(connection_errors, channel.receiver_error) > 0;
    // An applier can show an error that has not stopped it, as after filtering part of an XA transaction.
    channels.push_back(
        {{"name", channel.name},
         {"source", cluster.scenario->servers[*source].name},
         {"io_errno", cannot_connect ? static_cast<int>(ErrorCode::cannot_connect) : channel.receiver_error},
         {"sql_errno", channel.is_applying ? 0 : channel.applier_error}});
  }
  return channels;
}

Json gtid_json(RealServer& server) {
  Json state;
  for (const char* name : server.installation().release().is_mariadb ? std::array{"gtid_binlog_pos", "gtid_slave_pos"}
                                                                     : std::array{"gtid_executed", "gtid_purged"})
    state[name] = server.variable(name);
  return state;
}

Json tables_json(RealServer& server) {
  Json tables = Json::object();
  for (const std::string& database : server.user_databases()) {
    const Answer names = server.query("SHOW FULL TABLES FROM " + quote_identifier(database));
    for (std::size_t at = 0; at < names.rows.size(); ++at) {
      if (!is_one_of(names.cell(at, 1), {"BASE TABLE", "SYSTEM VERSIONED"})) continue;
      const std::string name = names.cell(at, 0);
      Answer content =
          server.query(fmt::format("SELECT * FROM {}.{}", quote_identifier(database), quote_identifier(name)));
      std::ranges::sort(content.rows);
      tables[fmt::format("{}.{}", database, name)] = {{"columns", content.columns}, {"rows", rows_json(content)}};
    }
  }
  return tables;
}

}  // namespace

Json rows_json(const Answer& answer) {
  Json rows = Json::array();
  for (const Answer::Cells& cells : answer.rows) rows.push_back(cells_json(cells));
  return rows;
}

Json observe(const Cluster& cluster) {
  Json states;
  for (ServerId id = 0; id < cluster.servers.size(); ++id) {
    RealServer& server = *cluster.servers[id];
    Json& state = states[std::string(cluster.scenario->servers[id].name)] = {{"running", server.is_running()}};
    if (!server.is_running()) continue;
    state["binlog"] = log_json(server);
    state["channels"] = channels_json(server, cluster);
    state["gtid"] = gtid_json(server);
  }
  // Last, since the first read of a MEMORY table after a restart is logged.
  for (ServerId id = 0; id < cluster.servers.size(); ++id) {
    if (cluster.servers[id]->is_running())
      states[std::string(cluster.scenario->servers[id].name)]["tables"] = tables_json(*cluster.servers[id]);
  }
  return states;
}

}  // namespace replsim::real
