#pragma once

#include <memory>

#include "sim/commands/audit/logs/pending_statement.hpp"

namespace replsim::audit {

/// Reads the entries of one kind of log. It is given the lines that are marked as its own, and those that follow them.
class EntryReader {
 public:
  struct Context {
    LogId log;
    ServerLogSink& sink;
    LineReader& lines;
  };

  explicit EntryReader(const Context& context) : log_(context.log), sink_(context.sink), lines_(context.lines) {}
  EntryReader(const EntryReader&) = delete;
  EntryReader& operator=(const EntryReader&) = delete;
  virtual ~EntryReader() = default;

  virtual LineUse take_marked(const Line& line) = 0;
  virtual LineUse take_unmarked(const Line& line) = 0;
  /// No more lines of the present entry will come.
  virtual void end_entry() = 0;
  /// Whether it is in the middle of an entry whose statement has yet to start.
  virtual bool awaits_statement() const { return false; }

  PendingStatement& pending() { return pending_; }

 protected:
  LogId log_;
  ServerLogSink& sink_;
  LineReader& lines_;
  PendingStatement pending_;
};

/// Each is defined in a file of this folder.
struct LogForm {
  LogKind kind;
  std::string_view name;
  /// Whether the line is one that no other kind of log has.
  bool (*marks)(std::string_view line);
  /// Whether it is one that no SQL script has either.
  bool (*proves)(std::string_view line);
  std::unique_ptr<EntryReader> (*make_reader)(const EntryReader::Context& context);
};

extern const LogForm general_log;
extern const LogForm slow_log;
extern const LogForm binlog_text;
extern const LogForm error_log;

template <typename Reader>
std::unique_ptr<EntryReader> make_entry_reader(const EntryReader::Context& context) {
  return std::make_unique<Reader>(context);
}

inline constexpr LineUse stray_line = LineUse::unread("it belongs to no entry of a log that the audit reads");
inline constexpr LineUse damaged_entry = LineUse::unread("it is part of an entry that is damaged or incomplete");

inline bool has_part(std::string_view line, std::string_view part) { return line.find(part) != std::string_view::npos; }

/// Whether an entry of a general log, or a warning, lies in a line that was not recognised as one.
bool hides_entry(std::string_view line);
/// Whether text that would otherwise be passed over may be a statement, or a part of one.
bool may_hold_statement(std::string_view line);
/// A line that an error log has between its messages, such as InnoDB's.
bool is_server_chatter(std::string_view line);

}  // namespace replsim::audit
