#include "sim/commands/flags.hpp"

#include "sim/commands/serve/command.hpp"

namespace replsim {

void add_serve_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<serve::ServeOptions>();
  CLI::App& command = invocation.add_command(
      program, "serve", "Serve a simulated fleet over the MySQL protocol, for your own tools and scripts",
      [&](const Overrides& overrides) {
        options.command = invocation.trailing_command;
        return serve::serve_command(options, overrides, invocation.console);
      });
  command.add_option("file", options.file, "A scenario to play first; without one, a source and a replica")
      ->type_name("FILE");
  invocation.add_profile(command);
  command.add_option("--port", options.first_port, "The first server's port; the others' follow it")
      ->type_name("N")
      ->check(CLI::Range(1, 65535));
  command.add_flag("--json", options.json, "Print the addresses, each finding and the report as lines of JSON");
  command.add_option("--save", options.save, "Also write the session as a scenario")->type_name("FILE");
  add_html(command, options.html);
  add_junit(command, options.junit);
  CLI::Option* trials =
      command.add_option("--trials", options.trials, "Run the command so often, each time with other lag and writes")
          ->type_name("N")
          ->check(CLI::Range(1, 1'000'000));
  command.add_option("--seed", options.seed, "Chooses the trials")->type_name("S")->needs(trials);
  command
      .add_option_function<unsigned>(
          "--timeout", [&options](unsigned seconds) { options.timeout = seconds; },
          "End the command after so long; in trials, 60 unless this is given")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 1'000'000));
  command.footer(
      "With -- COMMAND... at the end, it runs that against the fleet and then judges the fleet. Example: replsim serve "
      "fleet.sql --trials 50 -- ./failover.sh");
}

}  // namespace replsim
