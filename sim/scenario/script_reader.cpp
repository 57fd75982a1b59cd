#include "sim/scenario/script_reader.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/sql/lexer.hpp"

namespace replsim {
namespace {

/// The size of "mysql>" or "MariaDB [test]>" at the start of the line, or zero.
std::size_t client_prompt_size(std::string_view line) {
  if (line.starts_with("mysql>")) return 6;
  const std::size_t close =
      line.starts_with("MariaDB [") || line.starts_with("MySQL [") ? line.find("]>") : std::string_view::npos;
  return close == std::string_view::npos ? 0 : close + 2;
}

std::size_t continuation_size(std::string_view line) {
  const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
  return is_one_of(line.substr(start, 2), {"->", "'>", "\">", "`>"}) ? start + 2 : 0;
}

bool is_client_output(std::string_view line) {
  constexpr std::array<std::string_view, 9> starts{
      "Query OK", "Empty set", "Database changed", "Records: ", "Rows matched: ", "ERROR ", "+-", "|", "Bye"};
  return std::ranges::any_of(starts, [line](std::string_view start) { return line.starts_with(start); }) ||
         (!line.empty() && is_digit(line.front()) && line.find(" in set") != std::string_view::npos);
}

}  // namespace

bool starts_with_word(std::string_view text, std::string_view word) {
  return text.size() > word.size() && same_word(text.substr(0, word.size()), word) && is_space(text[word.size()]);
}

std::size_t ClientNoise::size_in(std::string_view line) {
  const std::size_t prompt = client_prompt_size(line);
  in_session_ |= prompt > 0;
  in_vertical_output_ =
      prompt == 0 && in_session_ && (line.starts_with("*****") || (in_vertical_output_ && !line.empty()));
  if (!in_session_ || prompt > 0) return prompt;
  return in_vertical_output_ || is_client_output(line) ? line.size() : continuation_size(line);
}

void blank_client_noise(std::string& text) {
  ClientNoise noise;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
    if (starts_with_word(line, ".server") && starts_with_word(std::string(trim(line.substr(7))) + ' ', "mysql")) return;
    std::fill_n(text.begin() + static_cast<std::ptrdiff_t>(start), noise.size_in(line), ' ');
    start += line.size() + 1;
  }
}

std::string_view ScriptReader::take(std::size_t size) {
  const std::string_view taken = text_.substr(at_, size);
  at_ += taken.size();
  for (std::size_t at = taken.find('\n'); at != std::string_view::npos; at = taken.find('\n', at + 1)) ++line_;
  return taken;
}

std::string_view ScriptReader::take_line() { return trim(take(rest().find('\n'))); }

/// Zero where no comment starts. A versioned comment is part of a statement.
std::size_t ScriptReader::comment_size(std::size_t at) {
  const std::string_view text = text_.substr(at);
  if (sql::starts_line_comment(text_, at)) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*") || text.starts_with("/*!") || text.starts_with("/*M!")) return 0;
  const std::size_t end = text.find("*/", 2);
  if (end != std::string_view::npos) return end + 2;
  is_open_ = true;
  throw Refusal("syntax error: this comment is never closed", text);
}

std::size_t ScriptReader::prompt_size() const {
  const std::string_view text = rest();
  std::size_t size = 0;
  while (size < text.size() && (is_letter(text[size]) || is_digit(text[size]) ||
                                std::string_view("_.-/").find(text[size]) != std::string_view::npos))
    ++size;
  return size > 0 && (is_letter(text[0]) || text[0] == '_') && text.substr(size, 1) == ">" ? size : 0;
}

/// The client takes USE without a delimiter.
bool ScriptReader::at_bare_use() const {
  if (!starts_with_word(rest(), "use")) return false;
  const std::string_view line = trim(rest().substr(0, rest().find('\n')));
  return line.size() > 3 && line.find(delimiter_) == std::string_view::npos;
}

void ScriptReader::change_delimiter() {
  const std::string_view line = take_line();
  const std::string_view argument = trim(line.substr(std::string_view("delimiter").size()));
  if (argument.empty()) throw Refusal("DELIMITER needs a delimiter", line);
  delimiter_ = argument.substr(0, argument.find_first_of(" \t"));
  stops_[static_cast<unsigned char>(delimiter_.front())] = true;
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
      if (closed == std::string_view::npos)
        throw Refusal("syntax error: this quote is never closed", text_.substr(end));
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
    } else if (const std::size_t size = prompt_size(); size > 0) {
      return Item{Item::Kind::prompt, take(size + 1).substr(0, size), line};
    } else if (text_[at_] == '.') {
      return Item{Item::Kind::directive, take_line(), line};
    } else if (starts_with_word(rest(), "delimiter")) {
      change_delimiter();
    } else if (const std::string_view statement = at_bare_use() ? take_line() : take_statement(); !statement.empty()) {
      return Item{Item::Kind::statement, statement, line};
    }
  }
  return std::nullopt;
}

}  // namespace replsim
