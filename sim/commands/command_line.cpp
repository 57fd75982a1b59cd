#include "sim/commands/command_line.hpp"

#include <sstream>

#include "model/base/text.hpp"
#include "reports/run/text.hpp"
#include "sim/commands/flags.hpp"
#include "sim/commands/man_page.hpp"
#include "sim/io/file_guard.hpp"

namespace replsim {
namespace {

ExitStatus parse_and_run(std::vector<std::string> arguments, const Console& console) {
  Invocation invocation(console);
  CLI::App program("Simulates MySQL and MariaDB replication, and says where replicas diverge and why.", "replsim");
  program.set_version_flag("--version", "replsim " REPLSIM_VERSION);
  const auto print_manual = [&] {
    write_manual(console.out, program);
    throw CLI::Success();
  };
  program.add_flag_callback("--man", print_manual, "Print the man page's source and exit");
  program.require_subcommand(1);
  add_run_command(program, invocation);
  add_lessons_command(program, invocation);
  add_shell_command(program, invocation);
  add_serve_command(program, invocation);
  add_explore_command(program, invocation);
  add_failover_command(program, invocation);
  add_diagnose_command(program, invocation);
  add_audit_command(program, invocation);
  add_matrix_command(program, invocation);
  add_policy_commands(program, invocation);
  add_merge_command(program, invocation);
  add_verify_command(program, invocation);
  add_footer(program,
             "To start, list the lessons and step through the first, as below. Each command has its own --help.\n"
             "The manual is README.md and docs/, in the source tree or installed in share/doc/replsim/ (such as\n"
             "/usr/share/doc/replsim/). See also man replsim.",
             {"lessons", "shell 1", "run mine.sql --set binlog_format=STATEMENT", "failover --help"});
  if (const auto dashes = std::ranges::find(arguments, "--");
      dashes != arguments.end() && arguments.front() == "serve") {
    invocation.trailing_command.assign(dashes + 1, arguments.end());
    if (invocation.trailing_command.empty()) throw Refusal("there is no command after --");
    arguments.erase(dashes, arguments.end());
  }
  try {
    std::ranges::reverse(arguments);  // as CLI11 takes them
    program.parse(std::move(arguments));
  } catch (const CLI::ParseError& error) {
    std::ostringstream complaint;  // which quotes the arguments
    const int status = program.exit(error, console.out, complaint);
    console.err << printable(complaint.str());
    return status == 0 ? ExitStatus::ok : ExitStatus::bad_input;
  }
  return invocation.status;
}

}  // namespace

int run_command_line(std::vector<std::string> arguments, const Console& console) {
  ExitStatus status = ExitStatus::bad_input;
  try {
    const FileGuard guard;
    status = parse_and_run(std::move(arguments), console);
  } catch (const Refusal& refusal) {
    write_diagnostic(console.err, diagnostic_of(refusal, {"replsim"}), {console.colours_errors});
    status = ExitStatus::bad_input;
  } catch (const std::filesystem::filesystem_error& error) {
    console.err << printable(fmt::format("replsim: {}: {}\n", error.path1().string(), error.code().message()));
  } catch (const std::bad_alloc&) {
    console.err << "replsim: out of memory\n";
  } catch (const std::exception& error) {
    console.err << "replsim: internal error: " << printable(error.what())
                << "\nThis is a fault in replsim, not in the scenario.\n";
    status = ExitStatus::internal_error;
  }
  return static_cast<int>(status);
}

}  // namespace replsim
