#pragma once

#include <cstdint>
#include <string_view>

#include "sim/formats/line_reader.hpp"

namespace replsim::audit {

enum class LogKind : std::uint8_t { general, slow, binlog, error, script };

/// Whether what a prepared statement runs is an entry of its own.
constexpr bool shows_executed_text(LogKind kind) { return kind != LogKind::slow && kind != LogKind::script; }

/// One log of one server. A file may hold several, and each numbers its connections for itself.
struct LogId {
  std::uint32_t server = 0;
  LogKind kind = LogKind::script;

  auto operator<=>(const LogId&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 misreads it
};

using ConnectionId = std::uint64_t;

struct LoggedConnection {
  LogId log;
  ConnectionId id = 0;
};

enum class Damage : std::uint8_t {
  none,
  perhaps_cut_off,  // the file ends with it, and nothing shows that it is whole
  cut_off,
  too_long,
};

/// What a client sent in one piece, which may be several statements.
struct LoggedStatement {
  std::string_view sql;
  std::uint64_t line = 0;
  LoggedConnection connection;
  Damage damage = Damage::none;
  /// A failed statement is still judged, as its next run may succeed. But it changes neither session nor schema.
  enum class Success : std::uint8_t { assumed, doubtful, failed } success = Success::assumed;
};

enum class SessionEvent : std::uint8_t { connect, reset, disconnect };
enum class ServerEvent : std::uint8_t {
  reopened_log,  // as it does when it starts, and at FLUSH LOGS
  started,
};

/// What a log says, whatever its kind. Views last only for the call.
class LogSink {
 public:
  LogSink() = default;
  LogSink(const LogSink&) = delete;
  LogSink& operator=(const LogSink&) = delete;
  virtual ~LogSink() = default;

  virtual void statement(const LoggedStatement& logged) = 0;
  /// On something that does not change the answer. The same text is reported once, with a count.
  virtual void note(std::uint64_t line, std::string_view text) = 0;
  /// What comes between these two is from that file. They nest, where a script has a `source` command.
  virtual void enter_file(const LineReader& lines) = 0;
  virtual void leave_file(const LineReader& lines) = 0;
};

/// What a server's logs say besides their statements.
class ServerLogSink : public LogSink {
 public:
  virtual void use(LoggedConnection connection, std::string_view database) = 0;
  virtual void session_event(LoggedConnection connection, SessionEvent event) = 0;
  virtual void server_event(std::uint32_t server, ServerEvent event) = 0;
  /// A statement that the server wrote to say what state the session was in, such as BEGIN in a binary log.
  virtual void framing(const LoggedStatement& logged) = 0;
  /// A message of the error log. One run of a statement has one for each reason.
  virtual void warning(const LoggedStatement& logged, bool is_further_reason) = 0;
  /// Whether the answer depends on the text of statements that were logged as rows.
  virtual bool needs_text_of_row_events() const = 0;
};

}  // namespace replsim::audit
