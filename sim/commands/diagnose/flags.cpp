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
                  "A folder with dump.sql or schema.sql, and a subfolder of binary logs and status for each server")
      ->type_name("FOLDER");
  add_repeated(command, "--server", options.servers, "NAME=PATH",
               "A server's folder, or one of its log or status files");
  CLI::Option* dump =
      command.add_option("--dump", options.dump, "A dump of the source, with its log position")->type_name("FILE");
  command.add_option("--schema", options.schema, "The source's schema (DDL only), if you have no dump")
      ->type_name("FILE")
      ->excludes(dump);
  invocation.add_profile(command);
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_html(command, options.html);
  command.add_option("--repairs", options.repairs, "Also write the repair SQL, as FOLDER/SERVER.sql")
      ->type_name("FOLDER");
  command
      .add_option("--scenario", options.scenario,
                  "Also write a small scenario that reproduces the fault, with real rows")
      ->type_name("FILE");
  add_footer(command,
             "FOLDER holds dump.sql, and for each server SERVER/status.txt and SERVER/binlog.000001 and so on.\n"
             "replsim failover --collect mysql prints the queries for status.txt.\n"
             "\n"
             "Exit status:\n"
             "  0  Every replica is healthy.\n"
             "  1  A replica has stopped, or differs from its source.\n"
             "  2  The input is bad.\n"
             "  3  There is not enough evidence to tell.",
             {"diagnose incident", "diagnose incident --repairs repairs --html incident.html",
              "diagnose --dump dump.sql --server db1=logs/db1 --server db2=logs/db2"});
}

}  // namespace replsim
