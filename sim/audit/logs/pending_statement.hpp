#pragma once

#include "sim/audit/logs/log_sink.hpp"

namespace replsim::audit {

/// Follows SQL's quotes and comments from line to line.
class QuoteTracker {
 public:
  /// Reads up to the delimiter, if the line has one outside quotes and comments, and gives its position.
  std::size_t read(std::string_view line, std::string_view delimiter = {});
  bool is_open() const { return closer_ != 0; }
  bool has_met_sql() const { return has_met_sql_; }
  /// Control characters outside quotes, which no SQL has.
  bool has_met_binary() const { return has_met_binary_; }

 private:
  std::size_t skip_open(std::string_view line, std::size_t at);

  char closer_ = 0;  // the quote that is open, or '*' in a comment
  bool has_met_sql_ = false;
  bool has_met_binary_ = false;
};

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

bool has_control_bytes(std::string_view text);
inline constexpr std::string_view binary_note = "binary bytes were passed over";
inline constexpr std::string_view stray_note = "a line that belongs to no entry was passed over";

/// A crash, or rotation by copying and truncating, leaves a run of NULs before the next entry.
std::string_view without_leading_nuls(std::string_view line, std::uint64_t number, LogSink& sink);

}  // namespace replsim::audit
