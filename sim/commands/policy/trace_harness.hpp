#pragma once

#include "sim/commands/policy/run_behaviour.hpp"
#include "sim/commands/policy/transaction_pattern.hpp"
#include "sim/runner/serial_runner.hpp"
#include "sim/runner/server_setup.hpp"

namespace replsim {

/// The statements of moves, parsed once. Not for sharing between threads.
class MoveStatements {
 public:
  const sql::StatementPtr& of(Move move, std::size_t position);

 private:
  std::vector<sql::StatementPtr> parsed_;
};

/// A source and replica part-way through a pattern. It does what `run` would, without the script and the report, and a
/// copy lets patterns that start alike share that work.
class TraceHarness {
 public:
  /// With the set-up run.
  explicit TraceHarness(const Overrides& overrides);

  void play(Move move, std::size_t position, MoveStatements& statements);
  /// `pattern` is all that was played.
  Behaviour behaviour(std::span<const Move> pattern) const;

 private:
  SerialRunner runner_;
  std::string errors_;
  std::string warnings_;
};

}  // namespace replsim
