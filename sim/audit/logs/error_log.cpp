// The error log, for its warnings of unsafe statements. MariaDB lets a statement run over lines, and MySQL does not.

#include "model/base/text.hpp"
#include "sim/audit/logs/log_forms.hpp"
#include "sim/audit/logs/pending_statement.hpp"

namespace replsim::audit {
namespace {

constexpr auto absent = std::string_view::npos;

/// The level comes after a time, and perhaps after syslog's own time and host.
bool has_level(std::string_view line) {
  const std::string_view start = line.substr(0, line.find_first_of("'\"`"));
  return std::ranges::any_of(std::array{"[Note]", "[Warning]", "[ERROR]", "[System]"},
                             [start](std::string_view level) { return start.find(level) != absent; });
}

bool starts_with_time(std::string_view line) {
  return line.size() > 15 && is_digit(line[0]) && ((line[4] == '-' && line[13] == ':') || line[9] == ':');
}

struct Warning {
  std::string_view reason;
  std::string_view sql;
};

std::optional<Warning> warning_in(std::string_view line) {
  constexpr std::string_view label = "Statement: ";
  const std::size_t start =
      std::min(line.find("Unsafe statement written to the binary log"), line.find("Statement may not be safe to log"));
  const std::size_t end = start == absent ? absent : line.find(label, start);
  if (end == absent || line.find_first_of("'\"") < start) return std::nullopt;
  return Warning{line.substr(start, end - start), line.substr(end + label.size())};
}

class ErrorLogReader {
 public:
  ErrorLogReader(LineReader& lines, LogSink& sink) : lines_(lines), sink_(sink), pending_(sink) {}

  void read() {
    while (const std::optional<std::string_view> line = lines_.next())
      take(without_leading_nuls(*line, lines_.line_number(), sink_));
    flush(lines_.is_unterminated() ? Damage::perhaps_cut_off : Damage::none);
  }

 private:
  void take(std::string_view line) {
    const std::uint64_t number = lines_.line_number();
    if (const std::optional<Warning> warning = warning_in(line)) {
      flush(Damage::none);
      reason_ = warning->reason;
      pending_.add(warning->sql, number);
    } else if (has_level(line) || starts_with_time(line)) {
      flush(Damage::none);
      if (line.find("Suppressing warnings of type") != absent)
        sink_.note(number, "the server suppressed warnings, so the log does not have them all");
    } else if (pending_.is_open()) {
      pending_.add(line, number);
    } else if (has_control_bytes(line)) {
      sink_.note(number, binary_note);
    }
  }

  void flush(Damage damage) {
    if (!pending_.is_open()) return;
    const LoggedStatement logged = pending_.take(0, damage);
    const bool is_further_reason = logged.sql == last_sql_ && reason_ != first_reason_;
    sink_.warning(logged, is_further_reason);
    if (is_further_reason) return;
    last_sql_ = logged.sql;
    first_reason_ = reason_;
  }

  LineReader& lines_;
  LogSink& sink_;
  PendingStatement pending_;
  std::string reason_;
  std::string last_sql_;
  std::string first_reason_;
};

}  // namespace

const LogForm error_log{
    "error log",
    [](std::string_view line) { return warning_in(line).has_value() || (starts_with_time(line) && has_level(line)); },
    [](LineReader& lines, LogSink& sink) { ErrorLogReader(lines, sink).read(); }, true};

}  // namespace replsim::audit
