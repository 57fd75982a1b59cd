#include "sim/mysqltest/script.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "model/sql/secrets.hpp"
#include "sim/io/placed_refusal.hpp"
#include "sim/mysqltest/limits.hpp"

namespace replsim::mysqltest {
namespace {

bool is_quote(char c) { return c == '\'' || c == '"' || c == '`'; }

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t\n(")); }

bool opens_block(std::string_view word) { return is_one_of(word, {"if", "while"}); }

/// mysqltest drops the indentation and blank lines inside a command, except in quotes and just after them.
std::string without_indentation(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    if (is_quote(text[at])) {
      std::size_t end = std::min(text.find(text[at], at + 1), text.size() - 1) + 1;
      if (end < text.size() && text[end] == '\n') ++end;
      kept += text.substr(at, end - at);
      at = end;
    } else if (kept += text[at]; text[at++] == '\n') {
      while (at < text.size() && is_space(text[at])) ++at;
    }
  }
  return kept;
}

class CommandReader {
 public:
  CommandReader(std::string name, std::string_view text, std::string delimiter)
      : script_{std::move(name), {}, std::move(delimiter)}, rest_(text) {}

  Script read() && {
    while (skip_to_command()) {
      Command command = take_command();
      if (command.word == "disable_parsing" || command.word == "enable_parsing") {
        is_parsing_ = command.word == "enable_parsing";
      } else if (is_parsing_ && !command.text.empty()) {
        add(std::move(command));
      }
    }
    if (!open_blocks_.empty()) refuse(script_.commands[open_blocks_.back()], "this block has no closing }");
    return std::move(script_);
  }

 private:
  [[noreturn]] void refuse(const Command& command, const std::string& message, const std::string& hint = {}) const {
    throw PlacedRefusal(Diagnostic{script_.place_of(command), message, hint});
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    line_ += static_cast<std::uint32_t>(std::ranges::count(taken, '\n'));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_of_line() const { return rest_.substr(0, rest_.find('\n')); }

  /// A bug tracker's {code} and {noformat} stand around a pasted test as a Markdown fence does.
  bool is_at_comment() const {
    if (rest_.starts_with("{code") || rest_.starts_with("{noformat") || rest_.starts_with("```")) return true;
    return rest_.front() == '#' || (rest_.front() == '-' && !rest_.starts_with("--"));
  }

  bool skip_to_command() {
    while (!rest_.empty() && (is_space(rest_.front()) || is_at_comment()))
      take(is_space(rest_.front()) ? 1 : rest_of_line().size());
    return !rest_.empty();
  }

  /// Up to the delimiter, or in an if or while up to the opening brace. Nothing if the text ends first.
  std::optional<std::size_t> command_size() const {
    const bool ends_at_brace = opens_block(first_word(rest_));
    char quote = 0;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      const char c = rest_[at];
      if (quote != 0) {
        at += c == '\\' ? 1 : 0;
        quote = c == quote ? '\0' : quote;
      } else if (rest_.substr(at).starts_with(script_.last_delimiter) || (ends_at_brace && c == '{')) {
        return at;
      } else if (is_quote(c) && (at == 0 || rest_[at - 1] != '\\')) {
        quote = c;
      }
    }
    return std::nullopt;
  }

  Command take_command() {
    Command command{.delimiter = script_.last_delimiter, .line = line_, .has_dashes = rest_.starts_with("--")};
    if (command.has_dashes) {
      const std::string_view line = take(rest_of_line().size()).substr(2);
      command.text = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    } else if (rest_.front() == '}' || rest_.front() == '{') {
      command.text = take(1);
    } else if (same_word(first_word(rest_), "else")) {
      command.text = rest_of_line();
      refuse(command, "not modelled: else");
    } else if (const std::optional<std::size_t> size = command_size()) {
      command.text = without_indentation(take(*size));
      if (rest_.starts_with(command.delimiter)) take(command.delimiter.size());
    } else {
      command.text = rest_of_line();
      refuse(command, fmt::format("this command does not end with {}", command.delimiter), "a quote may be open in it");
    }
    command.word = lower(first_word(command.text));
    command.argument = trim(std::string_view(command.text).substr(command.word.size()));
    return command;
  }

  /// The text up to the end mark, which is the last argument or else EOF.
  std::string take_body(const Command& command) {
    const std::vector<std::string> words = spaced_arguments(command.argument);
    const std::string mark = words.size() > (command.word == "perl" ? 0U : 1U) ? words.back() : "EOF";
    take(rest_of_line().size() + 1);
    const std::size_t end = rest_.find(mark);
    if (end == std::string_view::npos)
      refuse(command, fmt::format("the lines of this {} do not end with {}", command.word, mark));
    std::string body(take(end));
    take(mark.size());
    return body;
  }

  void add(Command command) {
    if (command.word == "delimiter") {
      if (command.argument.empty()) refuse(command, "delimiter needs an argument");
      script_.last_delimiter = command.argument;
      return;
    }
    const bool awaits_brace = std::exchange(awaits_brace_, false);
    if ((command.word == "{") != awaits_brace)
      refuse(awaits_brace ? script_.commands.back() : command,
             awaits_brace ? "a { must follow this" : "this { follows no if or while");
    if (command.word == "{") return;
    if (is_one_of(command.word, {"write_file", "append_file", "perl"})) command.body = take_body(command);
    if (opens_block(command.word)) open_block(command);
    if (command.word == "}" || (command.word == "end" && command.argument.empty() && !open_blocks_.empty()))
      close_block(command);
    script_.commands.push_back(std::move(command));
  }

  void open_block(Command& command) {
    awaits_brace_ = !command.argument.ends_with('{');
    const std::size_t close = command.argument.rfind(')');
    if (!command.argument.starts_with('(') || close == std::string::npos)
      refuse(command, fmt::format("the condition of {} must be in brackets", command.word));
    command.argument = trim(std::string_view(command.argument).substr(1, close - 1));
    open_blocks_.push_back(script_.commands.size());
  }

  void close_block(Command& command) {
    if (open_blocks_.empty()) refuse(command, "this } closes no block");
    command.word = "}";
    command.partner = open_blocks_.back();
    script_.commands[command.partner].partner = script_.commands.size();
    open_blocks_.pop_back();
  }

  Script script_;
  std::string_view rest_;
  std::uint32_t line_ = 1;
  std::vector<std::size_t> open_blocks_;
  bool awaits_brace_ = false;
  bool is_parsing_ = true;
};

}  // namespace

Place Script::place_of(const Command& command) const {
  constexpr std::size_t longest_shown = 4096;
  const std::string text = sql::mask_secrets(std::string_view(command.text).substr(0, longest_shown));
  return {name, command.line, 1, (command.has_dashes ? "--" : "") + text.substr(0, text.find('\n'))};
}

Script read_commands(std::string name, std::string_view text, std::string delimiter) {
  if (text.size() > largest_script) past_limit("bytes in a test", largest_script);
  const std::string plain = boost::algorithm::replace_all_copy(std::string(text), "\r\n", "\n");
  return CommandReader(std::move(name), plain, std::move(delimiter)).read();
}

std::vector<std::string> bracketed_arguments(std::string_view text) {
  text = trim(text);
  if (text.starts_with('(')) text = text.substr(1, text.rfind(')') - 1);
  std::vector<std::string> parts(1);
  char quote = 0;
  int depth = 0;
  for (const char c : text) {
    if (is_quote(c) && (quote == 0 || quote == c)) quote = quote == 0 ? c : '\0';
    if (quote == 0) depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    c == ',' && quote == 0 && depth == 0 ? void(parts.emplace_back()) : parts.back().push_back(c);
  }
  for (std::string& part : parts) part = std::string(trim(part));
  return parts;
}

std::vector<std::string> spaced_arguments(std::string_view text) {
  std::vector<std::string> words;
  while (!(text = trim(text)).empty()) {
    const char quote = text.front() == '\'' || text.front() == '"' ? text.front() : '\0';
    std::string& word = words.emplace_back();
    std::size_t at = quote == 0 ? 0 : 1;
    for (; at < text.size() && (quote == 0 ? !is_space(text[at]) : text[at] != quote); ++at) {
      if (text[at] == '\\' && at + 1 < text.size() && (text[at + 1] == quote || text[at + 1] == '\\')) ++at;
      word += text[at];
    }
    text.remove_prefix(std::min(at + 1, text.size()));
  }
  return words;
}

}  // namespace replsim::mysqltest
