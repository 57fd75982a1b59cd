#include "model/cluster/status_tables.hpp"

#include "model/cluster/processes.hpp"

namespace replsim {
namespace {

/// As they are once the server has compressed the table.
std::vector<Fields> executed_gtid_rows(const GtidSet& executed) {
  std::vector<Fields> rows;
  const std::string text = executed.to_string(",");
  for (const std::string_view one : split(text, ',')) {
    const std::vector<std::string_view> parts = split(one, ':');
    std::string_view tag;
    for (std::size_t at = 1; at < parts.size(); ++at) {
      const std::vector<std::string_view> ends = split(parts[at], '-');
      const std::optional<std::int64_t> first = parse_integer(ends.front());
      if (!first) tag = parts[at];
      if (first)
        rows.push_back({{"source_uuid", parts.front()},
                        {"interval_start", *first},
                        {"interval_end", parse_integer(ends.back()).value_or(0)},
                        {"gtid_tag", tag}});
    }
  }
  return rows;
}

Fields thread_state(const Channel& channel, const char* state, const Condition& error) {
  return {{"channel_name", channel.name},
          {"service_state", state},
          {"last_error_number", error.number()},
          {"last_error_message", error.message}};
}

Fields applier_state(const Channel& channel, bool has_failed) {
  const Applier& applier = channel.applier;
  return thread_state(channel, applier.running ? "ON" : "OFF",
                      has_failed && applier.stop ? applier.stop->error : Condition{});
}

Fields receiver_state(const Channel& channel, const Peer& source) {
  const Receiver& receiver = channel.receiver;
  Fields fields = thread_state(channel,
                               !receiver.running      ? "OFF"
                               : receiver.dump_thread ? "ON"
                                                      : "CONNECTING",
                               receiver.error);
  fields.insert(fields.end(), {{"group_name", ""},
                               {"source_uuid", receiver.source_id == 0 ? "" : source.server.uuid},
                               {"received_transaction_set", receiver.retrieved.to_string(",\n")}});
  return fields;
}

/// With the position that `table` keeps.
Fields channel_settings(const Channel& channel, const Peer& source, std::string_view table) {
  constexpr std::array<const char*, 4> checks{"STREAM", "ON", "OFF", "GENERATE"};
  const LogPosition& position =
      table.ends_with("relay_log_info") ? channel.applier.position : channel.receiver.position;
  const int is_automatic = channel.positioning == sql::Positioning::auto_position ? 1 : 0;
  std::vector<std::string> ignored;
  for (const std::uint32_t id : channel.ignored_ids) ignored.push_back(std::to_string(id));
  return {{"channel_name", channel.name},
          {"host", address_of(channel, source.server).host},
          {"port", address_of(channel, source.server).port},
          {"user", channel.user},
          {"user_name", channel.user},
          {"uuid", source.server.uuid},
          {"auto_position", std::to_string(is_automatic)},
          {"enabled_auto_position", is_automatic},
          {"using_gtid", !channel.uses_domains()                              ? "NO"
                         : channel.positioning == sql::Positioning::slave_pos ? "SLAVE_POS"
                                                                              : "CURRENT_POS"},
          {"ignore_server_ids", join(ignored, ", ")},
          {"desired_delay", channel.delay / one_second},
          {"sql_delay", channel.delay / one_second},
          {"require_table_primary_key_check", checks[static_cast<std::size_t>(channel.primary_key_check)]},
          {"master_log_name", position.file == 0 ? "" : LogName{channel.log_base, position.file}.to_string()},
          {"master_log_pos", position.offset}};
}

void add_channel_rows(const Server& server, const Channel& channel, const Peer& source, std::string_view table,
                      std::vector<Fields>& rows) {
  const Settings& globals = server.instance.globals;
  const auto workers = globals.as<std::size_t>(Variable::parallel_workers);
  if (table.ends_with("_by_worker")) {
    for (std::size_t at = 0; at < std::max<std::size_t>(workers, 1); ++at)
      rows.emplace_back(applier_state(channel, at == channel.applier.latest_worker))
          .emplace_back("worker_id", workers == 0 ? 0 : at + 1);
  } else if (table.ends_with("_by_coordinator") || table.ends_with("applier_status")) {
    if (workers > 0 || table.ends_with("status")) rows.push_back(applier_state(channel, true));
  } else if (table.ends_with("connection_status")) {
    rows.push_back(receiver_state(channel, source));
  } else if (!table.starts_with("mysql.") ||
             globals.is_on(table.ends_with("relay_log_info") ? Variable::relay_log_info_in_table
                                                             : Variable::source_info_in_table)) {
    rows.push_back(channel_settings(channel, source, table));
  }
}

}  // namespace

std::vector<Fields> status_rows(const Server& server, const Network& network, std::string_view table) {
  if (table.ends_with(".processlist")) return process_rows(server, network);
  if (table == "mysql.gtid_executed") return executed_gtid_rows(server.binlog.executed);
  std::vector<Fields> rows;
  if (table == "mysql.gtid_slave_pos") {
    for (const auto& [domain, gtid] : server.binlog.applied.by_domain)
      rows.push_back({{"domain_id", domain}, {"server_id", gtid.server_id}, {"seq_no", gtid.sequence}});
  } else if (!table.ends_with("group_members")) {
    for (const Channel& channel : server.channels)
      add_channel_rows(server, channel, network.peer(channel.source), table, rows);
  }
  return rows;
}

}  // namespace replsim
