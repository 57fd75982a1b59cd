// A served fleet under sysbench, beside real MariaDB servers. serve.sh does the work.
#include <cstdio>
#include <memory>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "model/base/text.hpp"

namespace replsim {
namespace {

/// The script prints a name and a number on each line.
void serve_measure(benchmark::State& state, const char* measure) {
  const std::string command =
      fmt::format("bash '{}/tests/bench/serve.sh' '{}' {}", REPLSIM_ROOT, REPLSIM_PROGRAM, measure);
  while (state.KeepRunning()) {
    FILE* output = popen(command.c_str(), "r");
    for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), output) != nullptr;) {
      const std::vector<std::string_view> words = split(trim(line.data()), ' ');
      state.counters[std::string(words.front())] = std::stod(std::string(words.back()));
    }
    if (pclose(output) != 0) state.SkipWithError("the script failed");
  }
}

BENCHMARK_CAPTURE(serve_measure, start, "start")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, sysbench, "throughput")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, connections, "connections")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, trial, "trial")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(serve_measure, ten_minutes, "memory")->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

}  // namespace

}  // namespace replsim
