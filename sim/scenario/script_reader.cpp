#include "sim/scenario/script_reader.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/sql/scanner.hpp"

namespace replsim {

void blank_client_noise(std::string& text) {
  ClientNoise noise;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
    if (starts_with_word(line, ".server") && starts_with_word(std::string(trim(line.substr(7))) + ' ', "mysql")) return;
    // What looks like the first prompt may be a line of a value.
    if (!noise.is_in_session() && client_prompt_size(line) > 0 &&
        ScriptReader(std::string_view(text).substr(0, start)).ends_open())
      return;
    std::fill_n(text.begin() + static_cast<std::ptrdiff_t>(start), noise.size_in(line), ' ');
    start += line.size() + 1;
  }
}

void blank_line_continuations(std::string& text, std::string_view statement) {
  if (statement.find("\\\n") == std::string_view::npos && !statement.ends_with('\\')) return;
  for (const sql::Lexeme& lexeme : sql::scan(statement)) {
    const auto at = static_cast<std::size_t>(lexeme.text.data() - text.data());
    if (lexeme.is("\\") && text[at + 1] == '\n') text[at] = ' ';
  }
}

std::string_view ScriptReader::take(std::size_t size) {
  const std::string_view taken = text_.substr(at_, size);
  at_ += taken.size();
  for (std::size_t at = taken.find('\n'); at != std::string_view::npos; at = taken.find('\n', at + 1)) ++line_;
  return taken;
}

/// No further than a command can be long, since a dump has many statements on one line.
std::string_view ScriptReader::rest_of_line() const {
  constexpr std::size_t longest_command = 4096;
  const std::string_view start = rest().substr(0, longest_command);
  return start.substr(0, start.find('\n'));
}

std::string_view ScriptReader::take_line() { return trim(take(rest().find('\n'))); }

/// One line or, for .file, all up to its .end.
std::string_view ScriptReader::take_directive() {
  const std::string_view first = take_line();
  if (!same_word(first.substr(0, first.find_first_of(" \t")), ".file")) return first;
  while (!take(1).empty()) {
    if (const std::string_view line = take_line(); same_word(line, ".end")) return {first.begin(), line.end()};
  }
  is_open_ = true;
  throw Refusal("this .file has no .end", first);
}

/// Zero where no comment starts. A versioned comment is part of a statement.
std::size_t ScriptReader::comment_size(std::size_t at) {
  const std::string_view text = text_.substr(at);
  if (sql::starts_line_comment(text_, at)) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*") || text.starts_with("/*!") || text.starts_with("/*M!")) return 0;
  const std::size_t end = text.find("*/", 2);
  if (end != std::string_view::npos) return end + 2;
  is_open_ = true;
  throw syntax_refusal("this comment is never closed", text);
}

std::size_t ScriptReader::prompt_size() const {
  const std::string_view text = rest();
  std::size_t size = 0;
  while (size < text.size() && (is_letter(text[size]) || is_digit(text[size]) ||
                                std::string_view("_.-/").find(text[size]) != std::string_view::npos))
    ++size;
  return size > 0 && (is_letter(text[0]) || text[0] == '_') && text.substr(size, 1) == ">" ? size : 0;
}

/// Nothing for a command that only this reader need act on.
std::optional<ScriptReader::Item> ScriptReader::take_command(const ClientCommand& command) {
  using enum ClientCommand::Kind;
  const std::uint32_t line = line_;
  const std::string_view text = trim(take(command.size));
  switch (command.kind) {
    case use: return Item{Item::Kind::statement, text, line};
    case exit: return Item{Item::Kind::exit, text, line};
    case source:
      if (command.argument.empty()) throw Refusal("source needs the name of a file", text);
      return Item{Item::Kind::source, command.argument, line};
    case delimiter:
      if (command.argument.empty()) throw Refusal("DELIMITER needs a delimiter", text);
      set_delimiter(command.argument);
      return std::nullopt;
    case without_effect: return std::nullopt;
    case not_modelled: replsim::not_modelled(fmt::format("the client's command {}", command.name), text);
    case failed_dump: break;
  }
  throw Refusal("the program that wrote this file reported an error, so part of it may be missing", text,
                "make the dump again, or delete this line if the error does not matter");
}

void ScriptReader::set_delimiter(std::string_view delimiter) {
  delimiter_ = delimiter;
  stops_[static_cast<unsigned char>(delimiter.front())] = true;
}

std::string_view ScriptReader::take_statement() {
  std::size_t end = at_;
  std::size_t terminator = 0;
  is_open_ = true;
  while (end < text_.size() && terminator == 0) {
    const char c = text_[end];
    if (!stops_[static_cast<unsigned char>(c)]) {
      ++end;
    } else if (c == delimiter_.front() && text_.substr(end).starts_with(delimiter_)) {
      terminator = delimiter_.size();
    } else if (c == '\\' && same_word(text_.substr(end, 2), "\\g")) {
      terminator = 2;
    } else if (c == '\'' || c == '"' || c == '`') {
      const std::size_t closed = sql::skip_quoted(text_, end, c != '`');
      if (closed == std::string_view::npos) throw syntax_refusal("this quote is never closed", text_.substr(end));
      end = closed;
    } else {
      end += c == '/' || c == '-' || c == '#' ? std::max<std::size_t>(comment_size(end), 1) : 1;
    }
  }
  const std::string_view statement = trim(take(end - at_));
  take(terminator);
  is_open_ = terminator == 0;
  return statement;
}

bool ScriptReader::ends_open() {
  try {
    while (next()) continue;
  } catch (const Refusal&) {  // which whoever reads the text in earnest will meet again
    return is_open_;
  }
  return is_open_;
}

std::optional<ScriptReader::Item> ScriptReader::next() {
  while (at_ < text_.size()) {
    const std::uint32_t line = line_;
    if (const std::size_t blank = is_space(text_[at_]) ? 1 : comment_size(at_); blank > 0) {
      take(blank);
    } else if (rest().starts_with("--")) {
      take_line();  // before a statement, the client needs no space after the dashes
    } else if (const std::size_t size = prompt_size(); size > 0) {
      return Item{Item::Kind::prompt, take(size + 1).substr(0, size), line};
    } else if (text_[at_] == '.') {
      return Item{Item::Kind::directive, take_directive(), line};
    } else if (const std::optional<ClientCommand> command = client_command_in(rest_of_line(), delimiter_)) {
      if (std::optional<Item> item = take_command(*command)) return item;
    } else if (const std::string_view statement = take_statement(); !statement.empty()) {
      return Item{Item::Kind::statement, statement, line};
    }
  }
  return std::nullopt;
}

}  // namespace replsim
