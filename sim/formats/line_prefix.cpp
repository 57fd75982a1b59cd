#include "sim/formats/line_prefix.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"

namespace replsim {
namespace {

/// Takes the pattern off the start of the text, if it is there. In it, 9 is a digit, A a letter, and _ a digit or
/// space.
bool take_pattern(std::string_view& text, std::string_view pattern) {
  const auto fits = [](char wanted, char c) {
    return wanted == '9'   ? is_digit(c)
           : wanted == 'A' ? is_letter(c)
           : wanted == '_' ? is_digit(c) || c == ' '
                           : c == wanted;
  };
  if (text.size() < pattern.size() || !std::ranges::equal(pattern, text.substr(0, pattern.size()), fits)) return false;
  text.remove_prefix(pattern.size());
  return true;
}

std::string_view take_while(std::string_view& text, bool (*fits)(char)) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, fits));
  text.remove_prefix(taken.size());
  return taken;
}

bool is_in_host_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.'; }
bool is_in_path(char c) { return is_in_host_name(c) || c == '/'; }

/// A prefix ends with one space, which an editor trims from a line that has nothing else.
bool take_gap(std::string_view& text) { return text.empty() || take_pattern(text, " "); }

bool take_time(std::string_view& text) {
  const bool has_date = take_pattern(text, "9999-99-99T") || take_pattern(text, "9999-99-99 ") ||
                        take_pattern(text, "9999/99/99 ") || take_pattern(text, "AAA _9 ");
  if (!take_pattern(text, "99:99:99") && !(has_date && take_pattern(text, "_9:99:99"))) return false;
  if (take_pattern(text, ".") || take_pattern(text, ",")) take_while(text, is_digit);
  for (const std::string_view zone : {"Z", "+99:99", "-99:99", "+9999", "-9999", " UTC"}) {
    if (take_pattern(text, zone)) break;
  }
  return true;
}

/// As in "db1 mysqld[812]: ". Gives the host.
std::string_view take_syslog_sender(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view host = take_while(rest, is_in_host_name);
  if (host.empty() || parse_integer(host) || !take_pattern(rest, " ")) return {};
  const std::string_view program = take_while(rest, is_in_path);
  if (program.empty() || !(rest.starts_with('[') || program.starts_with("mysql") || program.starts_with("mariadb")))
    return {};
  if (take_pattern(rest, "[") && (take_while(rest, is_digit).empty() || !take_pattern(rest, "]"))) return {};
  if (!take_pattern(rest, ":") || !take_gap(rest)) return {};
  text = rest;
  return host;
}

}  // namespace

PrefixedLine without_time_prefix(std::string_view line) {
  // Every line of a log comes here, and most can be told at a glance to start with no time.
  if (line.size() < 8 || !(is_digit(line[0]) || line[0] == '[' || (line[3] == ' ' && is_digit(line[5]))))
    return {{}, line};
  std::string_view rest = line;
  const bool is_bracketed = take_pattern(rest, "[");
  if (!take_time(rest) || (is_bracketed && !take_pattern(rest, "]")) || !take_gap(rest)) return {{}, line};
  if (is_bracketed) return {{}, rest};
  if (std::string_view after = rest;
      (take_pattern(after, "stdout F") || take_pattern(after, "stderr F")) && take_gap(after))
    return {{}, after};
  const std::string_view host = take_syslog_sender(rest);
  return {host, rest};
}

PrefixedLine without_origin_prefix(std::string_view line) {
  if (line.empty() || !(is_in_host_name(line[0]) || line[0] == '[')) return {{}, line};
  std::string_view rest = line;
  const bool is_bracketed = take_pattern(rest, "[");
  const std::string_view name = take_while(rest, is_bracketed ? is_in_path : is_in_host_name);
  if (name.empty()) return {{}, line};
  if (!is_bracketed && rest.starts_with(' ')) {
    take_while(rest, [](char c) { return c == ' '; });
    return take_pattern(rest, "|") && take_gap(rest) ? PrefixedLine{name, rest} : PrefixedLine{{}, line};
  }
  return take_pattern(rest, is_bracketed ? "]" : ":") && take_gap(rest) ? PrefixedLine{name, rest}
                                                                        : PrefixedLine{{}, line};
}

std::string_view with_plain_spaces(std::string_view line, std::string& storage) {
  constexpr std::string_view non_breaking = "\u00A0";
  if (line.find(non_breaking) == std::string_view::npos) return line;
  storage = line;
  boost::replace_all(storage, non_breaking, " ");
  return storage;
}

bool is_paste_frame(std::string_view line) {
  line = trim(line);
  return ((line.starts_with("```") || line.starts_with("~~~")) &&
          line.find_first_of(" \t") == std::string_view::npos) ||
         (line.starts_with("==> ") && line.ends_with(" <==")) ||
         (line.size() >= 3 && line.find_first_not_of("-=_") == std::string_view::npos);
}

}  // namespace replsim
