#pragma once

#include <string>
#include <vector>

#include <benchmark/benchmark.h>

/// Runs a program with `input` as its standard input, once an iteration.
void time_process(benchmark::State& state, std::vector<std::string> words, const std::string& input,
                  const std::string& output = "/dev/null", int highest_status = 0);
