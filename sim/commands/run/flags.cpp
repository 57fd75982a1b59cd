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
  command.add_flag("--quiz", options.is_quiz, "Make the --html page hide its verdict at first, as a lesson does")
      ->needs(html);
  add_report(command, "--dot", options.dot, "Also draw the topology and its findings, for Graphviz");
  add_footer(command,
             "Exit status:\n"
             "  0  Nothing is wrong, or everything that happened was expected.\n"
             "  1  A fault was found, or an .expect failed.\n"
             "  2  The input is bad, or has SQL that is not modelled.\n"
             "  3  A test was skipped, or a replayed log is damaged.",
             {"run statement-or-row", "run mine.sql --set binlog_format=STATEMENT --profile mariadb-10.11",
              "run mine.sql --html mine.html"});
}

}  // namespace replsim
