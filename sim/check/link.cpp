#include "sim/check/link.hpp"

#include "reports/events.hpp"
#include "sim/check/causes.hpp"

namespace replsim {
namespace {

/// Whether an open transaction on the source has changed the table at once, and is yet to log that.
bool has_change_in_flight(const Server& source, const TableSchema& table) {
  return !table.is_transactional() && std::ranges::any_of(source.connections, [&table](const auto& connection) {
    return std::ranges::any_of(connection.second.log.transaction_cache, [&table](const Event& event) {
      return event.query() != nullptr && uses_table(event, table.name);
    });
  });
}

WideInteger largest_value(const Store& store, const Table& table, std::string_view column_name) {
  WideInteger largest = 0;
  const std::optional<std::size_t> column = table.schema().find_column(column_name);
  for (const Row& row : column ? store.committed_rows(table) : std::vector<Row>{}) {
    if (row[*column].kind() == Value::Kind::integer) largest = std::max(largest, row[*column].as_integer());
  }
  return largest;
}

std::optional<Finding> check_counter(const Link& link, const Table& source, const Table& replica) {
  const std::optional<std::size_t> column = replica.schema().auto_column();
  if (!column || replica.schema().engine == Engine::blackhole) return std::nullopt;
  const std::string& name = replica.schema().columns[*column].name;
  const WideInteger own = largest_value(link.replica.instance.store, replica, name);
  const WideInteger taken = std::max(own, largest_value(link.source.instance.store, source, name));
  const std::uint64_t next = replica.next_auto_value();
  if (next > taken || next == ~std::uint64_t{0}) return std::nullopt;
  const std::string table = replica.schema().name.qualified();
  Finding finding =
      link.finding(FindingKind::auto_increment_collision, table,
                   fmt::format("{} would give {} ids that are already in use", link.replica_name(), table));
  finding.cause = {"counter-behind-rows",
                   fmt::format("Its next value for {} is {}, but {} has rows up to {}. If it is promoted, new rows get "
                               "ids that those rows have.",
                               name, next, own >= next ? link.replica_name() : link.source_name(), taken),
                   fmt::format("Before promoting {}, run ALTER TABLE {} AUTO_INCREMENT = {} there.",
                               link.replica_name(), quoted(replica.schema().name), taken + 1)};
  return finding;
}

void check_link(const Link& link, std::vector<Finding>& findings) {
  if (std::optional<Finding> stopped = check_stopped(link)) return findings.push_back(std::move(*stopped));
  if (const std::size_t behind = groups_behind(link.source, link.channel); behind > 0) {
    Finding& finding = findings.emplace_back(
        link.finding(FindingKind::behind, {},
                     fmt::format("{} is {} behind {}, so its data was not compared", link.replica_name(),
                                 count_of(behind, "transaction"), link.source_name())));
    finding.is_fault = false;
    finding.cause = {"stopped-by-command", "STOP REPLICA is still in effect.", "Run START REPLICA."};
    return;
  }
  for (const auto& entry : link.source.instance.store.tables()) {
    const Table& table = entry.second;
    const Table* copy =
        table.schema().temporary ? nullptr : link.replica.instance.store.find_table(table.schema().name);
    if (copy == nullptr || has_change_in_flight(link.source, table.schema())) continue;
    if (std::optional<Finding> rows = check_rows(link, table, *copy)) findings.push_back(std::move(*rows));
    if (std::optional<Finding> counter = check_counter(link, table, *copy)) findings.push_back(std::move(*counter));
  }
  std::ranges::move(check_schemas(link), std::back_inserter(findings));
}

}  // namespace

std::size_t groups_behind(const Server& source, const Channel& channel) {
  return source.binlog.groups.size() - channel.next_to_fetch + channel.relay_log.size();
}

std::optional<Finding> check_stopped(const Link& link) {
  const Channel& channel = link.channel;
  const Condition& error = channel.stop ? channel.stop->error : channel.receiver_error;
  if (error.code == ErrorCode::none) return std::nullopt;
  Finding finding =
      link.finding(FindingKind::replication_stopped, {},
                   fmt::format("{} stopped with error {}: {}", link.replica_name(), error.number(), error.message));
  finding.error = error.number();
  if (!channel.stop) {
    finding.cause = {"receiver-refused", error.message + ", so the replica cannot read its log.",
                     "Correct that, and run START REPLICA."};
    return finding;
  }
  const Event& event = channel.stop->group->events[channel.stop->event];
  finding.place = link.scenario.place_of(event.step);
  finding.event = event_name(event);
  if (const std::vector<ObjectName> tables = tables_of(event); !tables.empty())
    finding.table = tables.front().qualified();
  finding.cause = explain_stop(link, event, error);
  return finding;
}

std::vector<Finding> check_replicas(const Scenario& scenario, const World& world) {
  std::vector<Finding> findings;
  for (ServerId id = 0; id < world.server_count(); ++id) {
    for (const Channel& channel : world.server(id).channels)
      check_link({scenario, world.server(channel.source), world.server(id), channel}, findings);
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::pair{finding.kind, finding.place ? finding.place->line : 0};
  });
  return findings;
}

}  // namespace replsim
