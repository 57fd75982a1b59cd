#include "model/cluster/processes.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "model/commit/pipeline.hpp"
#include "model/exec/system/dictionary.hpp"
#include "model/exec/variable_table.hpp"
#include "model/replication/applier.hpp"
#include "model/sql/secrets.hpp"

namespace replsim {
namespace {

/// A coordinator has read a transaction once it has handed it to a worker, which may be long before that commits it.
bool has_unread_groups(const Channel& channel) {
  const Applier& applier = channel.applier;
  const auto is_pending = [](const RelayEntry& entry) {
    return entry.kind == RelayEntry::Kind::group && !entry.is_applied;
  };
  const auto pending = std::ranges::count_if(channel.relay_log, is_pending);
  if (!applier.is_parallel() || channel.delay > 0) return pending > 0;
  if (applier.splits_by_database || applier.mode) return false;  // each worker has a queue
  const auto handed_out = std::ranges::count_if(entries_with_workers(channel),
                                                [&](std::size_t at) { return is_pending(channel.relay_log[at]); });
  return pending > std::max<std::ptrdiff_t>(handed_out, 1);
}

constexpr SessionId first_receiver_id = 800'000;

std::string in_own_words(const Instance& server, std::string text) {
  if (!server.policy.is_on(Rule::source_vocabulary)) return text;
  for (const auto& [old, modern] : {std::pair{"Master", "Source"},
                                    {"master", "source"},
                                    {"MASTER", "SOURCE"},
                                    {"Slave", "Replica"},
                                    {"slave", "replica"}})
    boost::algorithm::replace_all(text, old, modern);
  return text;
}

std::string client_state_text(const Server& server, const Connection& client) {
  const Instance& instance = server.instance;
  if (client.ack_wait) return in_own_words(instance, "Waiting for semi-sync ACK from slave");
  if (const auto wait = instance.event_waits.find(client.session.id);
      wait != instance.event_waits.end() && wait->second.awaited) {
    const Awaited::Kind kind = wait->second.awaited->kind;
    return kind == Awaited::Kind::time ? "User sleep"
           : kind == Awaited::Kind::named_lock
               ? "User lock"
               : in_own_words(instance, "Waiting for the slave SQL thread to advance position");
  }
  const LockSet* locks = instance.store.locks.find(client.session.id);
  if (locks == nullptr || !locks->waiting) return client.is_busy() ? "executing" : "";
  return locks->waits_in_engine() ? "updating" : "Waiting for table metadata lock";
}

Fields thread_row(SessionId id, std::string_view user, std::string_view host, std::string_view command,
                  const std::string& state) {
  return {{"id", id},           {"user", user},   {"host", host},
          {"command", command}, {"state", state}, {"progress", Value::real(0, 3)}};
}

Fields client_row(const Server& server, const Connection& client) {
  const Session& session = client.session;
  Fields row = thread_row(session.id, session.login ? session.login->account.user : "root",
                          session.login ? fmt::format("localhost:{}", session.login->port) : "localhost",
                          client.is_busy() ? "Query" : "Sleep", client_state_text(server, client));
  row.insert(row.end(), {{"db", session.database.empty() ? Cell() : Cell(session.database)},
                         {"time", (server.instance.world_time - client.state_since) / one_second},
                         {"info", client.is_busy() ? Cell(sql::mask_secrets(session.running.text.view)) : Cell()}});
  return row;
}

std::vector<Fields> replication_rows(const Server& server, const Network& network) {
  const Instance& instance = server.instance;
  std::vector<Fields> rows;
  for (const ConnectedReplica& follower : all_followers(server, network)) {
    if (follower.is_dumping)
      rows.push_back(
          thread_row(follower.thread, follower.user,
                     fmt::format("{}:{}", instance.served ? "localhost" : follower.host, follower.port),
                     follower.by_gtid_set ? "Binlog Dump GTID" : "Binlog Dump",
                     in_own_words(instance, "Master has sent all binlog to slave; waiting for more updates")));
  }
  const bool names_threads = Dictionary(instance.policy).is(Dictionary::Style::mariadb);
  SessionId receiver = first_receiver_id;
  for (const Channel& channel : server.channels) {
    if (channel.receiver.running)
      rows.push_back(thread_row(++receiver, "system user", "", names_threads ? "Slave_IO" : "Connect",
                                receiver_state_text(instance, channel)));
    if (channel.applier.running)
      rows.push_back(thread_row(channel.applier.workers.front().session.id, "system user", "",
                                names_threads ? "Slave_SQL" : "Connect", applier_state_text(instance, channel)));
  }
  for (Fields& row : rows) row.emplace_back("time", 0);
  return rows;
}

const char* on_or_off(bool is_on) { return is_on ? "ON" : "OFF"; }

/// Under both vocabularies, of which the release has those that its variables do.
void add_semi_sync_counters(const Server& server, std::span<const ConnectedReplica> followers, Fields& fields) {
  const Instance& instance = server.instance;
  const auto acknowledges = [](const Channel& channel) {
    return channel.receiver.dump_thread && channel.receiver.acknowledges;
  };
  const auto waits = [](const auto& entry) { return entry.second.ack_wait.has_value(); };
  const std::array<Cell, 4> values{on_or_off(awaits_acknowledgements(instance, server.binlog)),
                                   std::ranges::count_if(followers, &ConnectedReplica::acknowledges),
                                   std::ranges::count_if(server.connections, waits),
                                   on_or_off(std::ranges::any_of(server.channels, acknowledges))};
  constexpr std::array<std::string_view, 8> names{"Rpl_semi_sync_master_status",        "Rpl_semi_sync_master_clients",
                                                  "Rpl_semi_sync_master_wait_sessions", "Rpl_semi_sync_slave_status",
                                                  "Rpl_semi_sync_source_status",        "Rpl_semi_sync_source_clients",
                                                  "Rpl_semi_sync_source_wait_sessions", "Rpl_semi_sync_replica_status"};
  for (std::size_t at = 0; at < names.size(); ++at) {
    const bool has_it =
        instance.policy.inventory()
            .variable(at < values.size() ? "rpl_semi_sync_master_enabled" : "rpl_semi_sync_source_enabled")
            .has_value();
    fields.emplace_back(names[at], has_it ? values[at % values.size()] : Cell());
  }
}

void add_mariadb_counters(const Server& server, std::size_t followers, SessionId session, Fields& fields) {
  LogPosition snapshot = server.binlog.end();
  for (const auto& entry : server.connections) {
    if (entry.second.session.id == session) snapshot = entry.second.snapshot_position.value_or(snapshot);
  }
  const auto running = std::ranges::count_if(
      server.channels, [](const Channel& channel) { return channel.applier.running && channel.receiver.dump_thread; });
  const Fields own{{"Binlog_snapshot_file", server.binlog.files.empty() ? "" : server.binlog.name_of(snapshot.file)},
                   {"Binlog_snapshot_position", server.binlog.files.empty() ? 0 : snapshot.offset},
                   {"Slave_running", on_or_off(running > 0)},
                   {"Slaves_connected", followers},
                   {"Slaves_running", running},
                   {"wsrep_cluster_size", 0},
                   {"wsrep_ready", "OFF"}};
  const bool has_them = Dictionary(server.instance.policy).is(Dictionary::Style::mariadb);
  for (const auto& [name, value] : own) fields.emplace_back(name, has_them ? value : Cell());
}

}  // namespace

Address address_of(const Instance& server) {
  return server.served ? Address{std::string(Served::host), server.served->port} : Address{server.name};
}

Address address_of(const Channel& channel, const Instance& source) {
  return channel.host.empty() ? address_of(source) : Address{channel.host, channel.port};
}

std::vector<ConnectedReplica> all_followers(const Server& server, const Network& network) {
  std::vector<ConnectedReplica> followers = network.followers_of(server.id);
  for (const auto& entry : server.connections) {
    if (entry.second.follower) followers.push_back(*entry.second.follower);
  }
  return followers;
}

std::string receiver_state_text(const Instance& server, const Channel& channel) {
  const Receiver& receiver = channel.receiver;
  return in_own_words(server, !receiver.running      ? ""
                              : receiver.dump_thread ? "Waiting for master to send event"
                              : receiver.source_id != 0 && receiver.position.file != 0
                                  ? "Reconnecting after a failed master event read"
                                  : "Connecting to master");
}

std::string applier_state_text(const Instance& server, const Channel& channel) {
  const bool has_work = has_unread_groups(channel);
  return in_own_words(server, !channel.applier.running ? ""
                              : !has_work              ? "Slave has read all relay log; waiting for more updates"
                              : channel.delay > 0 && !channel.applier.is_waiting()
                                  ? "Waiting until MASTER_DELAY seconds after master executed event"
                                  : "Reading event from the relay log");
}

std::vector<Fields> process_rows(const Server& server, const Network& network) {
  std::vector<Fields> rows = replication_rows(server, network);
  for (const auto& [name, client] : server.connections) {
    if (!client.follower || !client.follower->is_dumping) rows.push_back(client_row(server, client));
  }
  std::ranges::sort(rows, {}, [](const Fields& row) { return field_of(row, "id").as_integer(); });
  return rows;
}

Fields status_counters(const Server& server, const Network& network, SessionId session) {
  const std::vector<ConnectedReplica> simulated = network.followers_of(server.id);
  const std::vector<ConnectedReplica> followers = all_followers(server, network);
  std::size_t temporary_tables = 0;
  for (const Channel& channel : server.channels) {
    for (const Worker& worker : channel.applier.workers) temporary_tables += worker.session.temporary_tables.size();
  }
  const auto busy = std::ranges::count_if(server.connections, [](const auto& entry) { return entry.second.is_busy(); });
  const Microseconds uptime = server.instance.world_time - server.instance.started_at;
  Fields fields{{"Replica_open_temp_tables",
                 server.instance.policy.is_on(Rule::source_vocabulary) ? Cell(temporary_tables) : Cell()},
                {"Slave_open_temp_tables", temporary_tables},
                {"Ssl_cipher", ""},
                {"Ssl_version", ""},
                {"Threads_connected", server.connections.size() + simulated.size()},
                {"Threads_running", busy},
                {"Uptime", uptime / one_second}};
  add_semi_sync_counters(server, followers, fields);
  add_mariadb_counters(server, followers.size(), session, fields);
  std::ranges::sort(fields, {}, &Fields::value_type::first);
  return fields;
}

}  // namespace replsim
