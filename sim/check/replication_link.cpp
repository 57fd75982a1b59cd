#include "sim/check/replication_link.hpp"

#include "model/base/text.hpp"
#include "model/exec/system/mysql_tables.hpp"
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
  if (!column || replica.schema().counts_in_groups() || replica.schema().engine == Engine::blackhole)
    return std::nullopt;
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

/// The tables of the replica's sources that go into its table of that name, other than the one given.
std::vector<Feed> other_feeds(const Link& link, const ObjectName& name, const Table& own) {
  std::vector<Feed> feeds;
  if (link.replica.channels.size() == 1 && link.channel.applier.filter.empty()) return feeds;
  for (const Channel& channel : link.replica.channels) {
    const Link other{link.scenario, link.world, link.replica, channel};
    for (const auto& [id, table] : other.source.instance.store.tables()) {
      if (&table != &own && !table.schema().temporary && other.counterpart(table.schema().name) == name)
        feeds.push_back({&other.source, &table});
    }
  }
  return feeds;
}

bool is_blackhole(const Server& server, const ObjectName& name) {
  const Table* table = server.instance.store.find_table(name);
  return table != nullptr && table->schema().engine == Engine::blackhole;
}

/// Past a relay that keeps nothing, a replica is held against the server that the rows came from.
void check_past_relays(const Link& link, const ObjectName& name, const Table& copy, std::vector<Finding>& findings) {
  const Server* holder = &link.source;
  for (ServerId hops = 0; is_blackhole(*holder, name); ++hops) {
    if (holder->channels.size() != 1 || hops == link.world.server_count()) return;
    const Link upper{link.scenario, link.world, *holder, holder->channels.front()};
    if (check_stopped(upper) || check_behind(upper) || upper.counterpart(name) != name) return;
    holder = &upper.source;
  }
  const Table* original = holder->instance.store.find_table(name);
  if (original == nullptr) return;
  if (std::optional<Finding> rows =
          check_rows({link.scenario, link.world, link.replica, link.channel, *holder}, *original, copy, {}))
    findings.push_back(std::move(*rows));
}

void check_table(const Link& link, const Table& table, const Table& copy, std::vector<Finding>& findings) {
  const ObjectName& name = table.schema().name;
  // The first use of a MEMORY table after its source's restart will empty the copy too.
  if (has_change_in_flight(link.source, table.schema()) || link.source.instance.emptied_tables.contains(table.id()))
    return;
  if (link.is_relayed(name))
    return copy.schema().engine == Engine::blackhole ? void() : check_past_relays(link, name, copy, findings);
  const std::vector<Feed> others = other_feeds(link, copy.schema().name, table);
  if (std::optional<Finding> rows = check_rows(link, table, copy, others)) findings.push_back(std::move(*rows));
  if (std::optional<Finding> counter = check_counter(link, table, copy)) findings.push_back(std::move(*counter));
}

Finding left_out(const Link& link, std::vector<std::string> tables) {
  constexpr std::size_t most_named = 5;
  const std::size_t count = tables.size();
  tables.resize(std::min(count, most_named));
  Finding finding = link.finding(FindingKind::filtered, count == 1 ? tables.front() : "",
                                 fmt::format("filters exclude {}{} from {}, so {} not compared", join(tables, ", "),
                                             count > most_named ? fmt::format(" and {} more", count - most_named) : "",
                                             link.replica_name(), count == 1 ? "it was" : "they were"));
  finding.is_fault = false;
  finding.cause = {"filtered", "A binlog-* or replicate-* option excludes this on purpose.",
                   "Nothing, but do not promote this replica."};
  return finding;
}

}  // namespace

std::string line_of(const Scenario& scenario, StepId step) {
  if (step >= scenario.step_count()) return "the end of the script";
  const Place place = scenario.place_of(step);
  if (place.line == 0 && step >= scenario.steps.size()) return "a step that has been trimmed";
  return fmt::format("{}line {}", place.file == scenario.sources.name(0) ? "" : place.file + ' ', place.line);
}

std::optional<ObjectName> name_on_replica(const ObjectName& table, const Server& source, const Channel& channel) {
  const ReplicaFilter& filter = channel.applier.filter;
  ObjectName copy = filter.rewritten(table);
  if (!source.binlog.filter.passes(table.database) || !filter.keeps(copy)) return std::nullopt;
  return copy;
}

bool Link::is_relayed(const ObjectName& table) const {
  if (is_blackhole(source, table)) return !source.channels.empty();
  return is_blackhole(replica, table) && world.has_replicas(replica.id);
}

std::vector<Finding> check_contents(const Link& link) {
  std::vector<Finding> findings = check_schemas(link);
  std::vector<std::string> excluded;
  for (const auto& entry : link.source.instance.store.tables()) {
    const TableSchema& schema = entry.second.schema();
    if (schema.temporary || is_servers_own(schema.name)) continue;
    const std::optional<ObjectName> name = link.counterpart(schema.name);
    if (!name) excluded.push_back(schema.name.qualified());
    if (const Table* copy = name ? link.replica.instance.store.find_table(*name) : nullptr)
      check_table(link, entry.second, *copy, findings);
  }
  if (!excluded.empty()) findings.push_back(left_out(link, std::move(excluded)));
  return findings;
}

}  // namespace replsim
