#include "sim/commands/flags.hpp"

#include "sim/commands/policy/commands.hpp"

namespace replsim {
namespace {

void add_list_command(CLI::App& policy, Invocation& invocation) {
  auto& options = invocation.keep<ListOptions>();
  CLI::App& command = invocation.add_command(policy, "list", "List the profiles and rules", [&](const Overrides&) {
    return policy_list_command(options, invocation.console);
  });
  CLI::Option* json = command.add_flag("--json", options.json, "Print them as JSON");
  command.add_flag("--markdown", options.markdown, "Print the rules as a Markdown reference page")->excludes(json);
  add_footer(command, "", {"policy list"});
}

void add_show_command(CLI::App& policy, Invocation& invocation) {
  auto& options = invocation.keep<ShowOptions>();
  CLI::App& command = invocation.add_command(
      policy, "show", "Explain a profile, policy file or rule",
      [&](const Overrides& overrides) { return policy_show_command(options, overrides, invocation.console); });
  command.add_option("name", options.name, "A profile, policy file or rule")->required()->type_name("NAME");
  command.add_flag("--json", options.json, "Print it as JSON");
  add_footer(command, "", {"policy show mysql-8.4", "policy show single-transaction-cache"});
}

void add_trace_command(CLI::App& policy, Invocation& invocation) {
  auto& options = invocation.keep<TraceOptions>();
  CLI::App& command = invocation.add_command(
      policy, "trace", "Show how one transaction is logged, and by which rules",
      [&](const Overrides& overrides) { return policy_trace_command(options, overrides, invocation.console); });
  command
      .add_option("pattern", options.words, "A transaction pattern, one letter for each statement, such as 'B N N T R'")
      ->required()
      ->type_name("PATTERN");
  invocation.add_profile(command);
  CLI::Option* json = command.add_flag("--json", options.json, "Print the result as JSON");
  command.add_flag("--sql", options.sql, "Print the scenario, and do not run it")->excludes(json);
  add_mtr(command, options.mtr, "the scenario");
  add_footer(command,
             "Each letter of a pattern is one statement:\n"
             "  B, C, R  BEGIN, COMMIT and ROLLBACK\n"
             "  T        INSERT into an InnoDB (transactional) table\n"
             "  N        INSERT into a MyISAM (non-transactional) table\n"
             "  M        INSERT into an InnoDB table whose trigger inserts into a MyISAM table\n"
             "  W        INSERT into a MyISAM table whose trigger inserts into an InnoDB table\n"
             "  U        UPDATE of every row in N's table\n"
             "A * after T, N, M or W makes it fail after its first row. 2: before a letter runs it on a second\n"
             "connection.",
             {"policy trace 'B T N R'", "policy trace 'B N 2:U C' --set binlog_format=STATEMENT"});
}

void add_diff_command(CLI::App& policy, Invocation& invocation) {
  auto& options = invocation.keep<DiffOptions>();
  CLI::App& command = invocation.add_command(
      policy, "diff", "Find what a change of release, rule or option breaks or fixes",
      [&](const Overrides& overrides) { return policy_diff_command(options, overrides, invocation.console); });
  command.add_option("old", options.before, "The old policy: a profile, policy file or my.cnf")
      ->required()
      ->type_name("POLICY");
  command
      .add_option("new", options.after, "The new policy. To compare one rule, name the old policy again and add --rule")
      ->required()
      ->type_name("POLICY");
  command.add_option("files", options.files, "Scenarios, .test files or folders of those, to compare as well")
      ->type_name("FILE");
  command.add_option("--profile", invocation.overrides.profile, "The release to use when a policy is a my.cnf")
      ->type_name("NAME");
  command.add_option("--depth", options.depth, "The maximum number of statements in a generated transaction")
      ->capture_default_str();
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_shard(command, options.shard)
      ->excludes(add_junit(command, options.junit))
      ->excludes(add_mtr(command, options.mtr, "the first change"));
  add_footer(command,
             "--rule changes only the new policy, and --set changes both. The exit status is 1 only if there is\n"
             "a regression.",
             {"policy diff mysql-5.1.37 mysql-5.1.40", "policy diff old.cnf new.cnf --profile mysql-8.4"});
}

}  // namespace

void add_policy_commands(CLI::App& program, Invocation& invocation) {
  CLI::App& policy = *program.add_subcommand("policy", "List, trace and compare the logging rules of each release")
                          ->require_subcommand(1);
  add_list_command(policy, invocation);
  add_show_command(policy, invocation);
  add_trace_command(policy, invocation);
  add_diff_command(policy, invocation);
  add_footer(policy,
             "A policy is a set of rules for how a server logs and replicates. A profile is the built-in policy\n"
             "of one release.",
             {"policy list", "policy trace 'B T N R'", "policy diff mysql-5.7 mysql-8.4"});
}

}  // namespace replsim
