#include "sim/commands/flags.hpp"

#include "sim/commands/failover/command.hpp"

namespace replsim {

void add_failover_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<FailoverOptions>();
  CLI::App& command = invocation.add_command(
      program, "failover", "Say what failed and what to do, from the servers' status output",
      [&](const Overrides& overrides) { return failover_command(options, overrides, invocation.console); });
  CLI::Option* files =
      command
          .add_option("files", options.files,
                      "A file for each server, a folder of them, one paste, or a scenario; - is standard input")
          ->type_name("FILE");
  invocation.add_profile(command);
  command.add_option("--collect", options.collect, "Print the SQL that gathers a server's status")
      ->transform(CLI::IsMember({"mysql", "mariadb"}, CLI::ignore_case))
      ->excludes(files);
  add_repeated(command, "--logs", options.logs, "NAME=PATH", "A server's binary logs: their folder, or one file");
  command.add_option("--source", options.source, "The primary, where the status leaves that open")->type_name("NAME");
  CLI::Option* promote = command
                             .add_option("--promote", options.promote,
                                         "Print the runbook that promotes this replica, or keeps this primary")
                             ->type_name("NAME");
  command.add_flag("--planned", options.is_planned, "Make it a switchover from a source that is alive")->needs(promote);
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_report(command, "--dot", options.dot, "Also draw the promotion, for Graphviz");
  add_html(command, options.html);
  command.footer("Exit status: 0 a candidate is clean; 1 none is; 2 bad input; 3 missing input leaves it open.");
}

}  // namespace replsim
