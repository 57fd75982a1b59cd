#include "sim/commands/shell/command.hpp"

#include <iostream>

#include "model/base/text.hpp"
#include "sim/commands/shell/completion.hpp"
#include "sim/commands/shell/line_editor.hpp"
#include "sim/commands/shell/shell.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/scenario/course.hpp"

namespace replsim {
namespace {

/// Once a lesson has been played to its end, the one after it.
const Lesson* lesson_after(const Lesson* lesson, Shell& shell) {
  const bool is_over = lesson != nullptr && shell.session().cues().empty() && !shell.is_in_entry();
  return is_over ? lesson_named(std::to_string(lesson->number + 1)) : nullptr;
}

ExitStatus converse(std::unique_ptr<Shell> shell, const Lesson* lesson, const Overrides& overrides,
                    const Console& console) {
  LineEditor editor([&shell](std::string_view line) { return completions(shell->session(), line); });
  for (const Lesson* offered = nullptr; !shell->has_quit();) {
    const Lesson* next = lesson_after(lesson, *shell);
    if (next != nullptr && std::exchange(offered, next) != next)
      console.out << fmt::format("Enter now starts lesson {}, on new servers: {}\n", next->number, next->title);
    console.out.flush();
    const LineEditor::Input input = editor.read(shell->prompt(), shell->is_in_entry());
    if (input.kind == LineEditor::Input::Kind::end) break;
    if (input.kind == LineEditor::Input::Kind::interrupt) {
      shell->abandon_entry();
    } else if (input.line.empty() && next != nullptr) {
      lesson = next;
      shell = std::make_unique<Shell>(std::string(next->name), std::string(next->text), overrides, console);
      shell->open(true);
    } else if (input.line.empty()) {
      shell->take(shell->is_in_entry() || shell->session().cues().empty() ? "" : ".next");
    } else {
      for (const std::string_view line : split(input.line, '\n')) shell->take(std::string(line));
      if (shell->session().cues().empty() && next != nullptr) lesson = nullptr;  // the work is now the user's own
    }
  }
  console.out << "Bye\n";
  return ExitStatus::ok;
}

ExitStatus read_script_from_input(Shell& shell, const Console& console) {
  for (std::string line; !shell.has_quit() && std::getline(std::cin, line); console.out.flush()) shell.take(line);
  return shell.conclude();
}

}  // namespace

ExitStatus shell_command(const ShellOptions& options, const Overrides& overrides, const Console& console) {
  if (options.file == "-") throw Refusal("the shell reads standard input anyway", {}, "leave the - out");
  const std::string written = options.file.empty() ? "" : read_script(options.file);
  const std::string text = mysqltest::as_scenario(options.file, written, overrides);
  const Lesson* lesson = lesson_with_text(text);
  const bool is_by_number = lesson != nullptr && options.file == std::to_string(lesson->number);
  auto shell = std::make_unique<Shell>(
      is_by_number ? std::string(lesson->name) : mysqltest::scenario_name(options.file, written), text, overrides,
      console);
  shell->open(options.steps || lesson != nullptr);
  return console.is_interactive ? converse(std::move(shell), lesson, overrides, console)
                                : read_script_from_input(*shell, console);
}

}  // namespace replsim
