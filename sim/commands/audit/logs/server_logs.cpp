#include "sim/commands/audit/logs/server_logs.hpp"

#include <deque>
#include <map>

#include "model/base/text.hpp"
#include "sim/commands/audit/logs/entry_reader.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/formats/line_prefix.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t most_servers_in_a_log = 1000;

/// In the order of `LogKind`. The error log's marks are the loosest, so it is last.
const std::array<const LogForm*, 4> log_forms{&general_log, &slow_log, &binlog_text, &error_log};

/// One of the three lines that a server writes when it opens its general or slow log.
bool is_banner(std::string_view line) {
  line = trim_trailing_spaces(line);
  return ((line.ends_with("started with:") && has_part(line, ", Version: ")) || line.starts_with("Tcp port: ") ||
          line.starts_with("TCP Port: ") || (line.starts_with("Time") && line.ends_with("Argument"))) &&
         !hides_entry(line);
}

/// Such as the command that printed the log.
bool is_shell_prompt(std::string_view line) {
  const std::size_t sign = line.find_first_of("$#");
  const std::string_view prompt = line.substr(0, sign);
  return sign != std::string_view::npos && line.substr(sign + 1, 1) == " " &&
         !may_hold_statement(line.substr(sign + 1)) &&
         (prompt.empty() ? line.front() == '$' : has_part(prompt, "@") && std::ranges::count(prompt, ' ') < 2);
}

/// The ways to read a line: without all the prefixes that it seems to have, then without fewer, and last as it is.
class Readings {
 public:
  explicit Readings(std::string_view line) {
    readings_[0] = {{}, line};
    for (const auto without : {without_time_prefix, without_origin_prefix, without_time_prefix}) {
      const PrefixedLine& last = readings_[count_ - 1];
      const PrefixedLine next = without(last.text);
      if (next.text.size() < last.text.size())
        readings_[count_++] = {last.origin.empty() ? next.origin : last.origin, next.text};
    }
  }

  std::size_t most_prefixes() const { return count_ - 1; }
  const PrefixedLine& without(std::size_t prefixes) const { return readings_[prefixes]; }

 private:
  std::array<PrefixedLine, 4> readings_;
  std::size_t count_ = 1;
};

const LogForm* form_marked_by(std::string_view line) {
  const auto* found = std::ranges::find_if(log_forms, [line](const LogForm* form) { return form->marks(line); });
  return found == log_forms.end() ? nullptr : *found;
}

/// The lines of one server. Each goes to the reader that it is marked for, or else to the one that had the last.
class ServerLines {
 public:
  ServerLines(std::uint32_t server, ServerLogSink& sink, LineReader& lines) : server_(server), sink_(sink) {
    for (const LogForm* form : log_forms) readers_.push_back(form->make_reader({{server, form->kind}, sink, lines}));
  }

  /// A value in a statement may look like a line of another log.
  bool is_quoting(const LogForm& form) {
    return current_ != nullptr && current_ != &reader_of(form) && current_->pending().is_in_quote();
  }

  LineUse take_marked(const LogForm& form, const Line& line) {
    EntryReader& reader = reader_of(form);
    const bool is_message = form.kind == LogKind::error;
    if (is_message && has_part(line.text, ": ready for connections")) {
      end_entries();
      sink_.server_event(server_, ServerEvent::started);
    }
    // A container's two streams are interleaved by lines, so a message can land in the middle of a statement.
    if (is_message && current_ != nullptr && current_ != &reader) interrupted_ = current_;
    if (!is_message && current_ != &reader) end_entries_but(reader);
    current_ = &reader;
    return reader.take_marked(line);
  }

  LineUse take_banner() {
    end_entries();
    sink_.server_event(server_, ServerEvent::reopened_log);
    return LineUse::noise();
  }

  LineUse take_unmarked(const Line& line) {
    if (is_paste_frame(line.text) && (current_ == nullptr || !current_->pending().is_in_quote()))
      return LineUse::noise();
    if (interrupted_ != nullptr && !current_->pending().is_open() && !is_server_chatter(line.text) &&
        !current_->awaits_statement())
      return interrupted_->take_unmarked(line);
    if (current_ != nullptr) return current_->take_unmarked(line);
    if (trim(line.text).empty() || is_server_chatter(line.text) || is_client_warning(line.text) ||
        is_shell_prompt(line.text))
      return LineUse::noise();
    return has_control_bytes(line.text) ? binary_junk : stray_line;
  }

  void end_entries() {
    for (const std::unique_ptr<EntryReader>& reader : readers_) reader->end_entry();
    current_ = interrupted_ = nullptr;
  }

  std::size_t prefixes = 0;  // that its last marked line had

 private:
  EntryReader& reader_of(const LogForm& form) { return *readers_[static_cast<std::size_t>(form.kind)]; }

  void end_entries_but(const EntryReader& kept) {
    for (const std::unique_ptr<EntryReader>& reader : readers_) {
      if (reader.get() != &kept) reader->end_entry();
    }
    interrupted_ = nullptr;
  }

  std::uint32_t server_;
  ServerLogSink& sink_;
  std::vector<std::unique_ptr<EntryReader>> readers_;
  EntryReader* current_ = nullptr;
  EntryReader* interrupted_ = nullptr;  // by the error log
};

/// A crash, or rotation by copying and truncating, leaves a run of NULs before the next entry.
std::string_view without_leading_nuls(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of('\0'), line.size()));
}

class LogFileReader {
 public:
  LogFileReader(LineReader& lines, ServerLogSink& sink) : lines_(lines), sink_(sink) {
    servers_.emplace_back(0, sink, lines);
  }

  std::vector<std::string> read() && {
    lines_.read_each([this](const Line& line) { return take(line); });
    for (ServerLines& server : servers_) server.end_entries();
    std::vector<std::string> names;
    for (const LogForm* form : log_forms) {
      if (is_met_[static_cast<std::size_t>(form->kind)]) names.emplace_back(form->name);
    }
    return names;
  }

 private:
  /// Lines with no origin are taken for those of the first that is named.
  ServerLines& server_at(std::string_view origin) {
    if (origin.empty()) return servers_.front();
    if (const auto known = origins_.find(origin); known != origins_.end()) return servers_[known->second];
    if (origins_.size() == most_servers_in_a_log) past_limit("servers in one log", most_servers_in_a_log);
    if (!origins_.empty()) servers_.emplace_back(static_cast<std::uint32_t>(servers_.size()), sink_, lines_);
    origins_.emplace(origin, servers_.size() - 1);
    return servers_.back();
  }

  LineUse take(Line line) {
    if (line.text.starts_with('\0')) sink_.note(line.number, "a run of NUL bytes was skipped");
    const Readings readings(with_plain_spaces(without_leading_nuls(line.text), storage_));
    for (std::size_t prefixes = readings.most_prefixes() + 1; prefixes-- > 0;) {
      const PrefixedLine& reading = readings.without(prefixes);
      line.text = reading.text;
      const LogForm* form = form_marked_by(line.text);
      if (form == nullptr && !is_banner(line.text)) continue;
      ServerLines& server = server_at(reading.origin);
      // A collector's time is no mark of an error log.
      if (form == &error_log && prefixes < std::min(server.prefixes, readings.most_prefixes()) &&
          !form->proves(line.text))
        break;
      if (form != nullptr && server.is_quoting(*form)) break;
      server.prefixes = prefixes;
      if (form == nullptr) return server.take_banner();
      is_met_[static_cast<std::size_t>(form->kind)] = true;
      return server.take_marked(*form, line);
    }
    return take_unmarked(readings, line);
  }

  /// It has no more prefixes than the marked line that it follows.
  LineUse take_unmarked(const Readings& readings, Line line) {
    for (std::size_t prefixes = readings.most_prefixes();; --prefixes) {
      const PrefixedLine& reading = readings.without(prefixes);
      if (prefixes > 0 && !reading.origin.empty() && !origins_.contains(reading.origin)) continue;
      ServerLines& server = server_at(reading.origin);
      line.text = reading.text;
      if (prefixes <= server.prefixes) return server.take_unmarked(line);
    }
  }

  LineReader& lines_;
  ServerLogSink& sink_;
  std::deque<ServerLines> servers_;
  std::map<std::string, std::size_t, std::less<>> origins_;
  std::array<bool, 4> is_met_{};
  std::string storage_;
};

}  // namespace

std::optional<std::string_view> log_form_in(std::string_view head) {
  std::string storage;
  std::optional<std::string_view> by_banner;
  for (std::string_view line : split(head, '\n')) {
    while (line.ends_with('\r')) line.remove_suffix(1);
    const Readings readings(with_plain_spaces(without_leading_nuls(line), storage));
    for (std::size_t prefixes = readings.most_prefixes() + 1; prefixes-- > 0;) {
      for (const LogForm* form : log_forms) {
        if (form->proves(readings.without(prefixes).text)) return form->name;
      }
      if (is_banner(readings.without(prefixes).text)) by_banner = general_log.name;
    }
  }
  return by_banner;
}

std::vector<std::string> read_server_logs(LineReader& lines, ServerLogSink& sink) {
  return LogFileReader(lines, sink).read();
}

}  // namespace replsim::audit
