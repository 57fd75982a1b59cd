#pragma once

#include "sim/audit/logs/log_sink.hpp"
#include "sim/audit/logs/quote_tracker.hpp"

namespace replsim::audit {

/// A statement whose lines are still coming in.
class PendingStatement {
 public:
  explicit PendingStatement(LogSink& sink) : sink_(sink) {}

  bool is_open() const { return line_ != 0; }
  std::string_view text() const { return text_; }
  /// Opens it if need be. A line of binary junk is left out, with a note.
  void add(std::string_view line, std::uint64_t number);
  /// Closes it. The view lasts until the next `add`.
  LoggedStatement take(ConnectionId connection, Damage damage = Damage::none);

 private:
  bool is_junk(std::string_view line);

  LogSink& sink_;
  std::string text_;
  std::uint64_t line_ = 0;
  bool is_too_long_ = false;
  QuoteTracker quotes_;
  std::size_t tracked_ = 0;  // how much of the text that has read; most statements never need it
};

inline constexpr std::string_view binary_note = "binary bytes were passed over";
inline constexpr std::string_view stray_note = "a line that belongs to no entry was passed over";

/// A crash, or rotation by copying and truncating, leaves a run of NULs before the next entry.
std::string_view without_leading_nuls(std::string_view line, std::uint64_t number, LogSink& sink);

}  // namespace replsim::audit
