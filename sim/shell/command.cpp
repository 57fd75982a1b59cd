#include "sim/shell/command.hpp"

#include <iostream>

#include "sim/scenario/course.hpp"
#include "sim/shell/completion.hpp"
#include "sim/shell/line_editor.hpp"
#include "sim/shell/shell.hpp"

namespace replsim {
namespace {

ExitStatus converse(Shell& shell, const Console& console) {
  LineEditor editor([&shell](std::string_view line) { return completions(shell.session(), line); });
  while (!shell.has_quit()) {
    console.out.flush();
    const LineEditor::Input input = editor.read(shell.prompt());
    if (input.kind == LineEditor::Input::Kind::end) break;
    input.kind == LineEditor::Input::Kind::interrupt ? shell.abandon_entry() : shell.take(input.line);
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
  const std::string text = options.file.empty() ? "" : read_script(options.file);
  Shell shell(options.file, text, overrides, console);
  shell.open(options.steps || lesson_with_text(text) != nullptr);
  return console.is_interactive ? converse(shell, console) : read_script_from_input(shell, console);
}

}  // namespace replsim
