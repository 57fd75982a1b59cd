#pragma once

#include "sim/commands/audit/logs/log_sink.hpp"
#include "sim/commands/audit/logs/quote_tracker.hpp"

namespace replsim::audit {

inline constexpr LineUse binary_junk = LineUse::unread("it has binary bytes, which may have overwritten an entry");

/// A statement whose lines are still coming in.
class PendingStatement {
 public:
  bool is_open() const { return line_ != 0; }
  std::string_view text() const { return text_; }
  /// Whether its last line ends inside a quote or comment.
  bool is_in_quote();
  /// Opens it if need be. A line of binary junk is left out.
  LineUse add(const Line& line);
  /// Closes it. The view lasts until the next `add`.
  LoggedStatement take(LoggedConnection connection, Damage damage = Damage::none);
  /// For a log in which only the end of the line shows that a statement is whole.
  Damage damage_by_ending() const { return has_ending_ ? Damage::none : Damage::perhaps_cut_off; }

 private:
  void track_quotes();

  std::string text_;
  std::uint64_t line_ = 0;
  bool has_ending_ = true;
  bool is_too_long_ = false;
  QuoteTracker quotes_;
  std::size_t tracked_ = 0;  // how much of the text that has read; most statements never need it
};

}  // namespace replsim::audit
