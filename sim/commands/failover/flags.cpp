#include "sim/commands/flags.hpp"

#include "sim/commands/failover/command.hpp"

namespace replsim {

void add_failover_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<FailoverOptions>();
  CLI::App& command = invocation.add_command(
      program, "failover", "Find what failed and which replica to promote, from the servers' status output",
      [&](const Overrides& overrides) { return failover_command(options, overrides, invocation.console); });
  CLI::Option* files = command
                           .add_option("files", options.files,
                                       "Status output (a file for each server, a folder of them, or one file for all), "
                                       "or a scenario; - is standard input")
                           ->type_name("FILE");
  invocation.add_profile(command);
  command.add_option("--collect", options.collect, "Print the SQL to run on each server to collect its status")
      ->transform(CLI::IsMember({"mysql", "mariadb"}, CLI::ignore_case))
      ->excludes(files);
  add_repeated(command, "--logs", options.logs, "NAME=PATH", "A server's binary logs: their folder, or one file");
  command.add_option("--source", options.source, "Which server is the primary, if the status output does not show it")
      ->type_name("NAME");
  CLI::Option* promote = command
                             .add_option("--promote", options.promote,
                                         "Print the runbook that promotes this replica, or keeps this primary")
                             ->type_name("NAME");
  command
      .add_flag("--planned", options.is_planned, "Make the runbook a planned switchover from a source that is alive")
      ->needs(promote);
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_report(command, "--dot", options.dot, "Also draw the promotion, for Graphviz");
  add_html(command, options.html);
  add_footer(
      command,
      "It reads files only, and never connects to a server.\n"
      "\n"
      "Exit status:\n"
      "  0  A replica is safe to promote.\n"
      "  1  No replica is safe to promote as it is.\n"
      "  2  The input is bad.\n"
      "  3  More status output is needed to tell.",
      {"failover --collect mysql > collect.sql", "failover db2.txt db3.txt", "failover db2.txt db3.txt --promote db2"});
}

}  // namespace replsim
