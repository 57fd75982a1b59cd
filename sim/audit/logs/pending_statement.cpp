#include "sim/audit/logs/pending_statement.hpp"

#include <utility>

#include "model/base/text.hpp"
#include "sim/audit/logs/line_reader.hpp"

namespace replsim::audit {

std::string_view without_leading_nuls(std::string_view line, std::uint64_t number, LogSink& sink) {
  if (!line.starts_with('\0')) return line;
  sink.note(number, binary_note);
  return line.substr(std::min(line.find_first_not_of('\0'), line.size()));
}

bool PendingStatement::is_junk(std::string_view line) {
  if (!has_control_bytes(line)) return false;
  quotes_.read(text().substr(std::exchange(tracked_, text_.size())));
  return quotes_.would_meet_binary(line);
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
