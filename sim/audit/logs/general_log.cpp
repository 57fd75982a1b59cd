// The general query log: a time, a connection, a command and its argument, which may run over lines.

#include "model/base/text.hpp"
#include "sim/audit/logs/log_forms.hpp"
#include "sim/audit/logs/pending_statement.hpp"

namespace replsim::audit {
namespace {

struct Entry {
  ConnectionId connection = 0;
  std::string_view command;
  std::string_view argument;
};

template <typename Test>
std::size_t skip(std::string_view line, std::size_t at, Test test) {
  while (at < line.size() && test(line[at])) ++at;
  return at;
}

/// The size of "2026-12-25T16:08:24.852882Z" or "261225 16:08:34". An old log leaves it out when it has not changed.
std::optional<std::size_t> time_size(std::string_view line) {
  constexpr std::size_t iso_seconds = 19;
  constexpr std::size_t old_seconds = 15;
  if (line.size() > iso_seconds && line[4] == '-' && line[10] == 'T' && line[13] == ':') {
    const std::size_t zone = skip(line, iso_seconds, [](char c) { return is_digit(c) || c == '.'; });
    return zone + (line.substr(zone, 1) == "Z" ? 1 : std::string_view("+00:00").size());
  }
  if (line.size() > old_seconds && is_digit(line[0]) && line[6] == ' ' && line[9] == ':' && line[12] == ':')
    return old_seconds;
  return !line.empty() && is_space(line[0]) ? std::optional<std::size_t>(0) : std::nullopt;
}

/// A tab ends a command, unless a paste has made spaces of it.
std::size_t command_size(std::string_view text) {
  for (const std::string_view known : {"Query", "Execute", "Prepare", "Close stmt", "Connect", "Init DB", "Quit"}) {
    if (text.starts_with(known) && (text.size() == known.size() || is_space(text[known.size()]))) return known.size();
  }
  const std::size_t size = skip(text, 0, [](char c) { return is_letter(c) || c == ' '; });
  const bool is_capitalised = size > 2 && text[0] != to_lower(text[0]) && text[1] != to_upper(text[1]);
  return is_capitalised && text.substr(size, 1) == "\t" ? size : 0;
}

std::optional<Entry> entry_at(std::string_view line) {
  const std::optional<std::size_t> time = time_size(line);
  if (!time) return std::nullopt;
  Entry entry;
  const std::size_t digits = skip(line, *time, is_space);
  std::size_t at = digits;
  for (; at < line.size() && is_digit(line[at]); ++at)
    entry.connection = entry.connection * 10 + static_cast<ConnectionId>(line[at] - '0');
  if (at == digits || at == line.size() || line[at] != ' ') return std::nullopt;
  const std::string_view rest = line.substr(at + 1);
  entry.command = rest.substr(0, command_size(rest));
  entry.argument = rest.substr(std::min(entry.command.size() + 1, rest.size()));
  return entry.command.empty() ? std::nullopt : std::optional(entry);
}

/// As in "shop@localhost on shop using Socket".
std::string_view database_in(std::string_view greeting) {
  const std::size_t on = greeting.find(" on ");
  if (on == std::string_view::npos) return {};
  const std::string_view rest = greeting.substr(on + 4);
  return trim(rest.substr(0, rest.rfind(" using ")));
}

void follow_session(const Entry& entry, LogSink& sink) {
  const bool connects = entry.command == "Connect" || entry.command == "Change user";
  if (connects || entry.command == "Quit") sink.disconnect(entry.connection);
  if (connects) sink.use(entry.connection, database_in(entry.argument));
  if (entry.command == "Init DB") sink.use(entry.connection, trim(entry.argument));
}

void read(LineReader& lines, LogSink& sink) {
  PendingStatement pending(sink);
  ConnectionId connection = 0;
  bool in_other_command = false;
  while (const std::optional<std::string_view> raw = lines.next()) {
    const std::string_view line = without_leading_nuls(*raw, lines.line_number(), sink);
    const std::optional<Entry> entry = entry_at(line);
    if (pending.is_open() && (entry || is_banner(line))) sink.statement(pending.take(connection));
    if (entry) {
      connection = entry->connection;
      in_other_command = entry->command != "Query" && entry->command != "Execute";
      in_other_command ? follow_session(*entry, sink) : pending.add(entry->argument, lines.line_number());
    } else if (pending.is_open()) {
      pending.add(line, lines.line_number());
    } else if (has_control_bytes(line)) {
      sink.note(lines.line_number(), binary_note);
    } else if (!in_other_command && !is_banner(line) && !trim(line).empty()) {
      sink.note(lines.line_number(), stray_note);
    }
  }
  if (pending.is_open())
    sink.statement(pending.take(connection, lines.is_unterminated() ? Damage::perhaps_cut_off : Damage::none));
}

}  // namespace

const LogForm general_log{"general log", [](std::string_view line) { return entry_at(line).has_value(); }, read, true};

}  // namespace replsim::audit
