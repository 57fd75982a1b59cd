#include "sim/commands/flags.hpp"

#include "sim/commands/verify/command.hpp"
#include "sim/commands/verify/generator/generator.hpp"

namespace replsim {

void add_verify_command(CLI::App& program, Invocation& invocation) {
  auto& options = invocation.keep<VerifyOptions>();
  CLI::App& command = invocation.add_command(
      program, "verify", "Run scenarios on throwaway real servers too, and show where the model differs",
      [&](const Overrides& overrides) { return verify_command(options, overrides, invocation.console); });
  CLI::Option* files =
      command.add_option("files", options.files, "Scenarios or lessons; - is standard input")->type_name("FILE");
  add_repeated(command, "--server", options.servers, "BASEDIR", "Where a MySQL or MariaDB is installed, such as /usr")
      ->required();
  invocation.add_profile(command);
  CLI::Option* generate = command.add_option("--generate", options.generated, "Make up so many scenarios instead")
                              ->check(CLI::PositiveNumber)
                              ->excludes(files);
  add_repeated(command, "--sweep", options.sweeps, "KIND", "Only of this kind; otherwise the kinds take turns")
      ->check(CLI::IsMember(std::vector<std::string>(sweep_names.begin(), sweep_names.end())))
      ->needs(generate);
  command.add_option("--seed", options.seed, "Of those")->capture_default_str()->needs(generate);
  command.add_option("--shrink", options.most_shrunk, "Shrink so many of those that differ")
      ->capture_default_str()
      ->needs(generate);
  add_report(command, "--record", options.record, "Write what the real servers did, as JSON lines");
  command.add_option("--inventory", options.inventory, "Write the server's variables, functions and the like instead")
      ->type_name("FILE")
      ->excludes(files)
      ->excludes(generate);
  command
      .add_option("--weights", options.weights, "Write the weights of the collation that FILE is named after instead")
      ->type_name("FILE")
      ->excludes(files)
      ->excludes(generate)
      ->excludes("--inventory");
  command.add_flag("--exact-lengths", options.needs_exact_lengths, "Count an event of another length as a difference");
  command.add_flag("--json", options.json, "Print each result as one line of JSON");
  command.footer("Exit status: 0 they agree; 1 they differ; 2 bad input; 3 real servers raced or did not finish.");
}

}  // namespace replsim
