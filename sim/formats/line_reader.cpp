#include "sim/formats/line_reader.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace replsim {

LineReader::LineReader(const std::string& path) : file_(path) {
  constexpr std::size_t head_bytes = std::size_t{1} << 20U;
  while (buffer_.size() < head_bytes && file_.read_more(buffer_)) continue;
}

Place LineReader::place_of(std::uint64_t line) const {
  return {name(), static_cast<std::uint32_t>(std::min<std::uint64_t>(line, std::numeric_limits<std::uint32_t>::max()))};
}

Line LineReader::take_line(std::size_t size, bool has_ending) {
  constexpr std::string_view byte_order_mark = "\uFEFF";  // of a second file that was joined to the first
  std::string_view text = head().substr(0, size);
  start_ += size + (has_ending ? 1 : 0);
  while (text.ends_with('\r')) text.remove_suffix(1);
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return {text, ++line_number_, has_ending};
}

std::optional<Line> LineReader::next() {
  for (std::size_t searched = 0;;) {
    if (const std::size_t size = head().find('\n', searched); size != std::string_view::npos)
      return take_line(size, true);
    searched = std::min(head().size(), longest_statement + 1);
    buffer_.erase(0, std::exchange(start_, 0)).resize(searched);
    if (!file_.read_more(buffer_)) return searched == 0 ? std::nullopt : std::optional(take_line(searched, false));
    if (on_read) on_read(file_.bytes_read());
  }
}

void LineReader::read_each(const std::function<LineUse(const Line&)>& take) {
  while (const std::optional<Line> line = next()) account_for(line->number, take(*line));
}

void LineReader::read_all(std::size_t most_bytes,
                          const std::function<void(std::span<const std::string>, std::span<LineUse>)>& take) {
  constexpr std::size_t most_lines = 1'000'000;
  std::vector<std::string> lines;
  std::size_t bytes = 0;
  while (const std::optional<Line> line = next()) {
    if (line->text.size() > longest_statement) past_limit("bytes in one line", longest_statement);
    bytes += line->text.size() + 1;
    if (bytes > most_bytes) past_limit("bytes in one file", most_bytes);
    if (lines.size() == most_lines) past_limit("lines in one file", most_lines);
    lines.emplace_back(line->text).append(line->has_ending ? "\n" : "");
  }
  std::vector<LineUse> uses(lines.size(), LineUse::unread("it was not recognised"));
  take(lines, uses);
  for (std::size_t at = 0; at < uses.size(); ++at) account_for(at + 1, uses[at]);
}

bool LineReader::read_bytes(std::string& bytes) {
  if (!buffer_.empty()) return !bytes.append(std::exchange(buffer_, {})).empty();
  const bool has_more = file_.read_more(bytes);
  if (on_read) on_read(file_.bytes_read());
  return has_more;
}

void LineReader::account_for(std::uint64_t line, LineUse use) {
  if (use.why_unread().empty()) return;
  const auto known = std::ranges::find(unread_, use.why_unread(), &UnreadLines::why);
  known != unread_.end() ? void(++known->count) : unread_.push_back({place_of(line), 1, std::string(use.why_unread())});
}

}  // namespace replsim
