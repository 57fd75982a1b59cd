#include "sim/audit/logs/pending_statement.hpp"

#include <utility>

#include "model/base/text.hpp"
#include "model/sql/lexer.hpp"
#include "sim/audit/logs/line_reader.hpp"

namespace replsim::audit {
namespace {

bool is_control(char c) { return is_ascii(c) && c < ' ' && !is_space(c); }

}  // namespace

bool has_control_bytes(std::string_view text) { return std::ranges::any_of(text, is_control); }

std::string_view without_leading_nuls(std::string_view line, std::uint64_t number, LogSink& sink) {
  if (!line.starts_with('\0')) return line;
  sink.note(number, binary_note);
  return line.substr(std::min(line.find_first_not_of('\0'), line.size()));
}

std::size_t QuoteTracker::skip_open(std::string_view line, std::size_t at) {
  const bool has_escapes = closer_ == '\'' || closer_ == '"';
  for (; at < line.size(); ++at) {
    if (line[at] == '\\' && has_escapes) {
      ++at;
    } else if (line[at] == closer_ && (closer_ != '*' || line.substr(at, 2) == "*/")) {
      return at + (std::exchange(closer_, 0) == '*' ? 2 : 1);
    }
  }
  return line.size();
}

std::size_t QuoteTracker::read(std::string_view line, std::string_view delimiter) {
  for (std::size_t at = 0; at < line.size();) {
    const char c = line[at];
    const std::string_view rest = line.substr(at);
    if (is_open()) {
      at = skip_open(line, at);
    } else if (!delimiter.empty() && ((c == delimiter.front() && rest.starts_with(delimiter)) ||
                                      (c == '\\' && same_word(rest.substr(0, 2), "\\g")))) {
      return at;
    } else if ((c == '#' || c == '-') && sql::starts_line_comment(line, at)) {
      at = std::min(line.find('\n', at), line.size());
    } else if (c == '/' && rest.starts_with("/*") && !rest.starts_with("/*!") && !rest.starts_with("/*M!")) {
      closer_ = '*';
      at += 2;
    } else {
      if (c == '\'' || c == '"' || c == '`') closer_ = c;
      has_met_sql_ |= !is_space(c);
      has_met_binary_ |= is_control(c);
      ++at;
    }
  }
  return std::string_view::npos;
}

bool PendingStatement::is_junk(std::string_view line) {
  if (!has_control_bytes(line)) return false;
  quotes_.read(text().substr(std::exchange(tracked_, text_.size())));
  QuoteTracker further = quotes_;
  further.read(line);
  return further.has_met_binary();
}

void PendingStatement::add(std::string_view line, std::uint64_t number) {
  if (!is_open()) {
    line_ = number;
    text_.clear();
    is_too_long_ = false;
    quotes_ = {};
    tracked_ = 0;
  } else if (is_too_long_) {
    return;
  } else if (is_junk(line)) {
    return sink_.note(number, binary_note);
  } else {
    text_ += '\n';
  }
  constexpr std::size_t enough_to_tell = 200;
  is_too_long_ = text_.size() + line.size() > longest_statement;
  text_ += is_too_long_ ? line.substr(0, enough_to_tell) : line;
  if (is_too_long_ && text_.size() > enough_to_tell) text_.resize(enough_to_tell);
}

LoggedStatement PendingStatement::take(ConnectionId connection, Damage damage) {
  return {trim(text_), std::exchange(line_, 0), connection, is_too_long_ ? Damage::too_long : damage};
}

}  // namespace replsim::audit
