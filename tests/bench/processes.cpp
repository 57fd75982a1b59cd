// Times whole processes: replsim on small and large scenarios, and sqlite3 and pt-query-digest on the same workloads.

#include <array>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/time_process.hpp"

namespace {

std::string scratch_file(std::string_view extension) {
  return std::filesystem::temp_directory_path() / fmt::format("replsim-bench-{}.{}", getpid(), extension);
}

}  // namespace

void time_process(benchmark::State& state, std::vector<std::string> words, const std::string& input,
                  const std::string& output, int highest_status) {
  // The peak memory of a child of ours would count this process's own, so GNU time stands between.
  const std::string peak_file = scratch_file("peak");
  words.insert(words.begin(), {"time", "--quiet", "--format=%M", "--output=" + peak_file});
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  while (state.KeepRunning()) {
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), environ) != 0 ||
        waitpid(child, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) > highest_status) {
      state.SkipWithError("the program failed");
    }
  }
  posix_spawn_file_actions_destroy(&files);
  double kibibytes = 0;
  std::ifstream(peak_file) >> kibibytes;
  std::filesystem::remove(peak_file);
  state.counters["peak_MiB"] = kibibytes / 1024;
}

namespace {

/// A ledger: single-row statements by primary key, ten to a transaction; 40% inserts, 50% updates and 10% deletes.
void write_ledger(std::ostream& out, std::int64_t statements) {
  std::mt19937 dice(1);
  std::vector<std::size_t> live;
  std::size_t created = 0;
  out << "CREATE TABLE accounts (id INT PRIMARY KEY, owner VARCHAR(40) NOT NULL, balance INT NOT NULL);\n";
  for (std::int64_t at = 0; at < statements; ++at) {
    if (at % 10 == 0) out << "BEGIN;\n";
    const auto roll = live.empty() ? 0 : dice() % 10;
    if (roll < 4) {
      live.push_back(++created);
      out << fmt::format("INSERT INTO accounts VALUES ({}, 'owner-{}', {});\n", created, dice() % 1'000'000,
                         dice() % 1000);
    } else if (roll < 9) {
      out << fmt::format("UPDATE accounts SET balance = balance + {} WHERE id = {};\n", dice() % 50 + 1,
                         live[dice() % live.size()]);
    } else {
      std::swap(live[dice() % live.size()], live.back());
      out << fmt::format("DELETE FROM accounts WHERE id = {};\n", live.back());
      live.pop_back();
    }
    if (at % 10 == 9) out << "COMMIT;\n";
  }
}

/// Each server has up to four replicas.
void write_tree(std::ostream& out, std::int64_t servers) {
  out << ".defaults gtid_mode=ON\n.server s0\n";
  for (std::int64_t at = 1; at < servers; ++at)
    out << fmt::format(".server s{0}\n.replicate s{1} -> s{0}\n", at, (at - 1) / 4);
  out << "CREATE TABLE t (id INT PRIMARY KEY, v INT);\n";
  for (int at = 1; at < 1000; ++at) out << fmt::format("INSERT INTO t VALUES ({0}, {0});\n", at);
}

/// The event changes a row on every lap, which takes longer to call a loop than one that changes nothing.
void write_looping_ring(std::ostream& out, std::int64_t servers) {
  out << ".defaults binlog_format=STATEMENT\n";
  for (std::int64_t at = 0; at < servers; ++at)
    out << fmt::format(".server s{0}\n.replicate s{0} -> s{1}\n", at, (at + 1) % servers);
  out << "CREATE TABLE t (v INT);\nINSERT INTO t VALUES (0);\n.hold s0\nUPDATE t SET v = v + 1;\n"
         "SET GLOBAL server_id = 100000;\n.release s0\n.expect loop\n";
}

/// A thousand transactions on a pair that has had so many before.
void write_long_history(std::ostream& out, std::int64_t past) {
  out << ".defaults gtid_mode=ON\n.server m\n.server s\n";
  for (const char* server : {"s", "m"})
    out << fmt::format("{}> SET GLOBAL gtid_purged = '${{m.uuid}}:1-{}';\n", server, past);
  out << ".replicate m -> s\nCREATE TABLE t (v INT);\n";
  for (int at = 1; at < 1000; ++at) out << "INSERT INTO t VALUES (1);\n";
}

/// Transactions that each update two of five InnoDB rows and a MyISAM counter, with two replicas. No schedule goes
/// wrong under ROW, so a search has to be exhaustive.
void write_transfers(std::ostream& out, std::int64_t connections) {
  constexpr std::array<std::array<std::string_view, 4>, 5> work{
      {{"- 10 WHERE id = 1", "+ 1", "+ 10 WHERE id = 2", "COMMIT"},
       {"* 2 WHERE id = 2", "* 3", "+ 5 WHERE id = 3", "COMMIT"},
       {"- 7 WHERE id = 3", "+ 5", "* 3 WHERE id = 1", "ROLLBACK"},
       {"+ 3 WHERE id = 4", "- 2", "* 5 WHERE id = 2", "COMMIT"},
       {"- 1 WHERE id = 5", "* 2", "+ 9 WHERE id = 4", "COMMIT"}}};
  out << ".defaults binlog_format=ROW\n.server m\n.server s1\n.server s2\n.replicate m -> s1\n.replicate m -> s2\n"
         "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT);\nCREATE TABLE hits (id INT PRIMARY KEY, n INT) "
         "ENGINE=MyISAM;\n"
         "INSERT INTO accounts VALUES (1, 100), (2, 100), (3, 100), (4, 100), (5, 100);\nINSERT INTO hits VALUES (1, "
         "1);\n";
  for (std::size_t at = 0; at < static_cast<std::size_t>(connections); ++at) {
    const auto [first, count, second, end] = work.at(at);
    out << fmt::format(
        "m/c{0}> BEGIN;\nm/c{0}> UPDATE accounts SET balance = balance {1};\nm/c{0}> UPDATE hits SET n = n {2};\n"
        "m/c{0}> UPDATE accounts SET balance = balance {3};\nm/c{0}> {4};\n",
        at, first, count, second, end);
  }
}

/// One paste of a dead source's replicas. Each has the purged history of 49 earlier sources, and lags by its own
/// amount.
void write_statuses(std::ostream& out, std::int64_t replicas) {
  const auto uuid = [](std::int64_t number) {
    return fmt::format("{:08x}-1111-11ef-8000-0242ac110002", number * 7919);
  };
  std::string history;
  for (std::int64_t source = 1; source < 50; ++source)
    history += fmt::format("{}:1-{},\n", uuid(source), source * 100'000'000);
  for (std::int64_t at = 1; at <= replicas; ++at) {
    const std::string own = fmt::format("{}:1-{}", uuid(50), 5'000'000'000 - at * 13);
    out << fmt::format(
        "== s{0} ==\n*** 1. row ***\nSource_Host: m\nSource_Port: 3306\nSource_Log_File: "
        "binlog.000009\nRead_Source_Log_Pos: 197\n"
        "Relay_Source_Log_File: binlog.000009\nExec_Source_Log_Pos: 197\nReplica_IO_Running: "
        "Connecting\nReplica_SQL_Running: Yes\n"
        "Replicate_Do_DB:\nReplicate_Ignore_DB:\nReplicate_Do_Table:\nReplicate_Ignore_Table:\nReplicate_Wild_Do_Table:"
        "\n"
        "Replicate_Wild_Ignore_Table:\nReplicate_Ignore_Server_Ids:\nSQL_Delay: 0\nLast_SQL_Errno: "
        "0\nSource_Server_Id: 9999\n"
        "Source_UUID: {1}\nRetrieved_Gtid_Set: {2}\nExecuted_Gtid_Set: {3}{2}\nAuto_Position: 1\n"
        "*** 1. row ***\n@@server_id: {0}\n@@server_uuid: {4}\n@@version: 8.4.2\n@@log_bin: 1\n@@log_replica_updates: "
        "1\n"
        "@@binlog_format: ROW\n@@gtid_mode: ON\n@@gtid_purged: {3}{1}:1-4000000000\n",
        at, uuid(50), own, history, uuid(100 + at));
  }
}

/// One of the shop's logs over and over, to so many megabytes, with other ids in its statements each time.
void write_log(std::ostream& out, const std::string& name, std::int64_t megabytes) {
  std::ifstream file(REPLSIM_ROOT "/tests/data/shop-mysql-8.4/" + name);
  std::string sample(std::istreambuf_iterator<char>(file), {});
  const std::size_t body = sample.find('\n', sample.find("Argument")) + 1;
  out << sample.substr(0, body);
  for (std::size_t round = 1; out.tellp() < megabytes * 1'000'000; ++round) {
    constexpr std::string_view label = "id = ";
    std::size_t done = body;
    for (std::size_t at = 0; (at = sample.find(label, done)) != std::string::npos; done = at + label.size()) {
      out << std::string_view(sample).substr(done, at - done) << label;
      if (std::isdigit(sample[at + label.size()]) != 0) out << round;
    }
    out << std::string_view(sample).substr(done);
  }
}

using Workload = void (*)(std::ostream&, std::int64_t);

void time_workload(benchmark::State& state, const std::vector<std::string>& words, Workload write,
                   const std::string& output = "/dev/null") {
  const std::string path = scratch_file("sql");
  std::ofstream file(path);
  write(file, state.range(0));
  file.close();
  time_process(state, words, path, output);
  std::filesystem::remove(path);
}

void run(benchmark::State& state, Workload write) { time_workload(state, {REPLSIM_PROGRAM, "run", "-"}, write); }

void failover(benchmark::State& state) {
  time_workload(state, {REPLSIM_PROGRAM, "failover", "-", "--json"}, write_statuses);
}

void sqlite3(benchmark::State& state, Workload write) { time_workload(state, {"sqlite3", ":memory:"}, write); }

/// A policy against itself, on so many cores. A run is one pattern under one policy in one format.
void policy_diff(benchmark::State& state) {
  constexpr std::array<double, 7> patterns_by_depth{8, 24, 168, 1448, 12'712, 111'016, 962'984};
  const std::string cores = fmt::format("0-{}", state.range(1) - 1);
  time_process(state,
               {"taskset", "-c", cores, REPLSIM_PROGRAM, "policy", "diff", "mysql-8.4", "mysql-8.4", "--depth",
                std::to_string(state.range(0))},
               "/dev/null");
  state.counters["runs"] = {6 * patterns_by_depth.at(static_cast<std::size_t>(state.range(0))),
                            benchmark::Counter::kIsIterationInvariantRate};
}

/// So many connections on so many cores.
void explore(benchmark::State& state) {
  const std::string output = scratch_file("json");
  time_workload(state,
                {"taskset", "-c", fmt::format("0-{}", state.range(1) - 1), REPLSIM_PROGRAM, "explore", "-", "--json"},
                write_transfers, output);
  const auto result = nlohmann::json::parse(std::ifstream(output));
  std::filesystem::remove(output);
  state.counters["states"] = result.at("states").get<double>();
  state.counters["transitions"] = {result.at("transitions").get<double>(),
                                   benchmark::Counter::kIsIterationInvariantRate};
  state.counters["bytes_a_state"] = result.at("visited_bytes").get<double>() / result.at("states").get<double>();
}

/// On one core. The shop's workload has risks, so the audit's status is 1.
void time_log(benchmark::State& state, std::vector<std::string> words, const std::string& name) {
  const std::string path = scratch_file("log");
  std::ofstream file(path);
  write_log(file, name, state.range(0));
  file.close();
  words.insert(words.begin(), {"taskset", "-c", "0"});
  time_process(state, words, path, "/dev/null", 1);
  state.counters["MB"] = {static_cast<double>(state.range(0)), benchmark::Counter::kIsIterationInvariantRate};
  std::filesystem::remove(path);
}

void audit(benchmark::State& state, const std::string& name) {
  const std::string dump = REPLSIM_ROOT "/tests/data/shop-mysql-8.4.sql";
  time_log(state, {REPLSIM_PROGRAM, "audit", "--schema", dump, "-"}, name);
}

void pt_query_digest(benchmark::State& state) {
  time_log(state, {"pt-query-digest", "--no-version-check", "-"}, "slow.log");
}

void small_scenario(benchmark::State& state) {
  time_process(state, {REPLSIM_PROGRAM, "run", "rollback-reorders-myisam", "--json"}, "/dev/null");
}

BENCHMARK(small_scenario)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(policy_diff)
    ->ArgNames({"depth", "cores"})
    ->Args({5, 1})
    ->Args({5, 2})
    ->Args({6, 2})
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(explore)
    ->ArgNames({"connections", "cores"})
    ->ArgsProduct({{3, 4, 5}, {1, 2}})
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(audit, general_log, "general.log")->Arg(1000)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(audit, slow_log, "slow.log")->Arg(50)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(pt_query_digest)->Arg(50)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(failover)->Arg(200)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(run, tree, write_tree)->Arg(1000)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(run, looping_ring, write_looping_ring)->Arg(100)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(run, long_history, write_long_history)
    ->Arg(10)
    ->Arg(10'000'000'000)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(run, ledger, write_ledger)
    ->Arg(100'000)
    ->Arg(1'000'000)
    ->MinTime(8)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(sqlite3, ledger, write_ledger)->Arg(100'000)->Arg(1'000'000)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace

BENCHMARK_MAIN();
