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
  command.add_flag("--markdown", options.markdown, "Print the rules as a reference page")->excludes(json);
}

void add_show_command(CLI::App& policy, Invocation& invocation) {
  auto& options = invocation.keep<ShowOptions>();
  CLI::App& command = invocation.add_command(
      policy, "show", "Explain a profile, policy file or rule",
      [&](const Overrides& overrides) { return policy_show_command(options, overrides, invocation.console); });
  command.add_option("name", options.name, "A profile, policy file or rule")->required()->type_name("NAME");
  command.add_flag("--json", options.json, "Print it as JSON");
}

void add_trace_command(CLI::App& policy, Invocation& invocation) {
  auto& options = invocation.keep<TraceOptions>();
  CLI::App& command = invocation.add_command(
      policy, "trace", "Show how one transaction is logged, and by which rules",
      [&](const Overrides& overrides) { return policy_trace_command(options, overrides, invocation.console); });
  command.add_option("shape", options.words, "As in 'B N N T R'")->required()->type_name("SHAPE");
  invocation.add_profile(command);
  CLI::Option* json = command.add_flag("--json", options.json, "Print the result as JSON");
  command.add_flag("--sql", options.sql, "Print the scenario, and do not run it")->excludes(json);
  add_mtr(command, options.mtr, "the scenario");
  command.footer(
      "T inserts into InnoDB and N into MyISAM. M inserts into InnoDB and by a trigger into MyISAM, and W the other\n"
      "way round. A * after one makes it fail after its first row. U updates all of N's table. B, C and R are\n"
      "BEGIN, COMMIT and ROLLBACK. 2: before a letter runs it on a second connection, as in 'B N 2:U C'.");
}

void add_diff_command(CLI::App& policy, Invocation& invocation) {
  auto& options = invocation.keep<DiffOptions>();
  CLI::App& command = invocation.add_command(
      policy, "diff", "Find what a change of policy breaks or fixes",
      [&](const Overrides& overrides) { return policy_diff_command(options, overrides, invocation.console); });
  command.add_option("old", options.before, "A profile, policy file or my.cnf")->required()->type_name("POLICY");
  command.add_option("new", options.after, "Likewise")->required()->type_name("POLICY");
  command.add_option("files", options.files, "Scenarios, .test files or folders of those, to compare as well")
      ->type_name("FILE");
  command.add_option("--profile", invocation.overrides.profile, "The release that reads a my.cnf")->type_name("NAME");
  command.add_option("--depth", options.depth, "The most statements in a transaction")->capture_default_str();
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_shard(command, options.shard)
      ->excludes(add_junit(command, options.junit))
      ->excludes(add_mtr(command, options.mtr, "the first change"));
  command.footer("--rule changes the new policy alone, and --set both. Exit status: 1 only if there is a regression.");
}

}  // namespace

void add_policy_commands(CLI::App& program, Invocation& invocation) {
  CLI::App& policy =
      *program.add_subcommand("policy", "Look at, trace and compare logging policies")->require_subcommand(1);
  add_list_command(policy, invocation);
  add_show_command(policy, invocation);
  add_trace_command(policy, invocation);
  add_diff_command(policy, invocation);
}

}  // namespace replsim
