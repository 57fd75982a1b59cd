#include "sim/commands/flags.hpp"

#include "sim/commands/merge/command.hpp"

namespace replsim {

void add_merge_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<MergeOptions>();
  CLI::App& command = *program.add_subcommand("merge", "Put together the shards of a search or of a policy diff");
  command.callback([&] { invocation.status = merge_command(options, invocation.console); });
  command.add_option("files", options.files, "What each shard printed; - is standard input")
      ->required()
      ->type_name("FILE");
  command.add_flag("--json", options.json, "Print the result as JSON");
  add_counterexample(command, options.counterexample);
  add_junit(command, options.junit);
  command.footer("Exit status: as for the whole command; 2 if a shard is missing, or belongs to another job.");
}

}  // namespace replsim
