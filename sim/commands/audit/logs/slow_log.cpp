// The slow query log: comment lines, then perhaps `use` and `SET timestamp`, then a statement and a semicolon.

#include <utility>

#include "model/base/text.hpp"
#include "sim/commands/audit/logs/entry_reader.hpp"

namespace replsim::audit {
namespace {

bool is_slow_header(std::string_view line) {
  return line.starts_with("# ") &&
         std::ranges::any_of(std::to_array<std::string_view>({"# Time: ", "# User@Host: ", "# User: ", "# Thread_id: ",
                                                              "# Query_time: ", "# Client: "}),
                             [line](std::string_view start) { return line.starts_with(start); });
}

bool sets_timestamp(std::string_view line) {
  return (line.starts_with("SET timestamp=") || line.starts_with("SET insert_id=") ||
          line.starts_with("SET last_insert_id=")) &&
         line.find_first_of(" ;", 4) + 1 == line.size();
}

std::string_view unquoted(std::string_view name) {
  if (name.ends_with(';')) name.remove_suffix(1);
  return name.size() > 2 && name.front() == '`' ? name.substr(1, name.size() - 2) : name;
}

/// The word that follows the label in a header. It is empty where the next label follows at once.
std::optional<std::string_view> value_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(line.substr(at + label.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  return word.ends_with(':') ? "" : word;
}

class SlowLogReader final : public EntryReader {
 public:
  using EntryReader::EntryReader;

  LineUse take_marked(const Line& line) override {
    const bool has_times = line.text.starts_with("# Query_time: ");
    if (entry_.part != Part::header || (has_times && entry_.has_times)) {
      end_entry();
      entry_ = {.part = Part::header, .line = line.number};
    }
    entry_.has_times |= has_times;
    return take_header(line);
  }

  LineUse take_unmarked(const Line& line) override {
    const std::string_view text = trim(line.text);
    if (text.starts_with("# administrator command: ") && !pending_.is_open()) return take_command(text);
    if (entry_.part == Part::header) return take_header(line);
    const bool has_lost_header = pending_.text().ends_with(';') && pending_.is_open() && sets_timestamp(text);
    if ((has_lost_header || hides_entry(text)) && !pending_.is_in_quote()) {
      end_entry();
      return damaged_entry;
    }
    if (entry_.part == Part::statement) return pending_.add(line);
    return text.empty() ? LineUse::noise() : stray_line;
  }

  void end_entry() override {
    const Entry entry = std::exchange(entry_, {});
    const bool lacks_connection =
        std::exchange(shows_connections_, entry.connection.has_value() || shows_connections_) && !entry.connection;
    if (entry.part != Part::outside && (!pending_.is_open() || lacks_connection))
      lines_.account_for(entry.line, damaged_entry);
    if (!pending_.is_open()) return;
    LoggedStatement logged = pending_.take({log_, entry.connection.value_or(0)});
    if (logged.sql.ends_with(';')) {
      logged.sql.remove_suffix(1);
    } else if (logged.damage == Damage::none) {
      logged.damage = Damage::cut_off;
    }
    if (entry.has_failed) logged.success = LoggedStatement::Success::failed;
    sink_.use(logged.connection, entry.schema.value_or(database_));
    sink_.statement(logged);
  }

 private:
  enum class Part : std::uint8_t { outside, header, statement };
  struct Entry {
    Part part = Part::outside;
    std::uint64_t line = 0;
    bool has_times = false;
    bool has_failed = false;
    std::optional<ConnectionId> connection;
    std::optional<std::string> schema;
  };

  LineUse take_command(std::string_view line) {
    if (line.ends_with("Quit;")) sink_.session_event({log_, entry_.connection.value_or(0)}, SessionEvent::disconnect);
    if (is_one_of(line.substr(line.find(':') + 2), {"Reset Connection;", "Change user;"}))
      sink_.session_event({log_, entry_.connection.value_or(0)}, SessionEvent::reset);
    entry_ = {};
    return LineUse::read();
  }

  LineUse take_comment(std::string_view line) {
    if (line.starts_with("# Time: ")) return LineUse::noise();
    const std::optional<std::string_view> id = value_after(line, line.starts_with("# User") ? "Id:" : "Thread_id:");
    if (const std::optional<std::int64_t> number = parse_integer(id.value_or("")))
      entry_.connection = static_cast<ConnectionId>(*number);
    if (const std::optional<std::string_view> schema = value_after(line, "Schema:")) entry_.schema = *schema;
    for (const std::string_view label : {"Errno:", "Last_errno:"})
      entry_.has_failed |= value_after(line, label).value_or("0") != "0";
    return LineUse::read();
  }

  LineUse take_header(const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.empty()) return LineUse::noise();
    if (text.starts_with('#')) return take_comment(text);
    if (has_control_bytes(text.substr(0, text.find('\'')))) return binary_junk;
    if (text.starts_with("use ") && text.find(';') + 1 == text.size()) {
      database_ = unquoted(trim(text.substr(4)));
      entry_.schema.reset();
      return LineUse::read();
    }
    entry_.part = Part::statement;
    return sets_timestamp(text) ? LineUse::noise() : pending_.add(line);
  }

  Entry entry_;
  bool shows_connections_ = false;
  std::string database_;  // it is logged when it differs from the last entry's, whichever connection that was
};

}  // namespace

const LogForm slow_log{
    LogKind::slow, "slow log", is_slow_header,
    [](std::string_view line) { return line.starts_with("# Query_time: ") || line.starts_with("# User@Host: "); },
    make_entry_reader<SlowLogReader>};

}  // namespace replsim::audit
