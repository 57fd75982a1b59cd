#include "sim/commands/flags.hpp"

#include "sim/commands/audit/command.hpp"

namespace replsim {

void add_audit_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<audit::AuditOptions>();
  CLI::App& command = invocation.add_command(
      program, "audit", "Tell a workload's real replication risks from its false alarms",
      [&](const Overrides& overrides) { return audit::audit_command(options, overrides, invocation.console); });
  command
      .add_option("logs", options.logs, "General, slow or error logs, mysqlbinlog's text, or SQL; - is standard input")
      ->required()
      ->type_name("LOG");
  add_repeated(command, "--schema", options.schemas, "DUMP", "The tables, as mysqldump writes them");
  add_repeated(command, "--replica-schema", options.replica_schemas, "DUMP", "Those of a replica, where they differ");
  command.add_option("--database", options.database, "The database of a dump or log that names none")
      ->type_name("NAME");
  add_repeated(command, "--config,--defaults-file", options.option_files, "FILE", "The server's my.cnf");
  invocation.add_profile(command);
  add_repeated(
      command, "--target", options.target, "CHANGE",
      "Say what would fail or change with ROW, READ-COMMITTED, enforce_gtid_consistency, a profile or OPTION=VALUE");
  CLI::Option* allow =
      command.add_option("--allow", options.allow_list, "Do not fail on the shapes in this file")->type_name("FILE");
  command.add_flag("--update", options.updates, "Add the present risks to that file")->needs(allow);
  command.add_option("--witnesses", options.witnesses, "Write each risk as a scenario in this folder")
      ->type_name("DIR");
  CLI::Option* json = command.add_flag("--json", options.json, "Print the result as JSON");
  command.add_flag("--all", options.lists_all, "List the safe and the accepted shapes too")->excludes(json);
  add_junit(command, options.junit);
  command.footer("Exit status: 0 all is safe; 1 something diverges or fails; 2 bad input; 3 something is unknown.");
}

}  // namespace replsim
