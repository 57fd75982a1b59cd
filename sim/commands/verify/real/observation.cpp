#include "sim/commands/verify/real/observation.hpp"

#include "model/base/text.hpp"

namespace replsim::real {
namespace {

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

/// Without what SHOW BINLOG EVENTS puts around it.
std::string_view statement_in(std::string_view info) {
  for (const std::string_view setting : {"use `", "set "}) {
    const std::size_t end = info.find("; ");
    if (info.starts_with(setting) && end != std::string_view::npos) info.remove_prefix(end + 2);
  }
  return info.ends_with("*/") ? info.substr(0, info.rfind(" /* xid=")) : info;
}

/// Makes groups of the rows of SHOW BINLOG EVENTS.
class LogReader {
 public:
  void read(const Answer& events) {
    is_open_ = is_in_transaction_ = false;
    gtid_.clear();
    for (std::size_t at = 0; at < events.rows.size(); ++at) {
      const std::string type = events.cell(at, "Event_type");
      const std::string name = name_of(type, events.cell(at, "Info"));
      if (!name.empty()) add(type, name, parse_integer(events.cell(at, "Server_id")).value_or(0));
    }
  }

  Json groups = Json::array();

 private:
  /// Empty for an event that results leave out.
  std::string name_of(std::string_view type, std::string_view info) {
    if (type.starts_with("Gtid_") && type != "Gtid_tagged_log_event") return "";
    if (type.starts_with("Gtid") || type == "Anonymous_Gtid") {
      gtid_ = type == "Anonymous_Gtid"  ? ""
              : info.starts_with("SET") ? between(info, "'", "'")
                                        : between(info, "GTID ", " ");
      is_open_ = is_in_transaction_ = false;
      if (info.starts_with("XA START")) return fmt::format("Query: {}", info.substr(0, info.find(" GTID ")));
      return info.starts_with("BEGIN") ? "BEGIN" : "";
    }
    if (type == "XA_prepare") return fmt::format("Query: {}", info);
    const std::string table_id(between(info, "table_id: ", " "));
    if (type == "Table_map") tables_[table_id] = info.substr(info.find('(') + 1, info.rfind(')') - info.find('(') - 1);
    if (const std::size_t end = type.find("_rows"); end != type.npos && type != "Annotate_rows")
      return fmt::format("{}_rows: {}", type.substr(0, end), tables_[table_id]);
    if (type == "Query") {
      const std::string_view sql = statement_in(info);
      return fmt::format("{}{}", sql == "BEGIN" || sql == "COMMIT" || sql == "ROLLBACK" ? "" : "Query: ", sql);
    }
    if (type == "Intvar") return fmt::format("Intvar: {}", info);
    if (type == "User var") return fmt::format("User_var: {}", between(info, "`", "`"));
    return type == "Xid" ? "COMMIT" : type == "RAND" ? "Rand" : type == "Incident" ? "Incident" : "";
  }

  void add(std::string_view type, const std::string& name, std::int64_t server_id) {
    if (!is_open_)
      groups.push_back({{"gtid", null_if_empty(gtid_)}, {"server_id", server_id}, {"events", Json::array()}});
    groups.back()["events"].push_back(name);
    const bool ends =
        name == "COMMIT" || name == "ROLLBACK" || type == "XA_prepare" || name.starts_with("Query: XA ROLLBACK");
    is_in_transaction_ = name == "BEGIN" || name.starts_with("Query: XA START") || (is_in_transaction_ && !ends);
    is_open_ = is_in_transaction_ || (type != "Query" && !ends);
  }

  std::map<std::string, std::string> tables_;
  std::string gtid_;
  bool is_open_ = false;
  bool is_in_transaction_ = false;
};

Json log_json(RealServer& server) {
  LogReader reader;
  const Answer files = server.has_log() ? server.query("SHOW BINARY LOGS") : Answer{};
  for (std::size_t at = 0; at < files.rows.size(); ++at)
    reader.read(server.query("SHOW BINLOG EVENTS IN " + quote_string(files.cell(at, 0))));
  return std::move(reader.groups);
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
