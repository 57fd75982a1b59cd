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
  command.add_option("file", options.file, "A scenario that sets up the servers (default: one source and one replica)")
      ->type_name("FILE");
  invocation.add_profile(command);
  command.add_option("--port", options.first_port, "The first server's port; the other servers take the next ports")
      ->type_name("N")
      ->check(CLI::Range(1, 65535));
  command.add_flag("--json", options.json, "Print the addresses, each finding and the report as lines of JSON");
  command.add_option("--save", options.save, "Also write the session as a scenario")->type_name("FILE");
  add_html(command, options.html);
  add_junit(command, options.junit);
  CLI::Option* trials =
      command.add_option("--trials", options.trials, "Run COMMAND this many times, each with different lag and writes")
          ->type_name("N")
          ->check(CLI::Range(1, 1'000'000));
  command.add_option("--seed", options.seed, "The random seed for --trials")->type_name("S")->needs(trials);
  command
      .add_option_function<unsigned>(
          "--timeout", [&options](unsigned seconds) { options.timeout = seconds; },
          "Stop COMMAND after this many seconds (default with --trials: 60)")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 1'000'000));
  add_footer(command,
             "If the command line ends with -- COMMAND, replsim runs COMMAND against the servers, and then checks\n"
             "them for lost writes and other faults. Otherwise it prints how to connect, and waits.",
             {"serve", "serve fleet.sql --trials 50 -- ./failover.sh"});
}

}  // namespace replsim
