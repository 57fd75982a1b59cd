#pragma once

#include <cstddef>
#include <memory>
#include <ostream>

namespace replsim {

/// The stack that a thread needs for input at the limits on nesting.
inline constexpr std::size_t stack_bytes = std::size_t{120} << 20U;

/// Where a command writes, and what is at the other end.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool colours_output = false;
  bool colours_errors = false;
  bool shows_progress = false;
  /// If set, a command leaves its results here, for a process that would rather exit than free them one by one.
  std::shared_ptr<const void>* results = nullptr;
  /// Someone is at a terminal, to be prompted.
  bool is_interactive = false;
};

}  // namespace replsim
