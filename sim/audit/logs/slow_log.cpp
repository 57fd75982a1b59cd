// The slow query log: comment lines, then perhaps `use` and `SET timestamp`, then a statement and a semicolon.

#include <charconv>

#include "model/base/text.hpp"
#include "sim/audit/logs/log_forms.hpp"
#include "sim/audit/logs/pending_statement.hpp"

namespace replsim::audit {
namespace {

bool opens_entry(std::string_view line) {
  return line.starts_with("# ") &&
         (line.starts_with("# Time: ") || line.starts_with("# User@Host: ") || line.starts_with("# Query_time: "));
}

bool sets_timestamp(std::string_view line) {
  return line.starts_with("SET timestamp=") || line.starts_with("SET insert_id=") ||
         line.starts_with("SET last_insert_id=");
}

std::string_view unquoted(std::string_view name) {
  if (name.ends_with(';')) name.remove_suffix(1);
  return name.size() > 2 && name.front() == '`' ? name.substr(1, name.size() - 2) : name;
}

/// The number that follows the label and any spaces, or 0.
ConnectionId connection_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return 0;
  const std::string_view rest = trim(line.substr(at + label.size()));
  ConnectionId number = 0;
  return std::from_chars(rest.data(), rest.data() + rest.size(), number).ec == std::errc{} ? number : 0;
}

class SlowLogReader {
 public:
  SlowLogReader(LineReader& lines, LogSink& sink) : lines_(lines), sink_(sink), pending_(sink) {}

  void read() {
    while (const std::optional<std::string_view> line = lines_.next())
      take(without_leading_nuls(*line, lines_.line_number(), sink_));
    flush();
  }

 private:
  enum class Part : std::uint8_t { outside, header, statement };

  void take(std::string_view line) {
    if (opens_entry(line) || is_banner(line)) {
      flush();
      part_ = line.starts_with('#') ? Part::header : Part::outside;
      if (part_ == Part::outside) return;
    }
    if (line.starts_with("# administrator command: ") && !pending_.is_open()) {
      if (line.ends_with("Quit;")) sink_.disconnect(connection_);
    } else if (part_ == Part::statement) {
      pending_.add(line, lines_.line_number());
    } else if (part_ == Part::header) {
      take_header(line);
    } else if (!trim(line).empty()) {
      sink_.note(lines_.line_number(), has_control_bytes(line) ? binary_note : stray_note);
    }
  }

  void take_header(std::string_view line) {
    if (line.starts_with("# User@Host: ")) {
      connection_ = connection_after(line, " Id:");
    } else if (line.starts_with("# Thread_id:")) {
      connection_ = connection_after(line, "Thread_id:");
    } else if (line.starts_with("use ")) {
      database_ = unquoted(trim(line.substr(4)));
    } else if (sets_timestamp(line)) {
      part_ = Part::statement;
    } else if (has_control_bytes(line.substr(0, line.find('\'')))) {
      sink_.note(lines_.line_number(), binary_note);
    } else if (!line.starts_with('#') && !trim(line).empty()) {
      part_ = Part::statement;
      pending_.add(line, lines_.line_number());
    }
  }

  void flush() {
    if (!pending_.is_open()) return;
    LoggedStatement logged = pending_.take(connection_);
    if (logged.sql.ends_with(';')) {
      logged.sql.remove_suffix(1);
    } else if (logged.damage == Damage::none) {
      logged.damage = Damage::cut_off;
    }
    sink_.use(connection_, database_);
    sink_.statement(logged);
  }

  LineReader& lines_;
  LogSink& sink_;
  PendingStatement pending_;
  Part part_ = Part::outside;
  ConnectionId connection_ = 0;
  std::string database_;  // it is logged when it differs from the last entry's, whichever connection that was
};

}  // namespace

const LogForm slow_log{"slow log", opens_entry,
                       [](LineReader& lines, LogSink& sink) { SlowLogReader(lines, sink).read(); }};

}  // namespace replsim::audit
