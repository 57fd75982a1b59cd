#include "sim/command_line.hpp"

#include <CLI/CLI.hpp>

#include "reports/terminal.hpp"
#include "sim/matrix/command.hpp"
#include "sim/policy/commands.hpp"
#include "sim/run/command.hpp"

namespace replsim {
namespace {

/// Each subcommand, once it has been parsed, runs and leaves its status.
class CommandLine {
 public:
  explicit CommandLine(const Console& console) : console_(console) {
    app_.set_version_flag("--version", "replsim " REPLSIM_VERSION);
    app_.require_subcommand(1);
    add_run();
    add_matrix();
    CLI::App& policy =
        *app_.add_subcommand("policy", "Look at, trace and compare logging policies")->require_subcommand(1);
    add_list(policy);
    add_show(policy);
    add_trace(policy);
    add_diff(policy);
  }

  ExitStatus run(std::vector<std::string> arguments) {
    try {
      std::ranges::reverse(arguments);  // as CLI11 takes them
      app_.parse(std::move(arguments));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error, console_.out, console_.err) == 0 ? ExitStatus::ok : ExitStatus::bad_input;
    }
    return status_;
  }

 private:
  static CLI::Option* add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                                   const std::string& form, const std::string& help) {
    return command.add_option(flag, values, help + "; may be repeated")->type_name(form)->allow_extra_args(false);
  }

  static void add_junit(CLI::App& command, std::string& path) {
    command.add_option("--junit", path, "Also write the results as JUnit XML")->type_name("FILE");
  }

  template <typename Run>
  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help, Run run) {
    CLI::App& command = *parent.add_subcommand(name, help);
    add_repeated(command, "--rule", words_.rules, "NAME=VALUE", "A rule, in place of the profile's");
    add_repeated(command, "--set", words_.options, "OPTION=VALUE", "A server option, in place of .defaults");
    return *command.callback([this, run] { status_ = run(read_overrides(words_)); });
  }

  void add_profile(CLI::App& command) {
    command.add_option("--profile", words_.profile, "The release to model, or a policy file")->type_name("NAME");
  }

  void add_run() {
    CLI::App& command =
        add_command(app_, "run", "Run scenarios, and compare each replica with its source",
                    [this](const Overrides& overrides) { return run_command(run_, overrides, console_); });
    command.add_option("files", run_.files, "Scenarios or plain SQL files; - is standard input")
        ->required()
        ->type_name("FILE");
    add_profile(command);
    CLI::Option* json = command.add_flag("--json", run_.json, "Print each result as one line of JSON");
    command.add_flag("--binlog", run_.binlog, "Also print each server's binary log, as mysqlbinlog would")
        ->excludes(json);
    add_junit(command, run_.junit);
    command.add_option("--dot", run_.dot, "Also draw the topology and its findings, for Graphviz")->type_name("FILE");
    command.footer(
        "Exit status: 0 all is well or as expected; 1 a fault, or a failed .expect; 2 bad input, or SQL that is not "
        "modelled.");
  }

  void add_matrix() {
    CLI::App& command =
        add_command(app_, "matrix", "Run scenarios in each format on each profile, and print a grid",
                    [this](const Overrides& overrides) { return matrix_command(matrix_, overrides, console_); });
    command.add_option("files", matrix_.files, "Scenarios or plain SQL files")->required()->type_name("FILE");
    add_repeated(command, "--profile,--profiles", matrix_.profiles, "NAME,...",
                 "Profiles or policy files, or all, in place of the current releases")
        ->delimiter(',');
    add_repeated(command, "--format,--formats", matrix_.formats, "FORMAT,...", "In place of all three")->delimiter(',');
    add_repeated(command, "--vary", matrix_.varied, "NAME=A,B", "A row for each value of an option or rule");
    CLI::Option* baseline =
        command
            .add_option("--baseline", matrix_.baseline, "Fail only on a change from this file; a missing one is stored")
            ->type_name("FILE");
    command.add_flag("--update", matrix_.updates, "Store the results in the baseline")->needs(baseline);
    command.add_flag("--json", matrix_.json, "Print the result as JSON");
    add_junit(command, matrix_.junit);
    command.footer("Exit status: the highest of the cells'; or with --baseline, 1 if a cell has changed.");
  }

  void add_list(CLI::App& policy) {
    CLI::App& command = add_command(policy, "list", "List the profiles and rules",
                                    [this](const Overrides&) { return policy_list_command(list_, console_); });
    CLI::Option* json = command.add_flag("--json", list_.json, "Print them as JSON");
    command.add_flag("--markdown", list_.markdown, "Print the rules as a reference page")->excludes(json);
  }

  void add_show(CLI::App& policy) {
    CLI::App& command =
        add_command(policy, "show", "Explain a profile, policy file or rule",
                    [this](const Overrides& overrides) { return policy_show_command(show_, overrides, console_); });
    command.add_option("name", show_.name, "A profile, policy file or rule")->required()->type_name("NAME");
    command.add_flag("--json", show_.json, "Print it as JSON");
  }

  void add_trace(CLI::App& policy) {
    CLI::App& command =
        add_command(policy, "trace", "Show how one transaction is logged, and by which rules",
                    [this](const Overrides& overrides) { return policy_trace_command(trace_, overrides, console_); });
    command.add_option("shape", trace_.words, "As in 'B N N T R'")->required()->type_name("SHAPE");
    add_profile(command);
    CLI::Option* json = command.add_flag("--json", trace_.json, "Print the result as JSON");
    command.add_flag("--sql", trace_.sql, "Print the scenario, and do not run it")->excludes(json);
    command.footer(
        "T inserts into InnoDB and N into MyISAM. M inserts into InnoDB and by a trigger into MyISAM, and W the other\n"
        "way round. A * after one makes it fail after its first row. U updates all of N's table. B, C and R are "
        "BEGIN,\n"
        "COMMIT and ROLLBACK. 2: before a letter runs it on a second connection, as in 'B N 2:U C'.");
  }

  void add_diff(CLI::App& policy) {
    CLI::App& command =
        add_command(policy, "diff", "Find what a change of policy breaks or fixes",
                    [this](const Overrides& overrides) { return policy_diff_command(diff_, overrides, console_); });
    command.add_option("old", diff_.before, "A profile or policy file")->required()->type_name("POLICY");
    command.add_option("new", diff_.after, "Likewise")->required()->type_name("POLICY");
    command.add_option("files", diff_.files, "Scenarios to compare as well")->type_name("FILE");
    command.add_option("--depth", diff_.depth, "The most statements in a transaction")->capture_default_str();
    command.add_flag("--json", diff_.json, "Print the result as JSON");
    add_junit(command, diff_.junit);
    command.footer(
        "--rule changes the new policy alone, and --set both. Exit status: 1 only if there is a regression.");
  }

  const Console& console_;
  CLI::App app_{"Simulates MySQL and MariaDB replication, and says where replicas diverge and why.", "replsim"};
  ExitStatus status_ = ExitStatus::ok;
  OverrideWords words_;
  RunOptions run_;
  MatrixOptions matrix_;
  ListOptions list_;
  ShowOptions show_;
  TraceOptions trace_;
  DiffOptions diff_;
};

}  // namespace

int run_command_line(std::vector<std::string> arguments, const Console& console) {
  ExitStatus status = ExitStatus::bad_input;
  try {
    status = CommandLine(console).run(std::move(arguments));
    if (!console.out.flush()) throw Refusal("cannot write the output");
  } catch (const Refusal& refusal) {
    write_diagnostic(console.err, diagnostic_of(refusal, {"replsim"}), {console.colours_errors});
    status = ExitStatus::bad_input;
  } catch (const std::filesystem::filesystem_error& error) {
    console.err << printable(fmt::format("replsim: {}: {}\n", error.path1().string(), error.code().message()));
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
