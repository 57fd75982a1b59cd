#pragma once

#include <cstddef>

namespace replsim {

/// Part `number` of `count`, from 1.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;

  /// Pieces of work are dealt out in turn.
  bool owns(std::size_t piece) const { return piece % count == number - 1; }
};

}  // namespace replsim
