// The measures that need other programs, beside real MariaDB servers. serve.sh and mysqltest.sh do the work.
#include <cstdio>
#include <memory>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "model/base/text.hpp"

namespace replsim {
namespace {

/// The script prints a name and a number on each line.
void run_script(benchmark::State& state, const char* script, const char* measure) {
  const std::string command =
      fmt::format("bash '{}/tests/bench/{}' '{}' {}", REPLSIM_ROOT, script, REPLSIM_PROGRAM, measure);
  while (state.KeepRunning()) {
    FILE* output = popen(command.c_str(), "r");
    for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), output) != nullptr;) {
      const std::vector<std::string_view> words = split(trim(line.data()), ' ');
      state.counters[std::string(words.front())] = std::stod(std::string(words.back()));
    }
    if (pclose(output) != 0) state.SkipWithError("the script failed");
  }
}

void serve_measure(benchmark::State& state, const char* measure) { run_script(state, "serve.sh", measure); }

void mysqltest_measure(benchmark::State& state, const char* measure) { run_script(state, "mysqltest.sh", measure); }

BENCHMARK_CAPTURE(mysqltest_measure, suite, "suite")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(mysqltest_measure, sample, "sample")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(mysqltest_measure, exported, "exported")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, start, "start")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, sysbench, "throughput")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, connections, "connections")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, trial, "trial")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, ten_minutes, "memory")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace

}  // namespace replsim
