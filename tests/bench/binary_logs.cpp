// Large binary logs: decoding one, diagnosing an incident from two, and mariadb-binlog on the same.
#include <fstream>
#include <random>

#include "model/binlog/codec/file_encoder.hpp"
#include "model/binlog/codec/row_events.hpp"
#include "sim/formats/binlog_reader.hpp"
#include "sim/io/child_process.hpp"
#include "sim/runner/runner.hpp"
#include "tests/bench/time_process.hpp"

namespace replsim {
namespace {

constexpr std::string_view orders_table =
    "CREATE TABLE test.orders (id BIGINT PRIMARY KEY, customer INT NOT NULL, total DECIMAL(12,2) NOT NULL, state "
    "VARCHAR(12) NOT NULL, "
    "note VARCHAR(200), changed DATETIME(3) NOT NULL);\n";

/// One server's log file, written as it grows.
class LogWriter {
 public:
  LogWriter(const Binlog& log, const std::filesystem::path& folder) {
    std::filesystem::create_directory(folder);
    file_.open(folder / "binlog.000001", std::ios::binary);
    size_ = encode_header(log, log.files.front(), {.bytes = &bytes_});
    file_ << bytes_;
  }

  void add(const Group& group) {
    bytes_.clear();
    size_ += encode_group(group, {size_}, {.bytes = &bytes_});
    file_ << bytes_;
  }

  std::uint64_t size() const { return size_; }

 private:
  std::ofstream file_;
  std::string bytes_;
  std::uint64_t size_ = 0;
};

/// A source with so many megabytes of transactions that each insert an order and update two, and a replica that has
/// applied them. It deleted an order half-way, and has stopped at the last transaction, which updates that.
class LargeIncident {
 public:
  explicit LargeIncident(std::int64_t megabytes) {
    const RunReport run = run_scenario(
        "bench.sql",
        fmt::format(".profile mariadb-10.11\n.defaults binlog_format=ROW binlog_annotate_row_events=OFF\n{}"
                    "INSERT INTO orders VALUES (1, 1, 19.99, 'new', 'leave it with a neighbour', NOW(3));",
                    orders_table));
    sample_ = *run.world.server(0).binlog.groups[1];
    LogWriter source(run.world.server(0).binlog, folder() / "m");
    LogWriter replica(run.world.server(1).binlog, folder() / "s");
    std::mt19937 dice(1);
    bool has_deleted = false;
    for (std::int64_t id = 2; std::cmp_less(source.size(), megabytes * 1'000'000); ++id) {
      const auto earlier = [&] { return 2 + static_cast<std::int64_t>(dice()) % (id - 1); };
      const Group group = transaction(1, {change(RowOperation::insert, id), change(RowOperation::update, earlier()),
                                          change(RowOperation::update, earlier())});
      for (LogWriter* log : {&source, &replica}) log->add(group);
      if (std::cmp_greater(source.size(), megabytes * 500'000) && !std::exchange(has_deleted, true))
        replica.add(transaction(2, {change(RowOperation::erase, 1)}));
    }
    std::ofstream(folder() / "s/status.txt") << fmt::format(
        "*** 1. row ***\nMaster_Host: m\nMaster_Log_File: binlog.000001\nRead_Master_Log_Pos: "
        "{0}\nRelay_Master_Log_File: binlog.000001\nSlave_IO_Running: Yes\n"
        "Slave_SQL_Running: No\nExec_Master_Log_Pos: {0}\nLast_SQL_Errno: 1032\nMaster_Server_Id: 1\n",
        source.size());
    source.add(transaction(1, {change(RowOperation::update, 1)}));
    std::ofstream(folder() / "schema.sql") << orders_table;
  }

  const std::filesystem::path& folder() const { return folder_.path(); }
  std::filesystem::path source_log() const { return folder() / "m/binlog.000001"; }

 private:
  Event change(RowOperation operation, std::int64_t id) const {
    Event event = sample_.events.front();
    Rows& rows = std::get<Rows>(event.body);
    std::vector<Value> values(rows.rows.front().after.begin(), rows.rows.front().after.end());
    values.front() = Value::integer(id);
    const Row row = Row::moved_from(values);
    rows.operation = operation;
    rows.rows = {{operation == RowOperation::insert ? Row{} : row, operation == RowOperation::erase ? Row{} : row}};
    rows.row_bytes = packed_row_bytes(rows.table, rows.rows.front(), nullptr, sample_.format);
    return event;
  }

  Group transaction(std::uint32_t server_id, std::vector<Event> events) {
    Group group = sample_;
    group.id = DomainGtid{0, group.server_id = server_id, ++sequence_};
    group.time += static_cast<Microseconds>(sequence_) * 1000;
    group.events = std::move(events);
    return group;
  }

  TemporaryFolder folder_;
  Group sample_;
  std::uint64_t sequence_ = 0;
};

const LargeIncident& large_incident(std::int64_t megabytes) {
  static std::map<std::int64_t, LargeIncident> made;
  return made.try_emplace(megabytes, megabytes).first->second;
}

/// With the value of every cell, on one core.
void decode_log(benchmark::State& state) {
  const std::filesystem::path log = large_incident(state.range(0)).source_log();
  while (state.KeepRunning()) {
    LogDecoder decoder;
    BinlogReader reader(log, decoder);
    while (std::optional<LoggedGroup> logged = reader.next()) benchmark::DoNotOptimize(logged);
    if (reader.damage()) state.SkipWithError("the log is damaged");
  }
}

void mysqlbinlog_verbose(benchmark::State& state) {
  time_process(state, {"mariadb-binlog", "--no-defaults", "-v", large_incident(state.range(0)).source_log()},
               "/dev/null");
}

/// It reads the replica's log too, which is as large.
void diagnose_incident(benchmark::State& state) {
  const std::filesystem::path output = large_incident(state.range(0)).folder() / "report";
  time_process(state, {REPLSIM_PROGRAM, "diagnose", large_incident(state.range(0)).folder()}, "/dev/null", output, 1);
  std::string verdict;
  std::getline(std::ifstream(output), verdict);
  if (verdict.find("a write that was made on s") == std::string::npos) state.SkipWithError("the cause was not found");
}

BENCHMARK(diagnose_incident)->Arg(1000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(decode_log)->Arg(1000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(mysqlbinlog_verbose)->Arg(1000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace

}  // namespace replsim
