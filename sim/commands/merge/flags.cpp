#include "sim/commands/flags.hpp"

#include "sim/commands/merge/command.hpp"

namespace replsim {

void add_merge_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<MergeOptions>();
  CLI::App& command =
      *program.add_subcommand("merge", "Combine the results of an explore or policy diff that was split with --shard");
  command.callback([&] { invocation.status = merge_command(options, invocation.console); });
  command.add_option("files", options.files, "The output of each shard; - is standard input")
      ->required()
      ->type_name("FILE");
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_counterexample(command, options.counterexample);
  add_junit(command, options.junit);
  add_footer(command,
             "The exit status is that of the same command without --shard. It is 2 if a shard is missing, or\n"
             "belongs to another job.",
             {"explore counter-in-myisam --shard 1/2 > part1.json",
              "explore counter-in-myisam --shard 2/2 > part2.json", "merge part1.json part2.json"});
}

}  // namespace replsim
