#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reports/diagnostic.hpp"
#include "sim/mysqltest/script.hpp"

namespace replsim::mysqltest {

/// A part of what a test prints, and how far it can be held against a .result file.
struct OutputPiece {
  enum class Kind : std::uint8_t {
    lines,
    rows,     // which may come in any order
    start,    // of one line
    event,    // the start of a binary log event's line, after which its statement may go on for more lines
    unknown,  // stands for any lines
  };

  Kind kind = Kind::lines;
  std::string text;
  const Script* script = nullptr;
  const Command* command = nullptr;
};

class TestOutput {
 public:
  /// The pieces that follow come from that command, which must outlast them.
  void move_to(const Script& script, const Command& command) { script_ = &script, command_ = &command; }

  /// `shown` is what is printed, without its last line feed, and `compared` what a .result must have.
  void add(OutputPiece::Kind kind, std::string_view shown, std::string_view compared);
  void add_lines(std::string_view text) { add(OutputPiece::Kind::lines, text, text); }
  /// For output that a real server may well give otherwise.
  void add_uncompared(std::string_view shown, std::string what);
  void note_uncompared(std::string what) { uncompared_.insert(std::move(what)); }

  const std::string& text() const { return text_; }
  const std::vector<OutputPiece>& pieces() const { return pieces_; }
  const std::set<std::string>& uncompared() const { return uncompared_; }

 private:
  std::string text_;
  std::vector<OutputPiece> pieces_;
  std::set<std::string> uncompared_;
  const Script* script_ = nullptr;
  const Command* command_ = nullptr;
};

/// The first place at which the output and a .result file differ, if they do. `name` is that file's.
std::optional<Remark> compare_with_result(const TestOutput& output, const std::string& name, std::string_view result);

/// The statement of a Query event, without the `use` and `set` that SHOW BINLOG EVENTS puts before it.
std::string_view without_session(std::string_view info);

/// The warnings about replication, which alone are compared.
bool is_compared_warning(int number);

}  // namespace replsim::mysqltest
