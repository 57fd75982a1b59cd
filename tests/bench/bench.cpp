// Times whole processes: replsim on a small scenario, and replsim and sqlite3 on the same bulk workload.

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

/// Runs a program with `input` as its standard input, once an iteration.
void time_process(benchmark::State& state, std::vector<std::string> words, const std::string& input) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  rusage usage{};
  while (state.KeepRunning()) {
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), environ) != 0 ||
        wait4(child, &status, 0, &usage) < 0 || status != 0) {
      state.SkipWithError("the program failed");
    }
  }
  posix_spawn_file_actions_destroy(&files);
  state.counters["peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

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

void ledger(benchmark::State& state, const std::vector<std::string>& words) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("replsim-ledger-{}.sql", getpid());
  std::ofstream file(path);
  write_ledger(file, state.range(0));
  file.close();
  time_process(state, words, path);
  std::filesystem::remove(path);
}

void small_scenario(benchmark::State& state) {
  time_process(state,
               {REPLSIM_PROGRAM, "run", REPLSIM_ROOT "/scenarios/engines/rollback-reorders-myisam.sql", "--json"},
               "/dev/null");
}

BENCHMARK(small_scenario)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ledger, replsim, {REPLSIM_PROGRAM, "run", "-"})
    ->Arg(100'000)
    ->Arg(1'000'000)
    ->MinTime(8)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(ledger, sqlite3, {"sqlite3", ":memory:"})
    ->Arg(100'000)
    ->Arg(1'000'000)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);

}  // namespace

BENCHMARK_MAIN();
