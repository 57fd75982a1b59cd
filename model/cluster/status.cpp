// SHOW REPLICA STATUS, SHOW BINARY LOGS and their kin.

#include "model/base/text.hpp"
#include "model/binlog/layout.hpp"
#include "model/cluster/administration.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using Fields = std::vector<std::pair<std::string, Value>>;

Value text(std::string_view value) { return Value::system_text(value); }
Value number(std::uint64_t value) { return Value::unsigned_integer(value); }

void add_row(ResultSet& result, const Fields& fields) {
  std::vector<Value> values;
  result.columns.clear();
  for (const auto& [name, value] : fields) {
    result.columns.push_back(name);
    values.push_back(value);
  }
  result.rows.push_back(Row::moved_from(values));
}

/// NULL unless both threads run. An applier that has nothing queued reports 0, however far behind the receiver is.
Value seconds_behind(const Server& server, const Channel& channel) {
  const auto first = std::ranges::find(channel.relay_log, RelayEntry::Kind::group, &RelayEntry::kind);
  if (!channel.applier.running || (first == channel.relay_log.end() && !channel.receiver.dump_thread)) return {};
  return Value::integer(
      first == channel.relay_log.end() ? 0 : (server.instance.world_time - first->group->committed_at) / one_second);
}

Fields gtid_fields(const Server& server, const Channel& channel, const Peer& source, const std::string& word) {
  if (server.instance.policy.is_on(Rule::domain_gtids)) {
    const std::string_view mode = !channel.uses_domains()                              ? "No"
                                  : channel.positioning == sql::Positioning::slave_pos ? "Slave_Pos"
                                                                                       : "Current_Pos";
    // Whatever its name says, Gtid_Slave_Pos counts local writes.
    const DomainPosition current = current_position(server.binlog.applied, server.binlog.domains,
                                                    server.instance.globals.as<std::uint32_t>(Variable::server_id));
    return {{"Using_Gtid", text(mode)},
            {"Gtid_IO_Pos", text(channel.receiver.received.to_string())},
            {"Gtid_Slave_Pos", text(current.to_string())},
            {"Connection_name", text(channel.name)}};
  }
  return {{word + "_UUID", text(source.server.uuid)},
          {"Retrieved_Gtid_Set", text(channel.receiver.retrieved.to_string(",\n"))},
          {"Executed_Gtid_Set", text(server.binlog.executed.to_string(",\n"))},
          {"Auto_Position", number(channel.positioning == sql::Positioning::auto_position ? 1 : 0)},
          {"Channel_Name", text(channel.name)}};
}

Fields channel_fields(const Server& server, const Channel& channel, const Peer& source) {
  const bool is_modern = server.instance.policy.is_on(Rule::source_vocabulary);
  const std::string from = is_modern ? "Source" : "Master";
  const std::string own = is_modern ? "Replica" : "Slave";
  const Receiver& receiver = channel.receiver;
  const Applier& applier = channel.applier;
  const Condition failure = applier.stop ? applier.stop->error : Condition{};
  const auto file = [&channel](const LogPosition& position) {
    return text(position.file == 0 ? "" : LogName{channel.log_base, position.file}.to_string());
  };
  std::vector<std::string> ignored;
  for (const std::uint32_t id : channel.ignored_ids) ignored.push_back(std::to_string(id));
  Fields fields{{from + "_Host", text(source.server.name)},
                {from + "_Log_File", file(receiver.position)},
                {"Read_" + from + "_Log_Pos", number(receiver.position.offset)},
                {"Relay_" + from + "_Log_File", file(applier.position)},
                {own + "_IO_Running", text(!receiver.running      ? "No"
                                           : receiver.dump_thread ? "Yes"
                                                                  : "Connecting")},
                {own + "_SQL_Running", text(applier.running ? "Yes" : "No")},
                {"Exec_" + from + "_Log_Pos", number(applier.position.offset)},
                {"Seconds_Behind_" + from, seconds_behind(server, channel)},
                {"Last_IO_Errno", Value::integer(receiver.error.number())},
                {"Last_IO_Error", text(receiver.error.message)},
                {"Last_SQL_Errno", Value::integer(failure.number())},
                {"Last_SQL_Error", text(failure.message)},
                {"Replicate_Ignore_Server_Ids", text(join(ignored, ", "))},
                {from + "_Server_Id", number(receiver.source_id)},
                {"SQL_Delay", Value::integer(channel.delay / one_second)}};
  std::ranges::move(gtid_fields(server, channel, source, from), std::back_inserter(fields));
  return fields;
}

ResultSet show_events(const Server& server, const sql::ShowReplication& show) {
  const Binlog& log = server.binlog;
  ResultSet result{{"Log_name", "Pos", "Event_type", "Server_id", "End_log_pos", "Info"}};
  if (log.files.empty()) return result;
  const LogName name =
      show.from.file ? LogName::parse(*show.from.file) : LogName{log.base_name, log.files.front().number};
  const LogFile* file = name.base == log.base_name ? log.find_file(name.number) : nullptr;
  if (file == nullptr)
    fail(ErrorCode::command_failed, "Error when executing command SHOW BINLOG EVENTS: Could not find target log");
  std::uint64_t offset = LogPosition::start;
  std::uint64_t seen = 0;
  const auto list = [&](const FileEvent& event, std::int64_t server_id) {
    const std::uint64_t start = std::exchange(offset, offset + event.bytes);
    if (start < show.from.offset.value_or(0) || seen++ < show.offset || result.rows.size() == show.limit) return;
    std::vector<Value> values{text(name.to_string()),    number(start),  text(event.type),
                              Value::integer(server_id), number(offset), text(event.info)};
    result.rows.push_back(Row::moved_from(values));
  };
  list({"Format_desc", fmt::format("Server ver: {}, Binlog ver: 4", server.instance.policy.value(Rule::server_version)),
        log.header_bytes - offset},
       server.instance.globals.number(Variable::server_id));
  for (std::size_t at = file->first_group; at < log.end_of(*file); ++at) {
    for (const FileEvent& event : file_events(*log.groups[at]))
      list(event, event.type == "User var" ? log.groups[at]->variables_server_id : log.groups[at]->server_id);
  }
  return result;
}

}  // namespace

ResultSet show_replica_status(const Server& server, const Network& network, std::span<Channel* const> channels) {
  ResultSet result;
  for (const Channel* channel : channels)
    add_row(result, channel_fields(server, *channel, network.peer(channel->source)));
  return result;
}

ResultSet show_log(const Server& server, const sql::ShowReplication& show) {
  using Subject = sql::ShowReplication::Subject;
  const Binlog& log = server.binlog;
  if (show.subject == Subject::events) return show_events(server, show);
  ResultSet result;
  if (show.subject == Subject::logs) {
    if (log.files.empty()) fail(ErrorCode::no_binary_log, "You are not using binary logging");
    for (const LogFile& file : log.files)
      add_row(result, {{"Log_name", text(log.name_of(file.number))},
                       {"File_size", number(log.offset_of(file, log.end_of(file)))}});
  } else if (!log.files.empty()) {
    Fields fields{{"File", text(log.name_of(log.end().file))},
                  {"Position", number(log.end().offset)},
                  {"Binlog_Do_DB", text(join(log.filter.wanted, ","))},
                  {"Binlog_Ignore_DB", text(join(log.filter.ignored, ","))}};
    if (!server.instance.policy.is_on(Rule::domain_gtids))
      fields.emplace_back("Executed_Gtid_Set", text(log.executed.to_string(",\n")));
    add_row(result, fields);
  }
  return result;
}

}  // namespace replsim
