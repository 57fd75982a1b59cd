#include "sim/command_line.hpp"

#include <sstream>

#include <CLI/CLI.hpp>

#include "model/base/text.hpp"
#include "reports/terminal.hpp"
#include "sim/audit/command.hpp"
#include "sim/explore/command.hpp"
#include "sim/failover/command.hpp"
#include "sim/io/file_guard.hpp"
#include "sim/lessons/command.hpp"
#include "sim/manual.hpp"
#include "sim/matrix/command.hpp"
#include "sim/merge/command.hpp"
#include "sim/policy/commands.hpp"
#include "sim/run/command.hpp"
#include "sim/shell/command.hpp"
#include "sim/verify/command.hpp"
#include "sim/verify/generator/generator.hpp"

namespace replsim {
namespace {

Shard parse_shard(const std::string& text) {
  constexpr std::int64_t most_shards = 1000;
  const std::vector<std::string_view> parts = split(text, '/');
  const std::int64_t number = parts.size() == 2 ? parse_integer(parts.front()).value_or(0) : 0;
  const std::int64_t count = parts.size() == 2 ? parse_integer(parts.back()).value_or(0) : 0;
  if (number < 1 || number > count || count > most_shards)
    throw CLI::ValidationError("--shard",
                               fmt::format("it is written K/N, with K from 1 to N and N at most {}", most_shards));
  return {static_cast<std::size_t>(number), static_cast<std::size_t>(count)};
}

/// A flag whose own file was forgotten would take the next word for it.
std::string check_report_path(const std::string& path) {
  if (path.empty() || path.starts_with("--")) return "it needs the name of a file to write";
  return lower(path).ends_with(".sql") ? fmt::format("{} is named like a scenario, and would be overwritten", path)
                                       : "";
}

/// Each subcommand, once it has been parsed, runs and leaves its status.
class CommandLine {
 public:
  explicit CommandLine(const Console& console) : console_(console) {
    app_.set_version_flag("--version", "replsim " REPLSIM_VERSION);
    app_.add_flag_callback(
        "--man", [this] { print_manual(); }, "Print the man page's source and exit");
    app_.require_subcommand(1);
    add_run();
    add_lessons();
    add_shell();
    add_explore();
    add_failover();
    add_audit();
    add_matrix();
    CLI::App& policy =
        *app_.add_subcommand("policy", "Look at, trace and compare logging policies")->require_subcommand(1);
    add_list(policy);
    add_show(policy);
    add_trace(policy);
    add_diff(policy);
    add_merge();
    add_verify();
  }

  ExitStatus run(std::vector<std::string> arguments) {
    try {
      std::ranges::reverse(arguments);  // as CLI11 takes them
      app_.parse(std::move(arguments));
    } catch (const CLI::ParseError& error) {
      std::ostringstream complaint;  // which quotes the arguments
      const int status = app_.exit(error, console_.out, complaint);
      console_.err << printable(complaint.str());
      return status == 0 ? ExitStatus::ok : ExitStatus::bad_input;
    }
    return status_;
  }

 private:
  [[noreturn]] void print_manual() const {
    write_manual(console_.out, app_);
    throw CLI::Success();
  }

  static CLI::Option* add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                                   const std::string& form, const std::string& help) {
    return command.add_option(flag, values, help + "; may be repeated")->type_name(form)->allow_extra_args(false);
  }

  static CLI::Option* add_report(CLI::App& command, const std::string& flag, std::string& path,
                                 const std::string& help) {
    return command.add_option(flag, path, help)->type_name("FILE")->check(check_report_path);
  }

  static CLI::Option* add_junit(CLI::App& command, std::string& path) {
    return add_report(command, "--junit", path, "Also write the results as JUnit XML");
  }

  static CLI::Option* add_html(CLI::App& command, std::string& path) {
    return add_report(command, "--html", path, "Also write the result as one page, for a browser");
  }

  static CLI::Option* add_counterexample(CLI::App& command, std::string& path) {
    return command.add_option("--counterexample", path, "Write a violation as a scenario")->type_name("FILE");
  }

  static CLI::Option* add_shard(CLI::App& command, std::optional<Shard>& shard) {
    return command
        .add_option_function<std::string>(
            "--shard", [&shard](const std::string& text) { shard = parse_shard(text); },
            "Do one part of N, and print it for replsim merge")
        ->type_name("K/N");
  }

  static CLI::Option* add_words(CLI::App& command, const std::string& flag, const std::vector<std::string>& choices,
                                const std::function<void(const std::vector<std::string>&)>& take,
                                const std::string& help) {
    return command.add_option_function<std::vector<std::string>>(flag, take, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(choices));
  }

  static void add_variation(CLI::App& command, Variation& variation) {
    static const std::vector<std::string> faults{"crash", "powerloss", "cut", "disconnect"};
    const auto take_faults = [&variation](const std::vector<std::string>& words) {
      for (const std::string& word : words)
        variation.faults.add(static_cast<Variation::Fault>(std::ranges::find(faults, word) - faults.begin()));
    };
    const auto take_strategy = [&variation](const std::vector<std::string>& words) {
      const auto has = [&words](std::string_view word) { return std::ranges::count(words, word) > 0; };
      if ((has("most-received") && has("most-applied")) || (has("drain") && has("no-drain")))
        throw CLI::ValidationError("--failover", "its words contradict each other");
      variation.failover = fmt::format("{} {}", has("most-applied") ? "most-applied" : "most-received",
                                       has("no-drain") ? "no-drain" : "drain");
    };
    command.add_flag("!--no-orders", variation.orders, "Keep the statements in the order written");
    command.add_flag("!--no-timing", variation.timing, "Let replicas catch up after every step");
    command.add_flag("!--no-rollback-race", variation.rollback_race, "Log a ROLLBACK before it frees its locks");
    command.add_flag("!--no-row-order", variation.row_order, "Read rows and ties only in stored order");
    command.add_flag("!--no-clock", variation.clock, "Keep every server's clock right");
    CLI::Option* kinds = add_words(command, "--faults", faults, take_faults, "Faults to try at every point");
    command.add_option("--max-faults", variation.most_faults, "The most faults in one schedule")
        ->capture_default_str()
        ->needs(kinds);
    add_words(command, "--failover", {"most-received", "most-applied", "drain", "no-drain"}, take_strategy,
              "Promote a replica when a fault stops its source, and do not start that again")
        ->needs(kinds);
    command.add_flag("!--no-reduction", variation.reduces, "Try even the orders that cannot matter");
    command.add_flag("!--no-merging", variation.merges, "Search on from a state that has been seen");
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
    command.add_option("files", run_.files, "Scenarios, plain SQL files or lessons; - is standard input")
        ->required()
        ->type_name("FILE");
    add_profile(command);
    CLI::Option* json = command.add_flag("--json", run_.json, "Print each result as one line of JSON");
    command.add_flag("--binlog", run_.binlog, "Also print each server's binary log, as mysqlbinlog would")
        ->excludes(json);
    add_junit(command, run_.junit);
    CLI::Option* html = add_html(command, run_.html);
    command.add_flag("--quiz", run_.is_quiz, "Have the page hide its verdict, as a lesson's does")->needs(html);
    add_report(command, "--dot", run_.dot, "Also draw the topology and its findings, for Graphviz");
    command.footer(
        "Exit status: 0 all is well or as expected; 1 a fault, or a failed .expect; 2 bad input, or SQL that is not "
        "modelled.");
  }

  void add_lessons() {
    CLI::App& command = *app_.add_subcommand("lessons", "List, search or publish the course of replication pitfalls");
    command.callback([this] { status_ = lessons_command(lessons_, console_); });
    CLI::Option* words =
        command.add_option("words", lessons_.words, "List only the lessons that have all of these")->type_name("WORD");
    CLI::Option* all = command.add_flag("--all", lessons_.lists_all, "List the example of each rule too");
    CLI::Option* json = command.add_flag("--json", lessons_.json, "Print the list as JSON");
    CLI::Option* show = command.add_option("--show", lessons_.show, "Print one lesson's scenario")->type_name("NAME");
    show->excludes(words, all, json);
    add_report(command, "--html", lessons_.html, "Write the whole course as a static site")
        ->type_name("DIR")
        ->excludes(words, all, json, show);
    command.footer(
        "A lesson's name or number stands for its file in run, shell, explore, matrix, failover and policy diff.");
  }

  void add_shell() {
    CLI::App& command =
        add_command(app_, "shell", "Type SQL and directives at live simulated servers",
                    [this](const Overrides& overrides) { return shell_command(shell_, overrides, console_); });
    CLI::Option* file = command.add_option("file", shell_.file, "A scenario to run first, or a lesson to step through")
                            ->type_name("FILE");
    command.add_flag("--step", shell_.steps, "Stop before the file's first step")->needs(file);
    add_profile(command);
    command.footer("At the prompt, .help lists the commands.");
  }

  void add_explore() {
    CLI::App& command =
        add_command(app_, "explore", "Search a scenario's schedules for one that goes wrong",
                    [this](const Overrides& overrides) { return explore_command(explore_, overrides, console_); });
    command.add_option("file", explore_.file, "A scenario; - is standard input")->required()->type_name("FILE");
    add_profile(command);
    add_variation(command, explore_.variation);
    CLI::Option* random =
        command.add_option("--random", explore_.walks, "Only sample so many schedules")->check(CLI::PositiveNumber);
    command.add_option("--seed", explore_.seed, "Of the sample")->capture_default_str()->needs(random);
    command.add_option("--time", explore_.seconds, "Give up after so many seconds")
        ->capture_default_str()
        ->check(CLI::PositiveNumber);
    command.add_option("--memory", explore_.mebibytes, "Give up when visited states take so many MiB")
        ->capture_default_str()
        ->check(CLI::PositiveNumber);
    add_shard(command, explore_.shard)
        ->excludes(add_counterexample(command, explore_.counterexample))
        ->excludes(add_html(command, explore_.html));
    command.add_flag("--json", explore_.json, "Print the result as JSON");
    command.footer("Exit status: 0 it holds within the bounds; 1 it is violated; 2 bad input; 3 inconclusive.");
  }

  void add_failover() {
    CLI::App& command =
        add_command(app_, "failover", "Say what failed and what to do, from the servers' status output",
                    [this](const Overrides& overrides) { return failover_command(failover_, overrides, console_); });
    CLI::Option* files =
        command
            .add_option("files", failover_.files,
                        "A file for each server, a folder of them, one paste, or a scenario; - is standard input")
            ->type_name("FILE");
    add_profile(command);
    command.add_option("--collect", failover_.collect, "Print the SQL that gathers a server's status")
        ->transform(CLI::IsMember({"mysql", "mariadb"}, CLI::ignore_case))
        ->excludes(files);
    command.add_option("--source", failover_.source, "The primary, where the status leaves that open")
        ->type_name("NAME");
    CLI::Option* promote = command
                               .add_option("--promote", failover_.promote,
                                           "Print the runbook that promotes this replica, or keeps this primary")
                               ->type_name("NAME");
    command.add_flag("--planned", failover_.is_planned, "Make it a switchover from a source that is alive")
        ->needs(promote);
    command.add_flag("--json", failover_.json, "Print the result as JSON");
    add_report(command, "--dot", failover_.dot, "Also draw the promotion, for Graphviz");
    add_html(command, failover_.html);
    command.footer("Exit status: 0 a candidate is clean; 1 none is; 2 bad input; 3 missing input leaves it open.");
  }

  void add_audit() {
    CLI::App& command =
        add_command(app_, "audit", "Tell a workload's real replication risks from its false alarms",
                    [this](const Overrides& overrides) { return audit::audit_command(audit_, overrides, console_); });
    command
        .add_option("logs", audit_.logs, "General, slow or error logs, mysqlbinlog's text, or SQL; - is standard input")
        ->required()
        ->type_name("LOG");
    add_repeated(command, "--schema", audit_.schemas, "DUMP", "The tables, as mysqldump writes them");
    add_repeated(command, "--replica-schema", audit_.replica_schemas, "DUMP", "Those of a replica, where they differ");
    command.add_option("--database", audit_.database, "The database of a dump or log that names none")
        ->type_name("NAME");
    add_repeated(command, "--config,--defaults-file", audit_.option_files, "FILE", "The server's my.cnf");
    add_profile(command);
    add_repeated(
        command, "--target", audit_.target, "CHANGE",
        "Say what would fail or change with ROW, READ-COMMITTED, enforce_gtid_consistency, a profile or OPTION=VALUE");
    CLI::Option* allow =
        command.add_option("--allow", audit_.allow_list, "Do not fail on the shapes in this file")->type_name("FILE");
    command.add_flag("--update", audit_.updates, "Add the present risks to that file")->needs(allow);
    command.add_option("--witnesses", audit_.witnesses, "Write each risk as a scenario in this folder")
        ->type_name("DIR");
    CLI::Option* json = command.add_flag("--json", audit_.json, "Print the result as JSON");
    command.add_flag("--all", audit_.lists_all, "List the safe and the accepted shapes too")->excludes(json);
    add_junit(command, audit_.junit);
    command.footer("Exit status: 0 all is safe; 1 something diverges or fails; 2 bad input; 3 something is unknown.");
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
    add_html(command, matrix_.html);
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
        "way round. A * after one makes it fail after its first row. U updates all of N's table. B, C and R are\n"
        "BEGIN, COMMIT and ROLLBACK. 2: before a letter runs it on a second connection, as in 'B N 2:U C'.");
  }

  void add_diff(CLI::App& policy) {
    CLI::App& command =
        add_command(policy, "diff", "Find what a change of policy breaks or fixes",
                    [this](const Overrides& overrides) { return policy_diff_command(diff_, overrides, console_); });
    command.add_option("old", diff_.before, "A profile, policy file or my.cnf")->required()->type_name("POLICY");
    command.add_option("new", diff_.after, "Likewise")->required()->type_name("POLICY");
    command.add_option("files", diff_.files, "Scenarios to compare as well")->type_name("FILE");
    command.add_option("--profile", words_.profile, "The release that reads a my.cnf")->type_name("NAME");
    command.add_option("--depth", diff_.depth, "The most statements in a transaction")->capture_default_str();
    command.add_flag("--json", diff_.json, "Print the result as JSON");
    add_shard(command, diff_.shard)->excludes(add_junit(command, diff_.junit));
    command.footer(
        "--rule changes the new policy alone, and --set both. Exit status: 1 only if there is a regression.");
  }

  void add_merge() {
    CLI::App& command = *app_.add_subcommand("merge", "Put together the shards of a search or of a policy diff");
    command.callback([this] { status_ = merge_command(merge_, console_); });
    command.add_option("files", merge_.files, "What each shard printed; - is standard input")
        ->required()
        ->type_name("FILE");
    command.add_flag("--json", merge_.json, "Print the result as JSON");
    add_counterexample(command, merge_.counterexample);
    add_junit(command, merge_.junit);
    command.footer("Exit status: as for the whole command; 2 if a shard is missing, or belongs to another job.");
  }

  void add_verify() {
    CLI::App& command =
        add_command(app_, "verify", "Run scenarios on throwaway real servers too, and show where the model differs",
                    [this](const Overrides& overrides) { return verify_command(verify_, overrides, console_); });
    CLI::Option* files =
        command.add_option("files", verify_.files, "Scenarios or lessons; - is standard input")->type_name("FILE");
    add_repeated(command, "--server", verify_.servers, "BASEDIR", "Where a MySQL or MariaDB is installed, such as /usr")
        ->required();
    add_profile(command);
    CLI::Option* generate = command.add_option("--generate", verify_.generated, "Make up so many scenarios instead")
                                ->check(CLI::PositiveNumber)
                                ->excludes(files);
    add_repeated(command, "--sweep", verify_.sweeps, "KIND", "Only of this kind; otherwise the kinds take turns")
        ->check(CLI::IsMember(std::vector<std::string>(sweep_names.begin(), sweep_names.end())))
        ->needs(generate);
    command.add_option("--seed", verify_.seed, "Of those")->capture_default_str()->needs(generate);
    command.add_option("--shrink", verify_.most_shrunk, "Shrink so many of those that differ")
        ->capture_default_str()
        ->needs(generate);
    add_report(command, "--record", verify_.record, "Write what the real servers did, as JSON lines");
    command
        .add_option("--inventory", verify_.inventory, "Write the server's variables, functions and the like instead")
        ->type_name("FILE")
        ->excludes(files)
        ->excludes(generate);
    command
        .add_option("--weights", verify_.weights, "Write the weights of the collation that FILE is named after instead")
        ->type_name("FILE")
        ->excludes(files)
        ->excludes(generate)
        ->excludes("--inventory");
    command.add_flag("--json", verify_.json, "Print each result as one line of JSON");
    command.footer("Exit status: 0 they agree; 1 they differ; 2 bad input; 3 real servers raced or did not finish.");
  }

  const Console& console_;
  CLI::App app_{"Simulates MySQL and MariaDB replication, and says where replicas diverge and why.", "replsim"};
  ExitStatus status_ = ExitStatus::ok;
  OverrideWords words_;
  RunOptions run_;
  LessonsOptions lessons_;
  ShellOptions shell_;
  ExploreOptions explore_;
  FailoverOptions failover_;
  audit::AuditOptions audit_;
  MatrixOptions matrix_;
  ListOptions list_;
  ShowOptions show_;
  TraceOptions trace_;
  DiffOptions diff_;
  MergeOptions merge_;
  VerifyOptions verify_;
};

}  // namespace

int run_command_line(std::vector<std::string> arguments, const Console& console) {
  ExitStatus status = ExitStatus::bad_input;
  try {
    const FileGuard guard;
    status = CommandLine(console).run(std::move(arguments));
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
