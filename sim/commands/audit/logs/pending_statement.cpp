#include "sim/commands/audit/logs/pending_statement.hpp"

#include <utility>

#include "model/base/text.hpp"

namespace replsim::audit {

void PendingStatement::track_quotes() { quotes_.read(text().substr(std::exchange(tracked_, text_.size()))); }

bool PendingStatement::is_in_quote() {
  if (!is_open() || is_too_long_) return false;
  track_quotes();
  return quotes_.is_open();
}

LineUse PendingStatement::add(const Line& line) {
  if (!is_open()) {
    line_ = line.number;
    text_.clear();
    is_too_long_ = false;
    quotes_ = {};
    tracked_ = 0;
  } else if (is_too_long_) {
    return LineUse::read();
  } else if (has_control_bytes(line.text) && (track_quotes(), quotes_.would_meet_binary(line.text))) {
    return binary_junk;
  } else {
    text_ += '\n';
  }
  constexpr std::size_t enough_to_tell = 200;
  has_ending_ = line.has_ending;
  is_too_long_ = text_.size() + line.text.size() > longest_statement;
  text_ += is_too_long_ ? line.text.substr(0, enough_to_tell) : line.text;
  if (is_too_long_ && text_.size() > enough_to_tell) text_.resize(enough_to_tell);
  return LineUse::read();
}

LoggedStatement PendingStatement::take(LoggedConnection connection, Damage damage) {
  return {trim(text_), std::exchange(line_, 0), connection, is_too_long_ ? Damage::too_long : damage};
}

}  // namespace replsim::audit
