// Ordinary workloads whose time should grow with their size and no faster. Each is run at its usual size and at ten
// times that, in process, and the counter `growth` is the ratio of the two times.

#include <chrono>

#include <benchmark/benchmark.h>

#include "sim/runner/runner.hpp"

namespace replsim::growth_benchmarks {
namespace {

using Workload = std::string (*)(int size);

std::string table(std::string_view name, int size) {
  std::string sql = fmt::format("CREATE TABLE {} (id INT PRIMARY KEY, v INT, s VARCHAR(40))", name);
  for (int id = 1; id <= size; ++id)
    sql += fmt::format("{1}({0}, {0}, 's{0}')", id,
                       id % 1000 == 1 ? fmt::format(";\nINSERT INTO {} VALUES ", name) : ", ");
  return sql + ";\n";
}

/// `pattern` has {0} for each number, from 1 up to `size` in strides.
std::string repeated(std::string_view pattern, int size, int stride = 1) {
  std::string text;
  for (int number = 1; number <= size; number += stride) text += fmt::format(fmt::runtime(pattern), number);
  return text;
}

std::string waiters(int size) {
  return table("t", 1) + "source/holder> BEGIN; UPDATE t SET v = 0 WHERE id = 1;\n" +
         repeated("source/c{0}> UPDATE t SET v = v + 1 WHERE id = 1;\n", size) + "source/holder> COMMIT;\n";
}

std::string dumped_children(int size) {
  return table("parent", 2) +
         repeated(
             "DROP TABLE IF EXISTS t{0};\n"
             "CREATE TABLE t{0} (id INT PRIMARY KEY, v INT, FOREIGN KEY (v) REFERENCES parent (id));\n"
             "LOCK TABLES t{0} WRITE; ALTER TABLE t{0} DISABLE KEYS; INSERT INTO t{0} VALUES (1, 1), (2, 2);\n"
             "ALTER TABLE t{0} ENABLE KEYS; UNLOCK TABLES;\n",
             size);
}

std::string unindexed_join(int size) {
  return table("a", size) + table("b", size) + "SELECT COUNT(*) FROM a JOIN b ON a.s = b.s;\n";
}

std::string left_join_to_totals(int size) {
  return table("a", size) + table("b", size) +
         "UPDATE a LEFT JOIN (SELECT v, SUM(id) AS total FROM b GROUP BY v) x ON x.v = a.id SET a.v = x.total + 1;\n";
}

std::string key_list(int size) {
  return table("t", size) + "UPDATE t SET v = 0 WHERE id IN (0" + repeated(", {0}", size, 2) + ");\n";
}

std::string text_list(int size) {
  return table("t", size) + "UPDATE t SET v = 0 WHERE s IN (''" + repeated(", 's{0}'", size, 10) + ");\n";
}

std::string highest_key(int size) { return table("t", size) + repeated("SELECT MAX(id) FROM t;\n", size, 10); }

std::string findings(int size) {
  return ".defaults binlog_format=STATEMENT\n" +
         repeated("CREATE TABLE t{0} (id INT PRIMARY KEY, s CHAR(36)); INSERT INTO t{0} VALUES (1, UUID());\n", size);
}

double seconds_to_run(benchmark::State& state, const std::string& script) {
  const auto start = std::chrono::steady_clock::now();
  if (run_scenario("growth.sql", script).refusal) state.SkipWithError("the workload was refused");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void growth(benchmark::State& state, Workload workload, int usual_size) {
  const std::string usual = workload(usual_size);
  const std::string tenfold = workload(10 * usual_size);
  double usual_seconds = 0;
  double tenfold_seconds = 0;
  while (state.KeepRunning()) {
    usual_seconds += seconds_to_run(state, usual);
    tenfold_seconds += seconds_to_run(state, tenfold);
  }
  state.counters["growth"] = tenfold_seconds / usual_seconds;
}

BENCHMARK_CAPTURE(growth, waiters, waiters, 50)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, dumped_children, dumped_children, 200)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, unindexed_join, unindexed_join, 300)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, left_join_to_totals, left_join_to_totals, 1000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, key_list, key_list, 5000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, text_list, text_list, 1000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, highest_key, highest_key, 2000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, findings, findings, 400)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace replsim::growth_benchmarks
