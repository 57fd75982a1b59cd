#include "sim/commands/audit/logs/quote_tracker.hpp"

#include <utility>

#include "model/base/text.hpp"
#include "model/sql/lexer.hpp"

namespace replsim::audit {
namespace {

bool is_control(char c) { return is_ascii(c) && c < ' ' && !is_space(c); }

}  // namespace

bool has_control_bytes(std::string_view text) { return std::ranges::any_of(text, is_control); }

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

bool QuoteTracker::would_meet_binary(std::string_view line) const {
  QuoteTracker further = *this;
  further.read(line);
  return further.has_met_binary_;
}

}  // namespace replsim::audit
