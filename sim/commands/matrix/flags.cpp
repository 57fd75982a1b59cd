#include "sim/commands/flags.hpp"

#include "sim/commands/matrix/command.hpp"

namespace replsim {

void add_matrix_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<MatrixOptions>();
  CLI::App& command = invocation.add_command(
      program, "matrix", "Run scenarios in each format on each profile, and print a grid",
      [&](const Overrides& overrides) { return matrix_command(options, overrides, invocation.console); });
  command.add_option("files", options.files, "Scenarios or plain SQL files")->required()->type_name("FILE");
  add_repeated(command, "--profile,--profiles", options.profiles, "NAME,...",
               "Profiles or policy files, or all, in place of the current releases")
      ->delimiter(',');
  add_repeated(command, "--format,--formats", options.formats, "FORMAT,...", "In place of all three")->delimiter(',');
  add_repeated(command, "--vary", options.varied, "NAME=A,B", "A row for each value of an option or rule");
  CLI::Option* baseline =
      command
          .add_option("--baseline", options.baseline, "Fail only on a change from this file; a missing one is stored")
          ->type_name("FILE");
  command.add_flag("--update", options.updates, "Store the results in the baseline")->needs(baseline);
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_junit(command, options.junit);
  add_html(command, options.html);
  command.footer("Exit status: the highest of the cells'; or with --baseline, 1 if a cell has changed.");
}

}  // namespace replsim
