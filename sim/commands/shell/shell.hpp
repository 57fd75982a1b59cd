#pragma once

#include "sim/commands/shell/narrator.hpp"
#include "sim/scenario/script_reader.hpp"

namespace replsim {

/// Takes lines as the mysql client would, and acts on each entry when it is complete. Bad input is reported, and
/// changes nothing.
class Shell {
 public:
  /// Throws Refusal if the file is no scenario.
  Shell(const std::string& file, std::string text, const Overrides& overrides, const Console& console);

  /// Greets, and runs the file unless it is to be stepped through.
  void open(bool steps);
  void take(std::string line);
  void abandon_entry() { entry_.clear(); }
  /// For the end of a script: takes an entry that lacks its delimiter, and gives the status that `run` would.
  ExitStatus conclude();

  std::string prompt() const;
  bool is_in_entry() const { return !entry_.empty(); }
  bool has_quit() const { return has_quit_; }
  ShellSession& session() { return session_; }
  static std::vector<std::string_view> command_names();

 private:
  struct Command {
    std::string_view name;
    std::string_view aliases;  // parted by spaces; most are the mysql client's
    std::string_view argument;
    std::string_view help;
    void (Shell::*act)(std::string_view argument);
  };
  static std::span<const Command> commands();

  bool take_command(std::string_view line);
  void enter(std::string text, std::uint32_t line);
  void complain(const Diagnostic& diagnostic);
  /// Plays the file's steps: so many, or up to a fault.
  void advance(std::size_t count, Narrator::Voice voice, bool stops_at_fault);

  // In commands.cpp.
  void help(std::string_view argument);
  void connect(std::string_view argument);
  void next(std::string_view argument);
  void resume(std::string_view argument);
  void skip(std::string_view argument);
  void list(std::string_view argument);
  void status(std::string_view argument);
  void log(std::string_view argument);
  void binlog(std::string_view argument);
  void why(std::string_view argument);
  void diff(std::string_view argument);
  void undo(std::string_view argument);
  void save_script(std::string_view argument);
  void save_html(std::string_view argument);
  void quit(std::string_view argument);
  const Server& server_named(std::string_view name);
  void require_cue() const;
  /// Refuses a file that holds something, unless this session wrote it.
  std::string path_to_write(std::string_view argument);

  const Console& console_;
  std::string file_;
  ShellSession session_;
  Narrator narrator_;
  ClientNoise noise_;
  std::set<std::string> written_;
  std::string entry_;
  std::uint32_t entry_line_ = 0;
  std::uint32_t line_ = 0;
  bool has_quit_ = false;
  bool has_refused_ = false;
};

}  // namespace replsim
