#include "sim/commands/flags.hpp"

#include "sim/commands/run/command.hpp"

namespace replsim {

void add_run_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<RunOptions>();
  CLI::App& command = invocation.add_command(
      program, "run", "Run scenarios, and compare each replica with its source",
      [&](const Overrides& overrides) { return run_command(options, overrides, invocation.console); });
  command
      .add_option("files", options.files,
                  "Scenarios, plain SQL files, lessons, .test files or folders of those; - is standard input")
      ->required()
      ->type_name("FILE");
  invocation.add_profile(command);
  CLI::Option* json = command.add_flag("--json", options.json, "Print each result as one line of JSON");
  command.add_flag("--binlog", options.binlog, "Also print each server's binary log, as mysqlbinlog would")
      ->excludes(json);
  command
      .add_option("--binlog-dir", options.binlog_folder, "Also write each server's binary log files, in FOLDER/SERVER/")
      ->type_name("FOLDER");
  add_junit(command, options.junit);
  add_mtr(command, options.mtr, "the scenario");
  CLI::Option* html = add_html(command, options.html);
  command.add_flag("--quiz", options.is_quiz, "Have the page hide its verdict, as a lesson's does")->needs(html);
  add_report(command, "--dot", options.dot, "Also draw the topology and its findings, for Graphviz");
  command.footer(
      "Exit status: 0 all is well or as expected; 1 a fault, or a failed .expect; 2 bad input, or SQL that is not "
      "modelled; 3 a test is skipped, or a replayed log is damaged.");
}

}  // namespace replsim
