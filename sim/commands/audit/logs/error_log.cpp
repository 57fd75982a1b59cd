// The error log, for its warnings of unsafe statements. A message may run over lines, before its statement or in it.

#include <utility>

#include "model/base/text.hpp"
#include "sim/commands/audit/logs/entry_reader.hpp"

namespace replsim::audit {
namespace {

constexpr std::string_view statement_label = "Statement:";
constexpr std::size_t longest_reason = 2000;

std::string_view before_quotes(std::string_view line) {
  return {line.begin(), std::ranges::find_if(line, [](char c) { return c == '\'' || c == '"' || c == '`'; })};
}

/// The level comes after a time and a thread, unless a collector has taken those off.
bool has_level(std::string_view line) {
  const std::string_view start = line.substr(0, line.substr(0, 80).find('['));
  const std::string_view level = line.substr(start.size());
  return (start.empty() || is_digit(start.front())) && before_quotes(start).size() == start.size() &&
         std::ranges::any_of(std::array{"[Note]", "[Warning]", "[Warn]", "[ERROR]", "[System]"},
                             [level](std::string_view known) { return level.starts_with(known); });
}

bool starts_with_time(std::string_view line) {
  return line.size() > 15 && is_digit(line[0]) && ((line[4] == '-' && line[13] == ':') || line[9] == ':');
}

/// Where the words that open such a warning are, or npos.
std::size_t find_warning(std::string_view text) {
  const std::size_t start = std::min(text.find("Unsafe statement written"), text.find("Statement may not be safe"));
  return start != std::string_view::npos && start < before_quotes(text).size() ? start : std::string_view::npos;
}

bool is_error_log_message(std::string_view line) {
  return (starts_with_time(line) && has_level(line)) ||
         (find_warning(line) != std::string_view::npos && !trim(line).starts_with("--") && !line.starts_with('#'));
}

class ErrorLogReader final : public EntryReader {
 public:
  using EntryReader::EntryReader;

  LineUse take_marked(const Line& line) override {
    end_entry();
    message_line_ = line.number;
    if (has_part(line.text, "Suppressing warnings of type") || has_part(line.text, "warning was suppressed"))
      sink_.note(line.number, "the server suppressed warnings, so the log does not have them all");
    const LineUse use = take_message(line, !has_level(line.text));
    // A replica's errors quote statements, and those are no part of this server's workload.
    return is_in_warning() || !hides_entry(line.text) ? use : damaged_entry;
  }

  LineUse take_unmarked(const Line& line) override {
    if (!pending_.is_in_quote() && (is_server_chatter(line.text) || hides_entry(line.text))) {
      if (pending_.is_open()) end_entry();
      if (is_server_chatter(line.text)) return LineUse::noise();
    }
    if (pending_.is_open()) return pending_.add(line);
    return has_control_bytes(line.text) ? binary_junk : take_message(line, true);
  }

  void end_entry() override {
    if (is_in_warning() && !pending_.is_open()) lines_.account_for(message_line_, damaged_entry);
    const std::string message = std::exchange(message_, {});
    if (!pending_.is_open()) return;
    const LoggedStatement logged = pending_.take({log_}, pending_.damage_by_ending());
    if (logged.sql.empty()) return lines_.account_for(message_line_, damaged_entry);
    const std::string reason = message.substr(find_warning(message));
    const bool is_further_reason = logged.sql == last_sql_ && reason != first_reason_;
    sink_.warning(logged, is_further_reason);
    if (is_further_reason) return;
    last_sql_ = logged.sql;
    first_reason_ = reason;
  }

  bool awaits_statement() const override { return is_in_warning(); }

 private:
  bool is_in_warning() const { return find_warning(message_) != std::string_view::npos; }

  /// Takes a line up to the statement of a warning. One that `is_doubtful` has nothing to show that it is a message's.
  LineUse take_message(const Line& line, bool is_doubtful) {
    const std::size_t label = line.text.find(statement_label);
    if (message_.size() < longest_reason)
      message_.append(" ").append(trim(line.text.substr(0, std::min(label, longest_reason))));
    if (!is_in_warning())
      return label != std::string_view::npos || (is_doubtful && may_hold_statement(line.text)) ? damaged_entry
                                                                                               : LineUse::noise();
    if (label == std::string_view::npos) return LineUse::read();
    return pending_.add({line.text.substr(label + statement_label.size()), message_line_, line.has_ending});
  }

  std::string message_;  // as far as its statement, on one line
  std::uint64_t message_line_ = 0;
  std::string last_sql_;
  std::string first_reason_;
};

}  // namespace

const LogForm error_log{
    LogKind::error, "error log",
    [](std::string_view line) { return starts_with_time(line) || has_level(line) || is_error_log_message(line); },
    is_error_log_message, make_entry_reader<ErrorLogReader>};

}  // namespace replsim::audit
