#include "sim/commands/flags.hpp"

#include "sim/commands/matrix/command.hpp"

namespace replsim {

void add_matrix_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<MatrixOptions>();
  CLI::App& command = invocation.add_command(
      program, "matrix", "Run scenarios under each binlog_format on each release, and print a grid",
      [&](const Overrides& overrides) { return matrix_command(options, overrides, invocation.console); });
  command.add_option("files", options.files, "Scenarios or plain SQL files")->required()->type_name("FILE");
  add_repeated(command, "--profile,--profiles", options.profiles, "NAME,...",
               "The profiles or policy files to try, or all (default: the current releases)")
      ->delimiter(',');
  add_repeated(command, "--format,--formats", options.formats, "FORMAT,...",
               "The binlog formats to try (default: STATEMENT, ROW and MIXED)")
      ->delimiter(',');
  add_repeated(command, "--vary", options.varied, "NAME=A,B",
               "Add a row to the grid for each value of an option or rule");
  CLI::Option* baseline =
      command
          .add_option("--baseline", options.baseline,
                      "Fail only if results differ from this file, which is created if it is missing")
          ->type_name("FILE");
  command.add_flag("--update", options.updates, "Store the new results in the --baseline file")->needs(baseline);
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_junit(command, options.junit);
  add_html(command, options.html);
  add_footer(command,
             "The exit status is the highest that replsim run gives for any cell of the grid. With --baseline,\n"
             "it is 1 if a cell has changed.",
             {"matrix job-queue", "matrix mine.sql --profiles mysql-5.7,mysql-8.4 --formats STATEMENT,ROW",
              "matrix mine.sql --baseline baseline.json"});
}

}  // namespace replsim
