#include "sim/commands/flags.hpp"

#include "sim/commands/diagnose/command.hpp"

namespace replsim {

void add_diagnose_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<DiagnoseOptions>();
  CLI::App& command = invocation.add_command(
      program, "diagnose", "Find what stopped a replica or made it differ, from real binary logs",
      [&](const Overrides& overrides) { return diagnose_command(options, overrides, invocation.console); });
  command
      .add_option("folder", options.folder,
                  "With dump.sql or schema.sql, and a folder of logs and status for each server")
      ->type_name("FOLDER");
  add_repeated(command, "--server", options.servers, "NAME=PATH",
               "A server's folder, or one of its log or status files");
  CLI::Option* dump =
      command.add_option("--dump", options.dump, "A dump of the source, with its log position")->type_name("FILE");
  command.add_option("--schema", options.schema, "The source's definitions, where there is no dump")
      ->type_name("FILE")
      ->excludes(dump);
  invocation.add_profile(command);
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_html(command, options.html);
  command.add_option("--repairs", options.repairs, "Also write the repair, as FOLDER/SERVER.sql")->type_name("FOLDER");
  command
      .add_option("--scenario", options.scenario,
                  "Also write a small scenario that reproduces the fault, with real rows")
      ->type_name("FILE");
  command.footer(
      "Exit status: 0 healthy; 1 a replica has stopped or differs; 2 bad input; 3 the evidence leaves it open.");
}

}  // namespace replsim
