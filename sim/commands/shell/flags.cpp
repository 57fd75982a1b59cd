#include "sim/commands/flags.hpp"

#include "sim/commands/shell/command.hpp"

namespace replsim {

void add_shell_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<ShellOptions>();
  CLI::App& command = invocation.add_command(
      program, "shell", "Type SQL at simulated servers, or step through a lesson",
      [&](const Overrides& overrides) { return shell_command(options, overrides, invocation.console); });
  CLI::Option* file = command.add_option("file", options.file, "A scenario to run first, or a lesson to step through")
                          ->type_name("FILE");
  command.add_flag("--step", options.steps, "Pause before the file's first step, to play it one step at a time")
      ->needs(file);
  invocation.add_profile(command);
  add_footer(command, "At the prompt, .help lists the commands. In a lesson, Enter plays the next step.",
             {"shell", "shell 1", "shell mine.sql --step"});
}

}  // namespace replsim
