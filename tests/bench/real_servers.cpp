// The same scenarios on the model, in process, and on a pair of real servers from Debian's mariadb-server.

#include <benchmark/benchmark.h>

#include "sim/commands/verify/generator/generator.hpp"
#include "sim/commands/verify/real/real_run.hpp"
#include "sim/runner/runner.hpp"

namespace replsim {
namespace {

constexpr std::size_t scenario_count = 30;

real::ServerPool mariadb() { return real::ServerPool(std::array{std::string("/usr")}); }

/// The first that are generated for just two servers.
std::vector<std::string> pair_scenarios() {
  std::vector<std::string> texts;
  for (std::uint64_t number = 1; texts.size() < scenario_count; ++number) {
    std::string text = generated_scenario(std::array{Release{true, 101'100}}, Sweep::mixed, 1, number);
    if (text.find(".server r") == std::string::npos) texts.push_back(std::move(text));
  }
  return texts;
}

void act_out(const std::string& text, real::ServerPool& pool) {
  Scenario scenario;
  read_scenario(scenario, "bench.sql", text);
  benchmark::DoNotOptimize(real::act_out(scenario, {}, pool, real::Pace::brisk));
}

/// An iteration is one scenario.
template <typename Play>
void time_scenarios(benchmark::State& state, Play play) {
  const std::vector<std::string> texts = pair_scenarios();
  for (std::size_t at = 0; state.KeepRunning(); ++at) play(texts[at % texts.size()]);
}

void scenario_on_model(benchmark::State& state) {
  time_scenarios(state, [](const std::string& text) { benchmark::DoNotOptimize(run_scenario("bench.sql", text)); });
}

void scenario_on_warm_pair(benchmark::State& state) {
  real::ServerPool pool = mariadb();
  act_out(pair_scenarios().front(), pool);
  time_scenarios(state, [&pool](const std::string& text) { act_out(text, pool); });
}

/// With the making of a data directory, and the start of both servers.
void scenario_on_cold_pair(benchmark::State& state) {
  time_scenarios(state, [](const std::string& text) {
    real::ServerPool pool = mariadb();
    act_out(text, pool);
  });
}

BENCHMARK(scenario_on_model)->Iterations(100 * scenario_count)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(scenario_on_warm_pair)->Iterations(scenario_count)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(scenario_on_cold_pair)->Iterations(3)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace replsim
