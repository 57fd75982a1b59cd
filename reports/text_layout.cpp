#include "reports/text_layout.hpp"

#include <algorithm>
#include <utility>

#include <fmt/color.h>

#include "model/base/text.hpp"
#include "model/value/collation.hpp"

namespace replsim {

bool is_direction_control(std::string_view character) {
  return (character >= "\xE2\x80\xAA" && character <= "\xE2\x80\xAE") ||
         (character >= "\xE2\x81\xA6" && character <= "\xE2\x81\xA9");
}

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = is_ascii(text.front()) ? 1 : std::max<std::size_t>(character_offset(text, 1, Charset::utf8mb4), 1);
    const std::string_view character = text.substr(0, size);
    const bool is_control = (is_ascii(character[0]) && (character[0] < ' ' || character[0] == '\x7F')) ||
                            (character >= "\xC2\x80" && character < "\xC2\xA0") || character == "\xEF\xBF\xBE" ||
                            character == "\xEF\xBF\xBF" || is_direction_control(character);
    if (character == "\t") {
      result += ' ';
    } else if (character == "\n" || (!is_control && decode(character, Charset::utf8mb4))) {
      result += character;
    } else {
      for (const char byte : character) result += "\\x" + to_hex({&byte, 1});
    }
  }
  return result;
}

std::size_t width_of(std::string_view text) { return character_count(text, Charset::utf8mb4); }

std::string one_line(std::string_view text, std::size_t width) {
  std::string line = printable(text.substr(0, character_offset(text, width + 1, Charset::utf8mb4)));
  std::ranges::replace(line, '\n', ' ');
  return width_of(line) <= width ? line : line.substr(0, character_offset(line, width - 3, Charset::utf8mb4)) + "...";
}

std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, width_of(text)), ' ');
}

std::string headline(const std::string& text, bool is_good, TerminalStyle style) {
  if (!style.colour) return text;
  return fmt::format(fmt::emphasis::bold | fg(is_good ? fmt::terminal_color::green : fmt::terminal_color::red), "{}",
                     text);
}

void write_wrapped(std::ostream& out, std::string line, const std::string& indent, std::string_view text) {
  for (const std::string_view word : split(text, ' ')) {
    if (width_of(line) > indent.size() + 1 && width_of(line) + width_of(word) >= page_width)
      out << std::exchange(line, indent) << '\n';
    line.append(" ").append(word);
  }
  out << line << '\n';
}

void write_field(std::ostream& out, std::string_view label, std::string_view text) {
  constexpr std::size_t margin = 8;
  write_wrapped(out, padded(fmt::format("  {}", label), margin), std::string(margin, ' '), printable(text));
}

}  // namespace replsim
