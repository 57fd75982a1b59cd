#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace replsim::audit {

using ConnectionId = std::uint64_t;

enum class Damage : std::uint8_t {
  none,
  perhaps_cut_off,  // the file ends with it, and nothing shows that it is whole
  cut_off,
  too_long,
};

struct LoggedStatement {
  std::string_view sql;
  std::uint64_t line = 0;
  ConnectionId connection = 0;
  Damage damage = Damage::none;
};

/// What a log says, whatever its form. Views last only for the call.
class LogSink {
 public:
  LogSink() = default;
  LogSink(const LogSink&) = delete;
  LogSink& operator=(const LogSink&) = delete;
  virtual ~LogSink() = default;

  virtual void use(ConnectionId connection, std::string_view database) = 0;
  virtual void disconnect(ConnectionId connection) = 0;

  virtual void statement(const LoggedStatement& logged) = 0;
  /// A statement that the server wrote to say what state the session was in, such as BEGIN in a binary log.
  virtual void framing(const LoggedStatement& logged) = 0;
  /// A line of the error log. One run of a statement has a line for each reason.
  virtual void warning(const LoggedStatement& logged, bool is_further_reason) = 0;
  /// On something that could not be read. The same text is reported once, with a count.
  virtual void note(std::uint64_t line, std::string_view text) = 0;
};

}  // namespace replsim::audit
