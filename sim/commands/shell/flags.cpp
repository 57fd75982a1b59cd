#include "sim/commands/flags.hpp"

#include "sim/commands/shell/command.hpp"

namespace replsim {

void add_shell_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<ShellOptions>();
  CLI::App& command = invocation.add_command(
      program, "shell", "Type SQL and directives at live simulated servers",
      [&](const Overrides& overrides) { return shell_command(options, overrides, invocation.console); });
  CLI::Option* file = command.add_option("file", options.file, "A scenario to run first, or a lesson to step through")
                          ->type_name("FILE");
  command.add_flag("--step", options.steps, "Stop before the file's first step")->needs(file);
  invocation.add_profile(command);
  command.footer("At the prompt, .help lists the commands.");
}

}  // namespace replsim
