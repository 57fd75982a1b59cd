// SHOW REPLICA STATUS, SHOW BINARY LOGS and their kin.

#include "model/base/text.hpp"
#include "model/binlog/codec/file_encoder.hpp"
#include "model/cluster/administration.hpp"
#include "model/cluster/processes.hpp"
#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "model/replication/applier.hpp"

namespace replsim {
namespace {

using StatusFields = std::vector<std::pair<std::string, Value>>;

Value text(std::string_view value) { return Value::system_text(value); }
Value number(std::uint64_t value) { return Value::unsigned_integer(value); }

void add_row(ResultSet& result, const StatusFields& fields) {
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

/// The columns that every release has, in the older of the two vocabularies.
constexpr std::string_view common_status_columns =
    "Slave_IO_State Master_Host Master_User Master_Port Connect_Retry Master_Log_File Read_Master_Log_Pos "
    "Relay_Log_File Relay_Log_Pos Relay_Master_Log_File Slave_IO_Running Slave_SQL_Running Replicate_Do_DB "
    "Replicate_Ignore_DB Replicate_Do_Table Replicate_Ignore_Table Replicate_Wild_Do_Table Replicate_Wild_Ignore_Table "
    "Last_Errno Last_Error Skip_Counter Exec_Master_Log_Pos Relay_Log_Space Until_Condition Until_Log_File "
    "Until_Log_Pos Master_SSL_Allowed Master_SSL_CA_File Master_SSL_CA_Path Master_SSL_Cert Master_SSL_Cipher "
    "Master_SSL_Key Seconds_Behind_Master Master_SSL_Verify_Server_Cert Last_IO_Errno Last_IO_Error Last_SQL_Errno "
    "Last_SQL_Error Replicate_Ignore_Server_Ids Master_Server_Id";

std::string status_columns(const Policy& policy, bool names_all) {
  if (policy.is_on(Rule::domain_gtids))
    return fmt::format(
        "{}{} Master_SSL_Crl Master_SSL_Crlpath Using_Gtid Gtid_IO_Pos Replicate_Do_Domain_Ids "
        "Replicate_Ignore_Domain_Ids Parallel_Mode SQL_Delay SQL_Remaining_Delay Slave_SQL_Running_State "
        "Slave_DDL_Groups Slave_Non_Transactional_Groups Slave_Transactional_Groups Replicate_Rewrite_DB{}",
        names_all ? "Connection_name Slave_SQL_State " : "", common_status_columns,
        names_all ? " Retried_transactions Max_relay_log_size Executed_log_entries Slave_received_heartbeats "
                    "Slave_heartbeat_period Gtid_Slave_Pos"
                  : "");
  return fmt::format(
      "{} Master_UUID Master_Info_File SQL_Delay SQL_Remaining_Delay Slave_SQL_Running_State Master_Retry_Count "
      "Master_Bind Last_IO_Error_Timestamp Last_SQL_Error_Timestamp Master_SSL_Crl Master_SSL_Crlpath "
      "Retrieved_Gtid_Set Executed_Gtid_Set Auto_Position Replicate_Rewrite_DB Channel_Name Master_TLS_Version{}",
      common_status_columns,
      policy.is_on(Rule::source_vocabulary) ? " Master_public_key_path Get_Master_public_key Network_Namespace" : "");
}

Fields gtid_fields(const Server& server, const Channel& channel, const Peer& source) {
  const std::string_view mode = !channel.uses_domains()                              ? "No"
                                : channel.positioning == sql::Positioning::slave_pos ? "Slave_Pos"
                                                                                     : "Current_Pos";
  // Whatever its name says, Gtid_Slave_Pos counts local writes.
  const DomainPosition current = current_position(server.binlog.applied, server.binlog.domains,
                                                  server.instance.globals.as<std::uint32_t>(Variable::server_id));
  return {{"Using_Gtid", mode},
          {"Gtid_IO_Pos", channel.receiver.received.to_string()},
          {"Gtid_Slave_Pos", current.to_string()},
          {"Master_UUID", channel.is_astray ? "" : source.server.uuid},
          {"Retrieved_Gtid_Set", channel.receiver.retrieved.to_string(",\n")},
          {"Executed_Gtid_Set", server.binlog.executed.to_string(",\n")},
          {"Auto_Position", channel.positioning == sql::Positioning::auto_position ? 1 : 0}};
}

Fields channel_fields(const Server& server, const Channel& channel, const Peer& source) {
  const Receiver& receiver = channel.receiver;
  const Applier& applier = channel.applier;
  const Condition failure = applier.stop ? applier.stop->error : Condition{};
  const auto file = [&channel](const LogPosition& position) {
    return position.file == 0 ? "" : LogName{channel.log_base, position.file}.to_string();
  };
  std::vector<std::string> ignored;
  for (const std::uint32_t id : channel.ignored_ids) ignored.push_back(std::to_string(id));
  Fields fields = gtid_fields(server, channel, source);
  fields.insert(fields.end(), {{"Connection_name", channel.name},
                               {"Channel_Name", channel.name},
                               {"Master_Host", address_of(channel, source.server).host},
                               {"Master_User", channel.user},
                               {"Master_Port", address_of(channel, source.server).port},
                               {"Master_Log_File", file(receiver.position)},
                               {"Read_Master_Log_Pos", receiver.position.offset + receiver.partial_bytes},
                               {"Relay_Master_Log_File", file(applier.position)},
                               {"Slave_IO_Running", !receiver.running      ? "No"
                                                    : receiver.dump_thread ? "Yes"
                                                                           : "Connecting"},
                               {"Slave_SQL_Running", applier.running ? "Yes" : "No"},
                               {"Exec_Master_Log_Pos", applier.position.offset},
                               {"Seconds_Behind_Master", seconds_behind(server, channel)},
                               {"Last_IO_Errno", receiver.error.number()},
                               {"Last_IO_Error", receiver.error.message},
                               {"Last_SQL_Errno", failure.number()},
                               {"Last_SQL_Error", failure.message},
                               {"Last_Errno", failure.number()},
                               {"Last_Error", failure.message},
                               {"Skip_Counter", std::max<std::int64_t>(applier.events_to_skip, 0)},
                               {"Replicate_Ignore_Server_Ids", join(ignored, ", ")},
                               {"Master_Server_Id", receiver.source_id},
                               {"SQL_Delay", channel.delay / one_second}});
  const Settings filters = filter_options(channel, server.instance);
  for (const std::string_view name :
       {"replicate_do_db", "replicate_ignore_db", "replicate_do_table", "replicate_ignore_table",
        "replicate_wild_do_table", "replicate_wild_ignore_table", "replicate_rewrite_db"})
    fields.emplace_back(name, filters.text(name));
  return fields;
}

/// A relay log has no files here, so those columns only move as a real one's do.
Fields thread_fields(const Server& server, const Channel& channel) {
  constexpr std::array<const char*, 5> until_kinds{"Master", "SQL_BEFORE_GTIDS", "SQL_AFTER_GTIDS", "Gtid",
                                                   "SQL_AFTER_MTS_GAPS"};
  const std::optional<StopCondition>& until = channel.applier.until;
  const bool is_by_position = until && until->kind == sql::Until::Kind::position;
  const Settings& globals = server.instance.globals;
  const auto first = std::ranges::find(channel.relay_log, RelayEntry::Kind::group, &RelayEntry::kind);
  const Microseconds delay_left = first == channel.relay_log.end() || !channel.applier.running
                                      ? 0
                                      : first->group->committed_at + channel.delay - server.instance.world_time;
  const std::string applier_state = applier_state_text(server.instance, channel);
  return {
      {"Slave_IO_State", receiver_state_text(server.instance, channel)},
      {"Slave_SQL_Running_State", applier_state},
      {"Slave_SQL_State", applier_state},
      {"Relay_Log_File", LogName{"relay-bin", std::max(channel.applier.position.file, 1U)}.to_string()},
      {"Relay_Log_Pos", channel.applier.position.offset},
      {"Relay_Log_Space", channel.receiver.position.offset},
      {"Until_Condition", until ? until_kinds[static_cast<std::size_t>(until->kind)] : "None"},
      {"Until_Log_File", is_by_position ? LogName{channel.log_base, until->position.file}.to_string() : ""},
      {"Until_Log_Pos", is_by_position ? until->position.offset : 0},
      {"SQL_Remaining_Delay", channel.delay > 0 && delay_left > 0 ? Cell(delay_left / one_second) : Cell()},
      {"Parallel_Mode",
       has_variable(server.instance.policy, "slave_parallel_mode") ? lower(globals.text("slave_parallel_mode")) : ""},
      {"Connect_Retry", 60},
      {"Master_SSL_Allowed", "No"},
      {"Master_SSL_Verify_Server_Cert", "No"},
      {"Get_Master_public_key", 0}};
}

/// Those that are empty on a channel without TLS or a network interface of its own.
bool is_blank_column(std::string_view column) {
  return column.starts_with("Master_SSL_C") || column.ends_with("_Domain_Ids") || column.ends_with("_Timestamp") ||
         is_one_of(column, {"Master_SSL_Key", "Master_Bind", "Master_TLS_Version", "Master_public_key_path",
                            "Network_Namespace"});
}

std::string heading_for(std::string_view column, bool is_modern) {
  std::vector<std::string> words;
  for (const std::string_view word : split(column, '_'))
    words.emplace_back(is_modern && word == "Master" ? "Source" : is_modern && word == "Slave" ? "Replica" : word);
  return join(words, "_");
}

/// A release that has both vocabularies answers in the one that it was asked in.
bool answers_modern(const Policy& policy, const sql::ShowReplication& show) {
  return policy.is_on(Rule::source_vocabulary) &&
         (!show.says_slave || policy.inventory().find(Inventory::Section::syntax, "^ show slave status") != nullptr);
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
  std::vector<FileEvent> events;
  encode_file(log, *file, {.list = &events});
  std::uint64_t offset = LogPosition::start;
  std::uint64_t seen = 0;
  for (const FileEvent& event : events) {
    const std::uint64_t start = std::exchange(offset, offset + event.bytes);
    if (start < show.from.offset.value_or(0) && *show.from.offset < offset)
      not_modelled("SHOW BINLOG EVENTS from a position that is inside an event here");
    if (start < show.from.offset.value_or(0) || seen++ < show.offset || result.rows.size() == show.limit) continue;
    std::vector<Value> values{text(name.to_string()),          number(start),  text(name_of(event.type)),
                              Value::integer(event.server_id), number(offset), text(event.info)};
    result.rows.push_back(Row::moved_from(values));
  }
  return result;
}

}  // namespace

/// A column that the model knows nothing of is NULL.
ResultSet show_replica_status(const Server& server, const Network& network, std::span<Channel* const> channels,
                              const sql::Administration& statement) {
  const Policy& policy = server.instance.policy;
  const std::string names = status_columns(policy, statement.all_channels);
  const std::vector<std::string_view> columns = split(names, ' ');
  ResultSet result;
  for (const std::string_view column : columns)
    result.columns.push_back(
        heading_for(column, answers_modern(policy, std::get<sql::ShowReplication>(statement.node))));
  for (const Channel* channel : channels) {
    Fields known = channel_fields(server, *channel, network.peer(channel->source));
    std::ranges::move(thread_fields(server, *channel), std::back_inserter(known));
    std::vector<Value> values(columns.size());
    std::ranges::transform(columns, values.begin(), [&known](std::string_view column) {
      return is_blank_column(column) ? text("") : field_of(known, column);
    });
    result.rows.push_back(Row::moved_from(values));
  }
  return result;
}

ResultSet show_replicas(const Server& server, const Network& network, const sql::ShowReplication& show) {
  const Policy& policy = server.instance.policy;
  ResultSet result{answers_modern(policy, show)
                       ? std::vector<std::string>{"Server_Id", "Host", "Port", "Source_Id", "Replica_UUID"}
                       : std::vector<std::string>{"Server_id", "Host", "Port", "Master_id", "Slave_UUID"}};
  if (!policy.is_on(Rule::replicas_are_known_by_uuid)) result.columns.pop_back();
  for (const ConnectedReplica& follower : all_followers(server, network)) {
    std::array values{number(follower.server_id), text(follower.host), number(follower.port),
                      number(server.instance.globals.as<std::uint64_t>(Variable::server_id)), text(follower.uuid)};
    if (follower.is_registered) result.rows.push_back(Row::moved_from(std::span(values).first(result.columns.size())));
  }
  return result;
}

ResultSet show_log(const Server& server, const sql::ShowReplication& show) {
  using Subject = sql::ShowReplication::Subject;
  const Binlog& log = server.binlog;
  if (show.subject == Subject::events) return show_events(server, show);
  ResultSet result;
  if (show.subject == Subject::logs) {
    if (log.files.empty()) fail(ErrorCode::no_binary_log, "You are not using binary logging");
    for (const LogFile& file : log.files) {
      StatusFields fields{{"Log_name", text(log.name_of(file.number))},
                          {"File_size", number(log.offset_of(file, log.end_of(file)) + encode_trailer(log, file))}};
      if (has_variable(server.instance.policy, "binlog_encryption")) fields.emplace_back("Encrypted", text("No"));
      add_row(result, fields);
    }
  } else {
    StatusFields fields{{"File", text(log.name_of(log.end().file))},
                        {"Position", number(log.end().offset)},
                        {"Binlog_Do_DB", text(join(log.filter.wanted, ","))},
                        {"Binlog_Ignore_DB", text(join(log.filter.ignored, ","))}};
    if (!server.instance.policy.is_on(Rule::domain_gtids))
      fields.emplace_back("Executed_Gtid_Set", text(log.executed.to_string(",\n")));
    add_row(result, fields);
    if (log.files.empty()) result.rows.clear();
  }
  return result;
}

}  // namespace replsim
