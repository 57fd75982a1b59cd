#pragma once

#include <ostream>
#include <string>

/// Laying text out on a terminal.
namespace replsim {

inline constexpr std::size_t page_width = 100;

struct TerminalStyle {
  bool colour = false;
  bool names_file = false;  // before the verdict, as when several files are run
};

/// Whether one character of UTF-8 reorders the text around it, and so can disguise that.
bool is_direction_control(std::string_view character);
/// Valid UTF-8 with no control characters but line feeds, so that users' data cannot drive a terminal or break XML.
std::string printable(std::string_view text);

std::size_t width_of(std::string_view text);
/// Printable, and cut to that width.
std::string one_line(std::string_view text, std::size_t width);
std::string padded(const std::string& text, std::size_t width);

/// Bold, in green or red, if the style has colour.
std::string headline(const std::string& text, bool is_good, TerminalStyle style);

/// The words of printable text, after `line` and then after `indent` on each further line.
void write_wrapped(std::ostream& out, std::string line, const std::string& indent, std::string_view text);
/// A short label, and its text wrapped beside it.
void write_field(std::ostream& out, std::string_view label, std::string_view text);

}  // namespace replsim
