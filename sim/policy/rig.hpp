#pragma once

#include "sim/play/setup.hpp"
#include "sim/policy/behaviour.hpp"
#include "sim/policy/shape.hpp"

namespace replsim {

/// The statements of moves, parsed once. Not for sharing between threads.
class MoveStatements {
 public:
  const sql::StatementPtr& of(Move move, std::size_t position);

 private:
  std::vector<sql::StatementPtr> parsed_;
};

/// A source and replica part-way through a shape. It does what `run` would, without the script and the report, and a
/// copy lets shapes that start alike share that work.
class Rig {
 public:
  /// With the set-up run.
  explicit Rig(const Overrides& overrides);

  void play(Move move, std::size_t position, MoveStatements& statements);
  /// `shape` is all that was played.
  Behaviour behaviour(std::span<const Move> shape) const;

 private:
  void catch_up();

  World world_;
  std::string errors_;
  std::string warnings_;
};

}  // namespace replsim
