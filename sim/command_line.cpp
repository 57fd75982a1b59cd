#include "sim/command_line.hpp"

#include <CLI/CLI.hpp>

#include "reports/terminal.hpp"
#include "sim/run/command.hpp"

namespace replsim {
namespace {

void describe_run(CLI::App& command, RunOptions& options) {
  command.add_option("files", options.files, "Scenarios or plain SQL files; - is standard input")
      ->required()
      ->type_name("FILE");
  command.add_option("--profile", options.overrides.profile, "The release to model, in place of .profile")
      ->type_name("NAME");
  command.add_option("--set", options.overrides.options, "A server option, in place of .defaults; may be repeated")
      ->type_name("OPTION=VALUE")
      ->allow_extra_args(false);
  CLI::Option* json = command.add_flag("--json", options.json, "Print each result as one line of JSON");
  command.add_flag("--binlog", options.binlog, "Also print each server's binary log, as mysqlbinlog would")
      ->excludes(json);
  command.add_option("--junit", options.junit, "Also write the results as JUnit XML")->type_name("FILE");
  command.add_option("--dot", options.dot, "Also draw the topology and its findings, for Graphviz")->type_name("FILE");
  command.footer(
      "Exit status: 0 all is well or as expected; 1 a fault, or a failed .expect; 2 bad input, or SQL that is not "
      "modelled.");
}

}  // namespace

int run_command_line(std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Simulates MySQL and MariaDB replication, and says where replicas diverge and why.", "replsim");
  app.set_version_flag("--version", "replsim " REPLSIM_VERSION);
  app.require_subcommand(1);
  RunOptions options;
  describe_run(*app.add_subcommand("run", "Run scenarios, and compare each replica with its source"), options);
  ExitStatus status = ExitStatus::bad_input;
  try {
    std::ranges::reverse(arguments);  // as CLI11 takes them
    app.parse(std::move(arguments));
    status = run_command(options, console);
    if (!console.out.flush()) throw Refusal("cannot write the output");
  } catch (const CLI::ParseError& error) {
    status = app.exit(error, console.out, console.err) == 0 ? ExitStatus::ok : ExitStatus::bad_input;
  } catch (const Refusal& refusal) {
    write_diagnostic(console.err, {{"replsim"}, refusal.what(), refusal.hint()}, {console.colours_errors});
    status = ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    console.err << "replsim: out of memory\n";
  } catch (const std::exception& error) {
    console.err << "replsim: internal error: " << error.what()
                << "\nThis is a fault in replsim, not in the scenario.\n";
    status = ExitStatus::internal_error;
  }
  return static_cast<int>(status);
}

}  // namespace replsim
