#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace replsim {

/// Splits a script as the mysql client would, into prompts, directives and statements.
class ScriptReader {
 public:
  struct Item {
    enum class Kind : std::uint8_t { prompt, directive, statement };
    Kind kind;
    std::string_view text;  // of a prompt, without its >
    std::uint32_t line = 0;
  };

  explicit ScriptReader(std::string_view text, std::string_view delimiter = ";", std::uint32_t first_line = 1)
      : text_(text), line_(first_line), delimiter_(delimiter) {
    stops_[static_cast<unsigned char>(delimiter.front())] = true;
    for (const char c : std::string_view(";\\'\"`/-#")) stops_[static_cast<unsigned char>(c)] = true;
  }

  /// Throws Refusal.
  std::optional<Item> next();
  std::string_view delimiter() const { return delimiter_; }
  /// Of the prompt that comes next, without its >; or zero.
  std::size_t prompt_size() const;
  /// Reads to the end, and says whether that comes inside a statement, quote or comment.
  bool ends_open();

 private:
  std::string_view rest() const { return text_.substr(at_); }
  std::string_view take(std::size_t size);
  std::string_view take_line();
  std::size_t comment_size(std::size_t at);

  bool at_bare_use() const;
  void change_delimiter();
  std::string_view take_statement();

  std::string_view text_;
  std::size_t at_ = 0;
  std::uint32_t line_;
  std::string_view delimiter_;
  bool is_open_ = false;
  std::array<bool, 256> stops_{};  // the bytes that may start a quote, comment or delimiter
};

/// Follows a session that was pasted from the mysql client, line by line.
class ClientNoise {
 public:
  /// How much of the start of the next line is a prompt or output.
  std::size_t size_in(std::string_view line);

 private:
  bool in_session_ = false;
  bool in_vertical_output_ = false;
};

/// Whether the text opens with that word, in any letter case, and then a space.
bool starts_with_word(std::string_view text, std::string_view word);

/// In a session pasted from the mysql client, overwrites its prompts and output with spaces, so that lines and columns
/// stay where they were. Other text is left alone.
void blank_client_noise(std::string& text);

}  // namespace replsim
