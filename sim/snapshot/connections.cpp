// What each session has cached, holds and waits for.

#include "model/base/text.hpp"
#include "sim/snapshot/snapshot.hpp"

namespace replsim {
namespace {

std::string table_name(const Store& store, TableId id) {
  return store.has_table(id) ? store.table(id).schema().name.qualified() : "a dropped table";
}

/// As in "id=3", by the index's columns, or by the whole row where storage order follows none.
std::string entry_name(const Table& table, std::size_t index, const Key& key) {
  if (key == supremum) return "the end";
  const Table::Entry entry = table.first_from(index, key);
  if (!entry || *entry.key != key) return "a row";
  const Record& record = *entry.record;
  const Row& row = record.older.empty() || table.belongs_to(index, entry, record.newest.row) ? record.newest.row
                                                                                             : record.older.front().row;
  if (!row) return "a deleted row";
  const TableSchema& schema = table.schema();
  std::vector<std::string> parts;
  if (index == Table::storage_order && !schema.is_clustered()) {
    for (const Value& value : row) parts.push_back(value.to_literal());
    return fmt::format("({})", join(parts, ", "));
  }
  for (const IndexPart& part : schema.indexes[index == Table::storage_order ? 0 : index].parts)
    parts.push_back(fmt::format("{}={}", schema.columns[part.column].name, row[part.column].to_literal()));
  return join(parts, ", ");
}

std::string lock_name(const Store& store, const RowLockKind& kind, const Key& key) {
  constexpr std::array spans{"", "the gap before ", "the row and gap at ", "an insert before "};
  const LockSpan span = key == supremum && kind.span == LockSpan::next_key ? LockSpan::gap : kind.span;
  return fmt::format("{} {}: {}{}", kind.mode == LockMode::exclusive ? "X" : "S", table_name(store, kind.table),
                     spans[static_cast<std::size_t>(span)],
                     store.has_table(kind.table) ? entry_name(store.table(kind.table), kind.index, key) : "a row");
}

std::string lock_name(const Store& store, const ObjectLock& lock) {
  using enum ObjectLock::Object;
  constexpr std::array holds{
      "read", "write", "upgradable", "no-write", "LOCK TABLES READ", "LOCK TABLES WRITE", "global read", "exclusive"};
  if (lock.object == changes || lock.object == commits)
    return fmt::format("{} {}", lock.hold == TableHold::global_read ? "global read lock on" : "the right to make",
                       lock.object == changes ? "changes" : "commits");
  return fmt::format("{} {} ({})",
                     lock.object == definition   ? "metadata of"
                     : lock.object == table_data ? "table"
                                                 : "AUTO_INCREMENT of",
                     table_name(store, lock.table), holds[static_cast<std::size_t>(lock.hold)]);
}

std::string session_name(const Server& server, SessionId id) {
  for (const auto& [name, connection] : server.connections) {
    if (connection.session.id == id) return name;
  }
  return "the applier";
}

std::string wait_of(const Server& server, SessionId id, const LockSet::Request& request) {
  const Store& store = server.instance.store;
  const auto* row = std::get_if<RowLock>(&request.lock);
  std::vector<std::string> blockers;
  for (const SessionId blocker : store.locks.blockers(id)) blockers.push_back(session_name(server, blocker));
  return fmt::format(
      "waits for {}, to get {}", join(blockers, " and "),
      row != nullptr ? lock_name(store, row->kind, row->key) : lock_name(store, std::get<ObjectLock>(request.lock)));
}

Few<std::string> locks_of(const Store& store, SessionId id, std::size_t most) {
  Few<std::string> few;
  if (const LockSet* locks = store.locks.find(id)) {
    for (const LockSet::Group& group : locks->rows) {
      for (const Key& key : group.keys) offer(few, most, [&] { return lock_name(store, group.kind, key); });
    }
    for (const ObjectLock& lock : locks->objects) offer(few, most, [&] { return lock_name(store, lock); });
  }
  return few;
}

ConnectionSnapshot session_of(const Server& server, const Session& session, const LogSession& log,
                              const Detail& detail) {
  const Store& store = server.instance.store;
  const auto cache_of = [&](const std::vector<Event>& events) {
    return first_few(events, detail.items,
                     [&](const Event& event) { return snapshot_of(event, server.instance.policy, detail); });
  };
  const LockSet* locks = store.locks.find(session.id);
  const bool is_waiting = locks != nullptr && locks->waiting;
  return {.state = is_waiting                        ? wait_of(server, session.id, *locks->waiting)
                   : session.in_active_transaction() ? "in a transaction"
                                                     : "idle",
          .is_waiting = is_waiting,
          .transaction_cache = cache_of(log.transaction_cache),
          .statement_cache = cache_of(log.statement_cache),
          .locks = locks_of(store, session.id, detail.items),
          .temporary_tables = first_few(session.temporary_tables, detail.items,
                                        [](const auto& entry) { return entry.first.second.qualified(); })};
}

ConnectionSnapshot client_of(const Server& server, const std::string& name, const Detail& detail) {
  const Connection& client = server.connections.at(name);
  ConnectionSnapshot shown = session_of(server, client.session, client.log, detail);
  shown.name = name;
  if (client.is_busy() && !std::exchange(shown.is_waiting, true))
    shown.state = client.ack_wait ? "waits for a replica to acknowledge its commit" : "waits";
  const Settings& settings = client.session.settings;
  shown.state +=
      "; " + (settings.is_on(Variable::sql_log_bin) ? settings.read(variable_named("binlog_format")).to_string()
                                                    : "sql_log_bin=0");
  return shown;
}

}  // namespace

Few<ConnectionSnapshot> connections_of(const Server& server, const Detail& detail) {
  Few<ConnectionSnapshot> few;
  for (const Channel& channel : server.channels) {
    for (const Worker& worker : channel.applier.workers) {
      ConnectionSnapshot shown = session_of(server, worker.session, worker.log, detail);
      shown.name = channel.applier.is_parallel() ? "(worker)" : "(applier)";
      if (!worker.is_idle() || !shown.temporary_tables.shown.empty()) offer(few, detail.items, [&] { return shown; });
    }
  }
  for (const auto& entry : server.connections)
    offer(few, detail.items, [&] { return client_of(server, entry.first, detail); });
  return few;
}

}  // namespace replsim
