// The general query log: a time, a connection, a command and its argument, which may run over lines.

#include "model/base/text.hpp"
#include "sim/commands/audit/logs/entry_reader.hpp"

namespace replsim::audit {
namespace {

/// The commonest come first, and each comes before any that is the start of it.
constexpr auto commands = std::to_array<std::string_view>({"Query",
                                                           "Execute",
                                                           "Prepare",
                                                           "Close stmt",
                                                           "Connect Out",
                                                           "Connect",
                                                           "Init DB",
                                                           "Quit",
                                                           "Reset stmt",
                                                           "Ping",
                                                           "Field List",
                                                           "Statistics",
                                                           "Change user",
                                                           "Reset Connection",
                                                           "Reset connection",
                                                           "Set option",
                                                           "Long Data",
                                                           "Fetch",
                                                           "Binlog Dump GTID",
                                                           "Binlog Dump",
                                                           "Register Slave",
                                                           "Register Replica",
                                                           "Refresh",
                                                           "Shutdown",
                                                           "Processlist",
                                                           "Kill",
                                                           "Debug",
                                                           "Delayed insert",
                                                           "Daemon",
                                                           "Sleep",
                                                           "Bulk_execute"});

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
  constexpr std::size_t date_digits = 6;
  if (line.size() > iso_seconds && line[4] == '-' && line[10] == 'T' && line[13] == ':') {
    const std::size_t zone = skip(line, iso_seconds, [](char c) { return is_digit(c) || c == '.'; });
    return zone + (line.substr(zone, 1) == "Z" ? 1 : std::string_view("+00:00").size());
  }
  if (skip(line, 0, is_digit) == date_digits) {
    const std::size_t minutes = skip(line, skip(line, date_digits, is_space), is_digit);
    if (minutes + 6 < line.size() && line[minutes] == ':' && line[minutes + 3] == ':') return minutes + 6;
  }
  return !line.empty() && is_space(line[0]) ? std::optional<std::size_t>(0) : std::nullopt;
}

std::optional<Entry> entry_at(std::string_view line) {
  const std::optional<std::size_t> time = time_size(line);
  if (!time) return std::nullopt;
  Entry entry;
  const std::size_t digits = skip(line, *time, is_space);
  std::size_t at = digits;
  for (; at < line.size() && is_digit(line[at]); ++at)
    entry.connection = entry.connection * 10 + static_cast<ConnectionId>(line[at] - '0');
  if (at == digits || at >= line.size() || !is_space(line[at])) return std::nullopt;
  const std::string_view rest = line.substr(skip(line, at, is_space));
  // A tab ends a command, unless a paste has made spaces of it.
  const auto* command = std::ranges::find_if(commands, [rest](std::string_view known) {
    return rest.starts_with(known) && (rest.size() == known.size() || is_space(rest[known.size()]));
  });
  if (command == commands.end()) return std::nullopt;
  entry.command = *command;
  entry.argument = rest.substr(std::min(command->size() + 1, rest.size()));
  return entry;
}

bool is_general_entry(std::string_view line) { return entry_at(line).has_value(); }

/// As in "shop@localhost on shop using Socket".
std::string_view database_in(std::string_view greeting) {
  const std::size_t on = greeting.find(" on ");
  if (on == std::string_view::npos) return {};
  const std::string_view rest = greeting.substr(on + 3);
  return trim(rest.substr(0, rest.rfind(" using ")));
}

class GeneralLogReader final : public EntryReader {
 public:
  using EntryReader::EntryReader;

  LineUse take_marked(const Line& line) override {
    end_entry();
    const Entry entry = entry_at(line.text).value_or(Entry{});
    connection_ = {log_, entry.connection};
    is_in_prepare_ = entry.command == "Prepare";
    // MySQL leaves the text out of such a line, and logs it in a Prepare entry.
    if (entry.argument.ends_with(" ...") && same_word(entry.argument.substr(0, 8), "prepare ") &&
        !hides_entry(entry.argument))
      return LineUse::noise();
    if (entry.command == "Query" || entry.command == "Execute")
      return pending_.add({entry.argument, line.number, line.has_ending});
    follow_session(entry);
    return !is_in_prepare_ && hides_entry(entry.argument) ? damaged_entry : LineUse::read();
  }

  LineUse take_unmarked(const Line& line) override {
    if (hides_entry(line.text) && !pending_.is_in_quote()) {
      end_entry();
      return damaged_entry;
    }
    if (pending_.is_open()) return pending_.add(line);
    // What is prepared is logged again when it is executed.
    return is_in_prepare_ || trim(line.text).empty() ? LineUse::noise() : stray_line;
  }

  void end_entry() override {
    is_in_prepare_ = false;
    if (pending_.is_open()) sink_.statement(pending_.take(connection_, pending_.damage_by_ending()));
  }

 private:
  void follow_session(const Entry& entry) {
    if (entry.command == "Quit") sink_.session_event(connection_, SessionEvent::disconnect);
    if (entry.command == "Connect") sink_.session_event(connection_, SessionEvent::connect);
    if (is_one_of(entry.command, {"Change user", "Reset connection"}))
      sink_.session_event(connection_, SessionEvent::reset);
    if (entry.command == "Connect" || entry.command == "Change user")
      sink_.use(connection_, database_in(entry.argument));
    if (entry.command == "Init DB") sink_.use(connection_, trim(entry.argument));
  }

  LoggedConnection connection_;
  bool is_in_prepare_ = false;
};

}  // namespace

const LogForm general_log{LogKind::general, "general log", is_general_entry, is_general_entry,
                          make_entry_reader<GeneralLogReader>};

}  // namespace replsim::audit
