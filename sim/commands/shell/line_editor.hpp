#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace replsim {

/// Reads lines from the terminal, with libedit's editing and a history that is kept in ~/.replsim_history.
class LineEditor {
 public:
  /// Given the line up to the cursor: how many of its last bytes are a word's start, and the words that it may be.
  struct Completions {
    std::size_t typed = 0;
    std::vector<std::string> words;
  };
  using Completer = std::function<Completions(std::string_view line)>;

  struct Input {
    enum class Kind : std::uint8_t { line, interrupt, end };
    Kind kind = Kind::line;
    std::string line;  // or several, if they were pasted
  };

  explicit LineEditor(Completer complete);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// `continues` an entry that earlier lines began.
  Input read(std::string prompt, bool continues);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace replsim
