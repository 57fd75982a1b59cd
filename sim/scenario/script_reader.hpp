#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/formats/client_commands.hpp"

namespace replsim {

/// Splits a script as the mysql client would, into prompts, directives and statements.
class ScriptReader {
 public:
  struct Item {
    enum class Kind : std::uint8_t { prompt, directive, statement, source, exit };
    Kind kind;
    std::string_view text;  // of a prompt, without its >; of `source`, the name of the file
    std::uint32_t line = 0;
  };

  explicit ScriptReader(std::string_view text, std::string_view delimiter = ";", std::uint32_t first_line = 1)
      : text_(text), line_(first_line) {
    set_delimiter(delimiter);
    for (const char c : std::string_view(";\\'\"`/-#")) stops_[static_cast<unsigned char>(c)] = true;
  }

  /// Throws Refusal.
  std::optional<Item> next();
  std::string_view delimiter() const { return delimiter_; }
  void set_delimiter(std::string_view delimiter);
  /// Of the prompt that comes next, without its >; or zero.
  std::size_t prompt_size() const;
  /// Reads to the end, and says whether that comes inside a statement, quote or comment.
  bool ends_open();

 private:
  std::string_view rest() const { return text_.substr(at_); }
  std::string_view rest_of_line() const;
  std::string_view take(std::size_t size);
  std::string_view take_line();
  std::string_view take_directive();
  std::size_t comment_size(std::size_t at);
  std::optional<Item> take_command(const ClientCommand& command);
  std::string_view take_statement();

  std::string_view text_;
  std::size_t at_ = 0;
  std::uint32_t line_;
  std::string_view delimiter_;
  bool is_open_ = false;
  std::array<bool, 256> stops_{};  // the bytes that may start a quote, comment or delimiter
};

/// In a session pasted from the mysql client, overwrites its prompts and output with spaces, so that lines and columns
/// stay where they were. Other text is left alone.
void blank_client_noise(std::string& text);
/// The client drops a backslash at the end of a line. This overwrites those of one statement of the text.
void blank_line_continuations(std::string& text, std::string_view statement);

}  // namespace replsim
