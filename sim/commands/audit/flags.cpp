#include "sim/commands/flags.hpp"

#include "sim/commands/audit/command.hpp"

namespace replsim {

void add_audit_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<audit::AuditOptions>();
  CLI::App& command = invocation.add_command(
      program, "audit", "Find which statements in an application's logs are really unsafe to replicate",
      [&](const Overrides& overrides) { return audit::audit_command(options, overrides, invocation.console); });
  command
      .add_option("logs", options.logs,
                  "General, slow, error or binary logs, mysqlbinlog output, or SQL files; - is standard input")
      ->required()
      ->type_name("LOG");
  add_repeated(command, "--schema", options.schemas, "DUMP", "The source's schema, as mysqldump writes it");
  add_repeated(command, "--replica-schema", options.replica_schemas, "DUMP",
               "A replica's schema, if it differs from the source's");
  command.add_option("--database", options.database, "The database to assume when a dump or log names none")
      ->type_name("NAME");
  add_repeated(command, "--config,--defaults-file", options.option_files, "FILE", "The server's my.cnf");
  invocation.add_profile(command);
  add_repeated(command, "--target", options.target, "CHANGE",
               "Report what would fail or change after a move to ROW, READ-COMMITTED, enforce_gtid_consistency, a "
               "profile or OPTION=VALUE");
  CLI::Option* allow =
      command.add_option("--allow", options.allow_list, "Accept the statement digests that are listed in this file")
          ->type_name("FILE");
  command.add_flag("--update", options.updates, "Add the risks found in this run to the --allow file")->needs(allow);
  command.add_option("--witnesses", options.witnesses, "Write a scenario that reproduces each risk into this folder")
      ->type_name("DIR");
  CLI::Option* json = command.add_flag("--json", options.json, "Print the result as JSON");
  command.add_flag("--all", options.lists_all, "Also list the safe statements and the accepted ones")->excludes(json);
  add_junit(command, options.junit);
  add_footer(command,
             "The server warns about some safe statements, and misses some unsafe ones. audit tells them apart.\n"
             "\n"
             "Exit status:\n"
             "  0  Every statement is safe.\n"
             "  1  A statement makes a replica diverge, or fails.\n"
             "  2  The input is bad.\n"
             "  3  A statement could not be judged.",
             {"audit --schema schema.sql general.log", "audit --schema schema.sql general.log --witnesses risks",
              "audit --schema schema.sql slow.log --target ROW"});
}

}  // namespace replsim
